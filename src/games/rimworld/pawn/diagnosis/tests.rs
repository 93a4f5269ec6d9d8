use serde_json::{Value, json};

use super::*;
use crate::model::problem::ProblemKind;

fn world() -> World {
    let (setup, loader) = (Setup::default(), GameLoader::default());
    World::load(&mut DEFINITION.inputs(&setup, &loader).unwrap()).unwrap()
}

/// The game's defs with some more, and the prospects of the kind `Test` among the pirates.
struct Trial {
    defs: Defs,
    found: Prospects,
}

impl Trial {
    fn new(kind: Value, more: Value) -> Self {
        Self::met(kind, more, false)
    }

    fn met(mut kind: Value, more: Value, in_raid: bool) -> Self {
        let world = world();
        let mut tree = json!(world.loaded.figures);
        kind["race"] = kind.get("race").cloned().unwrap_or("Human".into());
        tree["PawnKindDef"]["Test"] = kind;
        for (section, records) in more.as_object().unwrap() {
            for (name, record) in records.as_object().unwrap() {
                tree[section][name] = record.clone();
            }
        }
        let defs = serde_json::from_value(tree).unwrap();
        let meeting = Meeting {
            kind: "Test",
            faction: Some("Pirate"),
            must_be_violent: in_raid,
            xenotype_first: in_raid,
            ..Meeting::default()
        };
        Self { found: prospects(&world, &defs, &meeting).unwrap(), defs }
    }

    /// "yes", "not offered", or the reason.
    fn story(&self, name: &str) -> &str {
        let offer = self.found.stories.get(&self.defs.backstories.get_index_of(name).unwrap());
        offer.map_or("not offered", |why_not| why_not.as_deref().unwrap_or("yes"))
    }

    fn degrees(&self, name: &str) -> Vec<&str> {
        let owners = self.defs.traits.iter().flat_map(|(n, def)| vec![n; def.degree_datas.len()]);
        let own = owners.zip(&self.found.traits).filter(|(owner, _)| *owner == name);
        own.map(|(_, why_not)| why_not.as_deref().unwrap_or("yes")).collect()
    }

    fn obstacles(&self) -> Vec<&str> {
        self.found.obstacles.iter().map(|obstacle| obstacle.def.as_str()).collect()
    }
}

fn monks(mut kind: Value) -> Value {
    kind["backstoryFiltersOverride"] = json!([{ "categories": ["Monk"] }]);
    kind
}

fn monk(slot: &str, mut story: Value) -> Value {
    story["slot"] = slot.into();
    story["spawnCategories"] = json!(["Monk"]);
    story
}

#[test]
fn the_games_own_kinds_have_no_faults_with_their_own_factions() {
    let world = world();
    let defs = &world.loaded.figures;
    for (kind, def) in defs.kinds.iter().filter(|(_, def)| defs.things.contains_key(&def.race)) {
        let Some(faction) = def.default_faction_def.as_deref() else { continue };
        let meeting = Meeting { kind, faction: Some(faction), ..Meeting::default() };
        assert_eq!(prospects(&world, defs, &meeting).unwrap().faults, [], "{kind}");
    }
}

#[test]
fn a_childhood_that_disables_required_work_is_void_and_an_obstacle() {
    let stories = json!({ "BackstoryDef": {
        "Novice": monk("Childhood", json!({ "workDisables": ["Violent"] })),
        "Abbot": monk("Adulthood", json!({})),
    }});
    let kind = monks(json!({ "requiredWorkTags": ["Violent"], "minBestSkillLevel": 8 }));
    let trial = Trial::new(kind, stories.clone());
    assert_eq!(trial.story("Novice"), "it disables Violent, which the kind requires");
    assert!(trial.story("Abbot").starts_with("every childhood that can go with it"));
    assert_eq!(trial.obstacles(), ["Novice", "Test"]);

    let trial = Trial::new(monks(json!({ "maxGenerationAge": 20 })), stories);
    assert_eq!([trial.story("Novice"), trial.story("FarmKid60")], ["yes", "not offered"]);
    assert!(trial.story("Abbot").contains("under 20"));
    assert_eq!(trial.degrees("Brawler"), ["every childhood of the kind rules it out"]);
    assert!(trial.obstacles().is_empty());
}

