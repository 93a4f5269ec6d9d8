//! Where a cell is changed: in the game's XML, in a CSV file or in the scenario.

use std::sync::Arc;

use crate::base::error::{Error, Result};
use crate::base::number::typed;
use crate::model::edit::{Edit, Sources};
use crate::model::game_rows::in_path;
use crate::model::{Catalogue, Figure};
use crate::scenario::data::DataTable;

pub struct Places {
    pub tables: Vec<Arc<DataTable>>,
    pub game: Arc<dyn Sources>,
}

impl Places {
    fn own_edit(&self, figure: &Figure) -> Option<Edit> {
        let (table, name, [field]) = figure.in_files()? else { return None };
        let table = self.tables.iter().find(|own| own.name.value == table)?;
        let mut rows = table.rows.iter().chain(table.file.iter().flat_map(|(_, rows)| rows));
        let row = rows.find(|row| in_path(&row.name) == name).filter(|_| !table.is_shipped);
        let place = row.map(|row| &row.name.place);
        let value = typed(&figure.value);
        let mut advice = match place {
            Some(place) => {
                format!("At {}, set the {field} of {name} to {value}.", place.file_and_line())
            }
            None => format!("In a scenario, write \"{}\" = {value} under [set].", figure.path),
        };
        if table.in_game.is_some() {
            advice += " With --game, this names its place in the game's XML, if it has one.";
        }
        Some(Edit {
            file: place.map(|place| place.source.name.clone()),
            line: place.map(|place| place.line()),
            field: field.clone(),
            advice,
        })
    }
}

impl Sources for Places {
    fn edit(&self, figure: &Figure) -> Option<Edit> {
        self.game.edit(figure).or_else(|| self.own_edit(figure))
    }

    fn patch(&self, figures: &[Figure], catalogue: &Catalogue) -> Result<String> {
        match figures.iter().find(|figure| self.game.edit(figure).is_none()) {
            Some(Figure { path, .. }) => Err(Error::new(format!(
                "no patch can set `{path}`: it was not read from one place in the game's XML"
            ))
            .help("a table that has a `game` is read from there with --game DIR")),
            None => self.game.patch(figures, catalogue),
        }
    }

    fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        self.game.as_mod(patch)
    }
}
