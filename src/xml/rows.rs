//! Selecting a data table's rows and cells from a game's records.

use std::collections::HashMap;

use serde_json::Value;

use super::xpath::{self, Item, Scalar};
use super::{Document, Element, Id};
use crate::base::error::{Error, Result};
use crate::base::number::json;
use crate::base::source::{Located, Place, Text};
use crate::model::Figure;
use crate::model::game_rows::{Query, in_path};
use crate::scenario::data::{MOST_ROWS, Row, too_many_rows};

/// Where a cell stands, or would if the record had it.
pub struct Address {
    /// The record's tag, and its name.
    pub tag: String,
    pub record: String,
    /// The XPath steps from there. `None` for a cell that is worked out, or is an attribute.
    pub steps: Option<Vec<String>>,
    pub place: Place,
}

/// By table, row and field.
#[derive(Default)]
pub struct Addresses(HashMap<[String; 3], Address>);

impl Addresses {
    pub fn of(&self, figure: &Figure) -> Option<&Address> {
        let (table, row, [field]) = figure.in_files()? else { return None };
        self.0.get(&[table, row, field].map(str::to_owned))
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        self.0.values().map(|address| &address.place)
    }
}

/// A game's records, as the children of one root.
pub struct Records<'a> {
    document: Document<'a>,
    /// The XPath that names a record.
    naming: Text,
    /// The XPath of a record's label, if the game has those.
    pub labelling: Option<Text>,
    pub addresses: Addresses,
}

impl<'a> Records<'a> {
    pub fn new(root: &'a Element, naming: &str) -> Result<Self> {
        let naming = Text::standalone("the default", naming);
        Ok(Self {
            document: Document::new(root)?,
            naming,
            labelling: None,
            addresses: Addresses::default(),
        })
    }

    pub fn rows(&mut self, query: &Query) -> Result<Vec<Row>> {
        // Modders know the XPaths of patches, which start above the root.
        let root = format!("{}/", self.document.content(Document::ROOT).name);
        let written = query.rows.trim();
        let selected = xpath::select_from(
            &self.document,
            Document::ROOT,
            written.strip_prefix(&root).unwrap_or(written),
        );
        let items = selected.map_err(|error| unusable(&query.rows, error))?;
        if items.is_empty() {
            return Err(query.rows.error("this XPath matches nothing in the game's files").help(
                "it starts with a record's tag, such as UnitInfo or ThingDef, and capitals count",
            ));
        } else if items.len() > MOST_ROWS {
            return Err(too_many_rows(&query.rows.place).help("narrow it with a test in [ ]"));
        }
        let row = |(index, item): (usize, Item)| match item {
            Item::Element(id) if id != Document::ROOT => self.row(query, id, index + 1),
            _ => Err(query.rows.error("each row must be a record, or an element in one")),
        };
        items.into_iter().enumerate().map(row).collect()
    }

    fn row(&mut self, query: &Query, id: Id, position: usize) -> Result<Row> {
        let place = self.document.content(id).place.clone();
        let name = match (self.read(id, query.name.as_ref().unwrap_or(&self.naming))?, &query.name)
        {
            (Some(Scalar { text, .. }), _) => text,
            (None, None) => position.to_string(),
            (None, Some(xpath)) => {
                let row = place.file_and_line();
                return Err(xpath.error(format!("this gives no name to the row at {row}")));
            }
        };
        // A table that picks its own names is shown by those.
        let label = self.labelling.as_ref().filter(|_| query.name.is_none());
        let label = label.and_then(|xpath| Some(self.read(id, xpath).ok()??.text));
        let mut row =
            Row { name: Located { value: name, place }, label, cells: Default::default() };
        for (field, xpath) in &query.fields {
            let found = self.read(id, xpath)?;
            let address = self.address(id, xpath, found.as_ref().and_then(|own| own.element))?;
            if let Some(Scalar { text, .. }) = found {
                let number = text.parse().ok().filter(|number: &f64| number.is_finite());
                let value = number.map_or(Value::String(text), json);
                row.cells
                    .insert(field.value.clone(), Located { value, place: address.place.clone() });
            }
            let key = [query.table.clone(), in_path(&row.name), field.value.clone()];
            self.addresses.0.insert(key, address);
        }
        Ok(row)
    }

    /// `None` if the row has nothing there.
    fn read(&self, row: Id, xpath: &Text) -> Result<Option<Scalar>> {
        let found = xpath::scalars(&self.document, row, xpath);
        let mut found = found.map_err(|error| unusable(xpath, error))?;
        if found.iter().any(|other| other.text != found[0].text) {
            let row = self.document.content(row).place.file_and_line();
            return Err(xpath
                .error(format!("this gives {} values in the row at {row}", found.len()))
                .help("pick one with [1] or [last()], or combine them with sum() or count()"));
        }
        Ok(found.pop().filter(|own| !own.text.is_empty()))
    }

    fn address(&self, row: Id, xpath: &Text, cell: Option<Id>) -> Result<Address> {
        let known = cell.filter(|id| *id != Document::ROOT).unwrap_or(row);
        let mut lineage: Vec<Id> = self.document.lineage(known).collect();
        lineage.pop();
        let record = lineage.pop().expect("a row is in a record");
        let mut steps: Vec<String> = lineage.iter().rev().map(|id| self.step_to(*id)).collect();
        let is_tag = |step: &str| {
            step.starts_with(char::is_alphabetic)
                && step.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        // A plain path says where a cell would be, in a record that leaves it out.
        let is_known = cell.is_some() || xpath.trim().split('/').all(is_tag);
        if cell.is_none() {
            steps.extend(xpath.trim().split('/').map(str::to_owned));
        }
        Ok(Address {
            tag: self.document.content(record).name.clone(),
            record: self.read(record, &self.naming)?.map(|own| own.text).unwrap_or_default(),
            steps: (is_known && !steps.is_empty()).then_some(steps),
            place: self.document.content(known).place.clone(),
        })
    }

    fn step_to(&self, id: Id) -> String {
        let name = &self.document.content(id).name;
        let is_alike = |other: &Id| self.document.content(*other).name == *name;
        let siblings = |step: fn(&Document<'a>, Id) -> Option<Id>| {
            let all = std::iter::successors(Some(id), move |own| step(&self.document, *own));
            all.filter(is_alike).count()
        };
        match (siblings(Document::previous), siblings(Document::next)) {
            (1, 1) if name != "li" => name.clone(),
            (position, _) => format!("{name}[{position}]"),
        }
    }
}

fn unusable(xpath: &Text, cause: Error) -> Error {
    if cause.is_limit() {
        return cause.at(&xpath.place);
    }
    xpath.error(format!("this XPath cannot be used: {}", cause.message()))
}
