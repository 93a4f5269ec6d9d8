//! A raid's columns, and how great each can be.

use itertools::Itertools;

use super::buying::Party;
use super::roster::{NOISE, Recruit, Roster};
use super::xenotype_names;
use crate::base::block::{ColumnId, Columns};
use crate::base::bounds::Bounds;
use crate::base::names::{Names, is_word_part};
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::labels;
use crate::model::rowwise::Sample;

/// Upper bounds on the number of pawns in a raid.
pub struct Most<'a> {
    roster: &'a Roster,
    /// The points, with all that pawns of a negative cost can add to them.
    points: f64,
    limit: f64,
}

impl<'a> Most<'a> {
    pub fn new(roster: &'a Roster, points: Bounds) -> Self {
        let refunds = roster
            .options()
            .filter(|own| own.weight > 0.0)
            .map(|own| -own.cost.min(0.0) * cap(own));
        let limit = roster.limits(points).high;
        Self { roster, points: points.high + refunds.sum::<f64>(), limit }
    }

    /// That on the pawns which pass a test.
    pub fn of(&self, test: impl Fn(&Recruit) -> bool) -> f64 {
        let can_come =
            |own: &&Recruit| test(own) && own.weight > 0.0 && own.power <= self.limit + NOISE;
        let (free, dear): (Vec<_>, Vec<_>) =
            self.roster.options().filter(can_come).partition(|own| own.cost <= 0.0);
        let capped = |options: &[&Recruit]| -> f64 {
            options.iter().unique_by(|own| own.kind).fold(0.0, |sum, own| sum + cap(own))
        };
        let cheapest = dear.iter().map(|own| own.cost).fold(f64::INFINITY, f64::min);
        capped(&free) + capped(&dear).min(((self.points + NOISE) / cheapest).floor())
    }
}

/// The most of a kind that a raid can have, whatever its points.
fn cap(option: &Recruit) -> f64 {
    f64::from(if option.is_leader { option.most.min(1) } else { option.most })
}

pub struct RaidColumns {
    size: ColumnId,
    is_empty: ColumnId,
    has_leader: ColumnId,
    points_left: ColumnId,
    cost_limit: ColumnId,
    /// Each after its position among the defs. One that cannot come has a column all the same.
    kinds: Vec<(usize, ColumnId)>,
    xenotypes: Vec<(usize, ColumnId)>,
    most_left: f64,
    limits: Bounds,
}

impl RaidColumns {
    pub fn declare(
        defs: &Defs,
        roster: &Roster,
        most: &Most,
        points: Bounds,
        columns: &mut Columns,
    ) -> Self {
        let size = columns.whole("size", "Pawns in the raid", Bounds::new(0, most.of(|_| true)));
        let is_empty = columns.flag("is_empty", "Empty, so that it does not happen");
        let can_lead = most.of(|own| own.is_leader).min(1.0);
        let has_leader = columns.flag("has_leader", "Has a leader");
        columns[has_leader].bounds = Bounds::new(0, can_lead);
        let points_left =
            columns.real("points_left", "Points left over", Bounds::new(0, most.points));
        let limits = roster.limits(points);
        let cost_limit = columns.real("cost_limit", "Greatest combat power allowed", limits);

        // A measure must mean the same for every faction, so each kind that any can send has a column.
        // Only this faction's are listed.
        let makers = defs
            .factions
            .values()
            .flat_map(|own| &own.pawn_group_makers)
            .filter(|own| own.is_for_combat());
        let sent = makers
            .flat_map(|own| own.options.iter())
            .filter_map(|(kind, _)| defs.kinds.get_index_of(kind));
        let sent = sent.unique().sorted().collect_vec();
        let mut members = Vec::new();
        let mut family = |prefix: &str,
                          names: &Names,
                          listed: Vec<usize>,
                          is_it: fn(&Recruit, usize) -> bool| {
            let (own, others): (Vec<_>, Vec<_>) = listed
                .into_iter()
                .partition(|&member| roster.options().any(|own| is_it(own, member)));
            // Kinds of different factions share labels, which only need telling apart within one.
            let labels = names
                .among(&own)
                .labels()
                .into_iter()
                .chain(others.iter().map(|&own| names.shown()[own].clone()));
            let declare = |(place, (member, label)): (usize, (usize, String))| {
                let name = names.shown()[member].replace(|c| !is_word_part(c) || c == '.', "_");
                let bounds = Bounds::new(0, most.of(|own| is_it(own, member)));
                let column =
                    columns.whole(&format!("{prefix}.{name}"), &format!("{label} count"), bounds);
                columns[column].is_hidden = place >= own.len();
                members.extend((place < own.len()).then_some((name, label)));
                (member, column)
            };
            own.iter().chain(&others).copied().zip(labels).enumerate().map(declare).collect_vec()
        };
        let kinds = family("kind", &labels::names(&defs.kinds), sent, |own, kind| own.kind == kind);
        let names = xenotype_names(defs);
        let xenotypes = family("xenotype", &names, (0..names.len()).collect(), |own, it| {
            own.xenotype == Some(it)
        });
        columns.members =
            Names::labelled(members.iter().map(|(name, label)| (name, label.as_str())));
        columns.label_family("kind", "Pawns of the kind");
        columns.label_family("xenotype", "Pawns of the xenotype");
        Self {
            size,
            is_empty,
            has_leader,
            points_left,
            cost_limit,
            kinds,
            xenotypes,
            most_left: most.points,
            limits,
        }
    }

    pub fn write(&self, party: &Party, options: &[Recruit], limit: f64, sample: &mut Sample) {
        sample.put(self.size, party.bought.len() as f64);
        sample.put(self.is_empty, party.bought.is_empty());
        sample.put(self.has_leader, party.has_leader);
        let left = (party.points_left * 1e6).round() / 1e6;
        sample.put(self.points_left, left.clamp(0.0, self.most_left));
        sample.put(self.cost_limit, self.limits.clamp(limit));
        for &(kind, column) in &self.kinds {
            sample.put(column, party.counts[kind]);
        }
        for &(xenotype, column) in &self.xenotypes {
            if sample.wants(column) {
                let of_it =
                    party.bought.iter().filter(|&&own| options[own].xenotype == Some(xenotype));
                sample.put(column, of_it.count() as f64);
            }
        }
    }
}
