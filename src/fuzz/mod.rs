//! Fuzz targets. For any text, our own parsers must not panic or give a result that breaks their promises.
//!
//! The targets in `fuzz/` call these, and so do the tests below.

mod custom;

pub use custom::scenario;

use crate::base::block::{BLOCK, Block, Columns, Type, Values};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::source::{Source, Text};
use crate::expr::{Evaluator, Expr, Measure, Quantity, Rows, Scale, Scope, Statistic};
use crate::games::MODELS;
use crate::model::GameLoader;
use crate::random::BlockId;
use crate::sampler::Query;
use crate::scenario::{Setting, Setup};
use crate::stats::ClaimedRange;
use crate::xml;

/// The value, if there is one. An error is checked to have a message.
fn printable<T>(result: Result<T>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

fn assert_fits(value: f64, expr: &Expr) {
    assert!(expr.bounds.contains(value), "{value} is outside {:?}", expr.bounds);
    assert!(expr.ty == Type::Real || value.fract() == 0.0, "{value} is not whole");
    let has_name = expr.ty.is_number() || Query::domain(expr).contains(value);
    assert!(has_name, "{value} stands for no {}", expr.ty.name());
}

/// The text is tried alone, as a measure, and as a column of a scenario with functions, lists and a table.
pub fn expression(text: &str) {
    custom::column(text);
    let text = Text::standalone("input", text);
    let mut columns = Columns::default();
    if let Some(expr) = printable(Scope::column("x", &columns).compile(&text)) {
        let mut values = [0.0; BLOCK];
        Evaluator::default().evaluate(&expr, &Rows::default(), &mut values);
        values
            .into_iter()
            .filter(|value| value.is_finite())
            .for_each(|own| assert_fits(own, &expr));
    }
    columns.whole("gold", "", Bounds::new(0, 120));
    columns.category("outcome", "", ["map", "tech"].into_iter().collect());
    columns.set("traits", "", ["kind", "tough"].into_iter().collect());
    columns.group = Some(2);
    printable(Measure::compile(&text, &columns));
}

/// A second line is the claim's `within`.
pub fn claim(text: &str) {
    let mut lines = text.splitn(2, '\n').map(|line| Text::standalone("input", line));
    let is = lines.next().expect("there is a first line");
    let within = lines.next();
    let single = [Statistic::Chance, Statistic::Mean, Statistic::Min, Statistic::Range];
    let combined = [Scale::Percent, Scale::Points].map(Quantity::Combined);
    for quantity in single.map(Quantity::Single).into_iter().chain(combined) {
        for parse in [ClaimedRange::parse, ClaimedRange::parse_difference] {
            if let Some(claimed) = printable(parse(&is, within.as_ref(), quantity)) {
                assert!(claimed.span().low <= claimed.span().high, "the band is empty");
                assert!(!claimed.describe(quantity.scale(), false).contains("NaN"));
            }
        }
    }
}

pub fn xpath(text: &str) {
    const DEFS: &str = concat!(
        r#"<Defs><A Name="n"><defName>x</defName><v>3</v>"#,
        r#"<list><li>é</li><li k="6"/></list></A>"#,
        r#"<B><defName>y</defName></B></Defs>"#,
    );
    let root = xml::parse(&Source::new("defs", DEFS)).expect("it is well formed");
    let document = xml::Document::new(&root).expect("it is small");
    for item in printable(xml::xpath::select_within(100_000, &document, text)).into_iter().flatten()
    {
        item.string_value(&document);
    }
}

/// A request for a model's shortest runs, so that the time goes into its figures.
fn short_request(model: &str) -> &'static str {
    match model {
        "civ4.goody" => "turn=30",
        "rimworld.pawn" => "stage=adult",
        "rimworld.meditation" => "days=2",
        "rimworld.education" => "days=1",
        "rimworld.pregnancy" => "days=1",
        "rimworld.childhood" => "need=1",
        "civ4.research" => "beakers=10",
        "civ4.animal" => "moves=1",
        _ => "",
    }
}

/// The first line is a model's name, and each other is a `PATH=VALUE`.
pub fn overrides(text: &str) {
    thread_local!(static LOADER: GameLoader = GameLoader::default());
    let (name, lines) = text.split_once('\n').unwrap_or(("", text));
    let named = MODELS.into_iter().find(|model| model.name == name && !model.is_custom);
    let model = named.unwrap_or(MODELS[0]);
    let settings = |lines: &str| {
        lines
            .lines()
            .map(|line| Setting::parse(&Text::standalone("input", line)))
            .collect::<Result<Vec<_>>>()
    };
    let Some((set, request)) =
        printable(settings(lines)).zip(printable(settings(short_request(model.name))))
    else {
        return;
    };
    let setup = Setup { set, request, ..Setup::default() };
    let Some(prepared) = printable(LOADER.with(|loader| model.prepare(&setup, loader))) else {
        return;
    };

    let columns = &prepared.built.columns;
    let mut block = Block {
        columns: columns.iter().map(|(_, column)| Values::zeroed(&column.ty)).collect(),
        ..Block::default()
    };
    if printable(prepared.built.model.generator().fill(BlockId::default(), &mut block)).is_some() {
        for (id, column) in columns.iter().filter(|(_, column)| column.ty.is_number()) {
            for row in (0..BLOCK).step_by(16).filter(|row| !block.failed.contains(row)) {
                let value = block.columns[id.0].json(&Type::Real, row).as_f64();
                assert!(
                    value.is_some_and(|value| column.bounds.contains(value)),
                    "{value:?} is outside the bounds of {}",
                    column.name
                );
            }
        }
    }
}

#[cfg(test)]
mod tests;
