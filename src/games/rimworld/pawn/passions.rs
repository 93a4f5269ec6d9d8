//! Passions: a budget buys tokens, and the tokens go to the best skills.

use std::convert::identity;

use itertools::izip;

use super::crowd::Crowd;
use super::genes::{Genome, Genomes};
use super::person::{Held, Origin};
use super::ranking::Ranking;
use super::request::PawnRequest;
use super::rules::{self, reached};
use super::set_passions::SetPassions;
use super::skills::BySkill;
use super::traits::Traits;
use crate::base::block::{BLOCK, Block, Buffer, ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;
use crate::base::simd::{Marks, update, update_with, vectorized};
use crate::games::rimworld::work::{Incapable, SkillSet, skills_in};
use crate::random::{BlockId, Decision, Key, Stream, standard_normals, unit};

const MINOR: i32 = 1;
const MAJOR: i32 = 2;
/// Each token takes one bit of a random word for its coin.
const MOST_TOKENS: u32 = u64::BITS;

pub struct Passions {
    rules: rules::Passion,
    /// The most tokens that a budget can buy.
    most_tokens: u32,
    each: Vec<ColumnId>,
    points: ColumnId,
    counts: [(ColumnId, i32); 2],
    set: Option<SetPassions>,
}

/// What a block's pawns have to give out, and have been given before the skills are ranked.
#[derive(Default)]
pub struct PassionScratch {
    words: Buffer<u64>,
    points: Buffer<f64>,
    majors: Buffer<i32>,
    minors: Buffer<i32>,
    eligible: Buffer<SkillSet>,
    at_least_minor: Buffer<SkillSet>,
    major: Buffer<SkillSet>,
    ranking: Ranking,
    /// The passions for the skill that was last served.
    passions: Buffer<i32>,
}

impl Passions {
    pub fn new(pawn_request: &PawnRequest, columns: &mut Columns) -> Result<Self> {
        let mut rules = pawn_request.rules.passion.clone();
        rules.upgrade_birthdays = pawn_request.birthdays(&rules.upgrade_birthdays);
        let points = Bounds::new(
            rules.mean_points - rules.most_deviation,
            rules.mean_points + rules.most_deviation,
        );
        let most_tokens = (points.high / rules.major_cost.min(rules.minor_cost)).ceil();
        if most_tokens > MOST_TOKENS.into() {
            return Err(Error::new(format!(
                "with these `passion` figures a pawn could buy more than the limit of \
                 {MOST_TOKENS} passions"
            )));
        }
        columns.label_family("passion", "Passion");
        let declare = |name: &String| {
            let names = Names::ordered(crate::games::rimworld::learning::PASSIONS);
            columns.category(
                &format!("passion.{}", name.to_lowercase()),
                &format!("Passion for {name}"),
                names,
            )
        };
        let each: Vec<ColumnId> = pawn_request.defs.skills.keys().map(declare).collect();
        let count = Bounds::new(0, each.len() as f64);
        Ok(Self {
            counts: [
                (columns.whole("major_passions", "Major passions", count), MAJOR),
                (columns.whole("minor_passions", "Minor passions", count), MINOR),
            ],
            points: columns.real("passion_points", "Points to spend on passions", points),
            rules,
            most_tokens: most_tokens as u32,
            set: SetPassions::new(pawn_request),
            each,
        })
    }

    pub fn are_wanted(&self, block: &Block) -> bool {
        self.each
            .iter()
            .chain(self.counts.iter().map(|(column, _)| column))
            .any(|&column| block.wants(column))
    }

    /// Rolls and writes the passions. `stored` needs every skill's levels if
    /// [`are_wanted`](Self::are_wanted), and is not read otherwise.
    pub fn write(
        &self,
        id: BlockId,
        crowd: &Crowd,
        (stored, scratch): (&BySkill<i8>, &mut PassionScratch),
        traits: &Traits,
        genomes: &Genomes,
        block: &mut Block,
    ) {
        const POINTS: Decision = Decision::named("passion points");
        const COINS: Decision = Decision::named("passion coins");
        const UPGRADES: Decision = Decision::named("passion upgrades");
        if !self.are_wanted(block) && !block.wants(self.points) {
            return;
        }
        let rules = &self.rules;

        let deviation = Bounds::new(-rules.most_deviation, rules.most_deviation);
        let words = &mut scratch.words;
        let points = &mut scratch.points;
        let mean = rules.mean_points;
        id.key(POINTS, 0).fill(words);
        standard_normals(words, points);
        update(points, move |normal| mean + deviation.clamp(normal));
        block.put_real(self.points, points.iter().copied());
        if !self.are_wanted(block) {
            return;
        }

        vectorized!(self.buy_tokens(id.key(COINS, 0), scratch));
        block.note(|row| {
            let bought = format!(
                "{:.2} points buy {} major and {} minor",
                scratch.points[row], scratch.majors[row], scratch.minors[row]
            );
            if crowd.basics.ages[row] < rules.ranked_from_age {
                format!("Passions: {bought}, but a child's come from its growth moments.")
            } else {
                format!(
                    "Passions: {bought}. They go to any that a trait forces, \
                     and then to the best skills."
                )
            }
        });
        let upgrades = id.key(UPGRADES, 0);
        let each = izip!(&mut *scratch.at_least_minor, &mut *scratch.eligible, &*crowd.genomes);
        for ((raised, eligible, &genome), disabled) in each.zip(&*crowd.disabled_at_first) {
            let genome = &genomes.all[genome as usize];
            (*raised, *eligible) = (genome.raised_passions, !(disabled | genome.dropped_passions));
        }
        scratch.major.fill(0);
        Marks::of(&crowd.has_skill_traits, identity)
            .for_each(|row| self.force(crowd, traits, row, scratch));
        let ranked_from_age = rules.ranked_from_age;
        Marks::of(&crowd.basics.ages, move |age| age < ranked_from_age).for_each(|row| {
            let genome = &genomes.all[crowd.genomes[row] as usize];
            self.upgrade(upgrades.stream(row), crowd, genome, traits, row, scratch);
        });
        self.serve_by_rank(crowd, stored, scratch, block);
    }

    /// Every pawn buys its first token, then every pawn its second, and so on.
    #[inline(always)]
    fn buy_tokens(
        &self,
        coins: Key,
        PassionScratch { words, points, majors, minors, .. }: &mut PassionScratch,
    ) {
        let (major_cost, minor_cost) = (self.rules.major_cost as f32, self.rules.minor_cost as f32);
        let [major_needs, minor_needs] =
            if self.rules.overspends { [f32::MIN_POSITIVE; 2] } else { [major_cost, minor_cost] };
        let coins = coins.parts::<u32>(words);
        let mut left = [0.0; BLOCK];
        left.iter_mut().zip(points.iter()).for_each(|(left, &points)| *left = points as f32);
        let (majors, minors) = (&mut majors[..BLOCK], &mut minors[..BLOCK]);
        majors.fill(0);
        minors.fill(0);
        for token in 0..self.most_tokens {
            let coins = &coins[token as usize / 32 * BLOCK..][..BLOCK];
            let coin = 1 << (token % 32);
            for row in 0..BLOCK {
                let affords_major = left[row] >= major_needs;
                let affords_minor = left[row] >= minor_needs;
                let buys_major = affords_major & ((coins[row] & coin != 0) | !affords_minor);
                let buys_minor = affords_minor & !buys_major;
                left[row] -= if buys_major { major_cost } else { 0.0 };
                left[row] -= if buys_minor { minor_cost } else { 0.0 };
                majors[row] += i32::from(buys_major);
                minors[row] += i32::from(buys_minor);
            }
        }
    }

    /// Applies the traits that force or bar a passion. Here a suppressed trait still counts.
    fn force(&self, crowd: &Crowd, traits: &Traits, row: usize, scratch: &mut PassionScratch) {
        let counts = |held: &Held| held.origin() != Origin::Scenario;
        let (mut forced, mut barred) = (0, 0);
        traits.on_skills(&crowd.traits, row, |held| {
            if counts(&held) {
                forced |= traits.entry(held).forced_passions;
                barred |= traits.entry(held).barred_passions;
            }
        });
        let entries = crowd.traits.of(row).filter(counts).map(|held| traits.entry(held));
        scratch.eligible[row] &= !(barred | if self.rules.forced_are_kept { forced } else { 0 });
        for skill in members(forced & !crowd.disabled_at_first[row]) {
            for _ in entries.clone().filter(|entry| entry.forced_passions & skill != 0) {
                // A grant sets the passion, so a second grant can lower it. With no major token
                // left, the passion is minor.
                scratch.at_least_minor[row] |= skill;
                if scratch.majors[row] > 0 {
                    scratch.majors[row] -= 1;
                    scratch.major[row] |= skill;
                } else {
                    scratch.minors[row] = (scratch.minors[row] - 1).max(0);
                    scratch.major[row] &= !skill;
                }
            }
        }
    }

    /// A child's passions come from its growth moments instead of its tokens.
    fn upgrade(
        &self,
        mut stream: Stream,
        crowd: &Crowd,
        genome: &Genome,
        traits: &Traits,
        row: usize,
        scratch: &mut PassionScratch,
    ) {
        if !self.rules.children_are_ranked {
            scratch.eligible[row] = 0;
        }
        let for_good = traits.skill_needs.disabled(
            crowd.lasting[row] | Incapable { tags: genome.incapable.tags, work_types: 0 },
        );
        let possible =
            !(for_good | genome.dropped_passions) & ((1_u64 << self.each.len()) - 1) as SkillSet;
        let mut below = |count: u32| (unit(stream.word()) * f64::from(count)) as usize;
        for _ in 0..reached(&self.rules.upgrade_birthdays, crowd.basics.ages[row] as usize) {
            for _ in 0..below(self.rules.most_upgrades as u32 + 1) {
                let open = possible & !scratch.major[row];
                if let Some(skill) = members(open).nth(below(open.count_ones())) {
                    scratch.major[row] |= skill & scratch.at_least_minor[row];
                    scratch.at_least_minor[row] |= skill;
                }
            }
        }
    }

    fn serve_by_rank(
        &self,
        crowd: &Crowd,
        stored: &BySkill<i8>,
        scratch: &mut PassionScratch,
        block: &mut Block,
    ) {
        let PassionScratch {
            majors,
            minors,
            eligible,
            at_least_minor,
            major,
            ranking,
            passions,
            ..
        } = scratch;
        ranking.prepare(stored, eligible, [majors, minors], [at_least_minor, major]);
        for (column, _) in self.counts {
            block.put_whole(column, std::iter::repeat(0));
        }

        let counts_are_wanted = self.counts.iter().any(|(column, _)| block.wants(*column));
        for (skill, &column) in self.each.iter().enumerate() {
            if !counts_are_wanted && !block.wants(column) {
                continue;
            }
            block.swap_whole(column, passions);
            ranking.serve(skill, passions);
            if let Some(set) = &self.set {
                set.apply(skill, crowd, passions);
            }
            for (column, counted) in self.counts {
                if let Some(count) = block.whole(column) {
                    update_with(count, passions, move |count, own| {
                        count + i32::from(own == counted)
                    });
                }
            }
            block.swap_whole(column, passions);
        }
    }
}

/// Each skill of a set, as a set of one.
fn members(set: SkillSet) -> impl Iterator<Item = SkillSet> {
    skills_in(set).map(|skill| 1 << skill)
}
