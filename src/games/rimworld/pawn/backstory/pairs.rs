//! The game's fixed characters, whose childhood and adulthood come together.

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
    /// Those whose backstories are both among the defs.
    pub fn all(pawn_request: &PawnRequest) -> Vec<Self> {
        let stories = &pawn_request.defs.backstories;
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
        let lines = include_str!("pairs.txt").lines().filter(|line| !line.starts_with('#'));
        lines.filter_map(pair).collect()
    }

    /// Whether a leader could be this pair, if it turned out that the pair can lead.
    pub fn is_doubtful(&self, pawn_request: &PawnRequest, filter: &Filter) -> bool {
        let [childhood, adulthood] = self.halves.map(|half| &pawn_request.defs.backstories[half]);
        self.is_unmarked
            && pawn_request.kind.faction_leader
            && filter.matches_pair(childhood, adulthood)
    }

    /// `gender` is a `Gender`, as a number.
    pub fn is_usable(&self, pawn_request: &PawnRequest, filter: &Filter, gender: usize) -> bool {
        let PawnRequest { defs, kind, .. } = pawn_request;
        let [childhood, adulthood] = self.halves.map(|half| &defs.backstories[half]);
        self.gender.is_none_or(|own| own as usize == gender)
            && (self.can_lead || !kind.faction_leader)
            && filter.matches_pair(childhood, adulthood)
            && !(childhood.work_disables | adulthood.work_disables).meets(kind.required_work_tags)
    }
}
