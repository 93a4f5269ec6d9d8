//! Past each limit comes a refusal that names it, within a cap on memory and on processor time.

use crate::game_files::rimworld;
use crate::support::{Sandbox, custom_results, number, words};

const CAPS: &str = "ulimit -v 3000000; ulimit -t 30";

#[track_caller]
fn is_refused(sandbox: &Sandbox, line: &str, limit: &str) {
    sandbox.run_under(CAPS, &words(&format!("{line} --threads 2"))).is_refused_with(&[limit]);
}

/// A file that takes no room on the disk.
fn grow(sandbox: &Sandbox, path: &str, bytes: u64) {
    std::fs::File::options().write(true).open(sandbox.path(path)).unwrap().set_len(bytes).unwrap();
}

#[test]
fn those_of_a_scenario() {
    let many = |line: &dyn Fn(usize) -> String, count| (0..count).map(line).collect::<String>();
    let huts = |rest: String| format!("model = 'civ4.goody'\n{rest}");
    let cases = [
        (huts("samples = 2e12".into()), "limit of 1e12"),
        (huts("#".repeat(5 << 20)), "limit of 4 MB"),
        (huts(many(&|n| format!("columns.c{n} = '1'\n"), 10_001)), "limit of 10,000"),
        (
            huts(many(&|_| "[[claim]]\nmeasure = 'mean(xp)'\nis = '1'\n".into(), 10_001)),
            "limit of 10,000",
        ),
        (
            huts("sweep = { turn = '0..200', 'GOODY_LOW_GOLD.iGold' = '0..200' }".into()),
            "limit of 10,000",
        ),
        (huts("sweep.turn = '0..1e12'".into()), "limit of 10,000"),
        (
            huts(format!("measures.m = 'mean({}1{})'", "(".repeat(500_000), ")".repeat(500_000))),
            "limit of 128",
        ),
        (huts(format!("measures.m = 'mean({}1)'", "gold + ".repeat(100_000))), "limit of 10,000"),
        (
            huts(many(&|n| format!("measures.m{n} = 'median(gold / 7 + {n})'\n"), 70)),
            "limit of 4,000,000",
        ),
        (huts("group = 1001".into()), "limit of 1,000"),
        ("model = 'rimworld.meditation'\nrequest.days = 100_001".into(), "100,000"),
        ("model = 'rimworld.education'\nrequest.days = 100_001".into(), "100,000"),
        (
            "model = 'custom'\nexact = true\ncolumns.x = 'int(1, 9000) * 10000 + int(1, 9000)'"
                .into(),
            "limit of 10,000,000",
        ),
        (
            "model = 'rimworld.pawn'\nrequest = { must_be_violent = true, xenotype = 'Highmate' }"
                .into(),
            "first 1,024 pawns",
        ),
    ];
    let sandbox = Sandbox::new();
    for (scenario, limit) in cases {
        is_refused(sandbox.write("s.toml", scenario), "run s.toml", limit);
    }
    sandbox
        .run_under(CAPS, &words("ask civ4.goody mean(gold) --threads 1025"))
        .is_refused_with(&["limit of 1,024"]);
}

#[test]
fn those_of_a_mod() {
    let patch = |xpath: &str, value: &str| {
        format!(
            "<Operation Class=\"PatchOperationAdd\"><xpath>{xpath}</xpath><value>{value}</value></Operation>"
        )
    };
    let patches = |operations: String| format!("<Patch>{operations}</Patch>");
    let wide = "<a/>".repeat(10_000);
    let cases = [
        (format!("{}{}", "<a>".repeat(100_000), "</a>".repeat(100_000)), "limit of 256"),
        (
            patches(patch(&format!("Defs{}{}", "[a".repeat(50_000), "]".repeat(50_000)), "<a/>")),
            "limit of 128",
        ),
        (patches(patch(&format!("Defs[{}1]", "1 + ".repeat(100_000)), "<a/>")), "limit of 10,000"),
        (
            patches(patch("Defs/SkillDef", &wide) + &patch("Defs/SkillDef/a", &wide)),
            "limit of 50 million",
        ),
    ];
    let (game, line) = (rimworld(), "ask rimworld.pawn mean(age) --game . --mod m");
    game.write("m/About/About.xml", "<ModMetaData><packageId>m</packageId></ModMetaData>");
    for (xml, limit) in cases {
        is_refused(game.write("m/Patches/p.xml", xml), line, limit);
    }
    grow(&game, "m/Patches/p.xml", 300 << 20);
    is_refused(&game, line, "limit of 256 MB");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(game.path("m/Patches"), game.path("m/Patches/again")).unwrap();
        is_refused(game.write("m/Patches/p.xml", "<Patch/>"), line, "links back");
    }
}

