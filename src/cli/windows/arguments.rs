//! The arguments as the user meant them.

use std::ffi::OsString;
use std::path::Path;

/// What a start from Explorer asks for: the workbench, with any scenario that was dropped on the
/// program. `None` if a shortcut names a command.
pub fn from_explorer(arguments: &[OsString]) -> Option<Vec<OsString>> {
    let is_scenario =
        |path| Path::new(path).extension().is_some_and(|own| own.eq_ignore_ascii_case("toml"));
    match arguments {
        [program] => Some(vec![program.clone(), "web".into()]),
        [program, path] if is_scenario(path) => {
            Some(vec![program.clone(), "web".into(), path.clone()])
        }
        _ => None,
    }
}

/// Undoes what a backslash before a closing quote does, as in `"C:\My Mod\"`, which PowerShell's Tab
/// key writes. Windows reads the two as a quote within the argument, and so has the quotes the wrong
/// way round from there on: it joins at the spaces between arguments, and splits at those within one.
/// The next such backslash puts that right.
pub fn with_trailing_backslashes(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut meant = Vec::new();
    let mut rest = arguments.into_iter();
    while let Some(argument) = rest.next() {
        let Some((path, tail)) = argument.to_str().and_then(at_stray_quote) else {
            meant.push(argument);
            continue;
        };
        meant.push(format!("{path}\\").into());
        // A line break is in no argument that was typed, so it can stand for a space within one.
        let mut tail = tail.to_owned();
        while !tail.ends_with('"')
            && let Some(piece) = rest.next()
        {
            tail = format!("{tail}\n{}", piece.to_string_lossy());
        }
        let tail = tail.strip_suffix('"').map_or(tail.clone(), |start| format!("{start}\\"));
        let words = tail.split(' ').filter(|word| !word.is_empty());
        meant.extend(words.map(|word| word.replace('\n', " ").into()));
    }
    meant
}

/// The text around the first quote, if that ends a word. One that was meant, as in a measure, opens one.
fn at_stray_quote(argument: &str) -> Option<(&str, &str)> {
    let (before, after) = argument.split_once('"')?;
    let ends_word = !before.is_empty() && !before.ends_with([' ', '=', '(', '[', ',']);
    (ends_word && (after.is_empty() || after.starts_with(' '))).then_some((before, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(words: &[&str]) -> Vec<OsString> {
        words.iter().map(OsString::from).collect()
    }

    /// Each line gives what was typed, then what Microsoft's rules make of it, and then what was meant.
    #[test]
    fn a_backslash_before_a_closing_quote_swallows_nothing() {
        let cases: [(&[&str], &[&str]); 5] = [
            // audit "My Mod\"
            (&["audit", r#"My Mod""#], &["audit", r"My Mod\"]),
            // audit ".\My Mod\" --game steam
            (&["audit", r#".\My Mod" --game steam"#], &["audit", r".\My Mod\", "--game", "steam"]),
            // "A B\" --game "C:\Program Files\Rim World" -n 5
            (
                &[r#"A B" --game C:\Program"#, r"Files\Rim", "World -n 5"],
                &[r"A B\", "--game", r"C:\Program Files\Rim World", "-n", "5"],
            ),
            // "A B\" --game "Rim World\" --out "My Report\" -n 5
            (
                &[r#"A B" --game Rim"#, r#"World""#, "--out", r#"My Report" -n 5"#],
                &[r"A B\", "--game", r"Rim World\", "--out", r"My Report\", "-n", "5"],
            ),
            // "P(a == \"b\" or a == \" c\")" "a=\" b\""
            (
                &[r#"P(a == "b" or a == " c")"#, r#"a=" b""#],
                &[r#"P(a == "b" or a == " c")"#, r#"a=" b""#],
            ),
        ];
        for (parsed, meant) in cases {
            assert_eq!(with_trailing_backslashes(all(parsed)), all(meant));
        }
    }

    #[test]
    fn explorer_opens_the_workbench_unless_a_shortcut_names_a_command() {
        let asked = |words| from_explorer(&all(words));
        assert_eq!(asked(&["oddsmith"]), Some(all(&["oddsmith", "web"])));
        assert_eq!(asked(&["oddsmith", "A b.TOML"]), Some(all(&["oddsmith", "web", "A b.TOML"])));
        assert_eq!(asked(&["oddsmith", "models"]), None);
    }
}
