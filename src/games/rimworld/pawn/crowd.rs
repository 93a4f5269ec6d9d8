//! A block of pawns, held a column at a time.
//!
//! The steps that every pawn takes read only the columns that they need. A step that few pawns take
//! gets each of those as a [`Person`], and puts it back.

use std::array::from_fn;

use smallvec::SmallVec;

use super::basics::Basics;
use super::person::{Held, Person, USUAL_TRAITS};
use crate::base::block::{Aligned, BLOCK, Buffer, insert_member};
use crate::base::simd::{Marks, update_with, vectorized};
use crate::games::rimworld::work::{Incapable, SkillNeeds, SkillSet};

/// Its fields are those of a [`Person`], unless they say more.
#[derive(Default)]
pub struct Crowd {
    pub basics: Basics,
    pub genomes: Buffer<u32>,
    pub stories: [Buffer<u32>; 2],
    pub has_fixed_pair: Buffer<bool>,
    pub traits: TraitLists,
    pub has_skill_traits: Buffer<bool>,
    pub lasting: Buffer<Incapable>,
    pub incapable: Buffer<Incapable>,
    /// The skills that were disabled when the passions were given out, before a scenario changed
    /// the traits.
    pub disabled_at_first: Buffer<SkillSet>,
    pub disabled: Buffer<SkillSet>,
}

/// The traits of each pawn, in the order that it gained them.
pub struct TraitLists {
    /// Every pawn's first trait, then every pawn's second, and so on.
    pub places: Vec<[Held; BLOCK]>,
    pub lengths: Buffer<u32>,
}

impl Default for TraitLists {
    fn default() -> Self {
        Self { places: vec![[Held::default(); BLOCK]; USUAL_TRAITS], lengths: Buffer::default() }
    }
}

impl TraitLists {
    #[inline(always)]
    pub fn of(&self, row: usize) -> impl Iterator<Item = Held> + Clone {
        self.places[..self.lengths[row] as usize].iter().map(move |place| place[row % BLOCK])
    }

    /// Fills each row's empty set, of so many `words`, with its active traits.
    pub fn write_sets(&self, words: usize, sets: &mut [u64]) {
        const ROLLED: usize = 3;
        let places = self.places.first_chunk::<ROLLED>().expect("there are the usual places");
        let Aligned(bits) = &mut Aligned([0; BLOCK]);
        for word in 0..words {
            vectorized!(find_bits(places, &self.lengths, 64 * word as u32, bits));
            sets.chunks_exact_mut(words).zip(&*bits).for_each(|(set, &bits)| set[word] = bits);
        }
        Marks::of(&self.lengths, |length| length as usize > ROLLED).for_each(|row| {
            let active = self.of(row).skip(ROLLED).filter(|held| held.is_active());
            active.for_each(|held| insert_member(&mut sets[row * words..], held.id()));
        });
    }

    pub fn make_room_for_one_more(&mut self) {
        let longest = vectorized!(self.lengths.iter().fold(0, |most, &own| most.max(own)));
        self.make_room(longest as usize + 1);
    }

    fn make_room(&mut self, length: usize) {
        if self.places.len() < length {
            self.places.resize(length, [Held::default(); BLOCK]);
        }
    }

    /// A usual number of places is copied whatever the length, which spares a branch on it.
    #[inline(always)]
    fn get(&self, row: usize) -> SmallVec<[Held; USUAL_TRAITS]> {
        match (self.places.first_chunk::<USUAL_TRAITS>(), self.lengths[row] as usize) {
            (Some(places), length @ ..=USUAL_TRAITS) => {
                SmallVec::from_buf_and_len(from_fn(|place| places[place][row]), length)
            }
            _ => self.of(row).collect(),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, traits: &[Held]) {
        self.make_room(traits.len());
        self.lengths[row] = traits.len() as u32;
        let Some(last) = traits.len().checked_sub(1) else { return };
        for (at, place) in self.places[..traits.len().max(USUAL_TRAITS)].iter_mut().enumerate() {
            place[row] = traits[at.min(last)];
        }
    }
}

/// For each row, the word of a set that starts at the id `first`, with the active traits in these places.
#[inline(always)]
fn find_bits<const N: usize>(
    places: &[[Held; BLOCK]; N],
    lengths: &[u32],
    first: u32,
    bits: &mut [u64; BLOCK],
) {
    for (row, (bits, &length)) in bits.iter_mut().zip(&lengths[..BLOCK]).enumerate() {
        *bits = 0;
        for (place, all) in (0..).zip(places) {
            let bit = (all[row].id() as u32).wrapping_sub(first);
            let is_set = (place < length) & all[row].is_active() & (bit < u64::BITS);
            *bits |= u64::from(is_set) << (bit % u64::BITS);
        }
    }
}

impl Crowd {
    #[inline]
    pub fn stories_of(&self, row: usize) -> [usize; 2] {
        [0, 1].map(|slot| self.stories[slot][row] as usize)
    }

    #[inline(always)]
    pub fn person(&self, row: usize) -> Person {
        Person {
            gender: self.basics.genders[row] as usize,
            exact_age: self.basics.exact_ages[row],
            age: self.basics.ages[row] as usize,
            genome: self.genomes[row] as usize,
            stories: self.stories_of(row),
            traits: self.traits.get(row),
            has_skill_traits: self.has_skill_traits[row],
            lasting: self.lasting[row],
            incapable: self.incapable[row],
        }
    }

    /// Lets `change` alter one pawn's traits, and with them its lasting incapacities.
    #[inline]
    pub fn change_traits<T>(&mut self, row: usize, change: impl FnOnce(&mut Person) -> T) -> T {
        let mut person = self.person(row);
        let result = change(&mut person);
        self.traits.set(row, &person.traits);
        self.has_skill_traits[row] = person.has_skill_traits;
        self.lasting[row] = person.lasting;
        result
    }

    /// Sets all the work that a pawn cannot do, and the skills that this disables.
    #[inline]
    pub fn set_incapable(&mut self, row: usize, incapable: Incapable, needs: &SkillNeeds) {
        self.incapable[row] = incapable;
        self.disabled[row] = needs.disabled(incapable);
    }
}

/// Sets these rows of a column from values that were worked out for all rows.
#[inline(always)]
pub fn adopt<T: Copy, U: Copy>(
    rows: &[usize],
    column: &mut [T],
    values: &[U],
    convert: impl Fn(U) -> T + Copy + 'static,
) {
    if rows.len() == BLOCK {
        update_with(column, values, move |_, value| convert(value));
    } else {
        rows.iter().for_each(|&row| column[row] = convert(values[row]));
    }
}
