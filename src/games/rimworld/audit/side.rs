//! One list of mods, loaded, with every way in which players meet its pawns.

use std::collections::HashSet;
use std::sync::Arc;

use super::meetings::{self, Met};
use super::nodes::Nodes;
use crate::base::error::Result;
use crate::base::threads::Threads;
use crate::files::Files;
use crate::games::rimworld::PAWN;
use crate::games::rimworld::defs::Defs;
use crate::games::rimworld::load::{self, Def, Install, Reading};
use crate::games::rimworld::pawn::diagnosis::{Prospects, prospects};
use crate::games::rimworld::world::{LoadDefs, World};
use crate::model::problem::{ProblemKind, Spot};
use crate::model::{GameLoader, Load};
use crate::scenario::Setup;
use crate::xml::Element;

pub struct Side {
    inspection: Arc<(Reading, Nodes)>,
    /// Each meeting with a humanlike kind, and what can come of it.
    pub meetings: Vec<(Met, Prospects)>,
}

#[derive(PartialEq, Eq, Hash)]
struct Inspect(LoadDefs);

impl Load for Inspect {
    type Output = (Reading, Nodes);

    fn load(&self, files: &dyn Files, threads: &Threads) -> Result<Self::Output> {
        let LoadDefs { game, expansions, mods } = &self.0;
        let install = Install::open(files, threads, game.as_ref().ok_or_else(load::needs_game)?)?;
        load::read(&install, expansions, mods, Nodes::new)
    }
}

impl Side {
    pub fn of(setup: &Setup, loader: &GameLoader) -> Result<Self> {
        let inputs = || PAWN.inputs(setup, loader);
        let inspection = loader.get(Inspect(LoadDefs::of(&mut inputs()?)?))?;
        let world = World::load(&mut inputs()?)?;
        let (reading, nodes) = &*inspection;
        let all = meetings::all(reading, nodes);
        let each =
            loader.threads.map(&all, |met| prospects(&world, &reading.figures, &met.meeting()));
        // A request that the model refuses has a problem of its own, such as a race that is missing.
        let meetings = all.into_iter().zip(each).filter_map(|(met, own)| Some((met, own.ok()?)));
        // A starting kind need not have children, so it is no fault if its ages or skills rule them out.
        let is_possible = |own: &Prospects| {
            own.obstacles.is_empty()
                && own.faults.iter().all(|fault| fault.kind == ProblemKind::EmptyPool)
        };
        let meetings = meetings.filter(|(met, own)| !met.is_young() || is_possible(own)).collect();
        Ok(Self { inspection, meetings })
    }

    pub fn reading(&self) -> &Reading {
        &self.inspection.0
    }

    pub fn nodes(&self) -> &Nodes {
        &self.inspection.1
    }

    pub fn defs(&self) -> &Defs {
        &self.reading().figures
    }

    /// Where a mod has written or changed a def.
    pub fn spot(&self, def: &Def) -> Option<Spot> {
        let spots = &self.reading().spots;
        spots.of(&def.element.place).or_else(|| spots.of(def.patched_at.as_ref()?))
    }

    /// The same for one of its fields, if a mod has written that.
    pub fn spot_of_field(&self, def: &Def, field: Option<&Element>) -> Option<Spot> {
        field.and_then(|field| self.reading().spots.of(&field.place)).or_else(|| self.spot(def))
    }

    /// Where a mod has written, changed, broken or removed a def of this name and of one of some types.
    pub fn spot_of(&self, tables: &[&str], name: &str) -> Option<Spot> {
        self.spots_of(tables, name).into_iter().next()
    }

    /// The same, but passing over the places that `earlier` has too, which are those of other mods.
    pub fn new_spot_of(&self, earlier: &Self, tables: &[&str], name: &str) -> Option<Spot> {
        let known = earlier.spots_of(tables, name);
        self.spots_of(tables, name).into_iter().find(|spot| !known.contains(spot))
    }

    /// Where a mod has written a def anew that `earlier` has from another mod. Its faults are then its own.
    pub fn spot_of_copy(&self, earlier: &Self, tables: &[&str], name: &str) -> Option<Spot> {
        tables.iter().find_map(|table| {
            let [was, is] = [earlier, self].map(|side| {
                side.reading().spots.of(&side.reading().written.get(table, name)?.element.place)
            });
            is.filter(|is| was.is_some_and(|was| was != *is))
        })
    }

    /// The elements in some `fields` of a def that it does not have in `earlier`. A def that is new, or
    /// has other ancestors, gets none, since what it inherits was not added to it.
    pub fn added_to(
        &self,
        earlier: &Self,
        table: &str,
        name: &str,
        fields: &[String],
    ) -> Vec<&Element> {
        let was = earlier.reading().written.get(table, name);
        let both = was.zip(self.reading().written.get(table, name));
        let Some((was, is)) = both.filter(|(was, is)| was.ancestors == is.ancestors) else {
            return Vec::new();
        };
        let key = |own: &Element| (own.place.source.name.clone(), own.place.span.start);
        let known: HashSet<_> = with_descendants(&was.element).into_iter().map(key).collect();
        let changed = is.element.children.iter().filter(|own| fields.contains(&own.name));
        changed.flat_map(with_descendants).filter(|own| !known.contains(&key(own))).collect()
    }

    fn spots_of(&self, tables: &[&str], name: &str) -> Vec<Spot> {
        let Reading { written, spots, .. } = self.reading();
        let loaded = tables.iter().filter_map(|table| written.get(table, name));
        let loaded = loaded.flat_map(|def| [&def.element.place].into_iter().chain(&def.patched_at));
        let dropped = tables.iter().filter_map(|table| written.dropped(table, name));
        let places = loaded.chain(dropped).chain(written.removed(name));
        places.filter_map(|place| spots.of(place)).collect()
    }
}

fn with_descendants(element: &Element) -> Vec<&Element> {
    [element].into_iter().chain(element.children.iter().flat_map(with_descendants)).collect()
}
