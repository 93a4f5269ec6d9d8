//! Charts. Each is laid out once as a scene of shapes, which plotters then draws as PNG and as SVG.

mod axis;
mod bars;
mod categories;
mod claim;
mod claim_along;
mod colours;
mod figures;
mod font;
mod heatmap;
mod histogram;
mod lines;
mod naming;
mod paint;
mod panels;
mod ranked;
mod scene;
mod stack;

pub use claim::of_claim;
pub use paint::Picture;
pub use ranked::{Bar, Ranked};
pub use scene::{Caption, Scene, TextStyle};

use super::wording::Shares;
use crate::base::names::{loose, lower_first};
use crate::expr::Statistic;
use crate::findings::grid::places;
use crate::findings::{Answer, Distribution, Findings, Measured, Plot, Series, ValueType};
use crate::scenario::{Layout, Style};
use categories::Categories;
use colours::{PALETTE, STRONG_COLOURS};

/// The most charts of each kind. One costs some time and memory, and nobody looks at more.
pub const MOST_CHARTS: usize = 200;
const MOST_PANELS: usize = 24;
/// Up to this many groups share a plot unasked.
const FEW: usize = 3;

pub fn of_distribution(findings: &Findings, shown: &Shares) -> Scene {
    let mut scene = Scene::new(&shown.title, &findings.basis.title);
    let style = shown.chart.unwrap_or_default();
    let categories = Categories::new(shown);
    let mut notes = Vec::from_iter(shown.condition());
    match layout_of(&categories, style) {
        _ if categories.all.is_empty() => {
            let range = if shown.groups.is_empty() { "" } else { " in this range" };
            let population = shown.population();
            scene.in_place_of_plot(&format!("There is nothing to show among {population}{range}."));
        }
        Some(Layout::Area) => stack::draw(&mut scene, &categories, &mut notes),
        Some(Layout::Band) => lines::of_percentiles(shown).draw(&mut scene, &mut notes),
        Some(Layout::Line) => {
            lines::of_shares(&categories).draw(&mut scene, &mut notes);
            notes.extend(categories.notes_on_panels());
        }
        Some(Layout::Heatmap) => {
            heatmap::of_shares(&categories, &mut notes).draw(&mut scene, style.log, &mut notes);
        }
        _ if shown.ty.is_number() => histogram::draw(&mut scene, shown, style, &mut notes),
        _ => bars::draw(&mut scene, &categories, style, &mut notes),
    }
    notes.extend(categories.notes_on_absent());
    if shown.by_type.is_some() {
        notes.push("The shares are within each group.".to_owned());
    }
    let caption =
        Caption { has_variants: shown.is_by_case, ..Caption::of(findings, shown.is_swept()) };
    notes.extend(shown.basis(caption.samples));
    scene.caption(findings, caption, notes);
    scene
}

/// The layout that was asked for, or one that suits more groups than can share a plot.
fn layout_of(categories: &Categories, style: Style) -> Option<Layout> {
    let shown = categories.shown;
    let [leader, others @ ..] = shown.dimensions.as_slice() else {
        return None;
    };
    let groups = shown.groups.len();
    let is_long = shown.is_swept() && groups > STRONG_COLOURS && !style.cumulative;
    let adds_up = matches!(shown.ty, ValueType::Category | ValueType::Flag) && !style.log;
    let usual = if adds_up && groups > FEW && categories.all.len() <= 2 * PALETTE.len() {
        Layout::Area
    } else if !is_long {
        return style.layout;
    } else if shown.ty.is_number() && leader.numbers.is_some() && places(others) <= FEW {
        Layout::Band
    } else if shown.ty.is_number() && groups <= MOST_PANELS {
        Layout::Panels
    } else {
        Layout::Heatmap
    };
    style.layout.or(Some(usual))
}

pub fn of_plot(findings: &Findings, measured: &Measured, plot: &Plot) -> Scene {
    let style = plot.chart.unwrap_or_default();
    let (dimensions, results) = measured.laid_out(plot);
    let mut notes = vec![format!("Measure: {}.", plot.measure)];
    let is_along_numbers = dimensions[0].numbers.is_some();
    // Lines can be spread over panels, and bars cannot.
    let series = match &dimensions[1..] {
        others if is_along_numbers => others.iter().map(|own| own.len()).max().unwrap_or(1),
        others => places(others),
    };
    let usual = match series {
        series if series > STRONG_COLOURS => Layout::Heatmap,
        _ if is_along_numbers => Layout::Line,
        _ => Layout::Bars,
    };
    let layout = style.layout.unwrap_or(usual);
    let mut title = measured.title_of(plot);
    if let (Layout::Heatmap, None, Some(down)) = (layout, &plot.title, dimensions.get(1)) {
        title = format!("{title} and {}", lower_first(&down.label));
    }
    let mut scene = Scene::new(&title, &findings.basis.title);
    match layout {
        Layout::Heatmap => {
            heatmap::of_measure(&dimensions, &results).draw(&mut scene, style.log, &mut notes)
        }
        Layout::Bars => ranked::of_measure(&dimensions, &results).draw(&mut scene, &mut notes),
        _ => lines::of_measure(plot, &dimensions, &results).draw(&mut scene, &mut notes),
    }
    notes.push(findings.confidence_in_brief());
    let caption =
        Caption { has_variants: true, ..Caption::of(findings, !measured.sweep.is_empty()) };
    scene.caption(findings, caption, notes);
    scene
}

/// What a plot's axis calls its measure. A chance is of something, if the scenario names that.
fn axis_name(answer: &Answer) -> String {
    match &answer.name {
        Some(name) if answer.quantity.is(Statistic::Chance) && !loose(name).contains("chance") => {
            format!("Chance: {}", lower_first(name))
        }
        _ => answer.axis_name(),
    }
}

/// Whether this many series share one plot. Past the strong colours they cannot.
fn overlays(series: usize, style: Style) -> bool {
    match style.layout {
        Some(Layout::Overlay) => series <= STRONG_COLOURS,
        Some(Layout::Panels) => series == 1,
        _ => series <= if style.cumulative { STRONG_COLOURS } else { FEW },
    }
}

/// The groups that get a panel: if there are too many, the largest, or of numbers an even spread.
fn groups_in_panels<'a>(shown: &'a Distribution, notes: &mut Vec<String>) -> Vec<&'a Series> {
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
