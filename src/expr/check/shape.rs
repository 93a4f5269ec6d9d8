//! Laying a list or a record out as single values, and putting it together again.
//!
//! That is how one is chosen by `if`, held by a loop or kept in columns.

use indexmap::IndexMap;

use super::Checker;
use super::value::{List, Record, Term, Value};
use crate::base::block::Type;
use crate::base::error::Result;
use crate::expr::tree::Expr;

#[derive(Clone, PartialEq)]
pub enum Shape {
    Single(Type),
    List {
        /// `None` if it never has an entry.
        each: Option<Box<Self>>,
        most: usize,
        /// Whether it may have fewer than the most.
        is_ragged: bool,
    },
    Record {
        name: Option<Type>,
        fields: IndexMap<String, Self>,
    },
}

/// One of the single values of a shape.
pub struct Leaf {
    /// An expression for it, such as `fight.rolls[2]`.
    pub path: String,
    pub ty: Type,
    pub is_in_list: bool,
    /// If it is the size of a list, the most that this can be.
    pub most: Option<usize>,
}

impl Shape {
    pub fn of(term: &Term) -> Result<Self> {
        Ok(match &term.value {
            Value::List(list) => {
                let each = (!list.entries.is_empty()).then(|| Self::of_all(&list.entries));
                let each = each.transpose()?.map(Box::new);
                Self::List { each, most: list.entries.len(), is_ragged: !list.is_fixed() }
            }
            Value::Record(record) => {
                let field = |(name, value): (&String, &Value)| {
                    Ok((name.clone(), Self::of(&term.with(value.clone()))?))
                };
                let fields = record.fields.iter().map(field).collect::<Result<_>>()?;
                Self::Record { name: record.name.as_ref().map(|name| name.ty.clone()), fields }
            }
            _ => match term.single()?.ty {
                Type::Set(_) => {
                    let error = term.mismatch("a single value");
                    return Err(error.help("to look in a set, write `has(traits, 'tough')`"));
                }
                ty => Self::Single(ty),
            },
        })
    }

    /// The shape that holds each of several terms. Categories get one that has all their names.
    pub fn of_all(terms: &[Term]) -> Result<Self> {
        let mut values = terms.iter().filter(|term| !term.is_nothing());
        let first = Self::of(values.next().unwrap_or(&terms[0]))?;
        values.try_fold(first, |all, term| {
            all.joined(&Self::of(term)?).ok_or_else(|| term.mismatch(&format!("a {}", all.name())))
        })
    }

    pub fn joined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (
                Self::List { each, most, is_ragged },
                Self::List { each: theirs, most: their_most, is_ragged: are_theirs },
            ) => {
                let each = match (each, theirs) {
                    (Some(ours), Some(theirs)) => Some(Box::new(ours.joined(theirs)?)),
                    _ => each.clone().or(theirs.clone()),
                };
                let is_ragged = *is_ragged || *are_theirs || most != their_most;
                Some(Self::List { each, most: *most.max(their_most), is_ragged })
            }
            (Self::Record { name, fields }, Self::Record { name: their_name, fields: theirs }) => {
                let field = |(name, ours): (&String, &Self)| {
                    Some((name.clone(), ours.joined(theirs.get(name)?)?))
                };
                let joined = fields.iter().map(field).collect::<Option<_>>();
                let name = name.as_ref().zip(their_name.as_ref()).and_then(|(a, b)| a.joined(b));
                Some(Self::Record {
                    name,
                    fields: joined.filter(|_| fields.len() == theirs.len())?,
                })
            }
            (
                Self::Single(ours) | Self::Record { name: Some(ours), .. },
                Self::Single(theirs) | Self::Record { name: Some(theirs), .. },
            ) => ours.joined(theirs).map(Self::Single),
            _ => None,
        }
    }

    /// What it is, in words.
    pub fn name(&self) -> String {
        match self {
            Self::Single(ty) => ty.name().to_owned(),
            Self::List { each: Some(each), .. } => {
                format!("list like this, in which each is a {}", each.name())
            }
            Self::List { .. } => "list".to_owned(),
            Self::Record { fields, .. } => {
                format!("record of {}", itertools::join(fields.keys(), ", "))
            }
        }
    }

    /// How many single values it has.
    pub fn width(&self) -> usize {
        match self {
            Self::Single(_) => 1,
            Self::List { each, most, is_ragged } => {
                let each = each.as_deref().map_or(0, Self::width);
                most.saturating_mul(each).saturating_add(usize::from(*is_ragged))
            }
            Self::Record { name, fields } => {
                fields.values().map(Self::width).fold(name.iter().len(), usize::saturating_add)
            }
        }
    }

    /// Its single values in order, where the whole is called `path`.
    pub fn leaves(&self, path: &str) -> Vec<Leaf> {
        let leaf = |ty: &Type| Leaf {
            path: path.to_owned(),
            ty: ty.clone(),
            is_in_list: false,
            most: None,
        };
        match self {
            Self::Single(ty) => vec![leaf(ty)],
            Self::List { each, most, is_ragged } => {
                let size =
                    Leaf { path: format!("size({path})"), most: Some(*most), ..leaf(&Type::Whole) };
                let entries = each.iter().flat_map(|each| {
                    (1..=*most).flat_map(move |at| each.leaves(&format!("{path}[{at}]")))
                });
                let all = is_ragged.then_some(size).into_iter().chain(entries);
                all.map(|leaf| Leaf { is_in_list: true, ..leaf }).collect()
            }
            Self::Record { name, fields } => {
                let of_fields =
                    fields.iter().flat_map(|(field, own)| own.leaves(&format!("{path}.{field}")));
                name.iter().map(leaf).chain(of_fields).collect()
            }
        }
    }

    /// The term of this shape that has these single values, and the place of `like`.
    pub fn filled(&self, values: &mut impl Iterator<Item = Expr>, like: &Term) -> Term {
        let mut next = || values.next().expect("there is a value for each leaf");
        match self {
            Self::Single(_) => like.with(next()),
            Self::List { each, most, is_ragged } => {
                let size = if *is_ragged { next() } else { Expr::number(*most as f64) };
                let each = each.iter().cycle().take(*most);
                let entries = each.map(|each| each.filled(values, like)).collect();
                let is_pool =
                    like.as_list().is_some_and(|list| list.is_pool && list.entries.len() == *most);
                like.with(List { is_pool, ..List::first(entries, size) })
            }
            Self::Record { name, fields } => {
                let name = name.as_ref().map(|_| next());
                let like = like.with(Expr::flag(false));
                let fields = fields
                    .iter()
                    .map(|(name, own)| (name.clone(), own.filled(values, &like).value));
                like.with(Record { name, fields: fields.collect() })
            }
        }
    }
}

