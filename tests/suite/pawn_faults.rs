//! Pawns from faulty defs, on a small made-up game.
//!
//! A pawn has one trait: Ash, Birch, Cedar or Date, each of weight 1. Date has the degrees 1 and 2,
//! Ash and Birch conflict, and Yew is never rolled.

use crate::support::{Ask, Sandbox, ask};

const CORE: &str = r#"<Defs>
<SkillDef><defName>Juggling</defName></SkillDef>
<WorkTypeDef><defName>Show</defName><workTags>Artistic</workTags>
  <relevantSkills><li>Juggling</li></relevantSkills></WorkTypeDef>
<TraitDef><defName>Ash</defName><degreeDatas><li><label>ash</label></li></degreeDatas>
  <conflictingTraits><li>Birch</li></conflictingTraits></TraitDef>
<TraitDef><defName>Birch</defName><degreeDatas><li><label>birch</label></li></degreeDatas></TraitDef>
<TraitDef><defName>Cedar</defName><degreeDatas><li><label>cedar</label></li></degreeDatas></TraitDef>
<TraitDef><defName>Date</defName><degreeDatas><li><label>green</label><degree>1</degree></li>
  <li><label>ripe</label><degree>2</degree></li></degreeDatas></TraitDef>
<TraitDef><defName>Yew</defName><commonality>0</commonality>
  <degreeDatas><li><label>yew</label></li></degreeDatas></TraitDef>
<LifeStageDef><defName>Small</defName><developmentalStage>Child</developmentalStage></LifeStageDef>
<LifeStageDef><defName>Big</defName></LifeStageDef>
<ThingDef Name="Folk"><defName>Human</defName><race><intelligence>Humanlike</intelligence>
  <ageGenerationCurve><points><li>(20,0)</li><li>(30,1)</li><li>(40,0)</li></points></ageGenerationCurve>
  <lifeStageAges><li><def>Small</def><minAge>0</minAge></li><li><def>Big</def><minAge>13</minAge></li>
  </lifeStageAges></race></ThingDef>
<FactionDef><defName>Town</defName><backstoryCategories><li>Town</li></backstoryCategories></FactionDef>
<PawnKindDef><defName>Colonist</defName><race>Human</race><defaultFactionDef>Town</defaultFactionDef>
</PawnKindDef>
</Defs>"#;

const BIOTECH: &str = "<Defs>
<XenotypeDef><defName>Baseliner</defName></XenotypeDef>
<XenotypeDef><defName>Dove</defName><genes><li>Meek</li></genes>
  <canGenerateAsCombatant>false</canGenerateAsCombatant></XenotypeDef>
<XenotypeDef><defName>Ape</defName><genes><li>Deft</li></genes></XenotypeDef>
<GeneDef><defName>Meek</defName><disabledWorkTags>Violent</disabledWorkTags>
  <exclusionTags><li>TemperMild</li></exclusionTags></GeneDef>
<GeneDef><defName>Deft</defName><aptitudes><Juggling>10</Juggling></aptitudes></GeneDef>
<GeneDef><defName>Wooden</defName><forcedTraits><li><def>Yew</def></li></forcedTraits></GeneDef>
</Defs>";

pub fn story(class: &str, name: &str, slot: &str, category: &str, fields: &str) -> String {
    format!(
        "<{class}><defName>{name}</defName><description>A story.</description><slot>{slot}</slot>\
         <spawnCategories><li>{category}</li></spawnCategories>{fields}</{class}>"
    )
}

/// The kind `Test`, which belongs to the town.
pub fn kind(race: &str, fields: &str) -> String {
    format!(
        "<PawnKindDef><defName>Test</defName><race>{race}</race>\
         <defaultFactionDef>Town</defaultFactionDef>{fields}</PawnKindDef>"
    )
}

pub fn xenotypes(chances: &str) -> String {
    format!("<xenotypeSet><xenotypeChances>{chances}</xenotypeChances></xenotypeSet>")
}

/// The game, with one mod.
pub struct Town(pub Sandbox);

