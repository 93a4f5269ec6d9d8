//! Turning each row's random word into a draw, or into NaN where its arguments are impossible.
//!
//! A row has the same word wherever a loop has packed it.

use super::frame::Frame;
use super::routine::Operation;
use crate::base::block::{BLOCK, Buffer};
use crate::base::bounds::Bounds;
use crate::base::rational::MOST_WHOLE;
use crate::base::simd::{update, update_with, update_with_two, vectorized};
use crate::expr::tree::{Draw, Expr};
use crate::random::{
    BlockId, Counts, Decision, Key, MOST_NARROW, Rolls, binomial_chances, exponential,
    poisson_chances, standard_normals, unit, whole_between, whole_in_wide_range,
};

/// The limit on a `binomial`'s trials and a `poisson`'s mean. Where they vary a table may be built
/// for every row, so it must stay small.
pub const MOST_TRIALS: f64 = 1e6;

/// An `int` whose ends lie within these bounds needs only one random word.
const NARROW: Bounds = Bounds { low: -MOST_NARROW / 2.0, high: MOST_NARROW / 2.0 };
/// How many values the top of a word has.
const TOPS: f64 = 65_536.0;

/// Working memory for draws.
#[derive(Default)]
pub(super) struct Roller {
    words: Option<Buffer<u64>>,
    rolls: Box<Rolls>,
    tops: Vec<u16>,
    binomials: Counts,
    poissons: Counts,
}

/// The rolls of a frame's rows, of which the top 16 bits nearly always settle a draw.
struct Picks<'a> {
    tops: &'a [u16],
    rolls: &'a Rolls,
    frame: &'a Frame,
}

impl Picks<'_> {
    fn word(&self, position: usize) -> u64 {
        self.rolls.word(self.frame.row(position))
    }
}

impl Roller {
    pub fn roll(
        &mut self,
        expr: &Expr,
        draw: &Draw,
        (block, decision, round): (BlockId, Decision, u32),
        Operation { inputs, outputs, .. }: &Operation,
        frame: &mut Frame,
    ) {
        let key = block.key(decision, round);
        if *draw == Draw::Chance {
            return frame.write(outputs[0], |frame, out| {
                let picks = picks(self.rolls.redraw(key), frame, &mut self.tops);
                match expr.parts()[0].as_constant() {
                    Some(chance) => fixed_chance(chance, &picks, out),
                    None => varying_chance(frame.get(inputs[0]), &picks, out),
                }
            });
        }
        frame.write(outputs[0], |frame, out| {
            let arguments: Vec<&[f64]> = inputs.iter().map(|&input| frame.get(input)).collect();
            match draw {
                Draw::Table(table) if frame.rows.is_empty() => {
                    table.pick_all(self.rolls.redraw(key), out)
                }
                Draw::Table(_)
                | Draw::Tables(_)
                | Draw::Weighted
                | Draw::Binomial
                | Draw::Poisson => self.pick(draw, &arguments, key, frame, out),
                _ => {
                    let words = words(key, frame, self.words.get_or_insert_default());
                    transform(draw, &arguments, words, out);
                    if *draw == Draw::Int && !expr.bounds.is_within(NARROW) {
                        let more = block.key(decision.of("low bits"), round);
                        roll_wide_ranges(&arguments, words, more, frame, out);
                    }
                }
            }
        });
    }

