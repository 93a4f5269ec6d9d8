//! The levels that needs start at.

use super::request::PawnRequest;
use super::rules::Share;
use crate::base::block::{Block, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::simd::update_with;
use crate::random::{BlockId, Decision, unit};

pub struct Needs(Vec<(ColumnId, Decision, Bounds)>);

impl Needs {
    pub fn new(subject: &PawnRequest, columns: &mut Columns) -> Self {
        let rules = &subject.rules.needs;
        let mut levels = vec![
            ("food", if subject.is_humanlike() { rules.food } else { rules.animal_food }),
            ("rest", rules.rest),
        ];
        if subject.is_newborn() {
            let food = Share((rules.newborn_food.0 * appetite(subject)).min(1.0));
            levels = vec![("food", [food; 2]), ("rest", [rules.newborn_rest; 2])];
        }
        if subject.is_humanlike() {
            levels.extend([("recreation", rules.recreation), ("outdoors", rules.outdoors)]);
            levels.extend(["mood", "beauty", "comfort"].map(|need| (need, rules.others)));
        } else if subject.is_mechanoid() {
            levels.clear();
        }

        columns.label_family("need", "Starting level of the need, where 1 is full");
        let declare = |(need, [low, high]): (&str, [Share; 2])| {
            // The game's reversed range gives its first end.
            let level = Bounds::new(low.0, high.0.max(low.0));
            let column = columns.real(
                &format!("need.{need}"),
                &format!("Starting {need}, where 1 is full"),
                level,
            );
            (column, Decision::named("need").of(need), level)
        };
        Self(levels.into_iter().map(declare).collect())
    }

    pub fn write(&self, id: BlockId, block: &mut Block) {
        for &(column, decision, level) in &self.0 {
            if let Some(out) = block.real(column) {
                let words = id.key(decision, 0).words();
                update_with(out, &words, move |_, word| {
                    level.clamp(level.low + unit(word) * level.width())
                });
            }
        }
    }
}

/// The food level at which a race wants to eat, over that of an omnivore.
fn appetite(subject: &PawnRequest) -> f64 {
    let eats = |diet: &str| subject.race.food_type.iter().any(|food| food.contains(diet));
    if eats("Omnivore") || eats("Carnivore") {
        1.0
    } else if eats("Vegetarian") || eats("Dendrovore") {
        subject.rules.needs.herbivore_appetite.0
    } else if eats("Ovivore") {
        subject.rules.needs.ovivore_appetite.0
    } else {
        1.0
    }
}
