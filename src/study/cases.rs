//! The cases of a scenario: each variant at each point of the sweep, and those that claims ask for.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Index, IndexMut};

use itertools::iproduct;

use super::cap::RaisedCap;
use super::context::Context;
use super::optional;
use super::prepared::PreparedCase;
use super::sweep::Sweep;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::base::names::Names;
use crate::base::number::count;
use crate::findings::BASE;
use crate::findings::grid::Dimension;
use crate::model::Data;
use crate::scenario::{Fingerprint, Layers, Scenario, Setup, Variant};

/// Past these bytes, cases put their models away once they are checked, and build them again for their turn.
const MOST_KEPT_MODELS: usize = 100 << 20;
/// A model is weighed only once it is built, so few are built side by side.
const MOST_BUILT_AT_ONCE: usize = 4;
/// The memory that must stay free for sampling and reporting, whatever the cases take.
const WORKING_MEMORY: u64 = 128 << 20;

/// A base and its variants, which are sampled in step.
pub struct Cohort {
    pub point: Option<usize>,
    /// What that point sets.
    at_point: Setup,
    /// What a claim changes, if this is its own run.
    adjustments: Option<Setup>,
    /// The cases by variant, with the base at zero. An error is why the case is blank. A `BTreeMap`
    /// allocates room for eleven values at once, so they are boxed.
    pub prepared: BTreeMap<usize, Result<Box<PreparedCase>>>,
}

impl Cohort {
    pub fn is_adjusted(&self) -> bool {
        self.adjustments.is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Case {
    pub cohort: usize,
    pub variant: usize,
}

impl Case {
    /// The scenario as it is written.
    pub const OWN: Self = Self { cohort: 0, variant: 0 };

    pub fn base(self) -> Self {
        Self { variant: 0, ..self }
    }
}

/// What a claim changes. One that names the usual rules differs from one that leaves them to a variant.
#[derive(PartialEq, Eq, Hash)]
struct Adjustment {
    states_rules: bool,
    states_exact: bool,
    fingerprint: Fingerprint,
}

pub struct Cases<'a> {
    pub context: Context<'a>,
    pub sweep: Sweep,
    /// The scenario's own cohort, then one for each point of a sweep, then those that claims adjust.
    pub cohorts: Vec<Cohort>,
    /// The files that the base rests on, if it is blank for a name which only a variant's mods have.
    pub stand_in: Option<Data>,
    adjusted: HashMap<(usize, Adjustment), usize>,
    raised_caps: RaisedCaps,
    /// Whether the cases that do not say are enumerated.
    pub is_exact: bool,
    cases_prepared: usize,
    bytes_of_models: usize,
}

/// The higher cap of each case whose loop has been found to need one.
pub type RaisedCaps = HashMap<Case, RaisedCap>;

impl<'a> Cases<'a> {
    pub fn new(context: Context<'a>, raised_caps: RaisedCaps, is_exact: bool) -> Result<Self> {
        let mut cases = Self {
            context,
            sweep: Sweep::new(&context)?,
            cohorts: Vec::new(),
            stand_in: None,
            adjusted: HashMap::new(),
            raised_caps,
            is_exact,
            cases_prepared: 0,
            bytes_of_models: 0,
        };
        let points = (0..cases.sweep.points()).map(Some).filter(|_| !cases.sweep.is_empty());
        for point in [None].into_iter().chain(points).collect::<Vec<_>>() {
            let changes = point.map_or(Ok(Setup::default()), |point| cases.sweep.setup(point))?;
            cases.add(point, changes, None);
        }
        let all = iproduct!(0..cases.cohorts.len(), 0..cases.variants());
        let all: Vec<Case> = all.map(|(cohort, variant)| Case { cohort, variant }).collect();
        // The scenario's own cases load the game's files, which threads would each do for themselves.
        let (own, swept) = all.split_at(cases.variants());
        let threads = &context.sampler.threads;
        for batch in own.chunks(1).chain(swept.chunks(threads.len().min(MOST_BUILT_AT_ONCE))) {
            for (&case, built) in batch.iter().zip(threads.map(batch, |&case| cases.build(case))) {
                if let Err(error) = cases.keep(case, built)
                    && !cases.may_stay_blank(case, &error)?
                {
                    return Err(error);
                }
            }
        }
        cases.require_no_empty_line()?;
        cases.require_columns()?;
        Ok(cases)
    }

    fn may_stay_blank(&mut self, case: Case, error: &Error) -> Result<bool> {
        let is_excused = match self.cohorts[case.cohort].point {
            Some(point) => self.sweep.excuses(point, error),
            // A sweep may give the key without which the scenario's own request is not complete.
            None => !self.sweep.is_empty(),
        };
        Ok(is_excused && !error.is_cancelled()
            || case.variant == 0 && self.stands_in_for_base(error)?)
    }

    /// Whether the base may stay blank, since only a variant's mods have what the request names.
    fn stands_in_for_base(&mut self, error: &Error) -> Result<bool> {
        let scenario = self.context.scenario;
        if error.is_unknown_name()
            && scenario.variants.iter().any(|own| !own.changes.mods.is_empty())
        {
            self.stand_in = optional(self.data_of_base())?;
        }
        Ok(self.stand_in.is_some())
    }

