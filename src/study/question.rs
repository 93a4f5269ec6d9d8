//! Planning a measure or a claim in each of its cases.

use std::sync::Arc;

use super::cases::Case;
use super::formula;
use super::measure::CompiledMeasure;
use super::plan::Plan;
use super::prepared::PreparedCase;
use super::table::WrittenFigure;
use crate::base::error::Result;
use crate::base::memory;
use crate::base::number::count;
use crate::base::source::Text;
use crate::expr::{Quantity, Scale, Statistic};
use crate::scenario::{Claim, Question};
use crate::stats::ClaimedRange;

const MOST_RESULTS: usize = 1_000_000;
/// About what a result takes on its way through a report and its JSON.
pub const BYTES_A_RESULT: u64 = 6_000;

/// A question in one case.
pub(super) struct PlannedQuestion {
    pub question: usize,
    pub case: Case,
    pub quantity: Quantity,
    pub claimed: Option<ClaimedRange>,
    /// The measure as its case counts it, or else why the result is blank.
    pub measure: Result<CompiledMeasure>,
    /// The same measure in the base, and the positions of their parts' pairs.
    pub base: Option<(CompiledMeasure, Vec<usize>)>,
    pub aim: Aim,
}

/// What a question is asked for, which decides how well it must be known.
#[derive(Clone)]
pub(super) enum Aim {
    /// An estimate, or a verdict.
    Usual,
    /// A verdict on a formula, which has this value here.
    Formula(f64),
    /// A verdict on a published cell, and its correction if it is wrong.
    Cell(Arc<WrittenFigure>),
    /// To see whether a published dash hides something.
    Dash,
    /// A cell of one of our own tables, with the decimals that are wanted.
    Digits(Option<i32>),
}

impl Aim {
    /// Whether its answer is among the results.
    pub fn is_listed(&self) -> bool {
        !matches!(self, Self::Dash | Self::Digits(_))
    }

    /// Whether it is worked out exactly wherever the model allows, and not only if samples leave it open.
    pub fn needs_digits(&self) -> bool {
        !matches!(self, Self::Usual)
    }
}

