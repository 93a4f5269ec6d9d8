//! Humanoid Alien Races, on the made-up game of `pawn_faults`.

use crate::pawn_faults::{Town, kind, story, xenotypes};
use crate::real_games::games;
use crate::support::{ask, words};

const ASH: &str = "P(has(traits, 'ash'))";
const YEW: &str = "P(has(traits, 'yew'))";
const MALE: &str = "P(gender == 'male')";
const MEEK: &str = "P(has(incapable, 'Violent'))";

/// The race Moth, and its kind `Test`.
#[derive(Default)]
struct Moths<'a> {
    general: &'a str,
    restriction: &'a str,
    race: &'a str,
    kind: &'a str,
    defs: &'a str,
}

impl Moths<'_> {
    fn town(self) -> Town {
        let Self { general, restriction, race, defs, .. } = self;
        let moth = format!(
            "<AlienRace.ThingDef_AlienRace ParentName='Folk'><defName>Moth</defName>{race}\
             <alienRace><generalSettings>{general}</generalSettings>\
             <raceRestriction>{restriction}</raceRestriction></alienRace>\
             </AlienRace.ThingDef_AlienRace>"
        );
        Town::new("erdelf.HumanoidAlienRaces", &(moth + &kind("Moth", self.kind) + defs))
    }
}

fn with_general(general: &str) -> Town {
    Moths { general, ..Moths::default() }.town()
}

fn with_defs(defs: &str) -> Town {
    Moths { defs, ..Moths::default() }.town()
}

fn alien(name: &str, slot: &str, fields: &str) -> String {
    story("AlienRace.AlienBackstoryDef", name, slot, "Town", fields)
}

fn list(tag: &str, entries: &[&str]) -> String {
    format!("<{tag}><li>{}</li></{tag}>", entries.join("</li><li>"))
}

fn info(fields: &str) -> String {
    format!("<modExtensions><li Class='AlienRace.Info'>{fields}</li></modExtensions>")
}

#[test]
fn the_chance_of_a_male_is_the_kinds_or_the_races() {
    let general = "<maleGenderProbability>0.1</maleGenderProbability>";
    let race = "<race><forceGender>Male</forceGender></race>";
    for (kind, male) in [
        ("", 0.1),
        (&info("<maleGenderProbability>0.8</maleGenderProbability>"), 0.8),
        (&info("<allowHumanBios>false</allowHumanBios>"), 0.5),
        ("<fixedGender>Female</fixedGender>", 0.0),
    ] {
        Moths { general, race, kind, ..Moths::default() }.town().ask("").gives(&[(MALE, male)]);
    }
}

#[test]
fn the_race_sets_the_ages_of_adulthood_and_of_growth() {
    // The ages rise evenly from 20 to a peak at 30, so 5.5² / 200 of them are under 25.5.
    with_general("<minAgeForAdulthood>25.5</minAgeForAdulthood>")
        .ask("")
        .gives(&[("P(adulthood == 'none')", 0.15125)]);
    let town = with_general(&list("growthAges", &["1", "4", "5", "5", "12"]));
    // Each of two birthdays brings 0 to 3 upgrades of the one skill.
    town.ask("age=6 --set traits.most=3 --set traits.least=3")
        .gives(&[("P(trait_count == 2)", 1.0), ("P(passion.juggling == 'none')", 1.0 / 16.0)]);
}

#[test]
fn forced_entries_come_on_top_with_their_chances() {
    let forced = |entries: &[&str]| with_general(&list("forcedRaceTraitEntries", entries));
    forced(&[
        "<defName>Yew</defName><chance>30.2</chance><commonalityFemale>50</commonalityFemale>",
    ])
    .ask("")
    .gives(&[
        ("P(has(traits, 'yew') | gender == 'male')", 0.31),
        ("P(has(traits, 'yew') | gender == 'female')", 0.155),
        ("P(trait_count == 2 | has(traits, 'yew'))", 1.0),
    ]);
    // A rival does not stop an entry, but another degree of its trait does.
    forced(&["Birch", "<defName Degree='2'>Date</defName>"]).ask("").gives(&[
        ("P(has(traits, 'ash') and has(traits, 'birch'))", 0.25),
        ("P(has(traits, 'ripe'))", 0.875),
    ]);
    let options = list("options", &["Ash", "Cedar", "<defName>Yew</defName><chance>50</chance>"]);
    forced(&[&format!("<count>2</count>{options}")]).ask("stage=newborn").gives(&[
        (ASH, 2.0 / 3.0),
        (YEW, 1.0 / 3.0),
        ("max(trait_count)", 2.0),
    ]);
}

