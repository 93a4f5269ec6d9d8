//! Shares stacked to 100%: an area along numbers, and bars along names.

use itertools::Itertools;

use super::axis::{Axis, TICKS_BELOW, name_below};
use super::categories::{Categories, Category, Share};
use super::colours::{self, Colour, PALETTE, QUIET, WHITE};
use super::naming::in_layer;
use super::panels::{self, Panels, name_at, names_of};
use super::scene::{Anchor, Area, MARGIN, Scene, Shape, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::base::names::first_few;
use crate::base::number::{decimals_for, plain};
use crate::findings::Counting;
use crate::findings::digits::{Unit, outward};

/// With fewer points than this, an area would be mostly guesswork between them.
const FEWEST_FOR_AREA: usize = 5;
/// Up to this many points of an area are marked, so that none is taken for a value between them.
const MOST_MARKED: usize = 25;
const MOST_BARS: usize = 120;
/// A layer that is nowhere thicker than this cannot be seen in an area.
const LEAST_VISIBLE: f64 = 0.003;
/// A share below this would have the same figure under every bar.
const LEAST_WRITTEN: f64 = 1e-5;

/// One value, or the remainder that the colours do not reach to.
struct Layer<'a> {
    label: String,
    colour: Colour,
    members: Vec<&'a Category<'a>>,
}

struct Stack<'a> {
    categories: &'a Categories<'a>,
    layers: Vec<Layer<'a>>,
}

pub fn draw(scene: &mut Scene, categories: &Categories, notes: &mut Vec<String>) {
    let stack = Stack { categories, layers: layers(categories, notes) };
    let (labels, colours): (Vec<_>, Vec<_>) =
        stack.layers.iter().map(|layer| (layer.label.clone(), layer.colour)).unzip();
    scene.legend(&labels, &colours);
    let along = &categories.shown.dimensions[0];
    let mut names = names_of(&categories.shown.dimensions[1..]);
    panels::limit(&mut names, notes);
    if along.numbers.is_some() && along.len() >= FEWEST_FOR_AREA {
        stack.areas(scene, &names, notes);
        notes.extend(categories.notes_on_panels());
    } else {
        stack.bars(scene, &names, notes);
    }
}

fn layers<'a>(categories: &'a Categories<'a>, notes: &mut Vec<String>) -> Vec<Layer<'a>> {
    let all = &categories.all;
    let room = if all.len() > PALETTE.len() { PALETTE.len() - 1 } else { all.len() };
    let by_size = (0..all.len()).sorted_by(|&a, &b| all[b].total().total_cmp(&all[a].total()));
    let (kept, rest) = by_size.as_slice().split_at(room);
    let [kept, rest] =
        [kept, rest].map(|own| own.iter().sorted().map(|&at| &all[at]).collect_vec());
    let mut layers = kept.into_iter().map(|own| (own.label.clone(), vec![own])).collect_vec();
    if !rest.is_empty() {
        let label = format!("{} others", rest.len());
        let labels = rest.iter().map(|own| &own.label).collect_vec();
        notes.push(format!("The {label} are {}.", first_few(&labels, 20)));
        layers.push((label, rest));
    }
    let colours = colours::for_series(layers.len(), categories.is_ordered());
    let layer = |((label, members), colour)| Layer { label, colour, members };
    layers.into_iter().zip(colours).map(layer).collect()
}