impl Town {
    pub fn new(id: &str, defs: &str) -> Self {
        let about = |id: &str| format!("<ModMetaData><packageId>{id}</packageId></ModMetaData>");
        let stories = [
            ("Kid", "Childhood", "Town"),
            ("Clerk", "Adulthood", "Town"),
            ("Pupil", "Childhood", "Civil"),
            ("Voter", "Adulthood", "Civil"),
            ("Tot", "Childhood", "Child"),
        ];
        let stories = stories.map(|(name, slot, own)| story("BackstoryDef", name, slot, own, ""));
        let game = Sandbox::new();
        game.write("Data/Core/About/About.xml", about("Ludeon.RimWorld"))
            .write("Data/Core/Defs/All.xml", CORE)
            .write("Data/Core/Defs/Stories.xml", format!("<Defs>{}</Defs>", stories.concat()))
            .write("Data/Biotech/About/About.xml", about("Ludeon.RimWorld.Biotech"))
            .write("Data/Biotech/Defs/All.xml", BIOTECH)
            .write("Version.txt", "1.6.9999 rev1")
            .write("Mod/About/About.xml", about(id))
            .write("Mod/Defs/All.xml", format!("<Defs>{defs}</Defs>"));
        Self(game)
    }

    pub fn ask(&self, options: &str) -> Ask {
        ask("rimworld.pawn", &format!("-n 20k --set traits.most=1 kind=Test {options}"))
            .with("--game", self.0.path(""))
            .with("--mod", self.0.path("Mod"))
    }
}

fn town(fields: &str, defs: &str) -> Town {
    Town::new("test.faults", &(kind("Human", fields) + defs))
}

fn warnings(ask: &Ask) -> String {
    ask.findings(&["mean(age)"])["warnings"].to_string()
}

#[test]
fn a_lone_degree_ignores_its_commonality_and_a_repeated_one_gives_the_first() {
    let traits = "
        <TraitDef><defName>Lone</defName>
          <degreeDatas><li><label>lone</label><commonality>0</commonality></li></degreeDatas></TraitDef>
        <TraitDef><defName>Twin</defName><commonality>3</commonality><degreeDatas>
          <li><label>first</label></li><li><label>second</label></li>
          <li><label>other</label><degree>1</degree></li></degreeDatas></TraitDef>";
    town("", traits).ask("").gives(&[
        ("P(has(traits, 'lone'))", 1.0 / 8.0),
        ("P(has(traits, 'Twin:0'))", 2.0 / 8.0),
        ("P(has(traits, 'second'))", 0.0),
    ]);
}

#[test]
fn a_forced_degree_that_does_not_exist_is_given_as_the_first() {
    town("<forcedTraits><Date>7</Date></forcedTraits>", "")
        .ask("")
        .gives(&[("P(has(traits, 'green'))", 1.0), ("max(trait_count)", 1.0)]);
}

#[test]
fn xenotype_chances_add_up_before_a_negative_one_counts_as_none() {
    let with_own = |chance: &str| {
        let set = xenotypes("<Ape>0.4</Ape><Dove>0.5</Dove>");
        let faction = format!(
            "<FactionDef><defName>Zoo</defName>{set}\
             <backstoryCategories><li>Town</li></backstoryCategories></FactionDef>"
        );
        town(&xenotypes(&format!("<Ape>{chance}</Ape>")), &faction)
    };
    let (ape, dove) = ("P(xenotype == 'Ape')", "P(xenotype == 'Dove')");
    let lowered = with_own("-0.3");
    lowered.ask("faction=Zoo").gives(&[(ape, 0.1), (dove, 0.5)]);
    assert!(!warnings(&lowered.ask("faction=Zoo")).contains("negative"));
    // The sum is 0.3, which leaves 0.7 for Baseliners beside the Doves' 0.5.
    let below_zero = with_own("-0.6");
    below_zero.ask("faction=Zoo").gives(&[(ape, 0.0), (dove, 0.5 / 1.2)]);
    assert!(warnings(&below_zero.ask("faction=Zoo")).contains("negative"));
}

#[test]
fn a_race_that_is_always_violent_is_spared_the_test_of_violence() {
    let meek =
        story("BackstoryDef", "Meek", "Childhood", "Town", "<workDisables>Violent</workDisables>");
    let orc = "<ThingDef ParentName='Folk'><defName>Orc</defName>\
        <race><alwaysViolent>true</alwaysViolent></race></ThingDef>";
    // A backstory that disables Violent weighs 0.6, and the town's other childhood 1.
    for (race, share) in [("Human", 0.0), ("Orc", 0.6 / 1.6)] {
        Town::new("test.faults", &(kind(race, "") + orc + &meek))
            .ask("must_be_violent=true")
            .gives(&[("P(childhood == 'Meek')", share)]);
    }
}

