//! One thing in a setup that a sweep, `tune` or `sensitivity` varies.

use itertools::Itertools;
use serde_json::Value;

use super::context::Context;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::labels::of_key;
use crate::base::names::{Names, loose};
use crate::base::number::json;
use crate::base::source::{Located, Text};
use crate::model::custom::{ListEntry, OwnKey, own_keys};
use crate::model::{Catalogue, Choices};
use crate::scenario::{MOST_MEMBERS, RuleSet, Setting, Setup, parse_group};

#[derive(Clone, Copy, PartialEq)]
pub enum ParameterKind {
    Rules,
    Group,
    Request,
    Figure,
}

#[derive(Clone)]
pub struct Parameter {
    pub kind: ParameterKind,
    /// A request key or a figure's path.
    pub name: Text,
}

impl Parameter {
    /// Reads `rules`, `group`, `request.KEY` or `set.PATH`. The prefixes can be left out.
    pub fn parse(key: &Text, context: &Context) -> Result<Self> {
        let requests = context.definition.request_keys(&context.scenario.setup);
        let tables = context.scenario.setup.data();
        let is_table = |name: &str| tables.iter().any(|table| loose(&table.name) == loose(name));
        let (kind, name) = match key.trim().split_once('.') {
            Some((prefix, rest)) if loose(prefix) == "request" => (ParameterKind::Request, rest),
            Some((prefix, rest)) if loose(prefix) == "set" => (ParameterKind::Figure, rest),
            _ if loose(key) == "rules" => (ParameterKind::Rules, "rules"),
            _ if loose(key) == "group" => (ParameterKind::Group, "group"),
            Some((table, _)) if is_table(table) => (ParameterKind::Figure, key.trim()),
            _ if context.definition.is_custom || requests.position(key).is_some() => {
                (ParameterKind::Request, key.trim())
            }
            _ => (ParameterKind::Figure, key.trim()),
        };
        let mut name = key.with(name.to_owned());
        if kind == ParameterKind::Request {
            name.value = match context.definition.list_entry(&name, &context.scenario.setup) {
                Some(entry) => entry.name(),
                None => requests.shown()[requests.find("request key", &name)?].clone(),
            };
        }
        Ok(Self { kind, name })
    }

    /// The same parameter, with its path spelt as the game spells it.
    pub fn spelt_by(self, catalogue: &Catalogue) -> Result<Self> {
        match self.kind {
            ParameterKind::Figure => {
                Ok(Self { name: self.name.with(catalogue.find(&self.name)?.path), ..self })
            }
            _ => Ok(self),
        }
    }

    /// What `[describe]` calls it, or else its name in words. A figure has only its path.
    pub fn label(&self, context: &Context) -> Option<String> {
        let described = self.as_own_key(context).and_then(|own| own.label());
        match (described, self.as_entry(context)) {
            (Some(list), Some(entry)) => Some(format!("{list}, entry {}", entry.position)),
            (None, _) if self.kind != ParameterKind::Figure => Some(of_key(&self.name)),
            (described, _) => described,
        }
    }