impl<'a> Stack<'a> {
    fn shares(&self, layer: &Layer<'a>, place: usize) -> impl Iterator<Item = Share<'a>> {
        layer.members.iter().map(move |member| self.categories.share(member, place))
    }

    fn share(&self, layer: &Layer<'a>, place: usize) -> f64 {
        self.shares(layer, place).filter_map(Share::value).sum()
    }

    /// `None` if the layer has no segment there.
    fn figure(&self, layer: &Layer<'a>, place: usize) -> Option<String> {
        let row = |share| if let Share::Of(row) = share { Some(row) } else { None };
        let rows = self.shares(layer, place).filter_map(row).collect_vec();
        match rows[..] {
            [] => None,
            [row] => Some(self.categories.figures.share(row)),
            _ => {
                let low: f64 = rows.iter().map(|row| row.interval.low).sum();
                let high: f64 = rows.iter().map(|row| row.interval.high).sum();
                Some(self.categories.figures.write(Bounds::new(low.min(1.0), high.min(1.0))))
            }
        }
    }

    fn areas(&self, scene: &mut Scene, names: &[String], notes: &mut Vec<String>) {
        let shown = self.categories.shown;
        let along = &shown.dimensions[0];
        let count = self.categories.panels();
        scene.paragraph(TextStyle::LABEL, &shown.axis_name(), 3);
        let panels =
            Panels { along, names: names.iter().map(String::as_str).collect(), padding: 0.0 };
        let y = Axis::of_shares([1.0].into_iter(), false, 5.0);
        panels.draw(scene, &y, |scene, panel, plot, xs| {
            let places = (0..xs.len()).map(|index| (xs[index], index * count + panel));
            let places = places.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
            for run in places.split(|(_, place)| shown.group_at(*place).is_none()) {
                match *run {
                    [] => {}
                    [(x, place)] => {
                        self.area(scene, &[(x - 3.0, place), (x + 3.0, place)], &y, plot)
                    }
                    _ => self.area(scene, run, &y, plot),
                }
            }
        });
        let is_next = |(a, b): (&f64, &f64)| a.fract() == 0.0 && (b - a).abs() == 1.0;
        if !along.numbers.iter().flatten().tuple_windows().all(is_next) {
            notes.push(format!(
                "Straight lines join the {} values that were measured.",
                along.len()
            ));
        }
        let rows =
            shown.groups.iter().flat_map(|group| &group.rows).filter(|row| row.exact.is_none());
        if let Some(widest) = rows.map(|row| row.interval.width()).reduce(f64::max) {
            let decimals = decimals_for(widest * 100.0, 1).max(0);
            let points = plain(outward(Bounds::exactly(widest * 100.0), decimals).high);
            let unit = if points == "1" { "point" } else { "points" };
            notes.push(format!("Each share is known to within {points} percentage {unit}."));
        }
        let is_thin = |layer: &&Layer<'a>| {
            shown.groups.iter().all(|group| self.share(layer, group.place) < LEAST_VISIBLE)
        };
        let thin = self.layers.iter().filter(is_thin).map(|layer| &layer.label).collect_vec();
        if !thin.is_empty() {
            notes.push(format!("Possible, but too small to show: {}.", first_few(&thin, 12)));
        }
    }

    /// `run` has neighbouring places, each with where it lies across.
    fn area(&self, scene: &mut Scene, run: &[(f64, usize)], y: &Axis, plot: Area) {
        let mut sums = vec![0.0; run.len()];
        let edge = |sums: &[f64]| {
            run.iter().zip(sums).map(|(at, &sum)| (at.0, y.y(sum, plot))).collect_vec()
        };
        let mut labels = Vec::new();
        let mut partings = Vec::new();
        for layer in &self.layers {
            let lower = edge(&sums);
            for (sum, (_, place)) in sums.iter_mut().zip(run) {
                *sum += self.share(layer, *place);
            }
            let upper = edge(&sums);
            let style = TextStyle::HEADING.coloured(layer.colour.ink());
            let spot = [style, style.sized(14.0)]
                .into_iter()
                .find_map(|style| Some((in_layer(&layer.label, style, &upper, &lower)?, style)));
            labels.extend(spot.map(|(at, style)| (at, style, &layer.label)));
            // A fine line parts neighbours of a like colour, where it would not hide the layer.
            let is_thick = |index: usize| lower[index].1 - upper[index].1 > 3.0;
            for index in (1..run.len()).filter(|&index| is_thick(index - 1) || is_thick(index)) {
                partings.push(Shape::Path {
                    points: upper[index - 1..=index].to_vec(),
                    thickness: 0.5,
                    colour: WHITE,
                });
            }
            // An empty stretch would still be drawn as a line, as if the value could come up there.
            let is_empty = |index: usize| upper[index].1 == lower[index].1;
            let steps = (1..run.len()).chunk_by(|&index| is_empty(index - 1) && is_empty(index));
            for (_, steps) in steps.into_iter().filter(|(is_empty, _)| !is_empty) {
                let steps = steps.collect_vec();
                let span = steps[0] - 1..=steps[steps.len() - 1];
                let points =
                    upper[span.clone()].iter().chain(lower[span].iter().rev()).copied().collect();
                scene.shapes.push(Shape::Polygon { points, colour: layer.colour, opacity: 1.0 });
            }
        }
        scene.shapes.extend(partings);
        for share in [0.2, 0.4, 0.6, 0.8] {
            let top = y.y(share, plot) - 0.5;
            let (left, right) = (run[0].0, run[run.len() - 1].0);
            scene.rectangle(Area { left, top, right, bottom: top + 1.0 }, WHITE, 0.25);
        }
        for &(x, _) in run.iter().filter(|_| run.len() <= MOST_MARKED) {
            scene.rectangle(Area { left: x - 0.5, right: x + 0.5, ..plot }, WHITE, 0.25);
        }
        for (at, style, label) in labels {
            scene.text(at, Anchor::Middle, style, label);
        }
    }

