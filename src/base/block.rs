//! Columns: how they are declared, and how a block of samples holds them.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::{Names, is_identifier, loose};
use crate::base::rational::Tracked;
use crate::base::source::Text;

/// Samples in a block. Dense draws are keyed by block, so changing this changes every sample.
pub const BLOCK: usize = 1024;

/// So small a chance that even 1e12 samples do not meet it, and that it moves no digit of a mean. A
/// mean's guarantee may rest on bounds that fail only so often.
pub const UNLIKELY: f64 = 1e-30;

/// A value for each row of a block, or for its first few.
///
/// It starts on a cache line. In a `Vec`, every wide vector load would straddle two.
#[derive(Clone, Debug)]
pub struct Buffer<T> {
    rows: Box<Aligned<[T; BLOCK]>>,
    len: usize,
}

/// Starts on a cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

impl<T: Copy + Default> Default for Buffer<T> {
    fn default() -> Self {
        Self { rows: Box::new(Aligned([T::default(); BLOCK])), len: BLOCK }
    }
}

impl<T> Buffer<T> {
    pub fn with_len(self, len: usize) -> Self {
        Self { len, ..self }
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.rows.0[..self.len]
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.rows.0[..self.len]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Flag,
    Whole,
    Real,
    /// One of these names, held as its index.
    Category(Arc<Names>),
    /// Any of these names, held as one bit each.
    Set(Arc<Names>),
}

impl Type {
    pub fn of_number(value: f64) -> Self {
        if value.fract() == 0.0 { Self::Whole } else { Self::Real }
    }

    /// A type that holds the values of both. A category keeps its own numbers.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Self::Whole | Self::Real, Self::Whole | Self::Real) => Some(Self::Real),
            (Self::Category(ours), Self::Category(theirs)) => {
                let mut all = Arc::clone(ours);
                for name in theirs.shown().iter().filter(|name| ours.position(name).is_none()) {
                    Arc::make_mut(&mut all).push(name);
                }
                Some(Self::Category(all))
            }
            _ => None,
        }
    }

    /// A value of any type but a set, or one member of a set.
    pub fn json(&self, value: f64) -> serde_json::Value {
        match self {
            Self::Flag => (value == 1.0).into(),
            Self::Category(names) | Self::Set(names) => {
                names.shown()[value as usize].as_str().into()
            }
            Self::Whole => crate::base::number::json(value),
            Self::Real => value.into(),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole | Self::Real)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Flag => "condition",
            Self::Whole => "whole number",
            Self::Real => "number",
            Self::Category(_) => "category",
            Self::Set(_) => "set",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// What it holds, in words that can stand as an axis label.
    pub label: String,
    pub ty: Type,
    pub bounds: Bounds,
    /// Whether a group has one value of it, and not one for each member.
    pub is_of_group: bool,
}

/// A parameter of a custom model, which is the same in every sample.
#[derive(Clone, Debug)]
pub enum Constant {
    Single(Tracked, Type),
    List(Vec<serde_json::Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnId(pub usize);

/// The columns that expressions can name: a model's, then the scenario's own.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    list: Vec<Column>,
    names: Names,
    /// Labels for columns that share a prefix, such as `skill`.
    families: Vec<(String, String)>,
    pub constants: IndexMap<String, Constant>,
    /// How many draws of the model make one sample.
    pub group: Option<usize>,
    /// The model's columns that give up their names to a scenario's own, which may be older.
    pub yielding: std::ops::Range<usize>,
    /// For each column, bounds that a sample passes with a chance of at most [`UNLIKELY`]. It is
    /// empty unless the model has proved some that are narrower than those which always hold.
    pub likely: Vec<Bounds>,
}

impl Columns {
    pub fn add(&mut self, name: &str, label: &str, ty: Type, bounds: Bounds) -> ColumnId {
        self.list.push(Column {
            name: name.to_owned(),
            label: label.to_owned(),
            ty,
            bounds,
            is_of_group: false,
        });
        ColumnId(self.names.push(name))
    }

    pub fn flag(&mut self, name: &str, label: &str) -> ColumnId {
        self.add(name, label, Type::Flag, Bounds::UNIT)
    }

