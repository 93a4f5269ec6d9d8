//! Gathering the warnings of a plan's cases, and saying which results each bears on.

use indexmap::IndexSet;
use itertools::Itertools;

use super::cases::Case;
use super::plan::Plan;
use super::run::Sampled;
use crate::base::number::count;
use crate::base::warning::{Warning, WarningKind, WarningScope};
use crate::findings::digits::Unit;
use crate::findings::settings::settings;
use crate::sampler::{Stop, Totals};
use crate::scenario::Scenario;
use crate::scenario::data::DataTable;

/// A long sweep could give a warning for every point. Past this many, the rest are only counted.
const MOST_ABOUT_CASES: usize = 8;
const STOPPED_IN_RESULTS: &str =
    "They could have ended any way, and every interval allows for that.";

impl Plan<'_> {
    /// The scenario's warnings, then those of claims' own runs, then those of variants and points.
    pub(super) fn warnings(&self, sampled: &Sampled) -> Vec<Warning> {
        let mut warnings = IndexSet::new();
        let mut of_claims = Vec::new();
        let mut of_cases = Vec::new();
        warnings.extend(self.cases[self.cases.reference(0)].warnings.iter().cloned());
        warnings.extend(self.unlike_sources());
        for (&case, totals) in &sampled.totals {
            let mut own = self.cases[case].warnings.clone();
            let unfinished = self.unfinished(case, totals);
            match self.describe(case) {
                Some(which) => {
                    let lead = format!("With {which}");
                    of_cases.extend(
                        unfinished.iter().map(|own| own.narrowed(WarningScope::Case, &lead)),
                    );
                }
                None => own.extend(unfinished),
            }
            let claims = self.claims_adjusting(case);
            if claims.is_empty() {
                warnings.extend(own);
            } else {
                of_claims.extend(claims.into_iter().map(|claim| (claim, own.clone())));
            }
        }
        for ((number, says), own) in of_claims {
            let scope = WarningScope::Claim(number);
            let lead = format!("For \"{says}\"");
            for warning in own {
                if !warnings.contains(&warning) {
                    warnings.insert(warning.narrowed(scope, &lead));
                }
            }
        }
        of_cases.extend(self.cases.grid().into_iter().filter_map(|case| self.why_blank(case)));
        if let Some(first_left_out) = of_cases.get(MOST_ABOUT_CASES) {
            let more = count((of_cases.len() - MOST_ABOUT_CASES) as u64);
            let rest =
                Warning { text: format!("And {more} more such warnings."), ..*first_left_out };
            of_cases.truncate(MOST_ABOUT_CASES);
            of_cases.push(rest);
        }
        warnings.extend(of_cases);
        warnings.into_iter().collect()
    }

    /// Where a CSV file stands in for the game in some cases only, its own faults pass for a mod's.
    fn unlike_sources(&self) -> Vec<Warning> {
        let cases = self.cases.grid().into_iter().filter_map(|case| self.cases.get(case).ok());
        let files: Vec<_> = cases.map(|case| &case.provenance.data.files).collect();
        let warning = |table: &DataTable| {
            let (file, _) = table.file.as_ref()?;
            let text = format!(
                "`{}` is read from {file} on one side and from XML on the other, so any difference \
                 between the two counts as a change. With --game DIR both sides read XML.",
                table.name.value
            );
            let is_alike = files.iter().map(|own| own.contains(file)).all_equal();
            (!is_alike).then(|| Warning::new(WarningKind::GameFiles, text))
        };
        self.cases.context.scenario.setup.data().iter().filter_map(|table| warning(table)).collect()
    }

    fn unfinished(&self, case: Case, totals: &Totals) -> Vec<Warning> {
        let Totals { failed, capped, samples, stop } = *totals;
        let mut warnings =
            self.cases[case].unfinished_warnings(failed, capped, samples, STOPPED_IN_RESULTS);
        warnings.extend(stop.filter(|stop| stop.is_noticeable()).map(stop_warning));
        warnings
    }

    /// The claims whose own run a case is, each as its number and what it says.
    fn claims_adjusting(&self, case: Case) -> Vec<(usize, &str)> {
        if !self.cases.cohorts[case.cohort].is_adjusted() {
            return Vec::new();
        }
        let results = self.results.iter().filter(|planned| planned.case == case);
        let claims = results.filter_map(|planned| self.questions[planned.question].claim.as_ref());
        claims.map(|claim| (claim.number, &*claim.says)).dedup().collect()
    }

    /// A name that one variant lacks is plain to see. Any other cause of a blank needs a warning.
    fn why_blank(&self, case: Case) -> Option<Warning> {
        let error = self.cases.get(case).err().filter(|error| !error.is_unknown_name())?;
        let which = self.describe(case).unwrap_or_default();
        let text = format!("With {which} there is no result: {}.", error.message());
        Some(Warning { scope: WarningScope::Case, ..Warning::new(WarningKind::NoResult, text) })
    }

    /// A case's variant and point in words, or `None` for the scenario itself.
    fn describe(&self, case: Case) -> Option<String> {
        let variant =
            (case.variant > 0).then(|| format!("\"{}\"", self.cases.variant_name(case.variant)));
        let point = self.cases.cohorts[case.cohort].point;
        let at = point.map(|point| settings(&self.cases.sweep.values_at(point)));
        variant.into_iter().chain(at).reduce(|variant, at| format!("{variant} and {at}"))
    }
}

/// The warning of an enumeration that left enough unfollowed to show in a result.
fn stop_warning(stop: Stop) -> Warning {
    let chance = Unit::Share.significant(stop.chance, 3);
    let steps = count(stop.steps.into());
    let what = if stop.is_in_loop {
        format!(
            "the loop had not met `until` when it was stopped at {steps} steps, which is its `cap` or \
             as far as it can be followed"
        )
    } else {
        "a draw lay further out than it is followed".to_owned()
    };
    let text = format!(
        "With a chance of {chance}, {what}. That part could have ended any way, and every interval \
         allows for it."
    );
    Warning::new(WarningKind::Unfinished, text)
}

/// The warning of a study that takes only the scenario itself, if it has more.
pub fn left_out(scenario: &Scenario) -> Option<Warning> {
    let parts = match (scenario.variants.as_slice(), scenario.sweep.as_slice()) {
        ([], []) => return None,
        (_, []) => "variants are",
        ([], _) => "sweep is",
        _ => "variants and sweep are",
    };
    let text = format!(
        "The scenario's {parts} left out here. Only `run`, `check`, `compare` and `ledger` use all of it."
    );
    Some(Warning::new(WarningKind::LeftOut, text))
}
