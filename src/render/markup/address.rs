//! The web addresses in a text. A source or a note is the user's own words, so they have to be found.

use std::ops::Range;

const OPENINGS: [&str; 4] = ["https://", "http://", "ftp://", "www."];
/// After an address these belong to the sentence.
pub const PUNCTUATION: [char; 6] = ['.', ',', ';', ':', '!', '?'];

pub fn find_all(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.char_indices() {
        let is_free = found.last().is_none_or(|last| last.end <= start);
        if is_free && !text[..start].ends_with(char::is_alphanumeric) {
            found.extend(length(&text[start..]).map(|length| start..start + length));
        }
    }
    found
}

/// The length of the address with which a text starts. A bracket ends it unless it opened one itself.
fn length(text: &str) -> Option<usize> {
    let opening = OPENINGS.iter().find(|opening| {
        text.split_at_checked(opening.len()).is_some_and(|(start, host)| {
            start.eq_ignore_ascii_case(opening) && host.starts_with(char::is_alphanumeric)
        })
    })?;
    let mut depth = 0;
    let end = text.find(|c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth < 0 || c.is_whitespace() || "<>\"`“”‘«»".contains(c)
    });
    let rest = &text[opening.len()..end.unwrap_or(text.len())];
    Some(
        opening.len()
            + rest.trim_end_matches(|c| PUNCTUATION.contains(&c) || "'’*".contains(c)).len(),
    )
}

/// Where an address leads, without the characters that would end a link in some markup.
pub fn target(address: &str) -> String {
    let has_scheme = !address.starts_with(['w', 'W']);
    let mut target = String::from(if has_scheme { "" } else { "https://" });
    for c in address.chars() {
        match c {
            '[' | ']' | '{' | '}' | '|' | '\\' => target += &format!("%{:02X}", u32::from(c)),
            _ => target.push(c),
        }
    }
    target
}
