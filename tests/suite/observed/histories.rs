//! What happens to pawns in a real game is not called impossible, and what cannot happen still is.

use serde_json::Value;

use super::observe;
use crate::support::{Sandbox, words};

const YEAR: f64 = 3_600_000.0;
const FACTIONS: [&str; 4] = ["OutlanderCivil", "TribeCivil", "PlayerColony", "Pirate"];
const TRIBAL: [&str; 2] = ["TribeChild40", "Weaver63"];
const OFFWORLD: [&str; 2] = ["UrbworldUrchin61", "Geologist66"];
const UNDER_AGE: [&str; 2] = ["TribeChild40", ""];

#[derive(Clone)]
struct Pawn {
    kind: &'static str,
    faction: &'static str,
    age: f64,
    stories: [&'static str; 2],
    /// Each is a def's name, and then any more of its XML.
    traits: &'static [(&'static str, &'static str)],
    vat_years: f64,
    more: &'static str,
}

/// Its kind is generated up to the age of 60, and with tribal backstories.
const WARRIOR: Pawn = Pawn {
    kind: "Tribal_Warrior",
    faction: "TribeCivil",
    age: 30.0,
    stories: TRIBAL,
    traits: &[("Tough", "")],
    vat_years: 0.0,
    more: "",
};
const COLONIST: Pawn =
    Pawn { kind: "Colonist", faction: "PlayerColony", stories: OFFWORLD, ..WARRIOR };

#[derive(Clone, Copy)]
struct Game {
    years: f64,
    version: &'static str,
    mods: &'static [&'static str],
    /// More XML under `game`.
    more: &'static str,
}

const NEW: Game = Game { years: 0.0, version: "1.6.1", mods: &[], more: "" };
const YEAR_OLD: Game = Game { years: 1.0, ..NEW };
const FIRST_STARTED: &str =
    "<info><startingAndOptionalPawns><li>Thing_Human0</li></startingAndOptionalPawns></info>";

impl Pawn {
    fn xml(&self, id: usize) -> String {
        let Self { kind, stories: [childhood, adulthood], more, .. } = self;
        let faction = FACTIONS.iter().position(|own| *own == self.faction).unwrap();
        let [age, vat] = [self.age, self.vat_years].map(|years| (years * YEAR) as i64);
        let held = |(def, more): &(&str, &str)| format!("<li><def>{def}</def>{more}</li>");
        let traits: String = self.traits.iter().map(held).collect();
        format!(
            "<li><id>Human{id}</id><kindDef>{kind}</kindDef><faction>Faction_{faction}</faction>{more}\
             <ageTracker><ageBiologicalTicks>{age}</ageBiologicalTicks><vatGrowTicks>{vat}</vatGrowTicks>\
             </ageTracker><story><childhood>{childhood}</childhood><adulthood>{adulthood}</adulthood>\
             <traits><allTraits>{traits}</allTraits></traits></story>\
             <skills><skills><li><def>Melee</def><level>3</level></li></skills></skills></li>"
        )
    }
}

impl Game {
    /// The first faction is led by the first pawn.
    fn saved(self, pawns: &[Pawn]) -> Sandbox {
        let Self { version, more, .. } = self;
        let ticks = (self.years * YEAR) as i64;
        let mods: String = self.mods.iter().map(|id| format!("<li>{id}</li>")).collect();
        let faction = |(id, def): (usize, &&str)| {
            let leader = if id == 0 && pawns[0].faction == *def { "Thing_Human0" } else { "null" };
            format!("<li><def>{def}</def><loadID>{id}</loadID><leader>{leader}</leader></li>")
        };
        let factions: String = FACTIONS.iter().enumerate().map(faction).collect();
        let pawns: String = pawns.iter().enumerate().map(|(id, pawn)| pawn.xml(id)).collect();
        let sandbox = Sandbox::new();
        let save = format!(
            "<savegame><meta><gameVersion>{version}</gameVersion><modIds><li>ludeon.rimworld</li>{mods}\
             </modIds></meta><game><tickManager><ticksGame>{ticks}</ticksGame></tickManager>{more}<world>\
             <factionManager><allFactions>{factions}</allFactions></factionManager>\
             <worldPawns><pawnsAlive>{pawns}</pawnsAlive></worldPawns></world></game></savegame>"
        );
        sandbox.write("a.rws", save);
        sandbox
    }

    fn observe(self, pawns: &[Pawn]) -> (i32, Value) {
        observe(&self.saved(pawns), "rimworld.pawn a.rws -n 2000")
    }

