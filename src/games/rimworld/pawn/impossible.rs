//! Why an observed pawn cannot have been generated. A reason that is not certain says so.

use super::character::Character;
use crate::base::block::ColumnId;
use crate::model::observed::{Ground, Objection};

impl Character {
    pub fn why_impossible(&self, row: &[Option<Vec<f64>>], age: Option<f64>) -> Vec<Objection> {
        let values = |column: ColumnId| row[column.0].iter().flatten().map(|&value| value as usize);
        let mut objections = Vec::new();
        let mut object =
            |column, ground, text: &str| objections.push(Objection::new(column, ground, text));
        let table = &self.traits.table;
        for (slot, what) in ["childhood", "adulthood"].into_iter().enumerate() {
            let Some((tables, story)) =
                self.backstories.as_ref().zip(values(self.stories[slot]).next())
            else {
                continue;
            };
            let is_grown = age.and_then(|age| tables.is_grown(age as usize));
            match (story, is_grown.filter(|_| slot == 1)) {
                (0, Some(true)) => {
                    object(what, Ground::Clash, "a pawn of its age is generated with an adulthood")
                }
                (1.., Some(false)) => {
                    object(what, Ground::Clash, "a pawn of its age has no adulthood")
                }
                (1.., _) if !tables.can_give(slot, story) => {
                    let name = &self.story_names.shown()[story];
                    if tables.doubtful.contains(&story) {
                        let text = format!(
                            "it is not known whether the fixed character with the {what} {name} \
                             can lead a faction"
                        );
                        object(what, Ground::Unverified, &text);
                    } else {
                        object(
                            what,
                            Ground::Never,
                            &format!("its kind and faction never get the {what} {name}"),
                        );
                    }
                }
                _ => {}
            }
        }

        let traits: Vec<usize> = values(self.trait_set).collect();
        if traits.len() > self.most_traits {
            let text =
                format!("it has {} traits, and the most is {}", traits.len(), self.most_traits);
            object("traits", Ground::Clash, &text);
        }
        let stories =
            values(self.stories[0]).zip(values(self.stories[1])).next().map(<[usize; 2]>::from);
        let is_rolled = |id: usize| {
            let by_genes = self.genomes.all.iter().any(|genome| genome.forced_traits.contains(&id));
            !by_genes && !self.traits.can_be_forced(id, stories)
        };
        for (index, &a) in traits.iter().enumerate() {
            for &b in traits[..index].iter().filter(|&&b| a != b && table.are_rivals(a, b)) {
                if (is_rolled(a) || is_rolled(b))
                    && [a, b].iter().all(|&id| {
                        !table.entries[id].is_sexuality && !self.traits.late.contains(&id)
                    })
                {
                    let [a, b] = [a, b].map(|id| &table.names.shown()[id]);
                    object("traits", Ground::Clash, &format!("the traits {b} and {a} conflict"));
                }
            }
        }
        objections
    }
}
