//! Several tables of whole numbers, of which each row names the one that it is picked from.

use num_traits::{AsPrimitive, PrimInt, WrappingSub};

use super::{Discrete, Rolls};
use crate::base::block::BLOCK;
use crate::base::bounds::Bounds;
use crate::base::simd::{Marks, look_up, update_with};

/// The number of a word's top bits that index `settled`. More would leave fewer rows unsettled, but
/// the tables in use would no longer fit the cache.
const BITS: usize = 12;
const UNSETTLED: i16 = i16::MAX;
/// With at most this many tables, an index into `settled` fits 16 bits. With more, equal tables are
/// kept only once.
const FEW: usize = 1 << (16 - BITS);

pub struct Tables {
    /// For each table, which of `kept` it is.
    which: Vec<i32>,
    kept: Vec<Discrete>,
    /// The first and last of `kept` that have more than one value.
    varied: [i32; 2],
    /// For each of `kept` and each value of a word's top bits: the pick, if those settle it.
    settled: Vec<i16>,
}

impl Tables {
    pub fn new(tables: Vec<Discrete>) -> Self {
        let count = tables.len();
        let (kept, which) =
            if count > FEW { Discrete::distinct(tables) } else { (tables, (0..count).collect()) };
        let mut settled = vec![0; kept.len().max(FEW).next_power_of_two() << BITS];
        for (table, cells) in kept.iter().zip(settled.chunks_mut(1 << BITS)) {
            cells.fill(UNSETTLED);
            for (tops, value) in table.settled_spans(BITS as u32) {
                cells[tops].fill(value.try_into().unwrap_or(UNSETTLED));
            }
        }
        let is_varied = |table: &Discrete| table.values().count() > 1;
        let varied = [kept.iter().position(is_varied), kept.iter().rposition(is_varied)];
        Self {
            which: which.into_iter().map(|which| which as i32).collect(),
            varied: varied.map(|end| end.unwrap_or(0) as i32),
            kept,
            settled,
        }
    }

    pub fn each(&self) -> impl Iterator<Item = &Discrete> {
        (0..self.len()).map(|table| &self[table])
    }

    pub fn len(&self) -> usize {
        self.which.len()
    }

    /// About how much memory they hold.
    pub fn bytes(&self) -> usize {
        const EACH_VALUE: usize = 64;
        let values: usize = self.kept.iter().map(|table| table.values().count()).sum();
        size_of_val(self.settled.as_slice()) + EACH_VALUE * values
    }

    pub fn bounds(&self) -> Bounds {
        self.kept.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    /// The same as [`Discrete::pick`] with the row's word.
    #[inline(always)]
    pub fn pick(&self, table: usize, rolls: &Rolls, row: usize) -> i32 {
        let top = usize::from(rolls.tops()[row] >> (16 - BITS));
        match self.settled[(self.which[table] as usize) << BITS | top] {
            UNSETTLED => self.pick_in_full(table, rolls, row),
            pick => pick.into(),
        }
    }

    /// The same as [`pick`](Self::pick) for every row. With only one table, `tables` is not read.
    pub fn pick_all(&self, tables: &[i32], rolls: &Rolls, out: &mut [i32]) {
        let is_alone = self.len() == 1;
        if is_alone {
            let mut places = [0; BLOCK];
            update_with(&mut places, rolls.tops(), |_, top| top >> (16 - BITS));
            look_up(&self.settled, &places, out);
        } else if self.len() <= FEW {
            let mut places = [0_u16; BLOCK];
            update_with(&mut places, tables, |_, table| table.clamp(0, u16::MAX.into()) as u16);
            self.place(rolls, &mut places);
            look_up(&self.settled, &places, out);
        } else {
            let mut places = [0; BLOCK];
            places
                .iter_mut()
                .zip(tables)
                .for_each(|(kept, &table)| *kept = self.which[table as usize] as u32);
            self.place(rolls, &mut places);
            look_up(&self.settled, &places, out);
        }
        Marks::of(out, |pick| pick == i32::from(UNSETTLED)).for_each(|row| {
            out[row] =
                self.pick_in_full(if is_alone { 0 } else { tables[row] as usize }, rolls, row)
        });
    }

    /// The same for at least these rows. Others may keep what `out` holds.
    #[inline(always)]
    pub fn pick_rows(&self, rows: &[usize], tables: &[i32], rolls: &Rolls, out: &mut [i32]) {
        if rows.len() > BLOCK / 3 {
            return self.pick_all(tables, rolls, out);
        }
        for &row in rows {
            out[row] =
                self.pick(if self.len() == 1 { 0 } else { tables[row] as usize }, rolls, row);
        }
    }

    /// Turns each row's index into `kept` into an index into `settled`. A table outside `varied`
    /// has only one value, so all its rows read the same cell, which spares the cache.
    #[inline(always)]
    fn place<P>(&self, rolls: &Rolls, places: &mut [P])
    where
        P: PrimInt + WrappingSub + From<u16> + 'static,
        i32: AsPrimitive<P>,
    {
        let [first, last]: [P; 2] = self.varied.map(i32::as_);
        update_with(places, rolls.tops(), move |table, top| {
            let is_varied = table.wrapping_sub(&first) <= last - first;
            table << BITS | Into::<P>::into(top >> (16 - BITS)) & (-i32::from(is_varied)).as_()
        });
    }

    #[inline(never)]
    fn pick_in_full(&self, table: usize, rolls: &Rolls, row: usize) -> i32 {
        let table = &self[table];
        table.settled(rolls.tops()[row]).unwrap_or_else(|| table.pick(rolls.word(row)))
    }
}

impl std::ops::Index<usize> for Tables {
    type Output = Discrete;

    fn index(&self, table: usize) -> &Discrete {
        &self.kept[self.which[table] as usize]
    }
}
