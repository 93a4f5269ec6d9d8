//! An expression as it is written, before its names mean anything.

use std::ops::Range;

use super::operator::Binary;

#[derive(Clone, Debug)]
pub struct Syntax {
    pub form: Form,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Number(f64),
    Name(String),
    Word(String),
    Negate(Box<Syntax>),
    Not(Box<Syntax>),
    /// Operators of one precedence, applied from the left. The list is flat, so that a long sum
    /// does not make a deep tree.
    Chain(Box<Syntax>, Vec<(Binary, Syntax)>),
    In(Box<Syntax>, Box<Syntax>),
    /// `[a, b]`, `(a, b)` or `a: b`.
    List(Vec<Syntax>),
    /// `1..n`.
    Range(Box<Syntax>, Box<Syntax>),
    /// `x for x in xs if c`, with one or more `for`.
    Comprehension(Box<Syntax>, Vec<Clause>),
    /// `xs[i]` and `f(x).name`, and any run of those.
    Path(Box<Syntax>, Vec<Step>),
    Call(Call),
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub variable: Range<usize>,
    pub list: Syntax,
    pub filter: Option<Syntax>,
}

/// One step into a list or a record.
#[derive(Clone, Debug)]
pub struct Step {
    /// `None` for a field, whose name is all of the span.
    pub index: Option<Syntax>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Range<usize>,
    pub arguments: Vec<Syntax>,
    /// What follows a bar, as in `P(a | b)`.
    pub given: Option<Box<Syntax>>,
}