    fn data_of_base(&self) -> Result<Data> {
        // A model that a scenario writes has its defaults in the request, and cannot do without it.
        if self.context.definition.is_custom {
            return Ok(self.context.inventory(&Setup::default())?.data);
        }
        let scenario = self.context.scenario;
        let setup = Setup { request: Vec::new(), ..scenario.setup.clone() };
        let unasked = Scenario { setup, ..scenario.bare() };
        let context = Context { scenario: &unasked, ..self.context };
        Ok(context.compile(&Setup::default())?.provenance.data.clone())
    }

    /// The number of variants, counting the base.
    pub fn variants(&self) -> usize {
        self.context.scenario.variants.len() + 1
    }

    /// Every variant at every point, with the variant changing fastest.
    pub fn grid(&self) -> Vec<Case> {
        let first = usize::from(!self.sweep.is_empty());
        let variants = |cohort| (0..self.variants()).map(move |variant| Case { cohort, variant });
        (first..first + self.sweep.points()).flat_map(variants).collect()
    }

    /// The grid's dimensions are the sweep's keys, and then the variant.
    pub fn dimensions(&self) -> Vec<Dimension> {
        let names = (0..self.variants()).map(|variant| self.variant_name(variant));
        Dimension::of_cases(&self.sweep.keys(), names)
    }

    /// A variant's name, as a reader sees it.
    pub fn variant_name(&self, variant: usize) -> &str {
        let scenario = self.context.scenario;
        variant.checked_sub(1).map_or(&scenario.base_name, |index| &scenario.variants[index].name)
    }

    /// False if the scenario or a claim says `exact = false`.
    pub fn allows_enumeration(&self, case: Case) -> bool {
        self.layers(case).changes().exact.or(self.context.scenario.setup.exact) != Some(false)
    }

    pub fn variant_names(&self) -> Names {
        let mut names: Names = (0..self.variants()).map(|index| self.variant_name(index)).collect();
        names.alias(0, BASE);
        names
    }

    /// What the JSON calls a variant. The base has one name there, whatever its `base_name`.
    pub fn variant_id(&self, variant: usize) -> &str {
        if variant == 0 { BASE } else { self.variant_name(variant) }
    }

    pub fn get(&self, case: Case) -> Result<&PreparedCase> {
        self.cohorts[case.cohort].prepared[&case.variant].as_deref().map_err(Error::clone)
    }

    pub fn get_mut(&mut self, case: Case) -> Result<&mut PreparedCase> {
        let prepared = self.cohorts[case.cohort].prepared.get_mut(&case.variant);
        prepared.expect("the case was prepared").as_deref_mut().map_err(|error| error.clone())
    }

    /// A variant that is not blank, and its base unless that is.
    pub fn with_base(&mut self, case: Case) -> (Option<&mut PreparedCase>, &mut PreparedCase) {
        let both = self.cohorts[case.cohort].prepared.range_mut(..=case.variant);
        let mut both = both.map(|(_, prepared)| prepared.as_deref_mut().ok());
        (both.next().flatten(), both.next_back().flatten().expect("the case is not blank"))
    }

    /// A variant as the scenario writes it, or else at the first point where it works. A base that is
    /// blank throughout goes by the first variant.
    pub fn reference(&self, variant: usize) -> Case {
        let variant = variant.max(usize::from(self.stand_in.is_some()));
        let mut cases = (0..=self.sweep.points()).map(|cohort| Case { cohort, variant });
        cases.find(|&case| self.get(case).is_ok()).expect("every variant works somewhere")
    }

    /// A case under a claim's own changes.
    pub fn adjusted(&mut self, case: Case, adjustments: &Setup) -> Result<Case> {
        let setup = |case: Case, claim: Option<&Setup>| {
            let changes = Layers { claim, ..self.layers(case) }.changes();
            self.context.scenario.setup.under(&changes).fingerprint()
        };
        let is_unchanged = |case: Case| setup(case, Some(adjustments)) == setup(case, None);
        if is_unchanged(case) && is_unchanged(case.base()) {
            return Ok(case);
        }
        let said = Adjustment {
            states_rules: adjustments.rules.is_some(),
            states_exact: adjustments.exact.is_some(),
            fingerprint: adjustments.fingerprint(),
        };
        let cohort = *self.adjusted.entry((case.cohort, said)).or_insert(self.cohorts.len());
        if cohort == self.cohorts.len() {
            let Cohort { point, at_point, .. } = &self.cohorts[case.cohort];
            self.add(*point, at_point.clone(), Some(adjustments.clone()));
        }
        let adjusted = Case { cohort, ..case };
        // The base may lack what the variant is asked about.
        optional(self.prepare(adjusted.base()))?;
        self.prepare(adjusted).map(|()| adjusted)
    }

