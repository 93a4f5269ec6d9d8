//! What a part of an expression comes to while it is checked: one value, a list or a record.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::base::block::Type;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, is_identifier};
use crate::base::rational::Tracked;
use crate::base::source::Text;
use crate::expr::operator::Binary;
use crate::expr::tree::Expr;

#[derive(Clone)]
pub enum Value {
    Single(Expr),
    /// A name in quotes, which is looked for in the category that it meets.
    Name(String),
    List(Arc<List>),
    Record(Arc<Record>),
}

/// A list is laid out as all the entries that it can ever have.
pub struct List {
    pub entries: Vec<Term>,
    /// For each entry, the condition that a sample has it.
    pub is_there: Vec<Expr>,
    /// How many a sample has, if those are always the first.
    pub size: Option<Expr>,
    /// Whether the entries are separate rolls of one expression.
    pub is_pool: bool,
}

pub struct Record {
    /// The name of a table's row, which stands for it where one value is needed.
    pub name: Option<Expr>,
    pub fields: IndexMap<String, Value>,
}

/// A value, and where it is written.
#[derive(Clone)]
pub struct Term {
    pub value: Value,
    pub source: Arc<Text>,
    pub span: Range<usize>,
}

impl List {
    pub fn fixed(entries: Vec<Term>) -> Self {
        let size = Expr::number(entries.len() as f64);
        Self::first(entries, size)
    }

    /// The first `size` of these entries.
    pub fn first(mut entries: Vec<Term>, size: Expr) -> Self {
        if let Some(size) = size.as_constant().filter(|size| *size >= 0.0) {
            entries.truncate(size as usize);
        }
        let is_there =
            |index: usize| size.clone().combined(Binary::Greater, Expr::number(index as f64));
        Self {
            is_there: (0..entries.len()).map(is_there).collect(),
            entries,
            size: Some(size),
            is_pool: false,
        }
    }

    /// The entries whose conditions hold.
    pub fn filtered(entries: Vec<(Term, Expr)>) -> Self {
        let possible =
            entries.into_iter().filter(|(_, is_there)| is_there.as_constant() != Some(0.0));
        let (entries, is_there): (Vec<_>, Vec<_>) = possible.unzip();
        if is_there.iter().all(|own| own.as_constant() == Some(1.0)) {
            return Self::fixed(entries);
        }
        Self { entries, is_there, size: None, is_pool: false }
    }

    /// Other entries, each of which is there when ours is.
    pub fn with_entries(&self, entries: Vec<Term>) -> Self {
        Self { entries, is_there: self.is_there.clone(), size: self.size.clone(), is_pool: false }
    }

    pub fn is_fixed(&self) -> bool {
        self.size.as_ref().and_then(Expr::as_constant) == Some(self.entries.len() as f64)
    }

    pub fn size(&self) -> Expr {
        self.size.clone().unwrap_or_else(|| Expr::total(self.is_there.iter().cloned()))
    }

    pub fn each(&self) -> impl Iterator<Item = (&Term, &Expr)> {
        self.entries.iter().zip(&self.is_there)
    }
}

impl Value {
    /// Whether it is the same in every sample.
    pub fn is_constant(&self) -> bool {
        let is_fixed = |expr: &Expr| expr.as_constant().is_some();
        match self {
            Self::Single(expr) => is_fixed(expr),
            Self::Name(_) => true,
            Self::List(list) => {
                list.is_fixed() && list.entries.iter().all(|own| own.value.is_constant())
            }
            Self::Record(record) => {
                record.name.iter().all(is_fixed) && record.fields.values().all(Self::is_constant)
            }
        }
    }
}

impl From<Expr> for Value {
    fn from(expr: Expr) -> Self {
        Self::Single(expr)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(Arc::new(list))
    }
}

impl From<Record> for Value {
    fn from(record: Record) -> Self {
        Self::Record(Arc::new(record))
    }
}

impl Term {
    /// Another value that comes from the same place.
    pub fn with(&self, value: impl Into<Value>) -> Self {
        Self { value: value.into(), source: Arc::clone(&self.source), span: self.span.clone() }
    }

    pub fn written(&self) -> &str {
        &self.source[self.span.clone()]
    }

    pub fn text(&self) -> Text {
        self.source.part(self.span.clone())
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.text().error(message)
    }

    /// Whether it is an entry that no list has, which fits in wherever it is never used.
    pub fn is_nothing(&self) -> bool {
        matches!(&self.value, Value::Single(own) if own.as_constant().is_some_and(f64::is_nan))
    }

