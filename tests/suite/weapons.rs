//! A pawn's weapon, against chances that were worked out exactly from the game's defs.

use crate::support::{Ask, Sandbox, ask, number, words};

fn armed(kind: &str, more: &str) -> Ask {
    let xenotype = if more.contains("xenotype") { "" } else { "xenotype=Baseliner" };
    ask("rimworld.pawn", &format!("kind={kind} must_be_violent=true -n 400k {xenotype} {more}"))
}

/// Each of `weapons`, `stuffs` and `qualities` lists names with their chances. A weapon goes without the
/// `prefix` of its def's name.
#[track_caller]
fn holds(pawns: Ask, prefix: &str, [weapons, stuffs, qualities]: [&str; 3], mean_price: f64) {
    let mut expected = vec![("mean(weapon_price)".to_owned(), mean_price)];
    for (column, list) in
        [("weapon", weapons), ("weapon_stuff", stuffs), ("weapon_quality", qualities)]
    {
        for entry in list.split(", ") {
            let (name, chance) = entry.split_once(' ').unwrap();
            let prefix = if column == "weapon" && name != "none" && !name.contains('_') {
                prefix
            } else {
                ""
            };
            expected.push((format!("P({column} == '{prefix}{name}')"), chance.parse().unwrap()));
        }
    }
    pawns.gives(&expected.iter().map(|(measure, value)| (&**measure, *value)).collect::<Vec<_>>());
}

#[test]
fn guns_go_by_commonality_times_price() {
    let guns = "HeavySMG 0.131205, BoltActionRifle 0.112983, AssaultRifle 0.074005, Revolver 0.059992, \
                Incinerator 0.016669";
    let qualities = "Normal 0.786664, Good 0.098333, none 0.016669";
    holds(armed("Mercenary_Gunner", ""), "Gun_", [guns, "none 1", qualities], 328.8564);

    let guns =
        "HeavySMG 0.141513, BoltActionRifle 0.120388, AssaultRifle 0.087943, Revolver 0.063924";
    holds(
        armed("Mercenary_Gunner", "expansions=none"),
        "Gun_",
        [guns, "none 1", "Normal 0.8"],
        316.1190,
    );

    let poor =
        armed("Mercenary_Gunner", "--set PawnKindDef.Mercenary_Gunner.weaponMoney=[100,200]");
    poor.gives(&[("P(unarmed == 'too_poor')", 0.354), ("mean(weapon_money)", 150.0)]);
    let guns = "none 0.354, Revolver 0.336999, Autopistol 0.309001";
    holds(poor, "Gun_", [guns, "none 1", "Normal 0.5168"], 88.5808);

    let guns = "PumpShotgun 0.320218, MachinePistol 0.299686, BoltActionRifle 0";
    holds(armed("Pirate", "xenotype=Pigskin"), "Gun_", [guns, "none 1", "Normal 0.8"], 201.0232);
}

#[test]
fn melee_weapons_come_with_a_stuff() {
    const MELEE: &str = "MeleeWeapon_";
    let slasher = [
        "Spear 0.199400, LongSword 0.196669, Warhammer 0.193455, Gladius 0.156035, Axe 0.137894, Mace 0.116547",
        "Steel 0.815997, WoodLog 0.160450, Uranium 0.018190, Obsidian 0.005363",
        "Normal 0.8",
    ];
    holds(armed("Mercenary_Slasher", ""), MELEE, slasher, 195.6903);
    let penitent = [
        "Knife 0.516609, Club 0.483391",
        "Steel 0.741482, WoodLog 0.142852, BlocksGranite 0.023303",
        "none 0.483391, Poor 0.413287, Awful 0.051661",
    ];
    holds(armed("Tribal_Penitent", ""), MELEE, penitent, 62.9240);
    let villager = [
        "Knife 0.480374, Gun_Revolver 0.231894, Gun_Autopistol 0.223763, Gun_MachinePistol 0.063969",
        "none 0.519626, Steel 0.472676, Uranium 0.005981",
        "Poor 0.8",
    ];
    holds(armed("Villager", ""), MELEE, villager, 108.0047);
    armed("Villager", "").gives(&[("P(weapon_is_ranged)", 0.519626)]);
    let champion = [
        "LongSword 0.174738, Warhammer 0.169773, MonoSword 0.096347",
        "Steel 0.412179, none 0.289040, Silver 0.079060, Plasteel 0.078234",
        "Normal 0.8",
    ];
    holds(armed("Empire_Fighter_Champion", ""), MELEE, champion, 858.8333);
}

#[test]
fn an_unarmed_pawn_has_the_first_reason_that_applies() {
    let gunner = "kind=Mercenary_Gunner must_be_violent=true --set PawnKindDef.Mercenary_Gunner";
    for (request, reason) in [
        ("kind=Colonist".to_owned(), "no_tags"),
        ("kind=Pirate xenotype=Highmate".to_owned(), "cannot_fight"),
        (format!("{gunner}.weaponTags=[\"gun\"]"), "no_match"),
        ("kind=Villager_Child must_be_violent=true".to_owned(), "too_poor"),
        (format!("{gunner}.weaponStuffOverride=Steel"), "filtered"),
        (format!("{gunner}.disabledWorkTags=[\"Shooting\"]"), "filtered"),
        ("kind=Mercenary_Sniper must_be_violent=true xenotype=Pigskin".to_owned(), "no_weight"),
    ] {
        let measure =
            format!("P(unarmed == '{reason}' and weapon == 'none' and weapon_price == 0)");
        ask("rimworld.pawn", &format!("{request} -n 2k")).gives(&[(&measure, 1.0)]);
    }
    let snipers = armed("Mercenary_Sniper", "faction=Pirate xenotype_first=true");
    snipers.gives(&[("P(weapon == 'none')", 0.025)]);
    let assumptions = snipers.findings(&["P(weapon == 'none')"])["assumptions"].to_string();
    assert!(
        assumptions.contains("Unverified in play: a pawn whose xenotype forbids"),
        "{assumptions}"
    );
}

