//! Columns as they are declared: their names, types and bounds.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{Compound, Function, Support, Type};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::{Names, is_identifier, is_word_part, loose};
use crate::base::rational::Tracked;
use crate::base::source::{Source, Text};

/// `model.NAME` is the model's column, even where the scenario has its own `NAME`.
pub const MODEL_PREFIX: &str = "model.";

/// So small a chance that even 1e12 samples do not meet it, and that it moves no digit of a mean. A
/// mean's guarantee may rest on bounds that fail only so often.
pub const UNLIKELY: f64 = 1e-30;

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// What it holds, in words that can stand as an axis label.
    pub label: String,
    /// What `models` says of it, where a scenario has more to say than the label.
    pub meaning: Option<String>,
    pub ty: Type,
    pub bounds: Bounds,
    /// The only names that a category can have in this request, where that is certain.
    pub support: Option<Support>,
    /// Whether a group has one value of it, and not one for each member.
    pub is_of_group: bool,
    /// Whether it holds a part of a list, which is shown only as a whole.
    pub is_in_list: bool,
    /// Whether it is only a step towards others. Expressions can read it, but nothing lists it.
    pub is_hidden: bool,
}

/// A parameter of a custom model, which is the same in every sample.
#[derive(Clone, Debug)]
pub enum Constant {
    Single(Tracked, Type),
    List(Vec<serde_json::Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnId(pub usize);

/// The columns that expressions can name: a model's, then the scenario's own.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    list: Vec<Column>,
    names: Names,
    /// Labels for columns that share a prefix, such as `skill`.
    families: Vec<(String, String)>,
    /// What follows the prefix in such columns, for those that have a label: `medicine` is "Medical".
    pub members: Names,
    pub constants: IndexMap<String, Constant>,
    /// Data tables, and the lists and records among the parameters and the scenario's columns.
    pub compounds: IndexMap<String, Arc<Compound>>,
    /// Of two with one name, the later is meant.
    pub functions: Vec<Arc<Function>>,
    /// The text of each scenario that is the model, with how many of the functions it knows. So a
    /// scenario's own never change the rules of its model.
    pub functions_of_models: Vec<(Arc<Source>, usize)>,
    /// The cap of a loop that gives none, where the usual one has proved too low.
    pub raised_cap: Option<u32>,
    /// How many draws of the model make one sample.
    pub group: Option<usize>,
    /// How many columns, from the first, a scenario's own may shadow.
    shadowable: usize,
    /// For each column, bounds that a sample passes with a chance of at most [`UNLIKELY`]. It is
    /// empty unless the model has proved some that are narrower than those which always hold.
    pub likely: Vec<Bounds>,
    /// The columns that the model has under other requests or files, each with why it lacks them here.
    withheld: IndexMap<String, String>,
}

impl Columns {
    pub fn add(&mut self, name: &str, label: &str, ty: Type, bounds: Bounds) -> ColumnId {
        self.list.push(Column {
            name: name.to_owned(),
            label: label.to_owned(),
            meaning: None,
            ty,
            bounds,
            support: None,
            is_of_group: false,
            is_in_list: false,
            is_hidden: false,
        });
        ColumnId(self.names.push(name))
    }

    pub fn flag(&mut self, name: &str, label: &str) -> ColumnId {
        self.add(name, label, Type::Flag, Bounds::UNIT)
    }

    pub fn whole(&mut self, name: &str, label: &str, bounds: Bounds) -> ColumnId {
        self.add(name, label, Type::Whole, bounds)
    }

    pub fn real(&mut self, name: &str, label: &str, bounds: Bounds) -> ColumnId {
        self.add(name, label, Type::Real, bounds)
    }

    pub fn category(&mut self, name: &str, label: &str, names: Names) -> ColumnId {
        let bounds = Bounds::new(0, names.len() as f64 - 1.0);
        self.add(name, label, Type::Category(Arc::new(names)), bounds)
    }

    /// Rules out every name of a category but these. The model must be certain, as it is of bounds.
    pub fn limit_to(&mut self, id: ColumnId, indices: impl IntoIterator<Item = usize>) {
        self[id].support = Some(indices.into_iter().collect());
    }

    pub fn set(&mut self, name: &str, label: &str, names: Names) -> ColumnId {
        let bounds = Bounds::new(0, names.len().max(1) as f64 - 1.0);
        self.add(name, label, Type::Set(Arc::new(names)), bounds)
    }

