//! What the charts say, read from the text in their SVG files.

use crate::support::Sandbox;

const RITUAL: &str = r#"
    model = "custom"
    exact = true
    request.quality = "100%"
    columns.outcome = """weighted('Terrible': 0.05, 'Boring': 0.15,
        'Fun': 0.6 * quality, 'Best': 0.2 * quality)"""
    sweep.quality = "0%..100% step 10%"
"#;

const DICE: &str = r#"
    model = "custom"
    exact = true
    request = { bonus = 0, target = 7 }
    columns.total = "int(1, 6) + int(1, 6) + bonus"
    measures.Success = "P(total >= target)"
"#;

struct Chart {
    svg: String,
    /// Each piece of text, in the order drawn.
    texts: Vec<String>,
}

impl Chart {
    /// The chart that a scenario writes to `file`.
    fn of(scenario: &str, file: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("s.toml", scenario).run(&["run", "s.toml"]).succeeds();
        let svg = sandbox.read(&format!("reports/s/{file}.svg"));
        let text = |element: &str| {
            let inner = element.split_once('>').unwrap().1.split("</text>").next().unwrap();
            quick_xml::escape::unescape(inner.trim()).unwrap().replace('\u{a0}', " ")
        };
        Self { texts: svg.split("<text").skip(1).map(text).collect(), svg }
    }

    fn place(&self, text: &str) -> usize {
        let found = self.texts.iter().position(|own| own == text);
        found.unwrap_or_else(|| panic!("no {text} in {:?}", self.texts))
    }

    #[track_caller]
    fn has_in_order(&self, texts: &[&str]) {
        assert!(texts.iter().map(|text| self.place(text)).is_sorted(), "{:?}", self.texts);
    }

    #[track_caller]
    fn says(&self, present: &[&str], absent: &[&str]) {
        let all = self.texts.join(" ");
        for text in present {
            assert!(all.contains(text), "no {text} in {all}");
        }
        for text in absent {
            assert!(!all.contains(text), "{text} in {all}");
        }
    }
}

#[test]
fn shares_along_a_sweep_are_an_area_in_their_order_and_the_sweeps_unit() {
    let chart = Chart::of(
        &format!("{RITUAL}chart = [{{ of = 'outcome', by = 'quality', file = 'c' }}]"),
        "c",
    );
    chart.has_in_order(&["Terrible", "Boring", "Fun", "Best"]);
    chart.says(&["0% 10% 20% 30% 40% 50% 60% 70% 80% 90% 100%"], &["0.1", "quality = "]);
    assert_eq!(chart.svg.matches("<polygon").count(), 4);
}

#[test]
fn shares_along_names_are_stacked_bars_with_labels_and_no_exponents() {
    let chart = Chart::of(
        "model = 'civ4.goody'\nexact = true\nrequest.unit = 'scout'\nsweep.difficulty = 'all'\n\
         chart = [{ of = 'outcome', by = 'difficulty', file = 'c' }]",
        "c",
    );
    chart.has_in_order(&["Low gold", "High gold", "Chieftain", "Noble", "Deity"]);
    chart.says(
        &[
            r#"Under 0.001% wherever a bar lacks it: "Nothing"."#,
            "is impossible there",
            "unit = Scout",
        ],
        &["e-1", "low_gold", "turn"],
    );
}

