//! `[set]`: changing any figure by its path.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::catalogue::{Catalogue, Figure, Figures};
use crate::base::error::{Error, Result};
use crate::scenario::Setting;

pub struct Overrides<'a> {
    settings: &'a [Setting],
    /// Each path, spelt as the game spells it, with its new value.
    pub applied: IndexMap<String, Value>,
    /// Those of them that do not merely repeat the value that was there.
    pub changed: BTreeMap<String, String>,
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
            keeps_catalogue: false,
            catalogue: None,
        }
    }

    pub fn apply<'f, F, R>(&mut self, figures: &'f F, rules: R) -> Result<(Cow<'f, F>, R)>
    where
        F: Figures,
        R: Serialize + DeserializeOwned,
    {
        let (figures, rules) = match self.settings {
            [] => (Cow::Borrowed(figures), rules),
            _ => {
                let (figures, rules) = self.change(Catalogue::new(figures, &rules))?;
                (Cow::Owned(figures), rules)
            }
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
            catalogue.put(&figure, value);
            replaced.push(figure);
        }
        let read =
            catalogue.read().map_err(|cause| self.blame::<F, R>(&catalogue, &replaced, cause))?;
        // Of two settings for one path, the first knows the value that was there, and so goes last.
        for figure in replaced.iter().rev() {
            let value = catalogue.value_of(figure);
            let is_same = *value == figure.value
                || value.as_f64().is_some_and(|number| Some(number) == figure.value.as_f64());
            match is_same {
                true => self.changed.remove(&figure.path),
                false => self.changed.insert(figure.path.clone(), value.to_string()),
            };
        }
        Ok(read)
    }

    /// Reading back does not say which setting it choked on, so find one by undoing the later ones.
    fn blame<F: Figures, R: DeserializeOwned>(
        &self,
        changed: &Catalogue,
        replaced: &[Figure],
        cause: serde_json::Error,
    ) -> Error {
        let (mut good, mut bad, mut cause) = (0, replaced.len(), cause);
        while bad - good > 1 {
            let (kept, mut catalogue) = (good.midpoint(bad), changed.clone());
            for figure in replaced[kept..].iter().rev() {
                catalogue.restore(figure);
            }
            match catalogue.read::<F, R>() {
                Ok(_) => good = kept,
                Err(earlier) => (bad, cause) = (kept, earlier),
            }
        }
        let Setting { key, value } = &self.settings[good];
        value.error(format!("cannot set `{}`: {}", key.value, in_plain_words(&cause)))
    }
}

fn in_plain_words(cause: &serde_json::Error) -> String {
    let types = [
        ("u8", "a whole number from 0 to 255"),
        ("u16", "a whole number from 0 to 65,535"),
        ("u32", "a whole number of 0 or more"),
        ("i32", "a whole number"),
        ("f64", "a number"),
        ("a boolean", "true or false"),
    ];
    let cause = cause.to_string().replace("unknown variant", "unknown choice");
    types.iter().fold(cause, |cause, (ours, theirs)| {
        cause.replace(&format!("expected {ours}"), &format!("expected {theirs}"))
    })
}

/// Takes the spellings that people use: `1` for true, `20.0` for 20, `"25%"` for 0.25, `"none"`.
fn new_value(figure: &Figure, Setting { key, value: given }: &Setting) -> Result<Value> {
    let first_part = figure.value.as_object().and_then(|parts| parts.keys().next());
    if let Some(part) = first_part.filter(|_| !given.is_array()) {
        let error = key.error(format!("`{}` holds several figures", figure.path));
        return Err(error.help(format!("name one of them, such as `{}.{part}`", figure.path)));
    }
    let percentage = given
        .as_str()
        .and_then(|text| format!("{}e-2", text.strip_suffix('%')?).parse::<f64>().ok());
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
