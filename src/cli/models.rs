//! `models`, written from what each model declares.

use serde_json::{Value, json};

use super::Outcome;
use super::args;
use super::load::argument;
use super::output;
use crate::block::{Column, Type};
use crate::error::Result;
use crate::games::{Catalogue, Definition, Figure, Key, Library, MODELS, Prepared, matches};
use crate::number::plain;
use crate::report::FORMAT;
use crate::report::terminal::{BOLD, Page};
use crate::scenario::{Setting, Setup};

pub fn print_json(mut value: Value) -> Result<()> {
    if let Some(fields) = value.as_object_mut() {
        fields.shift_insert(0, "format".to_owned(), FORMAT.into());
    }
    output::print(&format!("{value:#}\n"))
}

pub fn describe(args: &args::Models, json: bool) -> Result<Outcome> {
    let (setup, library) = (args.setup.setup()?, Library::default());
    let chosen = args.model.as_deref().map(|name| Definition::find(&argument(name))).transpose()?;
    match chosen {
        Some(model) => {
            let listing = Listing::new(model, &setup, &library)?;
            let (words, all) = (&args.words, args.all);
            match json {
                true => print_json(json!({ "models": [listing.as_json(words, all)] }))?,
                false if words.is_empty() => output::print(&listing.as_text(all))?,
                false => output::print(&listing.search(words))?,
            }
            listing.prepared.warnings.iter().for_each(|warning| output::warn(warning));
        }
        None if json => {
            let each = MODELS.iter().map(|model| {
                Ok(Listing::new(model, &Setup::default(), &library)?.as_json(&[], false))
            });
            print_json(json!({ "models": each.collect::<Result<Vec<_>>>()? }))?;
        }
        None => {
            let mut page = Page::new();
            page.terms(&MODELS.map(|model| (model.name.to_owned(), model.about.to_owned())));
            output::print(
                &(page.finish()
                    + "\n`oddsmith models MODEL` says more about one, and `oddsmith new MODEL` starts a scenario.\n"),
            )?;
        }
    }
    Ok(Outcome::Done)
}

/// A key's default, or the value that it took in the request at hand.
pub fn default_of(key: &Key, prepared: &Prepared) -> Option<Value> {
    match key.default {
        "" => prepared.provenance.request.get(key.name).cloned(),
        written => Setting::parse(&argument(&format!("={written}")))
            .ok()
            .map(|setting| setting.value.value),
    }
}

/// A model under one setup.
pub struct Listing {
    pub model: &'static Definition,
    pub prepared: Prepared,
    catalogue: Catalogue,
}

impl Listing {
    pub fn new(model: &'static Definition, setup: &Setup, library: &Library) -> Result<Self> {
        let (prepared, inventory) =
            (model.prepare(setup, library)?, model.inventory(setup, library)?);
        Ok(Self { model, prepared, catalogue: inventory.catalogue })
    }

    /// Those that hold `words`. With none, those that modders change most, unless `all`.
    pub fn figures(&self, words: &[String], all: bool) -> Vec<Figure> {
        let holds_records = |items: &[Value]| items.iter().any(Value::is_object);
        let mut figures = self.catalogue.figures(holds_records);
        figures.retain(|figure| match words {
            [] => {
                all || self.catalogue.is_prominent(figure)
                    || self.prepared.provenance.set.contains_key(&figure.path)
            }
            _ => matches(&figure.path, words),
        });
        figures
    }

    fn search(&self, words: &[String]) -> String {
        let (mut page, found) = (Page::new(), self.figures(words, true));
        page.terms(&found.iter().map(row).collect::<Vec<_>>());
        if found.is_empty() {
            page.line(
                BOLD,
                &format!(
                    "No figure of {} has \"{}\" in its path.",
                    self.model.name,
                    words.join("\" and \"")
                ),
            );
        }
        page.finish()
    }

