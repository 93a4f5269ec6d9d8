//! Output that reads the same in every code page.
//!
//! Windows PowerShell decodes what it redirects or pipes in the console's code page, which garbles all
//! but ASCII. JSON needs nothing from here, since it is always written in ASCII.

use std::fmt::Write;

use crate::Markup;

pub const ADVICE: &str = "This output has letters that Windows PowerShell garbles when it redirects them. \
    There, first run: [Console]::OutputEncoding = [Text.Encoding]::UTF8";

/// The text with as little beyond ASCII as its form allows. `None` is text for a terminal.
pub fn in_ascii(text: &str, markup: Option<Markup>) -> String {
    let mut plain = String::new();
    for line in text.split_inclusive('\n') {
        // Markdown shows an entity in a block of code as it is written.
        let has_entities = markup == Some(Markup::Wiki)
            || (markup == Some(Markup::Markdown) && !line.starts_with("    "));
        for c in line.chars() {
            if has_entities && !c.is_ascii() {
                write!(plain, "&#{};", u32::from(c)).expect("a string takes any text");
            } else {
                plain += stand_in(c).unwrap_or(c.encode_utf8(&mut [0; 4]));
            }
        }
    }
    plain
}

/// oddsmith's own signs have stand-ins. A letter in somebody's title has none.
fn stand_in(c: char) -> Option<&'static str> {
    Some(match c {
        '\u{a0}' => " ",
        '–' | '−' => "-",
        '≥' => ">=",
        '≤' => "<=",
        '×' => "x",
        '→' => "->",
        '▁' => "_",
        '▂' | '▃' => ".",
        '▄' | '▅' | '▌' => ":",
        '▆'..='█' => "#",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markups_get_entities_where_they_have_them_and_only_signs_are_replaced_elsewhere() {
        let text = "é –\n    é ██▌\n";
        assert_eq!(in_ascii("é – 猫", Some(Markup::Wiki)), "&#233; &#8211; &#29483;");
        assert_eq!(in_ascii(text, Some(Markup::Markdown)), "&#233; &#8211;\n    é ##:\n");
        assert_eq!(in_ascii(text, Some(Markup::Bbcode)), "é -\n    é ##:\n");
        assert_eq!(in_ascii(text, None), "é -\n    é ##:\n");
    }
}
