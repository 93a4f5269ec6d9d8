//! From a file's bytes to its tree, as leniently or as strictly as the game that reads it.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use quick_xml::errors::IllFormedError;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::tree::{Element, MOST_DEPTH};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::files::{Files, read_bytes, read_text};

const MOST_MEGABYTES: u64 = 256;
const SPACE: [char; 4] = [' ', '\t', '\r', '\n'];

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// The space around text is dropped, and slips that leave the meaning plain are let pass.
    Lenient,
    /// As in .NET, text keeps the space around it, and the file must be well formed to the letter.
    Exact,
}

pub fn read_file(files: &dyn Files, path: &Path) -> Result<Element> {
    parse(&read_text(files, path, MOST_MEGABYTES)?)
}

pub fn parse(source: &Arc<Source>) -> Result<Element> {
    Parser::new(source, Manner::Lenient).run()
}

/// Reads a file as .NET does.
pub fn read_exactly(files: &dyn Files, path: &Path) -> Result<Element> {
    Parser::new(&read_text(files, path, MOST_MEGABYTES)?, Manner::Exact).run()
}

/// The same, for a program that takes every file for UTF-8.
pub fn read_as_utf8(files: &dyn Files, path: &Path) -> Result<Element> {
    let bytes = read_bytes(files, path, MOST_MEGABYTES)?;
    let source = Source::new(path.display().to_string(), UTF_8.decode_with_bom_removal(&bytes).0);
    Parser::new(&source, Manner::Exact).run().map_err(|error| {
        let is_marked_wide = Encoding::for_bom(&bytes).is_some_and(|(own, _)| own != UTF_8);
        if !is_marked_wide && !bytes.iter().take(2).any(|&byte| byte == 0) {
            return error;
        }
        let message = format!("{} is saved as UTF-16, but is read as UTF-8", source.name);
        source.place(0..0).error(message).help("Save it as UTF-8.")
    })
}

