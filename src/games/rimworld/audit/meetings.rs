//! The requests for pawns that the game makes in play.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::nodes::Nodes;
use crate::base::names::as_label;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::load::Reading;
use crate::games::rimworld::pawn::diagnosis::Meeting;
use crate::xml::Element;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Met {
    pub kind: String,
    pub faction: Option<String>,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// In a raid, a visit or a settlement, or guarding a caravan.
    InGroup,
    /// On the start screen.
    Starting,
    /// The same, where Biotech lets the player ask for one of the [`YOUNG_STAGES`].
    Young(&'static str),
    /// A trader, a leader, or a kind that only quests and code ask for.
    Alone,
    /// A kind of the players' faction that no start has, such as the man in black.
    Joining,
    /// Whom a quest gets if it asks for any member of a faction. It shows what can appear, but it is
    /// not how players know the kind.
    AnyMember,
}

/// Each stage that has backstories of its own, and what its pawns are called.
pub const YOUNG_STAGES: [(&str, &str); 2] = [("child", "Children"), ("baby", "Babies")];

impl Met {
    pub fn is_young(&self) -> bool {
        matches!(self.role, Role::Young(_))
    }

    pub fn meeting(&self) -> Meeting<'_> {
        let is_in_group = self.role == Role::InGroup;
        Meeting {
            kind: &self.kind,
            faction: self.faction.as_deref(),
            must_be_violent: is_in_group,
            xenotype_first: is_in_group,
            context: matches!(self.role, Role::Joining | Role::AnyMember).then_some("world"),
            stage: if let Role::Young(stage) = self.role { Some(stage) } else { None },
        }
    }
}

/// The players' own pawns come first, and in each faction the kinds that its groups weigh most.
pub fn all(reading: &Reading, nodes: &Nodes) -> Vec<Met> {
    let defs = &reading.figures;
    let mut all = IndexSet::new();
    let factions = defs.factions.iter().sorted_by_key(|(_, faction)| !faction.is_player);
    for (name, faction) in factions {
        let Some(def) = reading.written.get("FactionDef", name).map(|def| &def.element) else {
            continue;
        };
        let mut meet = |kind: &str, role| {
            all.insert(Met { kind: kind.to_owned(), faction: Some(name.clone()), role });
        };
        let options = weights(def, &["options"]);
        let fighters = weights(def, &["options", "guards"]);
        for (kind, _) in fighters.iter().sorted_by(|a, b| b.1.total_cmp(a.1)) {
            meet(kind, Role::InGroup);
        }
        let basic = faction.basic_member_kind.as_deref();
        if let Some(kind) = basic.filter(|_| faction.is_player) {
            meet(kind, Role::Starting);
            for (stage, _) in YOUNG_STAGES.into_iter().filter(|_| has_biotech(reading)) {
                meet(kind, Role::Young(stage));
            }
        }
        for kind in weights(def, &["traders"]).into_keys().chain(leaders(defs, def)) {
            meet(kind, Role::Alone);
        }
        // A faction with no kinds of its own still lends its backstories to those that quests name.
        let stand_in = faction.humanlike_faction.then(|| basic.unwrap_or("Colonist"));
        for kind in options.keys().copied().chain(stand_in.filter(|_| options.is_empty())) {
            meet(kind, Role::AnyMember);
        }
    }
    let listed = all.iter().filter(|met| met.role != Role::AnyMember).map(|met| met.kind.clone());
    let listed: HashSet<String> = listed.collect();
    for (name, kind) in defs.kinds.iter().filter(|(name, _)| !listed.contains(*name)) {
        let faction =
            kind.default_faction_def.clone().filter(|own| defs.factions.contains_key(own));
        let role = match faction.as_ref().is_some_and(|own| defs.factions[own].is_player) {
            true if nodes.in_scenarios.contains(name) => Role::Starting,
            true => Role::Joining,
            false => Role::Alone,
        };
        let met = |role| Met { kind: name.clone(), faction: faction.clone(), role };
        all.insert(met(role));
        // Away from the start screen, its own xenotypes come up.
        all.extend((role == Role::Starting).then(|| met(Role::AnyMember)));
    }
    all.into_iter().filter(|met| is_humanlike(defs, &met.kind)).collect()
}

pub fn has_biotech(reading: &Reading) -> bool {
    reading.packs.iter().any(|pack| pack.is_official && pack.name == "Biotech")
}

pub fn is_humanlike(defs: &Defs, kind: &str) -> bool {
    defs.kinds.get(kind).is_some_and(|kind| defs.is_humanlike(kind))
}

pub fn entries<'a>(record: &'a Element, list: &str) -> impl Iterator<Item = &'a Element> {
    record.field(list).into_iter().flat_map(|list| &list.children)
}

/// The kinds in some lists of all a faction's groups, each with the sum of its weights.
pub fn weights<'a>(faction: &'a Element, lists: &[&str]) -> IndexMap<&'a str, f64> {
    let mut weights = IndexMap::new();
    for (maker, list) in entries(faction, "pawnGroupMakers").cartesian_product(lists) {
        for entry in entries(maker, list) {
            *weights.entry(entry.name.as_str()).or_default() += entry.text.parse().unwrap_or(0.0);
        }
    }
    weights.retain(|_, weight| *weight > 0.0);
    weights
}

/// The kinds among which a faction's leader is picked, evenly. One that is listed twice comes twice.
pub fn leaders<'a>(defs: &Defs, faction: &'a Element) -> Vec<&'a str> {
    if faction.field("pawnGroupMakers").is_none() {
        return Vec::new();
    }
    let for_combat = |maker: &&Element| maker.field_text("kindDef") == Some("Combat");
    let makers = entries(faction, "pawnGroupMakers").filter(for_combat);
    let options = makers.flat_map(|maker| entries(maker, "options")).map(|own| own.name.as_str());
    let can_lead = |kind: &&str| defs.kinds.get(*kind).is_some_and(|own| own.faction_leader);
    let fixed = entries(faction, "fixedLeaderKinds").map(|entry| entry.text.as_str());
    options.filter(can_lead).chain(fixed).collect()
}

/// What players call the members of each faction: "Pirates", or its own name where others share that.
pub fn group_names(reading: &Reading) -> IndexMap<&str, String> {
    let factions = || reading.written.table("FactionDef").map(|(name, def)| (name, &def.element));
    let uses = |field| factions().filter_map(|(_, def)| def.field_text(field)).counts();
    let (plurals, labels) = (uses("pawnsPlural"), uses("label"));
    let group = |name: &str, def: &Element| {
        let is_own = |plural: &&str| {
            plurals[plural] == 1 || plural.eq_ignore_ascii_case(&format!("{name}s"))
        };
        let label = def.field_text("label").filter(|label| labels[label] == 1);
        as_label(def.field_text("pawnsPlural").filter(is_own).or(label).unwrap_or(name))
    };
    let mut taken = HashSet::new();
    let mut unique = |name: &str, group: String| match taken.insert(group.clone()) {
        true => group,
        false => format!("{group} ({name})"),
    };
    factions().map(|(name, def)| (name, unique(name, group(name, def)))).collect()
}
