//! The game's types and their fields, from `fields.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use indexmap::IndexMap;

pub static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::parse(include_str!("fields.txt")));

type Name = &'static str;

#[derive(Default)]
pub struct Schema {
    pub records: HashMap<Name, Record>,
    pub keyed: HashMap<Name, Keyed>,
    pub enums: HashMap<Name, Enum>,
    /// The game's types of def, under their names in lower case.
    def_types: IndexMap<String, Name>,
}

#[derive(Clone, Default)]
pub struct Record {
    pub name: Name,
    /// The fields, with those that it inherits, under every name that the game takes for them.
    pub fields: IndexMap<Name, Field>,
    /// Whether it has more fields than are listed.
    pub is_open: bool,
    /// Whether its fields are those of some of the game's subclasses, which a mod's class need not share.
    pub is_by_class: bool,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub name: Name,
    pub kind: Kind,
    pub is_list: bool,
    pub is_optional: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Whole,
    Real,
    /// A real number that the game counts as 0 if it is negative.
    Weight,
    Flag,
    Text,
    WholeRange,
    RealRange,
    Point,
    /// The name of a class.
    Class,
    /// The name of a def of this type.
    Reference(Name),
    /// A record, a keyed entry or an enum of this name.
    Named(Name),
    /// Something whose parts are not listed.
    Any,
    /// Working storage, which the game takes without a message.
    Internal,
}

/// An entry such as `<Melee>4</Melee>`.
pub struct Keyed {
    /// The type of def that its name stands for.
    pub key: Name,
    pub value: Kind,
    pub blank: Blank,
}

/// What becomes of a keyed entry with no text.
#[derive(Clone, Copy, PartialEq)]
pub enum Blank {
    Drops,
    Zero,
    Stays,
    /// It stays, and the entry may also hold fields, or be an `li` that holds the name.
    Loose,
}

#[derive(Default)]
pub struct Enum {
    pub values: IndexMap<Name, i64>,
    /// Whether its values can also be listed as `li` entries.
    pub is_flags: bool,
}

impl Schema {
    fn parse(text: &'static str) -> Self {
        const OURS: &str = "fields.txt is well formed";
        let mut schema = Self::default();
        let mut current = "";
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                ["type", name, ref rest @ ..] => {
                    let fields = match rest {
                        ["<", parent, ..] => schema.records[parent].fields.clone(),
                        _ => IndexMap::new(),
                    };
                    let is_open = rest.last() == Some(&"...");
                    let is_by_class = rest.contains(&"by_class");
                    schema.records.insert(name, Record { name, fields, is_open, is_by_class });
                    current = name;
                }
                ["keyed", name, key, value, blank] => {
                    let blank = match blank {
                        "drops" => Blank::Drops,
                        "zero" => Blank::Zero,
                        "stays" => Blank::Stays,
                        _ => Blank::Loose,
                    };
                    let value = Kind::parse(value.trim_end_matches('?'));
                    schema.keyed.insert(name, Keyed { key: &key[1..], value, blank });
                }
                [form @ ("enum" | "flags"), name, ref values @ ..] => {
                    let own = schema.enums.entry(name).or_default();
                    own.is_flags = form == "flags";
                    for value in values {
                        let next = own.values.last().map_or(0, |(_, last)| last + 1);
                        match value.split_once('=') {
                            Some((name, number)) => {
                                own.values.insert(name, number.parse().expect(OURS))
                            }
                            None => own.values.insert(value, next),
                        };
                    }
                }
                ["defs", ref names @ ..] => {
                    schema.def_types.extend(names.iter().map(|name| (name.to_lowercase(), *name)));
                }
                [kind, ref names @ ..] => {
                    let fields = &mut schema.records.get_mut(current).expect(OURS).fields;
                    for written in names {
                        let (alias, name) = written.split_once('=').unwrap_or((written, written));
                        let field = Field {
                            name,
                            kind: Kind::parse(kind.trim_matches(['[', ']', '?'])),
                            is_list: kind.starts_with('['),
                            is_optional: kind.ends_with('?'),
                        };
                        fields.insert(alias, field);
                    }
                }
            }
        }
        schema
    }

    /// The game's own spelling of a type of def, which matches in any case.
    pub fn def_type(&self, written: &str) -> Option<Name> {
        self.def_types.get(&written.to_lowercase()).copied()
    }

    pub fn def_types(&self) -> impl ExactSizeIterator<Item = Name> {
        self.def_types.values().copied()
    }
}

impl Kind {
    fn parse(word: Name) -> Self {
        match word {
            "whole" => Self::Whole,
            "real" => Self::Real,
            "weight" => Self::Weight,
            "flag" => Self::Flag,
            "text" => Self::Text,
            "whole_range" => Self::WholeRange,
            "real_range" => Self::RealRange,
            "point" => Self::Point,
            "class" => Self::Class,
            "any" => Self::Any,
            "internal" => Self::Internal,
            _ => word.strip_prefix('&').map_or(Self::Named(word), Self::Reference),
        }
    }
}

impl Record {
    /// The name that a field goes by here, which may differ in case from the written one.
    pub fn find(&self, written: &str) -> Option<(Name, Field)> {
        let in_any_case =
            || self.fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(written));
        let (name, field) = self.fields.get_key_value(written).or_else(in_any_case)?;
        Some((name, *field))
    }

    /// The fields that a mod is meant to set.
    pub fn public_fields(&self) -> impl Iterator<Item = Name> {
        let public = self.fields.iter().filter(|(_, field)| field.kind != Kind::Internal);
        public.map(|(_, field)| field.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_that_a_field_names_is_declared() {
        for field in SCHEMA.records.values().flat_map(|record| record.fields.values()) {
            let is_declared = match field.kind {
                Kind::Named(name) => {
                    SCHEMA.records.contains_key(name)
                        || SCHEMA.keyed.contains_key(name)
                        || SCHEMA.enums.contains_key(name)
                }
                Kind::Reference(name) => SCHEMA.def_type(name) == Some(name),
                _ => true,
            };
            assert!(is_declared, "{}", field.name);
        }
    }
}
