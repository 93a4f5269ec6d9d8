//! What a model must do, and the kit with which it does it.
//!
//! A model checks its request once, declares its columns and fills blocks of them. It knows
//! nothing of threads, tables or charts.

mod assumptions;
pub mod audit;
pub mod builtin;
pub mod cache;
pub mod catalogue;
pub mod control;
pub mod custom;
mod definition;
pub mod edit;
pub mod figure;
pub mod game;
pub mod game_rows;
mod inventory;
pub mod observed;
mod overrides;
pub mod problem;
mod provenance;
pub mod request;
pub mod rowwise;
mod tree;

pub use assumptions::{Assumed, Assumptions};
pub use cache::{GameCache, GameLoader, Load};
pub use catalogue::{Catalogue, Figure, matches};
pub use definition::{Built, Definition, Inputs, Prepared, Warnings, chart};
pub use edit::Edit;
pub use inventory::Inventory;
pub use provenance::{Data, Mod, Provenance, Varying};
pub use request::{Choices, Chosen, Key};

use crate::base::block::{Block, ColumnId};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::expr::{Formula, Recipe};
use crate::random::BlockId;

pub trait Model: Send + Sync {
    /// Working memory for one thread.
    fn generator(&self) -> Box<dyn Generator + '_>;

    /// How many blocks a thread takes at a time. A slow model takes few, so that a short run is
    /// shared evenly.
    fn blocks_in_chunk(&self) -> u64 {
        64
    }

    /// Why the model cannot produce a sample with these values, beyond what the columns' bounds say. A set
    /// is given as its members, and `None` was not observed.
    fn why_impossible(&self, _row: &[Option<Vec<f64>>]) -> Vec<observed::Objection> {
        Vec::new()
    }

    /// About how much memory the model holds. The default is enough for one with large tables.
    fn bytes(&self) -> usize {
        4 << 20
    }

    /// False if the model is sure to produce every sample.
    fn may_fail(&self) -> bool {
        true
    }

    /// For a sample that was stopped at a limit: each column that would have gone on changing, with
    /// the bounds that it would have kept to. Empty if no sample can be stopped.
    fn if_continued(&self) -> Vec<(ColumnId, Bounds)> {
        Vec::new()
    }

    /// The formulas of its columns, if that is all it is made of.
    fn formulas(&self) -> &[Formula] {
        &[]
    }

    /// The same model as expressions, if it can be enumerated.
    fn recipe(&self) -> Option<Recipe> {
        None
    }
}

pub trait Generator {
    /// Fills the columns that the block wants, and lists its failed and capped rows.
    ///
    /// A row's values depend on `id` and the row alone, never on which columns are wanted.
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()>;

    /// Fills a block for each member of a group.
    fn fill_group(&mut self, id: BlockId, members: &mut [&mut Block]) -> Result<()> {
        members
            .iter_mut()
            .enumerate()
            .try_for_each(|(member, block)| self.fill(id.member(member), block))
    }
}
