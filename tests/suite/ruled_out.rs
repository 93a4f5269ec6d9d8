//! Names that a request cannot have: they are exactly impossible, and never come up.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{ask, custom_results, findings_of, number};

const XENOTYPES: &str = "Baseliner Dirtmole Genie Hussar Sanguophage Neanderthal Pigskin Impid Waster Yttakin Highmate Starjack";
const OUTCOMES: &str = "low_gold high_gold map settler warrior scout worker experience healing tech \
    barbarians_weak barbarians_strong nothing";

fn set(names: &str) -> BTreeSet<String> {
    names.split_whitespace().map(str::to_owned).collect()
}

fn interval(result: &Value) -> [f64; 2] {
    ["low", "high"].map(|end| number(&result[end]))
}

/// Those of `names` whose chance is not exactly 0. No other may be in the column's samples.
#[track_caller]
fn possible(model: &str, column: &str, names: &str, setup: &str) -> BTreeSet<String> {
    let measure = |name| format!("measures.{name} = \"P({column} == '{name}')\"");
    let findings = findings_of(&format!(
        "model = '{model}'\nsamples = 5000\nchart = [{{ of = '{column}' }}]\n{setup}\n{}",
        names.split_whitespace().map(measure).join("\n")
    ));
    let results = findings["results"].as_array().unwrap();
    let open = results.iter().filter(|result| interval(result) != [0.0; 2]).collect_vec();
    if let [only] = open[..] {
        assert_eq!(interval(only), [1.0; 2], "{setup}");
    }
    let open: BTreeSet<_> =
        open.iter().map(|own| own["name"].as_str().unwrap().to_owned()).collect();
    for row in findings["distributions"][0]["groups"][0]["rows"].as_array().unwrap() {
        assert!(open.contains(row["value"].as_str().unwrap()), "{setup}: {row}");
    }
    open
}

#[test]
fn a_faction_has_only_the_xenotypes_of_its_set() {
    let outlanders = "Baseliner Hussar Dirtmole Genie Neanderthal Starjack";
    let pirates = "Dirtmole Hussar Waster Pigskin Neanderthal Impid Genie Yttakin Starjack";
    let beggars = "Baseliner Neanderthal Hussar Pigskin Yttakin Genie Dirtmole Starjack";
    let of = |faction: &str, rest: &str| {
        format!("request = {{ kind = 'Drifter', faction = '{faction}' {rest} }}")
    };
    for (setup, expected) in [
        (of("OutlanderCivil", ""), outlanders),
        (of("OutlanderRough", ", xenotype_first = true"), outlanders),
        (of("TribeSavage", ""), "Baseliner"),
        (of("Empire", ""), "Baseliner Neanderthal Hussar Genie Starjack"),
        (of("Pirate", ""), &format!("Baseliner {pirates}")),
        (of("PirateWaster", ""), &format!("Baseliner {pirates}")),
        (of("PirateYttakin", ""), "Yttakin"),
        (of("TribeSavageImpid", ""), "Impid"),
        (of("TradersGuild", ""), "Baseliner Hussar Genie Starjack"),
        (of("Beggars", ""), &format!("Highmate {beggars}")),
        (of("Beggars", ", must_be_violent = true"), beggars),
        (of("Empire", ", xenotype = 'Impid'"), "Impid"),
        (
            of("Empire", ", allowed_xenotypes = ['Waster'], baseliner_chance = 0.5"),
            "Baseliner Waster",
        ),
        // With no faction, even a forced Baseliner is rolled again.
        (of("none", ", xenotype = 'Baseliner'"), &XENOTYPES.replace("Sanguophage", "")),
        (
            of("TribeSavage", "")
                + "\nset.'FactionDef.TribeSavage.xenotypeSet.xenotypeChances.Impid' = 1e-12",
            "Baseliner Impid",
        ),
    ] {
        assert_eq!(
            possible("rimworld.pawn", "xenotype", XENOTYPES, &setup),
            set(expected),
            "{setup}"
        );
    }
}