    /// What kind of value it is, in words.
    pub fn kind(&self) -> &'static str {
        match &self.value {
            Value::Single(expr) => expr.ty.name(),
            Value::Name(_) => "category",
            Value::List(_) => "list",
            Value::Record(record) if record.name.is_some() => "row",
            Value::Record(_) => "record",
        }
    }

    pub fn mismatch(&self, wanted: &str) -> Error {
        self.error(format!(
            "`{}` is a {}, but {wanted} is needed here",
            self.written(),
            self.kind()
        ))
    }

    pub fn single(&self) -> Result<Expr> {
        let written = self.written();
        let several =
            || self.error(format!("`{written}` holds several values, but one is needed here"));
        match &self.value {
            Value::Single(expr) => Ok(expr.clone()),
            Value::Name(name) => {
                Ok(Expr::constant(0.0, Type::Category(Arc::new(Names::ordered([name])))))
            }
            Value::Record(record) => record.name.clone().ok_or_else(|| {
                let field = record.fields.keys().next().map_or("NAME", String::as_str);
                several().help(format!("write `{written}.{field}` or `lookup(key, {written})`"))
            }),
            Value::List(_) => Err(several()
                .help("`sum(xs)`, `max(xs)`, `count(xs > 0)` and `xs[1]` each make one value of a list")
                .help("`[x + 1 for x in xs]` works on each of its entries")),
        }
    }

    pub fn number(&self) -> Result<Expr> {
        let expr = self.single()?;
        match (&expr.ty, &self.value) {
            (Type::Whole | Type::Real, _) => Ok(expr),
            (Type::Flag, _) => Err(self.mismatch("a number").help(
                "`P(condition)` measures its chance, and `if(condition, 1, 0)` makes it a number",
            )),
            (_, Value::Record(row)) if let Some(field) = row.fields.keys().next() => {
                let example = format!("name one of its fields, as in `{}.{field}`", self.written());
                Err(self.mismatch("a number").help(example))
            }
            _ => Err(self.mismatch("a number")),
        }
    }

    pub fn whole(&self) -> Result<Expr> {
        match self.number()? {
            expr if expr.ty == Type::Whole => Ok(expr),
            _ => Err(self.error("this must be a whole number").help("`round(x)` makes one")),
        }
    }

    pub fn condition(&self) -> Result<Expr> {
        let written = self.written();
        if matches!(self.value, Value::List(_)) {
            return Err(self.mismatch("a condition").help(format!(
                "write `any({written})` or `all({written})`, or compare `count({written})` with a number"
            )));
        }
        let expr = self.single()?;
        let example = match &expr.ty {
            Type::Flag => return Ok(expr),
            Type::Whole | Type::Real => format!("{written} > 0"),
            Type::Category(_) if matches!(self.value, Value::Name(_)) => {
                format!("column in [{written}, 'another']")
            }
            Type::Category(names) => format!("{written} == '{}'", first_name(names)),
            Type::Set(names) => format!("has({written}, '{}')", first_name(names)),
        };
        Err(self.mismatch("a condition").help(format!("a condition looks like `{example}`")))
    }

    pub fn fixed_number(&self) -> Result<Tracked> {
        let value = self.number()?.as_tracked().filter(|own| own.value.is_finite());
        value.ok_or_else(|| self.error("this must be a fixed number"))
    }

    /// The text of a quoted name, or of any other category that is fixed.
    pub fn name(&self) -> Result<Text> {
        let name = self.single().ok().and_then(|expr| match &expr.ty {
            Type::Category(names) => names.shown().get(expr.as_constant()? as usize).cloned(),
            _ => None,
        });
        name.map(|name| self.text().with(name))
            .ok_or_else(|| self.error("expected a name in single quotes"))
    }

    /// The term as a list. That of a record which is no row has its fields' values.
    pub fn as_list(&self) -> Option<Arc<List>> {
        match &self.value {
            Value::List(list) => Some(Arc::clone(list)),
            Value::Record(record) if record.name.is_none() => {
                let values = record.fields.values().map(|value| self.with(value.clone()));
                Some(Arc::new(List::fixed(values.collect())))
            }
            _ => None,
        }
    }

    pub fn list(&self) -> Result<Arc<List>> {
        self.as_list().ok_or_else(|| {
            self.mismatch("a list").help("a list looks like `[a, b]`, `1..6` or `dice(4, 6)`")
        })
    }

    /// What to call the names of its category or set in an error.
    pub fn values_are(&self) -> String {
        match self.written() {
            word if is_identifier(word) => format!("`{word}` value"),
            _ => "value".to_owned(),
        }
    }
}

fn first_name(names: &Names) -> &str {
    names.shown().first().map_or("name", String::as_str)
}
