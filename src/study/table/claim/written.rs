//! What a published cell claims, and what could stand in its place.

use super::figure::{Content, Figure};
use super::numeral::Marks;
use crate::base::error::Result;
use crate::base::source::Text;
use crate::base::verdict::Verdict;
use crate::expr::{Quantity, Scale, Statistic};
use crate::stats::{ClaimedRange, Estimate, judge};

/// A cell's figure, once it is known what the cell measures.
pub struct WrittenFigure {
    /// All that the cell shows.
    pub(super) text: Text,
    pub(super) figure: Figure,
    /// What it claims, as a claim would write that.
    pub is: String,
    pub claimed: ClaimedRange,
    pub(super) is_percent: bool,
    pub(super) quantity: Quantity,
    pub(super) marks: Marks,
}

impl WrittenFigure {
    pub(super) fn new(
        figure: &Figure,
        text: &Text,
        is_percent: bool,
        within: Option<Text>,
        quantity: Quantity,
        marks: Marks,
    ) -> Result<Self> {
        let is_fraction = quantity.scale() == Scale::Chance && !is_percent;
        let figure = if is_fraction { figure.clone().with_hundredths() } else { figure.clone() };
        let is = text.with(figure.as_claimed(is_percent));
        // As a plain number, 0% has the band of its digits and is not "never", and 646% is only wrong.
        let read_as = if figure.is_word() || quantity.is(Statistic::Range) {
            quantity
        } else {
            Statistic::Mean.into()
        };
        let claimed =
            ClaimedRange::parse(&is, within.as_ref().filter(|_| figure.is_point()), read_as)?;
        Ok(Self { text: text.clone(), figure, is: is.value, claimed, is_percent, quantity, marks })
    }

    /// What could stand in the figure's place, the most like it first, each with whether the estimate
    /// supports it as a claim of its own.
    pub(super) fn rewritings(&self, estimate: &Estimate) -> impl Iterator<Item = (String, bool)> {
        let is_range = self.quantity.is(Statistic::Range);
        let all =
            self.figure.rewritings(&(*estimate).into(), self.is_percent, is_range, self.marks);
        all.into_iter().map(move |part| {
            let claimed = self.read_again(&self.with(&part));
            let verdict = claimed.map(|claimed| judge(claimed, self.quantity, estimate));
            (part, verdict == Some(Verdict::Supported))
        })
    }

    fn read_again(&self, text: &str) -> Option<ClaimedRange> {
        let Ok(Content::Figure(figure)) = Content::read(text, self.marks) else { return None };
        let is_percent = figure.has_sign || (figure.is_bare() && self.is_percent);
        let again = Self::new(&figure, &self.text, is_percent, None, self.quantity, self.marks);
        Some(again.ok()?.claimed)
    }

    /// The cell's text with another figure.
    pub(super) fn with(&self, part: &str) -> String {
        let mut text = self.text.value.clone();
        text.replace_range(self.figure.span.clone(), part);
        text
    }

    /// Whether more samples could give a correction all of the cell's digits. A value next to the edge
    /// between two figures would take them without end.
    pub fn wants_more_samples(&self, estimate: &Estimate) -> bool {
        let step =
            self.figure.step(self.is_percent).or(estimate.value.map(|value| value.abs() / 100.0));
        self.rewritings(estimate).next().is_some_and(|(_, is_supported)| !is_supported)
            && step.is_some_and(|step| estimate.interval.width() > step / 10.0)
    }
}
