//! RimWorld.

mod alien;
mod audit;
mod body;
mod childhood;
mod controls;
mod defs;
mod education;
mod forms;
mod labels;
mod learning;
mod load;
mod meditation;
mod pawn;
mod pregnancy;
mod prices;
mod raid;
mod save;
mod work;
mod world;

pub use audit::AUDITOR;
pub use childhood::DEFINITION as CHILDHOOD;
pub use education::DEFINITION as EDUCATION;
pub use load::export;
pub use meditation::DEFINITION as MEDITATION;
pub use pawn::DEFINITION as PAWN;
pub use pregnancy::DEFINITION as PREGNANCY;
pub use raid::DEFINITION as RAID;
pub use save::{SAVE_FORMAT, SKILL_DRIFT};
pub use world::ROW_READER;

use crate::files::folder;
use crate::model::game::Game;
use load::{Pack, WORKSHOP};

pub const GAME: Game = Game {
    id: "rimworld",
    steam: &world::STEAM_APP,
    usual_model: &PAWN,
    is_install: |files, root| folder::find(files, root, "Data/Core/Defs").is_some(),
    parts: &["Data"],
    mod_folders: &["Mods", WORKSHOP[0], WORKSHOP[1]],
    mod_name: |files, root| Some(Pack::of_mod(files, root).ok()?.name),
    mods_need_install: true,
    has_patches: true,
};

const TICKS_AN_HOUR: i64 = 2_500;
const TICKS_A_DAY: i64 = 24 * TICKS_AN_HOUR;
const DAYS_A_YEAR: f64 = 60.0;