    /// Holds what each pawn is found to be against what it comes with: "impossible", or its causes.
    #[track_caller]
    fn finds(self, expected: &[(Pawn, &str)]) {
        let (pawns, expected): (Vec<Pawn>, Vec<&str>) = expected.iter().cloned().unzip();
        let (code, found) = self.observe(&pawns);
        let ruling = |(id, pawn): (usize, &Pawn)| {
            let label = Value::from(format!("Human{id} ({})", pawn.kind));
            let impossible = list(&found["impossible"]).iter().filter(|own| own["which"] == label);
            let groups =
                list(&found["set_apart"]).iter().filter(|own| list(&own["which"]).contains(&label));
            let mut kinds: Vec<&str> = groups.map(|own| own["kind"].as_str().unwrap()).collect();
            kinds.extend(impossible.map(|_| "impossible"));
            kinds.sort_unstable();
            kinds.join(" ")
        };
        assert_eq!(pawns.iter().enumerate().map(ruling).collect::<Vec<_>>(), expected);
        assert_eq!(code, i32::from(expected.contains(&"impossible")));
        assert_eq!(found["observations"], pawns.len());
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// How many observations a column's test of fit had.
fn tested(found: &Value, column: &str) -> u64 {
    let fit = list(&found["columns"]).iter().find(|fit| fit["column"] == column);
    fit.map_or(0, |fit| fit["observations"].as_u64().unwrap())
}

#[test]
fn a_pawn_is_younger_by_no_more_than_the_time_played() {
    let without_adulthood = |age| Pawn { age, stories: UNDER_AGE, ..WARRIOR };
    NEW.finds(&[(without_adulthood(19.9), ""), (without_adulthood(20.2), "impossible")]);
    YEAR_OLD.finds(&[
        (without_adulthood(20.9), "aged"),
        (without_adulthood(21.1), "impossible"),
        (Pawn { vat_years: 5.0, ..without_adulthood(25.0) }, "aged"),
        (Pawn { vat_years: 5.0, ..without_adulthood(27.0) }, "impossible"),
        (Pawn { age: 15.0, ..WARRIOR }, "impossible"),
    ]);
    let more = "<storyteller><customDifficulty><adultAgingRate>6</adultAgingRate>\
                </customDifficulty></storyteller>";
    Game { more, ..YEAR_OLD }
        .finds(&[(without_adulthood(25.9), "aged"), (without_adulthood(26.1), "impossible")]);
    // No human is generated past 100.
    let old = |age| Pawn { age, ..COLONIST };
    let long = Game { years: 10.0, more: FIRST_STARTED, ..NEW };
    long.finds(&[(old(109.0), "aged starting"), (old(112.0), "impossible")]);
}

#[test]
fn children_grow_up_faster() {
    let game = Game { more: FIRST_STARTED, mods: &["ludeon.rimworld.biotech"], ..YEAR_OLD };
    let child = |age| Pawn { age, stories: ["Child27", ""], ..COLONIST };
    // At 13 the rate is 10/3 and falls by a third of itself a year, so a year on is 13 + 10 (1 - e^(-1/3)).
    game.finds(&[(child(15.8), "grew_up starting")]);
    game.finds(&[(child(15.9), "impossible")]);
    let grown = Pawn { age: 18.5, stories: ["ColonyChild59", "Colonist97"], ..COLONIST };
    game.finds(&[(grown.clone(), "grew_up starting")]);
    Game { years: 0.0, ..game }.finds(&[(grown, "impossible")]);
}

#[test]
fn a_parent_may_have_any_age_up_to_the_life_expectancy() {
    let more = "<social><directRelations><li><def>Parent</def><otherPawn>Thing_Human1</otherPawn></li>\
                </directRelations></social>";
    NEW.finds(&[
        (Pawn { more, ..WARRIOR }, ""),
        (Pawn { age: 55.0, ..WARRIOR }, "parent"),
        (Pawn { age: 70.0, ..WARRIOR }, "relative"),
        (Pawn { age: 85.0, ..WARRIOR }, "impossible"),
        (Pawn { age: 70.0, stories: UNDER_AGE, ..WARRIOR }, "impossible"),
        (Pawn { age: 70.0, stories: OFFWORLD, ..WARRIOR }, "impossible"),
    ]);
}

#[test]
fn a_pawn_may_have_had_another_faction() {
    let stray = |stories| Pawn { faction: "TribeCivil", stories, ..COLONIST };
    let more = "<wasLeftBehindStartingPawn>True</wasLeftBehindStartingPawn>";
    NEW.finds(&[
        (stray(OFFWORLD), "passed_to_world"),
        (stray(TRIBAL), "passed_to_world"),
        (Pawn { more, ..stray(OFFWORLD) }, "starting"),
        (stray(["Newborn79", "Weaver63"]), "impossible"),
        (Pawn { faction: "Pirate", ..WARRIOR }, "passed_to_world"),
    ]);
}

#[test]
fn only_play_changes_a_pawns_kind() {
    let [recruit, reused] =
        [Pawn { stories: TRIBAL, ..COLONIST }, Pawn { stories: OFFWORLD, ..WARRIOR }];
    let clashing = Pawn { traits: &[("Kind", ""), ("Abrasive", "")], ..COLONIST };
    NEW.finds(&[(recruit.clone(), "impossible"), (reused.clone(), "impossible")]);
    Game { more: FIRST_STARTED, ..YEAR_OLD }.finds(&[
        (recruit.clone(), "impossible"),
        (recruit, "joined"),
        (reused, "reused"),
        (Pawn { age: 90.0, ..WARRIOR }, "reused"),
        (clashing, "impossible"),
    ]);
}

#[test]
fn a_leader_may_be_a_pair_whose_mark_is_unknown() {
    let unmarked = ["OrphanedAcrobat84", "MercenaryCaptain98"];
    let leader = |stories| Pawn {
        kind: "Town_Councilman",
        faction: "OutlanderCivil",
        age: 40.0,
        stories,
        ..WARRIOR
    };
    Game { mods: &["ludeon.rimworld.ideology"], ..NEW }.finds(&[
        (leader(unmarked), "leader unverified"),
        (leader(["FarmKid60", "CivilEngineer2"]), "impossible"),
        // The pair is not tribal, whatever its mark.
        (
            Pawn { kind: "Tribal_ChiefMelee", faction: "TribeCivil", ..leader(unmarked) },
            "impossible",
        ),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "kind,childhood,count\nTown_Councilman,OrphanedAcrobat84,50");
    let (code, found) = observe(&sandbox, "rimworld.pawn seen.csv -n 2000");
    assert_eq!((code, &found["set_apart_count"]), (0, &50.into()));
}

#[test]
fn traits_that_were_added_conflict_with_none() {
    let with = |traits| Pawn { traits, ..WARRIOR };
    const FORCED: &str = "<scenForced>True</scenForced>";
    NEW.finds(&[
        (with(&[("Kind", FORCED), ("Abrasive", "")]), "added_traits"),
        (with(&[("Kind", "<sourceGene>Gene_7</sourceGene>"), ("Abrasive", "")]), "added_traits"),
        (with(&[("Kind", "<sourceGene>null</sourceGene>"), ("Abrasive", "")]), "impossible"),
        (with(&[("Tough", FORCED), ("Kind", ""), ("Abrasive", "")]), "impossible"),
    ]);
}

#[test]
fn what_is_unknown_is_not_judged() {
    let odd = Pawn { age: 40.0, stories: UNDER_AGE, ..WARRIOR };
    let unknown_kind = Pawn { kind: "Moonwalker", ..odd.clone() };
    NEW.finds(&[
        (unknown_kind.clone(), "unknown_name"),
        (Pawn { traits: &[("Levitating", "")], ..odd.clone() }, "unknown_name"),
        (
            Pawn { more: "<creepjoiner><form>Leathery</form></creepjoiner>", ..odd.clone() },
            "creepjoiner",
        ),
        (Pawn { more: "<def>Moonfolk</def>", ..odd.clone() }, "other_race"),
        (
            Pawn { more: "<genes><xenotypeName>Mine</xenotypeName></genes>", ..WARRIOR },
            "custom_xenotype",
        ),
    ]);
    Game { version: "1.3.1", ..NEW }.finds(&[(odd.clone(), "other_rules")]);
    Game { mods: &["some.mod"], ..NEW }.finds(&[(odd.clone(), "other_rules")]);
    Game { mods: &["brrainz.harmony"], ..NEW }.finds(&[(odd, "impossible")]);

    let output = NEW.saved(&[unknown_kind]).run(&words("observed rimworld.pawn a.rws -n 2000"));
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(output.stdout.contains("Human0 (Moonwalker): unknown pawn kind"), "{}", output.stdout);
}

#[test]
fn a_csv_file_may_name_unknown_defs_but_no_other_unknown_words() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "kind,traits\nMoonwalker,Tough\nColonist,Tuogh\nColonist,Tough");
    let (code, found) = observe(&sandbox, "rimworld.pawn seen.csv -n 2000");
    assert_eq!((code, &found["set_apart_count"], tested(&found, "traits")), (0, &2.into(), 1));
    assert!(found["set_apart"][1]["reason"].as_str().unwrap().contains("did you mean"), "{found}");
    for csv in ["gender\nmael", "kind,context,age\nMoonwalker,wrold,30"] {
        let output = sandbox.write("seen.csv", csv).run(&words("observed rimworld.pawn seen.csv"));
        output.is_refused_with(&["seen.csv:2"]);
    }
}

#[test]
fn a_pawn_stays_out_of_only_the_tests_that_it_would_bias() {
    // Forty men alike fit no fair sample.
    let (code, found) = NEW.observe(&vec![WARRIOR; 40]);
    assert_eq!((code, &found["impossible_count"]), (1, &0.into()));
    let (code, found) = YEAR_OLD.observe(&vec![COLONIST; 40]);
    assert_eq!(
        (code, &found["set_apart_count"], list(&found["columns"]).len()),
        (0, &40.into(), 0)
    );

    let pawns = [WARRIOR, Pawn { traits: &[("Kind", "<scenForced>True</scenForced>")], ..WARRIOR }];
    for (game, expected) in [(NEW, [2, 2, 1, 1]), (YEAR_OLD, [2, 0, 1, 0])] {
        let (_, found) = game.observe(&pawns);
        assert_eq!(
            ["gender", "age", "traits", "skill.melee"].map(|name| tested(&found, name)),
            expected
        );
    }
}
