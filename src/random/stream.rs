//! xoshiro256++ streams, keyed by the decision that they serve.
//!
//! No two decisions share a stream, so skipping or changing one leaves the others' rolls alone.

use bytemuck::Pod;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::base::block::{Aligned, BLOCK};
use crate::base::simd::vectorized;

/// The number of generators that run side by side in a dense draw. It is the same on every
/// processor, so that the samples are too.
const LANES: usize = 8;

/// SplitMix64's increment (Steele, Lea and Flood, 2014).
const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function.
#[inline(always)]
const fn mix(mut z: u64) -> u64 {
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

/// One kind of roll, known by a name that never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Decision(Key);

impl Decision {
    pub const fn named(name: &str) -> Self {
        Self(Key(0)).of(name)
    }

    /// The same kind of roll, made separately for something such as one skill.
    pub const fn of(self, name: &str) -> Self {
        let mut key = self.0.with(name.len() as u64);
        let mut index = 0;
        while index < name.len() {
            key = key.with(name.as_bytes()[index] as u64);
            index += 1;
        }
        Self(key)
    }

    pub const fn nth(self, index: usize) -> Self {
        Self(self.0.with(index as u64))
    }
}

/// Which samples a block holds.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockId {
    pub seed: u64,
    pub index: u64,
}

impl BlockId {
    pub fn sample(self, row: usize) -> u64 {
        self.index * BLOCK as u64 + row as u64
    }

    /// The same samples' rolls for one member of a group. The first member's are the sample's own.
    pub fn member(self, member: usize) -> Self {
        self.apart(Decision::named("member"), member as u64)
    }

    /// Fresh rolls for a group that is generated again. The first time they are the sample's own.
    pub fn again(self, time: u64) -> Self {
        self.apart(Decision::named("again"), time)
    }

    fn apart(self, decision: Decision, index: u64) -> Self {
        let seed = if index == 0 { self.seed } else { decision.0.with(index).with(self.seed).0 };
        Self { seed, ..self }
    }

    /// The key of a decision in this block. `round` is the day or the attempt, or else zero.
    pub fn key(self, decision: Decision, round: u32) -> Key {
        Key(mix(self.seed)).with(decision.0.0).with(round.into()).with(self.index)
    }
}

/// The seed of one decision's streams in one block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    #[inline(always)]
    const fn with(self, part: u64) -> Self {
        // The multiplier must not be GAMMA, or a key's children would be its own generator's state.
        Self(mix(self.0.wrapping_add(part.wrapping_add(1).wrapping_mul(0xd134_2543_de82_ef95))))
    }

    /// Word `index` of the state that `Xoshiro256PlusPlus::seed_from_u64` gives this key.
    #[inline(always)]
    fn state(self, index: usize) -> u64 {
        mix(self.0.wrapping_add(GAMMA.wrapping_mul(index as u64 + 1)))
    }

    /// A stream for one row, for decisions that take an irregular number of words.
    #[inline(always)]
    pub fn stream(self, row: usize) -> Stream {
        self.of_row(row).generator()
    }

    /// The key of one row, for a step that makes many decisions about few rows.
    #[inline(always)]
    pub fn of_row(self, row: usize) -> Self {
        self.with(row as u64)
    }

    /// A stream for one of those decisions. It takes a third of the time to start that one from a block does.
    #[inline(always)]
    pub fn stream_for(self, decision: Decision, round: u32) -> Stream {
        self.with(decision.0.0.wrapping_add(round.into())).generator()
    }

    #[inline(always)]
    fn generator(self) -> Stream {
        // This spells out `seed_from_u64`, which is not inlined and costs twice as much.
        let mut seed = [0; 32];
        for (index, bytes) in seed.chunks_exact_mut(8).enumerate() {
            bytes.copy_from_slice(&self.state(index).to_le_bytes());
        }
        Stream(Xoshiro256PlusPlus::from_seed(seed))
    }

    /// One word for each row. Row `r` gets word `r / LANES` of `self.stream(r % LANES)`.
    pub fn fill(self, words: &mut [u64]) {
        vectorized!(self.fill_lanes(words));
    }

    pub fn words(self) -> [u64; BLOCK] {
        let mut words = [0; BLOCK];
        self.fill(&mut words);
        words
    }

    /// Random numbers that are narrower than a word, cut from `words` in the order of their bytes.
    pub fn parts<T: Pod>(self, words: &mut [u64]) -> &[T] {
        self.fill(words);
        bytemuck::cast_slice(words)
    }

    #[inline(always)]
    pub fn rolls(self) -> Rolls {
        let mut rolls = Rolls::default();
        rolls.redraw(self);
        rolls
    }

    #[inline(always)]
    fn fill_lanes(self, words: &mut [u64]) {
        let mut state = [[0; LANES]; 4];
        for (index, part) in state.iter_mut().enumerate() {
            for (lane, word) in part.iter_mut().enumerate() {
                *word = self.with(lane as u64).state(index);
            }
        }
        let [mut s0, mut s1, mut s2, mut s3] = state;
        // The shifts are hidden from the compiler. If it saw a rotation, it would work lane by lane
        // on processors whose vectors cannot rotate.
        let [left, right] = std::hint::black_box([45_u32, 19]).map(|bits| bits % 64);
        for out in words.as_chunks_mut::<LANES>().0 {
            for lane in 0..LANES {
                out[lane] = s0[lane].wrapping_add(s3[lane]).rotate_left(23).wrapping_add(s0[lane]);
                let shifted = s1[lane] << 17;
                s2[lane] ^= s0[lane];
                s3[lane] ^= s1[lane];
                s1[lane] ^= s2[lane];
                s0[lane] ^= s3[lane];
                s2[lane] ^= shifted;
                s3[lane] = s3[lane] << left | s3[lane] >> right;
            }
        }
    }
}

