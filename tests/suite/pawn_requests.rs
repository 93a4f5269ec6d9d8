//! The rest of a pawn's request: children, xenotypes and genes, kinds' rules, and game scenarios.
//! The expected values are worked out here from the rules.

use crate::pawns::pawns;

const ONLY_FORCED: &str =
    "backstories=false --set traits.birthdays=[] --set traits.sexuality_from_age=200";

#[test]
fn a_pawn_with_no_faction_rolls_its_xenotype_again() {
    for (request, baseliner, each, custom) in [
        ("", 0.816327, 0.020408, 0.0),
        ("expansions=Biotech,Odyssey", 0.8, 0.02, 0.0),
        ("custom_xenotypes=1", 0.784314, 0.019608, 0.039216),
        ("expansions=Biotech,Odyssey custom_xenotypes=3", 0.714286, 0.017857, 3.0 * 0.035714),
        ("must_be_violent=true", 0.833333, 0.020833, 0.0),
        ("expansions=Biotech,Odyssey must_be_violent=true", 0.816327, 0.020408, 0.0),
        ("xenotype=Baseliner", 0.816327, 0.020408, 0.0),
        ("xenotype=Baseliner --rules documented", 1.0, 0.0, 0.0),
    ] {
        let mut expected = vec![
            ("P(xenotype == 'Baseliner')", baseliner),
            ("P(xenotype == 'Impid')", each),
            ("P(xenotype == 'Sanguophage')", 0.0),
        ];
        expected.extend((custom > 0.0).then_some(("P(xenotype == 'Custom')", custom)));
        pawns(&format!("faction=none {request}")).gives(&expected);
    }
}

#[test]
fn the_first_roll_takes_the_first_rule_that_applies() {
    pawns("allowed_xenotypes=Genie,Highmate baseliner_chance=0.5")
        .gives(&[("P(xenotype == 'Baseliner')", 0.5), ("P(xenotype == 'Highmate')", 0.25)]);
    pawns("allowed_xenotypes=Genie baseliner_chance=0.5 --rules documented")
        .gives(&[("P(xenotype == 'Genie')", 1.0)]);
    pawns("faction=PirateYttakin").gives(&[("P(xenotype == 'Yttakin')", 1.0)]);
    pawns("faction=PirateYttakin custom_genes=AptitudeStrong_Mining")
        .gives(&[("P(xenotype == 'Custom')", 1.0)]);
    pawns("faction=PirateYttakin --set PawnKindDef.Colonist.useFactionXenotypes=false")
        .gives(&[("P(xenotype == 'Baseliner')", 1.0)]);
    // The kind's chances add to the faction's 5% of Hussars. Dropping Highmates raises the rest.
    let mixed = |options: &str| {
        pawns(&format!("faction=OutlanderCivil backstories=false {options}")).with(
            "--set",
            "PawnKindDef.Colonist.xenotypeSet.xenotypeChances=[['Hussar', 0.1], ['Highmate', 0.2]]",
        )
    };
    mixed("").gives(&[("P(xenotype == 'Hussar')", 0.15), ("P(xenotype == 'Baseliner')", 0.55)]);
    // With no conditions of age, no attempt is lost to health.
    mixed("must_be_violent=true --set PawnKindDef.Colonist.allowOldAgeInjuries=false")
        .gives(&[("P(xenotype == 'Hussar')", 0.15 / 0.8), ("mean(attempts)", 1.0)]);
}

#[test]
fn genes_change_levels_and_passions() {
    pawns(&format!("{ONLY_FORCED} age=30 xenotype=Hussar")).gives(&[
        ("mean(skill.shooting)", 10.0),
        ("max(skill.social)", 0.0),
        ("P(passion.social == 'none')", 1.0),
        ("P(passion.melee == 'none')", 0.0),
        ("P(has(traits, 'psychically deaf'))", 1.0),
    ]);
    // An aptitude does not sway the ranking, so Shooting's chance of a major is that of any pawn.
    let gifted = format!("{ONLY_FORCED} age=30 custom_genes=AptitudeRemarkable_Shooting");
    pawns(&gifted)
        .gives(&[("P(passion.shooting == 'major')", 0.226152), ("mean(skill.shooting)", 10.0)]);
    assert!(
        pawns(&format!("{gifted} --set skills.aptitudes_are_stored=true"))
            .estimate("P(passion.shooting == 'major')")
            > 0.8
    );
    // One Sanguophage in fifty has a Dirtmole's germline, and with it 8 more in Mining.
    pawns(&format!("{ONLY_FORCED} age=30 xenotype=Sanguophage"))
        .gives(&[("P(skill.mining >= 8)", 0.02)]);
}

