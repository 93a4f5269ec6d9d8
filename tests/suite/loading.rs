//! What each fault in a RimWorld mod costs, on the made-up town of `pawn_faults`.
//!
//! A pawn has one trait. The game's four weigh 1 each, so a new one of weight `w` has `w / (4 + w)`.

use serde_json::Value;

use crate::pawn_faults::{Town, kind, story, xenotypes};
use crate::support::{encodings, number};

const NEW: &str = "P(has(traits, 'new'))";

fn new_trait(fields: &str) -> String {
    format!(
        "<TraitDef><defName>New</defName>{fields}\
         <degreeDatas><li><label>new</label></li></degreeDatas></TraitDef>"
    )
}

fn town(defs: &str) -> Town {
    Town::new("test.loading", &(kind("Human", "") + defs))
}

/// The chance of the new trait, or `None` if the game has no such trait.
fn chance_of_new(town: &Town) -> Option<f64> {
    let output = town.ask("").output(&[NEW]);
    if output.code == 2 {
        output.is_refused_with(&["unknown", "`new`"]);
        return None;
    }
    Some(number(&output.json()["scenarios"][0]["results"][0]["estimate"]))
}

#[track_caller]
fn assert_new_weighs(town: &Town, weight: Option<f64>, case: &str) {
    let (found, expected) = (chance_of_new(town), weight.map(|weight| weight / (4.0 + weight)));
    let is_near = found.zip(expected).is_some_and(|(a, b)| (a - b).abs() < 5.0 * 0.0036);
    assert!(is_near || found == expected, "{case}: {found:?}, and not {expected:?}");
}

/// The problems that show on loading.
fn problems(town: &Town) -> Vec<Value> {
    let mut findings = town.ask("").with("-r", "kind=Colonist").findings(&["mean(age)"]);
    serde_json::from_value(findings["data"]["problem_details"].take()).unwrap_or_default()
}

/// Each problem as "severity kind cost".
fn classes(town: &Town) -> Vec<String> {
    let class =
        |own: &Value| ["severity", "kind", "cost"].map(|key| own[key].as_str().unwrap()).join(" ");
    problems(town).iter().map(class).collect()
}

#[test]
fn a_fault_in_a_trait_costs_what_it_does_in_the_game() {
    let weight = |text: &str| format!("<commonality>{text}</commonality>");
    let with = |fields: &str| weight("4") + fields;
    #[rustfmt::skip]
    let cases: [(String, Option<f64>, &[&str]); 10] = [
        (weight("4"), Some(4.0), &[]),
        (weight(" 4e0 "), Some(4.0), &[]),
        (weight("lots"), None, &["error bad_value def"]),
        // The comma is taken for a mark between thousands.
        (weight("0,5"), Some(5.0), &["warning bad_value nothing"]),
        ("<comonality>4</comonality>".to_owned(), Some(1.0), &["error unknown_field field"]),
        (with("<disabledWorkTags>violent</disabledWorkTags>"), None, &["error bad_value def"]),
        (with("<conflictingTraits><li>Gone</li></conflictingTraits>"), Some(4.0), &["error unknown_name entry"]),
        (with("<conflictingTraits><li MayRequire='some.other'>Gone</li></conflictingTraits>"), Some(4.0), &[]),
        (with("<modExtensions><li Class='Their.Extension'/></modExtensions>"), None, &["error unknown_type def"]),
        (with("<modExtensions><li Class='Their.Extension' MayRequire='x.y'/></modExtensions>"), Some(4.0), &[]),
    ];
    for (fields, weight, expected) in cases {
        let town = town(&new_trait(&fields));
        assert_new_weighs(&town, weight, &fields);
        assert_eq!(classes(&town), expected, "{fields}");
    }
}

#[test]
fn a_may_require_that_no_player_meets_is_named() {
    for (ids, is_loaded, is_slip) in [
        ("MayRequire='Ludeon.RimWorld.Biotech'", true, false),
        ("MayRequire='Ludeon.RimWorld.Royalty'", false, false),
        ("MayRequire='Ludeon.RimWorld.Biotech,'", false, true),
        ("MayRequire='Ludeon.RimWorld.Biotec'", false, true),
        ("MayRequire='Ludeon.Biotech'", false, true),
        ("MayRequire=''", false, true),
        ("MayRequireAnyOf='Ludeon.RimWorld.Biotec'", false, true),
        ("MayRequireAnyOf='Ludeon.RimWorld.Biotech,'", true, false),
    ] {
        let town = town(&new_trait("").replace("<TraitDef>", &format!("<TraitDef {ids}>")));
        assert_new_weighs(&town, is_loaded.then_some(1.0), ids);
        assert_eq!(classes(&town), ["warning mod_list nothing"][..usize::from(is_slip)], "{ids}");
    }
}

