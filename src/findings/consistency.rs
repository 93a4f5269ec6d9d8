//! Checking that findings which came from JSON hang together, as a study's own always do.
//!
//! Drawing relies on that, since it indexes by places.

use itertools::Itertools;

use super::grid::Dimension;
use super::{Distribution, Findings, MadeTable, Measured};

/// No study lays its results out in more places than this.
const MOST_PLACES: usize = 1_000_000;

impl Findings {
    /// What is amiss, if anything is.
    pub fn inconsistency(&self) -> Option<&'static str> {
        let measured = self.measured()?;
        if !has_every_case(measured) {
            return Some("its results do not match its sweep, variants and plots");
        }
        if !measured.tables.iter().all(is_rectangular) {
            return Some("a table's rows do not match its columns");
        }
        let is_amiss = !measured.distributions.iter().all(has_groups_in_place);
        is_amiss.then_some("a distribution's groups do not match its dimensions")
    }
}

/// How many combinations the dimensions have. `None` if they could not be those of any study.
fn places(dimensions: &[Dimension]) -> Option<usize> {
    let has_numbers_for_names =
        |own: &Dimension| own.numbers.as_ref().is_none_or(|numbers| numbers.len() == own.len());
    let places =
        dimensions.iter().try_fold(1_usize, |places, own| places.checked_mul(own.len()))?;
    let is_sound =
        (1..=MOST_PLACES).contains(&places) && dimensions.iter().all(has_numbers_for_names);
    is_sound.then_some(places)
}

/// Whether each measure has one answer in every case, and each plot has a measure.
fn has_every_case(measured: &Measured) -> bool {
    let Some(cases) = places(&measured.dimensions()) else { return false };
    let places = measured.measures().map(|answer| (answer.question, answer.place)).into_group_map();
    let has_plain_answers =
        |question| measured.answers_to(question).all(|answer| answer.claim.is_none());
    places.values().all(|places| places.iter().copied().eq(0..cases))
        && measured
            .plots
            .iter()
            .all(|plot| plot.leader <= measured.sweep.len() && places.contains_key(&plot.question))
        && places.keys().copied().all(has_plain_answers)
}

fn is_rectangular(table: &MadeTable) -> bool {
    let size = (table.row_keys.len(), table.columns.len());
    table.rows.iter().all(|row| (row.headings.len(), row.cells.len()) == size)
}

fn has_groups_in_place(distribution: &Distribution) -> bool {
    let Some(places) = places(&distribution.dimensions) else { return false };
    let taken = || distribution.groups.iter().map(|group| group.place);
    taken().all(|place| place < places)
        && taken().tuple_windows().all(|(earlier, later)| earlier < later)
        && !(distribution.is_grouped() && distribution.dimensions.is_empty())
}
