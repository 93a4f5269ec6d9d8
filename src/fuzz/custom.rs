//! Holding a custom scenario's columns to their bounds, and their samples to their exact answers.

use std::time::{Duration, Instant};

use super::{assert_fits, printable};
use crate::base::block::{BLOCK, Type};
use crate::base::progress::Progress;
use crate::base::source::Text;
use crate::base::threads::Threads;
use crate::expr::Expr;
use crate::model::GameLoader;
use crate::sampler::{Budget, ExactDistribution, Outcomes, Program, Query, Sampler};
use crate::scenario::{Scenario, Setup};
use crate::study::Context;

/// What every text can read.
const HEAD: &str = r#"
model = "custom"
request = { costs = [3, 1, 2], odds = { common = 3, rare = 1 } }
data.units = { axe = { power = 5, cost = 2.5 }, bow = { power = 3, cost = 1 } }
"#;

/// What an expression can read besides. Its own column follows.
const AROUND: &str = r#"
[functions]
"best_of(xs)" = "sum(highest(2, xs))"
"attack(bonus)" = ["roll = int(1, 4)", "hits = roll + bonus >= 4"]

[functions."explode(sides)"]
start = { total = 0 }
step = ["roll = int(1, sides)", "total = total + roll"]
until = "roll < sides"
cap = 4

[columns]
n = "int(0, 3)"
rolls = "dice(3, 3)"
kept = "[roll for roll in rolls if roll > n]"
"#;

const BUDGET: Budget = Budget { at_once: 2_000, in_all: 20_000 };
/// A long list has a column for each entry, and the last few stand for the rest.
const MOST_COLUMNS: usize = 4;

/// A loop that never ends may rightly run for long. So it is cancelled, and only work that
/// ignores that hangs.
const PATIENCE: Duration = Duration::from_secs(1);

struct Deadline(Instant);

impl Progress for Deadline {
    fn is_cancelled(&self) -> bool {
        Instant::now() > self.0
    }
}

/// `None` if the text is refused as a column.
pub(super) fn column(text: &str) -> Option<()> {
    check(&format!("{AROUND}x = {}", toml::Value::from(text)), 2)
}

/// The text is a scenario's `[functions]`, `[repeat]` and `[columns]`.
pub fn scenario(text: &str) {
    // Other keys could name files.
    let is_allowed = |key: &String| ["functions", "repeat", "columns", "group"].contains(&&**key);
    if text.parse::<toml::Table>().is_ok_and(|table| table.keys().all(is_allowed)) {
        check(text, MOST_COLUMNS);
    }
}

/// Checks the last `columns` of the scenario, if it is sound.
pub(super) fn check(sections: &str, columns: usize) -> Option<()> {
    let scenario = printable(Scenario::from_toml(&format!("{HEAD}{sections}")))?;
    let deadline = Deadline(Instant::now() + PATIENCE);
    let (loader, sampler) = (GameLoader::default(), Sampler::new(Threads::default(), &deadline));
    let context = printable(Context::new(&scenario, &loader, &sampler))?;
    let program = printable(context.prepare(&Setup::default()))?.program;
    // A name that is not known leaves its column out, and is an error only once that is read.
    if !scenario
        .columns
        .iter()
        .all(|(name, _)| program.columns.all_names().any(|own| own == name.value))
    {
        return None;
    }
    for (id, column) in program.columns.iter().skip(program.columns.len().saturating_sub(columns)) {
        let expr = Expr::column(id, &program.columns);
        let counted =
            if expr.ty.is_number() { expr.clone() } else { expr.clone().typed(Type::Whole) };
        let query = Query::new(Text::standalone("input", &column.name).with(counted), None, 2);
        check_column(&program, &sampler, &query, &expr);
    }
    Some(())
}

fn check_column(program: &Program, sampler: &Sampler, query: &Query, expr: &Expr) -> Option<()> {
    let samples = sampler.numbers_of(program, std::slice::from_ref(query), 0..BLOCK as u64);
    let mut samples = printable(samples).map_or(Vec::new(), |all| all.concat());
    samples.retain(|value| value.is_finite());
    samples.iter().for_each(|&value| assert_fits(value, expr));

    let exact = printable(ExactDistribution::of(program, query, BUDGET, sampler.progress))?;
    let [Outcomes { values, remainder, .. }] = &exact.groups[..] else {
        panic!("a query with no condition has {} groups", exact.groups.len());
    };
    let chances = values.iter().map(|(_, chance)| *chance).chain(remainder.map(|own| own.chance));
    let chances: Vec<f64> = chances.map(f64::from).collect();
    assert!(chances.iter().all(|chance| (0.0..=1.0 + 1e-9).contains(chance)), "{chances:?}");
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{chances:?} do not add up to one");

    // Bounds hold up to a loop's usual cap, and an exact answer may go past it.
    let bounds = expr.bounds.union(program.prospects.possible(expr));
    for (own, _) in values {
        assert!(bounds.contains(own.value), "the exact {} is outside {bounds:?}", own.value);
        assert!(expr.ty == Type::Real || own.value.fract() == 0.0, "{} is not whole", own.value);
    }
    let is_complete = exact.stop.is_none_or(|stop| !stop.is_noticeable()) && samples.len() == BLOCK;
    if is_complete
        && sampler
            .unfinished_in(program, 0, &program.stoppable_columns(None))
            .is_ok_and(|own| own.capped == 0)
    {
        let mut so_far = 0.0;
        for ((own, _), chance) in values.iter().zip(chances) {
            // Sums in another order may differ in their last digits.
            let noise = 1e-9 * own.value.abs() + own.error;
            let share = |limit: f64| {
                samples.iter().filter(|value| **value <= limit).count() as f64 / BLOCK as f64
            };
            // By the inequality of Dvoretzky, Kiefer and Wolfowitz, this is passed under once in 1e12 times.
            let margin = (15.0 / BLOCK as f64).sqrt();
            so_far += chance;
            assert!(
                share(own.value + noise) > so_far - margin,
                "too few samples are up to {}",
                own.value
            );
            let below = (own.value - noise).next_down();
            assert!(
                share(below) < so_far - chance + margin,
                "too many samples are below {}",
                own.value
            );
        }
    }
    Some(())
}