#[test]
fn additional_traits_may_conflict_with_each_other() {
    with_general("<additionalTraits>1~2</additionalTraits>")
        .ask("--set traits.least=0 --set traits.most=0")
        .gives(&[
            ("P(trait_count == 2)", 0.5),
            ("P(has(traits, 'ash') and has(traits, 'birch'))", 0.5 / 6.0),
        ]);
}

#[test]
fn a_disallowed_trait_leaves_the_pool_and_a_disallowed_degree_wastes_the_roll() {
    let disallowed = |entry: &str| with_general(&list("disallowedTraits", &[entry]));
    disallowed("Date").ask("").gives(&[(ASH, 1.0 / 3.0), ("min(trait_count)", 1.0)]);
    disallowed("Ash").ask("forced_traits=ash").gives(&[(ASH, 0.0)]);
    disallowed("Yew").ask("custom_genes=Wooden").gives(&[(YEW, 0.0)]);
    // At 8 there is one roll. Ash is in half of the pools, and half of its rolls are then refused.
    disallowed("<defName>Ash</defName><chance>50</chance>")
        .ask("age=8")
        .gives(&[(ASH, 1.0 / 16.0), ("P(has(traits, 'birch'))", (1.0 / 4.0 + 1.0 / 3.0) / 2.0)]);
    let ripe = disallowed("<defName Degree='2'>Date</defName>");
    ripe.ask("age=8").gives(&[("P(trait_count == 0)", 1.0 / 8.0)]);
    ripe.ask("age=10").gives(&[("P(trait_count == 0)", 1.0 / 64.0), (ASH, 9.0 / 32.0)]);
}

#[test]
fn a_reserved_trait_is_lost_to_other_races() {
    let reserved = list("traitList", &["Ash"]);
    let town =
        |more: &str| Moths { restriction: &(reserved.clone() + more), ..Moths::default() }.town();
    town("").ask("").gives(&[(ASH, 0.25)]);
    town("").ask("kind=Colonist forced_traits=ash").gives(&[(ASH, 0.0), ("min(trait_count)", 1.0)]);
    town(&list("blackTraitList", &["Cedar"])).ask("").gives(&[(ASH, 1.0 / 3.0)]);
    let only = "<onlyGetRaceRestrictedTraits>true</onlyGetRaceRestrictedTraits>";
    town(&(list("whiteTraitList", &["Date"]) + only)).ask("").gives(&[(ASH, 0.5)]);
}

#[test]
fn refused_xenotypes_and_genes_are_left_out() {
    let kind = &xenotypes("<Dove>0.2</Dove><Ape>0.3</Ape>");
    let town = |restriction: &str| Moths { restriction, kind, ..Moths::default() }.town();
    let no_apes = town(&list("blackXenotypeList", &["Ape"]));
    no_apes.ask("").gives(&[("P(xenotype == 'Dove')", 0.2 / 0.7)]);
    no_apes.ask("xenotype=Ape").gives(&[("P(xenotype == 'Baseliner')", 1.0)]);
    town(&list("xenotypeList", &["Dove"])).ask("kind=Colonist xenotype=Dove").gives(&[(MEEK, 0.0)]);
    for (restriction, meek) in [
        (list("blackGeneList", &["Meek"]), 0.0),
        (list("blackGeneTags", &["Temper"]), 0.0),
        (list("blackGeneListXeno", &["Meek"]), 0.0),
        (list("blackGeneListEndo", &["Meek"]), 0.2),
    ] {
        town(&restriction).ask("").gives(&[(MEEK, meek), ("P(xenotype == 'Dove')", 0.2)]);
    }
}

#[test]
fn race_genes_come_with_their_chances() {
    let options = list("options", &["Meek", "Wooden", "Deft"]);
    let two_of_three = format!("<commonalityMale>50</commonalityMale><count>2</count>{options}");
    let town = with_general(&list("raceGenes", &[&two_of_three]));
    town.ask("gender=female").gives(&[
        (MEEK, 2.0 / 3.0),
        ("P(skill.juggling >= 10)", 2.0 / 3.0),
        ("P(has(traits, 'yew') and has(incapable, 'Violent'))", 1.0 / 3.0),
    ]);
    town.ask("gender=male").gives(&[(MEEK, 1.0 / 3.0)]);
}

