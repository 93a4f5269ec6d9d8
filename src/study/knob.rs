//! One thing in a setup that a sweep, `tune` or `sensitivity` turns.

use serde_json::Value;

use super::lab::Lab;
use crate::error::Result;
use crate::games::{Catalogue, Choices};
use crate::names::loose;
use crate::scenario::{MOST_MEMBERS, RuleSet, Setting, Setup, parse_group};
use crate::source::{Located, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Rules,
    Group,
    Request,
    Figure,
}

#[derive(Clone)]
pub struct Knob {
    pub part: Part,
    /// A request key or a figure's path.
    pub name: Text,
}

impl Knob {
    /// Reads `rules`, `group`, `request.KEY` or `set.PATH`. The prefixes can be left out.
    pub fn parse(key: &Text, lab: &Lab) -> Result<Self> {
        let requests = lab.definition.request_keys(&lab.scenario.setup);
        let (part, name) = match key.trim().split_once('.') {
            Some((prefix, rest)) if loose(prefix) == "request" => (Part::Request, rest),
            Some((prefix, rest)) if loose(prefix) == "set" => (Part::Figure, rest),
            _ if loose(key) == "rules" => (Part::Rules, "rules"),
            _ if loose(key) == "group" => (Part::Group, "group"),
            _ if lab.definition.is_custom() || requests.position(key).is_some() => {
                (Part::Request, key.trim())
            }
            _ => (Part::Figure, key.trim()),
        };
        let mut name = key.with(name.to_owned());
        if part == Part::Request {
            name.value = requests.shown()[requests.find("request key", &name)?].clone();
        }
        Ok(Self { part, name })
    }

    /// With the path that the game would write.
    pub fn spelt_by(self, catalogue: &Catalogue) -> Result<Self> {
        match self.part {
            Part::Figure => {
                Ok(Self { name: self.name.with(catalogue.find(&self.name)?.path), ..self })
            }
            _ => Ok(self),
        }
    }

    pub fn path(&self) -> String {
        format!("{}{}", if self.part == Part::Request { "request." } else { "" }, *self.name)
    }

    pub fn turned_to(&self, value: Located<Value>) -> Result<Setup> {
        let setting = |value| vec![Setting { key: self.name.clone(), value }];
        Ok(match self.part {
            Part::Request => Setup { request: setting(value), ..Setup::default() },
            Part::Figure => Setup { set: setting(value), ..Setup::default() },
            Part::Group => Setup {
                group: Some(parse_group(&value.with(value.to_string()))?),
                ..Setup::default()
            },
            Part::Rules => {
                let word = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                Setup { rules: Some(RuleSet::parse(&value.with(word))?), ..Setup::default() }
            }
        })
    }

    pub fn at(&self, number: f64) -> Result<Setup> {
        self.turned_to(self.name.with(crate::number::json(number)))
    }

    /// The value that `setup` itself gives it, if any.
    pub fn value_in(&self, setup: &Setup, catalogue: &Catalogue) -> Option<Located<Value>> {
        let last = |settings: &[Setting], is_it: &dyn Fn(&Text) -> bool| {
            settings
                .iter()
                .rfind(|setting| is_it(&setting.key))
                .map(|setting| setting.value.clone())
        };
        match self.part {
            Part::Rules => setup.rules.map(|rules| self.name.with(rules.word().into())),
            Part::Group => setup.group.map(|members| self.name.with(members.into())),
            Part::Request => last(&setup.request, &|key| loose(key) == loose(&self.name)),
            Part::Figure => last(&setup.set, &|key| {
                catalogue.find(key).is_ok_and(|figure| figure.path == *self.name)
            }),
        }
    }

    /// What it can be under `changes`. A request key is tried with `probe` as its value.
    pub fn choices(&self, lab: &Lab, changes: &Setup, probe: Located<Value>) -> Result<Choices> {
        Ok(match self.part {
            Part::Rules => Choices::Listed(
                lab.definition.rule_sets.iter().map(|set| set.word().into()).collect(),
            ),
            Part::Group => Choices::Whole(crate::bounds::Bounds::new(1, MOST_MEMBERS as f64)),
            Part::Request => {
                lab.choices(changes, Setting { key: self.name.clone(), value: probe })?
            }
            Part::Figure => match lab.inventory(changes)?.catalogue.find(&self.name)? {
                figure if figure.value.is_boolean() => {
                    Choices::Listed(vec![false.into(), true.into()])
                }
                figure if figure.is_whole() => Choices::Whole(crate::bounds::Bounds::ANY),
                figure if figure.value.is_number() || figure.value.is_null() => Choices::Real,
                _ => Choices::Unknown,
            },
        })
    }
}
