//! Reading figures back from a catalogue's tree, with errors in a modder's words and not in Rust's.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, Error as _, Expected, IntoDeserializer, Unexpected, Visitor,
};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::Value;

/// Reads a value. The error has the path to the part that was refused.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, serde_path_to_error::Error<Refusal>> {
    // Tracking the path allocates for every field, and a search reads thousands of trees.
    T::deserialize(Tree(value)).or_else(|_| serde_path_to_error::deserialize(Tree(value)))
}

/// Why a figure cannot have a value.
#[derive(Debug)]
pub enum Refusal {
    Mismatch { found: String, expected: String },
    Other(String),
}

impl Refusal {
    fn mismatch(fault: &str, found: Unexpected, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => format!("invalid {fault}: null"),
            Unexpected::Float(number) => {
                format!("invalid {fault}: floating point `{}`", Value::from(number))
            }
            other => format!("invalid {fault}: {other}"),
        };
        Self::Mismatch { found, expected: expected.to_string() }
    }

    fn expecting(self, expected: &str) -> Self {
        match self {
            Self::Mismatch { found, .. } => Self::Mismatch { found, expected: expected.to_owned() },
            other => other,
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mismatch { found, expected } => write!(f, "{found}, expected {expected}"),
            Self::Other(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::Other(message.to_string())
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::mismatch("type", found, expected)
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::mismatch("value", found, expected)
    }

    fn unknown_variant(found: &str, choices: &'static [&'static str]) -> Self {
        let quoted: Vec<String> = choices.iter().map(|choice| format!("`{choice}`")).collect();
        let expected = match quoted.len() {
            0..=2 => quoted.join(" or "),
            _ => format!("one of {}", quoted.join(", ")),
        };
        Self::Other(format!("unknown choice `{found}`, expected {expected}"))
    }
}

#[derive(Clone, Copy)]
struct Tree<'a>(&'a Value);

impl<'de> IntoDeserializer<'de, Refusal> for Tree<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries(
    fields: &serde_json::Map<String, Value>,
) -> MapDeserializer<'_, impl Iterator<Item = (&str, Tree<'_>)>, Refusal> {
    MapDeserializer::new(fields.iter().map(|(name, value)| (name.as_str(), Tree(value))))
}

/// Declares what each of Rust's types is called in an error.
macro_rules! expecting {
    ($($method:ident: $expected:literal,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
            self.deserialize_any(visitor).map_err(|refusal| refusal.expecting($expected))
        }
    )*};
}

impl<'de> Deserializer<'de> for Tree<'de> {
    type Error = Refusal;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(whole)) => visitor.visit_i64(whole),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(items) => {
                let mut rest = SeqDeserializer::new(items.iter().map(Tree));
                let read = visitor.visit_seq(&mut rest)?;
                let too_many = |_| Refusal::invalid_length(items.len(), &"fewer elements in array");
                rest.end().map(|()| read).map_err(too_many)
            }
            Value::Object(fields) => visitor.visit_map(entries(fields)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Value::Object(fields) => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(fields)))
            }
            _ => {
                self.deserialize_any(visitor).map_err(|refusal| refusal.expecting("string or map"))
            }
        }
    }

    expecting! {
        deserialize_bool: "true or false",
        deserialize_u8: "a whole number from 0 to 255",
        deserialize_u16: "a whole number from 0 to 65,535",
        deserialize_u32: "a whole number of 0 or more",
        deserialize_i32: "a whole number",
        deserialize_f64: "a number",
    }

    forward_to_deserialize_any! {
        i8 i16 i64 i128 u64 u128 f32 char str string bytes byte_buf unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
