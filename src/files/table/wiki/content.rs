//! What a reader sees of the wikitext in a cell.

use std::ops::Range;

use super::page::{PIPE, Page, Piece};
use super::template::{Shows, Template};
use crate::base::error::Result;
use crate::files::table::cell::Draft;
use crate::files::table::html::{OpenTags, entity, is_among};
use crate::files::table::{GridCell, fault, struck_out, trimmed};

const MOST_DEPTH: usize = 40;
/// The words that set how a picture is shown, and so are not its caption.
pub const PICTURE_OPTIONS: &str = "baseline border bottom center centre enframed frame framed frameless \
                                   left middle none right sub sup super text-bottom text-top thumb \
                                   thumbnail top upright";

/// A cell, and whether it has a template that is not known.
pub fn read(page: &Page, span: Range<usize>) -> Result<(GridCell, bool)> {
    let span = trimmed(page.text, span);
    let mut reader = Reader::through(page, span.clone(), false)?;
    // Beside text, a template without a number is taken for an icon. Alone, it is all that there is.
    if reader.has_unknown_template && !reader.draft.shown(0).any(char::is_alphanumeric) {
        reader = Reader::through(page, span.clone(), true)?;
    }
    Ok((reader.draft.finish(span), reader.has_unknown_template))
}

struct Reader<'a> {
    page: &'a Page<'a>,
    draft: Draft,
    tags: OpenTags,
    depth: usize,
    shows_icons: bool,
    has_unknown_template: bool,
}

impl<'a> Reader<'a> {
    fn through(page: &'a Page, span: Range<usize>, shows_icons: bool) -> Result<Self> {
        let (draft, tags) = Default::default();
        let mut reader =
            Self { page, draft, tags, depth: 0, shows_icons, has_unknown_template: false };
        reader.read(span)?;
        std::mem::take(&mut reader.tags).close_all(page.text, &mut reader.draft);
        Ok(reader)
    }

    fn read(&mut self, span: Range<usize>) -> Result<()> {
        let (page, text) = (self.page, self.page.text);
        if self.depth == MOST_DEPTH {
            let message = "templates and links are nested too deeply here";
            return Err(fault(text, span, message, "write what the cell shows"));
        }
        self.depth += 1;
        let mut read_to = span.start;
        let mut is_in_link = false;
        for (piece, step) in page.steps(span.clone()) {
            if step.start < read_to {
                continue;
            }
            let rest = &text[step.start..span.end];
            match piece {
                Some(Piece::Comment) => {}
                Some(Piece::Footnote) => self.draft.gap(),
                Some(Piece::Verbatim(content)) => {
                    let mut at = content.start;
                    while at < content.end {
                        at = self.letter(at..content.end);
                    }
                }
                Some(Piece::Template(content)) => self.template(content.clone(), step)?,
                Some(Piece::Link(content)) => self.link(content.clone())?,
                Some(Piece::Tag(tag)) => self.tags.meet(text, tag.clone(), &mut self.draft)?,
                // Of four apostrophes, the first is text.
                None if rest.starts_with("''") && apostrophes(rest) != 4 => {
                    read_to = step.start + apostrophes(rest);
                }
                None if is_in_link && rest.starts_with(']') => is_in_link = false,
                None => match address_length(rest) {
                    Some(length) => {
                        (read_to, is_in_link) = (step.start + length, true);
                        self.draft.gap();
                    }
                    None => read_to = self.letter(step.start..span.end),
                },
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Takes the first character or entity of a stretch, and gives its end.
    fn letter(&mut self, span: Range<usize>) -> usize {
        let rest = &self.page.text[span.clone()];
        let (shown, length) = entity(rest).unwrap_or_else(|| {
            let length = rest.ceil_char_boundary(1);
            (rest[..length].to_owned(), length)
        });
        self.draft.decoded(&shown, span.start..span.start + length);
        span.start + length
    }

    fn link(&mut self, content: Range<usize>) -> Result<()> {
        let text = self.page.text;
        let parts = self.page.parts(content.clone(), &["|", PIPE]);
        let target = text[parts[0].clone()].trim();
        let (namespace, name) = target.split_once(':').unwrap_or_default();
        match namespace.trim().to_lowercase().as_str() {
            "category" => {}
            "file" | "image" => {
                for option in parts[1..].iter().rev() {
                    self.picture_option(text[option.clone()].trim());
                }
                self.draft.alias_of_link(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
                self.draft.gap();
            }
            _ => {
                self.draft.alias_of_link(target.trim_start_matches(':'));
                let label = parts.get(1).map(|first| first.start..content.end);
                self.read(label.filter(|label| !label.is_empty()).unwrap_or(parts[0].clone()))?;
            }
        }
        Ok(())
    }

    fn picture_option(&mut self, option: &str) {
        let is_size =
            option.strip_suffix("px").is_some_and(|size| !size.ends_with(char::is_alphabetic));
        match option.split_once('=') {
            Some(("alt", alt)) => self.draft.alias(alt),
            Some(("link", target)) => self.draft.alias_of_link(target),
            None if !is_size && !is_among(option, PICTURE_OPTIONS) => {
                self.draft.alias(option.trim_matches(['\'', '[', ']']));
            }
            _ => {}
        }
    }

    fn template(&mut self, content: Range<usize>, whole: Range<usize>) -> Result<()> {
        let text = self.page.text;
        let template = Template::parse(self.page, content);
        match template.shows(text) {
            Shows::Footnote => self.draft.gap(),
            Shows::Sign(sign) => self.draft.decoded(sign, whole),
            Shows::StruckOut => return Err(struck_out(text, whole)),
            Shows::Argument { shown, sort_key, title } => {
                self.draft.sort_value = sort_key.or(self.draft.sort_value.take());
                self.draft.alias(title.map_or("", |title| &text[title]));
                shown.map_or(Ok(()), |shown| self.read(shown))?;
            }
            Shows::Unknown => self.unknown_template(template)?,
        }
        Ok(())
    }

    /// Shows all of its numbers, so that `{{frac|1|2}}` is not taken for 1, nor `5{{e|3}}` for 5.
    fn unknown_template(&mut self, template: Template) -> Result<()> {
        let text = self.page.text;
        self.has_unknown_template = true;
        let arguments = || template.numbered.iter().chain(&template.named);
        arguments().for_each(|argument| self.draft.alias(&text[argument.clone()]));
        let has_digit = |span: &&Range<usize>| text[(*span).clone()].contains(char::is_numeric);
        let first = template.numbered.first().filter(|first| !first.is_empty());
        let shown: Vec<&Range<usize>> = if first.is_some_and(|first| has_digit(&first)) {
            template.numbered.iter().filter(has_digit).collect()
        } else if self.shows_icons {
            self.draft.alias(&text[template.name.clone()]);
            vec![first.unwrap_or(&template.name)]
        } else {
            self.draft.alias(&text[template.name.clone()]);
            Vec::new()
        };
        for argument in shown {
            self.draft.is_from_unknown_template = true;
            self.draft.imply(' ');
            self.read(argument.clone())?;
        }
        self.draft.gap();
        Ok(())
    }
}

fn apostrophes(text: &str) -> usize {
    text.len() - text.trim_start_matches('\'').len()
}

/// How much of an external link such as `[https://example.org label]` comes before its label.
fn address_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    ["http://", "https://", "//"].iter().find(|scheme| inside.starts_with(**scheme))?;
    let end = inside.find(['[', ']', '\n']).filter(|&end| inside[end..].starts_with(']'))?;
    Some(1 + inside[..end].find(' ').map_or(end, |space| space + 1))
}
