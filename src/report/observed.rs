//! What a player saw beside what the model expects, and what that comes to in words.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::digits::Unit;
use crate::bounds::Bounds;
use crate::number::count;

/// If an even chance could be off by more than this unnoticed, a fit says next to nothing.
const MOST_BLUR: f64 = 0.2;

#[derive(Clone, Debug, Serialize)]
pub struct Observed {
    pub file: String,
    #[serde(rename = "where", skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    pub observations: u64,
    pub verdict: Conclusion,
    /// How many the model cannot produce, and the first of them.
    pub impossible_count: u64,
    pub impossible: Vec<Impossible>,
    pub columns: Vec<Fit>,
    /// Those of a save, as they were read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pawns: Vec<IndexMap<String, Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Fits,
    DoesNotFit,
    TooFew,
}

#[derive(Clone, Debug, Serialize)]
pub struct Impossible {
    pub which: String,
    pub reasons: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    pub column: String,
    #[serde(skip)]
    pub label: String,
    pub observations: u64,
    pub fits: bool,
    /// The shares that would pass for an even chance.
    pub blur: Bounds,
    /// The values, or runs of values, that are off: the furthest first.
    pub off: Vec<FitRow>,
    /// `None` if it has too few values for that to add anything.
    pub overall: Option<Overall>,
    pub rows: Vec<FitRow>,
    /// The name of its files, without an extension.
    pub file: String,
}

/// The test of all of a column's values together.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Overall {
    pub is_off: bool,
    /// An upper bound, for this column by itself.
    pub p_value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clearest: Option<Clearest>,
}

/// How the observations were counted when a misfit showed the most.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clearest {
    AsShown,
    InFinerBins,
    InSizes,
    ByRequest,
}

impl Fit {
    fn misfit_of(&self, row: &FitRow) -> String {
        let side = if row.share > row.expected { "often" } else { "seldom" };
        format!(
            "\"{}\" came up too {side}, {} times in {}{}. The model expects {}.",
            row.value,
            count(row.count),
            count(self.observations),
            row.share_if_seen(),
            row.expectation()
        )
    }

    /// Why it does not fit, if none of its rows shows that.
    pub fn hidden_misfit(&self) -> Option<String> {
        let hidden = self.off.first().filter(|_| self.rows.iter().all(|row| !row.is_off));
        hidden.map(|row| self.misfit_of(row)).or_else(|| self.overall_misfit())
    }

