//! Every figure and switch of a model, each under its path.
//!
//! The figures are held as one tree, so listing, finding and changing them takes no code for any
//! one figure.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::names::{Names, loose, unknown};
use crate::base::source::Text;

/// The part of the tree that the game's files hold.
pub(super) const FILES: &str = "files";
/// The part of the tree that lives in the game's code.
pub(super) const CODE: &str = "code";

/// A game's figures: sections, each of which maps names to records.
pub trait Figures: Clone + Serialize + DeserializeOwned {
    const LAYOUT: Layout;

    /// Adds the entries that a path may name although the files leave them out.
    fn spell_out(&mut self) {}
}

/// How a game's paths are written.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Whether a path starts with its section, as in `TraitDef.Tough`, or at its record.
    pub names_sections: bool,
    /// Another spelling of a name in a path.
    pub alias: fn(&str) -> Option<&str>,
    /// Fields that may gain an entry, each with the section whose records it is keyed by.
    pub keyed_lists: &'static [(&'static str, &'static str)],
    /// Fields whose numbers name something, and are not amounts of it.
    pub codes: &'static [&'static str],
    /// Whether a figure in the files is one of those that modders change most.
    pub is_prominent: fn(&Figure) -> bool,
}

impl Layout {
    pub const PLAIN: Self = Self {
        names_sections: true,
        alias: |_| None,
        keyed_lists: &[],
        codes: &[],
        is_prominent: |_| true,
    };
}

/// The figures of a model that reads no game files.
#[derive(Clone, Serialize, serde::Deserialize)]
pub struct NoFigures {}

impl Figures for NoFigures {
    const LAYOUT: Layout = Layout::PLAIN;
}

#[derive(Clone, Debug)]
pub struct Figure {
    /// Spelt as the game spells it.
    pub path: String,
    /// Null for an entry that a keyed list does not have yet.
    pub value: Value,
    address: Vec<String>,
}

impl Figure {
    /// Its section, record and fields, unless it lives in the game's code.
    pub fn in_files(&self) -> Option<(&str, &str, &[String])> {
        match self.address.as_slice() {
            [part, section, record, fields @ ..] if part == FILES => {
                Some((section, record, fields))
            }
            _ => None,
        }
    }

    /// How near it is to an address: whether either holds the other, or else how many steps they share.
    pub(super) fn nearness(&self, address: &[String]) -> (bool, usize) {
        let shared = self.address.iter().zip(address).take_while(|(a, b)| a == b).count();
        if shared == self.address.len().min(address.len()) { (true, 0) } else { (false, shared) }
    }

    pub fn is_whole(&self) -> bool {
        self.value.is_i64() || self.value.is_u64()
    }
}

#[derive(Clone)]
pub struct Catalogue {
    tree: Value,
    layout: Layout,
}

impl Catalogue {
    pub fn new<F: Figures>(figures: &F, rules: &impl Serialize) -> Self {
        let mut figures = figures.clone();
        figures.spell_out();
        Self { tree: json!({ FILES: figures, CODE: rules }), layout: F::LAYOUT }
    }

    /// [`FILES`] or [`CODE`].
    pub(super) fn part(&self, name: &str) -> &Value {
        &self.tree[name]
    }

    /// The figures in the code, then those in the files. A list is one figure, unless `opens` it.
    pub fn figures(&self, opens: impl Fn(&[Value]) -> bool) -> Vec<Figure> {
        let mut found = Vec::new();
        let mut pending = vec![vec![FILES.to_owned()], vec![CODE.to_owned()]];
        while let Some(address) = pending.pop() {
            match self.at(&address) {
                Value::Array(items) if !opens(items) => found.push(self.figure(address)),
                holder @ (Value::Array(_) | Value::Object(_)) => pending
                    .extend(parts(holder).into_iter().rev().map(|name| below(&address, name))),
                _ => found.push(self.figure(address)),
            }
        }
        found
    }

    /// The figures that are a number of something.
    pub fn amounts(&self) -> Vec<Figure> {
        let is_code = |step: &String| self.layout.codes.contains(&step.as_str());
        let mut figures = self.figures(|_| true);
        figures.retain(|figure| figure.value.is_number() && !figure.address.iter().any(is_code));
        figures
    }

    /// For a model that shares its game's figures with another, and reads other parts of them.
    pub fn make_prominent(&mut self, is_prominent: fn(&Figure) -> bool) {
        self.layout.is_prominent = is_prominent;
    }

    pub fn is_prominent(&self, figure: &Figure) -> bool {
        figure.in_files().is_none() || (self.layout.is_prominent)(figure)
    }

    pub fn find(&self, path: &Text) -> Result<Figure> {
        let mut holders = vec![vec![FILES.to_owned()]];
        if !self.layout.names_sections {
            let sections = parts(&self.tree[FILES]).into_iter();
            holders = sections.map(|section| below(&holders[0], section)).collect();
        }
        holders.push(vec![CODE.to_owned()]);

        for (depth, part) in path.split('.').enumerate() {
            holders = vec![self.step(&holders, depth == 0, &path.with(part.trim().to_owned()))?];
        }
        Ok(self.figure(holders.swap_remove(0)))
    }

