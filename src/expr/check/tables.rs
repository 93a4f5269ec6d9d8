//! Tables of keys and values, written in place, made by a comprehension or named in the scenario.

use super::Checker;
use super::value::{Term, Value};
use crate::base::block::Type;
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::names::nearest;
use crate::base::rational::Tracked;
use crate::expr::operator::Binary;
use crate::expr::tree::{Expr, Node};

pub struct Pair {
    pub key: Term,
    pub value: Term,
    pub is_there: Expr,
}

fn is_list(term: &Term) -> bool {
    matches!(term.value, Value::List(_))
}

/// Whether a term holds pairs, as opposed to being one.
pub(super) fn is_table(term: &Term) -> bool {
    match &term.value {
        Value::List(list) => list.entries.iter().all(is_list),
        Value::Record(record) => record.name.is_none(),
        _ => false,
    }
}

/// The names of a table's rows, if they are all numbers.
pub(super) fn numbered_rows(table: &Term) -> Option<Vec<f64>> {
    let Value::List(list) = &table.value else { return None };
    let number = |row: &Term| match row.value {
        Value::Record(_) => row.name().ok()?.parse().ok().filter(|own: &f64| own.is_finite()),
        _ => None,
    };
    list.entries.iter().map(number).collect()
}

impl Checker<'_> {
    /// The pairs among some arguments, which give them one by one or in a single table. `wanted` says
    /// what one looks like.
    pub(super) fn pairs(&self, arguments: &[Term], wanted: &str) -> Result<Vec<Pair>> {
        let pair = |term: &Term, is_there: &Expr| match &term.value {
            Value::List(both)
                if let ([key, value], true) = (&both.entries[..], both.is_fixed()) =>
            {
                Ok(Pair { key: key.clone(), value: value.clone(), is_there: is_there.clone() })
            }
            _ => Err(term.error(format!("expected {wanted}"))),
        };
        match arguments {
            [table @ Term { value: Value::Record(_), .. }] if is_table(table) => self.keyed(table),
            [table @ Term { value: Value::List(list), .. }] if is_table(table) => {
                list.each().map(|(entry, is_there)| pair(entry, is_there)).collect()
            }
            [table] if let Some(pairs) = self.counted_rows(table) => pairs,
            _ => arguments.iter().map(|argument| pair(argument, &Expr::flag(true))).collect(),
        }
    }

    /// The rows of a data table, each with its one number. `None` for any other term.
    pub(super) fn counted_rows(&self, table: &Term) -> Option<Result<Vec<Pair>>> {
        let Value::List(list) = &table.value else { return None };
        let row = |(entry, is_there): (&Term, &Expr)| {
            let Value::Record(record) = &entry.value else { return None };
            let is_number =
                |value: &&Value| matches!(value, Value::Single(own) if own.ty.is_number());
            Some(match Vec::from_iter(record.fields.values().filter(is_number))[..] {
                [only] => Ok(Pair {
                    key: entry.clone(),
                    value: entry.with(only.clone()),
                    is_there: is_there.clone(),
                }),
                _ => Err(table
                    .error(format!("which field of `{}` is meant?", table.written()))
                    .help(format!(
                        "name it, as in `row: row.FIELD for row in {}`",
                        table.written()
                    ))),
            })
        };
        list.each().map(row).collect()
    }

    /// A record's fields by their names, or a table's rows by theirs.
    pub(super) fn keyed(&self, table: &Term) -> Result<Vec<Pair>> {
        let field = |(name, value): (&String, &Value)| {
            let number = name.parse().ok().filter(|number: &f64| number.is_finite());
            let key =
                number.map_or_else(|| Value::Name(name.clone()), |own| Expr::number(own).into());
            Pair {
                key: table.with(key),
                value: table.with(value.clone()),
                is_there: Expr::flag(true),
            }
        };
        let row = |(entry, is_there): (&Term, &Expr)| match &entry.value {
            Value::Record(_) => {
                Ok(Pair { key: entry.clone(), value: entry.clone(), is_there: is_there.clone() })
            }
            _ => Err(table
                .error(format!("the entries of `{}` have no names", table.written()))
                .help("take one by its position, as in `xs[1]`")),
        };
        match &table.value {
            Value::Record(record) => Ok(record.fields.iter().map(field).collect()),
            _ if is_table(table) => self.pairs(std::slice::from_ref(table), "`key: value`"),
            _ => table.list()?.each().map(row).collect(),
        }
    }

    /// Checks a `lookup`: by position from 1 in a plain list, or else by key. A last entry with no
    /// key is the default.
    pub(super) fn lookup(&mut self, key: &Term, entries: &[Term], whole: &Term) -> Result<Term> {
        if let ([table, default @ ..], Ok(_)) = (entries, key.number())
            && let Some(numbers) =
                numbered_rows(table).filter(|all| !all.is_empty() && default.len() < 2)
        {
            let rows = self.keyed(table)?.into_iter().zip(numbers);
            let rows =
                rows.map(|(row, number)| Pair { key: table.with(Expr::number(number)), ..row });
            return self.look_up(key, &Vec::from_iter(rows), default.first(), whole);
        }
        let (entries, default) = match entries {
            [table] if is_table(table) => (entries, None),
            [list] if is_list(list) => return self.entry(list, key, None, whole),
            [entries @ .., last] if !is_list(last) => (entries, Some(last)),
            _ => (entries, None),
        };
        let has_rows = |table: &Term| {
            matches!(table.value, Value::Record(_)) || self.counted_rows(table).is_some()
        };
        let pairs = match entries {
            [table] if has_rows(table) => self.keyed(table)?,
            _ => self.pairs(entries, "`key: value`")?,
        };
        self.look_up(key, &pairs, default, whole)
    }

    pub(super) fn look_up(
        &mut self,
        key: &Term,
        pairs: &[Pair],
        default: Option<&Term>,
        whole: &Term,
    ) -> Result<Term> {
        self.spend(pairs.len(), whole)?;
        if pairs.iter().any(|pair| pair.is_there.as_constant() != Some(1.0)) {
            return Err(
                whole.error("a table that is looked in must have the same keys in every sample")
            );
        }
        let value = key.single()?;
        let mut keys = Vec::new();
        for (index, pair) in pairs.iter().enumerate() {
            let absent = -1.0 - index as f64;
            let found = match &value.ty {
                // A table may have keys that this category lacks, unless it has a default, which
                // would hide a misspelt key.
                Type::Category(names) => match names.find(&key.values_are(), &pair.key.name()?) {
                    Ok(found) => found as f64,
                    Err(error)
                        if default.is_some()
                            && matches!(pair.key.value, Value::Name(_))
                            && matches!(key.value, Value::Single(_)) =>
                    {
                        self.doubt(error).map(|()| absent)?
                    }
                    Err(_) => absent,
                },
                Type::Whole | Type::Real => pair.key.fixed_number()?.value,
                _ => return Err(key.mismatch("a number or a category")),
            };
            if keys.contains(&found) {
                return Err(pair.key.error("the table has this key twice"));
            }
            keys.push(found);
        }
        if let (Type::Category(names), None) = (&value.ty, default) {
            let lacks = |index: &usize| {
                value.bounds.contains(*index as f64) && !keys.contains(&(*index as f64))
            };
            if let Some(index) = (0..names.len()).find(lacks) {
                let name = &names.shown()[index];
                let known: Vec<String> =
                    pairs.iter().filter_map(|pair| Some(pair.key.name().ok()?.value)).collect();
                let error = whole.error(format!("the table has no entry for '{name}'"));
                self.impossible(match nearest(name, known.iter().map(String::as_str)) {
                    Some(near) if matches!(key.value, Value::Name(_)) => {
                        error.help(format!("did you mean '{near}'?"))
                    }
                    _ => error.help(
                        "add one, or end with a value for all the rest: `lookup(key, 'a': 1, 0)`",
                    ),
                })?;
            }
        }
        let index = Expr::folded(Node::Position(keys), vec![value], Type::Whole);
        let options = pairs.iter().map(|pair| &pair.value).chain(default).cloned();
        self.chosen(&index, &Vec::from_iter(options), whole)
    }

    pub(super) fn interpolation(&mut self, x: Expr, points: &[Term], whole: &Term) -> Result<Expr> {
        let (curve, error) = self.curve(points, whole)?;
        let height = x.along(&curve);
        // Adding a zero that carries the points' error marks the height as rounded.
        let zero = Expr::of_tracked(Tracked { value: 0.0, error }, Type::Real);
        Ok(if error == 0.0 { height } else { height.combined(Binary::Add, zero) })
    }

    /// Reads a curve from its points. Returns it with the sum of their rounding errors.
    pub(super) fn curve(&mut self, points: &[Term], whole: &Term) -> Result<(Curve, f64)> {
        let point = |Pair { key, value, is_there }: Pair| match is_there.as_constant() {
            Some(1.0) => Ok((key.fixed_number()?, value.fixed_number()?)),
            _ => Err(key.error("a curve must have the same points in every sample")),
        };
        let points = self.pairs(points, "a point such as `(10, 0.5)`")?.into_iter().map(point);
        let points = points.collect::<Result<Vec<_>>>()?;
        let curve = Curve::try_from(Vec::from_iter(points.iter().map(|(x, y)| (x.value, y.value))));
        let error = points.iter().map(|(x, y)| x.error + y.error).sum();
        Ok((curve.map_err(|cause| whole.error(cause))?, error))
    }
}