#[test]
fn those_of_observations() {
    let (sandbox, line) = (Sandbox::new(), "observed rimworld.pawn seen");
    is_refused(
        sandbox.write("seen", format!("<savegame>{}", "<a>".repeat(100_000))),
        line,
        "limit of 256 levels",
    );
    grow(sandbox.write("seen", "<savegame>"), "seen", 100 << 20);
    is_refused(&sandbox, line, "64 MB in one element");
    #[cfg(unix)]
    {
        grow(&sandbox, "seen", 5 << 30);
        is_refused(&sandbox, line, "limit of 4 GB");
    }
    let requests: String = (0..301).map(|turn| format!("map,{turn}\n")).collect();
    is_refused(
        sandbox.write("seen", format!("outcome,turn\n{requests}")),
        "observed civ4.goody seen",
        "limit of 300",
    );
}

#[test]
fn a_long_sweep_holds_few_models_at_once() {
    let sandbox = Sandbox::new();
    // All at once, these models would take 500 and 400 MB.
    for (model, measure, sweep) in [
        ("civ4.goody", "mean(gold)", "turn = '0..600'"),
        ("rimworld.pawn", "mean(age)", "'TraitDef.Tough.commonality' = '0..2 step 0.02'"),
    ] {
        sandbox.write(
            "s.toml",
            format!("model = '{model}'\nsamples = 200\nmeasures.m = '{measure}'\nsweep.{sweep}"),
        );
        sandbox.run_under("ulimit -d 300000", &words("check s.toml --threads 2")).succeeds();
    }
}

#[test]
fn later_variants_are_built_again_and_give_the_same() {
    let variants: String =
        (1..=30).map(|n| format!("[[variant]]\nname = 'v{n}'\nrequest.more = {n}\n")).collect();
    let results = custom_results(&format!(
        "samples = 3000\nrequest.more = 0\ncolumns.x = 'int(1, 6) + more'\nmeasures.m = 'mean(x)'\n{variants}"
    ));
    for (more, result) in (0..).zip(&results) {
        let shift = number(&result["estimate"]) - number(&results[0]["estimate"]);
        assert!((shift - f64::from(more)).abs() < 1e-9 && result["samples"] == 3000, "{result}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_would_not_fit_is_refused_by_name() {
    let many = |line: &dyn Fn(usize) -> String, count| (0..count).map(line).collect::<String>();
    let sandbox = Sandbox::new();
    for (scenario, cause) in [
        (
            format!(
                "group = 1000\n{}",
                many(
                    &|n| format!(
                        "columns.c{n} = 'gold + int(1, 9)'\nmeasures.m{n} = 'mean(sum(c{n}))'\n"
                    ),
                    200
                )
            ),
            "group's 1000 members",
        ),
        (
            format!(
                "sweep.turn = '0..99'\n{}",
                many(&|n| format!("measures.m{n} = 'mean(gold + {n})'\n"), 3000)
            ),
            "results would take",
        ),
        (many(&|n| format!("[[variant]]\nname = 'v{n}'\n"), 10_000), "limit of 10,000"),
        (
            "exact = true\ncolumns.x = 'int(1, 3000) * 1e4 + int(1, 3000)'\nmeasures.m = 'mean(x)'"
                .into(),
            "exact answer would take",
        ),
    ] {
        sandbox.write("s.toml", format!("model = 'civ4.goody'\nsamples = 100\n{scenario}"));
        sandbox
            .run_under("ulimit -d 700000", &words("check s.toml --threads 2"))
            .is_refused_with(&[cause]);
    }
}

#[test]
fn the_deepest_expression_needs_no_more_stack_than_windows_gives() {
    for (open, close) in [("max(1,1+2*", ")"), ("(", ")"), ("if(gold>0 and xp<9 or xp==1,1,", ")")]
    {
        let measure = format!("mean({}gold{})", open.repeat(124), close.repeat(124));
        for how in ["--samples=1000", "--exact"] {
            Sandbox::new()
                .run_under("ulimit -s 1024", &["ask", "civ4.goody", &measure, how])
                .succeeds();
        }
    }
}
