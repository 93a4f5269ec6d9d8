//! `--site`: a link under each chart and table. `src/web/link` tests what the links hold.

use crate::support::{Sandbox, words};

const SITE: &str = "https://example.org/odds/";
const HUTS: &str = r#"title = "Huts"
model = "civ4.goody"
samples = 5000
chart = [{ of = "outcome" }, { of = "gold" }]
claim = [{ measure = "P(gold > 0)", is = "> 10%" }]"#;

fn with_huts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("huts.toml", HUTS);
    sandbox
}

#[test]
fn each_markup_has_a_link_for_each_table_and_none_unless_a_site_is_given() {
    let sandbox = with_huts();
    for (markup, table, opening, closing) in [
        ("wiki", "{| ", "<small>[", " Rerun this]</small>"),
        ("bbcode", "[table]", "[url=", "]Rerun this[/url]"),
        ("markdown", "\n|---", "[Rerun this](", ")"),
    ] {
        let line = format!("run huts.toml --format {markup}");
        let linked = sandbox.run(&words(&format!("{line} --site {SITE}"))).succeeds();
        let start = format!("{opening}{SITE}#run/{}/", env!("CARGO_PKG_VERSION"));
        let is_link = |block: &&str| block.starts_with(&start) && block.ends_with(closing);
        let (links, rest): (Vec<&str>, Vec<&str>) = linked.split("\n\n").partition(is_link);
        // The claim's chart has no table of its own.
        assert_eq!((linked.matches(table).count(), links.len()), (3, 4), "{linked}");
        assert_eq!(rest.join("\n\n"), sandbox.run(&words(&line)).succeeds());
    }
}

#[test]
fn a_reports_page_and_the_ledgers_have_links() {
    let sandbox = with_huts();
    sandbox.run(&words(&format!("run huts.toml --out report --site {SITE}"))).succeeds();
    sandbox.run(&words(&format!("ledger huts.toml --out ledger --site {SITE}"))).succeeds();
    let links =
        |file, start: &str| sandbox.read(file).matches(&format!("{start}{SITE}#run/")).count();
    assert_eq!(links("report/index.html", "<a href=\""), 4);
    assert_eq!(links("ledger/huts.html", "<a href=\""), 3);
    assert_eq!(links("ledger/huts.md", "]("), 3);
}

#[test]
fn an_address_that_is_none_is_refused_and_a_scenario_too_large_still_has_its_report() {
    let sandbox = with_huts();
    sandbox.run(&words("run huts.toml --site example.org")).is_refused_with(&["https://"]);
    let noise: String = (0..20_000_u64).map(|own| (own.pow(3) % 99_991).to_string()).collect();
    sandbox.write("long.toml", HUTS.replace("is =", &format!("note = '{noise}', is =")));
    let output = sandbox.run(&words(&format!("check long.toml --format wiki --site {SITE}")));
    assert!(output.stderr.contains("long has no link"), "{}", output.stderr);
    assert!(!output.succeeds().contains(SITE));
}
