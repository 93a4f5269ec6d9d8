//! Sorting a list, and finding its extremes.

use std::sync::Arc;

use super::Checker;
use super::lists::running_counts;
use super::value::{List, Term, Value};
use crate::base::block::Type;
use crate::base::error::Result;
use crate::expr::operator::{Binary, Unary};
use crate::expr::tree::{Expr, Node, Pool};

impl Checker<'_> {
    /// The first `wanted` entries of a list in order, or all of them. `first` is the operator that
    /// gives the earlier of two.
    pub(super) fn ordered(
        &mut self,
        list: &List,
        first: Binary,
        wanted: Option<&Term>,
        whole: &Term,
    ) -> Result<List> {
        let mut size = list.size();
        if let Some(wanted) = wanted {
            size = size.combined(Binary::Min, wanted.whole()?);
        }
        let (size, most) = self.length(size, wanted.unwrap_or(whole))?;
        let ranked = self.ranked(list, first, most, whole)?;
        Ok(List::first(ranked.into_iter().map(|own| whole.with(own)).collect(), size))
    }

    /// The greatest or the least entry. A sample in which the list is empty has no number.
    pub(super) fn extreme(&mut self, list: &List, first: Binary, whole: &Term) -> Result<Expr> {
        let Some(extreme) = self.ranked(list, first, 1, whole)?.pop() else {
            self.lacking(whole.error("this list has no entries"))?;
            return Ok(Expr::constant(f64::NAN, Type::Whole));
        };
        Ok(extreme.only_if(list.size().combined(Binary::Greater, Expr::number(0.0))))
    }

    /// The position of the first of the greatest entries. Of a table it gives that entry's key.
    pub(super) fn argmax(&mut self, arguments: &[Term], whole: &Term) -> Result<Value> {
        let (keys, list) = match arguments {
            [Term { value: Value::List(list), .. }]
                if list.entries.iter().all(|own| own.as_list().is_none()) =>
            {
                let positions = running_counts(list).into_iter().map(|count| whole.with(count));
                (positions.collect(), Arc::clone(list))
            }
            _ => {
                let pairs = self.pairs(arguments, "`key: value`")?;
                let keys: Vec<Term> = pairs.iter().map(|pair| pair.key.clone()).collect();
                let values = pairs.into_iter().map(|pair| (pair.value, pair.is_there));
                (keys, Arc::new(List::filtered(values.collect())))
            }
        };
        // Each entry is read again below, so the list is of no use as a pool.
        let best = self.extreme(&list.with_entries(list.entries.clone()), Binary::Max, whole)?;
        let mut is_found = Expr::flag(false);
        let mut is_later = Vec::new();
        for (entry, is_there) in list.each() {
            let is_best = entry.number()?.combined(Binary::Equal, best.clone());
            is_found =
                is_found.combined(Binary::Or, is_there.clone().combined(Binary::And, is_best));
            is_later.push(is_found.clone().applied(Unary::Not));
        }
        Ok(self.chosen(&Expr::total(is_later), &keys, whole)?.value)
    }

    /// The first `most` entries in order. Those past the list's size mean nothing.
    ///
    /// Each entry is inserted among those before it. So an enumeration never holds two orders of the
    /// same values, and forgets what falls off the end.
    fn ranked(
        &mut self,
        list: &List,
        first: Binary,
        most: usize,
        whole: &Term,
    ) -> Result<Vec<Expr>> {
        self.spend(list.entries.len() * most.min(list.entries.len()), whole)?;
        let second = if first == Binary::Max { Binary::Min } else { Binary::Max };
        let entries = list.entries.iter().map(Term::number).collect::<Result<Vec<_>>>()?;
        let counts = if list.size.is_none() { running_counts(list) } else { Vec::new() };
        let mut ranked: Vec<Expr> = Vec::new();
        for (index, (entry, is_there)) in entries.iter().zip(&list.is_there).enumerate() {
            let inserted = (0..most.min(index + 1)).map(|rank| {
                let before = rank.checked_sub(1).map(|before| &ranked[before]);
                let behind = |own: Expr| {
                    before.map_or(own.clone(), |before| before.clone().combined(second, own))
                };
                let Some(held) = ranked.get(rank) else { return behind(entry.clone()) };
                let mut contender = held.clone().combined(first, entry.clone());
                // Where a filter has left gaps, the rank may still be empty.
                if let Some(count) = counts.get(index - 1) {
                    let is_taken =
                        count.clone().combined(Binary::Greater, Expr::number(rank as f64));
                    contender = is_taken.then_or(contender, entry.clone());
                }
                is_there.clone().then_or(behind(contender), held.clone())
            });
            ranked = inserted.collect();
        }
        if !list.is_pool || entries.len() < 2 || entries[0].as_constant().is_some() {
            return Ok(ranked);
        }
        let pool =
            Arc::new(Pool { entries, size: list.size(), is_descending: first == Binary::Max });
        let of_pool = |(rank, sorted): (usize, Expr)| {
            let ty = sorted.ty.clone();
            Expr::new(Node::Ranked(Arc::clone(&pool), rank), vec![sorted], ty)
        };
        Ok(ranked.into_iter().enumerate().map(of_pool).collect())
    }
}
