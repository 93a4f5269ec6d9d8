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
