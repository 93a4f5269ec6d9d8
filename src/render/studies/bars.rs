//! A distribution as a few bars or sparklines, for a terminal.

use itertools::Itertools;

use crate::base::bounds::Bounds;
use crate::base::number::{plain, round_step};
use crate::findings::digits::{Unit, exact_percent};
use crate::findings::grid::full_labels;
use crate::findings::{Entry, Series, ValueType};
use crate::render::document::{Bar, Line};
use crate::render::wording::Shares;
use crate::stats::clopper_pearson;

const MOST_BARS: usize = 14;
const MOST_GROUPS: usize = 16;

/// A bar for each value of the only group.
pub fn of_group(shown: &Shares, group: &Series) -> Vec<Line> {
    let bar = |row: &Entry| Bar {
        name: shown.value_label(row),
        share: row.share,
        text: shown.percent(row),
    };
    // The rarest names are left out, wherever they stand in the order.
    let each = || shown.rows_in_order(group.rows.iter().take(MOST_BARS)).into_iter().map(bar);
    let (bars, more) = match merged(shown, group) {
        Some(bars) => (bars, 0),
        None => (each().collect(), group.rows.len().saturating_sub(MOST_BARS)),
    };
    let mut lines = vec![Line::Bars(bars), Line::More(more)];
    lines.extend(group.describe().map(Line::Note));
    lines
}

/// A line for each group.
pub fn of_groups(shown: &Shares) -> Vec<Line> {
    let rows = shown.groups.iter().flat_map(|group| &group.rows);
    let span = Bounds::around(rows.filter_map(|row| row.value.as_f64()));
    let term = |group: &Series| {
        let text = if shown.ty.is_number() {
            format!("{}  {}", sparkline(shown, group, span), group.describe().unwrap_or_default())
        } else {
            commonest(shown, group)
        };
        (full_labels(&shown.dimensions, group.place).join(", "), text)
    };
    let terms = shown.groups.iter().take(MOST_GROUPS).map(term).collect();
    vec![Line::Terms(terms), Line::More(shown.groups.len().saturating_sub(MOST_GROUPS))]
}

/// Shares in at most `most` round bins that cover `span`: each bin's start, and their width.
fn rebinned(shown: &Shares, group: &Series, span: Bounds, most: usize) -> (Vec<(f64, f64)>, f64) {
    let own = shown.bin_width.unwrap_or(if shown.ty == ValueType::Real {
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
fn merged(shown: &Shares, group: &Series) -> Option<Vec<Bar>> {
    if !shown.ty.is_number() || group.rows.len() <= MOST_BARS {
        return None;
    }
    let span = Bounds::around(group.rows.iter().filter_map(|row| row.value.as_f64()));
    let (bins, width) = rebinned(shown, group, span, MOST_BARS);
    // A bin that a range cuts into must not be labelled as if it were whole.
    let is_whole = f64::from(shown.ty == ValueType::Whole);
    let counted = if group.outside_share > 0.0 {
        Bounds::new(span.low, span.high + shown.bin_width.unwrap_or(1.0) - is_whole)
    } else {
        Bounds::ANY
    };
    let row = |(start, share): (f64, f64)| {
        let hits = (share * group.samples as f64).round() as u64;
        let figure = match share {
            0.0 => shown.absent().to_owned(),
            _ if shown.is_exact() => exact_percent(share),
            _ => Unit::Share
                .write(share, shown.decimals(share, clopper_pearson(hits, group.samples, 1e-6))),
        };
        let [low, high] = [start, start + width - is_whole].map(|end| plain(counted.clamp(end)));
        Bar { name: format!("{low} to {high}"), share, text: figure }
    };
    Some(bins.into_iter().map(row).collect())
}

fn sparkline(shown: &Shares, group: &Series, span: Bounds) -> String {
    const HEIGHTS: [char; 9] = ['\u{a0}', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (bins, _) = rebinned(shown, group, span, 24);
    let tallest = bins.iter().map(|(_, share)| *share).fold(f64::MIN_POSITIVE, f64::max);
    bins.iter().map(|(_, share)| HEIGHTS[(share / tallest * 8.0).ceil() as usize]).collect()
}

fn commonest(shown: &Shares, group: &Series) -> String {
    let mut rows = shown.rows_in_order(&group.rows);
    if rows.len() > 4 {
        rows.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    let listed = rows
        .iter()
        .take(4)
        .map(|row| format!("{}\u{a0}{}", shown.value_label(row), shown.percent(row)));
    listed.chain((rows.len() > 4).then(|| "...".to_owned())).join(", ")
}
