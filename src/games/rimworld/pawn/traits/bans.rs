//! The traits that no pawn of a request can roll, whatever its age and backstories.

use super::alien::Lots;
use super::table::{Entry, GAY, TraitTable};
use crate::games::rimworld::pawn::request::PawnRequest;

#[derive(Clone, Copy, PartialEq)]
pub enum Ban {
    /// The race refuses it, whatever its source.
    Race,
    /// The kind or the request rules out every degree, so a backstory cannot force it either.
    Whole,
    Degree,
    Gay,
    DisablesWork,
    Hostile,
    /// The race always disallows its degree 0, which is the one that is tested before a roll.
    Unpooled,
    /// With Biotech a sexuality comes only from its own roll. This one holds only if no other does.
    Sexuality,
}

impl Ban {
    pub fn clause(self) -> &'static str {
        match self {
            Self::Race => "it is reserved for other races, or kept from this one",
            Self::Unpooled => "the race disallows it",
            Self::Whole => "the kind disallows it",
            Self::Degree => "the kind disallows this degree",
            Self::Sexuality => "with Biotech only the first degree of a sexuality is given",
            Self::Gay => "the request forbids it",
            Self::DisablesWork => "it disables work that the kind requires",
            Self::Hostile => "it is not allowed on hostile pawns",
        }
    }
}

/// What the request and the race say about traits.
pub struct Bans<'a> {
    pub prohibited: &'a [usize],
    pub allows_gay: bool,
    pub is_hostile: bool,
    pub lots: &'a Lots,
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
                (Ban::Race, !pawn_request.restrictions.allow_trait(name)),
                (Ban::Whole, is_prohibited || kind.disallowed_traits.contains(name) || lists(None)),
                (Ban::Degree, lists(Some(entry.degree))),
                (Ban::Gay, name == GAY && !self.allows_gay),
                (Ban::DisablesWork, def.disabled_work_tags.meets(kind.required_work_tags)),
                (Ban::Hostile, self.is_hostile && !def.allow_on_hostile_spawn),
                (Ban::Unpooled, self.lots.always_refuse([0; 2], entry.def, 0)),
                (Ban::Sexuality, entry.is_sexuality && pawn_request.has_biotech),
            ];
            tests.into_iter().find(|(_, holds)| *holds).map(|(ban, _)| ban)
        };
        table.entries.iter().map(ban).collect()
    }
}
