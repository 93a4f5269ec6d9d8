//! `--format`, and the ledger.

use crate::game_files::{rimworld, townsfolk};
use crate::support::{Sandbox, files_in, words};

const HUTS: &str = "title = 'Huts'\nmodel = 'civ4.goody'\nexact = true\ndocument = 'A wiki'\ndoubt = 'Not seen in play.'\n\
    chart = [{ of = 'outcome' }]\nunchecked = [{ says = 'Huts are pretty', why = 'That is taste' }]\n\
    claim = [{ says = 'One in five', measure = \"P(outcome == 'low_gold')\", is = '20%', expect = 'refuted', kind = 'reading', highlight = true }]";

/// Markup of every kind, in the place of a title, a claim and a name.
const HOSTILE: &str =
    "=cmd() <b>x</b> [[Link]] {{tpl}} [url=u]y[/url] **z** [a](b) | !! ~~~~ __TOC__ ''i'' ../../up";

#[test]
fn each_format_has_the_figures_their_basis_and_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", HUTS);
    let marks = [
        ("wiki", "{| class=\"wikitable sortable\""),
        (
            "wiki",
            "[[File:outcome.png|thumb|alt=A chart of outcome among huts: the most common is Low gold",
        ),
        ("wiki", "|| data-sort-value=\"21.05"),
        ("bbcode", "[table]\n[tr][th]Claim[/th]"),
        ("markdown", "|---|---|"),
        ("csv", "scenario,name,case,measure,value,estimate,low,high"),
    ];
    for (format, mark) in marks {
        let printed = sandbox
            .run(&words(&format!("run s.toml --seed 5 --threads 1 --format {format}")))
            .succeeds();
        // Four of the nineteen entries that are allowed.
        let figure = if format == "csv" { "0.210526" } else { "21.05" };
        for part in [
            mark,
            figure,
            "refuted",
            "Not seen in play.",
            "not in the game",
            "oddsmith run s.toml --seed 5",
        ] {
            assert!(printed.contains(part), "no `{part}` in:\n{printed}");
        }
        assert!(!printed.contains("threads"));
    }
    assert!(sandbox.path("reports/s/outcome.png").exists());
    assert!(!sandbox.run(&words("check s.toml --format wiki")).succeeds().contains("[[File:"));
    sandbox.run(&words("models --format wiki")).is_refused_with(&["--format goes with"]);
}

#[test]
fn users_text_stays_text_in_every_format() {
    let game = rimworld();
    let xml = HOSTILE.replace('<', "&lt;");
    game.write("m/About/About.xml", format!("<ModMetaData><name>{xml}</name><packageId>m</packageId></ModMetaData>"))
        .write("m/Defs/t.xml", format!("<Defs><TraitDef><defName>Odd</defName><degreeDatas><li><label>{xml}</label></li></degreeDatas></TraitDef></Defs>"));
    assert!(
        townsfolk(&game, "").with("--mod", game.path("m")).estimate("P(has(traits, 'Odd'))") > 0.0
    );
    let (sandbox, text) = (Sandbox::new(), format!("\"{HOSTILE}\\n# {HOSTILE}\""));
    sandbox.write(
        "s.toml",
        format!(
            "title = {text}\ndocument = {text}\ndoubt = {text}\nmodel = 'rimworld.pawn'\nsamples = 1000\ngame = '{0}'\nmods = ['{0}/m']\n\
             chart = [{{ of = 'traits', title = {text} }}]\nunchecked = [{{ says = {text}, why = {text} }}]\n\
             claim = [{{ says = {text}, note = {text}, source = {text}, measure = 'mean(age)', is = '> 1', highlight = true }}]",
            game.path("").display()
        ),
    );
    let live: [(&str, &[&str]); 4] = [
        ("wiki", &["<b>", "[[Link", "{{tpl", "| !!", "~~~", "__TOC", "''i", "\n=cmd", "\n#"]),
        ("bbcode", &["[url", "[/url", "[a]"]),
        ("markdown", &["<b>", "**z", "[a](", " | !!", "~~~", "__TOC", "\n# "]),
        ("csv", &["\n=", ",=", ",\"=", "\n\"="]),
    ];
    for (format, marks) in live {
        let printed = sandbox.run(&["run", "s.toml", "--format", format]).succeeds();
        assert!(printed.contains("cmd()"));
        marks.iter().for_each(|mark| assert!(!printed.contains(mark), "`{mark}` in:\n{printed}"));
    }
    sandbox.run(&words("ledger s.toml --out pages")).succeeds();
    let written: Vec<_> = sandbox.path("").read_dir().unwrap().collect();
    assert_eq!(written.len(), 3, "{written:?}");
    for page in ["reports/s/index.html", "pages/index.html", "pages/README.md"] {
        assert!(
            sandbox.read(page).contains("cmd()") && !sandbox.read(page).contains("<b>"),
            "{page}"
        );
    }
    assert!(
        files_in(&sandbox.path("pages/charts"))
            .iter()
            .all(|(_, svg)| !String::from_utf8_lossy(svg).contains("<b>"))
    );
}

