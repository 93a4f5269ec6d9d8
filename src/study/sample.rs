//! `sample`: the samples themselves, as the rows of a file.

use std::io::Write;

use super::context::Context;
use super::plan::{Plan, Purpose};
use crate::base::error::Result;
use crate::findings::{Basis, Findings, Found};
use crate::tables::{RowFormat, RowWriter};

const IF_CAPPED: &str = "Their rows hold the values as they stood then, which are not final.";

pub fn sample(
    context: Context,
    format: RowFormat,
    out: &mut (dyn Write + Send),
) -> Result<Findings> {
    let plan = Plan::new(context, Purpose::Check)?;
    let own = plan.own()?;
    let samples = plan.usual_samples();
    let raised = context.with_cap_for(own, samples)?;
    let case = raised.as_ref().unwrap_or(own);

    context.sampler.progress.aim(&context.scenario.title, 0, samples);
    let mut writer = RowWriter::new(out, format, &case.program.columns, &context.sampler.threads)?;
    let mut failed_rows = 0;
    let mut capped_rows = 0;
    context.sampler.stream(&case.program, samples, |blocks| {
        for (block, _) in blocks {
            failed_rows += block.failed.len() as u64;
            capped_rows += block.capped.len() as u64;
        }
        writer.write(blocks)
    })?;
    writer.finish()?;

    // A group has a row for each of its members.
    let members = context.scenario.setup.group.unwrap_or(1) as u64;
    let basis = Basis {
        failed: failed_rows / members,
        capped: capped_rows / members,
        ..context.basis(own, samples)
    };
    let mut warnings = own.warnings.clone();
    warnings.extend(super::left_out(context.scenario));
    warnings.extend(case.unfinished_warnings(basis.failed, basis.capped, samples, IF_CAPPED));
    Ok(Findings { basis, found: Found::Sample, warnings })
}

/// Whether a file on the disk holds the scenario's first samples, and nothing else.
#[cfg(feature = "cli")]
pub fn is_export(context: Context, format: RowFormat, path: &std::path::Path) -> Result<bool> {
    let plan = Plan::new(context, Purpose::Check)?;
    let program = &plan.own()?.program;
    let compare = || {
        let mut matcher = crate::tables::RowMatcher::open(path, format, &program.columns)?;
        context.sampler.progress.aim("Reading the earlier file", 0, matcher.samples);
        context.sampler.stream(program, matcher.samples, |blocks| matcher.compare(blocks))?;
        matcher.finish()
    };
    Ok(super::optional(compare())?.is_some())
}
