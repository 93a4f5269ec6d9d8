//! Reading an observed value.

use std::collections::HashMap;

use super::file::{Marks, Reading};
use crate::base::block::{ColumnId, Type};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::source::Text;
use crate::expr::Expr;
use crate::files::csv::FLAGS;
use crate::sampler::Program;

const MOST_SPELLINGS: usize = 4_096;

/// One of a model's columns, under one request.
pub struct Source {
    pub column: ColumnId,
    pub label: String,
    pub ty: Type,
    pub bounds: Bounds,
    /// Every value that can occur, in order, if that is known.
    pub support: Option<Vec<f64>>,
    /// The value of a category that a blank stands for.
    none: Option<usize>,
    /// The names that have been looked up.
    spellings: HashMap<String, f64>,
}

impl Source {
    pub fn new(column: ColumnId, program: &Program) -> Self {
        let own = &program.columns[column];
        let none = match &own.ty {
            Type::Category(names) => names.position("none"),
            _ => None,
        };
        Self {
            column,
            label: own.label.clone(),
            ty: own.ty.clone(),
            // A column's own bounds hold only up to a loop's cap, and play has none.
            bounds: program.prospects.possible(&Expr::column(column, &program.columns)),
            support: None,
            none,
            spellings: HashMap::new(),
        }
    }

    /// Adds the cell's values, of which a set has any number. Returns false for a blank, which was
    /// not observed.
    pub fn read(&mut self, text: &str, marks: Marks, values: &mut Vec<f64>) -> Result<bool> {
        match &self.ty {
            Type::Set(_) => {
                let members = text.split([';', ',', '|']).map(str::trim);
                for name in members.filter(|name| !name.is_empty()) {
                    if !name.eq_ignore_ascii_case("none") {
                        values.push(self.find(name)?);
                    }
                }
                values.sort_by(f64::total_cmp);
                values.dedup();
            }
            Type::Category(_) if text.is_empty() => {
                let Some(none) = self.none else { return Ok(false) };
                values.push(none as f64);
            }
            _ if text.is_empty() => return Ok(false),
            Type::Category(_) | Type::Flag => values.push(self.find(text)?),
            Type::Whole => values.push(marks.read(text, true)?.value),
            Type::Real => values.push(self.unrounded(&marks.read(text, false)?)),
        }
        Ok(true)
    }

    fn find(&mut self, name: &str) -> Result<f64> {
        if let Some(&value) = self.spellings.get(name) {
            return Ok(value);
        }
        let text = Text::standalone("the file", name);
        let value = match &self.ty {
            Type::Category(names) | Type::Set(names) => names.find("value", &text)? as f64,
            _ => choose("value", &text, &FLAGS)?,
        };
        if self.spellings.len() < MOST_SPELLINGS {
            self.spellings.insert(name.to_owned(), value);
        }
        Ok(value)
    }

    /// What a rounded number stood for, if it cannot be meant as it is.
    fn unrounded(&self, reading: &Reading) -> f64 {
        let value = reading.value;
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
        let is_near = || (nearest - value).abs() <= reading.slack() + 1e-12 * value.abs();
        if nearest != value && is_near() { nearest } else { value }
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
