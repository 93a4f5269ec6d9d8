//! What backstories add to skills. Several skills' gains share a word, so that one look-up finds them all.

use crate::base::block::Buffer;
use crate::base::simd::{look_up, update_with_two};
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

/// A block's childhoods and adulthoods, and the word that was last looked up for them.
#[derive(Default)]
pub struct Lookup {
    stories: [Buffer<u32>; 2],
    word: Option<usize>,
    values: [Buffer<i32>; 2],
}

impl Lookup {
    /// Forgets the last look-up, and returns the childhoods and adulthoods for the caller to fill in.
    pub fn restart(&mut self) -> [&mut [u32]; 2] {
        self.word = None;
        self.stories.each_mut().map(|rows| &mut **rows)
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
        lookup: &mut Lookup,
        rolls: [&[u32]; 2],
        levels: &mut [f32],
    ) {
        let start = self.fields[skill][time] * self.bits;
        let spread = self.spread;
        let word = (start / 32) as usize;
        let offset = start % 32;
        let unused = 32 - self.bits;
        let is_new = lookup.word.replace(word) != Some(word);
        for ((values, stories), rolls) in lookup.values.iter_mut().zip(&lookup.stories).zip(rolls) {
            if is_new {
                look_up(&self.words[word], stories, values);
            }
            update_with_two(levels, values, rolls, move |level, word, half| {
                level + (word << offset >> unused) as f32 * (1.0 + spread * short_unit(half))
            });
        }
    }
}
