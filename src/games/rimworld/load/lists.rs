//! Reading a def's lists as the game does.

use super::conform::{Era, Fault, Read, Reader};
use super::log::quoted;
use super::schema::{Blank, Keyed, Kind, SCHEMA};
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

impl Reader<'_> {
    pub(super) fn list(&mut self, list: &Element, kind: Kind) -> Read<Element> {
        let keyed = match kind {
            Kind::Named(name) => SCHEMA.keyed.get(name),
            _ => None,
        };
        let mut read = list.bare(&list.name, "");
        for entry in self.entries(list, keyed.is_some() || kind == Kind::Any) {
            // On the plain name of a def, `MayRequire` only excuses one that matches nothing.
            if !matches!(kind, Kind::Reference(_)) && !self.active.allows_entry(entry) {
                continue;
            }
            let entry = match (keyed, kind) {
                (Some(keyed), _) => self.keyed_entry(entry, keyed, &list.name)?,
                (_, Kind::Named(name)) if let Some(chance) = self.chance_entry(entry, name) => {
                    chance?
                }
                _ => self.value(entry, kind, Cost::Entry)?,
            };
            if kind == Kind::Text && entry.text.trim() != entry.text {
                let message = format!(
                    "The game keeps the space in {}, so it matches no other.",
                    quoted(&entry.text)
                );
                let problem = Problem::warning(ProblemKind::BadValue, message);
                self.report(
                    problem.fix("Write the name with nothing between it and its tags."),
                    &entry,
                );
            }
            read.children.push(entry);
        }
        Ok(read)
    }

    /// The entries that the game looks at. In a plain list those are named `li`.
    pub(super) fn entries<'e>(
        &mut self,
        list: &'e Element,
        takes_any_name: bool,
    ) -> Vec<&'e Element> {
        let name = &list.name;
        let skipped = |what: String| {
            let message = format!("The game skips {what} in the list <{name}>.");
            Problem::error(ProblemKind::BadValue, Cost::Entry, message)
        };
        if !list.text.is_empty() {
            let text = list.text.trim();
            let fix = match takes_any_name {
                true => "Give each entry an element of its own.".to_owned(),
                false => format!("Write each entry as in <li>{}</li>.", first_word(text)),
            };
            self.report(skipped(format!("the bare text {}", quoted(text))).fix(fix), list);
        }
        let (entries, others): (Vec<_>, Vec<_>) =
            list.children.iter().partition(|entry| takes_any_name || entry.name == "li");
        for other in others {
            let problem = skipped(format!("<{}>", other.name));
            self.report(problem.fix("Make it an <li>, as each entry of this list must be."), other);
        }
        entries
    }

    /// An entry whose name is that of a def, as in `<Melee>4</Melee>`.
    fn keyed_entry(&mut self, entry: &Element, keyed: &Keyed, list: &str) -> Read<Element> {
        let is_li = entry.name == "li";
        let old_form = entry.field("key").zip(entry.field("value")).filter(|_| is_li);
        let (name, holder) = match old_form {
            Some((key, value)) if self.era == Era::BeforeKeyedLists => {
                (key.text.clone(), Some(value))
            }
            _ if keyed.blank == Blank::Loose && is_li => (entry.inner_text(), None),
            _ if keyed.blank == Blank::Loose && !entry.children.is_empty() => {
                (entry.name.clone(), entry.field("degree").or(entry.field("count")))
            }
            _ if !entry.children.is_empty()
                || (is_li && entry.text.trim().parse::<f64>().is_err()) =>
            {
                return Err(wrong_form(entry, keyed, list));
            }
            _ => (entry.name.clone(), Some(entry)),
        };
        let value = match (holder.filter(|holder| !holder.text.is_empty()), keyed.blank) {
            (Some(holder), _) => self.scalar(holder, keyed.value)?,
            (None, Blank::Drops) => {
                let cause = format!("<{name}> in <{list}> has no value");
                return Err(Fault::of_value(
                    entry,
                    cause,
                    format!("Write one, as in <{name}>1</{name}>."),
                ));
            }
            (None, Blank::Zero) => "0".to_owned(),
            (None, Blank::Stays | Blank::Loose) => String::new(),
        };
        if is_li && keyed.blank == Blank::Loose && !entry.children.is_empty() {
            let message = format!(
                "The game runs this entry's text together as {}, which names no {}.",
                quoted(&name),
                keyed.key
            );
            let problem = Problem::error(ProblemKind::UnknownName, Cost::Entry, message);
            // With only a name in it, the text is still that name.
            if entry.children.len() > 1 {
                self.report(problem.fix(wrong_form(entry, keyed, list).fix), entry);
                return Ok(entry.bare(&name, &value));
            }
        }
        self.refer(keyed.key, &name, entry, Cost::Entry);
        Ok(Element { place: holder.unwrap_or(entry).place.clone(), ..entry.bare(&name, &value) })
    }
}

fn wrong_form(entry: &Element, keyed: &Keyed, list: &str) -> Fault {
    let text = |index: usize| entry.children.get(index).map(|own| first_word(own.text.trim()));
    let (name, value) = match entry.name.as_str() {
        "li" => (text(0).unwrap_or(first_word(entry.text.trim())), text(1)),
        name => (name, text(0)),
    };
    let name = if name.is_empty() { "Name" } else { name };
    let value = value.unwrap_or(if keyed.key == "TraitDef" { "0" } else { "1" });
    let cause = format!("An entry of <{list}> is in a form that cannot be read");
    Fault::of_value(entry, cause, format!("Write <{name}>{value}</{name}>."))
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| c == ',' || c.is_whitespace()).next().unwrap_or_default()
}
