//! A request key as a model declares it: its name, its default and the values that it takes.

use serde::Serialize;

use crate::base::bounds::Bounds;

/// One key of a model's request.
pub struct Key {
    pub name: &'static str,
    /// The default as TOML. It is empty if it depends on the rest of the request, as `about` then says.
    pub default: &'static str,
    /// A value has any one of these forms.
    pub takes: &'static [Form],
    pub about: &'static str,
}

pub const fn key(
    name: &'static str,
    default: &'static str,
    takes: &'static [Form],
    about: &'static str,
) -> Key {
    Key { name, default, takes, about }
}

/// One form of value.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Flag,
    Number {
        is_whole: bool,
        range: Domain<Bounds>,
        variation: Variation,
    },
    /// Two numbers within these bounds, the lower first.
    Interval(Bounds),
    /// A list of numbers, each within these bounds.
    Numbers {
        is_whole: bool,
        range: Bounds,
    },
    Name(Domain<&'static [&'static str]>),
    /// A list of names, or else `all` or `none`.
    Names(Domain<&'static [&'static str]>),
    /// A word that stands in place of a value.
    Word(&'static str),
    /// A list of lines of text, which the model reads itself.
    Rows,
    /// A list of tables, which the model reads itself.
    Tables,
}

/// Where the range of a number, or the choice of names, comes from.
#[derive(Clone, Copy, Debug)]
pub enum Domain<T> {
    Fixed(T),
    /// It depends on the game's figures, so the model offers it to the request as it is built.
    Offered,
}

/// Whether a number of a request may be an expression with draws, such as `"int(1, 6)"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Variation {
    /// It is the same in every sample.
    Fixed,
    /// It may be drawn anew for each sample.
    PerSample,
    /// It may be drawn anew for each day of a sample, and may read `day`.
    PerDay,
}

pub const FLAG: Form = Form::Flag;
/// Leaves the key without a value, even if the scenario or a default gives it one.
pub const NONE: Form = Form::Word("none");
pub const SHARE: Form = real(0.0, 1.0);
pub const OFFERED_NAME: Form = Form::Name(Domain::Offered);
pub const OFFERED_NAMES: Form = Form::Names(Domain::Offered);
pub const OFFERED_WHOLE: Form =
    Form::Number { is_whole: true, range: Domain::Offered, variation: Variation::Fixed };

pub const fn whole(low: i32, high: i32) -> Form {
    let range = Domain::Fixed(Bounds { low: low as f64, high: high as f64 });
    Form::Number { is_whole: true, range, variation: Variation::Fixed }
}

pub const fn real(low: f64, high: f64) -> Form {
    let range = Domain::Fixed(Bounds { low, high });
    Form::Number { is_whole: false, range, variation: Variation::Fixed }
}

pub const fn one_of(names: &'static [&'static str]) -> Form {
    Form::Name(Domain::Fixed(names))
}

pub const fn any_of(names: &'static [&'static str]) -> Form {
    Form::Names(Domain::Fixed(names))
}

impl Form {
    /// Lets a number be drawn for each sample.
    pub const fn per_sample(self) -> Self {
        self.with_variation(Variation::PerSample)
    }

    /// Lets a number be worked out for each day.
    pub const fn per_day(self) -> Self {
        self.with_variation(Variation::PerDay)
    }

    const fn with_variation(self, variation: Variation) -> Self {
        let Self::Number { is_whole, range, .. } = self else { panic!("only a number is drawn") };
        Self::Number { is_whole, range, variation }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number { .. })
    }
}
