//! What backstories add to skills. Several skills' gains share a word, so that one look-up finds them all.

use itertools::izip;

use crate::base::block::Buffer;
use crate::base::simd::{look_up, vectorized};
use crate::games::rimworld::defs::Defs;
use crate::random::short_unit;

pub struct Gains {
    /// For each skill, the field that holds its gain, and another for each time that a backstory
    /// lists the skill again.
    fields: Vec<Vec<u32>>,
    /// The width of a field, in bits.
    bits: u32,
    /// For each word of fields, its value for each backstory.
    words: Vec<Vec<i32>>,
    /// How far above 1 a gain's factor can be.
    spread: f32,
}

/// The word that was last looked up for a block's childhoods and adulthoods.
#[derive(Default)]
pub struct Lookup {
    word: Option<usize>,
    values: [Buffer<i32>; 2],
}

impl Lookup {
    pub fn forget(&mut self) {
        self.word = None;
    }
}

impl Gains {
    pub fn new(defs: &Defs, most_factor: f64) -> Self {
        let mut listed = Vec::new();
        for (story, def) in (1..).zip(defs.backstories.values()) {
            for (skill, name) in defs.skills.keys().enumerate() {
                listed.extend(
                    def.skill_gains
                        .all_for(name)
                        .enumerate()
                        .map(|(time, gain)| (time, skill, story, gain.0)),
                );
            }
        }
        listed.sort_unstable();
        let bits = if listed.iter().all(|(.., gain)| i8::try_from(*gain).is_ok()) { 8 } else { 32 };
        let mut fields = vec![Vec::new(); defs.skills.len()];
        let mut words = Vec::new();
        for (field, same) in (0..).zip(listed.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))) {
            let word = (field * bits / 32) as usize;
            let offset = field * bits % 32;
            words.resize(word + 1, vec![0; (defs.backstories.len() + 1).next_power_of_two()]);
            fields[same[0].1].push(field);
            for &(.., story, gain) in same {
                words[word][story] |= ((gain as u32) << (32 - bits) >> offset) as i32;
            }
        }
        Self { fields, bits, words, spread: (most_factor - 1.0).max(0.0) as f32 }
    }

    /// The most times that one backstory lists a skill.
    pub fn times(&self, skill: usize) -> usize {
        self.fields[skill].len()
    }

    /// Adds one listing's gain from both backstories to each row's level, each with a roll of its own.
    pub fn add(
        &self,
        (skill, time): (usize, usize),
        (stories, lookup): (&[Buffer<u32>; 2], &mut Lookup),
        rolls: [&[u32]; 2],
        levels: &mut [f32],
    ) {
        let start = self.fields[skill][time] * self.bits;
        let spread = self.spread;
        let word = (start / 32) as usize;
        let offset = start % 32;
        let unused = 32 - self.bits;
        if lookup.word.replace(word) != Some(word) {
            (0..2).for_each(|slot| {
                look_up(&self.words[word], &stories[slot], &mut lookup.values[slot])
            });
        }
        let gain = move |word: i32, half: u32| {
            (word << offset >> unused) as f32 * (1.0 + spread * short_unit(half))
        };
        vectorized!(add_both(levels, lookup.values.each_ref().map(|own| &**own), rolls, gain));
    }
}

#[inline(always)]
fn add_both(
    levels: &mut [f32],
    words: [&[i32]; 2],
    rolls: [&[u32]; 2],
    gain: impl Fn(i32, u32) -> f32,
) {
    for (level, &a, &b, &first, &second) in izip!(levels, words[0], words[1], rolls[0], rolls[1]) {
        *level = *level + gain(a, first) + gain(b, second);
    }
}
