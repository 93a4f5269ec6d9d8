//! Which table a def goes into, if the game has its class at all.

use super::Builder;
use crate::base::error::Result;
use crate::base::names::nearest;
use crate::games::rimworld::load::Node;
use crate::games::rimworld::load::classes::{Type, bears_out, class_of, hinted_type};
use crate::games::rimworld::load::conform::Era;
use crate::games::rimworld::load::schema::SCHEMA;
use crate::model::problem::{Cost, Problem, ProblemKind};
use crate::xml::Element;

impl<'a> Builder<'a, '_> {
    pub(super) fn weigh_class(&mut self, node: &'a Node) -> Result<()> {
        let class = class_of(&node.element);
        if !self.log.spots.is_in_mod(&node.element.place) {
            self.learnt_types.insert(class);
        } else if let Some(hinted) = hinted_type(&node.element)
            && bears_out(hinted, &self.parents.line(node)?.0)
        {
            self.borne_out.insert(class);
        }
        Ok(())
    }

    /// `None` for a def that the game drops, for want of its class.
    pub(super) fn type_of(&mut self, def: &'a Element) -> Option<Type<'a>> {
        let class = class_of(def);
        let is_wrapper = def.field("defName").is_none()
            && def.children.iter().any(|child| child.field("defName").is_some());
        let found = match self.setting.classes.type_of(class) {
            _ if self.learnt_types.contains(class) => return Some(Type::new(class, false)),
            Some(of) if !of.is_of_mod => return Some(of),
            // Code seldom has a class with no namespace, and hardly one that is so near the game's.
            found => found.filter(|_| class.contains('.') || !(is_wrapper || is_slip(class))),
        };
        match (found, hinted_type(def)) {
            (None, hinted) => {
                self.drop_for_class(def, hinted, is_wrapper);
                None
            }
            (Some(_), Some(hinted)) => {
                let is_borne_out = self.borne_out.contains(class);
                if self.noted_classes.insert(class) {
                    let reading = match is_borne_out {
                        true => format!("It has the fields of a {hinted}, and is read as one"),
                        false => {
                            format!("It lacks the fields of a {hinted}, and is not read as one")
                        }
                    };
                    let message = format!("{class} belongs to a mod's code. {reading}.");
                    self.log.add(Problem::note(message), &def.place);
                }
                if is_borne_out { Some(Type::new(hinted, true)) } else { found }
            }
            (Some(_), None) => found,
        }
    }

    fn drop_for_class(&mut self, def: &Element, hinted: Option<&str>, is_wrapper: bool) {
        let class = class_of(def);
        let meant = nearest(class, SCHEMA.def_types()).filter(|_| !class.contains('.'));
        let fix = match meant {
            _ if is_wrapper => format!("Move the defs out of <{class}>, directly into <Defs>."),
            Some(meant) => format!("The nearest type is {meant}."),
            None => self.setting.classes.fix_for(class),
        };
        let name = def.field_text("defName").unwrap_or_default();
        if let Some(table) = hinted.or(meant).filter(|_| !name.is_empty()) {
            self.written.note_dropped(table, name, def.place.clone());
        }
        // Another version of the game has other types.
        if self.setting.era == Era::Known || class.contains('.') {
            let message =
                format!("{class} is no type of def that is loaded, so the game drops the def.");
            let problem = Problem::error(ProblemKind::UnknownType, Cost::Def, message);
            self.log.add(problem.fix(fix).about(name), &def.place);
        }
    }
}

fn is_slip(class: &str) -> bool {
    SCHEMA.def_types().any(|own| strsim::osa_distance(own, class) == 1)
}