    /// The address of what `typed` names in any of `holders`.
    fn step(&self, holders: &[Vec<String>], is_first: bool, typed: &Text) -> Result<Vec<String>> {
        if let Some(holder) = holders.iter().find(|holder| part(self.at(holder), typed).is_some()) {
            return Ok(below(holder, typed.value.clone()));
        }
        let choices: Vec<(&Vec<String>, String)> = holders
            .iter()
            .flat_map(|holder| self.nameable(holder).into_iter().map(move |name| (holder, name)))
            .collect();
        let so_far = self.path(&holders[0]);
        if choices.is_empty() {
            let error = unknown("figure", typed, std::iter::empty(), &[""; 0]);
            return Err(error.help(format!("`{so_far}` has nothing in it to name")));
        }
        let mut names: Names = choices.iter().map(|(_, name)| name).collect();
        for (index, (_, name)) in choices.iter().enumerate() {
            if let Some(alias) = (self.layout.alias)(name) {
                names.alias(index, alias);
            }
        }
        let what = if is_first { "figure".to_owned() } else { format!("part of `{so_far}`:") };
        let has_it = |section: &String| {
            parts(&self.tree[FILES][section])
                .into_iter()
                .find(|record| loose(record) == loose(typed))
        };
        let advise = |error: Error| {
            let mut sections = parts(&self.tree[FILES]).into_iter().filter(|_| is_first);
            match sections.find_map(|section| Some(format!("{section}.{}", has_it(&section)?))) {
                Some(path) => error.help(format!("a path starts with the def's type: `{path}`")),
                None => error,
            }
        };
        let (holder, name) = &choices[names.find(&what, typed).map_err(advise)?];
        Ok(below(holder, name.clone()))
    }

    /// What a holder has, and what it could gain.
    fn nameable(&self, holder: &[String]) -> Vec<String> {
        let mut names = parts(self.at(holder));
        let keyed = self
            .layout
            .keyed_lists
            .iter()
            .find(|(field, _)| holder.last().is_some_and(|last| last == field));
        if let Some((_, section)) = keyed.filter(|_| self.at(holder).is_object()) {
            let mut new = parts(&self.tree[FILES][section]);
            new.retain(|name| !names.contains(name));
            names.extend(new);
        }
        names
    }

    /// The present value of a figure that was found in this catalogue or in one like it.
    pub fn value_of(&self, figure: &Figure) -> &Value {
        self.at(&figure.address)
    }

    /// The value that holds a figure, then the one that holds that, and so on.
    pub fn holders_of(&self, figure: &Figure) -> impl Iterator<Item = &Value> {
        (0..figure.address.len()).rev().map(|depth| self.at(&figure.address[..depth]))
    }

    pub fn put(&mut self, figure: &Figure, value: Value) {
        *self.slot(&figure.address) = value;
    }

    fn slot(&mut self, address: &[String]) -> &mut Value {
        address.iter().fold(&mut self.tree, |holder, name| match position(name) {
            Some(index) if holder.is_array() => &mut holder[index],
            _ => &mut holder[name],
        })
    }

    fn at(&self, address: &[String]) -> &Value {
        address
            .iter()
            .try_fold(&self.tree, |holder, name| part(holder, name))
            .unwrap_or(&Value::Null)
    }

    fn path(&self, address: &[String]) -> String {
        let hides_section = address[0] == FILES && !self.layout.names_sections;
        address.get(1 + usize::from(hides_section)..).unwrap_or_default().join(".")
    }

    fn figure(&self, address: Vec<String>) -> Figure {
        Figure { path: self.path(&address), value: self.at(&address).clone(), address }
    }
}

/// Whether a path holds every one of `words`, however they are spaced and cased.
pub fn matches(path: &str, words: &[String]) -> bool {
    let path = loose(path);
    words.iter().flat_map(|word| word.split(['*', ' '])).all(|word| path.contains(&loose(word)))
}

/// Entries of a list count from 1, as in XPath.
fn position(name: &str) -> Option<usize> {
    name.parse::<usize>().ok().filter(|number| number.to_string() == name)?.checked_sub(1)
}

fn part<'a>(holder: &'a Value, name: &str) -> Option<&'a Value> {
    if holder.is_array() { holder.get(position(name)?) } else { holder.get(name) }
}

fn parts(holder: &Value) -> Vec<String> {
    match holder {
        Value::Object(fields) => fields.keys().cloned().collect(),
        Value::Array(items) => (1..=items.len()).map(|number| number.to_string()).collect(),
        _ => Vec::new(),
    }
}

fn below(address: &[String], name: String) -> Vec<String> {
    address.iter().cloned().chain([name]).collect()
}
