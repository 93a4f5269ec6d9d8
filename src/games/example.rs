//! `example.chest`: the model that `docs/internals.md` adds. It is built only for its tests.

use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::model::catalogue::NoFigures;
use crate::model::control::control;
use crate::model::figure::{chance, figures};
use crate::model::request::{key, whole};
use crate::model::rowwise::{Number, Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::random::Decision;
use crate::scenario::RuleSet;

pub const DEFINITION: Definition = Definition {
    name: "example.chest",
    label: "Chests",
    about: "The gems in a chest",
    is_custom: false,
    samples_are: "chests",
    budget: 100_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[key("slots", "3", &[whole(1, 20).per_sample()], "How many things it holds")],
    controls: &[control("slots", "Slots in the chest")],
    example: "[measures]\nGems = \"mean(gems)\"\n",
    records: Vec::new,
    build,
};

figures! {
    Rules {
        /// The chance that one slot holds a gem.
        gem_chance: f64 as "chance",
    }
}

const SLOTS: Decision = Decision::named("slots");

fn build(inputs: &mut Inputs) -> Result<Built> {
    inputs.read_no_files("An Example Game");
    let (_, rules) = inputs.overrides.apply(&NoFigures {}, Rules { gem_chance: 0.25 })?;
    let mut numbers = Numbers::default();
    let slots = numbers.read(&mut inputs.request, "slots")?;
    let mut columns = Columns::default();
    let gems = columns.whole("gems", "Gems", Bounds::new(0, slots.bounds.high));
    let model = numbers.playing(Chest { rules, slots, gems }, &columns);
    Ok(Built::new(model, columns, vec![chart("gems", None, None)]))
}

struct Chest {
    rules: Rules,
    slots: Number,
    gems: ColumnId,
}

impl Simulation for Chest {
    type Memory = ();

    fn play(&self, sample: &mut Sample, (): &mut ()) {
        let mut rolls = sample.stream(SLOTS);
        let slots = sample.get(self.slots) as u32;
        let gems = (0..slots).filter(|_| rolls.chance(self.rules.gem_chance)).count();
        sample.note(|| format!("{gems} of its {slots} slots hold a gem."));
        sample.put(self.gems, gems as f64);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::block::{BLOCK, Block, Type, Values};
    use crate::model::GameLoader;
    use crate::random::BlockId;
    use crate::scenario::Scenario;

    #[test]
    fn the_manual_shows_this_model() {
        let source = include_str!("example.rs");
        let start = source.find("pub const DEFINITION").unwrap();
        let end = source.find("\n#[cfg(test)]").unwrap();
        assert!(include_str!("../../docs/internals.md").contains(&source[start..end]));
    }

    #[test]
    fn the_gems_are_binomial() {
        let toml = "model = 'example.chest'\nrequest.slots = 20\nset.gem_chance = 0.5";
        let setup = Scenario::from_toml(toml).unwrap().setup;
        let built = DEFINITION.prepare(&setup, &GameLoader::default()).unwrap().built;
        let mut block = Block { columns: vec![Values::zeroed(&Type::Whole)], ..Block::default() };
        built.model.generator().fill(BlockId::default(), &mut block).unwrap();
        let gems = |row| block.columns[0].json(&Type::Whole, row).as_f64();
        let mean = (0..BLOCK).filter_map(gems).sum::<f64>() / BLOCK as f64;
        let standard_error = (20.0 * 0.5 * 0.5 / BLOCK as f64).sqrt();
        assert!((mean - 10.0).abs() < 5.0 * standard_error, "{mean}");
    }
}
