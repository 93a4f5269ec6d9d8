//! Findings as headings, text, tables and charts, ready for any markup.

use super::card::Card;
use super::pivot::Pivot;
use super::table::{MOST_ROWS, Table};
use super::{Distribution, Findings, Plot};
use crate::number::rounded;

#[derive(Clone)]
pub enum Part {
    /// Of level 1 or 2.
    Heading(usize, String),
    Text(String),
    /// A list in small print.
    Notes(Vec<String>),
    Table(Table),
    Claims(Vec<Card>),
    Chart(Chart),
    /// What it is for, and the command.
    Command(&'static str, String),
    /// Its text, and one of our own pages without its extension.
    Link(String, String),
}

#[derive(Clone)]
pub struct Chart {
    /// With its extension.
    pub path: String,
    pub caption: String,
    pub alt: String,
}

pub struct Style<'a> {
    pub level: usize,
    /// Where the chart of a name lies, if it was drawn.
    pub path_of: &'a dyn Fn(&str) -> Option<String>,
    /// Whether what has a chart also gets a table.
    pub repeats_charts: bool,
}

impl Findings {
    pub fn document(&self, style: &Style) -> Vec<Part> {
        let mut parts = vec![Part::Heading(style.level, self.title.clone())];
        let show = |file: &str, alt: String, table: Table, notes: Vec<String>| {
            let chart = (style.path_of)(file).map(|path| Chart {
                path,
                caption: table.caption.clone(),
                alt,
            });
            let has_table = (style.repeats_charts || chart.is_none()) && !table.rows.is_empty();
            let table = [Part::Table(table), Part::Notes(notes)].into_iter().filter(|_| has_table);
            chart.map(Part::Chart).into_iter().chain(table).collect::<Vec<_>>()
        };
        let cards = self.cards();
        if !cards.is_empty() {
            parts.push(Part::Text(format!("Claims: {}.", self.verdict_counts())));
            parts.extend(
                self.filing
                    .doubt
                    .iter()
                    .map(|doubt| Part::Text(format!("A doubt about all of them: {doubt}"))),
            );
            parts.push(Part::Claims(cards.clone()));
            parts.extend(cards.iter().filter_map(|card| {
                Some(Part::Chart(Chart {
                    path: (style.path_of)(&card.file)?,
                    caption: card.says.clone(),
                    alt: card.alt(),
                }))
            }));
        }
        parts.extend(
            (!self.filing.unchecked.is_empty())
                .then(|| Part::Table(Table::of_unchecked(&self.filing.unchecked))),
        );
        if let Some(tuned) = &self.tuned {
            parts.push(Part::Table(Table::new(
                &tuned.headline(),
                &["What", "Value"],
                tuned.rows(self).into_iter().map(<[String; 2]>::from),
            )));
            parts.push(Part::Text(tuned.assurance(self)));
        }
        if let Some(observed) = &self.observed {
            parts.extend([Part::Text(observed.headline()), Part::Notes(observed.findings())]);
            for fit in &observed.columns {
                parts.extend(show(&fit.file, fit.alt(), Table::of_fit(fit), Vec::new()));
            }
        }
        for comparison in &self.comparisons {
            let (title, summary) =
                (comparison.title(&self.base_name), comparison.summary(self.samples_are));
            parts.push(Part::Text(format!("{title}. {summary}")));
            parts.extend((style.path_of)(&comparison.file).map(|path| {
                Part::Chart(Chart {
                    path,
                    caption: title,
                    alt: format!("A bar for each change. {summary}"),
                })
            }));
            parts.extend(
                comparison
                    .sections()
                    .into_iter()
                    .map(|(heading, changes)| Part::Table(Table::of_changes(heading, &changes))),
            );
        }
        for plot in self.measure_tables() {
            let pivot = Pivot::of_measure(self, plot.question, plot.leader);
            parts.extend(show(
                &plot.file,
                self.alt_of(&plot),
                Table::of_pivot(&self.title_of(&plot), &pivot),
                Vec::from_iter(pivot.blank_note().map(str::to_owned)),
            ));
        }
        match (&self.sensitivity, self.results.first()) {
            (Some(found), Some(result)) => parts.extend(show(
                &found.file,
                found.summary(result),
                Table::of_sensitivity(found, result),
                vec![found.summary(result)],
            )),
            _ if self.sweep.is_empty()
                && self.tuned.is_none()
                && self.measures().next().is_some() =>
            {
                parts.push(Part::Table(Table::of_measures(self, self.distributions.is_empty())));
            }
            _ => {}
        }
        for shown in &self.distributions {
            let table = match shown.has_pivot() {
                true => Table::of_pivot(&shown.title, &Pivot::of_distribution(shown).upright()),
                false => Table::of_distribution(shown),
            };
            parts.extend(show(
                &shown.file,
                shown.alt(),
                table,
                self.scope_of(shown).into_iter().chain([self.table_note(shown)]).collect(),
            ));
        }
        parts.extend(self.basis());
        parts
    }