impl Plan<'_> {
    pub(super) fn ask(&mut self, question: usize) -> Result<()> {
        let Question { measure: text, claim, .. } = &self.questions[question].clone();
        let cases = match claim {
            Some(claim) => self.cases_of(claim).map_err(|error| match error.place() {
                Some(_) => {
                    error.help(format!("this is in the run of the claim \"{}\"", claim.says))
                }
                None => error.at(&text.place),
            })?,
            None => self.cases.grid(),
        };
        self.require_room_for(cases.len(), text)?;
        let context = self.cases.context;
        let compile = |prepared: &mut PreparedCase| prepared.compile_measure(&context, text);
        let measures = self.cases.in_each(&cases, compile)?;
        let quantities = measures.iter().flatten().map(|measure| measure.quantity);
        let quantity = quantities.reduce(Quantity::joined).expect("one case has it");

        for (case, measure) in cases.into_iter().zip(measures) {
            let (claimed, aim) = match claim {
                Some(claim) if measure.is_ok() => self
                    .claimed_in(case, claim, quantity)
                    .map(|(claimed, aim)| (Some(claimed), aim))?,
                _ => (None, Aim::Usual),
            };
            let mut planned =
                PlannedQuestion { question, case, quantity, claimed, measure, base: None, aim };
            if let (Ok(own), 1..) = (&planned.measure, case.variant) {
                match self.cases.get_mut(case.base()).and_then(compile) {
                    Ok(base) => {
                        let queries = self.cases[case.base()].queries_of(&base);
                        planned.base = Some((base, self.cases[case].pair_parts(&queries, own)));
                    }
                    Err(error) if claim.as_ref().is_some_and(|claim| claim.is_of_difference) => {
                        planned.measure = Err(error.help("a difference needs it in the base too"));
                    }
                    Err(_) => {}
                }
            }
            // A claim that silently went unjudged would guard nothing.
            match (claim, &planned.measure) {
                (Some(claim), Err(error)) if !self.is_along_sweep(claim) => {
                    return Err(error.clone());
                }
                (Some(_), Err(_)) => {}
                _ => self.results.push(planned),
            }
        }
        match self.results.last() {
            Some(last) if last.question == question => Ok(()),
            _ => Err(text.error("the base and this variant have it at no point of the sweep")),
        }
    }

    pub(super) fn cases_of(&mut self, claim: &Claim) -> Result<Vec<Case>> {
        let is_along_sweep = self.is_along_sweep(claim);
        if formula::is_formula(&claim.is, &self.cases.sweep) {
            formula::require_free_keys(claim, &self.cases)?;
        }
        let cases = &mut self.cases;
        let variant = match &claim.variant {
            Some(name) => cases.variant_names().find("variant", name)?,
            None => usize::from(claim.is_of_difference && cases.variants() == 2),
        };
        if claim.is_of_difference && variant == 0 {
            return Err(claim
                .is
                .error("a `difference` is that of a variant from the base")
                .help("add a [[variant]], and give its name as this claim's `variant`"));
        } else if claim.at_every_point && cases.sweep.is_empty() {
            return Err(claim.is.error("`at_every_point` needs a [sweep]"));
        }
        let mut chosen = vec![Case { variant, ..Case::OWN }];
        if is_along_sweep {
            chosen = cases.grid();
            chosen.retain(|&case| case.variant == variant && cases.get(case).is_ok());
        }
        chosen.into_iter().map(|case| cases.adjusted(case, &claim.adjustments)).collect()
    }

    /// Adds a table's cell, which is a question of its own in one case, and gives that question's number.
    pub(super) fn add_cell(
        &mut self,
        question: Question,
        case: Case,
        measure: CompiledMeasure,
        claimed: Option<ClaimedRange>,
        aim: Aim,
    ) -> Result<usize> {
        self.require_room_for(1, &question.measure)?;
        let number = self.questions.len();
        self.questions.push(question);
        let (quantity, measure) = (measure.quantity, Ok(measure));
        self.results.push(PlannedQuestion {
            question: number,
            case,
            quantity,
            claimed,
            measure,
            base: None,
            aim,
        });
        Ok(number)
    }

    fn require_room_for(&self, more: usize, measure: &Text) -> Result<()> {
        let results = self.results.len() + more;
        if results > MOST_RESULTS {
            let limit = count(MOST_RESULTS as u64);
            return Err(measure
                .error(format!("the measures times the cases are over the limit of {limit}")));
        }
        let results = results as u64;
        memory::require(results * BYTES_A_RESULT, || format!("{} results", count(results))).map_err(
            |error| error.at(&measure.place).help("ask fewer measures, or sweep fewer values"),
        )
    }

    /// What a claim says in one case.
    fn claimed_in(
        &self,
        case: Case,
        claim: &Claim,
        quantity: Quantity,
    ) -> Result<(ClaimedRange, Aim)> {
        let Claim { is, within, is_of_difference, .. } = claim;
        let within = within.as_ref();
        let (claimed, aim) = if formula::is_formula(is, &self.cases.sweep) {
            if quantity.is(Statistic::Range) {
                return Err(is.error("a formula gives one number, and a range has two"));
            }
            let value = formula::value_of(claim, case, &self.cases)?;
            let scale = match quantity.scale() {
                Scale::Chance if *is_of_difference => Scale::Points,
                scale => scale,
            };
            (ClaimedRange::of_formula(value, within, scale)?, Aim::Formula(value.value))
        } else if *is_of_difference {
            (ClaimedRange::parse_difference(is, within, quantity)?, Aim::Usual)
        } else {
            (ClaimedRange::parse(is, within, quantity)?, Aim::Usual)
        };
        Ok((
            if self.cases[case].program.is_exact { claimed.for_enumeration() } else { claimed },
            aim,
        ))
    }

    fn is_along_sweep(&self, claim: &Claim) -> bool {
        claim.at_every_point || formula::is_formula(&claim.is, &self.cases.sweep)
    }
}