    fn as_json(&self, words: &[String], all: bool) -> Value {
        let Self { model, prepared, .. } = self;
        let key = |key: &Key| json!({ "name": key.name, "default": default_of(key, prepared), "about": key.about });
        let column = |(_, column): (_, &Column)| {
            let mut described =
                json!({ "name": column.name, "type": column.ty.name(), "about": column.label });
            match &column.ty {
                Type::Category(names) | Type::Set(names) => {
                    described["values"] = names.shown().into()
                }
                _ => described["range"] = json!([column.bounds.low, column.bounds.high]),
            }
            described
        };
        json!({
            "name": model.name,
            "about": model.about,
            "rules": model.rule_sets,
            "request": model.request.iter().map(key).collect::<Value>(),
            "columns": prepared.built.columns.iter().map(column).collect::<Value>(),
            "figures": self.figures(words, all).into_iter().map(|figure| (figure.path, figure.value)).collect::<Value>(),
            "records": (model.records)().into_iter().collect::<Value>(),
        })
    }

    fn as_text(&self, all: bool) -> String {
        let Self { model, prepared, .. } = self;
        let mut page = Page::new();
        page.line(BOLD, &format!("{}: {}", model.name, model.about));

        if model.is_custom() {
            page.heading("The scenario declares its parameters and columns. `oddsmith new custom` gives an example.");
            return page.finish();
        }
        page.heading("Request keys, for [request] or -r");
        let key = |key: &Key| {
            (
                default_of(key, prepared)
                    .map_or(key.name.to_owned(), |value| format!("{} = {value}", key.name)),
                key.about.to_owned(),
            )
        };
        page.terms(&model.request.iter().map(key).collect::<Vec<_>>());

        page.heading("Columns, for measures and charts");
        let columns = &prepared.built.columns;
        let mut rows: Vec<(String, String)> = Vec::new();
        for (_, column) in columns.iter() {
            let family = column
                .name
                .split_once('.')
                .and_then(|(prefix, _)| Some((prefix, columns.family_label(prefix)?)));
            rows.push(match family {
                None => (column.name.clone(), format!("{}: {}", column.label, values(column))),
                Some((prefix, label)) => {
                    let members: Vec<&str> = columns
                        .iter()
                        .filter_map(|(_, other)| other.name.strip_prefix(prefix)?.strip_prefix('.'))
                        .collect();
                    let values = if column.ty == Type::Real {
                        String::new()
                    } else {
                        format!(": {}", values(column))
                    };
                    (
                        format!("{prefix}.<name>"),
                        format!("{label}{values}. Names: {}", members.join(", ")),
                    )
                }
            });
        }
        rows.dedup_by(|next, kept| next.0 == kept.0);
        page.terms(&rows);

        page.heading(&format!(
            "Figures in the game's code, for [set] or --set (rules: {}, of {})",
            prepared.provenance.rules.word(),
            model.rule_sets.iter().map(|set| set.word()).collect::<Vec<_>>().join(", ")
        ));
        let (in_code, in_files): (Vec<_>, Vec<_>) =
            self.figures(&[], all).into_iter().partition(|figure| figure.in_files().is_none());
        page.terms(&in_code.iter().map(row).collect::<Vec<_>>());
        if !in_files.is_empty() {
            page.heading(if all {
                "Figures in the game's files"
            } else {
                "Figures in the game's files that modders change most"
            });
            page.terms(&in_files.iter().map(row).collect::<Vec<_>>());
            page.heading(
                "Every field in the game's files: put a name for the *, then a dot and a field",
            );
            let records =
                (model.records)().into_iter().map(|(record, fields)| (record, fields.join(", ")));
            page.terms(&records.collect::<Vec<_>>());
            page.heading(&format!(
                "`oddsmith models {} WORD...` searches all the figures, and --all lists them.",
                model.name
            ));
        }
        page.finish()
    }
}

pub fn row(figure: &Figure) -> (String, String) {
    (figure.path.clone(), figure.value.to_string())
}

fn values(column: &Column) -> String {
    const MOST_LISTED: usize = 100;
    match &column.ty {
        Type::Flag => "true or false".to_owned(),
        Type::Category(names) | Type::Set(names) => {
            let which = if matches!(column.ty, Type::Set(_)) { "any" } else { "one" };
            match names.shown() {
                all if all.len() <= MOST_LISTED => format!("{which} of {}", all.join(", ")),
                all => format!(
                    "{which} of {} and more; --json lists all {}",
                    all[..4].join(", "),
                    all.len()
                ),
            }
        }
        ty => format!(
            "a {} from {} to {}",
            ty.name(),
            plain(column.bounds.low),
            plain(column.bounds.high)
        ),
    }
}
