//! `rimworld.meditation` against values that were worked out from the mod's rules.

use crate::support::{Ask, Sandbox, ask, findings_of};

fn runs(options: &str) -> Ask {
    ask("rimworld.meditation", options)
}

#[test]
fn each_level_costs_what_the_mod_charges() {
    let costs = [
        115, 132, 152, 175, 201, 231, 266, 306, 352, 405, 466, 536, 616, 708, 814, 936, 1076, 1237,
        1423, 1565, 1722, 1894, 2083, 2291, 2520, 2772, 3049, 3354, 3689,
    ];
    for (level, cost) in (2..).zip(costs) {
        runs(&format!("-n 100 start_level={} target_level={level}", level - 1))
            .gives(&[("mean(total_xp)", cost.into())]);
    }
}

#[test]
fn plain_meditation_earns_fifty_a_day() {
    for (level, xp, days) in
        [(6, 775.0, 15.5), (10, 1930.0, 38.6), (20, 10147.0, 202.94), (30, 35086.0, 701.72_f64)]
    {
        let expected = [
            ("mean(total_xp)", xp),
            ("mean(meditation_days)", days),
            ("mean(days)", days.ceil()),
            ("min(level)", level.into()),
        ];
        runs(&format!("target_level={level}")).gives(&expected);
    }
    runs("--rules documented target_level=30").gives(&[("mean(total_xp)", 33945.0)]);
}

#[test]
fn a_focus_and_a_group_add_to_the_rate() {
    for (companions, xp_a_day, days) in [(0, 26.0, 29.807692), (4, 52.666667, 14.71519)] {
        let routine = format!("focus=anima_tree hours=8 companions={companions}");
        runs(&format!("{routine} days=1")).gives(&[("mean(total_xp)", xp_a_day)]);
        runs(&routine).gives(&[("mean(meditation_days * 3)", days)]);
    }
}

#[test]
fn hours_are_rolled_each_day_unless_wrapped_in_once() {
    let daily = runs("focus=0.28 hours=pick(4,6,8,10)");
    daily.gives(&[("mean(days)", 34.693878), ("P(days <= 34)", 0.469556)]);
    assert!(
        daily.findings(&["mean(days)"])["assumptions"][0]
            .as_str()
            .unwrap()
            .contains("this scenario's assumption")
    );
    // 775 XP take 238.46 hours at this rate.
    runs("focus=0.28 hours=once(pick(4,10))")
        .gives(&[("P(days == 60)", 0.5), ("P(days == 24)", 0.5)]);
}

/// Free levels that could come on any day, though none does, make a run go day by day.
#[test]
fn days_that_are_taken_together_end_as_they_do_one_by_one() {
    let sandbox = Sandbox::new();
    let rows = |request: &str| {
        sandbox.write("runs.toml", format!("model = 'rimworld.meditation'\n[request]\n{request}"));
        sandbox
            .run(&["sample", "runs.toml", "-n", "2000", "--out", "runs.csv", "--force"])
            .succeeds();
        let text = sandbox.read("runs.csv");
        let fields = text.lines().skip(1).flat_map(|line| line.split(','));
        fields.map(|field| field.parse().unwrap()).collect::<Vec<f64>>()
    };
    for request in [
        "hours = 'pick(4, 6, 8, 10)'\ntarget_level = 10",
        "hours = 'int(0, 24)'\ndays = 40\ngo_juice = 0.5",
        "hours = 'pick(0.5, 7.25)'\nfocus = 'once(uniform(0, 0.5))'\nneuroformers = 1",
        "hours = 'once(int(1, 9))'\ngo_juice = 'once(int(0, 1))'",
        "hours = 'clamp(normal(6, 3), 0, 16)'\nlost_days = '20%'",
        "hours = 'if(day > 9, int(8, 12), 1)'\ndays = 2",
    ] {
        let (together, one_by_one) =
            (rows(request), rows(&format!("{request}\ntitles = 'chance(1e-15)'")));
        assert_eq!(together.len(), one_by_one.len());
        let is_near = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-7;
        assert!(together.iter().zip(&one_by_one).all(is_near), "{request}");
    }
}

#[test]
fn a_run_that_lands_exactly_on_its_target_needs_no_further_day() {
    runs("hours=4").gives(&[("mean(days)", 93.0)]);
    runs("hours=if(day<=10,0,4)").gives(&[("mean(days)", 103.0)]);
}

#[test]
fn go_juice_neuroformers_and_upgrades() {
    runs("days=2 hours=0 go_juice=1")
        .gives(&[("mean(total_xp)", 30.0), ("mean(xp_to_next)", 85.0)]);
    runs("neuroformers=2").gives(&[("mean(total_xp)", 775.0 - 115.0 - 132.0)]);
    // Level 3 with 50 XP in hand becomes level 4 with 50 of 175.
    runs("start_level=3 days=2 hours=if(day==1,24,0) neuroformers=day==2")
        .gives(&[("mean(level)", 4.0), ("mean(xp_to_next)", 125.0)]);
    runs("days=10 hours=0 neuroformers=chance(30%)")
        .gives(&[("mean(level)", 4.0), ("P(level == 1)", 0.7_f64.powi(10))]);
    runs("days=1 upgrades=5").gives(&[("mean(total_xp)", 50.0)]);
    runs("days=1 upgrades=5 --rules documented").gives(&[("mean(total_xp)", 100.0)]);
}