    pub fn whole(&mut self, name: &str, label: &str, bounds: Bounds) -> ColumnId {
        self.add(name, label, Type::Whole, bounds)
    }

    pub fn real(&mut self, name: &str, label: &str, bounds: Bounds) -> ColumnId {
        self.add(name, label, Type::Real, bounds)
    }

    pub fn category(&mut self, name: &str, label: &str, names: Names) -> ColumnId {
        let bounds = Bounds::new(0, names.len() as f64 - 1.0);
        self.add(name, label, Type::Category(Arc::new(names)), bounds)
    }

    pub fn set(&mut self, name: &str, label: &str, names: Names) -> ColumnId {
        let bounds = Bounds::new(0, names.len().max(1) as f64 - 1.0);
        self.add(name, label, Type::Set(Arc::new(names)), bounds)
    }

    /// Lets `shared` give an equal list of names in place of each column's own.
    pub fn share_names(&mut self, shared: impl Fn(&Arc<Names>) -> Arc<Names>) {
        for column in &mut self.list {
            if let Type::Category(names) | Type::Set(names) = &mut column.ty {
                *names = shared(names);
            }
        }
    }

    pub fn label_family(&mut self, prefix: &str, label: &str) {
        self.families.push((prefix.to_owned(), label.to_owned()));
    }

    pub fn family_label(&self, prefix: &str) -> Option<&str> {
        self.families.iter().find(|(known, _)| known == prefix).map(|(_, label)| label.as_str())
    }

    /// The parameter that `name` means, unless a column has that very name.
    pub fn constant(&self, name: &str) -> Option<&Constant> {
        let is_meant = |own: &str| {
            loose(own) == loose(name) && self.list.iter().all(|column| column.name != name)
        };
        self.constants
            .get(name)
            .or_else(|| Some(self.constants.iter().find(|(own, _)| is_meant(own))?.1))
    }

    /// Renames a yielding column of this name to `model.NAME`.
    pub fn make_way_for(&mut self, name: &str) {
        if let Some(column) =
            self.list[self.yielding.clone()].iter_mut().find(|column| column.name == name)
        {
            column.name = format!("model.{name}");
            self.names = self.list.iter().map(|column| &column.name).collect();
        }
    }

    /// Fails unless expressions could use `name` for something new.
    pub fn require_free(&self, name: &Text) -> Result<()> {
        if !is_identifier(name) {
            let error = name.error(format!("`{}` cannot be a column's name", name.value));
            Err(error.help("a name has letters, digits and underscores, and starts with a letter"))
        } else if self.constants.contains_key(&name.value) {
            Err(name.error(format!("there is already a parameter called `{}`", name.value)))
        } else if ["sample", "variant"]
            .into_iter()
            .chain(self.group.map(|_| "member"))
            .chain(self.all_names())
            .any(|taken| taken == name.value)
        {
            Err(name.error(format!("there is already a column called `{}`", name.value)))
        } else {
            Ok(())
        }
    }

    /// Those of the parameters, then those of the columns.
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        self.constants.keys().chain(self.list.iter().map(|column| &column.name)).map(String::as_str)
    }

    pub fn find(&self, name: &Text) -> Result<ColumnId> {
        self.names.find("column", name).map(ColumnId).map_err(|error| error.about_column(name))
    }

    pub fn iter(&self) -> impl Iterator<Item = (ColumnId, &Column)> {
        self.list.iter().enumerate().map(|(index, column)| (ColumnId(index), column))
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }
}

impl std::ops::Index<ColumnId> for Columns {
    type Output = Column;

