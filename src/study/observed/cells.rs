//! Reading an observed value, and the cells that values are counted in.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexSet;

use crate::block::{ColumnId, Type};
use crate::bounds::Bounds;
use crate::error::Result;
use crate::expr::{Binary, Expr};
use crate::names::choose;
use crate::number::{plain, round_step, without_noise};
use crate::observations::{Marks, Reading};
use crate::source::Text;

/// Fewer cells make each test sharper, and the chart easier to read.
const MOST_BINS: f64 = 24.0;

/// One of a model's columns, under one request.
pub struct Source {
    pub column: ColumnId,
    pub ty: Type,
    pub bounds: Bounds,
    /// Every value that can occur, in order, if that is known.
    pub support: Option<Vec<f64>>,
    pub names: HashMap<String, usize>,
}

impl Source {
    /// A set has any number of values. `None` is a blank, which was not observed.
    pub fn read(&mut self, text: &str, marks: Marks) -> Result<Option<Vec<f64>>> {
        let mut find = |names: &crate::names::Names, name: &str| {
            if !self.names.contains_key(name) {
                self.names.insert(
                    name.to_owned(),
                    names.find("value", &Text::standalone("the file", name))?,
                );
            }
            Ok(self.names[name] as f64)
        };
        Ok(Some(match &self.ty {
            Type::Set(names) => {
                let members = text
                    .split([';', ',', '|'])
                    .map(str::trim)
                    .filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("none"));
                let mut members =
                    members.map(|name| find(names, name)).collect::<Result<Vec<f64>>>()?;
                members.sort_by(f64::total_cmp);
                members.dedup();
                members
            }
            Type::Category(names) if text.is_empty() => {
                return Ok(names.position("none").map(|none| vec![none as f64]));
            }
            _ if text.is_empty() => return Ok(None),
            Type::Category(names) => vec![find(names, text)?],
            Type::Flag => {
                let words = [
                    ("true", 1.0),
                    ("false", 0.0),
                    ("yes", 1.0),
                    ("no", 0.0),
                    ("1", 1.0),
                    ("0", 0.0),
                ];
                vec![choose("value", &Text::standalone("the file", text), &words)?]
            }
            Type::Whole | Type::Real => {
                let reading = marks.read(text, self.ty == Type::Whole)?;
                vec![self.unrounded(&reading)]
            }
        }))
    }

    /// What a rounded number stood for, if it cannot be meant as it is.
    fn unrounded(&self, &Reading { value, slack }: &Reading) -> f64 {
        let nearest = match &self.support {
            Some(support) => {
                let above = support.partition_point(|&possible| possible < value);
                let around = support[above.saturating_sub(1)..].iter().take(2).copied();
                around
                    .min_by(|a, b| (a - value).abs().total_cmp(&(b - value).abs()))
                    .unwrap_or(value)
            }
            None => self.bounds.clamp(value),
        };
        if (nearest - value).abs() <= slack + 1e-12 * value.abs() { nearest } else { value }
    }

    pub fn is_possible(&self, value: f64) -> bool {
        match &self.support {
            Some(support) => support
                .binary_search_by(|possible| (possible + 0.0).total_cmp(&(value + 0.0)))
                .is_ok(),
            None => !self.ty.is_number() || self.bounds.contains(value),
        }
    }
}

pub enum Cells {
    /// By name, since two requests may number theirs differently.
    Names(IndexSet<String>),
    Bins(Bins),
}

/// The first and the last take everything beyond them.
pub struct Bins {
    start: f64,
    width: f64,
    count: usize,
    is_whole: bool,
    possible: Bounds,
}

impl Bins {
    /// `usual` holds nearly all of the values.
    pub fn new(usual: Bounds, possible: Bounds, is_whole: bool) -> Self {
        let usual = if is_whole && possible.width() < MOST_BINS { possible } else { usual };
        let width = round_step((usual.width() / MOST_BINS).max(if is_whole {
            1.0
        } else {
            1e-6 * usual.high.abs().max(1e-6)
        }));
        let start = without_noise((usual.low / width + 1e-9).floor() * width);
        Self {
            start,
            width,
            count: ((usual.high - start) / width + 1e-9) as usize + 1,
            is_whole,
            possible,
        }
    }

    /// A little below the start, so that a value on an edge is not at the mercy of rounding.
    fn origin(&self) -> f64 {
        self.start - 1e-7 * self.width
    }

    /// The bin of each of a column's values.
    pub fn of_column(&self, column: Expr) -> Expr {
        let shifted = column.combined(Binary::Subtract, Expr::number(self.origin()));
        shifted
            .combined(Binary::FloorDivide, Expr::number(self.width))
            .clamped(Bounds::new(0, self.count as f64 - 1.0))
    }
}

impl Cells {
    pub fn name_of(ty: &Type, value: f64) -> String {
        let name = ty.json(value);
        name.as_str().map_or_else(|| name.to_string(), str::to_owned)
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Names(names) => names.len(),
            Self::Bins(bins) => bins.count,
        }
    }

    pub fn of(&self, ty: &Type, value: f64) -> usize {
        match self {
            Self::Names(names) => names
                .get_index_of(&Self::name_of(ty, value))
                .expect("every request's names are here"),
            Self::Bins(bins) => {
                (((value - bins.origin()) / bins.width) as usize).min(bins.count - 1)
            }
        }
    }

    pub fn name(&self, cells: Range<usize>) -> String {
        let Bins { start, width, count, is_whole, possible } = match self {
            Self::Names(names) => return names[cells.start].clone(),
            Self::Bins(bins) => bins,
        };
        let [from, to] =
            [cells.start, cells.end].map(|edge| without_noise(start + edge as f64 * width));
        let last = to - f64::from(*is_whole);
        match (cells.start == 0 && possible.low < from, cells.end == *count && possible.high > last)
        {
            _ if possible.width() == 0.0 => plain(possible.low),
            (true, true) => "any".to_owned(),
            (true, false) if *is_whole => format!("{} or less", plain(last)),
            (true, false) => format!("below {}", plain(to)),
            (false, true) => format!("{} or more", plain(from)),
            _ if from == last => plain(from),
            _ => format!("{} to {}", plain(from), plain(last)),
        }
    }
}