#[test]
fn a_ledger_counts_by_document_and_knows_when_it_is_stale() {
    let sandbox = Sandbox::new();
    let check = || sandbox.run(&words("ledger in --check"));
    sandbox
        .write("in/a.toml", HUTS)
        .write("in/b.toml", HUTS.replace("'reading'", "'contradicts_game'"));
    assert_eq!((check().code, sandbox.path("reports").exists()), (1, false));
    sandbox.run(&words("ledger in")).succeeds();
    check().succeeds();
    let index = sandbox.read("reports/README.md");
    assert!(
        index.contains("| [A wiki](a-wiki.md) | 1 | 1 | 0 | 0 | 2 |")
            && index.contains("Measured: 21.05"),
        "{index}"
    );
    let page = sandbox.read("reports/a-wiki.md");
    assert!(
        page.contains("(charts/b-outcome.svg)")
            && page.contains("That is taste")
            && page.contains("oddsmith run in/b.toml"),
        "{page}"
    );

    sandbox
        .write("reports/mine.txt", "kept")
        .write("in/b.toml", HUTS.replace("chart = [{ of = 'outcome' }]", ""));
    assert!(check().stdout.contains("Out of date") && check().code == 1);
    sandbox.run(&words("ledger in")).succeeds();
    assert!(
        !sandbox.path("reports/charts/b-outcome.svg").exists()
            && sandbox.read("reports/mine.txt") == "kept"
    );
    sandbox.write("in/a.toml", HUTS.replace("20%", "21%"));
    assert_eq!(sandbox.run(&words("ledger in")).code, 1);
}

#[test]
fn a_ledger_leads_with_errors_by_impact_and_counts_restated_inputs_apart() {
    let claim = |says: &str, is: &str, rest: &str| {
        format!(
            "[[claim]]\nsays = '{says}'\nmeasure = \"P(outcome == 'low_gold')\"\nis = '{is}'\n{rest}\n"
        )
    };
    let refuted = |says, is, rest: &str| claim(says, is, &format!("expect = 'refuted'\n{rest}"));
    let claims = [
        refuted("Intended", "25%", "kind = 'plan'"),
        refuted("Slight", "21.06% to 21.2%", "impact = 'low'\ncorrection = 'Nearly: {}.'"),
        refuted("Grave", "50%", "impact = 'high'\ncorrection = 'It is {} of huts.'"),
        claim("Copied", "21%", "kind = 'restates_input'"),
        "[[claim]]\ntable = '''\nOutcome,Chance\nMap,10.5%\nTech,10.5%'''\nrows = 'outcome'"
            .to_owned(),
    ];
    let sandbox = Sandbox::new();
    let scenario =
        format!("model = 'civ4.goody'\nexact = true\ndocument = 'A wiki'\n{}", claims.concat());
    sandbox.write("s.toml", scenario).run(&words("ledger s.toml --out pages")).succeeds();
    let index = sandbox.read("pages/README.md");
    // Four of the nineteen entries that are allowed come to 21.053%.
    let in_order = [
        "4 claims from 1 document: 2 are errors, 1 differs for another reason, 1 holds. 1 more only restates",
        "Grave",
        "It is 21.1% of huts.",
        "Nearly: 21.05%.",
        "Differences that are not errors",
        "Intended",
    ];
    let places =
        in_order.map(|part| index.find(part).unwrap_or_else(|| panic!("no `{part}` in {index}")));
    assert!(places.is_sorted() && !index.contains("Copied"), "{index}");
}
