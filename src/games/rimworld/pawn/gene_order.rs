//! Which of a pawn's genes override which.

use std::cmp::Ordering;

use crate::games::rimworld::defs::{Defs, Gene};

/// How a pawn carries a gene. The class that overrides the other comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Xenogene,
    Germline,
}

#[derive(Clone, Copy)]
pub struct Carried<'a> {
    pub name: &'a str,
    pub gene: &'a Gene,
    pub class: Class,
}

/// One pawn's genes.
pub struct GeneSet<'a> {
    carried: Vec<Carried<'a>>,
    /// For each gene in `carried`, whether another overrides it.
    is_overridden: Vec<bool>,
    /// The pairs of rivals that nothing in the defs puts in order. In each, the gene that was taken
    /// to win comes first.
    guesses: Vec<[usize; 2]>,
}

impl<'a> GeneSet<'a> {
    pub fn new(defs: &Defs, genes: impl Iterator<Item = Carried<'a>>) -> Self {
        let mut carried: Vec<Carried> = Vec::new();
        for gene in genes {
            match carried.iter_mut().find(|other| other.name == gene.name) {
                Some(same) => same.class = same.class.min(gene.class),
                None => carried.push(gene),
            }
        }
        let mut is_overridden = vec![false; carried.len()];
        let mut guesses = Vec::new();
        // Each pair is settled by itself, so a gene that loses to one rival still beats another.
        for (second, b) in carried.iter().enumerate() {
            for (first, a) in carried[..second].iter().enumerate() {
                if !a.gene.exclusion_tags.iter().any(|tag| b.gene.exclusion_tags.contains(tag)) {
                    continue;
                }
                match precedence(defs, a, b) {
                    Ordering::Less => is_overridden[second] = true,
                    Ordering::Greater => is_overridden[first] = true,
                    Ordering::Equal => {
                        is_overridden[second] = true;
                        guesses.push([first, second]);
                    }
                }
            }
        }
        Self { carried, is_overridden, guesses }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Gene> {
        self.carried.iter().map(|carried| carried.gene)
    }

    /// The genes that are not overridden.
    pub fn working(&self) -> impl Iterator<Item = Carried<'a>> {
        let each = self.carried.iter().zip(&self.is_overridden);
        each.filter(|(_, lost)| !**lost).map(|(gene, _)| *gene)
    }

    /// A warning for each guess that can change a pawn.
    pub fn doubts(&self) -> impl Iterator<Item = String> {
        let pairs = self.guesses.iter().map(|pair| pair.map(|index| self.carried[index]));
        pairs.filter(|pair| pair.iter().any(|one| bears_on_pawns(one.gene))).map(|[won, lost]| {
            format!(
                "Unverified: which of the genes {0} and {1} overrides the other, since the \
                 defs that were read do not put them in order. Here it is {0}, which is \
                 listed first.",
                won.name, lost.name
            )
        })
    }
}

/// Which of two rival genes overrides the other: `Less` if `a` does, and `Equal` if the defs do not
/// tell.
fn precedence(defs: &Defs, a: &Carried, b: &Carried) -> Ordering {
    a.class
        .cmp(&b.class)
        .then_with(|| display_order(defs, a.gene, b.gene).unwrap_or(Ordering::Equal))
}

fn display_order(defs: &Defs, a: &Gene, b: &Gene) -> Option<Ordering> {
    let priority = |gene: &Gene| {
        Some(defs.gene_categories.get(&gene.display_category)?.display_priority_in_xenotype)
    };
    if a.random_chosen || b.random_chosen {
        None
    } else if a.display_category == b.display_category {
        a.display_order_in_category.partial_cmp(&b.display_order_in_category)
    } else {
        priority(b)?.partial_cmp(&priority(a)?)
    }
}

/// Whether a gene changes anything that is modelled. Most change only such things as looks.
pub fn bears_on_pawns(gene: &Gene) -> bool {
    gene.passion_mod.is_some()
        || gene.disabled_work_tags.0 != 0
        || !gene.aptitudes.0.is_empty()
        || !gene.forced_traits.0.is_empty()
        || !gene.suppressed_traits.0.is_empty()
}