#[test]
fn an_audit_counts_only_the_entries_that_a_pawn_can_get() {
    let defs = "<TraitDef><defName>Fir</defName><commonality>0</commonality>\
        <degreeDatas><li><degree>1</degree></li><li><degree>2</degree></li></degreeDatas></TraitDef>\
        <GeneDef><defName>Wing</defName></GeneDef>";
    let never_under = |restriction: &str, general: &str, stories: &str| {
        let Town(game) =
            Moths { general, restriction, defs: &[defs, stories].concat(), ..Moths::default() }
                .town();
        let output = game.run(&words("audit Mod --game . -n 2k --out out --json")).json();
        let all = output["audit"]["never"].as_array().unwrap().iter();
        let name = |own: &serde_json::Value| format!("{}:{}", own["def"], own["degree"]);
        all.map(name).collect::<Vec<_>>().join(" ").replace('"', "").replace(":null", "")
    };
    let never = |general: &str, stories: &str| never_under("", general, stories);
    let fir = "<defName Degree='2'>Fir</defName>";
    let race = |rest: &str| {
        list("forcedRaceTraitEntries", &[&format!("{fir}{rest}")])
            + &list("raceGenes", &[&format!("<defName>Wing</defName>{rest}")])
    };
    assert_eq!(never(&race("<chance>1</chance>"), ""), "Fir:1");
    assert_eq!(never(&race("<chance>0</chance>"), ""), "Fir Wing");
    let forbidden = list("blackTraitList", &["Fir"]) + &list("blackGeneList", &["Wing"]);
    assert_eq!(never_under(&forbidden, &race(""), ""), "Fir Wing");
    let for_nobody = "<commonalityMale>0</commonalityMale><commonalityFemale>0</commonalityFemale>";
    assert_eq!(never(&race(for_nobody), ""), "Fir Wing");
    let among_options = |count: u8| {
        let entry = format!("{}<count>{count}</count>", list("options", &[fir]));
        list("forcedRaceTraitEntries", &[&entry])
    };
    assert_eq!(never(&among_options(1), ""), "Fir:1 Wing");
    assert_eq!(never(&among_options(0), ""), "Fir Wing");
    let forced = list("forcedTraitsChance", &[fir]);
    let of =
        |category| story("AlienRace.AlienBackstoryDef", "Grub", "Childhood", category, &forced);
    assert_eq!(never("", &of("Town")), "Fir:1 Wing");
    assert_eq!(never("", &of("Nowhere")), "Grub Fir Wing");
    for young in ["childBackstoryFilter", "newbornBackstoryFilter"] {
        let filter = list(young, &[&list("categories", &["Nowhere"])]);
        assert_eq!(never(&filter, &of("Nowhere")), "Fir:1 Wing");
    }
}

#[test]
fn a_backstory_is_in_the_pool_by_gender_and_age() {
    const GRUB: &str = "P(childhood == 'Grub')";
    let town = |fields: &str| with_defs(&alien("Grub", "Childhood", fields));
    let by_gender =
        town("<maleCommonality>50</maleCommonality><femaleCommonality>300</femaleCommonality>");
    by_gender.ask("gender=male").gives(&[(GRUB, 0.25)]);
    by_gender.ask("gender=female").gives(&[(GRUB, 0.5)]);
    town("<bioAgeRange>25~27</bioAgeRange>").ask("").gives(&[
        ("P(childhood == 'Grub' | age == 26)", 0.5),
        ("P(childhood == 'Grub' | age != 26)", 0.0),
    ]);

    // Grub weighs 0.6 against Kid's 1, and is drawn `k` times of 20.
    let ways = |k: i32| (0..k).map(|at| f64::from(20 - at) / f64::from(at + 1)).product::<f64>();
    let share = |k: i32| 0.6 * f64::from(k) / (20.0 - 0.4 * f64::from(k));
    let expected = (0..=20).map(|k| ways(k) * share(k)).sum::<f64>() / 2_f64.powi(20);
    town("<bioAgeRange>1~99</bioAgeRange><workDisables>Violent</workDisables>")
        .ask("")
        .gives(&[(GRUB, expected)]);
}

#[test]
fn a_chronological_age_that_a_backstory_reads_is_thrown_away_with_its_attempt() {
    let fields = "<chronoAgeRange>149~999</chronoAgeRange><workDisables>Artistic</workDisables>";
    let town = |more: &str| {
        let kind = &format!("<chronologicalAgeRange>100~200</chronologicalAgeRange>{more}");
        Moths { kind, defs: &alien("Grub", "Childhood", fields), ..Moths::default() }.town()
    };
    town("").ask("").gives(&[
        ("P(childhood == 'Grub' | chronological_age < 150)", 0.0),
        ("P(childhood == 'Grub' | chronological_age >= 150)", 0.5),
    ]);
    town("<requiredWorkTags>Artistic</requiredWorkTags>")
        .ask("")
        .gives(&[("P(chronological_age >= 150)", 1.0 / 3.0)]);
}

