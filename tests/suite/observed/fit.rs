//! Which observations fit, and which do not.

use serde_json::json;

use super::{custom, observe, tally};
use crate::support::{Sandbox, number, words};

#[test]
fn data_from_the_model_is_rejected_no_more_often_than_the_confidence_allows() {
    // One is enumerated and one is sampled. At this confidence, one file in five may be rejected.
    for (draw, size) in
        [("int(1, 6)", 10), ("int(1, 6)", 10_000), ("normal(0, 1)", 10), ("normal(0, 1)", 2_000)]
    {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.toml",
            format!("model = 'custom'\nconfidence = 0.8\nsamples = '100k'\ncolumns.x = '{draw}'"),
        );
        sandbox
            .run(&words(&format!("sample s.toml --seed 99 -n {} --out all.csv", 25 * size)))
            .succeeds();
        let all = sandbox.read("all.csv");
        let rows: Vec<&str> = all.lines().skip(1).collect();
        let is_rejected = |rows: &&[&str]| {
            observe(
                sandbox.write("seen.csv", format!("sample,x\n{}", rows.join("\n"))),
                "s.toml seen.csv",
            )
            .0 == 1
        };
        assert!(rows.chunks(size).filter(is_rejected).count() <= 5, "{draw}, {size}");
    }
}

#[test]
fn data_from_the_other_rule_set_is_rejected() {
    for (model, size, off) in
        [("civ4.goody", 10_000, "barbarians"), ("rimworld.pawn", 2_000, "age")]
    {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", format!("model = '{model}'\nsamples = '200k'"));
        for rules in ["game", "documented"] {
            sandbox
                .run(&words(&format!(
                    "sample s.toml --seed 7 -n {size} --rules {rules} --out seen.csv"
                )))
                .succeeds();
            let (code, found) = observe(&sandbox, "s.toml seen.csv");
            let column = found["columns"]
                .as_array()
                .unwrap()
                .iter()
                .find(|fit| fit["column"] == off)
                .unwrap();
            let expected =
                if rules == "game" { (0, "fits", true) } else { (1, "does_not_fit", false) };
            assert_eq!(
                (code, found["verdict"].as_str().unwrap(), column["fits"] == true),
                expected,
                "{model}: {}",
                found["impossible"]
            );
        }
    }
}

#[test]
fn ten_observations_can_refute_but_not_confirm() {
    // Ten techs in ten huts have a chance of (2/19)^10.
    let (code, found) = tally("outcome,count\ntech,10", "");
    assert_eq!((code, &found["columns"][0]["off"][0]["value"]), (1, &"tech".into()));
    assert!((number(&found["columns"][0]["off"][0]["expected"]) - 2.0 / 19.0).abs() < 1e-9);
    let (code, found) = tally("outcome,count\ntech,3\nlow gold,7", "");
    assert_eq!((code, &found["verdict"]), (0, &"too_few".into()));
}

#[test]
fn one_impossible_value_refutes() {
    let (code, found) = tally("outcome,hp\nhealing,30\nhealing,50\nmap,50", "");
    assert_eq!(
        (code, &found["impossible_count"], &found["impossible"][0]["which"]),
        (1, &1.into(), &"Line 3".into())
    );
    let low_gold = "--where outcome=='low_gold' -r speed=epic";
    assert_eq!((tally("gold\n31\n60", low_gold).0, tally("gold\n32\n60", low_gold).0), (0, 1));
}

/// A row for each face, after `before`, with one count for the odd faces and one for the even.
fn faces(before: &str, faces: u32, odd: u32, even: u32) -> String {
    let row = |face| format!("{before}{face},{}\n", if face % 2 == 1 { odd } else { even });
    (1..=faces).map(row).collect()
}

#[test]
fn a_misfit_that_is_spread_over_many_values_is_found() {
    // Pearson's chi-square is 160 and 57.6 with 19 degrees of freedom, and 288 with 99.
    for (draw, sides, odd, even, clearest) in [
        ("int(1, 20)", 20, 70, 30, "as_shown"),
        ("int(1, 20)", 20, 62, 38, "as_shown"),
        ("floor(curve(1: 1, 21: 1))", 20, 62, 38, "as_shown"),
        ("uniform(0.5, 20.5)", 20, 62, 38, "as_shown"),
        ("int(1, 100)", 100, 62, 38, "in_finer_bins"),
    ] {
        let of = |odd, even| {
            let csv = format!("x,count\n{}", faces("", sides, odd, even));
            custom(&format!("columns.x = '{draw}'"), &csv, "")
        };
        let (code, found) = of(odd, even);
        let fit = &found["columns"][0];
        assert_eq!((code, &fit["overall"]["clearest"]), (1, &clearest.into()), "{draw}");
        assert_eq!((&fit["fits"], &fit["off"]), (&false.into(), &json!([])), "{draw}");
        // Here chi-square is about its degrees of freedom.
        assert_eq!(of(57, 43).1["verdict"], "fits", "{draw}");
    }
}

