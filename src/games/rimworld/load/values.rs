//! Single values as the game parses them. Each comes back in the one form that our records read.

use itertools::Itertools;

use super::schema::{Enum, Kind};
use crate::base::names::nearest;

/// What a text should have been, to follow "should hold".
pub type Wanted = String;

/// Something that the game reads, but probably not as it was meant.
#[derive(Debug, PartialEq)]
pub enum Slip {
    Comma,
    Fraction,
    NegativeWeight,
}

/// A number, a flag, a range or a point.
pub fn parse(kind: Kind, text: &str) -> Result<(String, Option<Slip>), Wanted> {
    let wanted = |what: &str| what.to_owned();
    let plain = |text: String| (text, None);
    match kind {
        Kind::Flag => {
            let word =
                ["true", "false"].into_iter().find(|own| own.eq_ignore_ascii_case(text.trim()));
            word.map(|word| plain(word.to_owned())).ok_or_else(|| wanted("true or false"))
        }
        Kind::WholeRange => range(text, |end| match end.trim() {
            "" => Some(String::new()),
            end => Some(end.parse::<i32>().ok()?.to_string()),
        })
        .map(plain)
        .ok_or_else(|| wanted("whole numbers, as in 4~14")),
        Kind::RealRange => range(text, |end| Some(real(end)?.to_string()))
            .map(plain)
            .ok_or_else(|| wanted("numbers at both ends, as in 0.5~2")),
        Kind::Point => point(text)
            .map(plain)
            .ok_or_else(|| wanted("a point such as (16, 100), with nothing around it")),
        _ => number(kind, text).ok_or_else(|| wanted("a plain number, such as 5 or 0.25")),
    }
}

fn number(kind: Kind, text: &str) -> Option<(String, Option<Slip>)> {
    let number = real(text)?;
    let (number, slip) = match kind {
        Kind::Weight if number < 0.0 => (0.0, Some(Slip::NegativeWeight)),
        Kind::Whole if number.fract() != 0.0 => (number.trunc(), Some(Slip::Fraction)),
        _ => (number, has_decimal_comma(text).then_some(Slip::Comma)),
    };
    Some((number.to_string(), slip))
}

/// The game's floats have 32 bits. Before the point, a comma only groups the digits.
fn real(text: &str) -> Option<f64> {
    let text = text.trim_matches([' ', '\t', '\r', '\n']);
    if ["Infinity", "-Infinity", "NaN"].contains(&text) {
        return text.parse().ok();
    }
    let (whole, rest) = text.split_at(text.find(['.', 'e', 'E']).unwrap_or(text.len()));
    let number: f64 = (whole.replace(',', "") + rest).parse().ok()?;
    let starts_well = !whole.trim_start_matches(['+', '-']).starts_with(',');
    (starts_well && (number as f32).is_finite()).then_some(number)
}

fn has_decimal_comma(text: &str) -> bool {
    let whole = text.trim().trim_start_matches(['+', '-']).split('.').next().unwrap_or_default();
    whole.contains(',')
        && (whole.starts_with('0') || whole.split(',').skip(1).any(|group| group.len() != 3))
}

fn range(text: &str, end: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (low, high) = text.split('~').next_tuple().unwrap_or((text, text));
    Some(format!("{}~{}", end(low)?, end(high)?))
}

fn point(text: &str) -> Option<String> {
    let parts = text.trim_start_matches('(').trim_end_matches(')').split(',');
    match parts.map(real).collect::<Option<Vec<_>>>()?[..] {
        [both] => Some(format!("({both}, {both})")),
        [x, y] => Some(format!("({x}, {y})")),
        _ => None,
    }
}

impl Enum {
    /// The names that a text stands for. Several are combined bit by bit, which for a plain enum gives
    /// one value.
    pub fn parse(&self, text: &str) -> Result<Vec<String>, Wanted> {
        let number = match text.trim().parse::<i64>() {
            Ok(number) => number,
            Err(_) => {
                let names: Vec<&str> = text.split(',').map(str::trim).collect();
                if let Some(unknown) = names.iter().find(|name| !self.values.contains_key(*name)) {
                    return Err(self.wanted(unknown));
                } else if self.is_flags {
                    return Ok(names.into_iter().map(str::to_owned).collect());
                }
                names.into_iter().fold(0, |all, name| all | self.values[name])
            }
        };
        Ok(self.names_of(number))
    }

    pub fn names_of(&self, number: i64) -> Vec<String> {
        let is_part = |value: i64| self.is_flags && value.count_ones() == 1 && number & value != 0;
        let names = self.values.iter().filter(|(_, value)| **value == number || is_part(**value));
        let names: Vec<String> = names.map(|(name, _)| (*name).to_owned()).collect();
        if names.is_empty() && !self.is_flags { vec![number.to_string()] } else { names }
    }

    fn wanted(&self, unknown: &str) -> Wanted {
        match nearest(unknown, self.values.keys().copied()) {
            Some(meant) => format!("{meant}, spelt exactly so"),
            None => format!("one of {}", self.values.keys().join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::schema::SCHEMA;
    use super::*;

    #[test]
    fn values_are_taken_or_refused_as_in_the_game() {
        for (kind, text, read) in [
            (Kind::Real, " +5e-1\n", Some("0.5")),
            (Kind::Real, "0,5", Some("5")),
            (Kind::Real, "1,000.5", Some("1000.5")),
            (Kind::Real, "1.000,5", None),
            (Kind::Real, ",5", None),
            (Kind::Real, "5f", None),
            (Kind::Real, "50%", None),
            (Kind::Real, "inf", None),
            (Kind::Real, "1e39", None),
            (Kind::Whole, "-37.8", Some("-37")),
            (Kind::Weight, "-1", Some("0")),
            (Kind::Flag, " TRUE ", Some("true")),
            (Kind::Flag, "1", None),
            (Kind::WholeRange, "4", Some("4~4")),
            (Kind::WholeRange, "4~", Some("4~")),
            (Kind::WholeRange, "8.5~16", None),
            (Kind::RealRange, "0.5 ~ 2", Some("0.5~2")),
            (Kind::RealRange, "~2", None),
            (Kind::Point, "( 16, 100 )", Some("(16, 100)")),
            (Kind::Point, "3", Some("(3, 3)")),
            (Kind::Point, " (16, 100)", None),
            (Kind::Point, "(1, 2, 3)", None),
        ] {
            assert_eq!(parse(kind, text).ok().map(|(read, _)| read).as_deref(), read, "{text}");
        }
    }

    #[test]
    fn only_a_comma_that_groups_no_thousands_is_doubted() {
        let slip = |text| parse(Kind::Real, text).unwrap().1;
        assert_eq!(["0,5", "0,125", "1,25"].map(slip), [const { Some(Slip::Comma) }; 3]);
        assert_eq!(["1,000", "12"].map(slip), [None, None]);
    }

    #[test]
    fn enums_take_exact_names_numbers_and_combinations() {
        let read =
            |name: &str, text| SCHEMA.enums[name].parse(text).ok().map(|names| names.join("+"));
        assert_eq!(read("BackstorySlot", " 1 ").unwrap(), "Adulthood");
        assert_eq!(read("BackstorySlot", "Childhood, Adulthood").unwrap(), "Adulthood");
        assert_eq!(read("BackstorySlot", "adulthood"), None);
        assert_eq!(read("WorkTags", "40").unwrap(), "Violent+Social");
        assert_eq!(read("WorkTags", "Violent,"), None);
    }
}
