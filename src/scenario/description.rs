//! `[describe]`: what a model is, and what its request keys and columns mean.

use std::sync::Arc;

use super::fields::{Field, Fields};
use super::keys;
use super::read::range;
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::base::names::{Names, choose, loose};
use crate::base::source::{Located, Text};

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub about: Option<Text>,
    pub game: Option<Text>,
    pub samples_are: Option<Text>,
    pub unverified: Vec<Text>,
    pub left_out: Vec<Text>,
    pub entries: Vec<Described>,
}

/// A request key or a column.
#[derive(Clone, Debug)]
pub struct Described {
    pub name: Text,
    pub label: Option<String>,
    pub meaning: Option<String>,
    pub unit: Option<String>,
    pub range: Option<Located<Bounds>>,
    pub holds: Option<Located<Holds>>,
    /// Whether the column is only a step on the way to others.
    pub is_hidden: bool,
    /// The stretch that a form's slider covers, and whether a form folds the key away.
    pub slider: Option<Bounds>,
    pub is_rare: bool,
    /// Whether captions name the key's value even at its default.
    pub is_stated: bool,
}

#[derive(Clone, Debug)]
pub enum Holds {
    Whole,
    Number,
    Flag,
    OneOf(Arc<Names>),
    /// The name of a row of this data table.
    RowOf(String),
    /// A list of tables, each with the request keys of this family.
    Like(String),
}

impl Description {
    pub fn of(&self, name: &str) -> Option<&Described> {
        self.entries.iter().find(|entry| entry.name.value == name)
    }

    /// Lays a scenario's description over its model's. What the model doubts is still in doubt.
    pub(super) fn take_on(&mut self, own: Self) {
        self.about = own.about.or(self.about.take());
        self.game = own.game.or(self.game.take());
        self.samples_are = own.samples_are.or(self.samples_are.take());
        self.unverified.extend(own.unverified);
        self.left_out.extend(own.left_out);
        for entry in own.entries {
            match self.entries.iter_mut().find(|known| known.name.value == entry.name.value) {
                Some(known) => *known = entry.over(known.clone()),
                None => self.entries.push(entry),
            }
        }
    }

    /// A built-in model says for itself what it is.
    pub(super) fn require_only_entries(&self) -> Result<()> {
        let single = [&self.about, &self.game, &self.samples_are].into_iter().flatten();
        match single.chain(&self.unverified).chain(&self.left_out).next() {
            Some(text) => Err(text
                .error("with this model, [describe] is for the scenario's own columns only")
                .help("`doubt`, above the first [section], says what the verdicts rest on")),
            None => Ok(()),
        }
    }
}

impl Described {
    fn over(self, below: Self) -> Self {
        Self {
            name: self.name,
            label: self.label.or(below.label),
            meaning: self.meaning.or(below.meaning),
            unit: self.unit.or(below.unit),
            range: self.range.or(below.range),
            holds: self.holds.or(below.holds),
            is_hidden: self.is_hidden,
            slider: self.slider.or(below.slider),
            is_rare: self.is_rare,
            is_stated: self.is_stated || below.is_stated,
        }
    }

    /// What an axis calls it, if this says more than `usual` does.
    pub fn label_or(&self, usual: &str) -> String {
        let label = self.label.as_deref().unwrap_or(usual);
        match &self.unit {
            Some(unit) if !label.ends_with(&format!("({unit})")) => format!("{label} ({unit})"),
            _ => label.to_owned(),
        }
    }
}

pub(super) fn read(section: &Field) -> Result<Description> {
    let (own, named) = section.table()?.split(|field| !field.is_table());
    let own = own.only(keys::DESCRIBE).map_err(|error| {
        error.help("a request key or a column takes a table, as in skill = { label = \"Skill\" }")
    })?;
    let texts = |field: &Field| field.items().iter().map(Field::text).collect();
    let mut entries = Vec::new();
    for field in named {
        add_entries(&field, field.key.clone(), &mut entries)?;
    }
    Ok(Description {
        about: own.get("about", Field::text)?,
        game: own.get("game", Field::text)?,
        samples_are: own.get("samples_are", Field::text)?,
        unverified: own.get("unverified", texts)?.unwrap_or_default(),
        left_out: own.get("left_out", texts)?.unwrap_or_default(),
        entries,
    })
}