#[test]
fn filters_that_weigh_nothing_give_the_category_civil() {
    let filters = "<backstoryFiltersOverride><li><categories><li>Town</li></categories>\
                   <commonality>0</commonality></li></backstoryFiltersOverride>";
    let town = town(filters, "");
    town.ask("").gives(&[("P(childhood == 'Pupil' and adulthood == 'Voter')", 1.0)]);
    assert!(warnings(&town.ask("")).contains("uses the category Civil"));
}

#[test]
fn a_skill_with_no_range_is_one_and_decimal_limits_are_cut() {
    let town = town("<skills><li><skill>Juggling</skill></li></skills>", "");
    town.ask("").gives(&[("P(skill.juggling == 1)", 1.0)]);
    town.ask("--set PawnKindDef.Test.maxGenerationAge=30.9").gives(&[("max(age)", 29.0)]);
    town.ask("--set PawnKindDef.Test.skills.1.range=[7.9,8.9]")
        .gives(&[("P(skill.juggling == 7)", 0.5), ("P(skill.juggling == 8)", 0.5)]);
}

#[test]
fn what_makes_the_game_throw_is_left_out_with_a_warning() {
    let weightless = "<TraitDef><defName>Void</defName><degreeDatas><li><commonality>0</commonality>\
                      </li><li><degree>1</degree><commonality>0</commonality></li></degreeDatas></TraitDef>";
    for (fields, defs, named) in [
        ("<forcedTraits><Elm /></forcedTraits>", "", "Test forces Elm"),
        (&xenotypes("<Elf>0.5</Elf>"), "", "of Test name Elf"),
        ("", "<TraitDef><defName>Void</defName></TraitDef>", "Void has no degrees"),
        ("", weightless, "Every degree of the trait Void"),
    ] {
        let town = town(fields, defs);
        let warnings = warnings(&town.ask(""));
        assert!(warnings.contains(named) && warnings.contains("no pawn would come"), "{warnings}");
        town.ask("").gives(&[("P(has(traits, 'ash') and xenotype == 'Baseliner')", 0.25)]);
    }
}

#[test]
fn a_kind_with_no_allowed_age_gets_any() {
    let town = town("<minGenerationAge>50</minGenerationAge>", "");
    town.ask("").gives(&[("P(age < 30)", 0.5)]);
    assert!(warnings(&town.ask("")).contains("takes any age"));
}

#[test]
fn a_xenotype_that_is_drawn_first_is_kept_through_all_attempts() {
    let rough = "<workDisables>Violent</workDisables>";
    let town = town(
        &xenotypes("<Dove>0.2</Dove><Ape>0.2</Ape>"),
        &story("BackstoryDef", "Monk", "Childhood", "Town", rough),
    );
    let failed = |options: &str| {
        let findings = town.ask(options).findings(&["P(xenotype == 'Ape')"]);
        let text = findings["warnings"].to_string();
        (findings["failed"].as_f64().unwrap_or(0.0) / 20_000.0, text)
    };
    assert_eq!(failed("must_be_violent=true").0, 0.0);
    let (share, warnings) = failed("must_be_violent=true xenotype_first=true");
    assert!((share - 0.2).abs() < 5.0 * (0.16_f64 / 20_000.0).sqrt(), "{share}");
    assert!(warnings.contains("the gene Meek of the xenotype Dove disables Violent"), "{warnings}");
}

#[test]
fn a_kind_that_always_fails_names_the_backstory_at_fault() {
    let fields = "<requiredWorkTags>Violent</requiredWorkTags>\
                  <fixedChildBackstories><li>Monk</li></fixedChildBackstories>";
    let monk =
        story("BackstoryDef", "Monk", "Childhood", "Abbey", "<workDisables>Violent</workDisables>");
    town(fields, &monk)
        .ask("")
        .output(&["mean(age)"])
        .is_refused_with(&["the childhood Monk disables Violent, which the kind requires"]);
}
