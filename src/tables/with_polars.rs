//! Grouping, binning and running counts, by polars.

use itertools::izip;
use polars::prelude::*;

use super::distribution::{Bin, Entry};

/// The frames here are built by fixed steps, so polars has nothing to refuse.
const WELL_FORMED: &str = "the frame is well formed";

/// The bins of each of `groups` groups, where `width` cells make one bin.
pub fn bins(entries: &[Entry], groups: usize, width: i64) -> Vec<Vec<Bin>> {
    try_bins(entries, groups, width).expect(WELL_FORMED)
}

fn try_bins(entries: &[Entry], groups: usize, width: i64) -> PolarsResult<Vec<Vec<Bin>>> {
    let mut bins = vec![Vec::new(); groups];
    if entries.is_empty() {
        return Ok(bins);
    }
    let (indices, cells, counts): (Vec<u64>, Vec<i64>, Vec<u64>) =
        entries.iter().map(|&(group, cell, count)| (group as u64, cell, count)).collect();
    let frame = df!("group" => indices, "cell" => cells, "count" => counts)?;
    // Partitioning wakes polars' threads, which costs more than all else in a small table.
    let parts =
        if groups == 1 { vec![frame] } else { frame.partition_by_stable(["group"], true)? };
    for part in parts {
        let group = part["group"].u64()?.get(0).expect("a partition has a row");
        bins[group as usize] = bins_of_group(part, width)?;
    }
    Ok(bins)
}

fn bins_of_group(mut frame: DataFrame, width: i64) -> PolarsResult<Vec<Bin>> {
    let running = cum_sum(frame["count"].as_materialized_series(), false)?;
    frame.with_column(running.with_name("running".into()).into_column())?;
    if width > 1 {
        // A bin's running count is that of its last cell, and its own count is the rise in that.
        let wider = frame["cell"].i64()?.apply_values(|cell| cell.div_euclid(width));
        frame.with_column(wider.into_column())?;
        frame = frame.unique_stable(Some(&["cell".to_owned()]), UniqueKeepStrategy::Last, None)?;
        let running = frame["running"].u64()?;
        let counts = running - &running.shift_and_fill(1, Some(0));
        frame.with_column(counts.with_name("count".into()).into_column())?;
    }
    let rows = izip!(
        frame["cell"].i64()?.into_no_null_iter(),
        frame["count"].u64()?.into_no_null_iter(),
        frame["running"].u64()?.into_no_null_iter(),
    );
    Ok(rows.map(|(cell, count, running)| Bin { cell, count, running }).collect())
}

/// The positions at which each key stands, with the keys in the order that they first appear.
pub fn positions_by_key(keys: &[&str]) -> Vec<Vec<usize>> {
    let frame = df!("key" => keys).expect(WELL_FORMED);
    let groups = frame.group_by_stable(["key"]).expect(WELL_FORMED);
    let positions = |group| match group {
        GroupsIndicator::Idx((_, rows)) => rows.iter().map(|&row| row as usize).collect(),
        GroupsIndicator::Slice([first, length]) => {
            (first as usize..).take(length as usize).collect()
        }
    };
    groups.get_groups().iter().map(positions).collect()
}