    /// With constant arguments most of these draws become tables, so all take their words as a table
    /// does, to give the same picks.
    fn pick(
        &mut self,
        draw: &Draw,
        arguments: &[&[f64]],
        key: Key,
        frame: &Frame,
        out: &mut [f64],
    ) {
        let picks = picks(self.rolls.redraw(key), frame, &mut self.tops);
        if *draw == Draw::Weighted {
            return weighted(arguments, &picks, out);
        }
        for (position, (out, &top)) in out.iter_mut().zip(picks.tops).enumerate() {
            let word = || picks.word(position);
            let argument = |index: usize| arguments[index][position];
            *out = match draw {
                Draw::Table(table) => table.pick_from(top, word),
                Draw::Tables(tables) => tables[argument(0) as usize].pick_from(top, word).into(),
                Draw::Binomial
                    if let (trials @ 0.0..=MOST_TRIALS, chance @ 0.0..=1.0) =
                        (argument(0), argument(1)) =>
                {
                    let chances = || binomial_chances(trials as u32, chance);
                    self.binomials.pick((trials as u32, chance), chances, top, word).into()
                }
                Draw::Poisson if let mean @ 0.0..=MOST_TRIALS = argument(0) => {
                    self.poissons.pick((0, mean), || poisson_chances(mean), top, word).into()
                }
                _ => f64::NAN,
            };
        }
    }
}

fn picks<'a>(rolls: &'a Rolls, frame: &'a Frame, packed: &'a mut Vec<u16>) -> Picks<'a> {
    let all = rolls.tops();
    if frame.rows.is_empty() {
        return Picks { tops: &all[..frame.len], rolls, frame };
    }
    packed.clear();
    packed.extend(frame.rows.iter().map(|&row| all[usize::from(row) % BLOCK]));
    Picks { tops: packed, rolls, frame }
}

fn words<'a>(key: Key, frame: &Frame, words: &'a mut [u64]) -> &'a [u64] {
    key.fill(words);
    // The rows are in order, so none is overwritten before it is read.
    for (position, &row) in frame.rows.iter().enumerate() {
        words[position] = words[usize::from(row)];
    }
    &words[..frame.len]
}

fn fixed_chance(chance: f64, picks: &Picks, out: &mut [f32]) {
    #[inline(always)]
    fn below(edge: u16, tops: &[u16], out: &mut [f32]) -> bool {
        let mut is_open = false;
        for (out, &top) in out.iter_mut().zip(tops) {
            *out = if top < edge { 1.0 } else { 0.0 };
            is_open |= top == edge;
        }
        is_open
    }
    let edge = (chance * TOPS) as u16;
    if !(0.0..=1.0).contains(&chance) {
        out.fill(f32::NAN);
    } else if vectorized!(below(edge, picks.tops, out)) {
        for (position, _) in picks.tops.iter().enumerate().filter(|(_, top)| **top == edge) {
            out[position] = (unit(picks.word(position)) < chance).into();
        }
    }
}

fn varying_chance(chances: &[f64], picks: &Picks, out: &mut [f32]) {
    /// A top leaves it open only if the chance lies among the words that start with it.
    #[inline(always)]
    fn is_open(chance: f64, top: u16) -> bool {
        let past = chance * TOPS - f64::from(top);
        (0.0 < past) & (past < 1.0)
    }
    #[inline(always)]
    fn settle(chances: &[f64], tops: &[u16], out: &mut [f32]) -> bool {
        let mut is_any_open = false;
        for ((out, &chance), &top) in out.iter_mut().zip(chances).zip(tops) {
            let holds = if f64::from(top) < chance * TOPS { 1.0 } else { 0.0 };
            *out = if (0.0..=1.0).contains(&chance) { holds } else { f32::NAN };
            is_any_open |= is_open(chance, top);
        }
        is_any_open
    }
    if vectorized!(settle(chances, picks.tops, out)) {
        for (position, (&chance, &top)) in chances.iter().zip(picks.tops).enumerate() {
            if is_open(chance, top) {
                out[position] = (unit(picks.word(position)) < chance).into();
            }
        }
    }
}

