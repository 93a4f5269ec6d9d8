//! Reading figures back from a catalogue's tree, with errors in a modder's words and not in Rust's.

use std::fmt;

use itertools::Either;
use serde::de::value::MapAccessDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Error as _, Expected, IntoDeserializer, MapAccess,
    SeqAccess, Unexpected, Visitor,
};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Map, Value};

pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Refusal> {
    T::deserialize(Tree(value))
}

/// Why a figure cannot have a value. It is boxed, since every field's reader passes one on.
#[derive(Debug)]
pub struct Refusal(Box<Grounds>);

#[derive(Debug)]
struct Grounds {
    fault: String,
    expected: Option<String>,
    address: Vec<String>,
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
        let mut refusal = Self::custom(found);
        refusal.0.expected = Some(expected.to_string());
        refusal
    }

    fn expecting(mut self, expected: &str) -> Self {
        self.0.expected = self.0.expected.map(|_| expected.to_owned());
        self
    }

    fn inside(mut self, step: &str) -> Self {
        self.0.address.insert(0, step.to_owned());
        self
    }

    /// The way to the part that was refused. A list's entries are numbered from 1.
    pub fn address(&self) -> &[String] {
        &self.0.address
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.fault)?;
        self.0.expected.iter().try_for_each(|expected| write!(f, ", expected {expected}"))
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new(Grounds { fault: message.to_string(), expected: None, address: Vec::new() }))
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
        Self::custom(format!("unknown choice `{found}`, expected {expected}"))
    }
}

struct Tree<'a>(&'a Value);

struct Items<'a> {
    all: &'a [Value],
    taken: usize,
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = Refusal;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let Some(item) = self.all.get(self.taken) else { return Ok(None) };
        self.taken += 1;
        let read = seed.deserialize(Tree(item));
        read.map(Some).map_err(|refusal| refusal.inside(&self.taken.to_string()))
    }
}

type InOrder<'a> = std::iter::Zip<std::slice::Iter<'a, &'a str>, std::slice::Iter<'a, Value>>;

/// A record's fields: by name, or in order, as in `[1, 5]` for a range. With one type for both,
/// each record's reader is compiled once.
struct Fields<'a> {
    rest: Either<serde_json::map::Iter<'a>, InOrder<'a>>,
    current: Option<(&'a str, &'a Value)>,
}

impl<'a> Fields<'a> {
    fn by_name(fields: &'a Map<String, Value>) -> Self {
        Self { rest: Either::Left(fields.iter()), current: None }
    }

    fn of_record(
        value: &'a Value,
        names: &'a [&'a str],
        expected: &dyn Expected,
    ) -> Result<Self, Refusal> {
        let found = match value {
            Value::Object(fields) => return Ok(Self::by_name(fields)),
            Value::Array(items) if items.len() > names.len() => return Err(too_many(items)),
            Value::Array(items) => {
                return Ok(Self { rest: Either::Right(names.iter().zip(items)), current: None });
            }
            Value::Null => Unexpected::Unit,
            Value::Bool(flag) => Unexpected::Bool(*flag),
            Value::Number(number) => (number.as_i64().map(Unexpected::Signed))
                .unwrap_or(Unexpected::Float(number.as_f64().unwrap_or(f64::NAN))),
            Value::String(text) => Unexpected::Str(text),
        };
        Err(Refusal::invalid_type(found, expected))
    }

    fn next_name(&mut self) -> Option<&'a str> {
        self.current = match &mut self.rest {
            Either::Left(rest) => rest.next().map(|(name, value)| (name.as_str(), value)),
            Either::Right(rest) => rest.next().map(|(name, value)| (*name, value)),
        };
        self.current.map(|(name, _)| name)
    }
}

impl<'de> MapAccess<'de> for Fields<'de> {
    type Error = Refusal;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        let Some(name) = self.next_name() else { return Ok(None) };
        let key: Result<_, Refusal> = seed.deserialize(name.into_deserializer());
        key.map(Some).map_err(|refusal| refusal.inside(name))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Refusal> {
        let (name, value) = self.current.expect("serde asks for a key before its value");
        seed.deserialize(Tree(value)).map_err(|refusal| refusal.inside(name))
    }
}

fn too_many(items: &[Value]) -> Refusal {
    Refusal::invalid_length(items.len(), &"fewer elements in array")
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
            Value::Array(all) => {
                let mut items = Items { all, taken: 0 };
                let read = visitor.visit_seq(&mut items)?;
                if items.taken < all.len() { Err(too_many(all)) } else { Ok(read) }
            }
            Value::Object(fields) => visitor.visit_map(Fields::by_name(fields)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let fields = Fields::of_record(self.0, names, &visitor)?;
        visitor.visit_map(fields)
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
                visitor.visit_enum(MapAccessDeserializer::new(Fields::by_name(fields)))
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
        tuple_struct map identifier ignored_any
    }
}