    /// Notes why the model lacks some of its usual columns, for anything that asks for one.
    pub fn withhold(&mut self, names: &[&str], reason: &str) {
        self.withheld.extend(names.iter().map(|name| (loose(name), reason.to_owned())));
    }

    /// Lets `shared` give an equal list of names in place of each column's own.
    pub fn share_names(&mut self, shared: impl Fn(&Arc<Names>) -> Arc<Names>) {
        for column in &mut self.list {
            if let Type::Category(names) | Type::Set(names) = &mut column.ty {
                *names = shared(names);
            }
        }
    }

    pub fn label_family(&mut self, prefix: &str, label: &str) {
        self.families.push((prefix.to_owned(), label.to_owned()));
    }

    pub fn family_label(&self, prefix: &str) -> Option<&str> {
        self.families.iter().find(|(known, _)| known == prefix).map(|(_, label)| label.as_str())
    }

    /// The parameter that `name` means, unless a column has that very name.
    pub fn constant(&self, name: &str) -> Option<&Constant> {
        let is_meant = |own: &str| {
            loose(own) == loose(name) && self.list.iter().all(|column| column.name != name)
        };
        self.constants
            .get(name)
            .or_else(|| Some(self.constants.iter().find(|(own, _)| is_meant(own))?.1))
    }

    /// The functions that a text can call.
    pub fn functions_for(&self, caller: &Text) -> &[Arc<Function>] {
        let of_model =
            self.functions_of_models.iter().find(|(own, _)| Arc::ptr_eq(own, &caller.place.source));
        &self.functions[..of_model.map_or(self.functions.len(), |(_, known)| *known)]
    }

    /// The function that `name` means in a text, unless it is one of the language's.
    pub fn function(&self, name: &str, caller: &Text) -> Option<&Function> {
        let all = || self.functions_for(caller).iter().rev().map(|function| &**function);
        let is_alike = |own: &&Function| loose(&own.name) == loose(name);
        all().find(|own| own.name.value == name).or_else(|| all().find(is_alike))
    }

    /// Lets a scenario's own columns shadow all those so far. A model can then gain a column without
    /// breaking a scenario that uses its name.
    pub fn allow_shadowing(&mut self) {
        self.shadowable = self.list.len();
    }

    /// Frees `name` for a scenario's own column, by renaming the model's to `model.NAME`.
    pub fn make_way_for(&mut self, name: &str) {
        let qualified = format!("{MODEL_PREFIX}{name}");
        if name.starts_with(MODEL_PREFIX) || self.all_names().any(|taken| taken == qualified) {
            return;
        }
        let of_model = &mut self.list[..self.shadowable];
        if let Some(column) = of_model.iter_mut().find(|column| column.name == name) {
            column.name = qualified;
            column.label += " (the model's)";
            self.names = self.list.iter().map(|column| &column.name).collect();
        }
    }

    /// Each of the model's columns, with the name that the model gave it.
    fn of_model(&self) -> impl Iterator<Item = (ColumnId, &str)> {
        let columns = self.iter().take(self.shadowable);
        columns.map(|(id, own)| (id, own.name.strip_prefix(MODEL_PREFIX).unwrap_or(&own.name)))
    }

    /// The model's column of this name in any spelling, whether or not the scenario shadows it.
    pub fn models_own(&self, name: &str) -> Option<ColumnId> {
        let names: Names = self.of_model().map(|(_, own)| own).collect();
        names.position(name).map(ColumnId)
    }

    /// Each column's name in order, with a shadowed one's as the model gave it.
    pub fn unqualified_names(&self) -> impl Iterator<Item = &str> {
        let of_scenario = self.list[self.shadowable..].iter().map(|column| column.name.as_str());
        self.of_model().map(|(_, name)| name).chain(of_scenario)
    }

    /// Rewrites an expression of the model's columns so that it reads none of the scenario's.
    /// A family is written `skill.*`.
    pub fn qualify(&self, expression: &str) -> String {
        let is_shadowed = |word: &str| {
            let mut shadowed = self.of_model().filter(|(id, name)| self[*id].name != *name);
            let is_family = word.ends_with('.');
            shadowed.any(|(_, name)| name == word || (is_family && name.starts_with(word)))
        };
        let mut qualified = String::new();
        for (_, letters) in &expression.chars().chunk_by(|&c| is_word_part(c)) {
            let word: String = letters.collect();
            if is_shadowed(&word) {
                qualified += MODEL_PREFIX;
            }
            qualified += &word;
        }
        qualified
    }

