//! The survey of small made-up mods, over the built-in figures.

use std::path::PathBuf;
use std::sync::Arc;

use super::*;
use crate::base::threads::Threads;
use crate::files::Memory;
use crate::games::civ4::sources::{GOODIES, HANDICAPS, SPEEDS, TECHS, file_of};
use crate::model::problem::{ProblemKind, Severity};
use crate::scenario::Setup;

#[derive(Default)]
struct Mods(Memory);

impl Mods {
    fn write(&self, path: &str, section: &str, records: &[&str]) -> &Self {
        let records: String =
            records.iter().map(|own| format!("\n<{section}>{own}</{section}>")).collect();
        self.0.insert(path, format!("<Root><{section}s>{records}</{section}s></Root>"));
        self
    }

    fn main(&self, name: &str, section: &str, records: &[&str]) -> &Self {
        self.write(&format!("{name}/Assets/XML/{}", file_of(section)), section, records)
    }

    fn module(&self, name: &str, section: &str, records: &[&str]) -> &Self {
        let (_, file) = file_of(section).split_once('/').unwrap();
        self.write(&format!("{name}/Assets/Modules/Own_{file}"), section, records)
    }

    fn survey(&self, before: Option<&str>) -> Survey {
        let with = |name: Option<&str>| Setup {
            mods: name.map(PathBuf::from).into_iter().collect(),
            ..Setup::default()
        };
        let sides = Sides { without: with(None), before: with(before), after: with(Some("m")) };
        survey(
            &sides,
            &GameLoader::new(Arc::default(), Arc::new(self.0.clone()), Threads::default()),
        )
        .unwrap()
    }
}

fn requests(survey: &Survey) -> Vec<String> {
    survey.probes.iter().map(|probe| probe.request.join(" ")).collect()
}

#[test]
fn a_goody_touches_only_the_difficulties_that_list_it() {
    let mods = Mods::default();
    mods.module(
        "m",
        GOODIES,
        &["<Type>GOODY_WORKER</Type><UnitClass>UNITCLASS_WORKER</UnitClass><iGold>5</iGold>"],
    );
    mods.0.insert("m/Assets/XML/Civics/CIV4CivicInfos.xml", "");
    mods.0.insert("m/Assets/Python/Own.py", "");
    let survey = mods.survey(None);
    assert_eq!(
        requests(&survey),
        ["difficulty=settler", "difficulty=chieftain", "difficulty=warlord"]
    );
    assert_eq!(
        (&survey.probes[0].defs[..], &survey.probes[0].causes[..]),
        (&["GOODY_WORKER".to_owned()][..], &["gold"][..])
    );
    assert!(survey.problems.is_empty() && survey.never.is_empty() && survey.stated.is_empty());
    assert_eq!((survey.mods, survey.groups.len()), (vec!["m".to_owned()], 9));
    let unmodelled = survey.unmodelled.concat();
    assert!(
        unmodelled.contains("1 other XML file: CIV4CivicInfos.xml")
            && unmodelled.contains("1 Python file")
    );
}

#[test]
fn each_goody_that_cannot_come_up_has_its_reason() {
    let list = "<Type>HANDICAP_TITAN</Type><Goodies><GoodyType>GOODY_CURE</GoodyType>\
                <GoodyType>GOODY_TECH</GoodyType><GoodyType>GOODY_MAP</GoodyType></Goodies>";
    let mods = Mods::default();
    mods.main("m", HANDICAPS, &[list]).main("m", TECHS, &["<Type>TECH_FIRE</Type>"]).module(
        "m",
        GOODIES,
        &["<Type>GOODY_CURE</Type><iDamagePrereq>100</iDamagePrereq>", "<Type>GOODY_GEMS</Type>"],
    );
    let survey = mods.survey(None);
    let never = |def: &str| survey.never.iter().find(|never| never.def == def);
    for (def, word, file) in [
        ("GOODY_CURE", "iDamagePrereq", "Own_CIV4GoodyInfo.xml"),
        ("GOODY_GEMS", "lists", "Own_CIV4GoodyInfo.xml"),
        ("GOODY_TECH", "bGoodyTech", "CIV4TechInfos.xml"),
        ("GOODY_SCOUT", "lists", "CIV4HandicapInfo.xml"),
    ] {
        let never = never(def).unwrap();
        assert!(
            never.why.contains(word) && never.spot.as_ref().unwrap().file.ends_with(file),
            "{never:?}"
        );
    }
    assert!(never("GOODY_MAP").is_none());
    assert!(
        survey
            .problems
            .iter()
            .all(|own| (own.kind, own.severity) == (ProblemKind::NeverSeen, Severity::Warning))
    );
    assert!(survey.probes.len() == 1 && survey.probes[0].is_new);
}

