//! What an audit found can never be generated.

use indexmap::IndexMap;

use crate::base::names::{as_label, first_few};
use crate::model::audit::Never;
use crate::render::document::{Exhibit, Line, Part, Tabular};
use crate::render::long_table::LongRow;
use crate::render::sheet::{Sheet, numbers, texts};
use crate::render::table::{Cell, Table};
use crate::tables::csv;

const TITLE: &str = "Never seen";
const MOST_SHOWN: usize = 8;

pub fn parts(never: &[Never]) -> Vec<Part<'_>> {
    if never.is_empty() { Vec::new() } else { vec![Part::exhibit(Unseen(never))] }
}

struct Unseen<'a>(&'a [Never]);

impl Unseen<'_> {
    /// The names under each sort of thing and reason.
    fn by_reason(&self) -> IndexMap<(String, &str), Vec<String>> {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for never in self.0 {
            groups
                .entry((as_label(&never.what), never.why.as_str()))
                .or_default()
                .push(name(never));
        }
        groups
    }
}

fn name(never: &Never) -> String {
    never.degree.map_or_else(|| never.def.clone(), |degree| format!("{}:{degree}", never.def))
}

impl Exhibit for Unseen<'_> {
    fn title(&self) -> String {
        TITLE.to_owned()
    }

    fn table(&self) -> Option<Tabular> {
        let row = |((what, why), names): ((String, &str), Vec<String>)| {
            [what.into(), Cell::from(why), names.join(", ").into()]
        };
        Some(Tabular::Rows(Table::new(
            TITLE,
            &["What", "Why", "Which"],
            self.by_reason().into_iter().map(row),
        )))
    }

    fn notes(&self) -> Vec<String> {
        vec![
            "This is about what the game generates by itself. Code can still give any of them."
                .to_owned(),
        ]
    }

    fn brief(&self) -> Vec<Line> {
        let groups = self.by_reason();
        let item = |((what, why), names): (&(String, &str), &Vec<String>)| {
            Line::Item(format!("{what}: {}", first_few(names, 3)), (*why).to_owned())
        };
        let mut lines = vec![Line::Heading(self.title())];
        lines.extend(groups.iter().take(MOST_SHOWN).map(item));
        lines.push(Line::More(groups.values().skip(MOST_SHOWN).map(Vec::len).sum()));
        lines
    }

    fn sheets(&self) -> Vec<Sheet<'_>> {
        let all = self.0;
        vec![Sheet::new("never-seen", move || {
            csv(vec![
                ("what", texts(all, |own| Some(own.what.clone()))),
                ("def", texts(all, |own| Some(own.def.clone()))),
                ("degree", numbers(all, |own| own.degree.map(f64::from))),
                ("file", texts(all, |own| Some(own.spot.as_ref()?.file.clone()))),
                ("line", numbers(all, |own| Some(own.spot.as_ref()?.line? as f64))),
                ("why", texts(all, |own| Some(own.why.clone()))),
            ])
        })]
    }

    fn long_rows(&self) -> Vec<LongRow> {
        let row = |never: &Never| LongRow {
            name: Some(self.title()),
            value: Some(name(never)),
            kind: Some(never.what.clone()),
            remarks: Some(never.why.clone()),
            ..LongRow::default()
        };
        self.0.iter().map(row).collect()
    }
}
