//! The traits that no pawn of a request can roll, whatever its age and backstories.

use super::table::{Entry, GAY, TraitTable};
use crate::games::rimworld::pawn::request::PawnRequest;

#[derive(Clone, Copy, PartialEq)]
pub enum Ban {
    /// The kind or the request rules out every degree, so a backstory cannot force it either.
    Whole,
    Degree,
    /// With Biotech a sexuality comes only from its own roll.
    Sexuality,
    Gay,
    DisablesWork,
    Hostile,
}

impl Ban {
    pub fn clause(self) -> &'static str {
        match self {
            Self::Whole => "the kind disallows it",
            Self::Degree => "the kind disallows this degree",
            Self::Sexuality => "with Biotech only the first degree of a sexuality is given",
            Self::Gay => "the request forbids it",
            Self::DisablesWork => "it disables work that the kind requires",
            Self::Hostile => "it is not allowed on hostile pawns",
        }
    }
}

/// What the request itself says about traits.
pub struct Bans<'a> {
    pub prohibited: &'a [usize],
    pub allows_gay: bool,
    pub is_hostile: bool,
}

impl Bans<'_> {
    pub fn each(&self, pawn_request: &PawnRequest, table: &TraitTable) -> Vec<Option<Ban>> {
        let PawnRequest { defs, kind, .. } = pawn_request;
        let ban = |entry: &Entry| {
            let (name, def) = defs.traits.get_index(entry.def).expect("the def is in its table");
            let lists =
                |degree| kind.disallowed_traits_with_degree.all_for(name).any(|d| d == degree);
            let is_prohibited =
                self.prohibited.iter().any(|&id| table.entries[id].def == entry.def);
            let tests = [
                (Ban::Whole, is_prohibited || kind.disallowed_traits.contains(name) || lists(None)),
                (Ban::Degree, lists(Some(entry.degree))),
                (Ban::Sexuality, entry.is_sexuality && pawn_request.has_biotech),
                (Ban::Gay, name == GAY && !self.allows_gay),
                (Ban::DisablesWork, def.disabled_work_tags.meets(kind.required_work_tags)),
                (Ban::Hostile, self.is_hostile && !def.allow_on_hostile_spawn),
            ];
            tests.into_iter().find(|(_, holds)| *holds).map(|(ban, _)| ban)
        };
        table.entries.iter().map(ban).collect()
    }
}