    fn bars(&self, scene: &mut Scene, panels: &[String], notes: &mut Vec<String>) {
        let shown = self.categories.shown;
        let count = self.categories.panels();
        let mut names = names_of(&shown.dimensions[..1]);
        let most = MOST_BARS / panels.len();
        if names.len() > most {
            notes.push(format!("The first {most} of {} bars are shown.", names.len()));
            names.truncate(most);
        }
        let style = TextStyle::LABEL.shrunk(&names, 220.0, 13.0);
        let left = MARGIN + style.widest(&names).min(260.0) + 10.0;
        let right = WIDTH - MARGIN - 8.0;
        let thickness = if names.len() * panels.len() > 10 { 28.0 } else { 38.0 };
        let axis = Axis::linear(Bounds::UNIT, Unit::Percent, 400.0, 0.2);
        for (panel, heading) in panels.iter().enumerate() {
            scene.paragraph(TextStyle::HEADING, heading, 1);
            scene.bottom += 4.0;
            for (index, name) in names.iter().enumerate() {
                let bar = Area { left, top: scene.bottom, right, bottom: scene.bottom + thickness };
                let at = (left - 10.0, bar.top + thickness / 2.0 + 1.0);
                scene.text(at, Anchor::End, style, &style.fitted(name, left - MARGIN - 9.0));
                self.bar(scene, index * count + panel, bar);
            }
            axis.draw_level(
                scene,
                Area { left, top: scene.bottom, right, bottom: scene.bottom },
                false,
            );
            scene.bottom += TICKS_BELOW;
        }
        name_below(scene, (left, right), &shown.axis_name());
        let negligible = self.layers.iter().filter(|layer| {
            shown.groups.iter().any(|group| self.is_negligible(layer, group.place))
        });
        let negligible = negligible.map(|layer| format!("\"{}\"", layer.label)).collect_vec();
        if !negligible.is_empty() {
            let names = first_few(&negligible, 12);
            notes.push(format!("Under 0.001% wherever a bar lacks it: {names}."));
        }
        notes.extend(self.note_on_missing(if negligible.is_empty() { "A" } else { "Any other" }));
    }

    /// Whether a layer is known to be there, and too small for a figure.
    fn is_negligible(&self, layer: &Layer<'a>, place: usize) -> bool {
        self.categories.shown.counting == Counting::Exact
            && self.figure(layer, place).is_some()
            && self.share(layer, place) < LEAST_WRITTEN
    }

    /// Draws one bar, and under it the figures that have no room in their segments.
    fn bar(&self, scene: &mut Scene, place: usize, bar: Area) {
        let mut left = bar.left;
        let mut small = Vec::new();
        for layer in self.layers.iter().filter(|layer| !self.is_negligible(layer, place)) {
            let Some(figure) = self.figure(layer, place) else { continue };
            let width = self.share(layer, place) * bar.width();
            let gap = if width > 3.0 { 1.0 } else { 0.0 };
            scene.rectangle(Area { left, right: left + width - gap, ..bar }, layer.colour, 1.0);
            let style =
                TextStyle::FIGURE.coloured(layer.colour.ink()).shrunk([&figure], width - 4.0, 11.0);
            if style.width(&figure) < width - 3.0 {
                let at = (left + (width - gap) / 2.0, bar.top.midpoint(bar.bottom) + 1.0);
                scene.text(at, Anchor::Middle, style, &figure);
            } else {
                small.push(format!("{} {figure}", layer.label).replace(' ', "\u{a0}"));
            }
            left += width;
        }
        scene.bottom = bar.bottom;
        let style = TextStyle::CAPTION.sized(13.0).coloured(QUIET);
        for line in style.wrapped(&small.join(", "), bar.width(), 4) {
            scene.text((bar.right, scene.bottom + 11.0), Anchor::End, style, &line);
            scene.bottom += 17.0;
        }
        scene.bottom += 9.0;
    }

    /// Says what it means that a bar has no segment for a value.
    fn note_on_missing(&self, which: &str) -> Option<String> {
        let Categories { shown, all, .. } = self.categories;
        let mut unseen = Vec::new();
        let mut has_impossible = false;
        for (group, category) in shown.groups.iter().cartesian_product(all) {
            match self.categories.share(category, group.place) {
                Share::Impossible => has_impossible = true,
                Share::Unseen => {
                    unseen.push(format!(
                        "{} ({})",
                        category.label,
                        name_at(&shown.dimensions, group.place)
                    ));
                }
                Share::Of(_) | Share::Lacking => {}
            }
        }
        let missing = format!("{which} value that a bar lacks");
        match (has_impossible, unseen.is_empty()) {
            (false, true) => None,
            (true, true) => Some(format!("{missing} is impossible there.")),
            (false, false) => Some(format!("{missing} was {} there.", shown.absent())),
            (true, false) => Some(format!(
                "{missing} is impossible there, but for what was only {}: {}.",
                shown.absent(),
                first_few(&unseen, 8)
            )),
        }
    }
}
