//! Splitting an expression into tokens.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::names::{KEYWORDS, is_word_part, is_word_start};
use crate::base::number::parse_with_percent;
use crate::base::source::Text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Number(f64),
    /// A name in quotes, without them.
    Name(&'a str),
    Word(&'a str),
    Symbol(&'static str),
    End,
}

/// Longer symbols come before those that they start with.
const SYMBOLS: [&str; 19] = [
    "..", "==", "!=", "<=", ">=", "//", "<", ">", "+", "-", "*", "/", "(", ")", "[", "]", ",", ":",
    "|",
];

/// Symbols that come from other languages and from word processors, each with what to write instead.
const SLIPS: [(&[&str], &str); 9] = [
    (&["&&", "&"], "write `and`"),
    (&["||"], "write `or`"),
    (&["=>", "≥"], "write `>=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["<>", "≠"], "write `!=`"),
    (&["**", "^"], "write `pow(a, b)`"),
    (
        &["%"],
        "a percent sign follows its number directly, as in `25%`; for a remainder \
         write `mod(a, b)`",
    ),
    (&["–", "—", "−", "~"], "to subtract write `-`, and for a value from 2 to 4 write `int(2, 4)`"),
    (&["‘", "’", "“", "”", "`"], "put names in straight quotes, as in 'low_gold'"),
];

/// The keyword that a word is, but for its capitals.
pub fn miscased_keyword(word: &str) -> Option<&'static str> {
    KEYWORDS.into_iter().find(|keyword| *keyword != word && keyword.eq_ignore_ascii_case(word))
}

/// The quoted names in a text, if it is made of tokens.
pub fn names_in(text: &Text) -> Vec<String> {
    let name = |(token, _): (Token, _)| {
        if let Token::Name(name) = token { Some(name.to_owned()) } else { None }
    };
    tokens(text).unwrap_or_default().into_iter().filter_map(name).collect()
}

/// The words in a text that are called as functions, if it is made of tokens.
pub fn calls_in(text: &Text) -> Vec<Text> {
    let tokens = tokens(text).unwrap_or_default();
    let called = tokens.windows(2).filter_map(|pair| match pair {
        [(Token::Word(_), span), (Token::Symbol("("), _)] => Some(text.part(span.clone())),
        _ => None,
    });
    called.collect()
}

/// The tokens with their spans. The last is [`Token::End`].
pub fn tokens(text: &Text) -> Result<Vec<(Token<'_>, Range<usize>)>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = first_token(rest)
            .map_err(|(length, message)| text.part(start..start + length).error(message))?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}

/// A token and its length, or the length of the offending text and what is wrong with it.
type Lexed<'a> = Result<(Token<'a>, usize), (usize, String)>;

fn first_token(rest: &str) -> Lexed<'_> {
    for (slips, advice) in SLIPS {
        if let Some(slip) = slips.iter().find(|slip| rest.starts_with(**slip)) {
            return Err((slip.len(), format!("{slip} is not part of the language: {advice}")));
        }
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    match rest.chars().next().unwrap_or_default() {
        '.' if rest[1..].starts_with(is_word_start) => Ok((Token::Symbol("."), 1)),
        '0'..='9' | '.' => number(rest),
        quote @ ('\'' | '"') => match rest[1..].find(quote) {
            Some(length) => Ok((Token::Name(&rest[1..=length]), length + 2)),
            None => Err((rest.len(), format!("this name has no closing {quote}"))),
        },
        first if is_word_start(first) => {
            let word = before_range(&rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())]);
            Ok((Token::Word(word), word.len()))
        }
        '=' => Err((1, "a single = does not compare: write `==`".to_owned())),
        '!' => Err((1, "! is not part of the language: write `not`".to_owned())),
        other => Err((other.len_utf8(), format!("unexpected `{other}`"))),
    }
}

/// A word or a number may have dots in it, but two in a row start a range.
fn before_range(text: &str) -> &str {
    text.split_once("..").map_or(text, |(before, _)| before)
}

fn number(rest: &str) -> Lexed<'_> {
    let is_exponent_sign =
        |at: usize, c| matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E']);
    let end = rest.char_indices().find(|&(at, c)| !is_word_part(c) && !is_exponent_sign(at, c));
    let length = before_range(&rest[..end.map_or(rest.len(), |(at, _)| at)]).len();
    let is_percent = rest[length..].starts_with('%');
    let written = rest[..length + usize::from(is_percent)].replace('_', "");
    match parse_with_percent(&written) {
        Some(value) if value.is_finite() => {
            Ok((Token::Number(value), length + usize::from(is_percent)))
        }
        _ => {
            let written = &rest[..length];
            let is_count = |part: &str| part.parse::<u32>().is_ok();
            Err(match written.split_once(['d', 'D']) {
                Some((dice, sides)) if is_count(dice) && is_count(sides) => {
                    let advice = format!("write `sum(dice({dice}, {sides}))`");
                    (length, format!("`{written}` is not part of the language: {advice}"))
                }
                _ => (length, format!("`{written}` is not a number")),
            })
        }
    }
}