#[test]
fn the_lesser_aptitude_wins_and_the_overridden_gene_still_gives_its_passion() {
    // The stored level is 0 to 4.
    for (rival, mean) in [("Terrible", 0.0), ("Poor", 0.0), ("Strong", 6.0)] {
        for [first, second] in [["Remarkable", rival], [rival, "Remarkable"]] {
            let genes = format!("custom_genes=Aptitude{first}_Shooting,Aptitude{second}_Shooting");
            pawns(&format!("-n 20k {ONLY_FORCED} age=30 {genes}"))
                .gives(&[("mean(skill.shooting)", mean), ("P(passion.shooting == 'none')", 0.0)]);
        }
    }
}

#[test]
fn a_xenogene_overrides_the_germline_whatever_their_order() {
    let with = |genes: &str| pawns(&format!("-n 20k {ONLY_FORCED} age=30 {genes}"));
    // A Neanderthal's poor Social is germline, and a Hussar's terrible Social is a xenogene.
    let strong = "custom_genes=AptitudeStrong_Social";
    with(&format!("xenotype=Neanderthal {strong}")).gives(&[("mean(skill.social)", 6.0)]);
    with(&format!("xenotype=Hussar {strong}")).gives(&[("max(skill.social)", 0.0)]);
    with("xenotype=Sanguophage").gives(&[("min(skill.social)", 4.0)]);
    with("xenotype=Yttakin custom_genes=AptitudePoor_Animals")
        .gives(&[("median(skill.animals)", 0.0), ("P(passion.animals == 'none')", 0.0)]);
}

#[test]
fn genes_suppress_the_traits_in_their_way() {
    let brawler = format!("{ONLY_FORCED} age=30 forced_traits=brawler xenotype=Genie");
    pawns(&brawler).gives(&[
        ("P(has(traits, 'brawler'))", 0.0),
        ("mean(trait_count)", 2.0),
        ("mean(skill.melee)", 2.0),
        ("P(passion.shooting == 'none')", 1.0),
    ]);
    pawns(&format!("{brawler} --set TraitDef.Brawler.canBeSuppressed=false"))
        .gives(&[("P(has(traits, 'wimp'))", 0.0), ("mean(skill.melee)", 6.0)]);
    pawns(&format!("{ONLY_FORCED} forced_traits=pyromaniac xenotype=Sanguophage"))
        .gives(&[("P(has(incapable, 'Firefighting'))", 0.0)]);
    pawns("xenotype=Highmate")
        .gives(&[("P(has(incapable, 'Violent'))", 1.0), ("max(skill.melee)", 0.0)]);
}

#[test]
fn newborns_and_babies() {
    pawns("stage=newborn").gives(&[
        ("max(exact_chronological_age)", 0.0),
        ("max(trait_count)", 0.0),
        ("max(skill_total + minor_passions)", 0.0),
    ]);
    pawns("stage=baby").gives(&[
        ("mean(exact_age)", 1.5),
        ("max(trait_count)", 0.0),
        ("P(fixed_bio)", 0.0),
        ("mean(need.food)", 0.8),
    ]);
}

#[test]
fn children_get_traits_and_passions_by_their_birthdays() {
    let upgrades = "mean(2 * major_passions + minor_passions | not has(traits, 'tortured artist'))";
    pawns("age=6").gives(&[
        ("max(trait_count)", 0.0),
        (upgrades, 0.0),
        ("max(skill.mining + skill.intellectual)", 0.0),
    ]);
    pawns("age=7").gives(&[
        ("mean(trait_count)", 1.0),
        (upgrades, 1.5),
        ("max(skill.construction)", 0.0),
    ]);
    pawns("age=10").gives(&[
        ("mean(trait_count)", 5.0 / 3.0),
        (upgrades, 3.0),
        ("P(has(traits, 'gay'))", 0.0),
    ]);
    // A skill that age alone disables can still get a passion: each of 12 is as likely.
    let one_upgrade = format!("{ONLY_FORCED} age=7 --set passion.most_upgrades=1");
    pawns(&one_upgrade).gives(&[("P(passion.intellectual == 'minor')", 0.5 / 12.0)]);
    pawns(&format!("{ONLY_FORCED} age=6 --set passion.children_are_ranked=true"))
        .gives(&[("P(major_passions > 0)", 1.0 - 0.081068)]);
}

