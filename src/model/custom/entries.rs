//! One entry of a request key that is a list of numbers, named by its position as in `layers.1`.

use serde_json::Value;

use super::keys::{OwnKey, own_keys};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::loose;
use crate::model::Choices;
use crate::model::request::Form;
use crate::scenario::{Setting, Setup};

pub struct ListEntry<'a> {
    pub list: OwnKey<'a>,
    /// From 1, as it is written.
    pub position: usize,
}

impl<'a> ListEntry<'a> {
    /// The entry that `key` names, if it names one.
    pub fn named(key: &str, setup: &'a Setup) -> Option<Self> {
        own_keys(setup)
            .into_iter()
            .find_map(|list| Some(Self { list, position: list.entry_named(key)? }))
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.list.name(), self.position)
    }

    /// Its value, given that of the list.
    pub fn in_list<'v>(&self, list: &'v Value) -> Option<&'v Value> {
        list.get(self.position.checked_sub(1)?)
    }

    /// What `[describe]` leaves open goes by how the list is written, as it does for one number.
    pub fn choices(&self) -> Choices {
        let mut declared = self.list.declared.value.as_array().into_iter().flatten();
        match self.list.form() {
            Form::Numbers { is_whole: true, range } => Choices::Whole(range),
            _ if !self.list.is_typed() && declared.all(Value::is_i64) => {
                Choices::Whole(Bounds::ANY)
            }
            _ => Choices::Real,
        }
    }

    /// The setting of the whole list that `setting` comes to, after the `earlier` ones.
    fn as_whole_list(&self, setting: &Setting, earlier: &[Setting]) -> Result<Setting> {
        let name = self.list.name();
        let last = earlier.iter().rfind(|own| loose(&own.key) == loose(name));
        let mut items = match &last.unwrap_or(self.list.declared).value.value {
            Value::Array(items) => items.clone(),
            single => vec![single.clone()],
        };
        let size = items.len();
        let Some(item) = self.position.checked_sub(1).and_then(|index| items.get_mut(index)) else {
            let message = format!("`{name}` has no entry {}", self.position);
            return Err(setting.key.error(message).help(format!("its positions are 1 to {size}")));
        };
        *item = crate::scenario::data::with_percent_read(setting.value.value.clone());
        if !item.is_number() {
            return Err(setting.value.error(format!("`{}` must be a number", self.name())));
        }
        Ok(Setting {
            key: setting.key.with(name.to_owned()),
            value: setting.value.with(items.into()),
        })
    }
}

/// A setup's request, where each setting of an entry has become one of its whole list.
pub fn with_whole_lists(setup: &Setup) -> Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for setting in &setup.request {
        settings.push(match ListEntry::named(&setting.key, setup) {
            Some(entry) => entry.as_whole_list(setting, &settings)?,
            None => setting.clone(),
        });
    }
    Ok(settings)
}
