//! What a scenario's text holds, in the one shape that the form reads however it was written.

use std::ops::Range;

use serde::Serialize;
use serde_json::{Map, Value};
use toml_edit::{Document, Item, TableLike};

/// In these sections `a.b = 1`, `"a.b" = 1` and `a = { b = 1 }` are one key.
const OF_SETTINGS: [&str; 5] = ["request", "set", "sweep", "measures", "columns"];
/// These are lists of tables, although a lone `[chart]` is read too.
const OF_TABLES: [&str; 4] = ["chart", "table", "claim", "variant"];

/// JavaScript would round a larger number.
const MOST_EXACT: u64 = (1 << 53) - 1;

#[derive(Default, Serialize)]
pub struct Outline {
    values: Map<String, Value>,
    /// The bytes of each value, so that the form can show an error at its field.
    places: Vec<Place>,
}

#[derive(Serialize)]
struct Place {
    path: Vec<Value>,
    span: Range<usize>,
}

/// `None` if the text is not TOML.
pub fn of(text: &str) -> Option<Outline> {
    let document = Document::parse(text).ok()?;
    let mut outline = Outline::default();
    for (key, item) in document.iter() {
        let value = match item.as_table_like() {
            Some(section) if OF_SETTINGS.contains(&key) => outline.table(section, &[key.into()]),
            _ if OF_TABLES.contains(&key) => {
                let tables = tables_in(item).into_iter().enumerate();
                tables.map(|(index, own)| outline.table(own, &[key.into(), index.into()])).collect()
            }
            _ => outline.leaf(item, vec![key.into()]),
        };
        outline.values.insert(key.to_owned(), value);
    }
    Some(outline)
}

impl Outline {
    fn table(&mut self, table: &dyn TableLike, path: &[Value]) -> Value {
        let entry = |(keys, item): (Vec<&str>, &Item)| {
            let name = keys.join(".");
            let value = self.leaf(item, [path, &[name.as_str().into()]].concat());
            (name, value)
        };
        leaves(table).into_iter().map(entry).collect()
    }

    fn leaf(&mut self, item: &Item, path: Vec<Value>) -> Value {
        self.places.extend(item.span().map(|span| Place { path, span }));
        plain(item)
    }
}

/// Each value below a table that is not itself one, with the keys that lead to it.
pub fn leaves(table: &dyn TableLike) -> Vec<(Vec<&str>, &Item)> {
    let mut all = Vec::new();
    for (key, item) in table.iter() {
        match item.as_table_like() {
            Some(inner) => {
                let below = leaves(inner).into_iter();
                all.extend(below.map(|(keys, item)| ([vec![key], keys].concat(), item)));
            }
            None => all.push((vec![key], item)),
        }
    }
    all
}

fn tables_in(item: &Item) -> Vec<&dyn TableLike> {
    (0..).map_while(|index| item.get(index)?.as_table_like()).chain(item.as_table_like()).collect()
}

fn plain(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(key, item)| (key, plain(item))).collect()
    } else if item.is_array() || item.is_array_of_tables() {
        (0..).map_while(|index| item.get(index)).map(plain).collect()
    } else {
        let number = || item.as_integer().map(whole).or(item.as_float().map(Value::from));
        item.as_str().map(Value::from).or(item.as_bool().map(Value::from)).or_else(number).into()
    }
}

fn whole(number: i64) -> Value {
    if number.unsigned_abs() > MOST_EXACT { number.to_string().into() } else { number.into() }
}