#[test]
fn a_forced_passion_can_be_lowered_by_the_ranking() {
    let artist = format!("{ONLY_FORCED} age=30 forced_traits=TorturedArtist");
    let any_major = 1.0 - 0.081068;
    pawns(&format!("{artist} --set passion.forced_are_kept=true"))
        .gives(&[("P(passion.artistic == 'major')", any_major)]);
    pawns(&artist).gives(&[("P(passion.artistic == 'none')", 0.0)]);
    assert!(pawns(&artist).estimate("P(passion.artistic == 'major')") < any_major - 0.05);
}

#[test]
fn after_300_tries_an_age_is_kept_untested() {
    // From 95 on the curve has an area of 3.75, of the 5,841.371 under all of it.
    let gives_up = (1.0 - 3.75 / 5841.371_f64).powi(300);
    pawns("min_age=95").gives(&[("P(age < 95)", gives_up * (1.0 - 3.75 / 5841.371))]);
}

#[test]
fn a_kind_bounds_its_skills() {
    let kind = |figure: &str| {
        pawns(&format!("{ONLY_FORCED} age=30"))
            .with("--set", format!("PawnKindDef.Colonist.{figure}"))
    };
    // A roll of 0 gets no extra levels.
    kind("extraSkillLevels=3").gives(&[("P(skill.mining == 0)", 0.2), ("mean(skill.mining)", 4.4)]);
    // A roll of 0 to 2 is drawn again from 3 to 7, not raised to 3.
    kind("skills=[{skill='Mining', range=[3, 7]}]")
        .gives(&[("P(skill.mining == 3)", 0.2 + 0.6 / 5.0), ("P(skill.mining == 7)", 0.6 / 5.0)]);
    // Only Animals can pass 4, which it does 15.678% of the time.
    kind("minBestSkillLevel=5")
        .gives(&[("min(skill.animals)", 5.0), ("mean(attempts)", 1.0 / 0.156780)]);
    kind("minTotalSkillLevels=30").gives(&[("min(skill_total)", 30.0)]);
    kind("chronologicalAgeRange=[0, 100]").gives(&[("P(exact_chronological_age == 30)", 0.3)]);
}

#[test]
fn a_scenarios_age_filter_gives_up_after_70_attempts() {
    // The curve is flat from 20 to 50, so an age of 30 is a tenth as likely as one from 20 to 29.
    let passes = (0.360848 - 0.155333) / 10.0_f64;
    pawns("-n 200k scenario_ages=[30,30] --set PawnKindDef.Colonist.allowOldAgeInjuries=false")
        .gives(&[("P(age != 30)", (1.0 - passes).powi(71)), ("max(attempts)", 71.0)]);
}

#[test]
fn a_scenarios_trait_takes_the_place_of_another() {
    let with = |request: &str| pawns(&format!("{ONLY_FORCED} age=30 {request}"));
    with("forced_traits=lazy,nimble scenario_traits=industrious")
        .gives(&[("P(has(traits, 'lazy'))", 0.0), ("P(has(traits, 'nimble'))", 1.0)]);
    with("forced_traits=nimble,wimp scenario_traits=brawler").gives(&[
        ("P(has(traits, 'wimp'))", 0.0),
        ("mean(skill.melee)", 6.0),
        ("P(passion.shooting != 'none')", 0.397298),
    ]);
    with("forced_traits=nimble,gourmand scenario_traits=tough scenario_trait_chance=0.5").gives(&[
        ("P(has(traits, 'tough'))", 0.5),
        ("P(has(traits, 'gourmand'))", 0.75),
        ("mean(skill.cooking)", 6.0),
    ]);
}
