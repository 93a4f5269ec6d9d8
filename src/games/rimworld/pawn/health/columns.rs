//! The columns that a pawn's hediffs make.

use itertools::Itertools;

use super::Health;
use super::record::{Held, Record, Source};
use crate::base::block::{Block, ColumnId, Columns, insert_member};
use crate::base::bounds::Bounds;
use crate::base::names::Names;
use crate::games::rimworld::defs::{Defs, Recipients};
use crate::games::rimworld::labels;

#[rustfmt::skip]
pub const NAMES: [&str; 12] = [
    "is_healthy", "conditions", "scars", "missing_parts", "implants", "addictions", "tolerances",
    "pregnant", "sterilized", "start_conditions", "pain", "in_pain",
];

pub struct HealthColumns {
    is_healthy: ColumnId,
    conditions: HediffSet,
    scars: ColumnId,
    missing_parts: ColumnId,
    implants: HediffSet,
    addictions: ColumnId,
    tolerances: ColumnId,
    pregnant: ColumnId,
    sterilized: ColumnId,
    start_conditions: HediffSet,
    pain: ColumnId,
    in_pain: ColumnId,
}

/// A set that has only the names of one sort of hediff, so that asking it for another is an error.
struct HediffSet {
    column: ColumnId,
    /// For each hediff, its position among the members.
    members: Vec<Option<usize>>,
}

impl HediffSet {
    fn declare<'a>(
        (name, label): (&str, &str),
        hediffs: impl Iterator<Item = &'a str>,
        defs: &Defs,
        columns: &mut Columns,
    ) -> Self {
        let known = hediffs.filter_map(|name| defs.hediffs.get_full(name));
        let known = known.unique_by(|(hediff, ..)| *hediff).collect_vec();
        let mut members = vec![None; defs.hediffs.len()];
        for (member, (hediff, ..)) in known.iter().enumerate() {
            members[*hediff] = Some(member);
        }
        let names = Names::labelled(known.iter().map(|(_, name, def)| (*name, def.label.as_str())));
        Self { column: columns.set(name, label, names), members }
    }

    fn write(&self, records: &[Record], block: &mut Block, is_meant: impl Fn(&Held) -> bool) {
        let member = |held: &Held| self.members[held.hediff.filter(|_| is_meant(held))?];
        write_set(self.column, records, block, member);
    }
}

fn write_set(
    column: ColumnId,
    records: &[Record],
    block: &mut Block,
    member: impl Fn(&Held) -> Option<usize>,
) {
    for (set, record) in block.empty_sets(column).into_iter().flatten().zip(records) {
        record.hediffs.iter().filter_map(&member).for_each(|member| insert_member(set, member));
    }
}

impl HealthColumns {
    pub fn declare(health: &Health, defs: &Defs, columns: &mut Columns) -> Self {
        let steps = &health.steps;
        let injuries = steps.scars.chances.iter().copied().max().unwrap_or(0);
        let most_lost = f64::from(injuries) + steps.forced.losses.len() as f64;
        let open = defs
            .forced_hediffs()
            .filter(|part| !part.hide_off_map || part.context != Recipients::PlayerStarter);
        let chemicals = labels::names(&defs.chemicals);
        let set = |name, label, hediffs: &mut dyn Iterator<Item = &str>, columns: &mut Columns| {
            HediffSet::declare((name, label), hediffs, defs, columns)
        };
        Self {
            is_healthy: columns.flag("is_healthy", "Healthy, with no hediff of its own"),
            conditions: set("conditions", "Health condition", &mut defs.conditions(), columns),
            scars: columns.whole("scars", "Number of scars", Bounds::new(0, injuries)),
            missing_parts: columns.whole(
                "missing_parts",
                "Number of lost parts",
                Bounds::new(0, most_lost),
            ),
            implants: set("implants", "Implant or artificial part", &mut defs.implants(), columns),
            addictions: columns.set("addictions", "Addiction", chemicals.clone()),
            tolerances: columns.set("tolerances", "Drug tolerance", chemicals),
            pregnant: columns.flag("pregnant", "Pregnant"),
            sterilized: columns.flag("sterilized", "Sterilized, or with a vasectomy or an IUD"),
            start_conditions: set(
                "start_conditions",
                "Condition from the scenario",
                &mut open.map(|part| part.hediff.as_str()),
                columns,
            ),
            pain: columns.real("pain", "Pain, where 1 is the most", Bounds::UNIT),
            in_pain: columns.flag("in_pain", "In pain"),
        }
    }

    /// They are declared one after another.
    pub fn are_wanted(&self, block: &Block) -> bool {
        (self.is_healthy.0..=self.in_pain.0).any(|column| block.wants(ColumnId(column)))
    }

    pub fn write(&self, records: &[Record], block: &mut Block) {
        let mut put = |column, value: fn(&Record) -> usize| {
            block.put_whole(column, records.iter().map(|record| value(record) as i32));
        };
        put(self.is_healthy, |own| (own.count(Source::Scenario) == own.hediffs.len()).into());
        put(self.scars, |own| own.count(Source::Scar));
        put(self.missing_parts, |own| own.count(Source::Loss));
        put(self.pregnant, |own| own.has_from(Source::Pregnancy).into());
        put(self.sterilized, |own| own.has_from(Source::Sterility).into());
        put(self.in_pain, |own| own.hediffs.iter().any(|held| held.pain > 0.0).into());
        block.put_real(self.pain, records.iter().map(|record| record.pain));

        self.conditions.write(records, block, |held| {
            matches!(
                held.source,
                Source::Birthday(_) | Source::DrugDamage | Source::Kind | Source::Xenotype
            )
        });
        self.implants.write(records, block, |held| {
            held.source == Source::Implant
                || (held.replaces_part && held.source != Source::Scenario)
        });
        self.start_conditions.write(records, block, |held| held.source == Source::Scenario);
        write_set(self.addictions, records, block, |held| match held.source {
            Source::Addiction(chemical) => Some(chemical),
            _ => None,
        });
        write_set(self.tolerances, records, block, |held| match held.source {
            Source::Tolerance(chemical) => Some(chemical),
            _ => None,
        });
    }
}