impl Checker<'_> {
    /// The single values of a term, as one of `shape`. An entry that is not there is zero, so that
    /// equal lists have equal values.
    pub(super) fn laid_out(&mut self, term: &Term, shape: &Shape) -> Result<Vec<Expr>> {
        self.spend(shape.width(), term)?;
        Ok(match (shape, &term.value) {
            _ if term.is_nothing() => {
                shape.leaves("").into_iter().map(|leaf| Expr::constant(f64::NAN, leaf.ty)).collect()
            }
            (Shape::List { each, most, is_ragged }, Value::List(list)) => {
                let list = self.packed(term, list)?;
                let mut values = Vec::from_iter(is_ragged.then(|| list.size()));
                let Some(each) = each else { return Ok(values) };
                let zeros = Vec::from_iter(
                    each.leaves("").into_iter().map(|leaf| Expr::constant(0.0, leaf.ty)),
                );
                for (entry, is_there) in list.each() {
                    let own = self.laid_out(entry, each)?.into_iter().zip(&zeros);
                    values.extend(
                        own.map(|(value, zero)| is_there.clone().then_or(value, zero.clone())),
                    );
                }
                let missing = (list.entries.len()..*most).flat_map(|_| zeros.iter().cloned());
                values.into_iter().chain(missing).collect()
            }
            (Shape::Record { name, fields }, Value::Record(record)) => {
                let name = record.name.clone().zip(name.as_ref());
                let mut values = Vec::from_iter(name.map(|(name, ty)| name.converted(ty)));
                for (field, own) in fields {
                    values.extend(self.laid_out(&term.with(record.fields[field].clone()), own)?);
                }
                values
            }
            (Shape::Single(ty), _) => vec![term.single()?.converted(ty)],
            _ => unreachable!("the shape holds the term"),
        })
    }

    /// The option at an index that counts from zero. An index with no option gives no number.
    pub(super) fn chosen(&mut self, index: &Expr, options: &[Term], whole: &Term) -> Result<Term> {
        let Some(first) = options.first() else {
            return Ok(whole.with(Expr::constant(f64::NAN, Type::Whole)));
        };
        let fixed = index
            .as_constant()
            .filter(|index| *index >= 0.0)
            .and_then(|index| options.get(index as usize));
        if let (Some(option), Value::List(_) | Value::Record(_)) = (fixed, &first.value) {
            return Ok(whole.with(option.value.clone()));
        }
        let shape = Shape::of_all(options)?;
        self.spend(shape.width(), whole)?;
        let leaves = shape.leaves("");
        let mut by_leaf = vec![Vec::new(); leaves.len()];
        for option in options {
            by_leaf
                .iter_mut()
                .zip(self.laid_out(option, &shape)?)
                .for_each(|(all, own)| all.push(own));
        }
        let mut values = by_leaf
            .into_iter()
            .zip(leaves)
            .map(|(all, leaf)| index.clone().selecting(all, leaf.ty));
        Ok(shape.filled(&mut values, &whole.with(Expr::flag(false))))
    }
}
