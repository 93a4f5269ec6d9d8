//! An XML file as a tree of elements that remember where they stand.

use crate::base::source::{Place, Source};

pub const MOST_DEPTH: usize = 256;

/// Comments and text that is only space are dropped, as the games drop them.
#[derive(Clone, Debug)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    /// Whether any of the text was written as CDATA.
    pub is_cdata: bool,
    pub children: Vec<Element>,
    /// The opening tag.
    pub place: Place,
}

impl Element {
    pub fn new(name: &str, text: &str, place: Place) -> Self {
        Self {
            name: name.to_owned(),
            attributes: Vec::new(),
            text: text.to_owned(),
            is_cdata: false,
            children: Vec::new(),
            place,
        }
    }

    /// An element that stands in no file.
    pub fn empty(name: &str) -> Self {
        Self::new(name, "", Source::new(name, "").place(0..0))
    }

    /// An element with only a name and a text, which stands at this one's place.
    pub fn bare(&self, name: &str, text: &str) -> Self {
        Self::new(name, text, self.place.clone())
    }

    pub fn without_children(&self) -> Self {
        let Self { name, attributes, text, is_cdata, .. } = self;
        Self { attributes: attributes.clone(), is_cdata: *is_cdata, ..self.bare(name, text) }
    }

    /// Its own text and that of everything below it, run together.
    pub fn inner_text(&self) -> String {
        self.children.iter().fold(self.text.clone(), |text, child| text + &child.inner_text())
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
