//! The sets of genes that a race of Humanoid Alien Races can be born with, and their chances.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use indexmap::IndexMap;

use super::gene_order::bears_on_pawns;
use super::lots::Lot;
use super::request::PawnRequest;
use crate::games::rimworld::alien::Chance;
use crate::games::rimworld::defs::Gene;
use crate::model::Inputs;

/// Each set needs a genome for every xenotype.
const MOST_SETS: usize = 1_024;

/// Sets of positions among the genes, each with its chance for each gender.
pub type Sets = BTreeMap<BTreeSet<usize>, [f64; 3]>;

/// Genes that cannot change a pawn are left out. For most races that leaves only the empty set.
pub fn sets(
    pawn_request: &PawnRequest,
    genes: &IndexMap<String, Gene>,
    inputs: &mut Inputs,
) -> Sets {
    let mut sets = only(None);
    let Some(race) = pawn_request.alien.filter(|_| pawn_request.has_biotech) else { return sets };
    let telling = genes.values().filter(|gene| bears_on_pawns(gene));
    let tags: HashSet<&String> = telling.flat_map(|gene| &gene.exclusion_tags).collect();
    let find = |entry: &Chance| {
        let (index, _, gene) = genes.get_full(&entry.def_name)?;
        let can_override = gene.exclusion_tags.iter().any(|tag| tags.contains(tag));
        (bears_on_pawns(gene) || can_override).then_some(index)
    };
    let mut left_out = 0;
    for lot in Lot::all(&race.race_genes, &find) {
        match outcomes(&lot).and_then(|own| both(&sets, &own)) {
            Some(joined) => sets = joined,
            None => left_out += 1,
        }
    }
    if left_out > 0 {
        inputs.warnings.add(format!(
            "The <raceGenes> of {} can be combined in more than the limit of {MOST_SETS} ways, so \
             {left_out} of their entries were not applied.",
            pawn_request.kind.race
        ));
    }
    sets
}

fn only(gene: Option<usize>) -> Sets {
    Sets::from([(gene.into_iter().collect(), [1.0; 3])])
}

/// Adds `sets` to `sum`, with their chances multiplied by `factors`.
fn add(sum: &mut Sets, sets: Sets, factors: [f64; 3]) {
    for (set, chances) in sets {
        let chances = [0, 1, 2].map(|gender| chances[gender] * factors[gender]);
        if chances != [0.0; 3] {
            sum.entry(set)
                .or_default()
                .iter_mut()
                .zip(chances)
                .for_each(|(own, more)| *own += more);
        }
    }
}

/// What two independent draws give between them, unless that is too many sets.
fn both(first: &Sets, second: &Sets) -> Option<Sets> {
    let mut joined = Sets::new();
    for (one, &factors) in first {
        for (other, &chances) in second {
            add(&mut joined, Sets::from([(one | other, chances)]), factors);
        }
        if joined.len() > MOST_SETS {
            return None;
        }
    }
    Some(joined)
}

fn outcomes(lot: &Lot<usize>) -> Option<Sets> {
    // The options are passed in order, and each is taken with the chance `wanted / left`. That
    // makes every choice of `count` of them equally likely.
    let mut by_wanted = vec![Sets::new(); lot.count];
    by_wanted.push(only(lot.prize));
    for (option, left) in lot.options.iter().zip((1..=lot.options.len()).rev()) {
        let own = outcomes(option)?;
        for wanted in 1..=lot.count {
            let taken = wanted as f64 / left as f64;
            let before = std::mem::take(&mut by_wanted[wanted]);
            add(&mut by_wanted[wanted - 1], both(&before, &own)?, [taken; 3]);
            add(&mut by_wanted[wanted], before, [1.0 - taken; 3]);
        }
    }
    let mut sets = Sets::new();
    add(&mut sets, by_wanted.swap_remove(0), lot.chances);
    add(&mut sets, only(None), lot.chances.map(|chance| 1.0 - chance));
    Some(sets)
}