#[test]
fn every_form_of_the_report_says_that_the_column_as_a_whole_is_off() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'custom'\ncolumns.x = 'int(1, 20)'");
    sandbox.write("seen.csv", format!("x,count\n{}", faces("", 20, 70, 30)));
    let printed = sandbox.run(&words("observed s.toml seen.csv --out out")).stdout;
    for text in [printed, sandbox.read("out/index.html"), sandbox.read("out/observed-x.svg")] {
        assert!(text.contains("the column as a whole is off"), "{text}");
    }
}

#[test]
fn misfits_that_cancel_between_requests_are_found() {
    let csv = format!("bonus,x,count\n{}{}", faces("0,", 20, 62, 38), faces("1,", 20, 38, 62));
    let (code, found) = custom("request.bonus = 0\ncolumns.x = 'int(1, 20)'", &csv, "");
    assert_eq!((code, &found["columns"][0]["overall"]["clearest"]), (1, &"by_request".into()));
}

#[test]
fn a_request_keys_header_may_be_in_capitals() {
    let model = "request.bonus = 0\ncolumns.x = 'bonus + int(1, 2)'";
    let (_, found) = custom(model, "REQUEST.BONUS,X\n10,11\n", "");
    assert_eq!(found["impossible_count"], 0);
}

#[test]
fn each_of_many_requests_is_counted_once() {
    let rows: String = (1..=250).map(|bonus| format!("{bonus},{}\n", bonus + 1)).collect();
    let model = "request.bonus = 0\ncolumns.x = 'bonus + int(1, 2)'";
    let (_, found) = custom(model, &format!("bonus,x\n{rows}250,1"), "");
    assert_eq!(
        (&found["observations"], &found["columns"][0]["observations"]),
        (&251.into(), &250.into())
    );
    assert_eq!(
        (&found["impossible_count"], &found["impossible"][0]["which"]),
        (&1.into(), &"Line 252".into())
    );
}

#[test]
fn a_sets_members_may_come_together() {
    // One backstory disables many kinds of work, so the members are far from exclusive.
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", "model = 'rimworld.pawn'\nconfidence = 0.8\nsamples = '50k'");
    sandbox.run(&words("sample s.toml --seed 99 -n 5000 --out all.csv")).succeeds();
    let mut all = csv::Reader::from_path(sandbox.path("all.csv")).unwrap();
    let column = all.headers().unwrap().iter().position(|name| name == "incapable").unwrap();
    let rows: Vec<String> =
        all.records().map(|row| format!("{},1\n", &row.unwrap()[column])).collect();
    let is_rejected = |rows: &&[String]| {
        sandbox.write("seen.csv", format!("incapable,count\n{}", rows.concat()));
        observe(&sandbox, "s.toml seen.csv").0 == 1
    };
    assert!(rows.chunks(500).filter(is_rejected).count() <= 2);
}

#[test]
fn what_a_cap_stopped_could_have_ended_in_any_way() {
    // Flips up to the first head: 1 has a chance of a half, 2 of a quarter, and so on.
    let counts = |least: u32| -> String {
        (least..=12).map(|flips| format!("{flips},{}\n", 4096 >> flips)).collect()
    };
    for draw in ["chance(0.5)", "normal(0, 1) > normal(0, 1)"] {
        let model = format!(
            "[repeat]\nstart = {{ flips = 0, head = false }}\nstep = {{ flips = 'flips + 1', head = '{draw}' }}\nuntil = 'head'\ncap = 4"
        );
        let code =
            |counts: &str, options| custom(&model, &format!("flips,count\n{counts}"), options).0;
        assert_eq!(code(&counts(1), ""), 0, "{draw}");
        assert_eq!(code(&counts(3), "--where flips>2"), 0, "{draw}");
        assert_eq!(code("1,1000\n2,3000\n", ""), 1, "{draw}");
    }
}

