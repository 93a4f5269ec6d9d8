//! How forms show the request keys of Civ4's models.

use crate::model::control::{Control, control, rare};

pub const GOODY: &[Control] = &[
    control("difficulty", "Difficulty").bare().stated(),
    control("speed", "Game speed").hint("It scales the gold"),
    control("turn", "Turn").slider(0, 200).hint("The opening turn is 0"),
    control("unit", "Unit that enters").hint("None is a hut that your borders reach"),
    control("hp", "The unit's health").unit("HP").bare(),
    rare("fully_promoted", "Fully promoted"),
    control("cities", "Your cities").slider(0, 10).hint("Also 0 if founding the capital pops it"),
    rare("distance", "Distance to your nearest city")
        .unit("tiles")
        .slider(1, 20)
        .hint("On this landmass, or type none. It is needed when you have one city"),
    rare("techs", "Techs that you know").hint("With your starting techs"),
    rare("free_tiles", "Free tiles around the hut").hint("Land that is passable and empty"),
    rare("multiplayer", "Multiplayer"),
    rare("no_barbarians", "No Barbarians").bare(),
    rare("one_city_challenge", "One City Challenge"),
    rare("list_shares", "Allow every outcome").hint("As the tables on wikis do"),
    rare("generator", "Random generator").hint("Ideal, the game's own, or only its unevenness"),
    rare("era", "Era").hint("Only under the rules of Caveman2Cosmos"),
    rare("at_sea", "The hut is on water").hint("Only under the rules of Caveman2Cosmos"),
    rare("researching", "A tech is being researched")
        .hint("Only under the rules of Caveman2Cosmos"),
];

pub const RESEARCH: &[Control] = &[
    control("tech", "Techs to research").hint("In this order").stated(),
    rare("techs", "Techs that you know").hint("Needed means just enough to start on each"),
    control("beakers", "Research a turn")
        .unit("beakers")
        .slider(1, 300)
        .hint("Before any bonus")
        .stated(),
    rare("teams", "Teams in the game").slider(1, 18),
    control("known_by", "Rivals that know it").slider(0, 17).hint("Teams that you have met"),
    rare("overflow", "Overflow").unit("beakers").slider(0, 300),
    control("difficulty", "Difficulty").bare(),
    control("world", "Map size").bare(),
    control("speed", "Game speed").bare(),
    rare("era", "Starting era").bare(),
    rare("team_size", "Players on your team").slider(1, 9).bare(),
];

pub const ANIMAL: &[Control] = &[
    rare("map", "Map").hint("A line for each row of tiles, with the animal at the @"),
    control("moves", "Moves").unit("tiles").slider(1, 50).bare(),
    control("difficulty", "Difficulty").hint("It sets how often an animal looks for an attack"),
    rare("size", "Side of a random map").unit("tiles"),
    control("blocked", "Water and peaks").share().hint("Of the tiles of a random map"),
    control("owned", "Tiles inside borders").share().bare(),
    rare("resources", "Tiles with a resource").share().hint("Seen or not"),
    rare("improvements", "Tiles with a hut or an improvement").share().bare(),
    control("enemies", "Tiles with a unit to attack").share().bare(),
];
