//! The game's fixed characters, whose childhood and adulthood come together.

use crate::games::rimworld::alien::{BioGender, PawnBio};
use crate::games::rimworld::defs::{Filter, Gender};
use crate::games::rimworld::pawn::request::PawnRequest;

pub struct Pair {
    pub halves: [usize; 2],
    gender: Option<Gender>,
    can_lead: bool,
    /// Whether it can lead is not known. It is sampled as if it could not.
    is_unmarked: bool,
    pub is_rare: bool,
}

impl Pair {
    /// Those that the race may have, and whose backstories are both among the defs.
    pub fn all(pawn_request: &PawnRequest) -> Vec<Self> {
        let PawnRequest { defs, kind, alien, .. } = pawn_request;
        let stories = &defs.backstories;
        let takes_humans = alien.is_none_or(|race| race.allow_human_bios)
            && kind.alien_info.as_ref().is_none_or(|info| info.allow_human_bios);
        let pair = |line: &str| {
            let words: Vec<&str> = line.split(' ').collect();
            let marked = |mark| words[2..].contains(&mark);
            Some(Self {
                halves: [stories.get_index_of(words[0])?, stories.get_index_of(words[1])?],
                gender: [("male", Gender::Male), ("female", Gender::Female)]
                    .into_iter()
                    .find(|(word, _)| marked(word))
                    .map(|(_, gender)| gender),
                can_lead: marked("king"),
                is_unmarked: marked("unmarked"),
                is_rare: marked("rare"),
            })
        };
        let of_mod = |bio: &PawnBio| {
            Some(Self {
                halves: [
                    stories.get_index_of(&bio.childhood)?,
                    stories.get_index_of(&bio.adulthood)?,
                ],
                gender: match bio.gender {
                    BioGender::Male => Some(Gender::Male),
                    BioGender::Female => Some(Gender::Female),
                    BioGender::Either => None,
                },
                can_lead: bio.faction_leader,
                is_unmarked: false,
                is_rare: false,
            })
        };
        let lines = include_str!("pairs.txt").lines();
        let games = lines.filter(|line| takes_humans && !line.starts_with('#')).filter_map(pair);
        let bios = defs.pawn_bios.values();
        let bios = bios.filter(|bio| takes_humans || bio.valid_races.contains(&kind.race));
        games.chain(bios.filter_map(of_mod)).collect()
    }

    /// Whether a leader could be this pair, if it turned out that the pair can lead.
    pub fn is_doubtful(&self, pawn_request: &PawnRequest, filter: &Filter) -> bool {
        self.is_unmarked && pawn_request.kind.faction_leader && self.suits(pawn_request, filter)
    }

    /// `gender` is a `Gender`, as a number.
    pub fn is_usable(&self, pawn_request: &PawnRequest, filter: &Filter, gender: usize) -> bool {
        self.gender.is_none_or(|own| own as usize == gender)
            && (self.can_lead || !pawn_request.kind.faction_leader)
            && self.suits(pawn_request, filter)
    }

    /// Humanoid Alien Races looks only at the adulthood, and not at the work that is disabled.
    fn suits(&self, pawn_request: &PawnRequest, filter: &Filter) -> bool {
        let PawnRequest { defs, kind, restrictions, .. } = pawn_request;
        let [childhood, adulthood] = self.halves.map(|half| &defs.backstories[half]);
        if restrictions.are_in_force() {
            return filter.matches(adulthood);
        }
        filter.matches_pair(childhood, adulthood)
            && !(childhood.disables() | adulthood.disables()).meets(kind.required_work_tags)
    }
}
