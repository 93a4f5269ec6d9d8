//! How one pawn came about, in words.

use super::basics::Basics;
use super::character::Character;
use super::crowd::Crowd;
use super::person::{Held, Origin};
use super::skills::{Levels, Steps};
use crate::base::block::Block;

impl Basics {
    pub fn introduction(&self, row: usize) -> String {
        let gender = ["Male", "Female", "Without a gender"][self.genders[row] as usize];
        let attempt = match self.attempts[row] {
            1 => String::new(),
            kept => format!(
                " This is attempt {kept}: the earlier ones failed a test, and were thrown away."
            ),
        };
        format!("{gender}, aged {}.{attempt}", self.ages[row])
    }
}

impl Character {
    pub fn tell(&self, crowd: &Crowd, levels: &Levels, block: &mut Block) {
        let Some((row, steps)) = &levels.told else { return };
        let person = crowd.person(*row);
        let [childhood, adulthood] = person.stories.map(|story| &self.story_names.shown()[story]);
        let fixed =
            if crowd.has_fixed_pair[*row] { ", as one of the game's fixed characters" } else { "" };
        block.note(|_| {
            format!(
                "Xenotype: {}.",
                self.genomes.names.shown()[self.genomes.all[person.genome].xenotype]
            )
        });
        block.note(|_| format!("Childhood: {childhood}. Adulthood: {adulthood}{fixed}."));
        for &held in &person.traits {
            block.note(|_| self.tell_trait(held));
        }
        for (skill, (name, steps)) in self.skill_names.iter().zip(steps).enumerate() {
            let (stored, shown) = (levels.stored[skill][*row], levels.shown[skill][*row]);
            let ending = if crowd.disabled[*row] >> skill & 1 == 1 {
                ", but it is disabled".to_owned()
            } else if shown != stored {
                format!(", shown as {shown} with aptitudes")
            } else {
                String::new()
            };
            block.note(|_| format!("{name} {stored}{ending}: {}.", tell_steps(steps, stored)));
        }
    }

    fn tell_trait(&self, held: Held) -> String {
        let origin = match held.origin() {
            Origin::Forced => "forced by a backstory, the kind or the request",
            Origin::Rolled => "rolled",
            Origin::Lot => "from the entries of the race or an alien backstory",
            Origin::Gene => "from a gene",
            Origin::Scenario => "from the scenario",
        };
        let fate = match held {
            _ if held.is_removed() => ", and removed by the scenario",
            _ if held.is_suppressed() => ", and suppressed",
            _ => "",
        };
        format!("Trait: {}, {origin}{fate}.", self.traits.table.names.shown()[held.id()])
    }
}

fn tell_steps(steps: &Steps, stored: i8) -> String {
    let Steps { base, with_backstories, with_traits, with_age, squeezed } = *steps;
    let changes = [
        (base, with_backstories, "with backstories"),
        (with_backstories, with_traits, "with traits"),
        (with_traits, with_age, "with age"),
        (with_age, squeezed, "after the final curve"),
        (squeezed.clamp(0.0, 20.0).round_ties_even(), stored.into(), "with the kind's own levels"),
    ];
    let changes = changes.into_iter().filter(|(before, after, _)| (before - after).abs() >= 0.005);
    let short = |level: f64| crate::base::number::rounded((level * 100.0).round() / 100.0);
    changes.fold(format!("rolled {}", short(base)), |told, (_, level, why)| {
        format!("{told}, {} {why}", short(level))
    })
}
