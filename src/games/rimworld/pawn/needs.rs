//! The levels that needs start at.

use super::request::PawnRequest;
use super::rules::Share;
use crate::base::block::{Block, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::simd::update_with;
use crate::random::{BlockId, Decision, unit};

pub struct Needs(Vec<(ColumnId, Decision, Bounds)>);

impl Needs {
    pub fn new(pawn_request: &PawnRequest, columns: &mut Columns) -> Self {
        let rules = &pawn_request.rules.needs;
        let mut levels = vec![
            ("food", if pawn_request.is_humanlike() { rules.food } else { rules.animal_food }),
            ("rest", rules.rest),
        ];
        if pawn_request.is_newborn() {
            let food = Share((rules.newborn_food.0 * appetite(pawn_request)).min(1.0));
            levels = vec![("food", [food; 2]), ("rest", [rules.newborn_rest; 2])];
        }
        if pawn_request.is_humanlike() {
            levels.extend([("recreation", rules.recreation), ("outdoors", rules.outdoors)]);
            levels.extend(["mood", "beauty", "comfort"].map(|need| (need, rules.others)));
        } else if pawn_request.is_mechanoid() {
            levels.clear();
        }

        columns.label_family("need", "Starting level of the need, where 1 is full");
        let declare = |(need, [low, high]): (&str, [Share; 2])| {
            // In the game, a reversed range gives its first end.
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

/// The food level at which a race wants to eat, relative to that of an omnivore.
fn appetite(pawn_request: &PawnRequest) -> f64 {
    let eats = |diet: &str| pawn_request.race.food_type.iter().any(|food| food.contains(diet));
    if eats("Omnivore") || eats("Carnivore") {
        1.0
    } else if eats("Vegetarian") || eats("Dendrovore") {
        pawn_request.rules.needs.herbivore_appetite.0
    } else if eats("Ovivore") {
        pawn_request.rules.needs.ovivore_appetite.0
    } else {
        1.0
    }
}