#[test]
fn linked_backstories_follow_each_other() {
    let defs = [
        alien("Grub", "Childhood", "<linkedBackstory>Voter</linkedBackstory>"),
        alien("Egg", "Childhood", ""),
        alien("Queen", "Adulthood", "<linkedBackstory>Egg</linkedBackstory>"),
    ];
    with_defs(&defs.concat()).ask("").gives(&[
        ("P(adulthood == 'Voter' | childhood == 'Grub')", 1.0),
        ("P(adulthood == 'Queen' | childhood == 'Egg')", 0.5),
        ("P(adulthood == 'Clerk' | childhood == 'Kid')", 1.0),
    ]);
    let kind = &list("fixedAdultBackstories", &["Clerk"]);
    let town = Moths { kind, defs: &defs.concat(), ..Moths::default() }.town();
    town.ask("").gives(&[("P(adulthood == 'Clerk')", 1.0)]);
}

#[test]
fn an_alien_backstory_brings_traits_work_and_passions() {
    let fields = list("forcedTraitsChance", &["<defName>Yew</defName><chance>40</chance>"])
        + &list("disallowedTraitsChance", &["Ash"])
        + "<workAllows>Artistic, Caring</workAllows><passions><Juggling>1</Juggling></passions>";
    let kind = &list("fixedChildBackstories", &["Grub", "Kid"]);
    let defs = &alien("Grub", "Childhood", &fields);
    let town = Moths { kind, defs, ..Moths::default() }.town();
    town.ask("").gives(&[
        (YEW, 0.2),
        (ASH, 0.125),
        (MEEK, 0.5),
        ("P(has(incapable, 'Caring'))", 0.0),
        ("P(passion.juggling == 'minor' | childhood == 'Grub')", 1.0),
    ]);
    town.ask("kind=Colonist")
        .gives(&[(YEW, 0.0), ("P(has(traits, 'ash') | childhood == 'Grub')", 0.0)]);

    let general = "<passions><Juggling>0</Juggling></passions>";
    let town = Moths { general, kind, defs, ..Moths::default() }.town();
    town.ask("").gives(&[("P(passion.juggling == 'none')", 0.5)]);
}

#[test]
fn children_take_the_races_filter_and_skills_its_curve() {
    let general = list("childBackstoryFilter", &["<categories><li>Civil</li></categories>"])
        + "<ageSkillFactorCurve><points><li>(0,2)</li></points></ageSkillFactorCurve>";
    // A roll of 4, times a factor from 1 to 2, rounds to 8 in one case of 8.
    with_general(&general)
        .ask("age=8")
        .gives(&[("P(childhood == 'Pupil')", 1.0), ("P(skill.juggling == 8)", 0.2 / 8.0)]);
}

#[test]
fn a_fixed_character_is_picked_evenly_wherever_one_is_usable() {
    let bio = |name: &str, adulthood: &str, fields: &str| {
        format!(
            "<AlienRace.PawnBioDef><defName>{name}</defName><childhood>Tot</childhood>\
             <adulthood>{adulthood}</adulthood>{fields}</AlienRace.PawnBioDef>"
        )
    };
    let of_moths = list("validRaces", &["Moth"]);
    let defs = &[
        bio("Ann", "Clerk", &format!("<gender>Female</gender>{of_moths}")),
        bio("Bo", "Clerk", "<gender>Either</gender>"),
        bio("Cy", "Voter", &format!("<gender>Either</gender>{of_moths}")),
    ]
    .concat();
    let humanly = "<allowHumanBios>true</allowHumanBios>";
    let not_the_kind = &info("<allowHumanBios>false</allowHumanBios>");
    for (general, kind, of_males) in
        [("", "", 0.0), (humanly, "", 0.25), (humanly, not_the_kind, 0.0)]
    {
        Moths { general, kind, defs, ..Moths::default() }.town().ask("").gives(&[
            ("P(fixed_bio | gender == 'male')", of_males),
            ("P(fixed_bio and childhood == 'Tot' | gender == 'female')", 0.25),
            ("P(adulthood == 'Voter')", 0.0),
        ]);
    }
}

#[test]
#[ignore = "needs the game's files"]
fn one_ratkin_in_ten_is_male() {
    ask("rimworld.pawn", "-n 20k kind=RatkinColonist")
        .with("--game", games("rimworld/game"))
        .with("--mod", games("rimworld/mods/AlienRaces"))
        .with("--mod", games("rimworld/mods/NewRatkin"))
        .gives(&[(MALE, 0.1), ("P(xenotype == 'Baseliner')", 1.0), ("P(fixed_bio)", 0.0)]);
}
