//! A claimed number, which keeps the digits that it was written with.

use crate::base::bounds::Bounds;
use crate::base::number::without_commas;

/// A number as written: its digits, and the power of ten of the last.
#[derive(Clone, Copy)]
pub(super) struct Decimal {
    digits: i64,
    exponent: i32,
}

impl Decimal {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, percent) =
            text.strip_suffix('%').map_or((text, 0), |number| (number.trim(), -2));
        let (sign, text) = text
            .strip_prefix(['-', '−'])
            .map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
        let (mantissa, power) = text.split_once('e').unwrap_or((text, "0"));
        let mantissa = without_commas(mantissa)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((&mantissa, ""));
        let digits: u64 =
            format!("{whole}{fraction}").parse().ok().filter(|&digits| digits < 1 << 53)?;
        let exponent =
            i32::from(power.parse::<i8>().ok()?) - i32::try_from(fraction.len()).ok()? + percent;
        Some(Self { digits: sign * digits as i64, exponent })
    }

    /// The number moved by tenths of its last digit, rounded to a float only once.
    fn plus_tenths(self, tenths: i64) -> f64 {
        format!("{}e{}", self.digits * 10 + tenths, self.exponent - 1)
            .parse()
            .expect("this is a number")
    }

    pub fn value(self) -> f64 {
        self.plus_tenths(0)
    }

    pub fn rounding(self) -> Bounds {
        Bounds::new(self.plus_tenths(-5), self.plus_tenths(5))
    }
}
