//! What `--format` prints, as other people's parsers read it.

use bbx::rules::builtin::NoParseRule;
use bbx::{BBParser, TokenKind};
use parse_wiki_text_2::{Configuration, Node};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::support::{Sandbox, words};

const FORMATS: [&str; 3] = ["wiki", "markdown", "bbcode"];
const DIE: &str = "model = 'custom'\nexact = true\ncolumns.x = 'int(1, 4)'\n";

const HOSTILE: [&str; 12] = [
    "[[Link]] [[File:a.png]] [//a.example b] {{tpl}} {{{1}}} -{x}-",
    "a | b || c !! d |} {| |-",
    "''i'' '''b''' ~~~~ __TOC__ <b>x</b> <!-- c --> <nowiki> &amp; &#39;",
    "*a* **b** _c_ `d` ~~e~~ [f](g) ![h](i) $j$ \\ <k@l.example>",
    "[b]x[/b] [url=u]y[/url] [/td][/tr][/table] [*] a=[quote]",
    "== a ==",
    "* a",
    "# a #",
    "1. a",
    "> a",
    "----",
    "; a : b",
];

/// A page as its reader gets it.
#[derive(Debug, Default)]
struct Page {
    /// Each heading, paragraph, cell and block of code.
    blocks: Vec<String>,
    links: Vec<String>,
    code: String,
}

impl Page {
    fn of(format: &str, markup: &str) -> Self {
        let mut page = Self { blocks: vec![String::new()], ..Self::default() };
        match format {
            "wiki" => page.wikitext(&Configuration::default().parse(markup).unwrap().nodes),
            "markdown" => page.markdown(markup),
            _ => page.bbcode(markup),
        }
        page.blocks.iter_mut().for_each(|block| *block = block.trim().to_owned());
        page
    }

    fn add(&mut self, text: &str) {
        self.blocks.last_mut().unwrap().push_str(text);
    }

    fn next_block(&mut self) {
        self.blocks.push(String::new());
    }

    fn has(&self, block: &str) -> bool {
        self.blocks.iter().any(|own| own == block)
    }

    fn wikitext(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Text { value, .. } => self.add(&without_numbered_entities(value)),
                Node::CharacterEntity { character, .. } => self.add(&character.to_string()),
                Node::ParagraphBreak { .. } => self.next_block(),
                Node::StartTag { name, .. } | Node::EndTag { name, .. }
                    if ["br", "small", "code"].contains(&&**name) =>
                {
                    self.next_block()
                }
                Node::Tag { name, nodes, .. } if name == "nowiki" => self.wikitext(nodes),
                Node::Heading { nodes, .. } => self.wiki_block(nodes),
                Node::Table { captions, rows, .. } => {
                    captions.iter().for_each(|caption| self.wiki_block(&caption.content));
                    let cells = rows.iter().flat_map(|row| &row.cells);
                    cells.for_each(|cell| self.wiki_block(&cell.content));
                }
                other => panic!("text became {other:?}"),
            }
        }
    }

    fn wiki_block(&mut self, nodes: &[Node]) {
        self.next_block();
        self.wikitext(nodes);
        self.next_block();
    }

    fn markdown(&mut self, markup: &str) {
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        let mut is_code = false;
        for event in Parser::new_ext(markup, options) {
            match event {
                Event::Text(text) if is_code => self.code += text.trim_end(),
                Event::Text(text) => self.add(&text),
                Event::Start(Tag::Link { dest_url, .. }) => self.links.push(dest_url.to_string()),
                Event::End(TagEnd::Link) => {}
                Event::Start(Tag::CodeBlock(_)) => is_code = true,
                Event::InlineHtml(tag) if &*tag == "<br>" => self.next_block(),
                Event::Start(
                    Tag::Paragraph
                    | Tag::Heading { .. }
                    | Tag::Strong
                    | Tag::Table(_)
                    | Tag::TableHead
                    | Tag::TableRow
                    | Tag::TableCell,
                )
                | Event::End(_) => self.next_block(),
                other => panic!("text became {other:?}"),
            }
        }
    }

    fn bbcode(&mut self, markup: &str) {
        let mut parser = BBParser::new(markup);
        let mut open = "";
        while let Some(token) = parser.next() {
            match &token.kind {
                TokenKind::OpenBBTag(tag) | TokenKind::CloseBBTag(tag, _)
                    if words("b i table tr th td url code quote *").contains(&tag.tag) =>
                {
                    open = if token.is_open(tag.tag) { tag.tag } else { "" };
                    match (open, tag.tag) {
                        ("code", _) => parser.push_rule(NoParseRule::new("code")),
                        ("url", _) if !tag.args.is_empty() => {
                            self.links.push(tag.args.trim_start_matches('=').to_owned());
                            open = "";
                        }
                        (_, "url") => {}
                        _ => self.next_block(),
                    }
                }
                _ if open == "code" => self.code += token.span,
                _ => {
                    self.links.extend((open == "url").then(|| token.span.to_owned()));
                    for (index, line) in token.span.split('\n').enumerate() {
                        self.blocks.extend((index > 0).then(String::new));
                        self.add(&line.replace('\u{200b}', ""));
                    }
                }
            }
        }
    }
}

/// The parser of wikitext leaves these as they are written.
fn without_numbered_entities(text: &str) -> String {
    let decode =
        |text: String, c: char| text.replace(&format!("&#{};", u32::from(c)), &c.to_string());
    "[]{}|!'~_*#:;=-".chars().fold(text.to_owned(), decode)
}

