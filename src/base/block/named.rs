//! What a scenario can name besides columns: lists, records, functions and loops.

use indexmap::IndexMap;
use serde_json::Value;

use super::{Block, ColumnId, Columns, Type};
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

impl Compound {
    /// The first of the columns that hold it, unless it is constant.
    pub(super) fn first_column(&self) -> Option<ColumnId> {
        match self {
            Self::Constant(..) => None,
            Self::Column(column) => Some(*column),
            Self::List { entries, size, .. } => {
                size.or_else(|| entries.iter().find_map(Self::first_column))
            }
            Self::Record { name, fields } => {
                name.as_deref().into_iter().chain(fields.values()).find_map(Self::first_column)
            }
        }
    }

    /// Its value in one row of a block, where a table's row is given by its name.
    pub fn json(&self, columns: &Columns, block: &Block, row: usize) -> Value {
        let json = |part: &Self| part.json(columns, block, row);
        match self {
            Self::Constant(constant, ty) => ty.json(constant.value),
            Self::Column(column) => block.columns[column.0].json(&columns[*column].ty, row),
            Self::List { entries, size, .. } => {
                let size = size.and_then(|size| json(&Self::Column(size)).as_u64());
                entries
                    .iter()
                    .take(size.map_or(entries.len(), |size| size as usize))
                    .map(json)
                    .collect()
            }
            Self::Record { name: Some(name), .. } => json(name),
            Self::Record { fields, .. } => {
                fields.iter().map(|(name, own)| (name.clone(), json(own))).collect()
            }
        }
    }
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
