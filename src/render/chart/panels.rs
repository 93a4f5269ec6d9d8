//! Several plots on the same scales, one for each variant or further key.

use super::MOST_PANELS;
use super::axis::{Axis, TICKS_BELOW, name_below, name_of};
use super::scene::{Anchor, Area, MARGIN, Scene, TextStyle, WIDTH};
use crate::findings::grid::{Dimension, coordinates, places};

/// What a place is called, with what it is a value of where that would not be plain.
pub fn name_at(dimensions: &[Dimension], place: usize) -> String {
    let name = |(dimension, index): (&Dimension, usize)| dimension.heading_at(index);
    let positions = coordinates(dimensions.iter().map(Dimension::len), place);
    dimensions.iter().zip(positions).map(name).collect::<Vec<_>>().join(", ")
}

/// The name of each place. With no dimensions there is one, which is empty.
pub fn names_of(dimensions: &[Dimension]) -> Vec<String> {
    (0..places(dimensions)).map(|place| name_at(dimensions, place)).collect()
}

/// Leaves out the panels that there is no room for, and says so.
pub fn limit<T>(panels: &mut Vec<T>, notes: &mut Vec<String>) {
    if panels.len() > MOST_PANELS {
        notes.push(format!("The first {MOST_PANELS} of {} panels are shown.", panels.len()));
        panels.truncate(MOST_PANELS);
    }
}

/// Plots along a sweep.
pub struct Panels<'a> {
    pub along: &'a Dimension,
    /// The heading of each. A lone plot's is empty.
    pub names: Vec<&'a str>,
    /// The part of the sweep's width that is left free at each end.
    pub padding: f64,
}

impl Panels<'_> {
    /// The most steps that the upright axis has room for.
    pub fn steps(&self) -> f64 {
        if self.names.len() == 1 { 10.0 } else { 5.0 }
    }

    /// `fill` draws in each plot. It is given the panel's index, and where each point lies across.
    pub fn draw(
        &self,
        scene: &mut Scene,
        y: &Axis,
        mut fill: impl FnMut(&mut Scene, usize, Area, &[f64]),
    ) {
        const GAP: f64 = 44.0;
        let (across, height) = match self.names.len() {
            1 => (1, 380.0),
            2 | 3 => (1, 220.0),
            _ => (2, 190.0),
        };
        let left = MARGIN + y.label_width();
        let right = WIDTH - MARGIN - 8.0;
        let width = (right - left + GAP) / across as f64 - GAP;
        let (x, positions) = Axis::along(self.along, width, self.padding);
        let heading = TextStyle::HEADING.shrunk(&self.names, width, 13.0);
        for (row, names) in self.names.chunks(across).enumerate() {
            let top = scene.bottom + if names[0].is_empty() { 16.0 } else { 38.0 };
            for (column, name) in names.iter().enumerate() {
                let left = left + column as f64 * (width + GAP);
                let plot = Area { left, top, right: left + width, bottom: top + height };
                scene.text(
                    (left, top - 17.0),
                    Anchor::Start,
                    heading,
                    &heading.fitted(name, width),
                );
                y.draw_upright(scene, plot, column == 0);
                x.draw_level(scene, plot, false);
                let xs: Vec<f64> = positions.iter().map(|&position| x.x(position, plot)).collect();
                fill(scene, row * across + column, plot, &xs);
            }
            scene.bottom = top + height + TICKS_BELOW;
        }
        name_below(scene, (left, right), &name_of(self.along));
    }
}
