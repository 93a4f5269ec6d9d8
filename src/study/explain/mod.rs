//! Finding one sample, and drawing it again with its story.

mod unmet;

use indexmap::IndexMap;
use serde_json::Value;

use super::context::Context;
use super::plan::{Plan, Purpose};
use super::prepared::PreparedCase;
use crate::base::block::{BLOCK, Block, Compound, Type};
use crate::base::error::Result;
use crate::base::labels::of_flag;
use crate::base::names::as_label;
use crate::base::source::{Located, Text};
use crate::expr::{Expr, Scope};
use crate::findings::{Explained, Findings, Found, Member, Unmet};
use crate::sampler::{Counts, Job, Query};

pub enum Wanted {
    Sample(u64),
    /// The first sample for which this condition holds.
    Where(Text),
}

pub fn explain(context: Context, wanted: &Wanted) -> Result<Findings> {
    let plan = Plan::new(context, Purpose::Ask)?;
    let own = plan.own()?;
    let looping = own.program.stoppable_columns(None);
    let with_cap_for = |case: &PreparedCase, block: u64| {
        let is_any_capped =
            context.sampler.unfinished_in(&case.program, block, &looping)?.capped > 0;
        if is_any_capped { context.with_higher_cap(case, block, &looping) } else { Ok(None) }
    };
    let raised =
        if own.is_capped_at_once || !looping.is_empty() { with_cap_for(own, 0)? } else { None };
    let case = raised.as_ref().unwrap_or(own);
    let Search { sample, searched, unmet } = match wanted {
        Wanted::Sample(sample) => Search { sample: Some(*sample), searched: 0, unmet: None },
        Wanted::Where(condition) => search(context, case, condition)?,
    };
    let explained = sample.map(|sample| {
        // A report may have raised the cap for this very sample.
        let block = sample / BLOCK as u64;
        let raised = if block > 0 { with_cap_for(case, block)? } else { None };
        tell(raised.as_ref().unwrap_or(case), sample)
    });
    Ok(Findings {
        basis: context.basis(own, sample.map_or(searched, |sample| sample + 1)),
        found: Found::Explain { explained: explained.transpose()?, unmet },
        warnings: own.warnings.clone(),
    })
}

struct Search {
    sample: Option<u64>,
    /// The number of samples that were looked through, if none was found.
    searched: u64,
    unmet: Option<Unmet>,
}

/// A condition that is known to be impossible is tried on one block, unless more samples were asked for.
fn search(context: Context, case: &PreparedCase, text: &Text) -> Result<Search> {
    let columns = &case.program.columns;
    let condition = Scope::reading(columns).condition(text).map_err(|error| case.explain(error))?;
    let condition = text.with(condition);
    condition.require_of_group(columns)?;

    let most = context.scenario.samples.unwrap_or(context.budget());
    let mut searched = most.min(BLOCK as u64);
    let mut sample = find(context, case, &condition, searched)?;
    let unmet = if sample.is_none() { unmet::reasons(context, case, &condition)? } else { None };
    let is_settled =
        context.scenario.samples.is_none() && unmet.as_ref().is_some_and(|own| own.is_impossible);
    if sample.is_none() && searched < most && !is_settled {
        searched = most;
        sample = find(context, case, &condition, most)?;
    }
    Ok(Search { sample, searched, unmet: unmet.filter(|_| sample.is_none()) })
}

/// The first of `most` samples for which a condition holds.
fn find(
    context: Context,
    case: &PreparedCase,
    condition: &Located<Expr>,
    most: u64,
) -> Result<Option<u64>> {
    let queries = [Query::new(condition.clone(), None, 2)];
    let found =
        |counts: &Counts| counts.witnesses(0).greatest.filter(|witness| witness.value == 1.0);
    let job = Job::alone(&case.program, &queries);
    let next = |&done: &u64| (done < most).then(|| most.min(2 * done + BLOCK as u64));
    let looks = std::iter::successors(next(&0), next);
    let counts =
        context.sampler.count_until("Searching", job, looks, |counts| found(counts).is_some())?;
    Ok(found(&counts).map(|witness| witness.sample))
}

fn in_labels(value: &Value, ty: &Type) -> Value {
    match (value, ty) {
        (Value::Array(items), _) => items.iter().map(|item| in_labels(item, ty)).collect(),
        (Value::Bool(holds), _) => of_flag(*holds).into(),
        (Value::String(name), Type::Category(names) | Type::Set(names)) => {
            names.position(name).map_or(name.clone(), |index| names.label(index)).into()
        }
        _ => value.clone(),
    }
}

fn tell(case: &PreparedCase, sample: u64) -> Result<Explained> {
    let (row, blocks) = case.program.replay(sample)?;
    let has_failed = !blocks[0].failed.is_empty();
    let is_capped = !blocks[0].capped.is_empty();
    let member = |block: Block| {
        let all = &*case.program.columns;
        let columns =
            all.with_lists().into_iter().filter(|(id, ..)| block.wants(*id) && !has_failed);
        let (mut values, mut labelled) = (IndexMap::new(), IndexMap::new());
        for (id, name, list) in columns {
            let value = list.unwrap_or(&Compound::Column(id)).json(all, &block, row);
            let label = if list.is_some() { as_label(name) } else { all[id].label.clone() };
            let label = if labelled.contains_key(&label) { name.to_owned() } else { label };
            labelled.insert(label, in_labels(&value, &all[id].ty));
            values.insert(name.to_owned(), value);
        }
        Member {
            row: values,
            labelled,
            story: block.story.filter(|_| !has_failed).map(|story| story.lines).unwrap_or_default(),
        }
    };
    let mut members = blocks.into_iter().map(member);
    Ok(Explained {
        sample,
        first: members.next().expect("a sample has a member"),
        other_members: members.collect(),
        failure_text: (has_failed || is_capped).then(|| case.failure.of_one()),
    })
}
