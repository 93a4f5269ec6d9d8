//! Sorting the dice of a health roll by the worst that can come of them.
//!
//! Every capacity only falls as harm is added. So if a body bears all the harm that some dice allow,
//! at once and on the frailest pawn, it bears whatever those dice go on to give. The proofs are made
//! from the defs for each request, and a mod that breaks one only costs time.

use itertools::Itertools;

use super::exam::Tests;
use super::leeway::Leeway;
use super::steps::{Dice, Steps};
use super::strain::{State, Strain};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Danger {
    /// The pawn stands, and passes the scenario's tests.
    Mild,
    /// The pawn lives, but may be downed and rolled again.
    Shaky,
    /// The attempt may fail.
    Grave,
}

/// What has been proved for the pawns of one life stage.
pub struct Proof {
    /// That of dice which bring nothing.
    least: Danger,
    /// That of a hit by each giver.
    givers: Vec<Danger>,
    /// Those whose hit is grave, of the ones that can hit at all.
    pub grave_givers: Vec<Leeway>,
    /// That of a purchase, of a temptation, or of more injuries than `mild_injuries`.
    pub of_others: Danger,
    mild_injuries: u32,
    /// The worst that the steps after scars and chronic conditions can do.
    pub later: Strain,
    pub tests: Tests,
}

impl Proof {
    /// Nothing is proved, so every roll gets every test.
    pub fn none(steps: &Steps) -> Self {
        Self {
            least: Danger::Grave,
            givers: vec![Danger::Grave; steps.chronic.givers.len()],
            grave_givers: Vec::new(),
            of_others: Danger::Grave,
            mild_injuries: 0,
            later: Strain::default(),
            tests: Tests::All,
        }
    }

    /// It holds for pawns of these whole ages, whose health has this scale.
    pub fn new(steps: &Steps, years: &[usize], scale: f64) -> Self {
        let Steps { anatomy, scars, chronic, .. } = steps;
        let body = &anatomy.body;
        let (genes, threshold) = steps.patients.frailest();
        let oldest = years.iter().max().map_or(0, |age| age + 1);
        let most_injuries = years.iter().map(|&age| scars.chances[age]).max().unwrap_or(0);
        let [sure, optional] = steps.threats_of_equipping();
        let of_scenario = steps.forced.threats_of_scenario();
        let with = |strain: &Strain, threats: &[_]| {
            let mut strain = strain.clone();
            anatomy.load_worst(threats, &mut strain);
            strain
        };
        let mut plain = Strain::default();
        plain.reset(body, &genes);
        let plain = with(&plain, &sure);

        // Those that hit most often get the first chance of a low grade.
        let frequency = |giver: usize| -> f64 {
            years.iter().map(|&age| chronic.givers[giver].most_chance[age]).sum()
        };
        let order =
            (0..chronic.givers.len()).sorted_by(|&a, &b| frequency(b).total_cmp(&frequency(a)));
        let order = order.filter(|&giver| frequency(giver) > 0.0).collect_vec();
        let threat = |giver: usize| chronic.threat(giver, anatomy, oldest as f64);
        // Adds to a strain each giver that it still bears, and says which those are.
        let borne = |strain: &mut Strain, candidates: &[usize], bears: &dyn Fn(&Strain) -> bool| {
            let is_borne = |&giver: &usize| {
                let more = with(strain, &[threat(giver)]);
                bears(&more).then(|| *strain = more).is_some()
            };
            candidates.iter().copied().filter(is_borne).collect_vec()
        };
        let mut proof = Self { later: with(&plain, &optional), ..Self::none(steps) };

        let mut battered = scars.at_worst(anatomy, &proof.later, most_injuries, scale);
        if !battered.is_dead(body) {
            proof.tests = Tests::AllButFirstScars;
        }
        // A scenario can refuse a pawn that lives, so under one no roll is merely shaky.
        let mut living = order.clone();
        if of_scenario.is_empty() && !battered.is_dead(body) {
            living = borne(&mut battered, &order, &|strain| !strain.is_dead(body));
            living.iter().for_each(|&giver| proof.givers[giver] = Danger::Shaky);
            proof.of_others = Danger::Shaky;
            let plainly = with(&plain, &living.iter().map(|&own| threat(own)).collect_vec());
            let leeway =
                |&giver: &usize| Leeway::new(steps, giver, (oldest, scale), [&battered, &plainly]);
            proof.grave_givers =
                order.iter().filter(|own| !living.contains(own)).map(leeway).collect();
        }

        let mut arriving = with(&plain, &of_scenario);
        let stands = |strain: &Strain, injuries: u32| {
            scars.targets.parts.iter().all(|&part| {
                let mut hurt = strain.clone();
                scars.add_worst_pain(injuries, scale, &mut hurt);
                scars.add_worst_damage(anatomy, (part, injuries, scale), &mut hurt);
                hurt.state(body, threshold) == State::Standing
            }) && strain.state(body, threshold) == State::Standing
        };
        let Some(injuries) = (0..=most_injuries.min(1)).rev().find(|&own| stands(&arriving, own))
        else {
            return Self::none(steps);
        };
        for giver in borne(&mut arriving, &living, &|strain| stands(strain, injuries)) {
            proof.givers[giver] = Danger::Mild;
        }
        Self { least: Danger::Mild, mild_injuries: injuries, ..proof }
    }

    pub fn danger(&self, steps: &Steps, age: usize, dice: &Dice) -> Danger {
        let has_others =
            dice.injuries > self.mild_injuries || dice.purchases > 0 || dice.is_tempted;
        let least = if has_others { self.of_others } else { self.least };
        steps.hits(age, dice).map(|giver| self.givers[giver]).fold(least, Danger::max)
    }

    /// The chances that the dice of a pawn of this whole age are mild, and that they are grave.
    pub fn mild_and_grave(&self, steps: &Steps, age: usize) -> [f64; 2] {
        let no_hit_above = |danger| -> f64 {
            let givers = steps.chronic.givers.iter().zip(&self.givers);
            givers
                .filter(|(_, own)| **own > danger)
                .map(|(giver, _)| 1.0 - giver.most_chance[age])
                .product()
        };
        let few_injuries: f64 =
            steps.scars.none_and_one(age)[..=self.mild_injuries as usize].iter().sum();
        let no_others =
            few_injuries * steps.implants.chance_of_no_purchase() * (1.0 - steps.addictions.chance);
        let mild =
            if self.least == Danger::Mild { no_others * no_hit_above(Danger::Mild) } else { 0.0 };
        let not_grave =
            if self.of_others == Danger::Grave { mild } else { no_hit_above(Danger::Shaky) };
        [mild, (1.0 - not_grave).max(0.0)]
    }
}
