//! An XML file as a tree of elements that remember where they stand.

use std::path::Path;
use std::sync::Arc;

use quick_xml::errors::IllFormedError;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::base::error::{Error, Result};
use crate::base::source::{Place, Source};
use crate::files::{Files, read_text};

const MOST_MEGABYTES: u64 = 256;
pub const MOST_DEPTH: usize = 256;

/// Comments and the space around text are dropped, as the games drop them.
#[derive(Clone, Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Element>,
    /// The opening tag.
    pub place: Place,
}

impl Element {
    /// An element that stands in no file.
    pub fn empty(name: &str) -> Self {
        let place = Source::new(name, "").place(0..0);
        Self {
            name: name.to_owned(),
            attributes: Vec::new(),
            text: String::new(),
            children: Vec::new(),
            place,
        }
    }

    pub fn without_children(&self) -> Self {
        let Self { name, attributes, text, place, .. } = self;
        Self {
            name: name.clone(),
            attributes: attributes.clone(),
            text: text.clone(),
            children: Vec::new(),
            place: place.clone(),
        }
    }

    /// How many elements the tree has, this one included.
    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }

    pub fn depth(&self) -> usize {
        1 + self.children.iter().map(Self::depth).max().unwrap_or(0)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Whether an attribute has this value, in any case.
    pub fn is_marked(&self, name: &str, value: &str) -> bool {
        self.attribute(name).is_some_and(|found| found.trim().eq_ignore_ascii_case(value))
    }

    /// A field's name matches in any case, and the later of two wins.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.children.iter().rfind(|child| child.name.eq_ignore_ascii_case(name))
    }

    pub fn field_text(&self, name: &str) -> Option<&str> {
        self.field(name).map(|field| field.text.as_str()).filter(|text| !text.is_empty())
    }
}

pub fn read_file(files: &dyn Files, path: &Path) -> Result<Element> {
    parse(&read_text(files, path, MOST_MEGABYTES)?)
}

pub fn parse(source: &Arc<Source>) -> Result<Element> {
    let mut reader = quick_xml::Reader::from_str(&source.text);
    let mut open: Vec<Element> = Vec::new();
    let mut root = None;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let end = reader.buffer_position() as usize;
        let broken = |cause: &dyn std::fmt::Display| {
            source
                .place(start..end.min(start + 80))
                .error(format!("{} is not valid XML: {cause}", source.name))
        };
        let refused = |why: &str| {
            Error::limit(format!("{} {why}", source.name)).at(&source.place(start..start))
        };
        let depth = open.len();
        let mut text = |text: &str| match open.last_mut() {
            // Indentation is most of a file's text, and is not worth copying.
            Some(element) if !element.text.is_empty() || !text.trim().is_empty() => {
                element.text.push_str(text)
            }
            _ => {}
        };
        let event = event.map_err(|cause| match cause {
            quick_xml::Error::IllFormed(IllFormedError::UnclosedReference) => {
                broken(&"an & must be written as &amp;")
            }
            cause => broken(&cause),
        });
        let closed = match event? {
            Event::Start(_) | Event::Empty(_) if root.is_some() => {
                return Err(broken(&"it has a second root element"));
            }
            Event::Start(_) if depth == MOST_DEPTH => {
                return Err(refused(&format!("is nested past the limit of {MOST_DEPTH} levels")));
            }
            Event::Start(tag) => {
                open.push(element(&tag, source.place(start..end)).map_err(|cause| broken(&cause))?);
                None
            }
            Event::Empty(tag) => {
                Some(element(&tag, source.place(start..end)).map_err(|cause| broken(&cause))?)
            }
            Event::End(_) => open.pop(),
            Event::Text(content) => {
                text(&content);
                None
            }
            Event::CData(content) => {
                text(&content);
                None
            }
            Event::GeneralRef(name) => {
                match (name.resolve_char_ref(), resolve_xml_entity(&name)) {
                    (Ok(Some(character)), _) => text(character.encode_utf8(&mut [0; 4])),
                    (_, Some(entity)) => text(entity),
                    _ => return Err(broken(&format!("&{}; is not a known entity", &*name))),
                }
                None
            }
            Event::DocType(_) => return Err(refused("has a DTD, which is not allowed")),
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) => None,
            Event::Eof => {
                return match open.pop() {
                    Some(Element { name, place, .. }) => Err(place.error(format!(
                        "{} is not valid XML: <{name}> is never closed",
                        source.name
                    ))),
                    None => root.ok_or_else(|| broken(&"it has no elements")),
                };
            }
        };
        if let Some(mut element) = closed {
            if element.text.trim().len() < element.text.len() {
                element.text = element.text.trim().to_owned();
            }
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => root = Some(element),
            }
        }
    }
}

fn element(tag: &BytesStart, place: Place) -> Result<Element, quick_xml::Error> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute?;
        attributes.push((attribute.key.0.to_owned(), unescape(&attribute.value)?.into_owned()));
    }
    Ok(Element {
        name: tag.name().0.to_owned(),
        attributes,
        text: String::new(),
        children: Vec::new(),
        place,
    })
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
    fn each_kind_of_damage_is_named() {
        let deep = "<a>".repeat(100_000);
        for (text, cause) in [
            ("<a><b></a>", "not valid XML"),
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
