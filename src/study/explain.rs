//! Finding one sample, and drawing it again with its story.

use super::lab::{Lab, Run};
use super::plan::{Plan, Purpose};
use crate::block::{BLOCK, Block};
use crate::error::Result;
use crate::expr::Scope;
use crate::report::{Explained, Findings, Member};
use crate::sampler::{Job, Query, Sampler, Tallies};
use crate::source::Text;

pub enum Wanted {
    Sample(u64),
    /// The first for which this holds.
    Where(Text),
}

/// `None` in place of the explanation if no sample meets the condition.
pub fn explain(lab: Lab, wanted: &Wanted, sampler: &Sampler) -> Result<Findings> {
    let plan = Plan::new(lab, Purpose::Ask)?;
    let (own, mut findings) = (plan.own()?, plan.blank_findings());
    let raised = if own.is_capped_at_once { lab.with_higher_cap(own, 0)? } else { None };
    let run = raised.as_ref().unwrap_or(own);
    let sample = match wanted {
        Wanted::Sample(sample) => Some(*sample),
        Wanted::Where(condition) => {
            findings.samples = lab.scenario.samples.unwrap_or(lab.budget());
            find(run, condition, findings.samples, sampler)?
        }
    };
    findings.samples = sample.map_or(findings.samples, |sample| sample + 1);
    if let Some(sample) = sample {
        // A report may have raised the cap for this very sample.
        let block = sample / BLOCK as u64;
        let is_any_capped = block > 0 && Sampler::mishaps_in(&run.program, block)?.1 > 0;
        let raised = if is_any_capped { lab.with_higher_cap(run, block)? } else { None };
        findings.explained = Some(tell(raised.as_ref().unwrap_or(run), sample)?);
    }
    Ok(findings)
}

fn find(run: &Run, text: &Text, most: u64, sampler: &Sampler) -> Result<Option<u64>> {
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

fn tell(run: &Run, sample: u64) -> Result<Explained> {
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
        mishap: (has_failed || is_capped).then(|| run.mishap_of_one()),
    })
}
