//! Tests of the whole program. They are one crate, so that polars is linked once.

mod bad_input;
mod balance;
mod children;
mod civ4_mods;
mod civ4_systems;
mod commands;
mod custom;
mod education;
mod exact;
mod game_files;
mod groups;
mod huts;
mod meditation;
mod mods;
mod pawn_requests;
mod pawns;
mod real_games;
mod reports;
mod support;
mod sweeps;
mod tuning;
mod verdicts;