#[test]
fn a_forced_trait_is_checked_wherever_it_is_forced() {
    let of_kind = |entries: &str| kind("Human", &format!("<forcedTraits>{entries}</forcedTraits>"));
    let of_race = |entry: &str| {
        kind("Human", "")
            + &format!(
                "<AlienRace.ThingDef_AlienRace ParentName='Folk'><defName>Moth</defName><alienRace>\
                 <generalSettings><forcedRaceTraitEntries><li>{entry}</li></forcedRaceTraitEntries>\
                 </generalSettings></alienRace></AlienRace.ThingDef_AlienRace>"
            )
    };
    let lacks: &[&str] = &["error generation nothing"];
    for (defs, expected) in [
        (of_kind("<Date>2</Date>"), &[][..]),
        (of_kind("<Date>3</Date>"), lacks),
        (of_kind("<Date>2</Date><Date>1</Date>"), &["warning generation nothing"]),
        (of_race("<defName Degree='2'>Date</defName>"), &[]),
        (of_race("<defName>Date</defName>"), lacks),
        (of_race("<options><li><defName>Date</defName></li></options>"), lacks),
    ] {
        assert_eq!(classes(&Town::new("erdelf.HumanoidAlienRaces", &defs)), expected, "{defs}");
    }
}

#[test]
fn a_negative_weight_counts_as_none() {
    assert_new_weighs(&town(&new_trait("<commonality>-3</commonality>")), Some(0.0), "negative");
}

#[test]
fn a_class_of_a_mods_own_is_there_if_the_mod_has_code() {
    let town = town(&new_trait("<modExtensions><li Class='Their.Extension'/></modExtensions>"));
    town.0.write("Mod/Assemblies/Their.dll", "");
    assert_new_weighs(&town, Some(1.0), "with a DLL");
}

#[test]
fn a_backstory_is_dropped_or_left_out_as_in_the_game() {
    let sound = story("BackstoryDef", "Waif", "Childhood", "Town", "");
    let with = |fields: &str| sound.replace("</slot>", &format!("</slot>{fields}"));
    #[rustfmt::skip]
    let cases = [
        (sound.clone(), Some(true)),
        (with("<skillGains><Juggling>2</Juggling></skillGains>"), Some(true)),
        (with("<skillGains><li><key>Juggling</key><value>2</value></li></skillGains>"), None),
        (sound.replace("Childhood", "childhood"), None),
        (sound.replace("<description>A story.</description>", ""), None),
        (sound.replace("<li>Town</li>", "Town"), Some(false)),
        (sound.replace("<li>Town</li>", "<li> Town </li>"), Some(false)),
    ];
    for (def, comes_up) in cases {
        let output = town(&def).ask("").output(&["P(childhood == 'Waif')"]);
        let chance = || number(&output.json()["scenarios"][0]["results"][0]["estimate"]);
        assert_eq!((output.code == 0).then(|| chance() > 0.0), comes_up, "{def}");
    }
}

#[test]
fn each_keyed_list_takes_only_its_own_forms() {
    let forces = |entry: &str| {
        let town = Town::new(
            "test.loading",
            &kind("Human", &format!("<forcedTraits>{entry}</forcedTraits>")),
        );
        town.ask("").estimate("P(has(traits, 'ripe'))") == 1.0
    };
    assert!(forces("<Date>2</Date>") && forces("<Date><degree>2</degree></Date>"));
    assert!(!forces("<li><def>Date</def><degree>2</degree></li>"));

    let as_entries = xenotypes("<li><xenotype>Ape</xenotype><chance>1</chance></li>");
    let town = Town::new("test.loading", &kind("Human", &as_entries));
    town.ask("").output(&["mean(age)"]).is_refused_with(&["drops the def", "`Test`"]);
}

#[test]
fn a_file_that_the_game_cannot_parse_costs_only_itself() {
    let defs = format!("<Defs>{}</Defs>", new_trait(""));
    let [with_mark, utf16, ..] = encodings(&defs);
    #[rustfmt::skip]
    let cases = [
        (with_mark, true),
        (defs.replace("Defs>", "Things>").into_bytes(), true),
        (utf16, false),
        (format!("<!DOCTYPE Defs []>{defs}").into_bytes(), false),
        (format!("<!-- a -- b -->{defs}").into_bytes(), false),
        (format!(" <?xml version='1.0'?>{defs}").into_bytes(), false),
        (defs.replace("</Defs>", "").into_bytes(), false),
    ];
    for (index, (bytes, is_read)) in cases.into_iter().enumerate() {
        let town = town("");
        town.0.write("Mod/Defs/New.xml", bytes);
        assert_new_weighs(&town, is_read.then_some(1.0), &format!("case {index}"));
        assert_eq!(
            classes(&town).contains(&"error bad_file file".to_owned()),
            !is_read,
            "case {index}"
        );
    }
}

