//! The tests that decide whether a pawn is kept.

use super::age::{AGES, Ages};
use super::crowd::Crowd;
use super::request::{Context, PawnRequest};
use super::skills::Levels;
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::games::rimworld::forms::WorkTags;
use crate::games::rimworld::work::{Incapable, SkillNeeds, SkillSet, skills_in};
use crate::model::Inputs;

const MOST_IN_TEAM: usize = 100;

/// What a pawn must pass to be kept.
pub struct Tests {
    required_tags: WorkTags,
    required_skills: SkillSet,
    least_best: i32,
    least_total: i32,
    /// The ages that a scenario allows, and the number of attempts on which that filter is applied.
    scenario_ages: Option<(Bounds, u32)>,
    /// The work types that a solo starting pawn must be able to do.
    team_work: u128,
    /// The work types that some member of a starting group must be able to do.
    pub group_work: u128,
}

impl Tests {
    pub fn new(pawn_request: &PawnRequest, ages: &Ages, inputs: &mut Inputs) -> Result<Self> {
        let kind = pawn_request.kind;
        let must_be_violent =
            inputs.request.get("must_be_violent").flag()? && !pawn_request.race.always_violent;
        let ranged: Vec<String> = kind.skills.iter().map(|range| range.skill.clone()).collect();
        let scenario_ages = if pawn_request.is_starting() {
            inputs.request.optional("scenario_ages", |ages| ages.range(AGES))?
        } else {
            None
        };
        let attempts = pawn_request.rules.generation.scenario_attempts;
        let all_miss = |wanted| libm::pow(1.0 - ages.share_within(wanted), attempts.into());
        if scenario_ages.is_some_and(|wanted| all_miss(wanted) > 1e-4) {
            inputs.warnings.add(format!(
                "The `scenario_ages` are so rare that some pawns have other ages: the game \
                 stops asking after {attempts} attempts."
            ));
        }
        let is_team = pawn_request.context == Context::Starting && inputs.setup.group.is_some();
        if is_team && inputs.setup.group > Some(MOST_IN_TEAM) {
            return Err(Error::new(format!(
                "a group of starting pawns is over the limit of {MOST_IN_TEAM}"
            ))
            .help("pawns with `context = \"world\"` are not tested as a team"));
        }
        if is_team {
            inputs.assumptions.push(
                "Each group is a first team: it is generated again, whole, until its \
                 members can do all the essential work between them."
                    .to_owned(),
            );
        }
        Ok(Self {
            required_tags: kind.required_work_tags
                | if must_be_violent { WorkTags::VIOLENT } else { WorkTags::default() },
            required_skills: pawn_request.work.skills(&ranged),
            least_best: kind.min_best_skill_level,
            least_total: kind.min_total_skill_levels,
            scenario_ages: scenario_ages.map(|ages| (ages, attempts)),
            group_work: if is_team { pawn_request.work.needed_by_colony() } else { 0 },
            team_work: if pawn_request.context == Context::SoloStart {
                pawn_request.work.needed_by_colony()
            } else {
                0
            },
        })
    }

    /// Why a pawn that cannot do this work is thrown away, if it is: the required work or skill
    /// that it lacks, and who requires that.
    pub fn refusal(
        &self,
        PawnRequest { defs, kind, .. }: &PawnRequest,
        needs: &SkillNeeds,
        incapable: Incapable,
    ) -> Option<String> {
        let lacked = |required: WorkTags| WorkTags(incapable.tags.0 & required.0).names();
        if incapable.tags.meets(kind.required_work_tags) {
            Some(format!(
                "{}, which the kind requires",
                lacked(kind.required_work_tags).join(" and ")
            ))
        } else if incapable.tags.meets(self.required_tags) {
            Some("Violent, which a pawn that must fight needs".to_owned())
        } else {
            let skill = skills_in(needs.disabled(incapable) & self.required_skills).next()?;
            let (name, _) = defs.skills.get_index(skill)?;
            Some(format!("the skill {name}, which the kind lists in its <skills>"))
        }
    }

    /// The tests in words, for the message about a pawn that never passes.
    pub fn demands(&self) -> Vec<String> {
        let tags = self.required_tags.names();
        let mut demands = Vec::new();
        if !tags.is_empty() {
            demands.push(format!("be capable of {} work", tags.join(" and ")));
        }
        if self.required_skills != 0 {
            demands.push("have the use of the kind's skills".to_owned());
        }
        if self.read_skills() {
            demands.push("reach the kind's skill levels".to_owned());
        }
        demands
    }

    /// Whether every pawn passes at once, though its group may not.
    pub fn are_none(&self) -> bool {
        !self.read_each_character() && self.scenario_ages.is_none()
    }

    pub fn read_skills(&self) -> bool {
        self.least_best > 0 || self.least_total > 0
    }

    pub fn read_character(&self) -> bool {
        self.read_each_character() || self.group_work != 0
    }

    fn read_each_character(&self) -> bool {
        self.required_tags != WorkTags::default()
            || self.required_skills != 0
            || self.team_work != 0
            || self.read_skills()
    }

    /// Whether a pawn is kept. `levels` is read only if [`read_skills`](Self::read_skills).
    #[inline]
    pub fn accept(&self, crowd: &Crowd, levels: &Levels, row: usize) -> bool {
        let shown = || levels.shown.iter().map(|shown| i32::from(shown[row]));
        !crowd.incapable[row].tags.meets(self.required_tags)
            && crowd.disabled[row] & self.required_skills == 0
            && (!self.read_skills()
                || (shown().any(|level| level >= self.least_best)
                    && shown().sum::<i32>() >= self.least_total))
    }

    /// Whether the scenario lets a whole age by. `attempt` counts from 1.
    #[inline]
    pub fn allow_age(&self, age: i32, attempt: u32) -> bool {
        self.scenario_ages
            .is_none_or(|(ages, attempts)| attempt > attempts || ages.contains(age.into()))
    }

    pub fn suits_team(&self, incapable: Incapable) -> bool {
        incapable.work_types & self.team_work == 0
    }
}
