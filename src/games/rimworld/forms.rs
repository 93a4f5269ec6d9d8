//! The small forms that RimWorld's defs are written in.

use std::marker::PhantomData;
use std::ops::{BitOr, BitOrAssign, Deref};

use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::bounds::Bounds;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WorkTags(pub u32);

impl WorkTags {
    #[rustfmt::skip]
    pub const NAMES: [&str; 20] = [
        "ManualDumb", "ManualSkilled", "Violent", "Caring", "Social", "Commoner", "Intellectual",
        "Animals", "Artistic", "Crafting", "Cooking", "Firefighting", "Cleaning", "Hauling",
        "PlantWork", "Mining", "Hunting", "Constructing", "Shooting", "AllWork",
    ];
    pub const VIOLENT: Self = Self(1 << 2);
    pub const SHOOTING: Self = Self(1 << 18);
    pub const ALL_WORK: Self = Self(1 << 19);

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
            .map(|bit| Self(1 << bit))
    }

    pub fn names(self) -> Vec<&'static str> {
        (0..)
            .zip(Self::NAMES)
            .filter(|(bit, _)| self.0 >> bit & 1 == 1)
            .map(|(_, name)| name)
            .collect()
    }

    pub fn others(self) -> Self {
        Self(!self.0 & ((1 << Self::NAMES.len()) - 1))
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for WorkTags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for WorkTags {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl Serialize for WorkTags {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.names())
    }
}

impl<'de> Deserialize<'de> for WorkTags {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let entries = Vec::<String>::deserialize(source)?;
        let names = entries.iter().flat_map(|entry| entry.split(',')).map(str::trim);
        names.filter(|name| !name.is_empty() && *name != "None").try_fold(Self(0), |tags, name| {
            Ok(tags
                | Self::named(name)
                    .ok_or_else(|| D::Error::custom(format!("unknown work tag `{name}`")))?)
        })
    }
}

/// Names of other defs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefNames(Vec<String>);

impl Deref for DefNames {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// Values under def names, as in `<Melee>4</Melee>`. It is a list, so a name may come twice.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyed<T>(pub Vec<(String, T)>);

impl<T> Default for Keyed<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Keyed<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&str, T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    pub fn all_for(&self, wanted: &str) -> impl Iterator<Item = T> {
        self.iter().filter(move |(name, _)| *name == wanted).map(|(_, value)| value)
    }
}

/// The list is written as a map unless a name repeats, so that `[set]` can name one entry.
impl<T: Serialize + Copy> Serialize for Keyed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let has_repeats = self.iter().any(|(name, _)| self.all_for(name).count() > 1);
        if has_repeats { out.collect_seq(&self.0) } else { out.collect_map(self.iter()) }
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Keyed<T> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        struct Entries<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
            type Value = Keyed<T>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("a list of [name, value] pairs")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Keyed<T>, A::Error> {
                std::iter::from_fn(|| list.next_element().transpose())
                    .collect::<Result<_, _>>()
                    .map(Keyed)
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Keyed<T>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Keyed)
            }
        }
        source.deserialize_any(Entries(PhantomData))
    }
}

/// A skill gain or an aptitude.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Levels(#[serde(deserialize_with = "crate::model::figure::amount")] pub i32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weight(#[serde(deserialize_with = "crate::model::figure::weight")] pub f64);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Addend(#[serde(deserialize_with = "crate::model::figure::addend")] pub f64);

/// Traits by def name, each with a degree or without.
pub type TraitList = Keyed<Option<i32>>;

/// A range that defs write as `4~14`. A blank end is unbounded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "(Option<f64>, Option<f64>)")]
pub struct Range(Option<f64>, Option<f64>);

impl From<(Option<f64>, Option<f64>)> for Range {
    fn from((low, high): (Option<f64>, Option<f64>)) -> Self {
        Self(low, high)
    }
}

impl Range {
    pub const ZERO: Self = Self(Some(0.0), Some(0.0));

    pub fn is_reversed(self) -> bool {
        self.0.zip(self.1).is_some_and(|(low, high)| low > high)
    }

    /// The ends of a draw, which gives the first if the range is reversed.
    pub fn drawn_between(self, widest: Bounds) -> [f64; 2] {
        let (low, high) = self.ends(widest);
        [low, high.max(low)]
    }

    /// The ends as written, so the first may be the greater. A blank one is taken from `widest`.
    pub fn ends(self, widest: Bounds) -> (f64, f64) {
        (
            self.0.map_or(widest.low, |low| widest.clamp(low)),
            self.1.map_or(widest.high, |high| widest.clamp(high)),
        )
    }
}

/// A [`Range`] of whole numbers. A decimal is cut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Range")]
pub struct WholeRange(Option<i32>, Option<i32>);

impl From<Range> for WholeRange {
    fn from(Range(low, high): Range) -> Self {
        Self(low.map(|end| end as i32), high.map(|end| end as i32))
    }
}

impl WholeRange {
    pub const ZERO: Self = Self(Some(0), Some(0));
    pub const ONE: Self = Self(Some(1), Some(1));

    pub fn ends(self, widest: Bounds) -> (f64, f64) {
        Range(self.0.map(f64::from), self.1.map(f64::from)).ends(widest)
    }
}

/// A class without the game's own namespaces.
pub fn plain_class(written: &str) -> &str {
    ["Verse.", "RimWorld."].iter().find_map(|own| written.strip_prefix(own)).unwrap_or(written)
}

/// Whether a def names this class of the game's, which it may do in any case.
pub fn is_class(written: &str, class: &str) -> bool {
    plain_class(written).eq_ignore_ascii_case(class)
}

/// A whole number, which may be written as a decimal. The game cuts that towards zero.
pub fn whole<'de, D: Deserializer<'de>>(source: D) -> Result<i32, D::Error> {
    f64::deserialize(source).map(|number| number as i32)
}