    /// For a column that is off with no value to point at.
    fn overall_misfit(&self) -> Option<String> {
        let overall = self.overall.filter(|_| self.off.is_empty())?;
        let how = match overall.clearest? {
            Clearest::AsShown => "Many values are each a little too common or too rare.",
            Clearest::InFinerBins => "It shows in finer bins than those that are listed.",
            Clearest::InSizes => "It shows in how many members each observation has.",
            Clearest::ByRequest => "It shows when each request is counted by itself.",
        };
        let chance = match overall.p_value {
            ..1e-6 => "under one in a million".to_owned(),
            bound => format!("at most {}", percent(bound)),
        };
        Some(format!(
            "the column as a whole is off, although no single value is. {how} The chance of such a misfit by luck is {chance}."
        ))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct FitRow {
    pub value: String,
    pub count: u64,
    pub share: f64,
    #[serde(flatten)]
    pub interval: Bounds,
    pub expected: f64,
    /// The expected share if all that a cap stopped had ended here. `expected` is then its least.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected_at_most: Option<f64>,
    pub is_off: bool,
}

impl FitRow {
    /// `None` unless a cap leaves the expected share in doubt.
    pub fn expected_range(&self) -> Option<Bounds> {
        self.expected_at_most.map(|most| Bounds::new(self.expected, most))
    }

    pub fn expectation(&self) -> String {
        match self.expected_range() {
            Some(shares) => super::digits::write_interval(shares, 3, Unit::Share),
            None => percent(self.expected),
        }
    }

    /// In brackets, to follow its count.
    pub fn share_if_seen(&self) -> String {
        if self.count > 0 { format!(" ({})", percent(self.share)) } else { String::new() }
    }
}

impl Observed {
    pub fn new(file: &str, filter: Option<String>) -> Self {
        Self {
            file: file.to_owned(),
            filter,
            observations: 0,
            verdict: Conclusion::TooFew,
            impossible_count: 0,
            impossible: Vec::new(),
            columns: Vec::new(),
            pawns: Vec::new(),
        }
    }

    /// That of the column which could tell the most.
    fn blur(&self) -> Bounds {
        self.columns
            .iter()
            .map(|fit| fit.blur)
            .min_by(|a, b| a.width().total_cmp(&b.width()))
            .unwrap_or(Bounds::UNIT)
    }

    pub fn conclude(&mut self) {
        self.verdict = match self.impossible_count == 0 && self.columns.iter().all(|fit| fit.fits) {
            false => Conclusion::DoesNotFit,
            true if self.blur().width() > 2.0 * MOST_BLUR => Conclusion::TooFew,
            true => Conclusion::Fits,
        };
    }

    /// Whether no number of observations would be enough.
    fn is_mostly_stopped(&self) -> bool {
        let is_blurred = |fit: &Fit| {
            fit.rows.iter().filter_map(FitRow::expected_range).any(|own| own.width() > MOST_BLUR)
        };
        !self.columns.is_empty() && self.columns.iter().all(is_blurred)
    }

    pub fn is_contradiction(&self) -> bool {
        self.verdict == Conclusion::DoesNotFit
    }

    pub fn headline(&self) -> String {
        let filter =
            self.filter.as_ref().map(|filter| format!(", where {filter},")).unwrap_or_default();
        let seen = format!("The observations in {}{filter}", self.file);
        match self.verdict {
            Conclusion::Fits => format!("{seen} fit the model."),
            Conclusion::DoesNotFit => format!("{seen} do not fit the model."),
            Conclusion::TooFew if self.is_mostly_stopped() => {
                format!("{seen} cannot be held against a model that its cap stops so often.")
            }
            Conclusion::TooFew => format!("{seen} are too few to tell whether the model fits."),
        }
    }

    /// What is impossible or off, and how much the test could have seen.
    pub fn findings(&self) -> Vec<String> {
        const MOST_EACH: usize = 3;
        const MOST_IMPOSSIBLE: usize = 20;
        let all = count(self.observations);
        let mut lines = vec![match self.impossible_count {
            0 => format!(
                "Observations: {all}. Each value is possible by itself. Most combinations of them are not checked."
            ),
            some => format!("Observations: {all}. The model cannot produce {}.", count(some)),
        }];
        lines.extend(
            self.impossible
                .iter()
                .take(MOST_IMPOSSIBLE)
                .map(|Impossible { which, reasons }| format!("{which}: {}.", reasons.join("; "))),
        );
        for fit in &self.columns {
            lines.extend(fit.overall_misfit().map(|misfit| format!("{}: {misfit}", fit.label)));
            let off = fit.off.iter().take(MOST_EACH);
            lines.extend(off.map(|row| format!("{}: {}", fit.label, fit.misfit_of(row))));
        }
        if !self.is_contradiction() {
            let Bounds { low, high } = self.blur();
            let decimals = if high - low < 0.05 { 3 } else { 2 };
            let range = super::digits::write_interval(self.blur(), decimals, Unit::Share);
            lines.push(format!("Nothing is further off than luck would explain. With this many, a chance of 50% could not be told from one of {range}."));
        }
        lines
    }
}

pub fn percent(share: f64) -> String {
    match share {
        0.0 => "none".to_owned(),
        ..1e-6 => "under 0.0001%".to_owned(),
        _ => Unit::Share.significant(share, 3),
    }
}
