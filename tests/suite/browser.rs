//! The pages in headless Chromium, which `ODDSMITH_CHROMIUM` names if it is not `chromium` on the path.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, words};

const SCENARIO: &str = "model = 'civ4.goody'\nsamples = '100k'\ndocument = 'Notes'\nclaim = [\
    { says = 'Zebra', measure = 'mean(gold)', is = '> 1' },\
    { says = 'Yak </textarea><script>document.title = 1</script>', measure = 'mean(gold)', is = '500', expect = 'refuted' },\
    { says = 'Aardvark', measure = \"P(outcome == 'map')\", is = '> 1%' }]";

/// Uses a page in a frame as wide as a phone, and writes down what it saw.
const DRIVER: &str = r##"<iframe src="PAGE" width="360" height="700"></iframe><pre></pre><script>
onload = async () => {
  const { document: page, navigator, Event, getComputedStyle, performance } = frames[0];
  const after = (id, value) => {
    page.querySelector(id).value = value;
    page.querySelector(id).dispatchEvent(new Event("input", { bubbles: true }));
    return [...page.querySelectorAll(".claim")].filter((claim) => claim.offsetHeight).map((claim) => claim.querySelector(".says").textContent[0]).join("");
  };
  let copied = "";
  navigator.clipboard.writeText = async (text) => { copied = text; };
  const button = [...page.querySelectorAll(".copy")].find((own) => own.textContent.includes("wikitext") && own.offsetHeight);
  await button.click();
  page.querySelectorAll("details").forEach((details) => { details.open = true; });
  const root = page.documentElement;
  document.querySelector("pre").textContent = JSON.stringify({
    claims: [after("#order", "text"), after("#order", "verdict"), after("#show", "supported"), after("#words", "aard")],
    copiesTable: copied.startsWith("{| class") && copied.includes("To rerun"),
    fitsPhone: root.scrollWidth <= root.clientWidth,
    isOffline: performance.getEntriesByType("resource").every((entry) => entry.name.startsWith("file:")),
    ranUsersScript: page.title == "1",
    isDark: getComputedStyle(page.body).backgroundColor.match(/\d+/)[0] < 64,
  });
};
</script>"##;

fn drive(sandbox: &Sandbox, page: &str, is_dark: bool) -> Value {
    sandbox.write("driver.html", DRIVER.replace("PAGE", page));
    let mut chromium =
        Command::new(std::env::var_os("ODDSMITH_CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(words("--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync"));
    // As root it does not start with its sandbox.
    #[cfg(unix)]
    chromium.args(
        (std::os::unix::fs::MetadataExt::uid(&sandbox.path("").metadata().unwrap()) == 0)
            .then_some("--no-sandbox"),
    );
    chromium.arg(format!("--user-data-dir={}", sandbox.path("profile").display()));
    chromium.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!is_dark)));
    let dom = Output::of(
        chromium
            .args(["--allow-file-access-from-files", "--dump-dom"])
            .arg(sandbox.path("driver.html")),
    )
    .succeeds();
    let seen = dom.split_once("<pre>").and_then(|(_, rest)| rest.split_once("</pre>")).unwrap().0;
    serde_json::from_str(seen).unwrap_or_else(|_| panic!("{dom}"))
}

#[test]
#[ignore = "needs Chromium"]
fn the_pages_sort_filter_and_copy_on_a_phone_in_light_and_dark() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", SCENARIO).run(&words("run s.toml")).succeeds();
    sandbox.run(&words("ledger s.toml")).succeeds();
    for (page, is_dark) in [
        ("reports/s/index.html", false),
        ("reports/s/index.html", true),
        ("reports/notes.html", true),
    ] {
        let expected = json!({
            "claims": ["AYZ", "YZA", "ZA", "A"], "copiesTable": true, "fitsPhone": true, "isOffline": true, "ranUsersScript": false, "isDark": is_dark,
        });
        assert_eq!(drive(&sandbox, page, is_dark), expected, "{page}");
    }
}
