//! Numbers as people read and write them.

/// Writes a count with commas: `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    with_commas(&number.to_string())
}

/// A number with this many decimals. Negative `decimals` round to tens, hundreds and so on.
pub fn fixed(value: f64, decimals: i32) -> String {
    if !value.is_finite() || value.abs() >= 1e15 {
        return format!("{value:.3e}");
    }
    let step = power_of_ten(-decimals.min(0));
    let value = if decimals < 0 { (value / step).round() * step } else { value };
    let text = format!("{:.*}", decimals.max(0) as usize, value.abs());
    let is_negative = value < 0.0 && text.contains(|digit| ('1'..='9').contains(&digit));
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    format!("{}{}{fraction}", if is_negative { "-" } else { "" }, with_commas(whole))
}

/// A number that is known exactly, without the noise in a float's last digits.
pub fn plain(value: f64) -> String {
    let text = fixed(value, decimals_for(value, 11).clamp(0, 24));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// Writes a number to five significant digits, or as a whole number if that has more.
pub fn rounded(value: f64) -> String {
    let scale = power_of_ten(decimals_for(value, 5).clamp(0, 300));
    plain(without_noise((value * scale).round() / scale))
}

/// A number to six digits, from its logarithm to base ten, so that it need not fit a float.
pub fn scientific(log10: f64) -> String {
    // The nudge carries a mantissa that would round up to ten.
    let exponent = (log10 + 2e-7).floor();
    let mantissa = format!("{:.5}", libm::pow(10.0, log10 - exponent).max(1.0));
    format!("{}e{exponent}", mantissa.trim_end_matches('0').trim_end_matches('.'))
}

/// Writes a change that is known exactly, with its sign.
pub fn signed(change: f64) -> String {
    format!("{}{}", if change > 0.0 { "+" } else { "" }, plain(change))
}

/// A value as it would be typed into a file: with no commas, and 2 for 2.0.
pub fn typed(value: &serde_json::Value) -> String {
    value.as_f64().map_or_else(|| value.to_string(), |number| number.to_string())
}

/// The nearest float to a short decimal that arithmetic has missed by a hair.
pub fn without_noise(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

/// A number as JSON, where a whole one has no decimal point.
pub fn json(value: f64) -> serde_json::Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// A share that is known exactly, in percent.
pub fn percent(share: f64) -> String {
    format!("{}%", plain(share * 100.0))
}

/// How many decimals show `value` to this many significant digits.
pub fn decimals_for(value: f64, digits: i32) -> i32 {
    if value.is_normal() { digits - 1 - libm::log10(value.abs()).floor() as i32 } else { 0 }
}

pub fn power_of_ten(exponent: i32) -> f64 {
    libm::pow(10.0, exponent.into())
}

/// The float nearest to `units` times ten to the `exponent`, so that 3 tenths is 0.3.
pub fn decimal(units: f64, exponent: i32) -> f64 {
    if exponent < 0 { units / power_of_ten(-exponent) } else { units * power_of_ten(exponent) }
}

/// The least of 1, 2, 5, 10, 20 and so on, down or up, that is at least `value`.
pub fn round_step(value: f64) -> f64 {
    let exponent = -decimals_for(value, 1);
    let steps = [1.0, 2.0, 5.0].map(|units| decimal(units, exponent));
    steps.into_iter().find(|&step| step >= value * (1.0 - 1e-9)).unwrap_or(decimal(10.0, exponent))
}

/// Removes commas that stand between groups of three digits. Any other comma makes it `None`.
pub fn without_commas(text: &str) -> Option<String> {
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let digits = whole.replace(',', "");
    let is_grouped = !digits.starts_with('0') && digits.is_ascii() && with_commas(&digits) == whole;
    ((digits == whole || is_grouped) && !fraction.contains(',')).then(|| digits + fraction)
}

fn with_commas(digits: &str) -> String {
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Reads a number that may end in a percent sign.
///
/// It moves the point in the text. That gives the float nearest to 1.1%, which dividing by 100 may not.
pub fn parse_with_percent(text: &str) -> Option<f64> {
    match text.strip_suffix('%') {
        Some(digits) => format!("{digits}e-2").parse().ok(),
        None => text.parse().ok(),
    }
}

/// Readers for floats that may be infinite. JSON writes any float that is not finite as null, so a
/// field must say which infinity its null stands for.
pub mod null_as {
    use serde::{Deserialize, Deserializer};

    pub fn infinity<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
        Ok(Option::deserialize(input)?.unwrap_or(f64::INFINITY))
    }

    pub fn negative_infinity<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
        Ok(Option::deserialize(input)?.unwrap_or(f64::NEG_INFINITY))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(count(1_234_567), "1,234,567");
        assert_eq!(fixed(-1234.567, 1), "-1,234.6");
        assert_eq!(fixed(-0.001, 1), "0.0");
        assert_eq!(fixed(1559.0, -1), "1,560");
        assert_eq!(plain(0.1 + 0.2), "0.3");
        assert_eq!(plain(100.0), "100");
        assert_eq!(percent(0.245), "24.5%");
    }

    #[test]
    fn a_decimal_comma_is_not_taken_for_a_separator() {
        assert_eq!(without_commas("1,560.5").unwrap(), "1560.5");
        for ambiguous in ["25,5", "0,125", "1,23,456", "1.000,5"] {
            assert_eq!(without_commas(ambiguous), None);
        }
    }

    #[test]
    fn steps_are_round() {
        assert_eq!([0.013, 0.3, 1.0, 2.5, 51.0].map(round_step), [0.02, 0.5, 1.0, 5.0, 100.0]);
    }
}
