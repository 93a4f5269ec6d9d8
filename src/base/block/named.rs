//! What a scenario can name besides columns: lists, records, functions and loops.

use indexmap::IndexMap;

use super::{ColumnId, Type};
use crate::base::rational::Tracked;
use crate::base::source::Text;

/// A list or a record, laid out as constants and columns.
#[derive(Clone, Debug, PartialEq)]
pub enum Compound {
    Constant(Tracked, Type),
    Column(ColumnId),
    List {
        /// As many as the list can ever hold.
        entries: Vec<Self>,
        /// How many of them, from the first, a sample has. `None` if it always has all.
        size: Option<ColumnId>,
        /// Whether the entries are separate rolls of one expression, as dice are.
        is_pool: bool,
    },
    Record {
        /// The name of a table's row, as a category. It stands for the row where one value is needed.
        name: Option<Box<Self>>,
        fields: IndexMap<String, Self>,
    },
}

/// Names, each with the expression that it is given.
pub type Assignments = Vec<(Text, Text)>;

/// A loop as a scenario writes it, under `[repeat]` or in a function.
#[derive(Clone, Debug)]
pub struct WrittenLoop {
    pub start: Assignments,
    /// These are made in order, and may assign a name more than once.
    pub step: Assignments,
    pub until: Text,
    /// `None` if the scenario gives none.
    pub cap: Option<u32>,
}

/// One of a scenario's `[functions]`.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Text,
    pub parameters: Vec<Text>,
    pub body: Body,
    /// Its result. With none it gives a record of the names in its body.
    pub gives: Option<Text>,
}

impl Function {
    /// All of its expressions.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let (first, then, until) = match &self.body {
            Body::Lines(lines) => (lines, &[][..], None),
            Body::Loop(own) => (&own.start, &own.step[..], Some(&own.until)),
        };
        first.iter().chain(then).map(|(_, text)| text).chain(until).chain(&self.gives)
    }
}

#[derive(Clone, Debug)]
pub enum Body {
    /// Assignments that are made once, in order. A function that is one expression has none.
    Lines(Assignments),
    Loop(WrittenLoop),
}
