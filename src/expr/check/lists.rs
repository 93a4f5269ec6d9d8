//! Making lists, taking entries from them, and reducing them to one value.

use std::sync::Arc;

use super::Checker;
use super::tables::numbered_rows;
use super::value::{List, Term, Value};
use super::words::field_of;
use crate::base::block::Type;
use crate::base::error::Result;
use crate::base::number::{count, plain};
use crate::expr::operator::{Binary, Unary};
use crate::expr::syntax::{Clause, Form, Step, Syntax};
use crate::expr::tree::{Expr, Node};

/// The limit on the entries of a list that an expression makes.
const MOST_ENTRIES: usize = 1_000;

impl Checker<'_> {
    /// The size of a list, and the most that it can be. `at` is what gives it.
    pub(super) fn length(&mut self, size: Expr, at: &Term) -> Result<(Expr, usize)> {
        let most = size.bounds.high;
        if most < 0.0 {
            self.impossible(at.error("a list cannot have fewer than no entries"))?;
        } else if size.as_constant().is_some_and(f64::is_nan) {
            self.impossible(at.error("the size of this list is not a number"))?;
            return Ok((size, 0));
        } else if most > MOST_ENTRIES as f64 {
            self.is_unbounded = true;
            let limit = count(MOST_ENTRIES as u64);
            let entries = if most.is_finite() { plain(most) } else { "any number of".to_owned() };
            let error =
                at.error(format!("this list can have {entries} entries, and the limit is {limit}"));
            return Err(match size.as_constant() {
                Some(_) => error.help("`binomial` counts many rolls, and a loop can go over more"),
                None => {
                    error.help("if it never gets so long, say how long it gets, as in `min(n, 20)`")
                }
            });
        }
        let most = most.max(0.0) as usize;
        Ok((Expr::folded(Node::Length(most), vec![size], Type::Whole), most))
    }

    pub(super) fn range(&mut self, low: &Syntax, high: &Syntax, whole: &Term) -> Result<List> {
        let (low, high) = (self.term(low)?.whole()?, self.term(high)?.whole()?);
        let size =
            high.combined(Binary::Subtract, low.clone()).combined(Binary::Add, Expr::number(1.0));
        let (size, most) = self.length(size.combined(Binary::Max, Expr::number(0.0)), whole)?;
        self.spend(most, whole)?;
        let entry = |index: usize| {
            whole.with(low.clone().combined(Binary::Add, Expr::number(index as f64)))
        };
        Ok(List::first((0..most).map(entry).collect(), size))
    }

    pub(super) fn comprehension(
        &mut self,
        each: &Syntax,
        clauses: &[Clause],
        whole: &Term,
    ) -> Result<List> {
        let (Clause { variable, list, filter }, inner) =
            clauses.split_first().expect("there is a `for`");
        let list = self.term(list)?.list()?;
        let (owner, local) = (self.rolls.next(), self.locals.len());
        let mut entries = Vec::new();
        let mut is_read = false;
        for (index, (entry, is_there)) in list.each().enumerate() {
            self.bind(&Arc::clone(&self.text)[variable.clone()], Some(entry.value.clone()));
            let made = self.rolling_as(owner.nth(index), |own| {
                let mut is_kept = is_there.clone();
                if let Some(filter) = filter {
                    let passes = own.where_true(is_there, |own| own.condition(filter))?;
                    is_kept = if passes.as_constant() == Some(0.0) {
                        passes
                    } else {
                        is_kept.combined(Binary::And, passes)
                    };
                }
                own.where_true(&is_kept, |own| own.entries_for(each, inner, &is_kept, whole))
            });
            is_read |= self.locals[local].is_read;
            self.locals.truncate(local);
            entries.extend(made?);
            if entries.len() > MOST_ENTRIES {
                self.length(Expr::number(entries.len() as f64), whole)?;
            }
        }
        if filter.is_some() || !inner.is_empty() || entries.len() < list.entries.len() {
            return Ok(List::filtered(entries));
        }
        let entries = entries.into_iter().map(|(entry, _)| entry).collect();
        Ok(List { is_pool: !is_read && list.size.is_some(), ..list.with_entries(entries) })
    }

    /// What one value of a comprehension's variable adds to it, given the clauses that follow.
    fn entries_for(
        &mut self,
        each: &Syntax,
        inner: &[Clause],
        is_kept: &Expr,
        whole: &Term,
    ) -> Result<Vec<(Term, Expr)>> {
        if is_kept.as_constant() == Some(0.0) {
            return Ok(Vec::new());
        } else if inner.is_empty() {
            return Ok(vec![(self.term(each)?, is_kept.clone())]);
        }
        let list = self.comprehension(each, inner, whole)?;
        let within = |(entry, is_there): (&Term, &Expr)| {
            (entry.clone(), is_kept.clone().combined(Binary::And, is_there.clone()))
        };
        Ok(list.each().map(within).collect())
    }

    /// The same list, with the entries that are there at its front.
    pub(super) fn packed(&mut self, term: &Term, list: &Arc<List>) -> Result<Arc<List>> {
        if list.size.is_some() {
            return Ok(Arc::clone(list));
        }
        let counts = running_counts(list);
        let entries = (0..list.entries.len()).map(|rank| {
            // The entry at a rank cannot stand before that place in the list.
            let index = index_among(&counts[rank..], &Expr::number(rank as f64 + 1.0));
            self.chosen(&index, &list.entries[rank..], term)
        });
        let entries = entries.collect::<Result<_>>()?;
        Ok(Arc::new(List::first(entries, counts[counts.len() - 1].clone())))
    }

    /// The entries of one list, and then those of another.
    pub(super) fn joined(&mut self, first: &Term, operator: Binary, second: &Term) -> Result<Term> {
        let (Value::List(ours), Binary::Add, Value::List(theirs)) =
            (&first.value, operator, &second.value)
        else {
            let error = first.single().expect_err("it is a list");
            return Err(error.help("`xs + [x]` puts one more entry at its end"));
        };
        let all: Vec<_> = ours
            .each()
            .chain(theirs.each())
            .map(|(entry, is_there)| (entry.clone(), is_there.clone()))
            .collect();
        self.length(Expr::number(all.len() as f64), second)?;
        self.spend(all.len(), second)?;
        Ok(first.with(List::filtered(all)))
    }

    /// The entries of a list from one position to another, as far as it goes.
    fn slice(&mut self, list: &Term, low: &Syntax, high: &Syntax) -> Result<List> {
        let (low, high) = (self.term(low)?, self.term(high)?);
        let skipped = low.whole()?.as_constant().filter(|first| *first >= 1.0);
        let skipped = skipped
            .ok_or_else(|| low.error("a part of a list starts at a fixed position, from 1"))?
            - 1.0;
        let all = self.packed(list, &list.list()?)?;
        let size = all
            .size()
            .combined(Binary::Min, high.whole()?)
            .combined(Binary::Subtract, Expr::number(skipped));
        let (size, most) = self.length(size.combined(Binary::Max, Expr::number(0.0)), &high)?;
        Ok(List::first(
            all.entries.iter().skip(skipped as usize).take(most).cloned().collect(),
            size,
        ))
    }

    pub(super) fn step_into(&mut self, term: &Term, step: &Step) -> Result<Term> {
        let whole = Term { span: term.span.start..step.span.end, ..term.clone() };
        let Some(index) = &step.index else {
            return field_of(&whole, &self.text[step.span.clone()], term.written());
        };
        if let Form::Range(low, high) = &index.form {
            require_clear_position(term, &whole)?;
            return Ok(whole.with(self.slice(term, low, high)?));
        }
        let key = self.term(index)?;
        if key.number().is_ok() {
            require_clear_position(term, &whole)?;
        }
        if let (Value::List(list), Ok(Some(position))) =
            (&term.value, key.number().map(|own| own.as_constant()))
            && !(1.0..=list.entries.len() as f64).contains(&position)
        {
            let message = format!("`{}` has no entry {}", term.written(), plain(position));
            let advice = format!("entries count from 1, and it has at most {}", list.entries.len());
            let error = key.error(message).help(advice);
            if position < 1.0 { self.impossible(error)? } else { self.lacking(error)? }
        }
        self.entry(term, &key, None, &whole)
    }

    /// The entry of a list at a position from 1, or that of a table or a record for a key.
    pub(super) fn entry(
        &mut self,
        of: &Term,
        key: &Term,
        default: Option<&Term>,
        whole: &Term,
    ) -> Result<Term> {
        let list = match &of.value {
            Value::List(list) if default.is_none() && key.single()?.ty.is_number() => list,
            Value::List(_) | Value::Record(_) => {
                let pairs = self.keyed(of)?;
                return self.look_up(key, &pairs, default, whole);
            }
            _ => return Err(of.mismatch("a list or a table")),
        };
        let position = key.whole()?;
        let index = match &list.size {
            Some(_) => position.clone().combined(Binary::Subtract, Expr::number(1.0)),
            None => index_among(&running_counts(list), &position),
        };
        let index = match list.is_fixed() {
            true => index,
            false => {
                let is_within = position.clone().combined(Binary::AtMost, list.size());
                let is_positive = position.combined(Binary::Greater, Expr::number(0.0));
                index.only_if(is_positive.combined(Binary::And, is_within))
            }
        };
        self.chosen(&index, &list.entries, whole)
    }

    /// The sum of a list's numbers, or the count of its conditions.
    pub(super) fn sum(&mut self, list: &List, whole: &Term) -> Result<Expr> {
        self.spend(list.entries.len(), whole)?;
        let terms = list.each().map(|(entry, is_there)| {
            let value = entry.single().ok().filter(|own| own.ty == Type::Flag);
            let value = value.map_or_else(|| entry.number(), |flag| Ok(flag.typed(Type::Whole)))?;
            Ok(is_there.clone().then_or(value, Expr::number(0.0)))
        });
        Ok(Expr::total(terms.collect::<Result<Vec<_>>>()?))
    }

    /// Whether any of a list's conditions holds, with `Or`, or all of them, with `And`.
    pub(super) fn any_or_all(
        &mut self,
        operator: Binary,
        list: &List,
        whole: &Term,
    ) -> Result<Expr> {
        self.spend(list.entries.len(), whole)?;
        list.each().try_fold(Expr::flag(operator == Binary::And), |so_far, (entry, is_there)| {
            let counted = match operator {
                Binary::Or => is_there.clone().combined(Binary::And, entry.condition()?),
                _ => is_there.clone().applied(Unary::Not).combined(Binary::Or, entry.condition()?),
            };
            Ok(so_far.combined(operator, counted))
        })
    }
}

/// Refuses a number in the brackets of a table whose rows are named by other numbers than their positions.
fn require_clear_position(table: &Term, whole: &Term) -> Result<()> {
    let rows = numbered_rows(table).unwrap_or_default();
    if (1..).map(f64::from).zip(rows).all(|(position, name)| position == name) {
        return Ok(());
    }
    let table = table.written();
    let message = "are named by numbers, so this could be a name or a position";
    Err(whole
        .error(format!("the rows of `{table}` {message}"))
        .help(format!("for the row that is named 1, write `lookup(1, {table})`")))
}

/// For each entry, how many are there up to and including it.
pub(super) fn running_counts(list: &List) -> Vec<Expr> {
    let counts = list.is_there.iter().scan(Expr::number(0.0), |so_far, is_there| {
        *so_far = so_far.clone().combined(Binary::Add, is_there.clone());
        Some(so_far.clone())
    });
    counts.collect()
}

/// The index of the first of some running counts that reaches `position`, or else of the last.
fn index_among(counts: &[Expr], position: &Expr) -> Expr {
    let before_last = &counts[..counts.len() - 1];
    Expr::total(
        before_last.iter().map(|count| count.clone().combined(Binary::Less, position.clone())),
    )
}