#[test]
fn every_line_is_drawn_and_the_caption_is_true_of_each_panel() {
    let chart = Chart::of(
        r#"model = "custom"
        exact = true
        request = { shift = 0, skill = 0, names = ["A", "B", "C", "D", "E", "F", "G", "H"] }
        columns.grade = "lookup(min(8, int(1, 4) + skill + shift), names)"
        sweep.skill = "0..3"
        variant = [{ name = "Helped", request.shift = 1 }]
        chart = [{ of = "grade", by = "skill", layout = "line", file = "c" }]"#,
        "c",
    );
    chart.has_in_order(&["A", "B", "C", "D", "E", "F", "G", "H", "Base", "Helped"]);
    chart.says(
        &[r#""Base" has shift = 0"#, r#""Helped" has shift = 1"#, r#"Impossible in "Helped": A."#],
        &["With shift", "names", "[", "skill = "],
    );
}

#[test]
fn a_caption_states_the_defaults_that_its_chart_means_little_without() {
    let chart = |model: &str, of: &str, more: &str| {
        let view = format!("chart = [{{ of = '{of}', file = 'c'{more} }}]");
        Chart::of(&format!("samples = 1000\n{model}\n{view}"), "c")
    };
    chart("model = 'civ4.goody'", "outcome", "").says(&["difficulty = Noble"], &["turn"]);
    chart("model = 'civ4.research'", "turns", "").says(&["tech = Bronze Working"], &["speed"]);
    chart("model = 'rimworld.ritual'", "outcome", "").says(&["ritual quality = 50%"], &[]);
    let drawn = "model = 'rimworld.ritual'\nrequest.offsets = 'uniform(0, 1)'";
    chart(drawn, "outcome", "").says(&["sum of offsets"], &["ritual quality"]);
    let quality = "model = 'rimworld.quality'";
    chart(quality, "quality", "").says(&["skill = 10"], &["inspired"]);
    let swept = format!("{quality}\nsweep.skill = [0, 20]");
    chart(&swept, "quality", ", by = 'skill'").says(&[], &["skill = 10"]);
}

#[test]
fn what_the_colours_do_not_reach_to_is_a_named_remainder() {
    let chart = Chart::of(
        &format!(
            "{DICE}sweep.bonus = '0..4'\n\
             chart = [{{ of = 'total', by = 'bonus', layout = 'area', file = 'c' }}]"
        ),
        "c",
    );
    chart.says(&["The 4 others are 2, 3, 15 and 16."], &[]);
}

#[test]
fn two_long_keys_make_a_heat_map_with_its_figures() {
    let chart = Chart::of(
        &format!(
            "{DICE}sweep = {{ target = '6..13', bonus = '0..6' }}\n\
             chart = [{{ measure = 'Success', file = 'c' }}]"
        ),
        "c",
    );
    // Two dice reach 6 to 12 in 26, 21, 15, 10, 6, 3 and 1 of 36 ways.
    chart.says(
        &[
            "72.2% 58.3% 41.7% 27.8% 16.7% 8.3% 2.8% –",
            r#""–" is impossible"#,
            "by target and bonus",
        ],
        &[],
    );
}

#[test]
fn a_share_on_a_rounding_edge_gets_no_digit_that_could_be_wrong() {
    for seed in 1..=5 {
        let chart = Chart::of(
            &format!(
                "model = 'custom'\nsamples = 200000\nseed = {seed}\n\
                 columns.kind = \"weighted('Rare': 2.5, 'Some': 10, 'Most': 87.5)\"\n\
                 chart = [{{ of = 'kind' }}]"
            ),
            "kind",
        );
        chart.says(&["2–3% 10% 87–88%"], &[]);
    }
}

#[test]
fn a_chart_of_combat_says_what_is_left_out_and_not_the_defaults() {
    let chart = Chart::of(
        "model = 'civ4.combat'\nexact = true\n\
         request = { attacker.unit = 'axeman', defender.unit = 'archer', defender.bonus = 75 }\n\
         chart = [{ of = 'result' }]",
        "result",
    );
    chart.says(
        &[
            "attacker = Axeman",
            "bonus = 75%",
            "Left out: a named unit's free promotions and situational bonus",
        ],
        &["[]", "strength", "first strikes"],
    );
}

#[test]
fn a_table_names_what_differs_and_the_page_has_the_whole_request() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.toml",
        "model = 'civ4.goody'\nexact = true\nrequest.unit = 'scout'\ntable = [{ of = 'outcome' }]",
    );
    let table = sandbox.run(&["run", "s.toml", "--format", "markdown"]).succeeds();
    assert!(table.contains("unit = Scout") && !table.contains("speed"), "{table}");
    assert!(sandbox.read("reports/s/index.html").contains("speed\u{a0}=\u{a0}normal"));
}

#[test]
fn an_axis_says_its_condition_in_words() {
    for (condition, name) in [
        ("gold > 20", "Share of huts with gold over 20"),
        ("outcome == 'low_gold'", "Share of huts with outcome \"low gold\""),
        ("gold > 20 or xp > 0", "Share of huts that meet the condition below"),
    ] {
        let scenario = format!(
            "model = 'civ4.goody'\nexact = true\nchart = [{{ of = 'gold', where = \"{condition}\" }}]"
        );
        Chart::of(&scenario, "gold").place(name);
    }
}

#[test]
fn a_formula_has_one_chart_that_counts_its_verdicts() {
    // Q / (1 + 4Q) is 0.2Q only at 0 and 1.
    let claim =
        "claim = [{ says = 'In step', measure = \"P(outcome == 'Best')\", is = '0.2 * quality' }]";
    let chart = Chart::of(&format!("{RITUAL}{claim}"), "claim-in-step");
    chart.has_in_order(&[
        "Refuted",
        "Claimed: 0.2 * quality",
        "2 points supported",
        "9 points refuted",
        "Quality",
    ]);
}

#[test]
fn shares_that_do_not_add_up_are_not_stacked() {
    for (chart, cause) in [
        ("of = 'traits', by = 'gender'", "a set's shares"),
        ("of = 'xenotype', by = 'gender', log = true", "log scale"),
        ("of = 'age', by = 'gender', cumulative = true", "cumulative"),
        ("of = 'xenotype'", "needs a `by`"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "s.toml",
            format!("model = 'rimworld.pawn'\nchart = [{{ {chart}, layout = 'area' }}]"),
        );
        sandbox.run(&["run", "s.toml"]).is_refused_with(&[cause]);
    }
}

#[test]
fn a_tables_chart_has_all_its_cases_though_a_swept_key_is_also_a_column() {
    let chart = Chart::of(
        "model = 'rimworld.pawn'\nsamples = 500\n\
         sweep = { 'request.xenotype' = ['Genie', 'Hussar'], 'request.gender' = ['male', 'female'] }\n\
         table = [{ rows = ['xenotype', 'gender'], columns = 'passion.melee', file = 'c' }]",
        "c",
    );
    chart.says(&["Genie", "Hussar", "Male", "Female"], &["Baseliner"]);
}

#[test]
fn an_area_says_where_it_only_joins_what_was_measured() {
    let chart = "chart = [{ of = 'outcome', by = 'quality', file = 'c' }]";
    Chart::of(&format!("{RITUAL}{chart}"), "c").says(&["join the 11 values"], &[]);
}
