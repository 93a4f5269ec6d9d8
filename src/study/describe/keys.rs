//! A model's request keys, each with all that a form needs to show it.

use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::labels::of_key;
use crate::base::names::Names;
use crate::base::number::round_step;
use crate::base::source::Text;
use crate::findings::{RequestKey, ValueForm};
use crate::model::control::Control;
use crate::model::custom::OwnKey;
use crate::model::request::{Domain, Form};
use crate::model::{Inventory, Key, Provenance};
use crate::scenario::Setting;

/// A slider runs over the whole of a range that is no wider than this.
const WIDEST_SLIDER: f64 = 200.0;

pub struct Keys<'a> {
    /// `None` if the model could not be built.
    pub provenance: Option<&'a Provenance>,
    pub inventory: &'a Inventory,
}

impl Keys<'_> {
    pub fn describe(&self, key: &Key, controls: &[Control]) -> RequestKey {
        // A default that depends on the rest of the request is given as it came out in this one.
        let default = match key.default {
            "" => self.provenance.and_then(|own| own.request.get(key.name)).cloned(),
            written => self.inventory.offered_default(key.name).cloned().or_else(|| {
                let setting = Setting::parse(&Text::argument(&format!("={written}")));
                setting.ok().map(|own| own.value.value)
            }),
        };
        // A model that could not be built has not made all its offers.
        let takes = key.takes.iter().filter_map(|form| self.form(*form, key.name).ok()).collect();
        let control = controls.iter().find(|own| own.key == key.name);
        with_slider(RequestKey {
            name: key.name.to_owned(),
            default,
            about: key.about.to_owned(),
            takes,
            label: control.map_or_else(|| of_key(key.name), |own| own.label.to_owned()),
            hint: control.and_then(|own| own.hint).unwrap_or(key.about).to_owned(),
            unit: control.and_then(|own| own.unit).map(str::to_owned),
            is_share: control.is_some_and(|own| own.is_share),
            slider: control.and_then(|own| own.slider),
            is_rare: control.is_some_and(|own| own.is_rare),
        })
    }

    pub fn describe_own(&self, key: &OwnKey) -> RequestKey {
        // A default that is worked out from other keys is given as it came out in this request.
        let declared = &key.declared.value.value;
        let is_worked_out = declared.is_string() && !matches!(key.form(), Form::Name(_));
        let present = self.provenance.and_then(|own| own.request.get(key.name()));
        let described = key.described;
        with_slider(RequestKey {
            name: key.name().to_owned(),
            default: Some(present.filter(|_| is_worked_out).unwrap_or(declared).clone()),
            about: key.about(),
            takes: self.form(key.form(), key.name()).into_iter().collect(),
            label: described
                .and_then(|own| own.label.clone())
                .unwrap_or_else(|| of_key(key.name())),
            hint: described.and_then(|own| own.meaning.clone()).unwrap_or_default(),
            unit: described.and_then(|own| own.unit.clone()),
            is_share: key.is_described_as_share(),
            slider: described.and_then(|own| own.slider).map(|own| [own.low, own.high]),
            is_rare: described.is_some_and(|own| own.is_rare),
        })
    }

    fn form(&self, form: Form, key: &str) -> Result<ValueForm> {
        let names = |names: Domain<&[&str]>| -> Result<(Vec<String>, Vec<String>)> {
            let listed = |names: &Names| (names.shown().to_vec(), names.labels());
            match names {
                Domain::Fixed(names) => Ok(listed(&names.iter().copied().collect())),
                Domain::Offered => self.inventory.offered_names(key).map(listed),
            }
        };
        Ok(match form {
            Form::Flag => ValueForm::Flag,
            Form::Number { is_whole, range, variation } => {
                let Bounds { low, high } = match range {
                    Domain::Fixed(range) => range,
                    Domain::Offered => self.inventory.offered_range(key)?,
                };
                let range = [low, high];
                if is_whole {
                    ValueForm::Whole { range, variation }
                } else {
                    ValueForm::Real { range, variation }
                }
            }
            Form::Interval(Bounds { low, high }) => ValueForm::Interval { range: [low, high] },
            Form::Numbers { range: Bounds { low, high }, .. } => {
                ValueForm::Numbers { range: [low, high] }
            }
            Form::Name(domain) => {
                let (choices, labels) = names(domain)?;
                ValueForm::Name { choices, labels }
            }
            Form::Names(domain) => {
                let (choices, labels) = names(domain)?;
                ValueForm::Names { choices, labels }
            }
            Form::Word(word) => ValueForm::Word { word: word.to_owned() },
            Form::Rows => ValueForm::Rows,
            Form::Tables => ValueForm::Tables,
        })
    }
}

/// Keeps a declared slider within the key's range. With none declared it is the whole range, or of a
/// wide one the stretch around the default.
fn with_slider(key: RequestKey) -> RequestKey {
    let range = key.takes.iter().find_map(|form| match form {
        ValueForm::Whole { range, .. } | ValueForm::Real { range, .. } => Some(*range),
        _ => None,
    });
    let slider = range.and_then(|[low, high]| {
        let around_default = || {
            let default = key.default.as_ref()?.as_f64()?;
            let reach = round_step(2.0 * default.abs().max(0.5));
            Some([if default < 0.0 { -reach } else { 0.0 }, reach])
        };
        let whole = (high - low <= WIDEST_SLIDER).then_some([low, high]);
        let [from, to] = key.slider.or(whole).or_else(around_default)?;
        Some([from.max(low), to.min(high)]).filter(|[from, to]| from < to)
    });
    RequestKey { slider, ..key }
}