    /// The key that the scenario declares for it, or for the list of which it is an entry.
    pub fn as_own_key<'a>(&self, context: &Context<'a>) -> Option<OwnKey<'a>> {
        if self.kind != ParameterKind::Request || !context.definition.is_custom {
            return None;
        }
        let whole =
            || own_keys(&context.scenario.setup).into_iter().find(|key| key.name() == *self.name);
        self.as_entry(context).map(|entry| entry.list).or_else(whole)
    }

    /// The names that it takes in any of the scenario's variants, with their aliases and labels. `None` if
    /// it takes only numbers or flags.
    pub fn named_values(&self, context: &Context) -> Result<Option<Names>> {
        let Context { scenario, definition, loader, .. } = *context;
        match self.kind {
            ParameterKind::Rules => return Ok(Some(RuleSet::names(definition.rule_sets))),
            ParameterKind::Group | ParameterKind::Figure => return Ok(None),
            ParameterKind::Request => {}
        }
        let variants = scenario.variants.iter().map(|own| scenario.setup.under(&own.changes));
        let (each, errors): (Vec<_>, Vec<_>) = [scenario.setup.clone()]
            .into_iter()
            .chain(variants)
            .map(|setup| definition.named_values(&setup, &self.name, loader))
            .partition_result();
        let all = each.into_iter().flatten().reduce(|mut all, own| {
            all.merge(&own);
            all
        });
        // One variant may need the sweep to complete its request, and another may still list the names.
        errors.into_iter().next().filter(|_| all.is_none()).map_or(Ok(all), Err)
    }

    /// The entry of a request's list that it is, if it is one.
    pub fn as_entry<'a>(&self, context: &Context<'a>) -> Option<ListEntry<'a>> {
        let entry = context.definition.list_entry(&self.name, &context.scenario.setup);
        entry.filter(|_| self.kind == ParameterKind::Request)
    }

    pub fn path(&self) -> String {
        let prefix = if self.kind == ParameterKind::Request { "request." } else { "" };
        format!("{prefix}{}", *self.name)
    }

    /// The change that gives it a value.
    pub fn turned_to(&self, value: Located<Value>) -> Result<Setup> {
        let setting = |value| vec![Setting { key: self.name.clone(), value }];
        Ok(match self.kind {
            ParameterKind::Request => Setup { request: setting(value), ..Setup::default() },
            ParameterKind::Figure => Setup { set: setting(value), ..Setup::default() },
            ParameterKind::Group => Setup {
                group: Some(parse_group(&value.with(value.to_string()))?),
                ..Setup::default()
            },
            ParameterKind::Rules => {
                let word = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                Setup { rules: Some(value.with(word)), ..Setup::default() }
            }
        })
    }

    pub fn at(&self, number: f64) -> Result<Setup> {
        self.turned_to(self.name.with(json(number)))
    }

    /// The value that `setup` itself gives it, if any.
    pub fn value_in(&self, setup: &Setup, catalogue: &Catalogue) -> Option<Located<Value>> {
        let last = |settings: &[Setting], is_it: &dyn Fn(&Text) -> bool| {
            settings
                .iter()
                .rfind(|setting| is_it(&setting.key))
                .map(|setting| setting.value.clone())
        };
        match self.kind {
            ParameterKind::Rules => {
                setup.rules.is_some().then(|| self.name.with(setup.rules().word().into()))
            }
            ParameterKind::Group => setup.group.map(|members| self.name.with(members.into())),
            ParameterKind::Request => last(&setup.request, &|key| loose(key) == loose(&self.name)),
            ParameterKind::Figure => last(&setup.set, &|key| {
                catalogue.find(key).is_ok_and(|figure| figure.path == *self.name)
            }),
        }
    }

    /// What it can be under `changes`. Of a request key that takes a name or a number, `example` picks which.
    pub fn choices(
        &self,
        context: &Context,
        changes: &Setup,
        example: Located<Value>,
    ) -> Result<Choices> {
        Ok(match self.kind {
            ParameterKind::Rules => {
                Choices::listed(context.definition.rule_sets.iter().map(RuleSet::word))
            }
            ParameterKind::Group => Choices::Whole(Bounds::new(1, MOST_MEMBERS as f64)),
            ParameterKind::Request => {
                context.choices(changes, Setting { key: self.name.clone(), value: example })?
            }
            ParameterKind::Figure => {
                match context.inventory(changes)?.catalogue.find(&self.name)? {
                    figure if figure.value.is_boolean() => Choices::flags(),
                    figure if figure.is_whole() => Choices::Whole(Bounds::ANY),
                    figure if figure.value.is_number() || figure.value.is_null() => Choices::Real,
                    _ => Choices::Unknown,
                }
            }
        })
    }
}