fn set_weight(weight: u32) -> String {
    format!(
        "<Patch><Operation Class='PatchOperationReplace'><xpath>Defs/TraitDef[defName='New']/commonality\
         </xpath><value><commonality>{weight}</commonality></value></Operation></Patch>"
    )
}

#[test]
fn a_folders_own_files_come_before_those_of_its_subfolders() {
    let town = town(&new_trait("<commonality>1</commonality>"));
    town.0.write("Mod/Patches/Z.xml", set_weight(2)).write("Mod/Patches/A/x.xml", set_weight(12));
    assert_new_weighs(&town, Some(12.0), "a subfolder");
}

#[test]
fn a_patch_file_with_a_wrong_root_is_skipped_and_a_broken_one_costs_the_mod_list() {
    let town = town(&new_trait("<commonality>1</commonality>"));
    town.0.write("Mod/Patches/p.xml", set_weight(12).replace("Patch>", "Patches>"));
    assert_new_weighs(&town, Some(1.0), "a wrong root");
    assert_eq!(classes(&town), ["error bad_file file"]);

    town.0.write("Mod/Patches/p.xml", "<Patch><Operation></Patch>");
    assert_eq!(classes(&town), ["error bad_file mod_list"]);
    town.ask("").with("-r", "kind=Colonist").gives(&[("P(has(traits, 'cedar'))", 0.25)]);
}

#[test]
fn a_patch_that_breaks_one_of_the_games_defs_is_blamed_for_it() {
    let town = town("");
    town.0.write(
        "Mod/Patches/p.xml",
        "<Patch>\n<Operation Class='PatchOperationAttributeSet'><xpath>Defs/TraitDef[defName='Ash']</xpath>\
         <attribute>ParentName</attribute><value>Gone</value></Operation>\n\
         <Operation Class='PatchOperationAdd'><xpath>Defs/TraitDef[defName='Cedar']</xpath>\
         <value><commonality>many</commonality></value></Operation></Patch>",
    );
    let place =
        |own: &Value| format!("{} {}:{}", own["def"], own["file"], own["line"]).replace('"', "");
    let places: Vec<String> = problems(&town).iter().map(place).collect();
    assert_eq!(places, ["Cedar Mod/Patches/p.xml:3", "Ash Mod/Patches/p.xml:2"]);
    town.ask("").gives(&[("P(has(traits, 'ash'))", 1.0 / 3.0)]);
}

#[test]
fn a_def_is_not_taken_for_a_type_by_the_end_of_its_name() {
    let town = town(
        "<WeaponTraitDef><defName>Cedar</defName><commonality>9</commonality></WeaponTraitDef>\
         <Their.HiredFactionDef><defName>Town</defName></Their.HiredFactionDef>",
    );
    town.0.write("Mod/Assemblies/Their.dll", "");
    town.ask("").gives(&[("P(has(traits, 'cedar'))", 0.25), ("P(childhood == 'Kid')", 1.0)]);
}

#[test]
fn a_dependency_may_be_met_by_another_id_or_be_given_by_version() {
    let needs = |more: &str| {
        format!(
            "<li><packageId>some.library</packageId><displayName>It</displayName>\
             <downloadUrl>u</downloadUrl>{more}</li>"
        )
    };
    let other = "<alternativePackageIds><li>ludeon.rimworld.biotech</li></alternativePackageIds>";
    let by_version = |version: &str| {
        format!(
            "<modDependenciesByVersion><{version}>{}</{version}></modDependenciesByVersion>",
            needs("")
        )
    };
    for (lists, is_unmet) in [
        (format!("<modDependencies>{}</modDependencies>", needs("")), true),
        (format!("<modDependencies>{}</modDependencies>", needs(other)), false),
        (by_version("v1.6"), true),
        (by_version("v1.5"), false),
    ] {
        let town = town("");
        town.0.write(
            "Mod/About/About.xml",
            format!("<ModMetaData><packageId>a.b</packageId>{lists}</ModMetaData>"),
        );
        assert_eq!(
            classes(&town),
            ["warning mod_list nothing"][..usize::from(is_unmet)],
            "{lists}"
        );
    }
}

#[test]
fn an_older_install_is_told_so_once_and_takes_the_older_forms() {
    let gains = "<skillGains><li><key>Juggling</key><value>2</value></li></skillGains>";
    let town = town(&story("BackstoryDef", "Waif", "Childhood", "Town", gains));
    town.0.write("Version.txt", "1.4.3704 rev1");
    let findings = town.ask("").findings(&["P(childhood == 'Waif')"]);
    assert!(number(&findings["results"][0]["estimate"]) > 0.3);
    assert_eq!(
        findings["warnings"].to_string().matches("1.4").count(),
        1,
        "{}",
        findings["warnings"]
    );
    assert_eq!(classes(&town), [""; 0]);
}
