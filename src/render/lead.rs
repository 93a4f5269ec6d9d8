//! The ways from a result to the story of one of its samples.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::wording::Shares;
use crate::base::number::rounded;
use crate::findings::grid::full_labels;
use crate::findings::settings::plain_value;
use crate::findings::{Answer, BASE, Entry, Findings, Judgement, Series, ValueType};

/// A longer list would cost the page more than its chart does.
const MOST_LEADS: usize = 2_000;

/// Some samples of one run, under the name of their group.
pub struct Leads {
    pub name: Option<String>,
    pub run: Run,
    /// What a reader calls each, and how it is found.
    pub samples: Vec<(String, Sample)>,
}

/// Which of a scenario's runs is meant. It serialises as those fields of the task `explain`.
#[derive(Serialize)]
pub struct Run {
    variant: Option<String>,
    claim: Option<usize>,
    options: Point,
}

/// The options that hold a sweep at one of its points.
#[derive(Default, Serialize)]
struct Point {
    request: Vec<String>,
    set: Vec<String>,
    rules: Option<String>,
    group: Option<u64>,
}

/// It serialises as the `sample` of that task.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sample {
    Number(u64),
    Where(String),
}

impl Point {
    fn new(findings: &Findings, at: Option<&IndexMap<String, Value>>) -> Self {
        let mut point = Self::default();
        for swept in findings.sweep() {
            let Some(value) = at.and_then(|at| at.get(&swept.key)) else { continue };
            let setting = format!("{}={value}", swept.name);
            match swept.path.as_str() {
                "rules" => point.rules = Some(plain_value(value)),
                "group" => point.group = value.as_u64(),
                path if path == swept.name => point.set.push(setting),
                _ => point.request.push(setting),
            }
        }
        point
    }
}

pub fn of_counterexample(findings: &Findings, answer: &Answer, claim: &Judgement) -> Option<Leads> {
    // A cell of a table has a request of its own, which the claim's number does not give.
    let sample = claim.counterexample.filter(|_| claim.cell.is_none())?;
    let options = Point::new(findings, answer.at.as_ref());
    Some(Leads {
        name: None,
        run: Run { variant: None, claim: Some(claim.number), options },
        samples: vec![(format!("Sample {sample}"), Sample::Number(sample))],
    })
}

/// A sample for each value that a distribution shows, in each of its groups.
pub fn of_distribution(findings: &Findings, shown: &Shares) -> Vec<Leads> {
    let of_group = |group: &Series| {
        let lead =
            |row| (shown.value_label(row), Sample::Where(condition(findings, shown, group, row)));
        let mut samples: Vec<_> = shown.rows_in_order(&group.rows).into_iter().map(lead).collect();
        if let Some(summary) = group.summary.filter(|_| shown.bin_width.is_some()) {
            let ends = [
                ("least", summary.min, summary.min_sample),
                ("greatest", summary.max, summary.max_sample),
            ];
            samples.extend(ends.into_iter().filter_map(|(end, value, sample)| {
                Some((format!("The {end}: {}", rounded(value)), Sample::Number(sample?)))
            }));
        }
        let variant = Some(group.variant.as_deref().unwrap_or(BASE).to_owned());
        Leads {
            name: group
                .name
                .as_ref()
                .map(|_| full_labels(&shown.dimensions, group.place).join(", ")),
            run: Run { variant, claim: None, options: Point::new(findings, group.at.as_ref()) },
            samples,
        }
    };
    let mut room = MOST_LEADS;
    let has_room = |leads: &Leads| {
        let had_room = room > 0;
        room = room.saturating_sub(leads.samples.len());
        had_room
    };
    let all = shown.groups.iter().filter(|group| !group.rows.is_empty());
    all.map(of_group).take_while(has_room).collect()
}

/// The expression that holds for just the samples of one row.
fn condition(findings: &Findings, shown: &Shares, group: &Series, row: &Entry) -> String {
    let name = group.name.as_deref().unwrap_or_default();
    let of = match shown.of.trim().strip_suffix('*') {
        Some(family) => format!("{family}{name}"),
        None => shown.of.clone(),
    };
    let mut tests = vec![match &row.to {
        Some(to) if shown.ty == ValueType::Whole => {
            format!("({of}) >= {} and ({of}) <= {to}", row.value)
        }
        Some(to) => format!("({of}) >= {} and ({of}) < {to}", row.value),
        None => has_value(&of, shown.ty, &plain_value(&row.value)),
    }];
    tests.extend(shown.filter.iter().map(|filter| format!("({filter})")));
    if let (Some(by), Some(ty), false) = (&shown.by, shown.by_type, shown.is_by_case) {
        tests.push(has_value(by, ty, name));
    }
    let all = tests.join(" and ");
    let is_of_member = findings.basis.provenance.group.is_some() && !shown.is_of_group;
    if is_of_member { format!("any({all})") } else { all }
}

fn has_value(of: &str, ty: ValueType, value: &str) -> String {
    let name = if value.contains('\'') { format!("\"{value}\"") } else { format!("'{value}'") };
    match ty {
        ValueType::Flag | ValueType::Whole | ValueType::List => format!("({of}) == {value}"),
        // A row's value is written without the noise of arithmetic on floats.
        ValueType::Real => format!("abs(({of}) - ({value})) <= 1e-9 * abs({value})"),
        ValueType::Category => format!("({of}) == {name}"),
        ValueType::Set => format!("has({of}, {name})"),
    }
}
