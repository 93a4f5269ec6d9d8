//! The figures of a table, and the notes that say how to read them.

use itertools::Itertools;

use crate::findings::digits::Unit;
use crate::findings::even::{Digits, Form, Known};

/// Figures that are written to the same decimals.
pub struct EvenFigures {
    digits: Digits,
    wanted: Option<i32>,
    figures: Vec<Known>,
}

impl EvenFigures {
    pub fn new(unit: Unit, wanted: Option<i32>, figures: impl IntoIterator<Item = Known>) -> Self {
        let figures = Vec::from_iter(figures);
        Self { digits: Digits::choose(unit, wanted, &figures), wanted, figures }
    }

    /// A figure's text, and the number by which it is sorted.
    pub fn write(&self, figure: Known) -> (String, Option<f64>) {
        (self.digits.write(figure).0, Some(self.digits.sort_key(figure)))
    }

    pub fn notes(&self) -> Vec<String> {
        let written =
            self.figures.iter().map(|figure| (figure, self.digits.write(*figure))).collect_vec();
        let in_form = |wanted| written.iter().filter(move |(_, (_, form))| *form == wanted);
        let mut notes = Vec::new();
        if in_form(Form::Impossible).next().is_some() {
            notes.push("A dash means impossible.".to_owned());
        }
        if let Some((_, (text, _))) = in_form(Form::TooSmall).next() {
            notes.push(match in_form(Form::TooSmall).all(|(figure, _)| figure.value > 0.0) {
                true => format!("{text} can happen, but is too small to show."),
                false => format!("{text} is too small to show, and not known to be impossible."),
            });
        }
        if in_form(Form::Range).next().is_some() {
            notes.push("A range stands where too little is known for one figure.".to_owned());
        }
        if in_form(Form::Rounded).any(|(figure, _)| !self.digits.are_settled_by(figure.interval)) {
            notes.push("A last digit may be off by one.".to_owned());
        }
        let decimals = self.digits.decimals;
        if let Some(wanted) = self.wanted.filter(|wanted| *wanted > decimals) {
            let wanted =
                if wanted == 1 { "a decimal".to_owned() } else { format!("{wanted} decimals") };
            notes.push(format!("The samples are too few for {wanted}."));
        }
        notes
    }
}
