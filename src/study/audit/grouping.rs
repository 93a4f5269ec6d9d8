//! Joining the changes that are alike across requests, and ranking them.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::measure::Measurement;
use crate::base::bounds::Bounds;
use crate::base::names::{as_label, lower_first};
use crate::expr::Statistic;
use crate::findings::{Change, Moved, Status};
use crate::model::Definition;
use crate::model::audit::{Member, Nouns, Probe, Stated, Survey};
use crate::stats::Estimate;
use crate::study::comparison::is_of;

/// A change that many defs bring about together names only so many.
const MOST_DEFS: usize = 12;

/// One change, with every probe whose own is not to be told from it.
struct Cluster<'a> {
    change: &'a Change,
    probes: Vec<&'a Probe>,
}

/// What the defs act on comes before what only follows from that, and the larger before the smaller.
pub fn changes(model: &Definition, survey: &Survey, measurements: &[Measurement]) -> Vec<Moved> {
    let mut clusters: IndexMap<(&str, bool), Vec<Cluster>> = IndexMap::new();
    for (probe, measurement) in survey.probes.iter().zip(measurements) {
        let is_listed = survey.is_listed(probe);
        for change in &measurement.changes {
            let of_measure = clusters.entry((&change.measure, is_listed)).or_default();
            match of_measure.iter_mut().find(|known| is_like(known.change, change)) {
                Some(known) => known.probes.push(probe),
                None => of_measure.push(Cluster { change, probes: vec![probe] }),
            }
        }
    }
    let sampled = clusters.into_values().flatten().map(|cluster| cluster.reported(model, survey));
    let mut all: Vec<Moved> = sampled.chain(survey.stated.iter().map(reported)).collect();
    all.sort_by(|a, b| {
        b.is_direct.cmp(&a.is_direct).then(b.change.size.abs().total_cmp(&a.change.size.abs()))
    });
    all
}

fn is_like(a: &Change, b: &Change) -> bool {
    let overlap = |a: Bounds, b: Bounds| a.low <= b.high && b.low <= a.high;
    a.status == b.status
        && a.size.is_sign_positive() == b.size.is_sign_positive()
        && a.base.value.is_some() == b.base.value.is_some()
        && overlap(a.base.interval, b.base.interval)
        && overlap(a.variant.interval, b.variant.interval)
}

impl Cluster<'_> {
    /// The figures are those of the first probe, which players meet most.
    fn reported(self, model: &Definition, survey: &Survey) -> Moved {
        let Self { change, probes } = self;
        let audience: IndexSet<&Member> = probes.iter().flat_map(|probe| &probe.audience).collect();
        let (who, beside) = who(&audience, survey);
        let family = change.column.split_once('.').map(|(family, _)| as_label(family));
        let family = family.unwrap_or_else(|| change.label.clone());
        let own = probes[0].model;
        Moved {
            who,
            beside,
            family: if own.name == model.name {
                family
            } else {
                format!("{}: {}", own.label, lower_first(&family))
            },
            defs: defs_behind(change, &probes),
            groups: audience.iter().filter_map(|own| own.group_def.clone()).unique().collect(),
            members: audience.iter().filter_map(|own| own.def.clone()).unique().collect(),
            is_direct: probes[0].causes.iter().any(|cause| is_of(&change.column, cause)),
            model: Some(own.name.to_owned()),
            request: probes[0].request.clone(),
            change: change.clone(),
        }
    }
}

/// The def whose share it is, and those that the mod has changed. If that def is itself new or
/// changed, the others have no part in it worth naming.
fn defs_behind(change: &Change, probes: &[&Probe]) -> Vec<String> {
    let is_changed = change.def.as_ref().is_some_and(|def| probes[0].defs.contains(def));
    let is_named = |probe: &Probe, def: &String| {
        let is_of_member = |own: &Member| [&own.group_def, &own.def].contains(&&Some(def.clone()));
        !is_changed || probe.audience.iter().any(is_of_member)
    };
    let changed = probes
        .iter()
        .flat_map(|probe| probe.defs.iter().take(MOST_DEFS).filter(|def| is_named(probe, def)));
    change.def.iter().chain(changed).unique().take(MOST_DEFS).cloned().collect()
}

/// Whom a change befalls: the first group, and what there is to add about it and the others.
fn who(audience: &IndexSet<&Member>, survey: &Survey) -> (String, Option<String>) {
    let mut groups: IndexMap<&str, Vec<&Member>> = IndexMap::new();
    for member in audience {
        groups.entry(&member.group).or_default().push(member);
    }
    let everyone: usize = survey.groups.values().sum();
    let Nouns { all, groups: of_groups, .. } = survey.nouns;
    let has_all_groups = groups.len() >= survey.groups.len();
    if audience.len() >= everyone && has_all_groups && groups.len() > 1 {
        return (format!("All {all}"), None);
    }
    if 2 * audience.len() > everyone && groups.len() > 3 {
        let some = if has_all_groups { "all".to_owned() } else { format!("{} of", groups.len()) };
        let beside = format!("in {some} {} {of_groups}", survey.groups.len());
        return (format!("Most {all}"), Some(beside));
    }
    let (first, members) = groups.first().expect("a probe has an audience");
    let of = survey.groups.get(*first).copied().unwrap_or(1);
    let share = match &members[..] {
        all if all.len() >= of => None,
        [Member { def: Some(only), .. }] => Some(only.clone()),
        some => Some(format!("{} of {of} {}", some.len(), survey.nouns.members)),
    };
    let others = match groups.len() - 1 {
        0 => None,
        1 | 2 => Some(format!("also {}", groups.keys().skip(1).join(" and "))),
        more => Some(format!("also {more} more {of_groups}")),
    };
    (
        (*first).to_owned(),
        share.into_iter().chain(others).reduce(|share, others| format!("{share}; {others}")),
    )
}

fn reported(stated: &Stated) -> Moved {
    let Stated { who, family, label, name, values, defs, shown_by } = stated;
    let exactly =
        |value: Option<f64>| value.map_or(Estimate::NONE, |own| Estimate::exact(own, 0)).into();
    // A share of the greater value ranks about as a share's Cohen's h does.
    let (status, size) = match *values {
        [Some(was), Some(is)] => (Status::Changed, (is - was) / is.abs().max(was.abs())),
        [None, _] => (Status::New, 0.5),
        [_, None] => (Status::Gone, -0.5),
    };
    Moved {
        who: who.clone(),
        beside: None,
        family: (*family).to_owned(),
        defs: defs.clone(),
        groups: Vec::new(),
        members: Vec::new(),
        is_direct: true,
        model: shown_by.as_ref().map(|(model, _)| model.name.to_owned()),
        request: shown_by.iter().flat_map(|(_, request)| request.clone()).collect(),
        change: Change {
            column: String::new(),
            measure: format!("{label}: {name}"),
            status,
            base: exactly(values[0]),
            variant: exactly(values[1]),
            difference: exactly(values[1].zip(values[0]).map(|(is, was)| is - was)),
            size,
            label: (*label).to_owned(),
            name: Some(name.clone()),
            def: None,
            statistic: Statistic::Mean,
            samples_are: String::new(),
        },
    }
}
