//! The charts that show the same figures as a table.

use itertools::Itertools;

use super::{Level, LevelKind};
use crate::scenario::{View, WantedTable};
use crate::study::cases::Cases;

/// A chart is split by one key, or by all the cases. A table that is split further has none.
pub(super) fn views(
    wanted: &WantedTable,
    title: &str,
    down: &[Level],
    across: &[Level],
    cases: &Cases,
) -> Vec<View> {
    let of_kind = |levels: &'_ [Level], kind| {
        levels
            .iter()
            .filter(|level| level.kind == kind)
            .map(|level| level.text.clone())
            .collect_vec()
    };
    let leader = down.iter().rev().chain(across).find(|level| level.is_of_cases());
    let leader = leader.map(|level| level.text.clone());
    let [values_down, values_across] = [down, across].map(|side| of_kind(side, LevelKind::Values));
    let mut measures = of_kind(across, LevelKind::Measure);
    let (shares, by) = match (&wanted.sides.measure, values_down.as_slice(), &leader) {
        (Some(measure), ..) => {
            if measures.is_empty() && values_across.is_empty() {
                measures.push(cases.context.scenario.measure(measure).measure);
            }
            (Vec::new(), None)
        }
        (None, [], _) => (values_across, leader.clone()),
        (None, [only], _) if values_across.is_empty() && measures.is_empty() => {
            (vec![only.clone()], leader.clone())
        }
        (None, [only], None) => (values_across, Some(only.clone())),
        (None, ..) => (Vec::new(), None),
    };
    let filter = &wanted.sides.filter;
    if !values_down.is_empty() || leader.is_none() || filter.is_some() {
        measures.clear();
    }
    let of_shares = |of| View { by: by.clone(), filter: filter.clone(), ..View::of(of) };
    // A chart's leader goes across, so a grid of names is drawn as the table has it.
    let is_grid = |level: &&Level| {
        level.is_of_cases() && down.iter().chain([*level]).all(|own| !own.is_of_numbers())
    };
    let over = across.iter().find(is_grid).map(|level| level.text.clone()).or(leader);
    let of_measure = |of| View { is_measure: true, by: over.clone(), ..View::of(of) };
    let mut views =
        shares.into_iter().map(of_shares).chain(measures.into_iter().map(of_measure)).collect_vec();
    if let [only] = views.as_mut_slice() {
        only.title = Some(title.to_owned());
        only.file.clone_from(&wanted.file);
    }
    views
}
