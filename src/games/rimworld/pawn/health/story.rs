//! How one pawn's health came about, in words.

use super::Health;
use super::record::{Held, Record, Source};
use crate::base::number::{percent, rounded};

impl Health {
    pub fn tell(&self, record: &Record) -> Vec<String> {
        let mut lines = Vec::new();
        match record.wipes {
            0 => {}
            1 => lines
                .push("Its first health roll downed it, so health was rolled again.".to_owned()),
            wipes if wipes == self.most_rolls => {
                lines.push(format!(
                    "All {wipes} health rolls downed it, so it goes on without any."
                ));
            }
            wipes => {
                lines.push(format!("Its first {wipes} health rolls downed it, and were wiped."))
            }
        }
        lines.extend(
            record.hediffs.iter().map(|held| format!("Health: {}.", self.tell_hediff(held))),
        );
        if record.hediffs.is_empty() {
            lines.push("Health: no scar, condition, implant or addiction came up.".to_owned());
        }
        if record.pain > 0.0 {
            lines.push(format!("Pain: {} in all.", in_percent(record.pain)));
        }
        for gift in &self.steps.forced.hidden {
            let (name, chance) = (self.label(gift.hediff), percent(gift.chance.min(1.0)));
            lines.push(format!(
                "As it arrives, the scenario adds {name} with a chance of {chance}."
            ));
        }
        lines
    }

    fn label(&self, hediff: usize) -> &str {
        let (name, own) =
            self.steps.anatomy.hediffs.get_index(hediff).expect("it was found by name");
        if own.def.label.is_empty() { name } else { &own.def.label }
    }

    fn tell_hediff(&self, held: &Held) -> String {
        let name = held.hediff.map_or("an injury", |own| self.label(own));
        let part = held.part.map(|part| self.steps.anatomy.body.parts[part].label.as_str());
        let place = part.map_or_else(String::new, |part| format!(" ({part})"));
        let told = match held.source {
            Source::Loss => format!("a lost part{place}"),
            Source::Scar => {
                format!("a scar of severity {}{place}, from an old {name}", held.severity)
            }
            Source::Birthday(age) => format!("{name}{place}, since the age of {age}"),
            Source::Implant => format!("{name}{place}, fitted from the kind's implants"),
            Source::DrugDamage | Source::DrugEffect => format!("{name}{place}, from an addiction"),
            Source::Kind => format!("{name}{place}, from the kind"),
            Source::Xenotype => format!("{name}, from the xenotype"),
            Source::Scenario => format!("{name}{place}, from the scenario"),
            Source::Addiction(_) | Source::Tolerance(_) | Source::Pregnancy | Source::Sterility => {
                name.to_owned()
            }
        };
        if held.pain > 0.0 { format!("{told}, with {} pain", in_percent(held.pain)) } else { told }
    }
}

fn in_percent(share: f64) -> String {
    format!("{}%", rounded((share * 1e3).round() / 10.0))
}