    /// A family's label, and each member's own name with its column's. `model.skill` is the family
    /// `skill` as the model has it.
    pub fn family(&self, prefix: &Text) -> Result<(String, Vec<(String, String)>)> {
        let (prefix, names): (Text, Vec<(ColumnId, &str)>) = match prefix.strip_prefix(MODEL_PREFIX)
        {
            Some(rest) if self.shadowable > 0 => {
                (prefix.with(rest.to_owned()), self.of_model().collect())
            }
            _ => (prefix.clone(), self.iter().map(|(id, column)| (id, &*column.name)).collect()),
        };
        let shown = || names.iter().filter(|(id, _)| !self[*id].is_hidden);
        let split = || shown().filter_map(|(id, name)| Some((*id, name.rsplit_once('.')?)));
        let families: Names = split().map(|(_, (family, _))| family).sorted().dedup().collect();
        let found = &families.shown()[families.find("family of columns", &prefix)?];
        let members = split().filter(|(_, (family, _))| loose(family) == loose(found));
        let members = members.map(|(id, (_, member))| (member.to_owned(), self[id].name.clone()));
        Ok((self.family_label(found).unwrap_or(found).to_owned(), members.collect()))
    }

    /// Fails unless expressions could use `name` for something new.
    pub fn require_free(&self, name: &Text) -> Result<()> {
        if !is_identifier(name) {
            let error = name.error(format!("`{}` cannot be a column's name", name.value));
            Err(error.help("a name has letters, digits and underscores, and starts with a letter"))
        } else if self.constants.contains_key(&name.value) {
            Err(name.error(format!("there is already a parameter called `{}`", name.value)))
        } else if ["sample", "variant"]
            .into_iter()
            .chain(self.group.map(|_| "member"))
            .chain(self.all_names())
            .any(|taken| taken == name.value)
        {
            Err(name.error(format!("there is already a column called `{}`", name.value)))
        } else {
            Ok(())
        }
    }

    /// The names of the parameters, then those of the columns, and of the lists and records.
    pub fn all_names(&self) -> impl Iterator<Item = &str> {
        let columns = self.shown().map(|(_, column)| &column.name);
        self.constants.keys().chain(columns).chain(self.compounds.keys()).map(String::as_str)
    }

    pub fn find(&self, name: &Text) -> Result<ColumnId> {
        self.names.find("column", name).map(ColumnId).or_else(|error| {
            let found = name.strip_prefix(MODEL_PREFIX).and_then(|name| self.models_own(name));
            let reason = self.withheld.get(&loose(name));
            let error = reason.map_or(error, |reason| {
                let message = format!("there is no `{}` here, since {reason}", name.value);
                Error::unknown_name(message).at(&name.place)
            });
            found.ok_or_else(|| error.about_column(name))
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (ColumnId, &Column)> {
        self.list.iter().enumerate().map(|(index, column)| (ColumnId(index), column))
    }

    /// The columns that are no part of a list, and are not hidden.
    pub fn shown(&self) -> impl Iterator<Item = (ColumnId, &Column)> {
        self.iter().filter(|(_, column)| !column.is_in_list && !column.is_hidden)
    }

    pub fn hide(&mut self, is_meant: impl Fn(&str) -> bool) {
        self.list.iter_mut().for_each(|column| column.is_hidden |= is_meant(&column.name));
    }

    /// Each column and each list that a sample has, in order: its first column, its name, and for a
    /// list the whole of it.
    pub fn with_lists(&self) -> Vec<(ColumnId, &str, Option<&Compound>)> {
        let lists =
            self.compounds.iter().filter(|(_, own)| matches!(***own, Compound::List { .. }));
        let lists = lists
            .filter_map(|(name, list)| Some((list.first_column()?, name.as_str(), Some(&**list))))
            .filter(|(first, ..)| self[*first].is_in_list && !self[*first].is_hidden);
        let columns = self.shown().map(|(id, column)| (id, column.name.as_str(), None));
        columns.chain(lists).sorted_by_key(|(first, ..)| first.0).collect()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }
}

impl std::ops::Index<ColumnId> for Columns {
    type Output = Column;

    fn index(&self, id: ColumnId) -> &Column {
        &self.list[id.0]
    }
}

impl std::ops::IndexMut<ColumnId> for Columns {
    fn index_mut(&mut self, id: ColumnId) -> &mut Column {
        &mut self.list[id.0]
    }
}
