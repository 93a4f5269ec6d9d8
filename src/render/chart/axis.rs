//! Scales, with ticks at round values.

use super::colours::{GRID, QUIET};
use super::scene::{Anchor, Area, Scene, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::base::labels::capitalised;
use crate::base::number::{decimals_for, power_of_ten, round_step};
use crate::findings::digits::Unit;
use crate::findings::grid::Dimension;

/// The room that the labels of ticks take below a plot.
pub const TICKS_BELOW: f64 = 32.0;

#[derive(Clone)]
pub struct Axis {
    ends: Bounds,
    is_log: bool,
    ticks: Vec<(f64, String)>,
    style: TextStyle,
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
        let most = if least_step > 0.0 && ends.width() <= 22.0 * least_step { 22 } else { 13 };
        let ticks = (2..=most).rev().map(|most| with(f64::from(most))).find(|own| fit(own, length));
        Self {
            ends,
            is_log: false,
            ticks: ticks.unwrap_or_else(|| with(2.0)),
            style: TextStyle::TICK,
        }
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
        let is_whole = unit == Unit::Number && values.iter().all(|value| value.fract() == 0.0);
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
                style: TextStyle::TICK,
            };
        }
        // An axis that nearly reaches zero would mislead by leaving it out.
        if core.width() <= core.high.abs() * 1e-9
            || core.low.abs().min(core.high.abs()) < core.width()
        {
            core = core.union(Bounds::exactly(0.0));
        }
        let step = round_step(if core.width() > 0.0 { core.width() / most_steps } else { 1.0 });
        let step = if is_whole { step.max(1.0) } else { step };
        let first = (core.low / step + 1e-9).floor();
        let last = (core.high / step - 1e-9).ceil();
        let tick = |index| {
            let value = (first + f64::from(index)) * step;
            (value, unit.write(value, decimals_for(step, 1).max(0)))
        };
        let ticks: Vec<_> = (0..=((last - first) as u32).max(1)).map(tick).collect();
        Self {
            ends: Bounds::around(ticks.iter().map(|(value, _)| *value)),
            is_log,
            ticks,
            style: TextStyle::TICK,
        }
    }

    /// A sweep's axis in the unit in which it was swept, and where each of its values lies on it.
    /// `padding` is the part of its width that is added at each end.
    pub fn along(dimension: &Dimension, length: f64, padding: f64) -> (Self, Vec<f64>) {
        let Some(numbers) = dimension.numbers.as_ref().filter(|own| own.len() > 1) else {
            let places = (0..dimension.len()).map(|index| index as f64).collect();
            return (Self::of_names(&labels(dimension), length), places);
        };
        let span = Bounds::around(numbers.iter().copied());
        let ends =
            Bounds::new(span.low - span.width() * padding, span.high + span.width() * padding);
        let is_percent = dimension.unit.as_deref() == Some(Dimension::PERCENT);
        let unit = if is_percent { Unit::Percent } else { Unit::Number };
        let is_whole = !is_percent && numbers.iter().all(|number| number.fract() == 0.0);
        let mut axis = Self::linear(ends, unit, length, f64::from(is_whole));
        // A few values that are far enough apart are their own ticks.
        let own: Vec<_> = numbers.iter().copied().zip(labels(dimension)).collect();
        let gaps = numbers.windows(2).map(|pair| (pair[1] - pair[0]).abs() / ends.width() * length);
        let room = TextStyle::TICK.widest(own.iter().map(|(_, label)| label)) + 14.0;
        if is_whole && numbers.is_sorted() && gaps.fold(length, f64::min) >= room {
            axis.ticks = own;
        }
        (axis, numbers.clone())
    }

    /// Names at 0, 1, 2 and so on, as many of them as have room in `length`.
    pub fn of_names(names: &[String], length: f64) -> Self {
        let slot = length / names.len() as f64;
        let widest = TextStyle::TICK.widest(names).min(150.0);
        let stride = if slot >= 56.0 { 1.0 } else { ((widest + 8.0) / slot).ceil() };
        let room = slot * stride - 4.0;
        let style = TextStyle::TICK.shrunk(names, room, 11.0);
        let tick = |(index, name): (usize, &String)| (index as f64, style.fitted(name, room));
        let ticks = names.iter().enumerate().step_by(stride as usize).map(tick).collect();
        Self { ends: Bounds::new(-0.5, names.len() as f64 - 0.5), is_log: false, ticks, style }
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
        Self { ends: Bounds::around(values), is_log, ticks, style: TextStyle::TICK }
    }

    pub fn ends(&self) -> Bounds {
        self.ends
    }

    /// How far along a value lies, from 0 to 1.
    pub fn fraction(&self, value: f64) -> f64 {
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
            let x = x.min(WIDTH - 4.0 - self.style.width(label) / 2.0);
            scene.text((x, plot.bottom + 19.0), Anchor::Middle, self.style, label);
        }
        scene.line((plot.left, plot.bottom), (plot.right, plot.bottom), 1.0, QUIET);
    }
}

fn fit(ticks: &[(f64, String)], length: f64) -> bool {
    let widest = TextStyle::TICK.widest(ticks.iter().map(|(_, label)| label));
    (widest + 14.0) * ticks.len() as f64 <= length
}

pub fn labels(dimension: &Dimension) -> Vec<String> {
    (0..dimension.len()).map(|index| capitalised(dimension.label_at(index))).collect()
}

/// A dimension's label with its unit, unless the ticks carry that or the label says it.
pub fn name_of(dimension: &Dimension) -> String {
    let title = dimension.label.clone();
    match dimension.unit.as_deref() {
        Some(unit)
            if unit != Dimension::PERCENT
                && !title.to_lowercase().contains(&unit.to_lowercase()) =>
        {
            format!("{title} ({unit})")
        }
        _ => title,
    }
}

pub fn with_scale(name: &str, is_log: bool) -> String {
    format!("{name}{}", if is_log { " (log scale)" } else { "" })
}

/// Writes an axis's name under the plots, centred between `left` and `right`.
pub fn name_below(scene: &mut Scene, (left, right): (f64, f64), name: &str) {
    scene.text(
        (left.midpoint(right), scene.bottom + 14.0),
        Anchor::Middle,
        TextStyle::LABEL,
        &TextStyle::LABEL.fitted(name, right - left),
    );
    scene.bottom += 28.0;
}
