//! Text that stays text. Only what a parser would act on is escaped, so that the source reads well.

use std::ops::Range;

use super::Language;
use super::address::{self, PUNCTUATION};
use crate::render::printable;

/// MediaWiki links these without a `//`.
const BARE_SCHEMES: [&str; 12] = [
    "bitcoin", "geo", "magnet", "mailto", "matrix", "news", "sip", "sips", "sms", "tel", "urn",
    "xmpp",
];
/// MediaWiki links these when a number follows.
const MAGIC_LINKS: [&str; 3] = ["ISBN", "PMID", "RFC"];
/// The tags of Steam, XenForo, phpBB and vBulletin that have more than two letters.
const FORUM_TAGS: &str = "align attach attachment center code color email flash font heading highlight \
                          html icode img indent ispoiler justify left list media noparse olist php \
                          plain post pre quote right size spoiler strike sub sup table thread url user \
                          video youtube";

/// Where a text stands, which decides what in it could be markup.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// At the start of a line, where a sign could open a list or a heading.
    Block,
    /// After other markup, as in a cell.
    Inline,
    /// Within a link or a picture, where there can be no other link.
    Label,
}

/// A character, with the text on either side of it.
#[derive(Clone, Copy)]
struct Spot<'a> {
    before: &'a str,
    c: char,
    after: &'a str,
    position: Position,
}

impl Language {
    /// A paragraph, in which addresses are links.
    pub fn escape(self, text: &str) -> String {
        self.escape_at(Position::Block, text)
    }

    pub(super) fn escape_at(self, position: Position, text: &str) -> String {
        let text = printable(text).replace('\u{a0}', " ");
        let text = text.trim();
        let addresses =
            if position == Position::Label { Vec::new() } else { address::find_all(text) };
        let mut escaped = String::new();
        let mut end = 0;
        for address in addresses {
            escaped += &self.letters(position, text, end..address.start);
            end = address.end;
            escaped += &self.link(&text[address], &text[end..]);
        }
        escaped + &self.letters(position, text, end..text.len())
    }

