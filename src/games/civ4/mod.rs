//! Civilization IV: Beyond the Sword.

mod figures;
mod goody;
mod install;
mod layers;
mod sources;

pub use goody::DEFINITION as GOODY;
pub use install::export;