#[test]
fn fixed_lists_and_missing_partners_make_a_match_void() {
    let stories = json!({ "BackstoryDef": {
        "Novice": monk("Childhood", json!({ "workDisables": ["Cooking"] })),
        "Oblate": monk("Childhood", json!({})),
        "Cook": monk("Adulthood", json!({ "requiredWorkTags": ["Cooking"] })),
    }});
    let trial = Trial::new(monks(json!({ "minGenerationAge": 30 })), stories.clone());
    assert_eq!(trial.story("Novice"), "no adulthood of the same filter can follow it");
    assert_eq!([trial.story("Oblate"), trial.story("Cook")], ["yes", "yes"]);

    let trial = Trial::new(monks(json!({ "fixedChildBackstories": ["Novice"] })), stories);
    assert_eq!(trial.story("Novice"), "yes");
    assert_eq!(trial.story("Oblate"), "the kind has a fixed list of childhoods");
    assert!(trial.story("Cook").contains("disables work that it requires"));
}

#[test]
fn faults_name_the_def_that_holds_them() {
    let faults = |kind, more| {
        let all = Trial::new(kind, more).found.faults.into_iter();
        all.map(|fault| (fault.kind, format!("{}: {}", fault.def, fault.message)))
            .collect::<Vec<_>>()
    };
    let novice = json!({ "BackstoryDef": { "Novice": monk("Childhood", json!({})) } });
    let pirates = |def: Value| json!({ "FactionDef": { "Pirate": def } });
    let weightless = json!([{ "categories": ["Pirate"], "commonality": 0 }]);
    let unknown = json!({ "xenotypeChances": { "Elf": 0.1 } });
    let flat = json!({ "ThingDef": { "Blob": { "race": { "ageGenerationCurve": [[1, 0]] } } } });
    let (empty, other) = (ProblemKind::EmptyPool, ProblemKind::Generation);
    for (kind, more, expected, start) in [
        (
            monks(json!({})),
            novice.clone(),
            empty,
            "Test: No adulthood passes the filter of the kind",
        ),
        (json!({}), pirates(json!({ "backstoryCategories": ["Monk"] })), empty, "Pirate: No backs"),
        (json!({}), pirates(json!({})), other, "Test: Neither Test nor Pirate"),
        (json!({}), pirates(json!({ "backstoryFilters": weightless })), other, "Pirate: Every"),
        (json!({ "xenotypeSet": unknown }), json!({}), other, "Test: The <xenotypeChances>"),
        (json!({ "race": "Blob" }), flat, other, "Blob: The game fails on the age curve"),
        (json!({ "minGenerationAge": 200 }), json!({}), other, "Test: No age"),
    ] {
        let found = faults(kind, more);
        assert!(found.iter().any(|own| own.0 == expected && own.1.starts_with(start)), "{found:?}");
    }
    assert_eq!(faults(monks(json!({ "maxGenerationAge": 19 })), novice), []);
}