    fn letters(self, position: Position, text: &str, span: Range<usize>) -> String {
        let mut escaped = String::new();
        for (offset, c) in text[span.clone()].char_indices() {
            let (before, rest) = text.split_at(span.start + offset);
            let spot = Spot { before, c, after: &rest[c.len_utf8()..], position };
            let precedes_link = span.end < text.len() && offset + c.len_utf8() == span.len();
            match (self, c) {
                (Self::Wiki, _) if spot.acts_in_wikitext() || (precedes_link && c == '[') => {
                    escaped += &entity(c);
                }
                // BBCode has no escape that every forum knows, but none takes this for a tag.
                (Self::Bbcode, '[') if spot.opens_forum_tag() => escaped += "[\u{200b}",
                // Reddit shows the backslash before these.
                (Self::Markdown, '&' | '<') if spot.acts_in_markdown() => escaped += &entity(c),
                (Self::Markdown, _) if spot.acts_in_markdown() || (precedes_link && c == '!') => {
                    escaped.extend(['\\', c]);
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }

    /// An address as a link that shows it. The short form is taken wherever it leads to the same place.
    fn link(self, address: &str, after: &str) -> String {
        let target = address::target(address);
        let label = self.escape_at(Position::Label, address);
        match self {
            Self::Wiki => {
                let (scheme, rest) = target.split_once("//").unwrap_or_default();
                let rest = self.letters(Position::Inline, rest, 0..rest.len());
                let written = format!("{scheme}//{rest}");
                // A wiki may show a bare address of a picture as that picture.
                let is_picture = [".png", ".jpg", ".jpeg", ".gif"]
                    .iter()
                    .any(|extension| address.to_lowercase().ends_with(extension));
                // A semicolon could complete an entity.
                let next = after.trim_start_matches(PUNCTUATION).chars().next();
                let ends_clearly = next.is_none_or(|c| c == ' ') && !after.starts_with(';');
                if written == address && !is_picture && ends_clearly {
                    written
                } else {
                    format!("[{written} {label}]")
                }
            }
            Self::Bbcode if target == address => format!("[url]{target}[/url]"),
            Self::Bbcode => format!("[url={target}]{label}[/url]"),
            Self::Markdown if target == address && !address.contains(';') => format!("<{target}>"),
            Self::Markdown => format!("[{label}](<{}>)", target.replace('&', "&amp;")),
        }
    }
}

fn entity(c: char) -> String {
    match c {
        '&' => "&amp;".to_owned(),
        '<' => "&lt;".to_owned(),
        _ => format!("&#{};", u32::from(c)),
    }
}

impl Spot<'_> {
    fn opens_block(self) -> bool {
        self.position == Position::Block && self.before.is_empty()
    }

    fn opens_entity(self) -> bool {
        let rest = self.after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '#');
        rest.starts_with(';') && rest.len() < self.after.len()
    }

    fn opens_html_tag(self) -> bool {
        self.after.starts_with(|c: char| c.is_ascii_alphabetic() || "/!?".contains(c))
    }

    fn acts_in_wikitext(self) -> bool {
        let Self { before, c, after, position } = self;
        match c {
            '*' | '#' | ':' | ';' | '=' if self.opens_block() => true,
            '-' => self.opens_block() && after.starts_with("---"),
            '|' => true,
            '&' => self.opens_entity(),
            '<' => self.opens_html_tag(),
            '[' | ']' if position == Position::Label => true,
            '[' => after.starts_with('[') || after.starts_with("//"),
            // `-{` opens the language converter's markup.
            '{' => after.starts_with('{') || before.ends_with('-'),
            '}' | '\'' | '_' | '!' => after.starts_with(c),
            '~' => after.starts_with("~~"),
            ':' => {
                let word = before.rsplit(|c: char| !c.is_ascii_alphabetic()).next();
                let is_scheme =
                    |own: &&str| word.is_some_and(|word| word.eq_ignore_ascii_case(own));
                after.starts_with("//")
                    || (!after.starts_with(' ') && BARE_SCHEMES.iter().any(is_scheme))
            }
            _ => MAGIC_LINKS.iter().any(|word| {
                let number = word.strip_prefix(c).and_then(|rest| after.strip_prefix(rest));
                number.is_some_and(|rest| rest.trim_start().starts_with(char::is_numeric))
            }),
        }
    }

    fn acts_in_markdown(self) -> bool {
        let Self { before, c, after, .. } = self;
        let is_between = |is: fn(char) -> bool| before.ends_with(is) && after.starts_with(is);
        let ends_word = after.is_empty() || after.starts_with(' ');
        match c {
            // GitHub has formulas between dollars, and Reddit raises what follows a caret.
            '\\' | '`' | '[' | ']' | '|' | '~' | '$' | '^' => true,
            '&' => self.opens_entity(),
            '<' => {
                self.opens_html_tag()
                    || after.split([' ', '<']).next().is_some_and(|word| word.contains('@'))
            }
            '*' => !is_between(|c| c == ' '),
            '_' => !is_between(char::is_alphanumeric),
            // A heading loses the signs at its end.
            '#' => self.opens_block() || after.is_empty() || after.starts_with('#'),
            '>' => self.opens_block(),
            '-' | '+' => self.opens_block() && !after.starts_with(|c: char| c.is_ascii_digit()),
            // GitHub links a bare address as it is written, with any escapes in it.
            ':' => after.starts_with("//"),
            '.' if before.ends_with("www") => true,
            '.' | ')' => {
                self.position == Position::Block
                    && ends_word
                    && before.bytes().all(|byte| byte.is_ascii_digit())
            }
            _ => false,
        }
    }

    /// A list such as `techs=[mining]` is left alone, since it may be part of a command.
    fn opens_forum_tag(self) -> bool {
        let name = self.after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_list = self.before.ends_with('=')
            && name.len() > 2
            && !FORUM_TAGS.split(' ').any(|tag| tag.eq_ignore_ascii_case(name));
        !is_list && self.after.chars().next().is_none_or(|c| c.is_alphabetic() || "/* ".contains(c))
    }
}
