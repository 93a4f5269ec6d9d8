//! What a table and its rows are called, where the scenario does not say.

use std::collections::HashSet;

use itertools::Itertools;

use super::{Level, LevelKind};
use crate::base::names::{first_few, lower_first};
use crate::scenario::WantedTable;
use crate::study::cases::Cases;

pub(super) fn title(
    wanted: &WantedTable,
    down: &[Level],
    across: &[Level],
    cases: &Cases,
) -> String {
    let measure = wanted.sides.measure.as_ref().map(|measure| {
        cases.context.scenario.measure(measure).name.unwrap_or_else(|| measure.value.clone())
    });
    let is_shown = |level: &&Level| match level.kind {
        LevelKind::Measure | LevelKind::Family => true,
        LevelKind::Values => measure.is_none(),
        LevelKind::Cases(_) | LevelKind::Chance => false,
    };
    let (mut shown, mut by) =
        (across.iter().filter(is_shown).collect_vec(), down.iter().collect_vec());
    if shown.is_empty() && measure.is_none() {
        (shown, by) = down.iter().partition(is_shown);
    }
    by.extend(across.iter().filter(|level| !is_shown(level) && level.kind != LevelKind::Chance));
    let list = |levels: &[&Level]| {
        first_few(&levels.iter().map(|level| lower_first(&level.label)).collect_vec(), 3)
    };
    let mut what = measure.filter(|_| shown.is_empty()).unwrap_or_else(|| list(&shown));
    if let Some(first) = shown.first() {
        what = what.replacen(&lower_first(&first.label), &first.label, 1);
    }
    if by.is_empty() { what } else { format!("{what} by {}", list(&by)) }
}

/// The headers over the rows' names. Where the columns have the same names, the corner tells the two apart.
pub(super) fn row_keys(down: &[Level], across: &[Level]) -> Vec<String> {
    let labels = |level: &Level| {
        level.lines.iter().map(|line| line.headings[0].label.clone()).collect::<HashSet<_>>()
    };
    let header = |level: &Level| {
        let shared = |own: &Level| labels(own).intersection(&labels(level)).count();
        let alike = across.iter().find(|own| 2 * shared(own) > own.lines.len());
        alike.map_or_else(|| level.label.clone(), |own| format!("{} \\ {}", level.label, own.label))
    };
    down.iter().map(header).collect()
}