#[test]
fn each_degree_has_its_own_reason() {
    let degrees = json!([
        { "degree": 1 },
        { "degree": 1 },
        { "degree": 2, "commonality": 0 },
        { "degree": 3, "statOffsets": { "MentalBreakThreshold": 0.16 } },
    ]);
    let traits = json!({ "TraitDef": {
        "Odd": { "degreeDatas": degrees },
        "Lone": { "degreeDatas": [{ "commonality": 0 }] },
        "Manly": { "commonalityFemale": 0, "degreeDatas": [{}] },
    }});
    let kind = json!({ "fixedGender": "Female", "forcedTraits": { "Kind": 0 } });
    let trial = Trial::new(kind, traits);
    let odd = [
        "yes",
        "an earlier entry has the same degree",
        "this degree's commonality is 0",
        "it lifts the mental break threshold above the limit",
    ];
    assert_eq!(trial.degrees("Odd"), odd);
    assert_eq!([trial.degrees("Lone"), trial.degrees("Gay")].concat(), ["yes", "yes"]);
    assert_eq!(trial.degrees("Manly"), ["its commonality is 0 for the kind's gender"]);
    assert_eq!(trial.degrees("Psychopath"), ["the kind forces kind"]);
    assert_eq!(trial.degrees("Wimp"), ["it is not allowed on hostile pawns"]);
}

#[test]
fn a_xenotype_that_cannot_fight_is_an_obstacle_where_it_is_drawn_first() {
    let chances = json!({ "xenotypeChances": { "Highmate": 0.1 } });
    let kind = json!({ "xenotypeSet": chances, "useFactionXenotypes": false });
    let raid = Trial::met(kind.clone(), json!({}), true);
    assert_eq!(raid.found.xenotypes, ["Baseliner", "Highmate"]);
    assert_eq!(raid.obstacles(), ["Highmate"]);
    assert!(raid.found.obstacles[0].clause.contains("ViolenceDisabled"));
    assert!(Trial::new(kind, json!({})).obstacles().is_empty());
}

#[test]
fn a_child_is_too_young_for_the_kinds_skills() {
    let kind =
        json!({ "pawnGroupDevelopmentStage": "Child", "skills": [{ "skill": "Intellectual" }] });
    let trial = Trial::new(kind, json!({}));
    assert!(trial.found.obstacles[0].clause.contains("too young for the skill Intellectual"));
}

#[test]
fn alien_races_narrow_what_can_come_up() {
    let mut moth = json!(world().loaded.figures.things["Human"]);
    let disallowed = json!([
        { "defName": "Nimble" },
        { "defName": "Beauty", "degree": 2 },
        { "defName": "Tough", "chance": 99 },
    ]);
    moth["alienRace"] = json!({
        "generalSettings": { "maleGenderProbability": 0, "disallowedTraits": disallowed },
        "raceRestriction": { "blackTraitList": ["Gay"], "blackXenotypeList": ["Hussar"] },
    });
    let alien = |slot, mut story: Value| {
        story["isAlien"] = true.into();
        monk(slot, story)
    };
    let more = json!({ "ThingDef": { "Moth": moth }, "BackstoryDef": {
        "Grub": alien("Childhood", json!({ "linkedBackstory": "CivilEngineer2" })),
        "Drone": alien("Childhood", json!({ "femaleCommonality": 0 })),
        "Elder": alien("Childhood", json!({ "bioAgeRange": [100, 200] })),
        "Abbot": monk("Adulthood", json!({})),
    }});
    let trial = Trial::new(monks(json!({ "race": "Moth" })), more.clone());
    assert_eq!([trial.story("Grub"), trial.story("CivilEngineer2")], ["yes", "yes"]);
    assert!(trial.story("Drone").contains("commonality is 0"));
    assert!(trial.story("Elder").contains("<bioAgeRange>"));
    assert!(trial.story("Abbot").contains("linked to an adulthood of its own"));
    assert_eq!(trial.degrees("Nimble"), ["the race disallows it"]);
    assert_eq!(trial.degrees("Beauty"), ["the race disallows this degree", "yes", "yes", "yes"]);
    assert_eq!(trial.degrees("Tough"), ["yes"]);
    assert!(trial.degrees("Gay")[0].contains("kept from this one"));
    let has_hussars = |trial: &Trial| trial.found.xenotypes.iter().any(|name| name == "Hussar");
    assert!(!has_hussars(&trial) && has_hussars(&Trial::new(json!({}), more)));
}
