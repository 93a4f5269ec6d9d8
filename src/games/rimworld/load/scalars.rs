//! Reading the fields that hold one value, and saying what is amiss with it.

use super::conform::{Fault, Read, Reader};
use super::log::quoted;
use super::schema::{Kind, SCHEMA};
use super::values::{self, Slip};
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

impl Reader<'_> {
    /// The text of an element that may hold nothing else. CDATA counts only as text.
    pub(super) fn text<'e>(&mut self, element: &'e Element, kind: Kind) -> Read<&'e str> {
        let name = &element.name;
        if let Some(inner) = element.children.first() {
            let cause = format!("<{name}> should hold only text, but has <{}> in it", inner.name);
            let fix = match kind {
                Kind::Text => "Write &lt; and &gt; for brackets that belong to the text.",
                _ => "Write the value by itself.",
            };
            return Err(Fault::of_value(inner, cause, fix));
        } else if element.is_cdata && kind != Kind::Text {
            let message = format!("<{name}> holds CDATA, which the game reads as zero here.");
            let problem = Problem::error(ProblemKind::BadValue, Cost::Field, message);
            self.report(problem.fix("Write the value by itself."), element);
            return Ok("");
        }
        Ok(&element.text)
    }

    pub(super) fn scalar(&mut self, element: &Element, kind: Kind) -> Read<String> {
        let text = match (self.text(element, kind)?, kind) {
            (text, Kind::Text) => return Ok(text.to_owned()),
            (class, Kind::Class) => {
                self.check_class_field(element, class);
                return Ok(class.to_owned());
            }
            ("", Kind::Flag) => "false",
            ("", _) => "0",
            (text, _) => text,
        };
        let (read, slip) =
            values::parse(kind, text).map_err(|wanted| unreadable(element, &wanted))?;
        if let Some(slip) = slip {
            let start =
                format!("The game reads {} in <{}> as {read}", quoted(text.trim()), element.name);
            let doubt =
                |why| Problem::warning(ProblemKind::BadValue, format!("{start}, since {why}."));
            let problem = match slip {
                Slip::Comma => {
                    doubt("a comma only groups digits").fix("Write decimals with a dot.")
                }
                Slip::Fraction => doubt("it wants a whole number").fix("Write a whole number."),
                Slip::NegativeWeight => {
                    let message =
                        format!("{start}, and logs an error whenever it picks by that weight.");
                    Problem::error(ProblemKind::BadValue, Cost::Nothing, message).fix("Write 0.")
                }
            };
            self.report(problem, element);
        }
        Ok(read)
    }

    /// One value of an enum is text. Several flags are entries.
    pub(super) fn choice(&mut self, element: &Element, name: &str) -> Read<Element> {
        let of = &SCHEMA.enums[name];
        let mut names = Vec::new();
        if of.is_flags && !element.children.is_empty() {
            for entry in self.entries(element, false) {
                names.extend(
                    of.parse(self.text(entry, Kind::Flag)?)
                        .map_err(|own| unreadable(entry, &own))?,
                );
            }
        } else {
            names = match self.text(element, Kind::Flag)? {
                "" => of.names_of(0),
                text => of.parse(text).map_err(|wanted| unreadable(element, &wanted))?,
            };
        }
        Ok(match &names[..] {
            [only] => element.bare(&element.name, only),
            _ => Element {
                children: names.iter().map(|name| element.bare("li", name)).collect(),
                ..element.bare(&element.name, "")
            },
        })
    }
}

fn unreadable(element: &Element, wanted: &str) -> Fault {
    let cause =
        format!("The game cannot read {} in <{}>", quoted(element.text.trim()), element.name);
    Fault::of_value(element, cause, format!("Write {wanted}."))
}