/// A table that holds nothing but tables is a family, as `attacker` is in `attacker.hp = { ... }`.
fn add_entries(field: &Field, name: Text, entries: &mut Vec<Described>) -> Result<()> {
    let fields = field.table()?;
    if fields.all.is_empty() || !fields.all.iter().all(Field::is_table) {
        entries.push(entry(name, &fields.only(keys::DESCRIBED)?)?);
        return Ok(());
    }
    fields.all.iter().try_for_each(|member| {
        add_entries(member, member.key.with(format!("{}.{}", *name, *member.key)), entries)
    })
}

fn entry(name: Text, fields: &Fields) -> Result<Described> {
    let types = [("whole", 0), ("number", 1), ("flag", 2)];
    let of_type = |field: &Field| {
        let position = choose("type", &field.text()?, &types)?;
        Ok(field.key.with([Holds::Whole, Holds::Number, Holds::Flag][position].clone()))
    };
    let mut stated = [
        fields.get("type", of_type)?,
        fields.get("order", |field| Ok(field.key.with(Holds::OneOf(order(field, fields)?))))?,
        fields.get("row_of", |field| Ok(field.text()?.with(Holds::RowOf(field.text()?.value))))?,
        fields.get("like", |field| Ok(field.text()?.with(Holds::Like(field.text()?.value))))?,
    ]
    .into_iter()
    .flatten();
    let holds = stated.next();
    let range = fields.get("range", range)?;
    let kind = holds.as_ref().map(|holds| &holds.value);
    if let Some(second) = stated.next() {
        return Err(second.error("give only one of `type`, `order`, `row_of` and `like`"));
    } else if let Some(range) = &range
        && !matches!(kind, None | Some(Holds::Whole | Holds::Number))
    {
        return Err(range.error("only a number has a range"));
    } else if let Some(key) = fields.get("labels", |field| Ok(field.key.clone()))?
        && !matches!(kind, Some(Holds::OneOf(_)))
    {
        return Err(key.error("`labels` go with an `order`, which lists the names"));
    }
    Ok(Described {
        name,
        label: fields.string("label")?,
        meaning: fields.string("meaning")?,
        unit: fields.string("unit")?,
        range,
        holds,
        is_hidden: fields.get("hidden", Field::flag)?.unwrap_or_default(),
        slider: fields.get("slider", super::read::range)?.map(|own| own.value),
        is_rare: fields.get("rare", Field::flag)?.unwrap_or_default(),
        is_stated: fields.get("stated", Field::flag)?.unwrap_or_default(),
    })
}

/// A name that has a label is shown as that, and can still be typed.
fn order(field: &Field, entry: &Fields) -> Result<Arc<Names>> {
    let written: Vec<Text> = field.items().iter().map(Field::text).collect::<Result<_>>()?;
    if written.is_empty() {
        return Err(field.must_be("a list with some names in it"));
    }
    let plain: Names = written.iter().map(|name| name.as_str()).collect();
    let mut labels: Vec<Option<Text>> = vec![None; written.len()];
    for label in entry.get("labels", Field::table)?.into_iter().flat_map(|labels| labels.all) {
        labels[plain.find("name", &label.key)?] = Some(label.text()?);
    }
    let mut names = Names::default();
    names.is_ordered = true;
    let mut taken = std::collections::HashMap::new();
    for (index, (name, label)) in written.iter().zip(&labels).enumerate() {
        for spelling in label.iter().chain([name]) {
            if *taken.entry(loose(spelling)).or_insert(index) != index {
                return Err(spelling.error(format!("`{}` is here twice", spelling.value)));
            }
        }
        names.push(label.as_ref().unwrap_or(name).as_str());
        if let Some(label) = label {
            names.set_label(index, label.as_str());
            names.alias(index, name.as_str());
        }
    }
    Ok(Arc::new(names))
}