    /// What a published table must carry with it.
    pub fn basis(&self) -> Vec<Part> {
        let warnings = self.warnings.iter().map(|warning| format!("Warning: {warning}"));
        let notes = self
            .overview()
            .into_iter()
            .chain([self.confidence_note()])
            .chain(self.assumptions())
            .chain(warnings);
        let mut parts = vec![Part::Notes(notes.chain([made_with()]).collect())];
        parts.extend(
            (!self.rerun.command.is_empty())
                .then(|| Part::Command("To rerun", self.rerun.command.clone())),
        );
        parts
    }

    pub fn table_note(&self, shown: &Distribution) -> String {
        let is_cut = shown.groups.iter().map(|group| group.rows.len()).sum::<usize>() > MOST_ROWS;
        let notes = [
            Some(format!("Shares of {}.", shown.population())),
            shown.basis(self.samples),
            Some(format!("A value in range that is not listed was {}.", shown.absent)),
            is_cut.then(|| {
                "Only the first rows are shown here; the CSV file has them all.".to_owned()
            }),
            shown.extremes(),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    pub fn alt_of(&self, plot: &Plot) -> String {
        let results = || {
            self.results
                .iter()
                .filter(|each| each.question == plot.question && each.estimate.point().is_some())
        };
        let by_value = |a: &&super::Finding, b: &&super::Finding| {
            a.estimate.value.unwrap_or_default().total_cmp(&b.estimate.value.unwrap_or_default())
        };
        let ends = results().min_by(by_value).zip(results().max_by(by_value));
        let span = ends.map(|(least, most)| {
            format!(" It goes from {} to {}.", least.reading().0, most.reading().0)
        });
        format!(
            "A chart of {} by {}.{}",
            plot.measure,
            self.dimensions[plot.leader].label,
            span.unwrap_or_default()
        )
    }
}

pub fn made_with() -> String {
    format!("Made with oddsmith {}.", env!("CARGO_PKG_VERSION"))
}

impl Card {
    pub fn alt(&self) -> String {
        format!(
            "The claim is {}: it says {}, and the model gives {}.",
            self.verdict.word(),
            self.claimed,
            self.estimate
        )
    }
}

impl super::Fit {
    pub fn alt(&self) -> String {
        let off = self.off.first().map_or("No value is off.".to_owned(), |row| {
            format!("The furthest off is {}.", row.value)
        });
        format!("Bars of what was observed and expected for {}. {off}", self.column)
    }
}

impl Distribution {
    /// The chart in a sentence, for those who cannot see it.
    pub fn alt(&self) -> String {
        let gist = match self.groups.as_slice() {
            [only] if self.ty.is_number() => only.describe().or_else(|| {
                let (first, last) = only.rows.first().zip(only.rows.last())?;
                Some(format!("it shows {} up to {}", self.value_name(first), self.value_name(last)))
            }),
            [only] => only.rows.first().map(|row| {
                format!("the most common is {}, at {}", self.value_name(row), self.percent(row))
            }),
            groups => Some(format!("{} groups are compared", groups.len())),
        };
        format!(
            "A chart of {} among {}: {}.",
            self.of,
            self.population(),
            gist.as_deref().unwrap_or("it is empty")
        )
    }

    /// Which samples had the least value and the greatest.
    pub fn extremes(&self) -> Option<String> {
        // A sample that was stopped could have ended beyond either.
        if self.groups.iter().any(|group| group.stopped_share > 0.0) {
            return None;
        }
        let ends = || self.groups.iter().filter_map(|group| Some((group, group.summary?)));
        let least = ends()
            .filter_map(|(group, own)| Some((own.min, own.min_sample?, group)))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let greatest = ends()
            .filter_map(|(group, own)| Some((own.max, own.max_sample?, group)))
            .rev()
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [least_is, greatest_is] = [least, greatest].map(|(value, sample, group)| {
            let group = group
                .name
                .as_ref()
                .map(|_| format!(" ({})", self.group_name(group)))
                .unwrap_or_default();
            format!("{}, is sample {sample}{group}", rounded(value))
        });
        (least.0 < greatest.0)
            .then(|| format!("The least, {least_is}; the greatest, {greatest_is}."))
    }
}
