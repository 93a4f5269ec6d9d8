//! The forms that Humanoid Alien Races adds to defs, rewritten as plain records.

use super::classes::{Type, is_alien};
use super::conform::{Read, Reader};
use super::schema::{Kind, Record, SCHEMA};
use crate::games::rimworld::alien::UNAPPLIED;
use crate::model::problem::{Problem, ProblemKind};
use crate::xml::Element;

const INFO: &str = "AlienRace.Info";

impl Reader<'_> {
    /// Our records cannot see a def's class, so one of this mod's gets a field that tells it.
    pub(super) fn mark_alien(&mut self, def: &mut Element, of: Type) -> Read<()> {
        let mark = def.bare("isAlien", "true");
        match (of.table, is_alien(of.record.name)) {
            ("BackstoryDef", true) => def.children.push(mark),
            ("ThingDef", true) => {
                let settings = def.children.iter().position(|own| own.name == "alienRace");
                let blank = def.bare("alienRace", "");
                let mut settings = settings.map_or(blank, |at| def.children.remove(at));
                settings.children.push(mark);
                def.children.push(settings);
            }
            ("PawnKindDef", _) => {
                let extensions = def.field("modExtensions").map_or(&[][..], |own| &own.children);
                if let Some(info) = extensions.iter().find(|own| own.is_marked("Class", INFO)) {
                    let mut info = self.record(info, &SCHEMA.records[INFO], false)?;
                    info.children.push(mark);
                    def.children.push(Element { name: "alienInfo".to_owned(), ..info });
                }
            }
            ("RaceSettings", true) if def.field("pawnKindSettings").is_some() => {
                let message =
                    "<pawnKindSettings> swaps kinds for others in play, which is not applied.";
                self.report(Problem::note(message), def);
            }
            _ => {}
        }
        Ok(())
    }

    /// An entry with a chance, if `record` is one. It may be a bare name, and a trait's degree is an
    /// attribute of the name.
    pub(super) fn chance_entry(&mut self, entry: &Element, record: &str) -> Option<Read<Element>> {
        let record = SCHEMA.records.get(record).filter(|own| own.fields.contains_key("entry"))?;
        let mut spelt_out = entry.clone();
        if entry.children.is_empty() {
            spelt_out.text.clear();
            spelt_out.children.push(Element { name: "defName".to_owned(), ..entry.clone() });
        }
        let name = spelt_out.field("defName").or(spelt_out.field("entry"));
        let degree = name.and_then(|name| Some(name.bare("degree", name.attribute("Degree")?)));
        Some(self.record(&spelt_out, record, false).and_then(|mut read| {
            if let Some(degree) = degree {
                read.children.push(degree.bare("degree", &self.scalar(&degree, Kind::Whole)?));
            }
            Ok(read)
        }))
    }

    pub(super) fn note_unapplied(&mut self, field: &Element, record: &Record) {
        let name = field.name.as_str();
        if is_alien(record.name) && UNAPPLIED.contains(&name) && !field.inner_text().is_empty() {
            let message = format!("<{name}>, a field of Humanoid Alien Races, is not applied.");
            self.report(Problem::note(message), field);
        }
    }

    /// Of a record whose fields are not all listed, only a near miss can be doubted.
    pub(super) fn note_unlisted(&mut self, field: &Element, record: &Record) {
        const LEAST_LETTERS: usize = 10;
        let name = field.name.as_str();
        if !is_alien(record.name) || name.len() < LEAST_LETTERS {
            return;
        }
        if let Some(meant) = record.public_fields().find(|own| strsim::osa_distance(own, name) == 1)
        {
            let message = format!("<{name}> was not read, and is one letter from <{meant}>.");
            let problem = Problem::warning(ProblemKind::UnknownField, message);
            self.report(problem.fix(format!("Write <{meant}>, if that was meant.")), field);
        }
    }
}
