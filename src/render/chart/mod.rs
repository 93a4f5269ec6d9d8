//! Charts. Each is laid out once as a scene of shapes, which plotters then draws as PNG and as SVG.

mod axis;
mod bars;
mod claim;
mod font;
mod heatmap;
mod histogram;
mod lines;
mod paint;
mod ranked;
mod scene;

pub use claim::of_claim;
pub use paint::Picture;
pub use ranked::{Bar, Ranked};
pub use scene::{Caption, Scene, TextStyle};

use super::pivot::Pivot;
use super::wording::Shares;
use crate::findings::grid::places;
use crate::findings::{Distribution, Findings, Measured, Plot, Series};
use crate::scenario::{Layout, Style};
use scene::PALETTE;

/// The most charts of each kind. One costs some time and memory, and nobody looks at more.
pub const MOST_CHARTS: usize = 200;
const MOST_PANELS: usize = 24;

pub fn of_distribution(findings: &Findings, shown: &Shares) -> Scene {
    let mut scene = Scene::new(&shown.title, &findings.basis.title);
    let style = shown.chart.unwrap_or_default();
    let population = shown.population();
    let mut notes = Vec::new();
    match layout_of(shown, style) {
        _ if shown.groups.iter().all(|group| group.rows.is_empty()) => {
            let range = if shown.groups.is_empty() { "" } else { " in this range" };
            scene.in_place_of_plot(&format!("There is nothing to show among {population}{range}."));
        }
        Some(Layout::Band) => lines::of_percentiles(shown).draw(&mut scene, &mut notes),
        Some(Layout::Line) => lines::of_shares(shown, &population).draw(&mut scene, &mut notes),
        Some(Layout::Heatmap) => {
            let what = format!("Share of {population}");
            heatmap::draw(
                &mut scene,
                &Pivot::of_distribution(*shown),
                &what,
                style.log,
                &mut notes,
            );
        }
        _ if shown.ty.is_number() => histogram::draw(&mut scene, shown, style, &mut notes),
        _ => bars::draw(&mut scene, shown, style, &mut notes),
    }
    let caption =
        Caption { has_variants: shown.is_by_case, ..Caption::of(findings, shown.is_swept()) };
    notes.extend(shown.basis(caption.samples));
    scene.caption(findings, caption, notes);
    scene
}

/// The layout that was asked for, or for a sweep with more points than colours one that suits it.
fn layout_of(shown: &Distribution, style: Style) -> Option<Layout> {
    let [leader, others @ ..] = shown.dimensions.as_slice() else {
        return None;
    };
    let is_long = shown.is_swept() && shown.groups.len() > PALETTE.len() && !style.cumulative;
    let is_number = shown.ty.is_number();
    let for_long_sweep = if is_number && leader.numbers.is_some() && places(others) <= 3 {
        Layout::Band
    } else if is_number && shown.groups.len() <= MOST_PANELS {
        Layout::Panels
    } else {
        Layout::Heatmap
    };
    style.layout.or(is_long.then_some(for_long_sweep))
}

pub fn of_plot(findings: &Findings, measured: &Measured, plot: &Plot) -> Scene {
    let mut scene = Scene::new(&measured.title_of(plot), &findings.basis.title);
    let style = plot.chart.unwrap_or_default();
    let (dimensions, results) = measured.laid_out(plot);
    let mut notes = vec![format!("Measure: {}.", plot.measure)];
    let usual = match places(&dimensions[1..]) {
        series if series > PALETTE.len() => Layout::Heatmap,
        _ if dimensions[0].numbers.is_some() => Layout::Line,
        _ => Layout::Bars,
    };
    match style.layout.unwrap_or(usual) {
        Layout::Heatmap => {
            let pivot = Pivot::of_measure(measured, plot).turned();
            heatmap::draw(&mut scene, &pivot, &results[0].axis_name(), style.log, &mut notes);
        }
        Layout::Bars => ranked::of_measure(&dimensions, &results).draw(&mut scene, &mut notes),
        _ => lines::of_measure(plot, &dimensions, &results).draw(&mut scene, &mut notes),
    }
    notes.push(findings.confidence_note());
    let caption =
        Caption { has_variants: true, ..Caption::of(findings, !measured.sweep.is_empty()) };
    scene.caption(findings, caption, notes);
    scene
}

/// Whether this many series share one plot. Past the palette they cannot.
fn overlays(series: usize, style: Style) -> bool {
    match style.layout {
        Some(Layout::Overlay) => series <= PALETTE.len(),
        Some(Layout::Panels) => series == 1,
        _ => series <= if style.cumulative { PALETTE.len() } else { 3 },
    }
}

/// The groups that get a panel: if there are too many, the largest, or of numbers an even spread.
fn panels<'a>(shown: &'a Distribution, notes: &mut Vec<String>) -> Vec<&'a Series> {
    let all = shown.groups.len();
    let mut kept: Vec<usize> = (0..all).collect();
    if all > MOST_PANELS && (shown.is_by_number() || shown.is_swept()) {
        let stride = all.div_ceil(MOST_PANELS);
        kept.retain(|index| index % stride == 0);
        notes.push(format!("One in {stride} of the {all} groups is shown."));
    } else if all > MOST_PANELS {
        kept.sort_by_key(|&index| std::cmp::Reverse(shown.groups[index].samples));
        kept.truncate(MOST_PANELS);
        kept.sort_unstable();
        notes.push(format!("The {MOST_PANELS} largest of {all} groups are shown."));
    }
    kept.into_iter().map(|index| &shown.groups[index]).collect()
}

/// A game's identifier as a reader would like it: `low_gold` as "Low gold".
pub fn pretty(name: &str) -> String {
    if name.contains(['(', ':', '.']) {
        name.to_owned()
    } else {
        crate::base::names::as_label(name)
    }
}