    fn index(&self, id: ColumnId) -> &Column {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<ColumnId> for Columns {
    fn index_mut(&mut self, id: ColumnId) -> &mut Column {
        &mut self.list[id.0]
    }
}

/// One column's values for a block.
#[derive(Clone, Debug, Default)]
pub enum Values {
    /// Nothing reads this column, so a model may skip the work behind it.
    #[default]
    Unwanted,
    /// Whole numbers, flags and categories.
    Whole(Buffer<i32>),
    Real(Buffer<f64>),
    /// `words` words of bits for each row in turn.
    Set {
        words: usize,
        bits: Vec<u64>,
    },
}

impl Values {
    pub fn copy_row(&mut self, row: usize, source: &Self, from: usize) {
        match (self, source) {
            (Self::Whole(ours), Self::Whole(theirs)) => ours[row] = theirs[from],
            (Self::Real(ours), Self::Real(theirs)) => ours[row] = theirs[from],
            (Self::Set { words, bits }, Self::Set { bits: theirs, .. }) => {
                bits[row * *words..][..*words].copy_from_slice(&theirs[from * *words..][..*words]);
            }
            _ => unreachable!("both hold the same column"),
        }
    }

    pub fn json(&self, ty: &Type, row: usize) -> serde_json::Value {
        match self {
            Self::Unwanted => serde_json::Value::Null,
            Self::Whole(values) => ty.json(values[row].into()),
            Self::Real(values) => ty.json(values[row]),
            Self::Set { words, bits } => {
                let mut members = Vec::new();
                for_each_member(&bits[row * words..][..*words], |member| {
                    members.push(ty.json(member as f64))
                });
                members.into()
            }
        }
    }

    pub fn zeroed(ty: &Type) -> Self {
        match ty {
            Type::Flag | Type::Whole | Type::Category(_) => Self::Whole(Buffer::default()),
            Type::Real => Self::Real(Buffer::default()),
            Type::Set(names) => {
                let words = words_for(names.len());
                Self::Set { words, bits: vec![0; words * BLOCK] }
            }
        }
    }
}

/// How many words a set of this many possible members takes.
pub fn words_for(members: usize) -> usize {
    members.div_ceil(64).max(1)
}

#[inline(always)]
pub fn insert_member(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub fn has_member(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

pub fn for_each_member(set: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in set.iter().enumerate() {
        let mut rest = word;
        while rest != 0 {
            visit(index * 64 + rest.trailing_zeros() as usize);
            rest &= rest - 1;
        }
    }
}

/// [`BLOCK`] samples, column by column.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub columns: Vec<Values>,
    /// Rows for which the game would produce nothing. Their values mean nothing.
    pub failed: Vec<usize>,
    /// Rows that were stopped at a limit. Their values are those at the limit.
    pub capped: Vec<usize>,
    /// If one row is being explained, what the model has said of it.
    pub story: Option<Story>,
}

#[derive(Clone, Debug)]
pub struct Story {
    pub row: usize,
    pub lines: Vec<String>,
}

impl Block {
    pub fn wants(&self, column: ColumnId) -> bool {
        !matches!(self.columns[column.0], Values::Unwanted)
    }

    /// Adds to the story of the row that is being explained, if one is.
    pub fn note(&mut self, line: impl FnOnce(usize) -> String) {
        if let Some(Story { row, lines }) = &mut self.story {
            lines.push(line(*row));
        }
    }

    /// The column to fill, if anything reads it.
    pub fn whole(&mut self, column: ColumnId) -> Option<&mut [i32]> {
        match &mut self.columns[column.0] {
            Values::Whole(values) => Some(values),
            _ => None,
        }
    }

    pub fn real(&mut self, column: ColumnId) -> Option<&mut [f64]> {
        match &mut self.columns[column.0] {
            Values::Real(values) => Some(values),
            _ => None,
        }
    }

    /// Each row's bits, all cleared.
    pub fn empty_sets(&mut self, column: ColumnId) -> Option<impl Iterator<Item = &mut [u64]>> {
        match &mut self.columns[column.0] {
            Values::Set { words, bits } => {
                bits.fill(0);
                Some(bits.chunks_exact_mut(*words))
            }
            _ => None,
        }
    }

    /// Fills a column from `values`, which are not computed if nothing reads it.
    pub fn put_whole(&mut self, column: ColumnId, values: impl Iterator<Item = i32>) {
        if let Some(out) = self.whole(column) {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
        }
    }

    pub fn copy_whole(&mut self, column: ColumnId, values: &[i32]) {
        self.whole(column).into_iter().for_each(|out| out.copy_from_slice(values));
    }

    pub fn put_real(&mut self, column: ColumnId, values: impl Iterator<Item = f64>) {
        if let Some(out) = self.real(column) {
            out.iter_mut().zip(values).for_each(|(out, value)| *out = value);
        }
    }
}