#[test]
fn what_a_cap_stopped_can_only_add_to_a_share() {
    // Half of all runs take one step, a quarter take two, and the last quarter is stopped.
    // The sampled model's last bin is sure to hold that quarter.
    for (draw, name, least) in
        [("chance(0.5)", "2", 0.25), ("normal(0, 1) > normal(0, 1)", "2 or more", 0.5)]
    {
        let model = format!("repeat = {{ until = '{draw}', cap = 2 }}");
        let of = |rows: &str| custom(&model, &format!("steps,count\n{rows}"), "");
        let (code, found) = of("1,500\n2,250\n3,250");
        let second = &found["columns"][0]["rows"][1];
        assert_eq!((code, &second["value"]), (0, &name.into()), "{draw}");
        assert!((number(&second["expected"]) - least).abs() < 0.005, "{second}");
        let most = second.get("expected_at_most").unwrap_or(&second["expected"]);
        assert!((number(most) - 0.5).abs() < 0.005, "{second}");
        assert_eq!(of("1,350\n2,400\n3,250").0, 1, "{draw}");
    }
}

#[test]
fn rounding_in_the_file_is_no_misfit() {
    // Rounded to one decimal, each end of the range gets half a share.
    let row = |tenths: u32| {
        format!(
            "{:.1},{}\n",
            f64::from(tenths) / 10.0,
            if tenths.is_multiple_of(20) { 500 } else { 1000 }
        )
    };
    let csv = format!("x,count\n{}", (0..=20).map(row).collect::<String>());
    for model in ["columns.x = 'uniform(0, 2)'", "columns.x = '(int(1, 1000) - 0.5) / 500'"] {
        assert_eq!(custom(model, &csv, "").1["verdict"], "fits", "{model}");
    }
}

#[test]
fn a_rare_prize_that_comes_too_often_is_found() {
    // In a thousand rolls, a chance of 1e-5 comes up once in one file of a hundred, and seven times in one of 1e17.
    let die = faces("", 6, 166, 166);
    let even: String =
        (0..1000).map(|row| format!("{:.3},1\n", 10.025 + f64::from(row) / 20.0)).collect();
    for (usual, rows) in [("int(1, 6)", &die), ("uniform(10, 60)", &even)] {
        for prize in [1000, -1000] {
            let model = format!("columns.x = 'if(chance(1e-5), {prize}, {usual})'");
            let of = |times: u32| custom(&model, &format!("x,count\n{rows}{prize},{times}"), "");
            let (code, observed) = of(7);
            assert_eq!(
                (code, &observed["columns"][0]["off"][0]["count"]),
                (1, &7.into()),
                "{model}"
            );
            assert_eq!(of(1).0, 0, "{model}");
        }
    }
}

#[test]
fn a_large_prize_hides_no_misfit_among_the_usual_values() {
    let tiers = "weighted(10: 9000, 100: 899, 1000: 1, 1e6: 100) * uniform(0.99, 1.01)";
    for (model, rows) in [
        ("if(chance(1%), 1e5, uniform(0, 10))", "9.5,990\n100000,10"),
        ("if(chance(1%), 1e6, floor(curve(1: 1, 11: 1)))", "10,990\n1000000,10"),
        ("if(chance(1%), 1e6, int(1, 2000))", "500,495\n1500,495\n1000000,10"),
        (tiers, "10,800\n100,90\n1000,100\n1000000,10"),
    ] {
        assert_eq!(custom(&format!("columns.x = '{model}'"), &format!("x,count\n{rows}"), "").0, 1);
    }
    let even = format!("x,count\n{}1000000,10", faces("", 10, 99, 99));
    assert_eq!(
        custom("columns.x = 'if(chance(1%), 1e6, floor(curve(1: 1, 11: 1)))'", &even, "").0,
        0
    );
}

#[test]
fn values_that_share_a_bin_are_told_apart() {
    let csv = "x,count\n1,1500\n2,500\n1000000,1000";
    assert_eq!(custom("columns.x = 'pick(1, 2, 1000000)'", csv, "").0, 1);
}

#[test]
fn a_set_with_no_members_gets_a_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.csv", "traits\nnone");
    let (code, found) = observe(&sandbox, "rimworld.pawn seen.csv -r stage=baby -n 2000");
    assert_eq!((code, &found["verdict"]), (0, &"too_few".into()));
}
