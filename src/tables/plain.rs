//! The twin of `with_polars`, for a build without it.

use indexmap::IndexMap;

use super::distribution::{Bin, Entry};

/// The bins of each of `groups` groups, where `width` cells make one bin.
pub fn bins(entries: &[Entry], groups: usize, width: i64) -> Vec<Vec<Bin>> {
    let mut all: Vec<Vec<Bin>> = vec![Vec::new(); groups];
    for &(group, cell, count) in entries {
        let bins = &mut all[group];
        let cell = cell.div_euclid(width);
        let running = bins.last().map_or(0, |last| last.running) + count;
        match bins.last_mut() {
            Some(last) if last.cell == cell => {
                *last = Bin { cell, count: last.count + count, running }
            }
            _ => bins.push(Bin { cell, count, running }),
        }
    }
    all
}

/// The positions at which each key stands, with the keys in the order that they first appear.
pub fn positions_by_key(keys: &[&str]) -> Vec<Vec<usize>> {
    let mut positions: IndexMap<&str, Vec<usize>> = IndexMap::new();
    for (position, key) in keys.iter().enumerate() {
        positions.entry(key).or_default().push(position);
    }
    positions.into_values().collect()
}