    fn add(&mut self, point: Option<usize>, at_point: Setup, adjustments: Option<Setup>) {
        self.cohorts.push(Cohort { point, at_point, adjustments, prepared: BTreeMap::new() });
    }

    fn variant(&self, case: Case) -> Option<&'a Variant> {
        self.context.scenario.variants.get(case.variant.checked_sub(1)?)
    }

    /// A case's changes to the scenario's setup, which has the command line in it already.
    fn layers(&self, case: Case) -> Layers<'_> {
        let cohort = &self.cohorts[case.cohort];
        Layers {
            command_line: None,
            sweep_point: Some(&cohort.at_point),
            variant: self.variant(case).map(|variant| &variant.changes),
            claim: cohort.adjustments.as_ref(),
        }
    }

    fn prepare(&mut self, case: Case) -> Result<()> {
        if self.cohorts[case.cohort].prepared.contains_key(&case.variant) {
            return self.get(case).map(drop);
        }
        self.keep(case, self.build(case))
    }

    fn build(&self, case: Case) -> Result<PreparedCase> {
        let raised = self.raised_caps.get(&case).copied();
        let raised_cap = raised.map(|raised| raised.steps);
        let changes = self.layers(case).changes();
        let exact = changes.exact.or(self.is_exact.then_some(true));
        let mut prepared = self.context.tried(&Setup { raised_cap, exact, ..changes });
        if let Some(variant) = self.variant(case) {
            prepared = prepared.map_err(|error| error.at(&variant.name.place));
        }
        if let Ok(prepared) = &mut prepared {
            prepared.is_slow |= raised.is_some_and(|raised| raised.is_slow);
        }
        prepared
    }

    /// Stores a case, and fails if it is blank.
    fn keep(&mut self, case: Case, mut prepared: Result<PreparedCase>) -> Result<()> {
        self.cases_prepared += 1;
        if let Ok(prepared) = &mut prepared {
            self.bytes_of_models += prepared.program.model().bytes();
            if self.bytes_of_models > MOST_KEPT_MODELS && self.cases_prepared > 1 {
                prepared.program.model = None;
                let cases = || format!("going on past {} cases", count(self.cases_prepared as u64));
                memory::require(WORKING_MEMORY, cases)?;
            }
        }
        self.cohorts[case.cohort].prepared.insert(case.variant, prepared.map(Box::new));
        self.get(case).map(drop)
    }

    /// A variant, or a value that was written by hand, must work somewhere.
    fn require_no_empty_line(&self) -> Result<()> {
        let mut lines: BTreeMap<(usize, usize), Result<()>> = BTreeMap::new();
        for case in self.grid() {
            let point = self.cohorts[case.cohort].point.unwrap_or(0);
            let values = (1..).zip(self.sweep.at(point)).filter(|(_, (axis, _))| !axis.is_all);
            let outcome = self.get(case).map(drop);
            for line in values.map(|(axis, (_, value))| (axis, value)).chain([(0, case.variant)]) {
                let so_far = lines.entry(line).or_insert_with(|| outcome.clone());
                if outcome.is_ok() {
                    *so_far = Ok(());
                }
            }
        }
        if self.stand_in.is_some() {
            lines.remove(&(0, 0));
        }
        lines.into_values().collect()
    }

    /// Each of the scenario's columns must make sense in some case.
    fn require_columns(&self) -> Result<()> {
        let all: Vec<&PreparedCase> =
            self.grid().into_iter().filter_map(|case| self.get(case).ok()).collect();
        let lacks = |prepared: &&PreparedCase, name: &str| {
            prepared.lacking.iter().any(|(other, _)| other == name)
        };
        let is_lacked_by_all = |name: &str| all.iter().all(|prepared| lacks(prepared, name));
        match all[0].lacking.iter().find(|(name, _)| is_lacked_by_all(name)) {
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Does something in each of `cases`. It may fail for a name that a case lacks, but not in all.
    pub fn in_each<T>(
        &mut self,
        cases: &[Case],
        mut work: impl FnMut(&mut PreparedCase) -> Result<T>,
    ) -> Result<Vec<Result<T>>> {
        let mut outcomes = Vec::new();
        let mut first_lack = None;
        for &case in cases {
            outcomes.push(match self.get_mut(case).map(&mut work) {
                Ok(Err(error)) if !error.is_unknown_name() => return Err(error),
                Ok(Err(error)) => {
                    first_lack.get_or_insert_with(|| error.clone());
                    Err(error)
                }
                outcome => outcome.flatten(),
            });
        }
        if outcomes.iter().any(Result::is_ok) {
            return Ok(outcomes);
        }
        Err(first_lack.or(outcomes.swap_remove(0).err()).expect("all have failed"))
    }
}

impl Index<Case> for Cases<'_> {
    type Output = PreparedCase;

    fn index(&self, case: Case) -> &PreparedCase {
        self.get(case).expect("the case is not blank")
    }
}

impl IndexMut<Case> for Cases<'_> {
    fn index_mut(&mut self, case: Case) -> &mut PreparedCase {
        self.get_mut(case).expect("the case is not blank")
    }
}
