//! A growth moment: its tier, its options, and the choice among them.

use itertools::Itertools;

use super::STAGES;
use super::life::{Child, Childhood};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::games::rimworld::TICKS_A_DAY;
use crate::games::rimworld::learning::MOST_LEVEL;
use crate::games::rimworld::pawn::person::Origin;
use crate::games::rimworld::work::skills_in;
use crate::model::request::Request;
use crate::model::rowwise::Sample;
use crate::random::Decision;

const MAJOR: usize = 2;

/// How the player chooses.
pub struct Policy {
    wanted_traits: Vec<usize>,
    unwanted_traits: Vec<usize>,
    wanted_passions: Vec<usize>,
}

impl Policy {
    pub fn read(request: &mut Request, traits: &Names, skills: &Names) -> Result<Self> {
        Ok(Self {
            wanted_traits: request.get("wanted_traits").names("trait", traits)?,
            unwanted_traits: request.get("unwanted_traits").names("trait", traits)?,
            wanted_passions: request.get("wanted_passions").names("skill", skills)?,
        })
    }
}

impl Childhood {
    pub fn growth_moment(
        &self,
        sample: &mut Sample,
        child: &mut Child,
        moment: usize,
        points: f64,
        day: f64,
    ) {
        let growth = &self.rules.growth;
        let out = &self.outputs.moments[moment];
        let age = STAGES[moment + 1];
        let index = growth.tiers.iter().rposition(|tier| tier.points <= points).unwrap_or(0);
        let tier = &growth.tiers[index];
        sample.put(out.points, points);
        sample.put(out.tier, index as f64);
        sample.note(|| format!("At {age}: {points:.1} points, which is tier {index}."));

        // The game seeds this by pawn and tier, so one child always gets the same.
        let has_extra = index == growth.tiers.len() - 1
            && sample.stream(Decision::named("extra pick")).chance(growth.extra_pick_chance);
        self.choose_passions(
            sample,
            child,
            moment,
            tier.passion_options.into(),
            usize::from(tier.passion_picks) + usize::from(has_extra),
        );
        if let Some(id) = self.choose_trait(sample, child, moment, tier.trait_options.into()) {
            self.gain_trait(sample, child, id, day);
        }
        if moment == STAGES.len() - 2 {
            let word = sample.stream(Decision::named("sexuality")).word();
            self.traits.roll_sexuality(word, &mut child.person, &mut child.barred);
        }
    }

    fn choose_passions(
        &self,
        sample: &mut Sample,
        child: &mut Child,
        moment: usize,
        count: usize,
        picks: usize,
    ) {
        let mut stream = sample.stream(Decision::named("passions").nth(moment));
        let out = &self.outputs.moments[moment];
        let eligible = skills_in(self.usable(child, self.years.len() - 1))
            .filter(|&skill| child.skills[skill].passion < MAJOR);
        let options = &mut child.options;
        options.clear();
        options.extend(eligible);
        for place in 0..count.min(options.len()) {
            let other = place + stream.below(options.len() - place);
            options.swap(place, other);
        }
        options.truncate(count);
        options.sort_by_key(|skill| {
            self.policy
                .wanted_passions
                .iter()
                .position(|wanted| wanted == skill)
                .unwrap_or(usize::MAX)
        });
        let picks = picks.min(options.len());
        options[..picks].iter().for_each(|&skill| child.skills[skill].passion += 1);
        sample.put_set(out.offered_passions, options.iter().copied());
        sample.put(out.picks, picks as f64);
        let names =
            |skills: &[usize]| skills.iter().map(|&skill| &self.skill_names[skill]).join(", ");
        if picks > 0 {
            sample.note(|| {
                format!(
                    "  Passions offered: {}. Raised: {}.",
                    names(options),
                    names(&options[..picks])
                )
            });
        }
    }

    fn choose_trait(
        &self,
        sample: &mut Sample,
        child: &mut Child,
        moment: usize,
        count: usize,
    ) -> Option<usize> {
        let mut stream = sample.stream(Decision::named("traits").nth(moment));
        let out = &self.outputs.moments[moment];
        let Child { person, barred, offered, options, .. } = child;
        let growth = &self.rules.growth;
        let may_decline = stream.chance(growth.no_trait_chance)
            && count >= growth.no_trait_from_options.max(1) as usize;
        let luck = stream.unit();
        options.clear();
        offered.clone_from(barred);
        self.traits.offer(&mut stream, person, offered, count - usize::from(may_decline), options);
        sample.put_set(out.offered_traits, options.iter().copied());
        sample.put(out.trait_options, options.len() as f64);

        let Policy { wanted_traits, unwanted_traits, .. } = &self.policy;
        let bearable = || options.iter().filter(|id| !unwanted_traits.contains(id));
        let chosen = (wanted_traits.iter().find(|id| options.contains(id)))
            .or_else(|| bearable().nth((luck * bearable().count() as f64) as usize))
            .or_else(|| {
                options.get((luck * options.len() as f64) as usize).filter(|_| !may_decline)
            });
        let name = |id: &usize| self.traits.table.names.shown()[*id].as_str();
        sample.note(|| {
            let all = options.iter().map(name).chain(may_decline.then_some("no trait")).join(", ");
            format!("  Traits offered: {all}. Taken: {}.", chosen.map_or("none", name))
        });
        chosen.copied()
    }

    fn gain_trait(&self, sample: &mut Sample, child: &mut Child, id: usize, day: f64) {
        // The decay up to now goes by the levels and the mind that the child had before.
        let now = (day * TICKS_A_DAY as f64).round() as i64;
        child.skills.iter_mut().for_each(|skill| self.learning.advance(skill, child.mind, now));
        self.traits.add(id, Origin::Rolled, &mut child.person, &mut child.barred);
        child.mind = child.mind.with(self.trait_effects[id]);
        for &(skill, gain) in &self.traits.table.entries[id].gains {
            let before = child.skills[skill].level;
            let after = (before + gain).clamp(0, MOST_LEVEL);
            child.skills[skill].level = after;
            let name = &self.skill_names[skill];
            sample.note(|| format!("  The trait takes {name} from level {before} to {after}."));
        }
    }
}
