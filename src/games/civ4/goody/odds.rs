//! Every table that a request for huts needs.

use itertools::Itertools;

use super::effects;
use super::replay::Replay;
use super::rules::Rules;
use super::visit::{DrawSource, Moment, Visit};
use crate::base::error::{Error, Result};
use crate::base::number::count;
use crate::base::rational::Rational;
use crate::games::civ4::figures::{ATTEMPTS, Civ4, Goody, Handicap, Reference, names};
use crate::games::civ4::generator::Generator;
use crate::random::Discrete;

/// The game's generator keeps only 16 bits of a bound, so it cannot draw from a longer list.
const MOST_ENTRIES: u16 = u16::MAX;

/// Tables for each situation, and for each outcome: the goodies in file order, then nothing.
pub struct Odds {
    pub outcomes: usize,
    /// This has a table for each situation.
    pub outcome: Vec<Discrete>,
    /// This and `barbarians` have a table for each situation and outcome. The outcome changes fastest.
    pub attempts: Vec<Discrete>,
    pub barbarians: Vec<Discrete>,
    /// This, `tech`, `xp` and `tiles_revealed` have a table for each outcome.
    pub gold: Vec<Discrete>,
    /// Its values are a tech's position in its file, or one past the last for no tech.
    pub tech: Vec<Discrete>,
    pub xp: Vec<Discrete>,
    pub tiles_revealed: Vec<Discrete>,
    pub replay: Replay,
}

impl Odds {
    pub fn new(
        figures: &Civ4,
        rules: &Rules,
        visit: &Visit,
        difficulty: (&str, &Handicap),
        growth_percent: i32,
    ) -> Result<Self> {
        let attempts = match figures.define(ATTEMPTS, 0, 10_000) {
            _ if !rules.draw.retries => 1,
            Err(_) if visit.list_shares && !figures.defines.contains_key(ATTEMPTS) => 1,
            attempts => attempts?,
        };
        let mut list = Vec::new();
        for (name, &count) in &difficulty.1.goodies {
            let goody = Reference::from(name.clone()).find(&figures.goodies, difficulty.0)?;
            list.extend(goody.into_iter().cycle().take(count.into()));
        }
        if visit.source != DrawSource::Ideal
            && (!rules.draw.retries || list.len() > usize::from(MOST_ENTRIES))
        {
            return Err(Error::new(format!(
                "the game's `generator` is modelled only with `draw.retries`, on a list of \
                 at most {}",
                count(MOST_ENTRIES.into())
            )));
        }
        let mut entries = vec![0.0; figures.goodies.len()];
        for (position, &goody) in (0..).zip(&list) {
            let below = |position| f64::from(Generator::values_below(position, list.len() as u32));
            entries[goody] += if visit.source == DrawSource::Ideal {
                1.0
            } else {
                below(position + 1) - below(position)
            };
        }

        // A goody that is not in the list never comes up, and must not widen a column's bounds.
        let nothing = Goody::default();
        let listed = figures.goodies.iter().zip(&entries).map(|((name, goody), &count)| {
            (name.as_str(), if count > 0.0 { goody } else { &nothing })
        });
        let goodies: Vec<(&str, &Goody)> = listed.chain([("nothing", &nothing)]).collect();
        let each = |table: &dyn Fn(&Goody) -> Discrete| {
            goodies.iter().map(|(_, goody)| table(goody)).collect()
        };

        let no_tech = Discrete::certain(figures.techs.len() as i32);
        let candidates: Vec<i32> = visit.techs.iter().map(|&tech| tech as i32).collect();
        let any_tech = if candidates.is_empty() {
            no_tech.clone()
        } else {
            effects::tech(&candidates, &rules.tech)
        };
        let gold =
            goodies.iter().map(|(_, goody)| effects::gold(goody, growth_percent, &rules.gold));
        let mut odds = Self {
            outcomes: goodies.len(),
            outcome: Vec::new(),
            attempts: Vec::new(),
            barbarians: Vec::new(),
            gold: gold.collect::<Result<_>>()?,
            tech: each(&|goody| if goody.gives_tech { any_tech.clone() } else { no_tech.clone() }),
            xp: each(&|goody| {
                Discrete::certain(if visit.unit.is_some() { goody.experience } else { 0 })
            }),
            tiles_revealed: each(&effects::tiles_revealed),
            replay: Replay {
                list,
                refused: Vec::new(),
                attempts,
                goodies: figures.goodies.values().cloned().collect(),
                names: names(&figures.goodies).shown().to_vec(),
                growth_percent,
                gold: rules.gold.clone(),
            },
        };
        for moment in visit.moments() {
            odds.add_situation(&goodies, &entries, attempts, visit, moment, rules)?;
        }
        Ok(odds)
    }

    /// The outcomes and the techs that have a chance in any situation.
    pub fn possible(&self) -> (Vec<usize>, Vec<usize>) {
        let indices = |table: &Discrete| table.values().map(|value| value as usize).collect_vec();
        let outcomes = self.outcome.iter().flat_map(indices).unique().collect_vec();
        let techs = outcomes.iter().flat_map(|&outcome| indices(&self.tech[outcome])).collect();
        (outcomes, techs)
    }

    /// The game draws from the whole list until a goody is allowed or the attempts run out.
    /// So the allowed goodies share, by their entries, all but the chance of running out.
    fn add_situation(
        &mut self,
        goodies: &[(&str, &Goody)],
        entries: &[f64],
        attempts: i32,
        visit: &Visit,
        moment: Moment,
        rules: &Rules,
    ) -> Result<()> {
        let refusals = goodies.iter().map(|(name, goody)| visit.refusal(name, goody, moment));
        let refusals = refusals.collect::<Result<Vec<_>>>()?;
        let if_allowed = |(&count, refusal): (&f64, &Option<_>)| refusal.map_or(count, |_| 0.0);
        let allowed: Vec<f64> = entries.iter().zip(&refusals).map(if_allowed).collect();
        self.replay.refused.push(refusals);
        let usable: f64 = allowed.iter().sum();
        let listed = if rules.draw.retries { entries.iter().sum() } else { usable };
        let attempts = if listed > 0.0 { attempts } else { 0 };
        let refused_share = if listed > 0.0 {
            Rational::from(listed - usable) / listed.into()
        } else {
            Rational::ONE
        };
        let runs_out = refused_share.pow(attempts as u32);

        let chances = allowed.iter().map(|&count| {
            Rational::from(count) / usable.max(1.0).into() * (Rational::ONE - runs_out)
        });
        self.outcome.push(Discrete::of_exact((0..).zip(chances.chain([runs_out]))));

        let success = effects::successful_attempt(refused_share, attempts.max(1));
        self.attempts.extend(entries.iter().map(|_| success.clone()));
        self.attempts.push(Discrete::certain(attempts));

        for &(name, goody) in goodies {
            self.barbarians.push(match visit.default_unit(&goody.barbarian_class, name)? {
                Some(_) => effects::barbarians(goody, moment.free_tiles, &rules.barbarians),
                None => Discrete::certain(0),
            });
        }
        Ok(())
    }
}
