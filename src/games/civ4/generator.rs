//! The game's own random number generator.

pub struct Generator(pub u32);

impl Generator {
    /// Draws a number from zero up to, but not including, the low 16 bits of `bound`.
    #[inline]
    pub fn draw(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        ((self.0 >> 16) * (bound & 0xffff)) >> 16
    }

    /// Of the 65,536 values that a draw is made from, how many give less than `result`.
    pub fn values_below(result: u32, bound: u32) -> u32 {
        (result << 16).div_ceil(bound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_known_sequences() {
        for (state, results, last) in [
            (0, [0, 16, 6524, 0, 3497], 229_283_573),
            (1, [25, 11, 1543, 0, 63818], 4_182_499_122),
            (12_345, [82, 13, 8374, 0, 49694], 3_256_818_826),
        ] {
            let mut generator = Generator(state);
            assert_eq!(
                ([100, 20, 10_000, 0, 65_535].map(|bound| generator.draw(bound)), generator.0),
                (results, last)
            );
        }
    }
}
