//! A distribution as bars or sparklines of text.

use anstyle::AnsiColor;
use textwrap::core::display_width;

use super::page::{DIM, PLAIN, Page, padded};
use crate::block::Type;
use crate::bounds::Bounds;
use crate::number::{plain, round_step};
use crate::report::digits::{Unit, exact_percent};
use crate::report::pivot::Pivot;
use crate::report::{Distribution, Entry, Findings, Series};
use crate::stats::clopper_pearson;

const MOST_BARS: usize = 14;
const MOST_GROUPS: usize = 16;

impl Page {
    pub(super) fn distribution(&mut self, shown: &Distribution, findings: &Findings) {
        let samples = if shown.is_swept() { findings.samples_at_points } else { findings.samples };
        self.heading(&shown.title);
        findings.scope_of(shown).into_iter().for_each(|scope| self.hanging("  ", DIM, &scope));
        if shown.filter.is_some() {
            self.hanging("  ", DIM, &format!("among {}", shown.population()));
        }
        shown.basis(samples).into_iter().for_each(|basis| self.hanging("  ", DIM, &basis));
        if shown.chart.is_some_and(|style| style.cumulative) {
            self.hanging("  ", DIM, "Shown here value by value. The chart has the running shares.");
        }
        match shown.groups.as_slice() {
            [] if shown.is_exact() => self.hanging("  ", PLAIN, "The condition is impossible."),
            [] => self.hanging("  ", PLAIN, "No sample met the condition."),
            [only] if only.name.is_none() => self.bars(shown, only),
            _ if shown.has_pivot() && !shown.ty.is_number() => {
                self.pivot(&Pivot::of_distribution(shown).upright())
            }
            groups => {
                let span = groups
                    .iter()
                    .flat_map(|group| &group.rows)
                    .filter_map(|row| row.value.as_f64());
                let span = Bounds::around(span);
                let row = |group: &Series| {
                    let text = match shown.ty.is_number() {
                        true => format!(
                            "{}  {}",
                            sparkline(shown, group, span),
                            group.describe().unwrap_or_default()
                        ),
                        false => commonest(shown, group),
                    };
                    (shown.group_name(group), text)
                };
                self.terms(&groups.iter().take(MOST_GROUPS).map(row).collect::<Vec<_>>());
                self.more(groups.len().saturating_sub(MOST_GROUPS));
            }
        }
        shown.extremes().iter().for_each(|extremes| self.hanging("  ", DIM, extremes));
    }

    fn bars(&mut self, shown: &Distribution, group: &Series) {
        let rows: Vec<(String, f64, String)> = match merged(shown, group) {
            Some(rows) => rows,
            None => group
                .rows
                .iter()
                .map(|row| (shown.value_name(row), row.share, shown.percent(row)))
                .collect(),
        };
        let listed = &rows[..rows.len().min(MOST_BARS)];
        let names = listed.iter().map(|(name, ..)| display_width(name)).max().unwrap_or(0);
        let figures = listed.iter().map(|(.., figure)| figure.len()).max().unwrap_or(0);
        let tallest = listed.iter().map(|(_, share, _)| *share).fold(0.0, f64::max);
        let room = self.width.saturating_sub(names + figures + 7).min(40) as f64;
        for (name, share, figure) in listed {
            let halves = (share / tallest * room * 2.0).round() as usize;
            let (bar, blue) =
                ("█".repeat(halves / 2) + &"▌".repeat(halves % 2), AnsiColor::Blue.on_default());
            self.text +=
                &format!("  {}  {figure:>figures$} {blue}{bar}{blue:#}\n", padded(name, names));
        }
        self.more(rows.len() - listed.len());
        group.describe().into_iter().for_each(|text| self.hanging("  ", DIM, &text));
    }
}

/// Shares in at most `most` round bins that cover `span`: each bin's start, and their width.
fn rebinned(
    shown: &Distribution,
    group: &Series,
    span: Bounds,
    most: usize,
) -> (Vec<(f64, f64)>, f64) {
    let own = shown.bin_width.unwrap_or(if shown.ty == Type::Real {
        round_step(span.width().max(1e-9) / 100.0)
    } else {
        1.0
    });
    let bin = |value: f64, width: f64| (value / width + 1e-9).floor();
    let fits = |width: &f64| {
        ((width / own) - (width / own).round()).abs() < 1e-6
            && bin(span.high, *width) - bin(span.low, *width) < most as f64
    };
    let width = std::iter::successors(Some(own), |width| Some(round_step(width * 1.5)))
        .take(40)
        .find(fits)
        .unwrap_or(own);
    let first = bin(span.low, width);
    let mut bins: Vec<(f64, f64)> = (0..most)
        .map(|index| ((first + index as f64) * width, 0.0))
        .take_while(|(start, _)| *start <= span.high + own / 2.0)
        .collect();
    for Entry { value, share, .. } in &group.rows {
        if let Some(bin) =
            bins.get_mut((bin(value.as_f64().unwrap_or(0.0), width) - first) as usize)
        {
            bin.1 += share;
        }
    }
    (bins, width)
}

/// Numbers in wider bins, if there are too many for a line each.
fn merged(shown: &Distribution, group: &Series) -> Option<Vec<(String, f64, String)>> {
    if !shown.ty.is_number() || group.rows.len() <= MOST_BARS {
        return None;
    }
    let span = Bounds::around(group.rows.iter().filter_map(|row| row.value.as_f64()));
    let (bins, width) = rebinned(shown, group, span, MOST_BARS);
    // A bin that a range cuts into must not be labelled as if it were whole.
    let is_whole = f64::from(shown.ty == Type::Whole);
    let counted = if group.outside_share > 0.0 {
        Bounds::new(span.low, span.high + shown.bin_width.unwrap_or(1.0) - is_whole)
    } else {
        Bounds::ANY
    };
    let row = |(start, share): (f64, f64)| {
        let hits = (share * group.samples as f64).round() as u64;
        let figure = match share {
            0.0 => shown.absent.to_owned(),
            _ if shown.is_exact() => exact_percent(share),
            _ => Unit::Share
                .write(share, shown.decimals(share, clopper_pearson(hits, group.samples, 1e-6))),
        };
        (
            format!(
                "{} to {}",
                plain(counted.clamp(start)),
                plain(counted.clamp(start + width - is_whole))
            ),
            share,
            figure,
        )
    };
    Some(bins.into_iter().map(row).collect())
}

fn sparkline(shown: &Distribution, group: &Series, span: Bounds) -> String {
    const HEIGHTS: [char; 9] = ['\u{a0}', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (bins, _) = rebinned(shown, group, span, 24);
    let tallest = bins.iter().map(|(_, share)| *share).fold(f64::MIN_POSITIVE, f64::max);
    bins.iter().map(|(_, share)| HEIGHTS[(share / tallest * 8.0).ceil() as usize]).collect()
}

fn commonest(shown: &Distribution, group: &Series) -> String {
    let mut rows: Vec<&Entry> = group.rows.iter().collect();
    if rows.len() > 4 {
        rows.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    let listed = rows
        .iter()
        .take(4)
        .map(|row| format!("{}\u{a0}{}", shown.value_name(row), shown.percent(row)));
    listed.chain((rows.len() > 4).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
}
