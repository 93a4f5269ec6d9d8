//! What a mod adds, breaks or takes away, so that no pawn is ever generated with it.

use std::collections::HashSet;

use itertools::Itertools;

use super::reach::{self, Reach};
use super::side::Side;
use super::why;
use crate::base::names::first_few;
use crate::games::rimworld::defs::Backstory;
use crate::model::audit::Never;
use crate::model::problem::{Problem, ProblemKind};

/// Each type of def that is listed, and what a report calls it.
const LISTED: [(&str, &str); 4] = [
    ("BackstoryDef", "backstory"),
    ("TraitDef", "trait"),
    ("XenotypeDef", "xenotype"),
    ("GeneDef", "gene"),
];

pub fn list(without: &Side, after: &Side, mods: &[String]) -> Vec<Never> {
    let (was, is) = (reach::of(without), reach::of(after));
    let mut all = Vec::new();
    for (table, what) in LISTED {
        let never = |name: &str, degree, why: &str| Never {
            what: if Option::is_some(&degree) { "degree" } else { what }.to_owned(),
            def: name.to_owned(),
            degree,
            why: why.to_owned(),
            spot: after
                .new_spot_of(without, &[table], name)
                .or_else(|| after.spot_of(&[table], name)),
        };
        let written = &after.reading().written;
        let lost = written.lost().filter(|(own, ..)| *own == table).map(|(_, name, _)| name);
        let lost: Vec<Never> =
            lost.map(|name| never(name, None, "The game drops it as it loads.")).collect();
        let dropped: HashSet<&str> = lost.iter().map(|own| own.def.as_str()).collect();
        let gone = names_in(&was, table).filter(|name| written.get(table, name).is_none());
        let gone = gone.filter(|name| !dropped.contains(name));
        all.extend(gone.map(|name| never(name, None, "The mod removes it.")).collect_vec());
        all.extend(
            lost.into_iter()
                .filter(|own| own.spot.as_ref().is_some_and(|at| mods.contains(&at.owner))),
        );

        let of_table = is.iter().filter(|((own, ..), _)| *own == table);
        for (name, degrees) in &of_table.chunk_by(|((_, name, _), _)| *name) {
            let degrees = degrees.collect_vec();
            let is_news = |key| was.get(key).is_none_or(Option::is_none);
            let unseen = degrees.iter().filter_map(|(key, why)| Some((*key, why.as_ref()?)));
            let unseen = unseen.collect_vec();
            let is_whole =
                unseen.len() == degrees.len() && unseen.iter().map(|(_, why)| why).all_equal();
            let code = match after.nodes().named_for_code.contains(name) {
                true => " XML that is meant for a mod's code names it, so that code may give it.",
                false => "",
            };
            let news = unseen.into_iter().filter(|(key, _)| is_news(*key));
            for ((.., degree), why) in news.take(if is_whole { 1 } else { usize::MAX }) {
                let degree = degree.filter(|_| !is_whole).map(|(_, degree)| degree);
                all.push(never(name, degree, &format!("{why}{code}")));
            }
        }
    }
    all.extend(removed_degrees(after, &was));
    all
}

/// The mod's backstories whose categories no filter names. They escape the list above only because a
/// few kinds, such as Ideology's miners, take any backstory at all.
pub fn strays(without: &Side, after: &Side) -> Vec<Problem> {
    let defs = after.defs();
    let named = why::categories_in_filters(defs);
    let stray = |(index, (name, story)): (usize, (&String, &Backstory))| {
        let categories = &story.spawn_categories;
        let was = without.defs().backstories.get(name).map(|own| &own.spawn_categories);
        if was == Some(categories)
            || categories.is_empty()
            || categories.iter().any(|own| named.contains(own.as_str()))
            || reach::is_given_outside_kinds(after, name, story)
        {
            return None;
        }
        let offered =
            after.meetings.iter().filter(|(_, own)| own.stories.get(&index) == Some(&None));
        let kinds = offered.map(|(met, _)| &met.kind).unique().collect_vec();
        let takes_any = |kind: &&String| {
            let kind = &defs.kinds[*kind];
            let mut filters = kind.backstory_filters.iter().chain(&kind.backstory_filters_override);
            filters.any(|filter| filter.matches(story))
        };
        if kinds.is_empty() || !kinds.iter().all(takes_any) {
            return None;
        }
        let message = format!(
            "{} So only {}, whose filters name no category for its slot, can have it.",
            why::not_offered(story, &named),
            first_few(&kinds, 4)
        );
        let problem = Problem::warning(ProblemKind::NeverSeen, message).about(name);
        let problem = problem.fix("Give it a category that is in use. Letter case counts.");
        Some(problem.at(after.spot_of(&["BackstoryDef"], name)?))
    };
    defs.backstories.iter().enumerate().filter_map(stray).collect()
}

fn names_in<'a>(reach: &'a Reach, table: &'a str) -> impl Iterator<Item = &'a str> {
    reach.keys().filter(move |(own, ..)| *own == table).map(|(_, name, _)| *name).dedup()
}

/// The degrees that came up without the mod, and that their traits no longer have.
fn removed_degrees(after: &Side, was: &Reach) -> Vec<Never> {
    let came_up = was.iter().filter(|(_, why)| why.is_none());
    let removed = came_up.filter_map(|((_, name, degree), _)| {
        let (_, degree) = (*degree)?;
        let is_gone =
            after.defs().traits.get(*name)?.degree_datas.iter().all(|own| own.degree != degree);
        is_gone.then(|| Never {
            what: "degree".to_owned(),
            def: (*name).to_owned(),
            degree: Some(degree),
            why: "The mod removes it.".to_owned(),
            spot: after.spot_of(&["TraitDef"], name),
        })
    });
    removed.collect()
}