#[test]
fn costs_are_those_of_the_usual_game_and_are_measured_from_the_earlier_version() {
    let pottery = |cost: i32| format!("<Type>TECH_POTTERY</Type><iCost>{cost}</iCost>");
    let quick = "<Type>GAMESPEED_QUICK</Type><iGrowthPercent>67</iGrowthPercent>\
                 <iResearchPercent>50</iResearchPercent>";
    let mods = Mods::default();
    mods.module("old", TECHS, &[&pottery(90), "<Type>TECH_GONE</Type><iCost>10</iCost>"]);
    mods.module("m", TECHS, &[&pottery(105), "<Type>TECH_3D</Type><iCost>20</iCost>"]);
    mods.module("m", SPEEDS, &[quick]);
    let stated = mods.survey(Some("old")).stated;
    let found: Vec<_> = stated
        .iter()
        .map(|own| {
            (
                own.name.as_str(),
                own.values,
                own.shown_by.as_ref().map(|(_, request)| request[0].as_str()),
            )
        })
        .collect();
    // A standard map makes techs 30% dearer.
    let expected = [
        ("Pottery", [Some(117.0), Some(136.0)], Some("tech=pottery")),
        ("3d", [None, Some(26.0)], Some("tech=TECH_3D")),
        ("Gone", [Some(13.0), None], None),
        ("Quick", [Some(67.0), Some(50.0)], Some("speed=quick")),
    ];
    assert_eq!(found, expected);
    assert_eq!(mods.survey(None).stated[0].values, [Some(104.0), Some(136.0)]);
    assert!(mods.survey(Some("m")).stated.is_empty());
}

#[test]
fn a_mod_is_probed_under_the_rules_that_fit_it() {
    let noble = "<Type>HANDICAP_NOBLE</Type><Goodies><GoodyType>GOODY_MAP</GoodyType></Goodies>";
    let first_request = |map: &str, is_like_kmod: bool| {
        let mods = Mods::default();
        mods.module("m", HANDICAPS, &[noble]).module(
            "m",
            GOODIES,
            &[&format!("<Type>GOODY_MAP</Type>{map}")],
        );
        if is_like_kmod {
            mods.0.insert("m/Assets/XML/TechDiffusion_GlobalDefines.xml", "");
        }
        requests(&mods.survey(None)).swap_remove(0)
    };
    let upgrade = "<iBarbarianUnitProb>5</iBarbarianUnitProb>";
    assert_eq!(first_request(upgrade, false), "difficulty=noble");
    assert_eq!(first_request("", true), "difficulty=noble rules=kmod");
    assert_eq!(first_request(upgrade, true), "difficulty=noble list_shares=true");
    assert_eq!(first_request("<bNaval>1</bNaval>", true), "difficulty=noble rules=caveman2cosmos");
}

#[test]
fn huts_that_cannot_be_worked_out_are_named_and_not_probed() {
    let mods = Mods::default();
    let define =
        "<DefineName>NUM_DO_GOODY_ATTEMPTS</DefineName><iDefineIntVal>99999</iDefineIntVal>";
    mods.0.insert("m/Assets/XML/GlobalDefinesAlt.xml", format!("<D><Define>{define}</Define></D>"));
    let survey = mods.survey(None);
    assert!(survey.probes.is_empty() && survey.unchecked[0].contains("could not be measured"));
}

#[test]
#[ignore = "needs the real game files"]
fn real_mods_have_no_errors_and_only_the_warnings_that_their_files_earn() {
    let games = PathBuf::from(std::env::var_os("ODDSMITH_GAMES").unwrap()).join("civ4");
    for (name, expected) in [
        ("pae7", &["GOODY_SETTLER", "GOODY_SCOUT"][..]),
        ("realism-invictus", &[]),
        ("kmod", &[]),
        ("advciv", &[]),
        ("caveman2cosmos", &["GOODY_TRIBE"]),
    ] {
        for game in [None, Some(games.join("vanilla"))] {
            let without = Setup { game, ..Setup::default() };
            let after = Setup { mods: vec![games.join(name)], ..without.clone() };
            let sides = Sides { before: without.clone(), without, after };
            let survey = survey(&sides, &GameLoader::default()).unwrap();
            let (foreign, rest): (Vec<_>, Vec<_>) =
                survey.problems.iter().partition(|own| own.kind == ProblemKind::ForeignTag);
            let defs: Vec<_> = rest.iter().filter_map(|own| own.def.as_deref()).collect();
            assert_eq!((&defs[..], rest.len()), (expected, expected.len()), "{name}");
            assert_eq!(foreign.len(), if name == "caveman2cosmos" { 3 } else { 0 });
            assert_eq!(survey.probes.is_empty(), name == "kmod");
        }
    }
}

#[test]
fn a_goody_that_scouts_can_now_get_is_stated() {
    let mods = Mods::default();
    mods.module("m", GOODIES, &["<Type>GOODY_BARBARIANS_WEAK</Type><bBad>0</bBad>"]);
    let stated = mods.survey(None).stated;
    let [only] = &stated[..] else { panic!("{} changes", stated.len()) };
    assert_eq!((only.label, only.values), ("Refused to scouts (bBad)", [Some(1.0), Some(0.0)]));
}

#[test]
fn a_later_tech_that_huts_no_longer_give_is_stated() {
    let mods = Mods::default();
    let writing = "<Type>TECH_WRITING</Type><iCost>120</iCost><bGoodyTech>0</bGoodyTech>\
        <OrPreReqs><PrereqTech>TECH_POTTERY</PrereqTech></OrPreReqs>";
    mods.module("m", TECHS, &[writing]);
    let stated = mods.survey(None).stated;
    let [only] = &stated[..] else { panic!("{} changes", stated.len()) };
    assert_eq!((only.label, only.values), ("Hut flag (bGoodyTech)", [Some(1.0), Some(0.0)]));
}
