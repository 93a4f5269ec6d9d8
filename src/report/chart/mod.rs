//! Charts. Each is laid out once as a scene of shapes, which plotters then draws as PNG and as SVG.

mod axis;
mod bars;
mod claim;
mod font;
mod histogram;
mod paint;
mod scene;

pub use claim::of_claim;
pub use paint::Picture;

use super::{Distribution, Findings, Series};
use crate::scenario::{Layout, Style};
use scene::{Anchor, MARGIN, PALETTE, Scene, TextStyle};

const MOST_PANELS: usize = 24;

pub fn of_distribution(findings: &Findings, shown: &Distribution) -> Scene {
    let mut scene = Scene::new(&shown.title, &findings.title);
    let style = shown.chart.unwrap_or_default();
    let mut notes = Vec::new();
    if shown.groups.iter().all(|group| group.rows.is_empty()) {
        let range = if shown.groups.is_empty() { "" } else { " in this range" };
        let population = shown.population(findings.samples_are);
        scene.text(
            (MARGIN, scene.bottom + 40.0),
            Anchor::Start,
            TextStyle::LABEL,
            &format!("There is nothing to show among {population}{range}."),
        );
        scene.bottom += 80.0;
    } else if shown.ty.is_number() {
        histogram::draw(&mut scene, shown, style, findings.samples_are, &mut notes);
    } else {
        bars::draw(&mut scene, shown, style, findings.samples_are, &mut notes);
    }
    notes.extend(shown.basis(findings.samples, findings.samples_are));
    let variants = findings.variants_note().filter(|_| shown.is_by_variant());
    scene.caption(findings, &findings.provenance, findings.samples, notes, variants);
    scene
}

/// Whether this many series share one plot. Past the palette they cannot.
fn overlays(series: usize, style: Style) -> bool {
    match style.layout {
        Some(Layout::Overlay) => series <= PALETTE.len(),
        Some(Layout::Panels) => series == 1,
        None => series <= if style.cumulative { PALETTE.len() } else { 3 },
    }
}

/// The groups that get a panel: if there are too many, the largest, or of numbers an even spread.
fn panels<'a>(shown: &'a Distribution, notes: &mut Vec<String>) -> Vec<&'a Series> {
    let all = shown.groups.len();
    let mut kept: Vec<usize> = (0..all).collect();
    if all > MOST_PANELS && shown.is_by_number {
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
fn pretty(name: &str) -> String {
    if name.contains(['(', ':']) { name.to_owned() } else { crate::names::as_label(name) }
}
