//! `[set]`: changing any figure by its path.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::catalogue::{CODE, Catalogue, FILES, Figure, Figures};
use super::tree;
use crate::base::error::Result;
use crate::base::number::parse_with_percent;
use crate::base::source::Place;
use crate::scenario::Setting;

pub struct Overrides<'a> {
    settings: &'a [Setting],
    /// Each path, spelt as the game spells it, with its new value.
    pub applied: IndexMap<String, Value>,
    /// The settings that do not merely repeat the value that was there.
    pub changed: BTreeMap<String, Value>,
    /// Where the value of each path was written.
    pub places: HashMap<String, Place>,
    pub keeps_catalogue: bool,
    /// The figures as they end up, if it was to be kept.
    pub catalogue: Option<Catalogue>,
}

impl<'a> Overrides<'a> {
    pub fn new(settings: &'a [Setting]) -> Self {
        Self {
            settings,
            applied: IndexMap::new(),
            changed: BTreeMap::new(),
            places: HashMap::new(),
            keeps_catalogue: false,
            catalogue: None,
        }
    }

    /// The figures in the game's files and those in its code, with the settings laid over them.
    pub fn apply<'f, F, R>(&mut self, figures: &'f F, rules: R) -> Result<(Cow<'f, F>, R)>
    where
        F: Figures,
        R: Serialize + DeserializeOwned,
    {
        let (figures, rules) = if self.settings.is_empty() {
            (Cow::Borrowed(figures), rules)
        } else {
            let (figures, rules) = self.change(Catalogue::new(figures, &rules))?;
            (Cow::Owned(figures), rules)
        };
        self.catalogue = self.keeps_catalogue.then(|| Catalogue::new(&*figures, &rules));
        Ok((figures, rules))
    }

    fn change<F: Figures, R: DeserializeOwned>(
        &mut self,
        mut catalogue: Catalogue,
    ) -> Result<(F, R)> {
        // Each holds the value that its setting replaced.
        let mut replaced: Vec<Figure> = Vec::new();
        for setting in self.settings {
            let figure = catalogue.find(&setting.key)?;
            let value = new_value(&figure, setting)?;
            self.applied.insert(figure.path.clone(), value.clone());
            self.places.insert(figure.path.clone(), setting.value.place.clone());
            catalogue.put(&figure, value);
            replaced.push(figure);
        }
        let figures = self.read(&catalogue, FILES, &replaced)?;
        let rules = self.read(&catalogue, CODE, &replaced)?;
        // Of two settings for one path, the first knows the value that was there, and so goes last.
        for figure in replaced.iter().rev() {
            let value = catalogue.value_of(figure);
            let is_same = *value == figure.value
                || value.as_f64().is_some_and(|number| Some(number) == figure.value.as_f64());
            if is_same {
                self.changed.remove(&figure.path);
            } else {
                self.changed.insert(figure.path.clone(), value.clone());
            }
        }
        Ok((figures, rules))
    }

    /// Reads one part of the catalogue back, which checks each figure in it again.
    fn read<T: DeserializeOwned>(
        &self,
        catalogue: &Catalogue,
        part: &str,
        replaced: &[Figure],
    ) -> Result<T> {
        tree::read(catalogue.part(part)).map_err(|cause| {
            let refused = [&[part.to_owned()], cause.address()].concat();
            // The refused value is the one that was set, or a part of it, or a whole that holds it.
            let nearest =
                (0..replaced.len()).max_by_key(|&index| replaced[index].nearness(&refused));
            let Setting { key, value } = &self.settings[nearest.expect("something was set")];
            value.error(format!("cannot set `{}`: {cause}", key.value))
        })
    }
}

/// Takes the spellings that people use: `1` for true, `20.0` for 20, `"25%"` for 0.25, `"none"`.
fn new_value(figure: &Figure, Setting { key, value: given }: &Setting) -> Result<Value> {
    let first_part = figure.value.as_object().and_then(|parts| parts.keys().next());
    if let Some(part) = first_part.filter(|_| !given.is_array()) {
        let error = key.error(format!("`{}` holds several figures", figure.path));
        return Err(error.help(format!("name one of them, such as `{}.{part}`", figure.path)));
    }
    let percentage = given.as_str().filter(|text| text.ends_with('%')).and_then(parse_with_percent);
    Ok(match (&figure.value, given.as_f64()) {
        (Value::Bool(_), Some(number @ (0.0 | 1.0))) => (number == 1.0).into(),
        (current, None) if (current.is_f64() || current.is_null()) && percentage.is_some() => {
            percentage.into()
        }
        (_, Some(number)) => crate::base::number::json(number),
        (Value::Null | Value::Number(_), None) if given.as_str() == Some("none") => Value::Null,
        _ => given.value.clone(),
    })
}
