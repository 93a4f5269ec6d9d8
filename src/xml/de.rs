//! A serde reader for the games' XML.
//!
//! With it, one declaration of a record serves XML, the built-in figures and `[set]` alike.

use std::fmt;

use serde::de::value::SeqDeserializer;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::Element;
use crate::base::error::{Error, Result};

/// Reads a record. Unknown fields are skipped.
pub fn from_element<T: DeserializeOwned>(element: &Element) -> Result<T> {
    T::deserialize(Node::new(element, false)).map_err(|error| error.0)
}

#[derive(Debug)]
struct ReadError(Error);

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.message())
    }
}

impl std::error::Error for ReadError {}

impl serde::de::Error for ReadError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Error::new(message.to_string()))
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    element: &'a Element,
    /// The element's text, or one part of it.
    text: &'a str,
    /// Whether the element stands in a list, where a name other than `li` is a key.
    is_entry: bool,
}

impl<'a> Node<'a> {
    fn new(element: &'a Element, is_entry: bool) -> Self {
        Self { element, text: &element.text, is_entry }
    }

    fn part(self, text: &'a str) -> Self {
        Self { text, is_entry: false, ..self }
    }

    /// A record's field, which is a child or else an attribute.
    fn field(self, name: &str) -> Option<Self> {
        let child = self.element.field(name).map(|child| Self::new(child, false));
        child.or_else(|| Some(self.part(self.element.attribute(name)?)))
    }

    fn is_empty(self) -> bool {
        (self.text.is_empty() && self.element.children.is_empty())
            || self.element.is_marked("IsNull", "true")
    }

    fn with_place<T>(self, result: Result<T, ReadError>) -> Result<T, ReadError> {
        result.map_err(|ReadError(error)| ReadError(error.at(&self.element.place)))
    }

    fn expected(self, what: &str) -> ReadError {
        ReadError(
            self.element
                .place
                .error(format!("<{}> should hold {what}, not `{}`", self.element.name, self.text)),
        )
    }

    fn number(self) -> Result<f64, ReadError> {
        self.text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or_else(|| self.expected("a number"))
    }

    fn visit_all<'de, V: Visitor<'de>>(
        self,
        nodes: Vec<Self>,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.with_place(visitor.visit_seq(SeqDeserializer::new(nodes.into_iter())))
    }

    /// A list's entries. Text alone is a list of one, and a curve keeps its list under `points`.
    fn entries(self) -> Vec<Self> {
        let list = self.element.field("points").unwrap_or(self.element);
        if list.children.is_empty() && !self.text.is_empty() {
            return vec![self.part(self.text)];
        }
        list.children.iter().map(|entry| Self::new(entry, true)).collect()
    }

    /// The halves of `<Melee>4</Melee>`, of `<li><def/><degree/></li>`, or of `(16, 100)` and `4~14`.
    fn halves(self) -> Vec<Self> {
        let Element { name, children, .. } = self.element;
        if self.is_entry && name != "li" {
            return vec![self.part(name), self.part(self.text)];
        }
        if !children.is_empty() {
            let half = |names: [&str; 3]| match names
                .into_iter()
                .find_map(|name| self.element.field(name))
            {
                Some(field) => Self::new(field, false),
                None => self.part(""),
            };
            return vec![half(["key", "def", "min"]), half(["value", "degree", "max"])];
        }
        let text = self.text.trim_matches(['(', ')']);
        let alone = (text, if text.parse::<f64>().is_ok() { text } else { "" });
        let (first, second) = text.split_once([',', '~']).unwrap_or(alone);
        vec![self.part(first.trim()), self.part(second.trim())]
    }
}

impl<'de> IntoDeserializer<'de, ReadError> for Node<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// Gives an error that arises around a field's value, such as a range check, that field's place.
struct Record<'a, I: Iterator<Item = (&'static str, Node<'a>)>> {
    fields: std::iter::Peekable<I>,
}

impl<'de, 'a, I: Iterator<Item = (&'static str, Node<'a>)>> serde::de::MapAccess<'de>
    for Record<'a, I>
{
    type Error = ReadError;

    fn next_key_seed<K: serde::de::DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, ReadError> {
        self.fields.peek().map(|(name, _)| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: serde::de::DeserializeSeed<'de>>(
        &mut self,
        seed: V,
    ) -> Result<V::Value, ReadError> {
        let (_, node) = self
            .fields
            .next()
            .ok_or_else(|| ReadError::custom("a value was asked for before its key"))?;
        node.with_place(seed.deserialize(node))
    }
}

impl<'de> Deserializer<'de> for Node<'_> {
    type Error = ReadError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.visit_all(self.entries(), visitor)
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        match self.text.to_ascii_lowercase().as_str() {
            "true" | "1" => visitor.visit_bool(true),
            "false" | "0" => visitor.visit_bool(false),
            _ => Err(self.expected("true or false, or 1 or 0")),
        }
    }

    /// A decimal is cut to a whole number, as in the games.
    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        self.with_place(visitor.visit_i64(self.number()? as i64))
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        visitor.visit_str(self.text)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ReadError> {
        let is_missing_half = self.text.is_empty() && !self.is_entry && self.element.name == "li";
        if self.is_empty() || is_missing_half {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        self.visit_all(self.halves(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let present = fields.iter().filter_map(|&name| Some((name, self.field(name)?)));
        self.with_place(
            visitor.visit_map(Record {
                fields: present.filter(|(_, node)| !node.is_empty()).peekable(),
            }),
        )
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ReadError> {
        let variant = variants.iter().find(|variant| variant.eq_ignore_ascii_case(self.text));
        visitor.visit_enum(
            variant.ok_or_else(|| self.expected(&variants.join(" or ")))?.into_deserializer(),
        )
    }

    forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 u32 u64 f32 char str bytes byte_buf unit unit_struct seq tuple_struct map
        identifier ignored_any
    }
}
