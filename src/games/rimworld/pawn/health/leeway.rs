//! Seeing at a glance that a hit by a grave giver does not kill, as most carcinomas do not.

use itertools::Itertools;

use super::anatomy::Threat;
use super::steps::{Dice, Steps, Turn};
use super::strain::Strain;

/// Pawns with more injuries than this are too rare to be worth a proof.
const MOST_INJURIES: usize = 3;

/// What each part can bear of one giver.
pub struct Leeway {
    pub giver: usize,
    parts: Vec<Bearing>,
}

#[derive(Clone, Copy, Default)]
struct Bearing {
    /// The fewest injuries that could have taken the part away, so that the hit would land elsewhere.
    lost_by: u32,
    is_always_borne: bool,
    /// For each number of injuries, with no purchase and no temptation: a hit within so many years is borne.
    years: [usize; MOST_INJURIES + 1],
}

impl Leeway {
    /// `battered` has all other harm that could come. `plain` lacks that of injuries, purchases and
    /// temptations.
    pub fn new(
        steps: &Steps,
        giver: usize,
        (oldest, scale): (usize, f64),
        [battered, plain]: [&Strain; 2],
    ) -> Self {
        let Steps { anatomy, scars, chronic, .. } = steps;
        let bruised: [Strain; MOST_INJURIES + 1] =
            std::array::from_fn(|injuries| scars.at_worst(anatomy, plain, injuries as u32, scale));
        let spans = (1..=oldest).collect_vec();
        let mut parts = vec![Bearing::default(); anatomy.body.parts.len()];
        for part in chronic.threat(giver, anatomy, 0.0).parts {
            let bears = |strain: &Strain, years: usize| {
                let mut strain = strain.clone();
                let threat =
                    Threat { parts: vec![part], ..chronic.threat(giver, anatomy, years as f64) };
                anatomy.load_worst(&[threat], &mut strain);
                !strain.is_dead(&anatomy.body)
            };
            let is_always_borne = bears(battered, oldest);
            let years = |strain| {
                if is_always_borne { 0 } else { spans.partition_point(|&own| bears(strain, own)) }
            };
            let lost_by = scars.fewest_to_lose(anatomy, part, scale);
            parts[part] =
                Bearing { lost_by, is_always_borne, years: bruised.each_ref().map(years) };
        }
        Self { giver, parts }
    }

    /// Whether grave dice cannot kill: only one of these givers hits, once, and on a part that can bear it.
    pub fn spares(all: &[Self], steps: &Steps, (age, turn): (usize, Turn), dice: &Dice) -> bool {
        let chances = |own: &Self| &steps.chronic.givers[own.giver].most_chance;
        let Ok(own) =
            all.iter().filter(|own| dice.givers[own.giver] < chances(own)[age]).exactly_one()
        else {
            return false;
        };
        let Some(part) = steps.chronic.only_target(own.giver, age, turn) else { return false };
        let Bearing { lost_by, is_always_borne, years } = &own.parts[part];
        let is_recent = |&years: &usize| {
            years > 0 && dice.givers[own.giver] >= chances(own)[age.saturating_sub(years - 1)]
        };
        let is_plain = dice.purchases == 0 && !dice.is_tempted;
        dice.injuries < *lost_by
            && (*is_always_borne
                || (is_plain && years.get(dice.injuries as usize).is_some_and(is_recent)))
    }
}
