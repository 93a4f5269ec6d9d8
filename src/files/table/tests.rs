use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::*;

fn read(text: &str) -> Result<Grid> {
    Grid::read(&Text::standalone("table", text))
}

/// The rows with ` / ` between them, and their cells with `;`.
fn shown(text: &str) -> String {
    let grid = read(text).unwrap_or_else(|error| panic!("{text}\n{error}"));
    let row =
        |row: &Vec<GridCell>| row.iter().map(|cell| &*cell.text).collect::<Vec<_>>().join(";");
    grid.rows.iter().map(row).collect::<Vec<_>>().join(" / ")
}

const ONE_TABLE: [(Syntax, &str); 12] = [
    (
        Syntax::Wiki,
        "Text\n{| class=x\n|+ Odds\n! Skill !! Low !! High\n|-\n! 0\n| 1.5% || 2%\n|}\nMore",
    ),
    (
        Syntax::Wiki,
        ":{| {{STDT| a}}\r\n|-\r\n|-\r\n !Skill\r\n !Low||High\r\n|-\r\n|0||a=b|1.5%\r\n|\r\n2%",
    ),
    (
        Syntax::Wiki,
        "{{{!}}\n! Skill !! Low !! High\n{{!}}-\n{{!}} 0 {{!}}{{!}} 1.5% {{!!}} 2%\n{{!}}}",
    ),
    (
        Syntax::Wiki,
        "<table><tr><th>Skill<th>Low<th>High</tr>\n<tr><td>0</td><td>1.5%<td>2%</table>",
    ),
    (
        Syntax::Markdown,
        "Text\n\n| Skill | *Low* | [High](a) |\n|--|--:|--|\n| 0 | **1.5%** | `2%` |\n\nMore",
    ),
    (Syntax::Markdown, "    Skill | Low | High\r\n    ---|---|---\r\n    0 | 1.5%[^1] | 2%\\*\r\n"),
    (Syntax::Separated(','), "Odds,,\n\nSkill,  \"Low\",  High\n0,  1.5%,  \"2%\",,\n"),
    (Syntax::Separated(';'), "sep=;\r\nSkill;Low;High\r\n;;\r\n0;1.5%;2%"),
    (Syntax::Separated('|'), "Skill|Low|High\n0|1.5%|2%"),
    (Syntax::Separated('\t'), "\"Skill\"\tLow\tHigh\n0\t1.5%\t2%"),
    (Syntax::Copied, "Odds, by skill\nSkill \tLow[a] \tHigh\n0 \t1.5%† \t2%\n"),
    (Syntax::Copied, "  Skill   Low  High\n  -----  ----  ----\n      0  1.5%    2%\n"),
];

#[test]
fn every_syntax_gives_the_same_cells_and_their_places() {
    for (syntax, text) in ONE_TABLE {
        assert_eq!(shown(text), "Skill;Low;High / 0;1.5%;2%", "{text}");
        let grid = read(text).unwrap();
        assert_eq!(grid.syntax, syntax, "{text}");
        let start = text.find("1.5").unwrap();
        assert_eq!(grid.rows[1][1].source_of(0..3), Some(start..start + 3), "{text}");
    }
}

fn wiki_cell(content: &str) -> (String, GridCell) {
    let text = format!("{{|\n! A\n|-\n| {content}\n|}}");
    let cell = read(&text).unwrap_or_else(|error| panic!("{error}")).rows[1][0].clone();
    (text, cell)
}

#[test]
fn a_cell_has_what_a_reader_sees() {
    for (written, seen) in [
        ("'''[[Quality#Good|Good]]'''", "Good"),
        ("[https://example.org/a?b=c the page]", "the page"),
        ("5%<ref name=\"a\">x || y\n|-\n| z</ref><ref name=a />", "5%"),
        ("5%{{efn|1 | 2}}[1][note 2]<sup>[b]</sup>*†", "5%"),
        ("<nowiki>a || ''b''</nowiki>", "a || ''b''"),
        ("&lt;0.01&nbsp;%<!-- || 7 -->", "<0.01 %"),
        ("<0.01% &bogus; &amp;lt;", "<0.01% &bogus; &lt;"),
        ("a<br />b\nc", "a b c"),
        ("{{nowrap|{{color|#f00|\n 5% }}}}", "5%"),
        ("<span style=\"display: none\">007</span>7", "7"),
        ("[[File:Gold.png|16px]] 50 {{Icon|gold|24}}", "50"),
        ("*", "*"),
        ("[5]", "[5]"),
        ("5%<sup>2</sup>", "5%"),
        // Nothing that is dropped may leave another number.
        ("3×10<sup>−4</sup>", "3×10^−4"),
        ("2<sup>3</sup>", "2^3"),
        ("2<sup>n</sup>", "2^n"),
        ("<sup>1</sup>/<sub>3</sub>", "1/3"),
        ("1<ref>a</ref>2[3]4", "1 2 4"),
        ("1{{frac|1|2}}", "1 1 2"),
    ] {
        assert_eq!(wiki_cell(written).1.text, seen, "{written}");
    }
}

