//! A family of columns in a table, such as `kind.*`, with a line for the mean of each.

use indexmap::IndexMap;

use super::{Level, LevelKind, Line};
use crate::base::block::Columns;
use crate::base::error::Result;
use crate::base::labels::{in_words, told_apart};
use crate::base::source::Text;
use crate::findings::Heading;
use crate::study::table::Subject;

impl Level {
    /// `prefix` is that of the family's columns. It has those that any case lists.
    pub(super) fn of_family(prefix: &Text, cases: &[&Columns]) -> Result<Self> {
        let (mut found, mut lines) = (None, IndexMap::new());
        for columns in cases {
            let (label, members) = match columns.family(prefix) {
                Ok(family) => family,
                Err(error) => {
                    found.get_or_insert(Err(error));
                    continue;
                }
            };
            for (member, name) in members {
                let column = &columns[columns.find(&prefix.with(name.clone()))?];
                if !column.ty.is_number() {
                    let error =
                        prefix.error(format!("`{name}` is not a number, so it has no mean"));
                    return Err(error.help("name one of the family's columns"));
                }
                let known = columns.members.position(&member).map(|own| columns.members.label(own));
                let heading = Heading {
                    label: known.unwrap_or_else(|| in_words(&member)),
                    name: member,
                    number: None,
                };
                let measure = Some(prefix.with(format!("mean({name})")));
                let subject = Subject { conditions: Vec::new(), measure };
                lines.entry(name).or_insert(Line { subject, ..Line::of(heading) });
            }
            found = Some(Ok(label));
        }
        let label = found.unwrap_or_else(|| Err(prefix.error("no case has this family")))?;
        // Two cases may each have a member that goes by one label.
        let mut lines: Vec<Line> = lines.into_values().collect();
        let (names, labels): (Vec<_>, Vec<_>) = lines
            .iter()
            .map(|line| (line.headings[0].name.clone(), line.headings[0].label.clone()))
            .unzip();
        for (line, label) in lines.iter_mut().zip(told_apart(&names, &labels)) {
            line.headings[0].label = label;
        }
        Ok(Self { label, text: prefix.clone(), kind: LevelKind::Family, lines })
    }
}
