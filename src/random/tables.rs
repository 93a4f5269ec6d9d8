//! Several tables of whole numbers, of which each row names the one that it is picked from.

use super::{Discrete, Rolls};
use crate::block::BLOCK;
use crate::bounds::Bounds;
use crate::simd::{for_the_few, look_up, update_with, update_with_two, vectorized};

/// More would leave fewer rows unsettled, and the tables in use would no longer fit the cache.
const BITS: u32 = 12;
const UNSETTLED: i16 = i16::MAX;
/// With more tables than this, equal ones are kept once.
const MOST_APART: usize = 32;

pub struct Tables {
    /// For each table, which of `kept` it is.
    which: Vec<usize>,
    kept: Vec<Discrete>,
    /// A bit for each of `kept` that has more than one value. They all count so if there are many.
    varied: u32,
    /// For each of `kept` and each value of a word's top bits: the pick, if those settle it.
    settled: Vec<i16>,
}

impl Tables {
    pub fn new(tables: Vec<Discrete>) -> Self {
        let (count, are_many) = (tables.len(), tables.len() > MOST_APART);
        let (kept, which) =
            if are_many { Discrete::distinct(tables) } else { (tables, (0..count).collect()) };
        let settle = |table: &Discrete, top| {
            table.settled(top, BITS).and_then(|value| value.try_into().ok()).unwrap_or(UNSETTLED)
        };
        let mut settled: Vec<i16> = kept
            .iter()
            .flat_map(|table| (0..1 << BITS).map(move |top| settle(table, top)))
            .collect();
        settled.resize(settled.len().next_power_of_two(), UNSETTLED);
        let varied = kept
            .iter()
            .rev()
            .fold(0, |set, table| set << 1 | u32::from(table.values().count() > 1));
        Self { which, kept, varied: if are_many { u32::MAX } else { varied }, settled }
    }

    pub fn each(&self) -> impl Iterator<Item = &Discrete> {
        self.which.iter().map(|&which| &self.kept[which])
    }

    pub fn len(&self) -> usize {
        self.which.len()
    }

    pub fn bounds(&self) -> Bounds {
        self.kept.iter().map(Discrete::bounds).reduce(Bounds::union).unwrap_or(Bounds::ANY)
    }

    pub fn pick_all(&self, tables: &[i32], rolls: &Rolls, out: &mut [i32]) {
        let mut picks = [0; BLOCK];
        if let Ok(only) = <&[i16; 1 << BITS]>::try_from(&self.settled[..]) {
            picks
                .iter_mut()
                .zip(rolls.tops())
                .for_each(|(pick, top)| *pick = only[usize::from(top >> (16 - BITS))]);
        } else {
            self.place(tables, rolls, out);
            look_up(&self.settled, bytemuck::cast_slice(out), &mut picks);
        }
        update_with(out, &picks, |_, pick| pick.into());
        vectorized!(for_the_few(
            &picks,
            |pick| pick == UNSETTLED,
            |row| out[row] = self.pick_in_full(tables[row], rolls, row)
        ));
    }

    /// Each row's place in `settled`. A certain pick always has the same one, which spares the cache.
    fn place(&self, tables: &[i32], rolls: &Rolls, out: &mut [i32]) {
        let varied = self.varied;
        let place = move |table: i32, top: u16| {
            table << BITS | i32::from(top >> (16 - BITS)) & -((varied >> (table & 31) & 1) as i32)
        };
        if self.len() > MOST_APART {
            out.iter_mut()
                .zip(tables)
                .for_each(|(out, &table)| *out = self.which[table as usize] as i32);
            update_with(out, rolls.tops(), place);
        } else {
            update_with_two(out, tables, rolls.tops(), move |_, table, top| place(table, top));
        }
    }

    #[inline(never)]
    fn pick_in_full(&self, table: i32, rolls: &Rolls, row: usize) -> i32 {
        let table = &self.kept[self.which[table as usize]];
        table.settled(rolls.tops()[row].into(), 16).unwrap_or_else(|| table.pick(rolls.word(row)))
    }
}