#[test]
fn a_cell_has_other_names_a_sort_key_and_its_doubts() {
    let aliases = |written| wiki_cell(written).1.aliases;
    assert_eq!(aliases("[[Goody_hut#Low gold|Some]]"), ["Goody hut", "Low gold"]);
    assert_eq!(aliases("[[File:Axe.png|20px|left|alt=Blade|Axeman]]"), ["Axeman", "Blade", "Axe"]);
    assert_eq!(aliases("<abbr title=\"Masterwork\">MW</abbr>"), ["Masterwork"]);
    for written in ["data-sort-value=\"0.5\" | half", "{{sort|0.5|half}}", "{{ntsh|0.5}}half"] {
        let (text, cell) = wiki_cell(written);
        assert_eq!((&*cell.text, &text[cell.sort_value.unwrap()]), ("half", "0.5"));
    }
    for (written, seen, is_doubtful) in [
        ("{{Good|5%}}", "5%", false),
        ("{{%|0.05}}", "0.05", true),
        ("{{#expr: 1/3}}", "1/3", true),
        ("{{Awful}}", "Awful", true),
    ] {
        let cell = wiki_cell(written).1;
        assert_eq!((&*cell.text, cell.is_from_unknown_template), (seen, is_doubtful));
    }
}

#[test]
fn an_entity_or_an_escape_maps_whole_and_markup_splits() {
    let (text, cell) = wiki_cell("&lt;0.0'''1'''%");
    assert_eq!(&text[cell.source_of(0..4).unwrap()], "&lt;0.0");
    assert_eq!(cell.source_of(0..5), None);
    let text = "| a | b |\n|---|---|\n| \\<1 | x \\| y |";
    let row = &read(text).unwrap().rows[1];
    assert_eq!((&text[row[0].source_of(0..2).unwrap()], &*row[1].text), ("\\<1", "x | y"));
}

#[test]
fn spans_and_gaps_leave_each_figure_under_its_header() {
    let text = "{|\n! colspan=99 | T\n|-\n! rowspan=2 | S !! colspan=\"2\" | Q\n|-\n|-\n! a !! b\n\
                |-\n| 0 || rowspan=2 | 1 || 2 || ||\n|-\n| 3 || 4\n|-\n| 5\n|}";
    assert_eq!(shown(text), "T;T;T / S;Q;Q / S;a;b / 0;1;2 / 3;1;4 / 5;;");
    let grid = read(text).unwrap();
    assert_eq!((grid.rows[4][1].origin, grid.rows[4][2].origin), ((3, 1), (4, 2)));
    assert!(grid.rows[2][0].is_header && !grid.rows[3][0].is_header);
    for (text, cells) in [
        ("Low\tHigh\n0\t1\t2\n1\t\t3", ";Low;High / 0;1;2 / 1;;3"),
        ("   Low  High\n0  1    2\n1       3\n2  4    5", ";Low;High / 0;1;2 / 1;;3 / 2;4;5"),
        ("Odds, by skill\nSkill;Low\n0;1,5\n1;2,5", "Skill;Low / 0;1,5 / 1;2,5"),
        ("a,b\n\"x \"\"y\"\"\n z\",\"1,5\"", "a;b / x \"y\" z;1,5"),
        ("a|b|c\n-|-|-\n1|2", "a;b;c / 1;2;"),
    ] {
        assert_eq!(shown(text), cells);
    }
    assert_eq!(
        read("Odds, by skill\nSkill;Low\n0;1,5").unwrap().caption.unwrap(),
        "Odds, by skill"
    );
}

