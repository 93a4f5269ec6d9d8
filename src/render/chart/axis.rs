//! Scales, with ticks at round values.

use super::scene::{Anchor, Area, GRID, QUIET, Scene, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::base::number::{decimals_for, power_of_ten, round_step};
use crate::findings::digits::Unit;

#[derive(Clone)]
pub struct Axis {
    ends: Bounds,
    is_log: bool,
    ticks: Vec<(f64, String)>,
}

impl Axis {
    /// About as many ticks as their labels leave room for in `length`, none closer than `least_step`.
    pub fn linear(ends: Bounds, unit: Unit, length: f64, least_step: f64) -> Self {
        let with = |most_ticks: f64| {
            let step = round_step((ends.width() / most_ticks).max(least_step));
            let first = (ends.low / step - 1e-9).ceil();
            let values = (0..50)
                .map(|index| (first + f64::from(index)) * step)
                .take_while(|value| *value <= ends.high + step * 1e-9);
            values
                .map(|value| (value, unit.write(value, decimals_for(step, 1).max(0))))
                .collect::<Vec<_>>()
        };
        let fits = |ticks: &Vec<(f64, String)>| {
            ticks.iter().all(|(_, label)| {
                (TextStyle::TICK.width(label) + 14.0) * ticks.len() as f64 <= length
            })
        };
        let most = if least_step > 0.0 && ends.width() <= 22.0 * least_step { 22 } else { 13 };
        let ticks = (2..=most).rev().map(|most| with(f64::from(most))).find(fits);
        Self { ends, is_log: false, ticks: ticks.unwrap_or_else(|| with(2.0)) }
    }

    /// An axis that holds all of `values` and ends at ticks, with at most `most_steps` between them.
    pub fn holding(
        values: impl Iterator<Item = f64>,
        unit: Unit,
        is_log: bool,
        most_steps: f64,
    ) -> Self {
        let values: Vec<f64> =
            values.filter(|value| value.abs() < 1e300 && (*value > 0.0 || !is_log)).collect();
        let mut core = if values.is_empty() { Bounds::new(0.1, 1) } else { Bounds::around(values) };
        if is_log {
            let powers = core.map(libm::log10);
            let first = powers.low.floor() as i32;
            let last = powers.high.floor() as i32 + 1;
            let stride = (f64::from(last - first) / most_steps).ceil() as usize;
            let ticks = (first..=last)
                .step_by(stride)
                .map(power_of_ten)
                .map(|value| (value, unit.exact(value)));
            return Self {
                ends: Bounds::new(power_of_ten(first), power_of_ten(last)),
                is_log,
                ticks: ticks.collect(),
            };
        }
        // An axis that nearly reaches zero would mislead by leaving it out.
        if core.width() <= core.high.abs() * 1e-9
            || core.low.abs().min(core.high.abs()) < core.width()
        {
            core = core.union(Bounds::exactly(0.0));
        }
        let step = round_step(if core.width() > 0.0 { core.width() / most_steps } else { 1.0 });
        let first = (core.low / step + 1e-9).floor();
        let last = (core.high / step - 1e-9).ceil();
        let tick = |index| {
            let value = (first + f64::from(index)) * step;
            (value, unit.write(value, decimals_for(step, 1).max(0)))
        };
        let ticks: Vec<_> = (0..=((last - first) as u32).max(1)).map(tick).collect();
        Self { ends: Bounds::around(ticks.iter().map(|(value, _)| *value)), is_log, ticks }
    }

    /// Names at 0, 1, 2 and so on, as many of them as have room in `length`.
    pub fn of_names(names: &[String], length: f64) -> Self {
        let widest =
            names.iter().map(|name| TextStyle::TICK.width(name)).fold(0.0, f64::max).min(110.0);
        let slot = length / names.len() as f64;
        let stride = if slot >= 56.0 { 1.0 } else { ((widest + 8.0) / slot).ceil() };
        let tick = |(index, name): (usize, &String)| {
            (index as f64, TextStyle::TICK.fitted(name, slot * stride - 4.0))
        };
        let ticks = names.iter().enumerate().step_by(stride as usize).map(tick).collect();
        Self { ends: Bounds::new(-0.5, names.len() as f64 - 0.5), is_log: false, ticks }
    }

    /// An axis in percent that holds all of `shares`, with at most `most_steps` between its ticks.
    pub fn of_shares(shares: impl Iterator<Item = f64>, is_log: bool, most_steps: f64) -> Self {
        let Bounds { low, high } = Bounds::around(shares.filter(|share| *share > 0.0))
            .map(|share| share.clamp(1e-15, 1.0));
        let values: Vec<f64> = if is_log {
            // The least share still gets a bar that can be seen.
            let first = libm::log10(low / 1.5).floor() as i32;
            let last = (libm::log10(high) - 1e-9).ceil() as i32;
            let stride = (f64::from(last - first) / most_steps).ceil() as i32;
            (0..=(last - first + stride - 1) / stride)
                .rev()
                .map(|step| power_of_ten(last - step * stride))
                .collect()
        } else {
            let step = round_step(high / most_steps);
            (0..=(high / step - 1e-9).ceil() as i32).map(|index| f64::from(index) * step).collect()
        };
        let label = |value: f64| {
            if is_log {
                Unit::Share.exact(value)
            } else {
                Unit::Share.write(value, decimals_for(values[1], 1))
            }
        };
        let ticks = values.iter().map(|&value| (value, label(value))).collect();
        Self { ends: Bounds::around(values), is_log, ticks }
    }

    pub fn ends(&self) -> Bounds {
        self.ends
    }

    /// How far along a value lies, from 0 to 1.
    fn fraction(&self, value: f64) -> f64 {
        let place = |value: f64| if self.is_log { libm::log(value) } else { value };
        (place(self.ends.clamp(value)) - place(self.ends.low))
            / (place(self.ends.high) - place(self.ends.low))
    }

    pub fn x(&self, value: f64, plot: Area) -> f64 {
        plot.left + self.fraction(value) * (plot.right - plot.left)
    }

    pub fn y(&self, value: f64, plot: Area) -> f64 {
        plot.bottom - self.fraction(value) * (plot.bottom - plot.top)
    }

    /// The room that its labels need to the left of a plot.
    pub fn label_width(&self) -> f64 {
        self.ticks.iter().map(|(_, label)| TextStyle::TICK.width(label)).fold(0.0, f64::max) + 8.0
    }

    pub fn draw_upright(&self, scene: &mut Scene, plot: Area, with_labels: bool) {
        for (value, label) in &self.ticks {
            let y = self.y(*value, plot);
            scene.line((plot.left, y), (plot.right, y), 1.0, GRID);
            if with_labels {
                scene.text((plot.left - 8.0, y + 1.0), Anchor::End, TextStyle::TICK, label);
            }
        }
    }

    pub fn draw_level(&self, scene: &mut Scene, plot: Area, with_grid: bool) {
        for (value, label) in &self.ticks {
            let x = self.x(*value, plot);
            if with_grid {
                scene.line((x, plot.top), (x, plot.bottom), 1.0, GRID);
            }
            scene.line((x, plot.bottom), (x, plot.bottom + 4.0), 1.0, QUIET);
            // A long label at the end would run off the page.
            let x = x.min(WIDTH - 4.0 - TextStyle::TICK.width(label) / 2.0);
            scene.text((x, plot.bottom + 16.0), Anchor::Middle, TextStyle::TICK, label);
        }
        scene.line((plot.left, plot.bottom), (plot.right, plot.bottom), 1.0, QUIET);
    }
}

/// Writes an axis's name under the plots, centred between `left` and `right`.
pub fn name_below(scene: &mut Scene, (left, right): (f64, f64), name: &str) {
    scene.text(
        (left.midpoint(right), scene.bottom + 12.0),
        Anchor::Middle,
        TextStyle::LABEL,
        &TextStyle::LABEL.fitted(name, right - left),
    );
    scene.bottom += 24.0;
}