#[test]
fn a_hut_never_gives_what_is_unlisted_or_always_refused() {
    let ruled_out =
        |setup: &str| &set(OUTCOMES) - &possible("civ4.goody", "outcome", OUTCOMES, setup);
    for (request, expected) in [
        ("difficulty = 'settler', list_shares = true", "barbarians_weak barbarians_strong nothing"),
        ("difficulty = 'deity', list_shares = true", "high_gold settler worker nothing"),
        ("difficulty = 'noble'", "settler worker healing"),
        ("hp = 'int(1, 100)'", "settler worker"),
        ("unit = 'scout'", "settler worker healing barbarians_weak barbarians_strong"),
        (
            "unit = 'scout', generator = 'game'",
            "settler worker healing barbarians_weak barbarians_strong",
        ),
    ] {
        assert_eq!(ruled_out(&format!("request = {{ {request} }}")), set(expected), "{request}");
    }
    assert_eq!(ruled_out("set.'HANDICAP_NOBLE.Goodies.GOODY_WORKER' = 1"), set("settler healing"));
    assert_eq!(ruled_out("set.NUM_DO_GOODY_ATTEMPTS = 0"), &set(OUTCOMES) - &set("nothing"));

    let difficulties = ["settler", "warlord", "emperor"];
    let requests =
        ["turn = 0", "turn = 'int(0, 30)'", "unit = 'none'", "cities = 0", "multiplayer = true"];
    for (difficulty, request) in difficulties.into_iter().cartesian_product(requests) {
        for rules in ["game", "documented", "kmod"] {
            let setup = format!(
                "rules = '{rules}'\nrequest = {{ difficulty = '{difficulty}', {request} }}"
            );
            assert!(!ruled_out(&setup).contains("low_gold"), "{setup}");
        }
    }

    let huts = ask("civ4.goody", "-n 1000 techs=[mining]");
    let measures =
        ["P(tech in ['mining', 'fusion'])", "P(tech != 'mining')", "P(tech == 'masonry')"];
    let results = huts.findings(&measures)["results"].take();
    assert_eq!([interval(&results[0]), interval(&results[1])], [[0.0; 2], [1.0; 2]]);
    assert!(interval(&results[2])[1] > 0.0);
}

#[test]
fn other_models_rule_out_what_their_request_does() {
    let births = "healthy sick stillborn miscarried none";
    let qualities = "awful poor normal good excellent masterwork legendary";
    for (model, column, names, request, expected) in [
        ("rimworld.pawn", "gender", "male female", "gender = 'female'", "female"),
        ("rimworld.childhood", "gender", "male female", "gender = 'male'", "male"),
        ("rimworld.childhood", "gender", "male female", "", "male female"),
        ("rimworld.pregnancy", "outcome", births, "always_healthy = true", "healthy none"),
        ("rimworld.pregnancy", "outcome", births, "method = 'vat'", "healthy sick stillborn none"),
        ("rimworld.quality", "quality", qualities, "", &qualities.replace("legendary", "")),
        (
            "rimworld.quality",
            "quality",
            qualities,
            "inspired = true",
            &qualities.replace("awful poor", ""),
        ),
        (
            "rimworld.ritual",
            "outcome",
            "terrible boring fun unforgettable",
            "quality = 0",
            "terrible boring",
        ),
    ] {
        let setup = format!("request = {{ {request} }}");
        assert_eq!(possible(model, column, names, &setup), set(expected), "{model}: {request}");
    }
}

#[test]
fn a_table_tells_impossible_from_not_seen() {
    let groups = |column: &str| {
        let findings = findings_of(&format!(
            "model = 'custom'\nsamples = 1000\nrequest.w = 1\nsweep.w = [0, 1e-12, 1]\n\
             chart = [{{ of = 'x', by = 'w' }}]\ncolumns.x = \"{column}\""
        ));
        [0, 1, 2].map(|at| findings["distributions"][0]["groups"][at]["impossible"].clone())
    };
    assert_eq!(
        groups("weighted('a': 1, 'b': w, 'c': 1)"),
        [json!(["b"]), Value::Null, Value::Null]
    );
    // No sample gets 20 standard deviations out, but a normal draw has no end.
    assert!(groups("if(normal(20 * w, 1) > 20, 'far', 'near')").iter().all(Value::is_null));

    let findings = findings_of(
        "model = 'rimworld.pawn'\nsamples = 2000\nsweep.faction = ['TribeSavageImpid', 'TribeSavage']\n\
         request.kind = 'Drifter'\nchart = [{ of = 'xenotype', by = 'faction' }]",
    );
    let savages = &findings["distributions"][0]["groups"][1];
    assert_eq!(
        (&savages["impossible"], interval(&savages["rows"][0])),
        (&json!(["Impid"]), [1.0; 2])
    );
}

#[test]
fn a_cap_a_tail_or_rounding_rules_nothing_out() {
    for (column, is_ruled_out) in [
        ("int(1, 6) + int(1, 6) > 12", true),
        ("clamp(floor(normal(0, 1)), 0, 5) > 5", true),
        ("floor(normal(0, 1)) > 100", false),
        ("poisson(1) > 500", false),
        ("binomial(2000, 50%) == 0", false),
        ("not chance(1 - 1e-20)", false),
        ("if(chance(1 - 1e-20), 'a', 'b') == 'b'", false),
        ("exp(-1000 * int(1, 2)) > 0", false),
        ("n > 1000", false),
    ] {
        let results = custom_results(&format!(
            "samples = 1000\nrepeat = {{ start = {{ n = 0 }}, step = ['n = n + 1'], until = 'chance(50%)', cap = 100 }}\n\
             columns.x = \"{column}\"\nmeasures.X = 'P(x)'"
        ));
        assert_eq!(interval(&results[0]) == [0.0; 2], is_ruled_out, "{column}");
    }
}
