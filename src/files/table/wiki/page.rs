//! What MediaWiki finds before it looks for tables: comments, templates, links and tags like `<ref>`.

use std::collections::HashMap;
use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::base::source::Text;
use crate::files::table::fault;
use crate::files::table::html::{Tag, is_among};

/// Tags whose content is shown as it is written.
const VERBATIM: &str = "nowiki pre math syntaxhighlight source";
/// Tags whose content is not shown in their place.
const ELSEWHERE: &str = "ref references includeonly templatestyles section gallery";
pub const PIPE: &str = "{{!}}";

/// A stretch of wikitext that is read as one thing.
pub enum Piece {
    Comment,
    Footnote,
    /// With its content, as are those below.
    Verbatim(Range<usize>),
    Template(Range<usize>),
    Link(Range<usize>),
    Tag(Tag),
}

pub struct Page<'a> {
    pub text: &'a Text,
    /// Each piece and its end, by its start.
    pieces: HashMap<usize, (Piece, usize)>,
}

impl<'a> Page<'a> {
    pub fn scan(text: &'a Text) -> Result<Self> {
        let mut pieces = HashMap::new();
        // Each template that is open, with its number of braces, and each link with its depth in them.
        let (mut templates, mut links) = (Vec::new(), Vec::new());
        let mut at = 0;
        while let Some(skipped) = text[at..].find(['<', '{', '}', '[', ']']) {
            at += skipped;
            let (start, rest) = (at, &text[at..]);
            at += 1;
            if let Some((piece, end)) = tagged(text, start)? {
                // An attribute may hold a template.
                at = if matches!(piece, Piece::Tag(_)) { at } else { end };
                pieces.insert(start, (piece, end));
            } else if rest.starts_with("{{") && !rest[1..].starts_with(PIPE) {
                let braces =
                    if rest.starts_with("{{{") && !rest.starts_with("{{{{") { 3 } else { 2 };
                templates.push((start, braces));
                at = start + braces;
            } else if rest.starts_with("}}")
                && let Some((opening, braces)) = templates.pop()
            {
                at = start + if rest.starts_with("}}}") { braces } else { 2 };
                pieces.insert(opening, (Piece::Template(opening + 2..at - 2), at));
                while links.pop_if(|(_, depth)| *depth > templates.len()).is_some() {}
            } else if rest.starts_with("[[") && !rest.starts_with("[[[") {
                links.push((start, templates.len()));
                at += 1;
            } else if rest.starts_with("]]")
                && let Some((opening, _)) = links.pop_if(|(_, depth)| *depth == templates.len())
            {
                at += 1;
                pieces.insert(opening, (Piece::Link(opening + 2..start), at));
            }
        }
        match templates.last() {
            Some(&(start, _)) => Err(unclosed(text, start, "template", "}}")),
            None => Ok(Self { text, pieces }),
        }
    }

    /// The piece that starts at a place, and its end.
    pub fn piece(&self, start: usize) -> Option<(&Piece, usize)> {
        self.pieces.get(&start).map(|(piece, end)| (piece, *end))
    }

    /// Each character or whole piece of a stretch.
    pub fn steps(
        &self,
        span: Range<usize>,
    ) -> impl Iterator<Item = (Option<&Piece>, Range<usize>)> {
        let mut at = span.start;
        std::iter::from_fn(move || {
            let start = at;
            let next = self.text[at..span.end].chars().next()?;
            let piece = self.piece(start).filter(|(_, end)| *end <= span.end);
            at = piece.map_or(start + next.len_utf8(), |(_, end)| end);
            Some((piece.map(|(piece, _)| piece), start..at))
        })
    }

    /// Cuts the content of a template or a link at a sign, but not within the pieces in it.
    pub fn parts(&self, content: Range<usize>, signs: &[&str]) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = content.start;
        for (_, step) in self.steps(content.clone()) {
            if signs.contains(&&self.text[step.clone()]) {
                parts.push(start..step.start);
                start = step.end;
            }
        }
        parts.push(start..content.end);
        parts
    }
}

/// The comment or tag that starts at a place, and its end.
fn tagged(text: &Text, start: usize) -> Result<Option<(Piece, usize)>> {
    if text[start..].starts_with("<!--") {
        let length =
            text[start..].find("-->").ok_or_else(|| unclosed(text, start, "comment", "-->"));
        return Ok(Some((Piece::Comment, start + length? + "-->".len())));
    }
    let Some(tag) = Tag::at(text, start) else { return Ok(None) };
    let (is_verbatim, after) = (is_among(&tag.name, VERBATIM), tag.span.end);
    if tag.is_end || !(is_verbatim || is_among(&tag.name, ELSEWHERE)) {
        return Ok(tag.is_html().then_some((Piece::Tag(tag), after)));
    }
    let mut ends =
        text[after..].match_indices("</").filter_map(|(at, _)| Tag::at(text, after + at));
    let closing = match tag.is_empty {
        true => after..after,
        false => match ends.find(|end| end.name == tag.name) {
            Some(end) => end.span,
            None => return Err(unclosed(text, start, "tag", &format!("</{}>", tag.name))),
        },
    };
    let piece = if is_verbatim { Piece::Verbatim(after..closing.start) } else { Piece::Footnote };
    Ok(Some((piece, closing.end)))
}

fn unclosed(text: &Text, start: usize, what: &str, closing: &str) -> Error {
    let message = format!("this {what} is never closed");
    fault(text, start..text.len(), &message, &format!("end it with `{closing}`"))
}