#[test]
fn what_is_uncertain_is_refused_at_its_place() {
    let wiki = |rows: &str| format!("{{|\n! a !! b !! c\n|-\n{rows}\n|}}");
    for (text, cause, place) in [
        (wiki("| 1\n|}\n{| x"), "second table", "{| x"),
        (wiki("|\n{| x\n|}"), "within a table", "{| x"),
        (wiki("| <s>1</s> 2"), "struck out", "<s>"),
        (wiki("| 1 || 2 || 3 || 4"), "more cells", "4"),
        (wiki("{{Row|1|2}}"), "may stand for rows", "{{Row|1|2}}"),
        (wiki("| 1 || 2 || 3\n{{Row|1|2}}"), "may stand for rows", "{{Row|1|2}}"),
        (wiki("| {{Two|1}} || 3"), "several cells", "{{Two|1}}"),
        (wiki("| {{a|1"), "never closed", "{{a|1"),
        (wiki("| 1<ref>a"), "never closed", "<ref>a"),
        (wiki("| 1% | 2%"), "attributes", "1%"),
        (wiki("| 1\n|-2\n| 3"), "starts a row", "|-2"),
        (wiki("| 1\n|+2\n| 3"), "starts a caption", "|+2"),
        (wiki("| colspan={{n}} | 1"), "not a number", "{{n}}"),
        (wiki("| 1 || rowspan=2 | 2\n|-\n| colspan=2 | 3"), "overlaps", "3"),
        (wiki("| 1\n|}\n| 2"), "outside the table", "| 2"),
        ("a|b\n-|-\n1|2|3".into(), "more cells", "3"),
        ("a|b\n-|-\n1|~~2~~".into(), "struck out", "~~2~~"),
        ("|a|b|\n|-|-|\n\n|1|2|".into(), "outside the table", "|1|2|"),
        ("|a|b|c|\n|-|-|\n|1|2|".into(), "does not make", "|-|-|"),
        ("a,b\n0,1,5\n1,2".into(), "more cells", "5"),
        ("a,b\n0,\"1\n1,2".into(), "quotation mark", "\"1"),
        ("a\tb\tc\n0\t1\t2\n3\t4".into(), "fewer cells", "3\t4"),
        ("a  b  c\n0  1  2\n3   4".into(), "fewer cells", "3   4"),
        ("a\tb\n0\t1\t\n2\t3\t".into(), "one cell more", "a\tb"),
        ("a b\n1 2".into(), "no table", "a b"),
    ] {
        let error = read(&text).expect_err(&text);
        assert!(error.message().contains(cause) && !error.advice().is_empty(), "{text}\n{error}");
        assert_eq!(&text[error.location().unwrap().span], place, "{text}");
    }
    let vast = format!("{{|\n| rowspan=0 colspan=1000 | a\n{}", "|-\n| b\n".repeat(200));
    assert!(read(&vast).unwrap_err().message().contains("limit of 100,000"));
    let deep = wiki(&format!("| {}1{}", "{{small|".repeat(9_999), "}}".repeat(9_999)));
    assert!(read(&deep).unwrap_err().message().contains("too deeply"));
}

#[test]
fn a_figure_that_is_replaced_is_read_back_and_changes_no_other_cell() {
    let tight = "{|\n!Skill!!Low!!High\n|-\n|0\n|1.5%\n|2%\n|}";
    for text in ONE_TABLE.map(|(_, text)| text).into_iter().chain([tight]) {
        let grid = read(text).unwrap();
        let cell = &grid.rows[1][1];
        for figure in ["<0.01", ">99", "0,86", "-3", "+4"] {
            let Some(written) = grid.syntax.figure(figure, &text[cell.span.clone()]) else {
                assert_eq!((grid.syntax, figure), (Syntax::Separated(','), "0,86"));
                continue;
            };
            let mut changed = text.to_owned();
            changed.replace_range(cell.source_of(0..3).unwrap(), &written);
            assert_eq!(shown(&changed), format!("Skill;Low;High / 0;{figure}%;2%"), "{changed}");
        }
    }
}

#[test]
fn any_mutation_gives_an_error_or_a_rectangle_that_knows_its_places() {
    const PIECES: &str = "{{ }} {{{ [[ ]] [ ] | || ! !! \n \r\n \t \n|- \n|} \n{| {{!}} <!-- --> <ref> \
        </ref> <sup> </sup> <nowiki> </nowiki> <br> <td> '' \" , ; : = \\ * ` & &lt; &#x31; é \u{a0} \
        \u{2003} 7 colspan=2| rowspan=3| {{a|1}} {{sort|1|2}} [[File:a|b]] [//a ![a](b) [1] sep=";
    let pieces: Vec<&str> = PIECES.split(' ').chain([" ", "  "]).collect();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut below = |count: usize| generator.next_u64() as usize % count;
    let mut grids = 0;
    for _ in 0..20_000 {
        let mut text = ONE_TABLE[below(ONE_TABLE.len())].1.to_owned();
        for _ in 0..=below(6) {
            let start = text.floor_char_boundary(below(text.len() + 1));
            let end = text.ceil_char_boundary(start + below(3));
            text.replace_range(start..end, pieces[below(pieces.len())]);
        }
        let Ok(grid) = read(&text) else { continue };
        grids += 1;
        assert!(grid.rows.iter().all(|row| row.len() == grid.rows[0].len()), "{text:?}");
        for cell in grid.rows.iter().flatten() {
            assert!(text.get(cell.span.clone()).is_some(), "{text:?}");
            for (at, digit) in cell.text.match_indices(|c: char| c.is_ascii_digit()) {
                let Some(source) = cell.source_of(at..at + 1) else { continue };
                assert!(cell.span.start <= source.start && source.end <= cell.span.end, "{text:?}");
                assert!(
                    &text[source.clone()] == digit || text[source].starts_with('&'),
                    "{text:?}"
                );
            }
        }
    }
    assert!(grids > 5_000, "{grids}");
}