/// A word for each row, of which only the top 16 bits are drawn at first. Those nearly always
/// settle a pick from a table, and the rest are there for when they do not.
pub struct Rolls {
    key: Key,
    tops: Aligned<[u64; BLOCK / 4]>,
    /// Working memory for a pick, which would otherwise have to be cleared for each.
    spare: Aligned<[u16; BLOCK]>,
}

impl Default for Rolls {
    #[inline(always)]
    fn default() -> Self {
        Self { key: Key(0), tops: Aligned([0; BLOCK / 4]), spare: Aligned([0; BLOCK]) }
    }
}

impl Rolls {
    /// The same as [`Key::rolls`], in place. Clearing and moving new ones costs half as much as drawing them.
    #[inline(always)]
    pub fn redraw(&mut self, key: Key) -> &mut Self {
        self.key = key;
        key.fill(&mut self.tops.0);
        self
    }

    #[inline(always)]
    pub fn tops(&self) -> &[u16; BLOCK] {
        bytemuck::cast_ref(&self.tops.0)
    }

    #[inline(always)]
    pub(super) fn tops_and_spare(&mut self) -> (&[u16; BLOCK], &mut [u16; BLOCK]) {
        (bytemuck::cast_ref(&self.tops.0), &mut self.spare.0)
    }

    pub fn word(&self, row: usize) -> u64 {
        u64::from(self.tops()[row]) << 48 | self.key.stream(LANES + row).word() >> 16
    }
}

pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    #[inline(always)]
    pub fn unit(&mut self) -> f64 {
        super::unit(self.word())
    }

    #[inline(always)]
    pub fn chance(&mut self, chance: f64) -> bool {
        self.unit() < chance
    }

    /// A uniform whole number from zero up to, but not including, `count`.
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.word()) * count as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn between(&mut self, [low, high]: [f64; 2]) -> f64 {
        low + self.unit() * (high - low)
    }

    /// A standard exponential draw: how much hazard it takes for something to happen, where a roll
    /// at `p` brings `-ln(1 - p)`.
    #[inline(always)]
    pub fn exponential(&mut self) -> f64 {
        super::waits::exponential(self.word())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const KEY: Key = Key(20_261_225);

    fn reference(lane: usize) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(KEY.with(lane as u64).0)
    }

    #[test]
    fn vector_and_portable_lanes_equal_rand_xoshiro_word_for_word() {
        let mut lanes: Vec<_> = (0..LANES).map(reference).collect();
        let expected: Vec<u64> = (0..BLOCK).map(|row| lanes[row % LANES].next_u64()).collect();
        let (mut vector, mut portable) = (vec![0; BLOCK], vec![0; BLOCK]);
        KEY.fill(&mut vector);
        KEY.fill_lanes(&mut portable);
        assert_eq!(vector, expected);
        assert_eq!(portable, expected);
    }

    #[test]
    fn a_rows_stream_equals_rand_xoshiro() {
        let (mut ours, mut theirs) = (KEY.stream(700), reference(700));
        assert!((0..100).all(|_| ours.word() == theirs.next_u64()));
    }

    #[test]
    fn neighbouring_seeds_blocks_rounds_and_names_share_no_key() {
        let mut seen = HashSet::new();
        for n in 0..20 * 20 * 20 {
            let block = BlockId { seed: n % 20, index: n / 20 % 20 };
            for name in ["", "a", "b", "ab", "ba"] {
                assert!(seen.insert(block.key(Decision::named(name), n as u32 / 400).0));
            }
        }
    }
}
