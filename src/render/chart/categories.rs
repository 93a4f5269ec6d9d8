//! A distribution's values in the order that a chart shows them, and what each group has of them.

use indexmap::IndexMap;

use super::MOST_PANELS;
use super::figures::Figures;
use super::panels::names_of;
use crate::base::names::{as_label, first_few};
use crate::findings::grid::places;
use crate::findings::{Counting, Entry};
use crate::render::wording::Shares;

pub struct Categories<'a> {
    pub shown: &'a Shares<'a>,
    pub all: Vec<Category<'a>>,
    pub figures: Figures,
}

pub struct Category<'a> {
    name: String,
    pub label: String,
    /// Its row at each place of the dimensions where it has one.
    rows: IndexMap<usize, &'a Entry>,
}

/// What a group has of a value.
#[derive(Clone, Copy)]
pub enum Share<'a> {
    Of(&'a Entry),
    Impossible,
    /// It did not come up, and nothing rules it out.
    Unseen,
    /// There is no such group, or its model has no such value.
    Lacking,
}

impl Share<'_> {
    pub fn value(self) -> Option<f64> {
        match self {
            Self::Of(row) => Some(row.share),
            Self::Impossible | Self::Unseen => Some(0.0),
            Self::Lacking => None,
        }
    }
}

impl Category<'_> {
    pub fn total(&self) -> f64 {
        self.rows.values().map(|row| row.share).sum()
    }

    fn number(&self) -> Option<f64> {
        self.rows[0].value.as_f64()
    }
}

impl<'a> Categories<'a> {
    /// Numbers go in order, and names as they were declared, or else with the most common first.
    pub fn new(shown: &'a Shares<'a>) -> Self {
        let mut by_name: IndexMap<String, IndexMap<usize, &Entry>> = IndexMap::new();
        for group in &shown.distribution.groups {
            for row in &group.rows {
                by_name.entry(shown.value_name(row)).or_default().insert(group.place, row);
            }
        }
        let category = |(name, rows): (String, _)| Category {
            label: shown.label_of(&name).to_owned(),
            name,
            rows,
        };
        let mut all: Vec<Category> = by_name.into_iter().map(category).collect();
        let key = |own: &Category| own.number().unwrap_or_else(|| -own.total());
        all.sort_by(|a, b| key(a).total_cmp(&key(b)));
        all.sort_by_key(|own| shown.rank(&own.name).unwrap_or(usize::MAX));
        Self { shown, all, figures: Figures::of_shares(shown) }
    }

    pub fn is_ordered(&self) -> bool {
        self.shown.ty.is_number() || !self.shown.order.is_empty()
    }

    pub fn labels(&self) -> Vec<String> {
        self.all.iter().map(|own| own.label.clone()).collect()
    }

    /// How many panels there are beside the first dimension.
    pub fn panels(&self) -> usize {
        places(&self.shown.dimensions[1..])
    }

    pub fn share(&self, category: &Category<'a>, place: usize) -> Share<'a> {
        match (category.rows.get(&place), self.shown.group_at(place)) {
            (Some(row), _) => Share::Of(row),
            (None, None) => Share::Lacking,
            (None, Some(group)) if group.lacks.contains(&category.name) => Share::Lacking,
            (None, Some(group)) if group.impossible.contains(&category.name) => Share::Impossible,
            _ if self.shown.counting == Counting::Exact => Share::Impossible,
            _ => Share::Unseen,
        }
    }

    pub fn text(&self, share: Share, figures: Figures) -> String {
        match share {
            Share::Of(row) => figures.share(row),
            Share::Impossible => "impossible".to_owned(),
            Share::Unseen => self.shown.absent().to_owned(),
            Share::Lacking => String::new(),
        }
    }

    /// Names the values that a panel has nowhere along it, and says why.
    pub fn notes_on_panels(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (panel, heading) in
            names_of(&self.shown.dimensions[1..]).iter().enumerate().take(MOST_PANELS)
        {
            let mut absent: IndexMap<&str, Vec<&String>> = IndexMap::new();
            for category in &self.all {
                let places =
                    (0..self.shown.dimensions[0].len()).map(|at| at * self.panels() + panel);
                let shares: Vec<Share> = places.map(|place| self.share(category, place)).collect();
                if !shares.iter().any(|share| matches!(share, Share::Of(_))) {
                    let is_open = shares.iter().any(|share| matches!(share, Share::Unseen));
                    let word = if is_open { self.shown.absent() } else { "impossible" };
                    absent.entry(word).or_default().push(&category.label);
                }
            }
            for (word, labels) in absent {
                notes.push(format!(
                    "{} in \"{heading}\": {}.",
                    as_label(word),
                    first_few(&labels, 6)
                ));
            }
        }
        notes
    }

    /// Names the declared values that no group has, since they get no place on the chart.
    pub fn notes_on_absent(&self) -> Vec<String> {
        let shown = self.shown;
        let absent =
            shown.order.iter().filter(|name| self.all.iter().all(|own| own.name != **name));
        let (impossible, unseen): (Vec<_>, Vec<_>) = absent
            .partition(|name| shown.groups.iter().all(|group| group.impossible.contains(name)));
        let note = |(word, names): (&str, Vec<&String>)| {
            let labels: Vec<String> =
                names.iter().map(|name| format!("\"{}\"", shown.label_of(name))).collect();
            (!labels.is_empty())
                .then(|| format!("{} here: {}.", as_label(word), first_few(&labels, 6)))
        };
        [("impossible", impossible), (shown.absent(), unseen)]
            .into_iter()
            .filter_map(note)
            .collect()
    }
}
