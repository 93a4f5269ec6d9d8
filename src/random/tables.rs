//! Several tables of whole numbers, of which each row names the one that it is picked from.

use num_traits::{AsPrimitive, PrimInt, WrappingSub};

use super::few::FEW_VALUES;
use super::{Discrete, Rolls};
use crate::base::block::{Aligned, BLOCK};
use crate::base::bounds::Bounds;
use crate::base::simd::{Marks, look_up, update_with, update_with_two};

/// The number of a word's top bits that index `settled`. More would leave fewer rows unsettled, but
/// the tables in use would no longer fit the cache.
const BITS: usize = 12;
/// With at most this many tables, an index into `settled` fits 16 bits. With more, equal tables are
/// kept only once.
const FEW: usize = 1 << (16 - BITS);

pub struct Tables {
    /// For each table, which of `kept` it is.
    which: Vec<i32>,
    kept: Vec<Discrete>,
    /// The first and last of `kept` that have more than one value.
    varied: [i32; 2],
    settled: Settled,
}

/// For each table that is kept and each value of a word's top bits: the pick if those settle it, and
/// else the greatest number that fits. Bytes take half as much of the cache.
enum Settled {
    Bytes(Vec<u8>),
    Shorts(Vec<i16>),
}

impl Settled {
    fn new(tables: &[Discrete]) -> Self {
        fn cells<C: PrimInt + TryFrom<i32>>(tables: &[Discrete]) -> Vec<C> {
            let mut all = vec![C::zero(); tables.len().max(FEW).next_power_of_two() << BITS];
            for (table, cells) in tables.iter().zip(all.chunks_mut(1 << BITS)) {
                cells.fill(C::max_value());
                for (tops, value) in table.settled_spans(BITS as u32) {
                    cells[tops].fill(value.try_into().unwrap_or(C::max_value()));
                }
            }
            all
        }
        let is_byte = |value: i32| (0..u8::MAX.into()).contains(&value);
        match tables.iter().flat_map(Discrete::values).all(is_byte) {
            true => Self::Bytes(cells(tables)),
            false => Self::Shorts(cells(tables)),
        }
    }

    #[inline(always)]
    fn get(&self, place: usize) -> Option<i32> {
        match self {
            Self::Bytes(cells) => (cells[place] != u8::MAX).then(|| cells[place].into()),
            Self::Shorts(cells) => (cells[place] != i16::MAX).then(|| cells[place].into()),
        }
    }

    /// Writes the picks at these places, and marks the rows that are left unsettled.
    #[inline(always)]
    fn get_all<P: Copy + Into<u32>>(&self, places: &[P], out: &mut [i32]) -> Marks {
        let unsettled: i32 = match self {
            Self::Bytes(cells) => {
                look_up(cells, places, out);
                u8::MAX.into()
            }
            Self::Shorts(cells) => {
                look_up(cells, places, out);
                i16::MAX.into()
            }
        };
        Marks::of(out, move |pick| pick == unsettled)
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Bytes(cells) => size_of_val(cells.as_slice()),
            Self::Shorts(cells) => size_of_val(cells.as_slice()),
        }
    }
}

impl Tables {
    pub fn new(tables: Vec<Discrete>) -> Self {
        let count = tables.len();
        let (kept, which) =
            if count > FEW { Discrete::distinct(tables) } else { (tables, (0..count).collect()) };
        let is_varied = |table: &Discrete| table.values().count() > 1;
        let varied = [kept.iter().position(is_varied), kept.iter().rposition(is_varied)];
        Self {
            which: which.into_iter().map(|which| which as i32).collect(),
            varied: varied.map(|end| end.unwrap_or(0) as i32),
            settled: Settled::new(&kept),
            kept,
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
        self.settled.bytes() + EACH_VALUE * values
    }

    pub fn bounds(&self) -> Bounds {
        self.kept.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    /// The same as [`Discrete::pick`] with the row's word.
    #[inline(always)]
    pub fn pick(&self, table: usize, rolls: &Rolls, row: usize) -> i32 {
        let top = usize::from(rolls.tops()[row] >> (16 - BITS));
        let settled = self.settled.get((self.which[table] as usize) << BITS | top);
        settled.unwrap_or_else(|| self.pick_in_full(table, rolls, row))
    }

    /// The same as [`pick`](Self::pick) for every row. With only one table, `tables` is not read.
    pub fn pick_all(&self, tables: &[i32], rolls: &mut Rolls, out: &mut [i32]) {
        let is_alone = self.len() == 1;
        if is_alone && self.kept[0].outcomes.len() <= FEW_VALUES {
            return self.kept[0].pick_all(rolls, out);
        }
        let unsettled = if self.len() <= FEW {
            let (tops, places) = rolls.tops_and_spare();
            if is_alone {
                update_with(places, tops, |_, top| top >> (16 - BITS));
            } else {
                let place = self.placing::<u16>();
                update_with_two(places, tables, tops, move |_, table, top| {
                    place(table.clamp(0, u16::MAX.into()) as u16, top)
                });
            }
            self.settled.get_all(places, out)
        } else {
            let Aligned(places) = &mut Aligned([0; BLOCK]);
            places
                .iter_mut()
                .zip(tables)
                .for_each(|(kept, &table)| *kept = self.which[table as usize] as u32);
            update_with(places, rolls.tops(), self.placing::<u32>());
            self.settled.get_all(places, out)
        };
        unsettled.for_each(|row| {
            out[row] =
                self.pick_in_full(if is_alone { 0 } else { tables[row] as usize }, rolls, row)
        });
    }

    /// The same for at least these rows. Others may keep what `out` holds.
    #[inline(always)]
    pub fn pick_rows(&self, rows: &[usize], tables: &[i32], rolls: &mut Rolls, out: &mut [i32]) {
        if rows.len() > BLOCK / 3 {
            return self.pick_all(tables, rolls, out);
        }
        for &row in rows {
            out[row] =
                self.pick(if self.len() == 1 { 0 } else { tables[row] as usize }, rolls, row);
        }
    }

    /// What turns an index into `kept` and a top into an index into `settled`. A table outside `varied`
    /// has only one value, so all its rows read the same cell, which spares the cache.
    #[inline(always)]
    fn placing<P>(&self) -> impl Fn(P, u16) -> P + Copy + use<P>
    where
        P: PrimInt + WrappingSub + From<u16> + 'static,
        i32: AsPrimitive<P>,
    {
        let [first, last]: [P; 2] = self.varied.map(i32::as_);
        move |table, top| {
            let is_varied = table.wrapping_sub(&first) <= last - first;
            table << BITS | Into::<P>::into(top >> (16 - BITS)) & (-i32::from(is_varied)).as_()
        }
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
