use super::select;
use crate::base::source::Source;
use crate::random::{BlockId, Decision, Stream};
use crate::xml::{Document, parse};

/// Every node has a value of its own, so that a list of values shows which were selected.
const XML: &str = concat!(
    r#"<Defs><A Name="n1" k="2"><defName>x</defName><v>3</v>"#,
    r#"<list><li>4</li><li>5</li><li k="6"><v>7</v></li></list></A>"#,
    r#"<B><defName>y</defName><v>8</v></B>"#,
    r#"<A><defName>z</defName><list><li>9</li><div>10</div></list></A>"#,
    r#"<B Name="n2"><v>-1.5</v><defName>xx</defName><or>a  b</or></B></Defs>"#,
);

fn ours(xpath: &str) -> Vec<String> {
    let root = parse::parse(&Source::new("test.xml", XML)).unwrap();
    let document = Document::new(&root).unwrap();
    let items = select(&document, xpath).unwrap_or_else(|error| panic!("{xpath}: {error}"));
    items
        .iter()
        .map(|item| format!("{}={}", item.name(&document), item.string_value(&document)))
        .collect()
}

fn theirs(xpath: &str) -> Vec<String> {
    let package = sxd_document::parser::parse(XML).unwrap();
    let document = package.as_document();
    let Ok(sxd_xpath::Value::Nodeset(nodes)) = sxd_xpath::evaluate_xpath(&document, xpath) else {
        panic!("{xpath}")
    };
    nodes
        .document_order()
        .iter()
        .map(|node| format!("{}={}", node.prefixed_name().unwrap_or_default(), node.string_value()))
        .collect()
}

#[test]
fn the_forms_that_mods_use_match_sxd_xpath() {
    for xpath in [
        "Defs/A[defName=\"x\"]/list/li[2]",
        "/Defs/*[defName = 'z' or\n defName='x' or @Name='n2']/defName",
        "*/A[defName='x' or defName='z'][2]",
        "Defs/A[defName='z' and position()=2]",
        "Defs/A[@Name='n1' and v=3]//li[text()='5']/text()",
        "Defs/*[not(@Name) and not(defName='y')]",
        "//li[.='4'] | //B/v | //A[1]/@k",
        "(//li)[last()]/../div",
        "//*[contains(defName, 'x') and starts-with(name(), 'B')]",
        "//li[v]/ancestor::*[2]/following-sibling::*[1]",
        "//v[. * 2 mod 4 = 2 or . div -3 = .5]",
        "//*[normalize-space(or) = concat('a', ' ', 'b')]",
        "//*[translate(defName, 'xy', 'Z') = 'ZZ' or substring(defName, 1.5, 9) = 'x']",
        "//list[sum(li) = 16 or string-length(substring-after(., '9')) = round(1.5)]",
        "//v[floor(.) = -2 and ceiling(.) = -1 and substring-before(., '.') = '-1']",
        "/",
    ] {
        assert_eq!(ours(xpath), theirs(xpath), "{xpath}");
        assert!(!ours(xpath).is_empty(), "{xpath}");
    }
    // sxd-xpath refuses the space, which XPath and the game allow.
    assert_eq!(ours("//A[not (@Name)]"), ours("//A[not(@Name)]"));
}

fn random_path(stream: &mut Stream, depth: u32) -> String {
    #[rustfmt::skip]
    const AXES: [&str; 12] = [
        "", "", "", "descendant::", "descendant-or-self::", "parent::", "ancestor::",
        "ancestor-or-self::", "self::", "following-sibling::", "preceding-sibling::", "following::",
    ];
    const TESTS: [&str; 8] = ["*", "*", "*", "node()", "A", "li", "v", "text()"];
    #[rustfmt::skip]
    const PREDICATES: [&str; 14] = [
        "", "", "", "", "[1]", "[last()]", "[position() > 1]", "[#]", "[not(#)]", "[# = 'x']",
        "[count(#) > 1]", "[defName='x' or defName='xx']", "[@Name='n2' and #]", "[@k]",
    ];
    let mut steps = Vec::new();
    for _ in 0..=stream.word() % 2 {
        let [axis, test, predicate] = [&AXES[..], &TESTS, &PREDICATES]
            .map(|choices| choices[stream.word() as usize % choices.len()]);
        let inner = if depth > 0 { random_path(stream, depth - 1) } else { "v".to_owned() };
        steps.push(format!("{axis}{test}{}", predicate.replace('#', &inner)));
    }
    steps.join("/")
}

#[test]
fn random_paths_match_sxd_xpath() {
    let mut stream = BlockId::default().key(Decision::named("xpath"), 0).stream(0);
    let mut with_matches = 0;
    for start in ["Defs/", "//", "//li/", "/Defs/*/"].into_iter().cycle().take(1500) {
        let xpath = format!("{start}{}", random_path(&mut stream, 1));
        assert_eq!(ours(&xpath), theirs(&xpath), "{xpath}");
        with_matches += usize::from(!ours(&xpath).is_empty());
    }
    assert!(with_matches > 200, "{with_matches}");
}

#[test]
fn the_preceding_axis_counts_backwards_and_leaves_out_ancestors() {
    assert_eq!(ours("//B[1]/v/preceding::*[position() <= 3]"), ["li=7", "v=7", "defName=y"]);
}

#[test]
fn mistakes_and_excesses_are_named() {
    let root = parse::parse(&Source::new("test.xml", XML)).unwrap();
    let document = Document::new(&root).unwrap();
    let deep = "(".repeat(5000);
    let long = "a|".repeat(20_000);
    for (xpath, cause) in [
        ("Defs/A[", "ends where"),
        ("Defs/A[defName='x]", "closing quote"),
        ("Defs/A]", "expected the end"),
        ("Defs/A[ends-with(., 'x')]", "no function `ends-with`"),
        ("count(Defs)", "does not select nodes"),
        ("", "ends where"),
        (&deep, "limit of 128"),
        (&long, "limit of 10,000"),
    ] {
        assert!(select(&document, xpath).unwrap_err().message().contains(cause), "{cause}");
    }
}

#[test]
fn terms_and_text_count_towards_the_limit_on_work() {
    let root =
        parse::parse(&Source::new("test.xml", format!("<a>{}</a>", "<b/>".repeat(100)))).unwrap();
    let document = Document::new(&root).unwrap();
    let is_within = |xpath: &str| super::select_within(2_000, &document, xpath).is_ok();
    assert!(is_within("a/b[1 + 1 = 2]"));
    for heavy in
        ["a/b[../b]", "a/b[string(..)]", "a/b[.. = 'x']", &format!("a/b[{}1]", "1 + ".repeat(100))]
    {
        assert!(!is_within(heavy), "{heavy}");
    }
}