/// With 150 to spend, a gunner can buy a revolver at 135.4 or an autopistol at 139.
#[test]
fn a_weapon_with_a_chance_of_being_allowed_is_rolled_for_once() {
    let set = "--set PawnKindDef.Mercenary_Gunner.weaponMoney=[150,150] \
               --set ThingDef.Gun_Revolver.generateAllowChance=0.5 \
               --set ThingDef.Gun_Autopistol.generateAllowChance=0.2 \
               --set ThingDef.Gun_Autopistol.statBases.MarketValue=139 \
               --set PawnKindDef.Mercenary_Gunner.biocodeWeaponChance=0.25";
    armed("Mercenary_Gunner", set).gives(&[
        ("P(unarmed == 'filtered')", 0.5 * 0.8),
        ("P(weapon == 'revolver')", 0.5 * 0.8 + 0.5 * 0.2 * 135.4 / (135.4 + 139.0)),
        ("P(weapon_is_biocoded)", 0.6 * 0.25),
    ]);
}

#[test]
fn a_kind_can_force_or_bound_the_quality() {
    let with = |field: &str| armed("Pirate", &format!("--set PawnKindDef.Pirate.{field}"));
    with("forceWeaponQuality=Legendary").gives(&[("P(weapon_quality == 'Legendary')", 1.0)]);
    with("forceNormalGearQuality=true").gives(&[("P(weapon_quality == 'Normal')", 1.0)]);
    with("itemQuality=Excellent").gives(&[("P(weapon_quality == 'Excellent')", 0.9)]);
}

#[test]
fn a_price_can_be_tuned_and_written_as_a_patch() {
    // A revolver has 30 steel and costs 135.4 with steel at 1.9. Half of 100 to 200 is too poor at 150.
    let line = "tune rimworld.pawn -r kind=Mercenary_Gunner -r must_be_violent=true \
                --set PawnKindDef.Mercenary_Gunner.weaponMoney=[100,200] --measure P(unarmed=='too_poor') \
                --vary ThingDef.Steel.statBases.MarketValue=1..4 --target 50% --patch steel.xml";
    let sandbox = Sandbox::new();
    sandbox.run(&words(line)).succeeds();
    let patch = sandbox.read("steel.xml");
    let value = patch.split("<MarketValue>").nth(1).unwrap().split('<').next().unwrap();
    assert!((value.parse::<f64>().unwrap() - (1.9 + 14.6 / 30.0)).abs() < 0.03, "{patch}");
}

#[test]
fn a_scenarios_own_column_keeps_its_name() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'rimworld.pawn'\nsamples = 2000\n[columns]\nweapon = '7'\nis_healthy = 'age < 0'\n\
         [measures]\na = 'mean(weapon)'\nb = 'P(is_healthy)'\nc = 'P(model.is_healthy)'",
    );
    let results = &sandbox.findings(&["check", "s.toml"])["results"];
    let [a, b, c] = [0, 1, 2].map(|index| number(&results[index]["estimate"]));
    assert!(a == 7.0 && b == 0.0 && c > 0.4, "{results}");
}

#[test]
fn explain_tells_the_weapon_and_the_health() {
    let explain = |condition: &str| {
        let line = "explain rimworld.pawn -r kind=Mercenary_Slasher --where";
        Sandbox::new().run(&[&words(line)[..], &[condition]].concat()).succeeds()
    };
    let told =
        explain("weapon == 'spear' and weapon_stuff == 'Steel' and has(conditions, 'Asthma')");
    assert!(
        told.contains("Weapon: Spear of steel, worth")
            && told.contains("asthma (left lung), since"),
        "{told}"
    );
    assert!(explain("unarmed == 'cannot_fight'").contains("Weapon: none, since it cannot fight"));
}

#[test]
fn a_figure_that_is_set_to_no_purpose_gets_a_warning() {
    for (setting, words) in [
        (r#"PawnKindDef.Pirate.techHediffsRequired=["BionicEyee"]"#, "`BionicEyee`"),
        (r#"PawnKindDef.Pirate.forcedAddictions=["Beer"]"#, "`Beer`"),
        (r#"PawnKindDef.Pirate.weaponStuffOverride="Steal""#, "`Steal`"),
        (r#"PawnKindDef.Pirate.weaponTags=["gun"]"#, "(gun)"),
        ("PawnKindDef.Pirate.weaponMoney.1=500", "reversed"),
    ] {
        let pirates = ask("rimworld.pawn", "kind=Pirate -n 1k").with("--set", setting);
        let warned = pirates.output(&["mean(weapon_price)"]).stderr;
        assert!(warned.contains(words), "{setting}: {warned}");
    }
}
