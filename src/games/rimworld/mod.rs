//! RimWorld.

mod defs;
mod forms;
mod load;
mod meditation;
mod pawn;
mod work;

pub use load::export;
pub use meditation::DEFINITION as MEDITATION;
pub use pawn::DEFINITION as PAWN;