/// Picks by weights that differ from row to row, and so are not worth a table.
fn weighted(weights: &[&[f64]], picks: &Picks, out: &mut [f64]) {
    let mut columns = [[0.0; BLOCK]; 4];
    let [total, target, so_far, nearest] = columns.each_mut().map(|own| &mut own[..out.len()]);
    for weight in weights {
        update_with(
            total,
            weight,
            |sum, weight| if weight < 0.0 { f64::NAN } else { sum + weight },
        );
    }
    update_with_two(target, total, picks.tops, |_, total, top| {
        (f64::from(top) + 0.5) / TOPS * total
    });
    update_with(
        out,
        total,
        |_, total| if total > 0.0 && total.is_finite() { 0.0 } else { f64::NAN },
    );
    nearest.fill(f64::INFINITY);
    for weight in &weights[..weights.len() - 1] {
        update_with(so_far, weight, |sum, weight| sum + weight);
        update_with_two(out, so_far, target, |index, edge, target| {
            index + f64::from(edge <= target)
        });
        update_with_two(nearest, so_far, target, |least, edge, target| {
            let distance = (edge - target).abs();
            if distance < least { distance } else { least }
        });
    }
    // A row whose top lies on an edge is picked again from its whole word.
    for (position, out) in out.iter_mut().enumerate() {
        if nearest[position] * TOPS < total[position] && !out.is_nan() {
            let target = unit(picks.word(position)) * total[position];
            let edges = weights.iter().scan(0.0, |sum, weight| {
                *sum += weight[position];
                Some(*sum)
            });
            *out = edges.take(weights.len() - 1).filter(|edge| *edge <= target).count() as f64;
        }
    }
}

/// The draws that are a function of a whole word.
fn transform(draw: &Draw, arguments: &[&[f64]], words: &[u64], out: &mut [f64]) {
    #[inline(always)]
    fn each(
        arguments: &[&[f64]],
        words: &[u64],
        out: &mut [f64],
        f: impl Fn(f64, f64, u64) -> f64 + Copy + 'static,
    ) {
        out.copy_from_slice(arguments[0]);
        update_with_two(out, arguments[arguments.len() - 1], words, f);
    }
    #[inline(always)]
    fn only_if(possible: bool, value: f64) -> f64 {
        if possible { value } else { f64::NAN }
    }

    match draw {
        Draw::Int => {
            each(arguments, words, out, |a, b, word| only_if(a <= b, whole_between(a, b, word)))
        }
        Draw::Uniform => each(arguments, words, out, |a, b, word| {
            only_if(a <= b, (a + unit(word) * (b - a)).min(b))
        }),
        Draw::Normal => {
            standard_normals(words, out);
            update_with_two(out, arguments[0], arguments[1], |z, mean, sd| {
                only_if(sd >= 0.0, mean + sd * z)
            });
        }
        Draw::Exponential => each(arguments, words, out, |mean, _, word| {
            only_if(mean >= 0.0, mean * exponential(word))
        }),
        Draw::Geometric => {
            update_with(out, words, |_, word| exponential(word));
            // The logarithm is slow, and the chance is mostly the same in every row.
            let (mut known, mut hazard) = (f64::NAN, f64::NAN);
            for (out, &chance) in out.iter_mut().zip(arguments[0]) {
                if chance != known {
                    (known, hazard) = (chance, only_if(chance > 0.0, -libm::log1p(-chance)));
                }
                *out /= hazard;
            }
            update(out, |misses| misses.floor() + 1.0);
        }
        Draw::Density(density) => {
            update_with(out, words, |_, word| unit(word));
            density.quantiles(out);
        }
        _ => unreachable!("the others are picked by the tops of their words"),
    }
}

/// Draws an `int` again in the rows where its range is too wide for one word to be fair.
fn roll_wide_ranges(
    ends: &[&[f64]],
    high_words: &[u64],
    more: Key,
    frame: &Frame,
    out: &mut [f64],
) {
    let mut low_words = Buffer::default();
    let is_wide = |row: usize| ends[1][row] - ends[0][row] > MOST_NARROW;
    if (0..out.len()).any(is_wide) {
        words(more, frame, &mut low_words);
    }
    for (row, out) in out.iter_mut().enumerate() {
        let (low, high) = (ends[0][row], ends[1][row]);
        if low.abs().max(high.abs()) > MOST_WHOLE {
            *out = f64::NAN;
        } else if is_wide(row) {
            *out = whole_in_wide_range(low, high, [high_words[row], low_words[row]]);
        }
    }
}