fn printed(verb: &str, scenario: &str, format: &str) -> String {
    Sandbox::new().write("s.toml", scenario).run(&[verb, "s.toml", "--format", format]).succeeds()
}

fn claim(says: &str, source: &str) -> String {
    format!("[[claim]]\nsays = {says:?}\nsource = {source:?}\nmeasure = 'mean(x)'\nis = '2.5'\n")
}

#[test]
fn a_reader_gets_users_text_as_it_was_written() {
    for text in HOSTILE {
        let scenario = format!("title = {text:?}\n{DIE}{}", claim(text, text));
        for format in FORMATS {
            let page = Page::of(format, &printed("check", &scenario, format));
            assert_eq!(page.blocks.iter().filter(|own| *own == text).count(), 2, "{page:?}");
            assert!(page.has(&format!("Source: {text}")) && page.links.is_empty(), "{page:?}");
        }
    }
}

/// The parser above knows nothing of these, which MediaWiki acts on.
#[test]
fn wikitext_has_no_signature_converter_mark_or_magic_link() {
    let says = "~~~~ -{x}- ISBN 0306406152 RFC 1 PMID 2 mailto:a irc://b";
    let wiki = printed("check", &format!("{DIE}{}", claim(says, "a")), "wiki");
    for mark in ["~~~", "-{", "ISBN", "RFC", "PMID", "mailto:", "irc:"] {
        assert!(!wiki.contains(mark), "`{mark}` in:\n{wiki}");
    }
}

#[test]
fn what_no_parser_acts_on_is_not_escaped() {
    let says = "P(x == 'a') is <0.01% & low_gold > 3 * 2 with skill = 3!";
    for format in FORMATS {
        assert!(printed("check", &format!("{DIE}{}", claim(says, "a")), format).contains(says));
    }
}

#[test]
fn an_address_is_a_link_among_any_words() {
    for (address, target) in [
        ("https://wiki.example/index.php?title=A_b&oldid=1#Growth", None),
        ("https://wiki.example/_Hut_(goody)", None),
        ("https://wiki.example/?a[]=1|2", Some("https://wiki.example/?a%5B%5D=1%7C2")),
        ("www.wiki.example/_a_", Some("https://www.wiki.example/_a_")),
    ] {
        let target = target.unwrap_or(address);
        for source in [address.to_owned(), format!("*See* {address}, or ({address}).")] {
            let scenario = format!("{DIE}{}", claim("a", &source));
            let targets = vec![target; source.matches(address).count()];
            for format in ["markdown", "bbcode"] {
                let page = Page::of(format, &printed("check", &scenario, format));
                assert!(page.has(&format!("Source: {source}")), "{page:?}");
                assert_eq!(page.links, targets);
            }
            let wiki = printed("check", &scenario, "wiki");
            let whole = [format!("{target}<br>"), format!("{target},"), format!("[{target} ")];
            let links = whole.iter().map(|link| wiki.matches(link).count());
            assert_eq!(links.sum::<usize>(), targets.len(), "{wiki}");
        }
    }
}

#[test]
fn a_command_can_be_pasted() {
    let measure = "P(pick(['[b]', '[/code][b]', '[CODE]', '{{a}} <b>']) == '[b]')";
    let command = format!("oddsmith ask \"{measure}\" --exact");
    for format in FORMATS {
        let markup =
            Sandbox::new().run(&["ask", measure, "--exact", "--format", format]).succeeds();
        let page = Page::of(format, &markup);
        assert!(
            if format == "wiki" { page.has(&command) } else { page.code == command },
            "{page:?}"
        );
    }
}

#[test]
fn wikitext_has_a_line_of_figures_for_each_row_and_keys_in_the_unit_of_its_cells() {
    let scenario = "model = 'custom'\nexact = true\nrequest.sides = 2\nsweep.sides = [2, 4]\n\
                    columns.x = 'int(1, sides)'\ntable = [{ of = 'x', by = 'sides' }]";
    let wiki = printed("run", scenario, "wiki");
    assert!(wiki.contains("|-\n! 2\n| 50") && !wiki.contains("scope="), "{wiki}");
    // Several dashes in a column need only its header to say that it holds numbers.
    assert!(wiki.contains("!! data-sort-type=\"number\" | Sides: 2"), "{wiki}");
    assert_eq!(wiki.matches("data-sort").count(), 1, "{wiki}");
    let wiki = printed("run", &scenario.replace("[2, 4]", "[3, 4]"), "wiki");
    assert!(wiki.contains("data-sort-value=\"0\" | –"), "{wiki}");
    assert_eq!(wiki.matches("data-sort").count(), 1, "{wiki}");
    // A quarter is followed by its fraction, so that MediaWiki cannot read it.
    let scenario = format!("{DIE}claim = [{{ measure = 'P(x == 1)', is = '25%' }}]");
    let wiki = printed("check", &scenario, "wiki");
    assert!(wiki.contains("|| data-sort-value=\"25\" | 25%<br>"), "{wiki}");
}

#[test]
fn a_pictures_caption_is_its_title_unless_that_is_an_option() {
    for (title, caption) in [
        ("Left to chance", "Left to chance"),
        ("left", "Chart: left"),
        ("link=Main Page", "Chart: link=Main Page"),
        ("100px", "100&#112;x"),
        ("a|b]", "a&#124;b&#93;"),
    ] {
        let wiki =
            printed("run", &format!("{DIE}chart = [{{ of = 'x', title = '{title}' }}]"), "wiki");
        assert!(wiki.contains(&format!("|{caption}]]\n")), "{wiki}");
    }
}