struct Parser<'a> {
    source: &'a Arc<Source>,
    manner: Manner,
    open: Vec<Element>,
    root: Option<Element>,
    /// The text since the last tag or comment.
    run: String,
    /// The bytes of the event in hand.
    span: Range<usize>,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Arc<Source>, manner: Manner) -> Self {
        Self { source, manner, open: Vec::new(), root: None, run: String::new(), span: 0..0 }
    }

    fn run(mut self) -> Result<Element> {
        let mut reader = quick_xml::Reader::from_str(&self.source.text);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event();
            self.span = start..reader.buffer_position() as usize;
            match event.map_err(|cause| self.ill_formed(&cause))? {
                Event::Text(text) => self.text(&text)?,
                Event::GeneralRef(name) => {
                    match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(character)), _) => {
                            self.text(character.encode_utf8(&mut [0; 4]))?
                        }
                        (_, Some(entity)) => self.text(entity)?,
                        _ => return Err(self.broken(format!("&{}; is not a known entity", &*name))),
                    }
                }
                Event::Eof => return self.finish(),
                markup => self.markup(markup)?,
            }
        }
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.refuse_if(self.open.is_empty() && !is_space(text), "it has text outside its root")?;
        self.refuse_if(text.contains("]]>"), "it has ]]> in its text")?;
        self.run.push_str(text);
        Ok(())
    }

    fn markup(&mut self, event: Event) -> Result<()> {
        if let Some(element) = self.open.last_mut().filter(|_| !is_space(&self.run)) {
            element.text.push_str(&self.run);
        }
        self.run.clear();
        match event {
            Event::Start(tag) => self.start(&tag)?,
            Event::Empty(tag) => {
                self.start(&tag)?;
                self.end();
            }
            Event::End(_) => self.end(),
            Event::CData(text) => {
                if let Some(element) = self.open.last_mut() {
                    element.text.push_str(&text);
                    element.is_cdata = true;
                }
            }
            Event::Comment(text) => {
                let has_hyphens = text.contains("--") || text.ends_with('-');
                self.refuse_if(has_hyphens, "a comment has two hyphens in a row")?;
            }
            Event::Decl(declaration) => {
                self.refuse_if(self.span.start > 0, "something stands before its <?xml ?> line")?;
                let is_known = declaration.version().is_ok_and(|version| &*version == "1.0");
                self.refuse_if(!is_known, "its version is not 1.0")?;
            }
            Event::DocType(_) => {
                return Err(self.broken("it has a DTD (DOCTYPE), which is not allowed"));
            }
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart) -> Result<()> {
        if self.root.is_some() {
            return Err(self.broken("it has a second root element"));
        } else if self.open.len() == MOST_DEPTH {
            let name = &self.source.name;
            let error =
                Error::limit(format!("{name} is nested past the limit of {MOST_DEPTH} levels"));
            return Err(error.at(&self.source.place(self.span.start..self.span.start)));
        }
        let mut element = Element::new(tag.name().0, "", self.source.place(self.span.clone()));
        self.refuse_if(
            !is_name(&element.name),
            "a tag's name has a sign that it may not have there",
        )?;
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|cause| self.broken(cause))?;
            self.refuse_if(
                attribute.value.contains('<'),
                "a < in an attribute must be written as &lt;",
            )?;
            let value = unescape(&attribute.value).map_err(|cause| self.broken(cause))?;
            element.attributes.push((attribute.key.0.to_owned(), value.into_owned()));
        }
        self.open.push(element);
        Ok(())
    }

    fn end(&mut self) {
        let Some(mut element) = self.open.pop() else { return };
        if self.manner == Manner::Lenient && element.text.trim().len() < element.text.len() {
            element.text = element.text.trim().to_owned();
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn finish(mut self) -> Result<Element> {
        match self.open.pop() {
            Some(Element { name, place, .. }) => {
                Err(self.broken(format!("<{name}> is never closed")).moved_to(&place))
            }
            None => self.root.take().ok_or_else(|| self.broken("it has no elements")),
        }
    }

    /// Refuses a slip that only an exact reader minds.
    fn refuse_if(&self, is_wrong: bool, cause: &str) -> Result<()> {
        if is_wrong && self.manner == Manner::Exact { Err(self.broken(cause)) } else { Ok(()) }
    }

    fn ill_formed(&self, cause: &quick_xml::Error) -> Error {
        match cause {
            quick_xml::Error::IllFormed(IllFormedError::UnclosedReference) => {
                self.broken("an & must be written as &amp;")
            }
            // The outer error says only that the file is ill formed.
            quick_xml::Error::IllFormed(cause) => self.broken(cause),
            quick_xml::Error::Syntax(cause) => self.broken(cause),
            cause => self.broken(cause),
        }
    }

    fn broken(&self, cause: impl Display) -> Error {
        let Range { start, end } = self.span;
        let place = self.source.place(start..end.min(start + 80));
        place.error(format!("{} is not valid XML: {cause}", self.source.name))
    }
}

fn is_space(text: &str) -> bool {
    text.trim_start_matches(SPACE).is_empty()
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| !c.is_ascii() || c.is_ascii_alphanumeric() || "_-.:".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Element> {
        parse(&Source::new("test.xml", text))
    }

    #[test]
    fn comments_entities_and_indentation_leave_plain_text() {
        let root = parsed(
            "<a k='1 &amp; 2'>\r\n <b> x<!-- c --> &lt; &#121;\n</b><B><![CDATA[<z>]]></B></a>",
        )
        .unwrap();
        assert_eq!(root.attribute("k"), Some("1 & 2"));
        assert_eq!(root.children[0].text, "x < y");
        assert_eq!(root.field_text("b"), Some("<z>"));
    }

    #[test]
    fn an_exact_reader_keeps_padding_and_refuses_what_a_lenient_one_lets_pass() {
        let exactly = |text: &str| Parser::new(&Source::new("test.xml", text), Manner::Exact).run();
        assert_eq!(exactly("<a>\n <!-- c --> x &amp; y <!-- c -->\n</a>").unwrap().text, " x & y ");
        for text in [
            "\n<?xml version='1.0'?><a/>",
            "<?xml version='1.1'?><a/>",
            "<a/> and more",
            "<a><!-- b -- c --></a>",
            "<a><!-- b ---></a>",
            "<a><1.6/></a>",
            "<a b='<'/>",
        ] {
            assert!(parsed(text).is_ok() && exactly(text).is_err(), "{text}");
        }
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let deep = "<a>".repeat(100_000);
        for (text, cause) in [
            ("<a><b></a>", "</b>"),
            ("<a><b>", "<b> is never closed"),
            ("", "no elements"),
            ("<a>salt & pepper</a>", "&amp;"),
            ("<a/><b/>", "second root"),
            ("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;</a>", "DTD"),
            (deep.as_str(), "limit of 256"),
        ] {
            assert!(parsed(text).unwrap_err().message().contains(cause), "{cause}");
        }
    }
}
