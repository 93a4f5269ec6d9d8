//! Finding one sample, and drawing it again with its story.

use super::context::Context;
use super::plan::{Plan, Purpose};
use super::prepared::PreparedCase;
use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::Scope;
use crate::findings::{Explained, Findings, Found, Member};
use crate::sampler::{Counts, Job, Query};

pub enum Wanted {
    Sample(u64),
    /// The first sample for which this condition holds.
    Where(Text),
}

pub fn explain(context: Context, wanted: &Wanted) -> Result<Findings> {
    let plan = Plan::new(context, Purpose::Ask)?;
    let own = plan.own()?;
    let raised = if own.is_capped_at_once { context.with_higher_cap(own, 0)? } else { None };
    let case = raised.as_ref().unwrap_or(own);
    let most = context.scenario.samples.unwrap_or(context.budget());
    let sample = match wanted {
        Wanted::Sample(sample) => Some(*sample),
        Wanted::Where(condition) => find(context, case, condition, most)?,
    };
    let explained = sample.map(|sample| {
        // A report may have raised the cap for this very sample.
        let block = sample / BLOCK as u64;
        let is_any_capped =
            block > 0 && context.sampler.unfinished_in(&case.program, block)?.capped > 0;
        let raised = if is_any_capped { context.with_higher_cap(case, block)? } else { None };
        tell(raised.as_ref().unwrap_or(case), sample)
    });
    Ok(Findings {
        basis: context.basis(own, sample.map_or(most, |sample| sample + 1)),
        found: Found::Explain { explained: explained.transpose()? },
        warnings: own.warnings.clone(),
    })
}

/// The first of `most` samples for which a condition holds.
fn find(context: Context, case: &PreparedCase, text: &Text, most: u64) -> Result<Option<u64>> {
    let columns = &case.program.columns;
    let condition = Scope::reading(columns).condition(text).map_err(|error| case.explain(error))?;
    let condition = text.with(condition);
    condition.require_of_group(columns)?;
    let queries = [Query::new(condition, None, 2)];
    let found =
        |counts: &Counts| counts.witnesses(0).greatest.filter(|witness| witness.value == 1.0);
    let job = Job::alone(&case.program, &queries);
    let next = |&done: &u64| (done < most).then(|| most.min(2 * done + BLOCK as u64));
    let looks = std::iter::successors(next(&0), next);
    let counts =
        context.sampler.count_until("Searching", job, looks, |counts| found(counts).is_some())?;
    Ok(found(&counts).map(|witness| witness.sample))
}

fn tell(case: &PreparedCase, sample: u64) -> Result<Explained> {
    let (row, blocks) = case.program.replay(sample)?;
    let has_failed = !blocks[0].failed.is_empty();
    let is_capped = !blocks[0].capped.is_empty();
    let member = |block: Block| {
        let columns = case.program.columns.iter().filter(|(id, _)| block.wants(*id) && !has_failed);
        Member {
            row: columns
                .map(|(id, column)| {
                    (column.name.clone(), block.columns[id.0].json(&column.ty, row))
                })
                .collect(),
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