#[test]
fn xp_past_the_cap_is_discarded() {
    runs("days=1000").gives(&[
        ("mean(level)", 30.0),
        ("mean(total_xp)", 35086.0),
        ("mean(xp_to_next)", 0.0),
    ]);
}

#[test]
fn runs_that_hit_the_limit_are_counted_and_reported() {
    let findings = runs("-n 1000 hours=once(pick(0,24))").findings(&["P(days == 100000)"]);
    let capped = findings["capped"].as_f64().unwrap();
    assert!((capped - 500.0).abs() < 80.0);
    assert_eq!(findings["results"][0]["estimate"], capped / 1000.0);
    assert!(findings["warnings"][0].as_str().unwrap().contains("100,000 days"));
}

#[test]
fn no_other_reading_of_the_devblog_gives_seventeen_days() {
    let unrounded = "--set xp.costs_are_rounded=false --set xp.base_cost";
    let rows = [
        // The first step costs 100.
        (format!("--set xp.base_cost={}", 100.0 / 1.15), 13.48),
        // Level 4 costs 173.
        (format!("{unrounded}={}", 173.0 / 1.15_f64.powi(3)), 17.639803),
        (format!("{unrounded}=100 --set xp.growth=1.2"), 17.85984),
        (format!("{unrounded}={}", 126.06822 / 1.15), 17.0),
    ];
    for (options, days) in rows {
        runs(&options).agrees_with(&[("mean(meditation_days)", days, 1e-6)]);
    }
    runs("").gives(&[("mean((total_xp + 100) / 50)", 17.5)]);
    runs(&format!("{unrounded}={} start_level=4 target_level=5", 173.0 / 1.15_f64.powi(3)))
        .gives(&[("mean(total_xp)", 198.95), ("mean(207 / (total_xp / 1.15))", 207.0 / 173.0)]);
}

#[test]
fn heat_and_recovery_under_each_rule_set() {
    let rows =
        [("documented", 175.0, 1.99, 10), ("2022", 225.0, 1.54, 10), ("game", 162.5, 0.915, 11)];
    for (rules, limit, recovery, points) in rows {
        runs(&format!("target_level=10 upgrades=5 --rules {rules}")).gives(&[
            ("mean(heat_limit)", limit),
            ("mean(heat_recovery)", recovery),
            ("mean(talent_points)", points.into()),
        ]);
    }
    runs("target_level=10 buy_foci=1 buy_paths=1 buy_psycasts=4 spare_points=stats")
        .gives(&[("mean(stat_upgrades)", 5.0), ("mean(heat_limit)", 162.5)]);
}

#[test]
fn each_focus_has_the_strength_that_its_surroundings_give() {
    let rows = [
        ("focus=legendary_sculpture neighbours=20", 0.44),
        ("focus=relatives_sarcophagus neighbours=4", 0.38),
        ("focus=torch neighbours=8", 0.18),
        ("focus=brazier neighbours=8", 0.31),
        ("focus=fitting_throne impressiveness=200", 0.33),
        ("focus=anima_tree neighbours=4", 0.36),
        ("focus=anima_tree buildings=10", 0.13),
        ("focus=anima_tree buildings=50", 0.0),
        ("focus=research_bench research_speed=1.1", 0.55),
        ("focus=archotech", 0.09009),
        ("focus=archotech archotech_items=12", 0.900901),
        ("focus=archotech --rules documented", 0.5),
        ("nearby_wealth=10000", 0.1),
        ("focus=wall other_foci=['torch','brazier']", 0.22 + 0.15),
        ("focus=wall other_foci=['brazier'] --rules documented", 0.22),
    ];
    for (request, strength) in rows {
        runs(&format!("days=1 {request}")).agrees_with(&[(
            "mean(total_xp / 100 - 0.5)",
            strength,
            1e-7,
        )]);
    }
}

#[test]
fn grass_grows_more_slowly_as_the_day_fills() {
    for (hours, grass) in [(8, 4.0 / 3.0), (12, 2.0), (24, 3.0), (48, 4.0), (96, 5.2)] {
        runs(&format!("focus=anima_tree grass=kept days=1 hours=8 others_hours={}", hours - 8))
            .gives(&[("mean(grass)", grass)]);
    }
    runs("focus=anima_tree grass=rituals hours=12 target_level=2 --set xp.per_point=0")
        .gives(&[("mean(grass)", 20.0)]);
    // Two grass a day make twenty by the morning of day 11.
    for (days, rituals) in [(10, 0.0), (11, 1.0)] {
        runs(&format!("focus=anima_tree grass=rituals hours=12 days={days}"))
            .gives(&[("mean(rituals)", rituals)]);
    }
}

#[test]
fn a_full_bar_earns_xp_only_in_the_game() {
    runs("days=2 spending=0").gives(&[("mean(total_xp)", 100.0), ("mean(psyfocus)", 1.0)]);
    runs("days=2 spending=0 --rules documented").gives(&[("mean(total_xp)", 25.0)]);
    runs("days=2 spending=0 hours=0").gives(&[("mean(psyfocus)", 0.75 - 2.0 * 0.075)]);
    runs("days=10 lost_days=0.3").gives(&[("mean(total_xp)", 350.0)]);
}

#[test]
fn a_scenarios_own_column_keeps_its_name() {
    let findings = findings_of(
        "model = 'rimworld.meditation'\nsamples = 10\ncolumns.sensitivity = 'level + 1'\n\
         measures.m = 'mean(sensitivity)'",
    );
    assert_eq!(findings["results"][0]["estimate"], 7.0);
}
