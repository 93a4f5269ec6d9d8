//! Finding one sample, and drawing it again with its story.

use super::context::{Context, PreparedCase};
use super::plan::{Plan, Purpose};
use crate::base::block::{BLOCK, Block};
use crate::base::error::Result;
use crate::base::source::Text;
use crate::expr::Scope;
use crate::findings::{Explained, Findings, Found, Member};
use crate::sampler::{Job, Query, Sampler, Tallies};

pub enum Wanted {
    Sample(u64),
    /// The first for which this holds.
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
        Wanted::Where(condition) => find(case, condition, most, context.sampler)?,
    };
    let explained = sample.map(|sample| {
        // A report may have raised the cap for this very sample.
        let block = sample / BLOCK as u64;
        let is_any_capped = block > 0 && Sampler::unfinished_in(&case.program, block)?.1 > 0;
        let raised = if is_any_capped { context.with_higher_cap(case, block)? } else { None };
        tell(raised.as_ref().unwrap_or(case), sample)
    });
    Ok(Findings {
        basis: context.basis(own, sample.map_or(most, |sample| sample + 1)),
        found: Found::Explain { explained: explained.transpose()? },
        warnings: own.warnings.clone(),
    })
}

fn find(run: &PreparedCase, text: &Text, most: u64, sampler: &Sampler) -> Result<Option<u64>> {
    let columns = &run.program.columns;
    let condition = Scope::reading(columns).condition(text).map_err(|error| run.explain(error))?;
    let condition = text.with(condition);
    condition.require_of_group(columns)?;
    let queries = [Query::new(condition, None, 2)];
    let (job, mut done) = (Job { program: &run.program, queries: &queries, pairs: &[] }, 0);
    while done < most {
        let (mut tallies, next) = ([Tallies::default()], most.min(2 * done + BLOCK as u64));
        sampler.progress.aim("Searching", done, most);
        sampler.tally(&[job], done..next, &mut tallies)?;
        if let Some(found) =
            tallies[0].each[0].witnesses.greatest.filter(|found| found.value == 1.0)
        {
            return Ok(Some(found.sample));
        }
        done = next;
    }
    Ok(None)
}

fn tell(run: &PreparedCase, sample: u64) -> Result<Explained> {
    let (row, blocks) = run.program.replay(sample)?;
    let (has_failed, is_capped) = (!blocks[0].failed.is_empty(), !blocks[0].capped.is_empty());
    let member = |block: Block| {
        let columns = run.program.columns.iter().filter(|(id, _)| block.wants(*id) && !has_failed);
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
        failure_text: (has_failed || is_capped).then(|| run.failure_of_one()),
    })
}
