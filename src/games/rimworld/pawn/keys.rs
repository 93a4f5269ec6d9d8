//! The keys of a request for a pawn.

use super::age::AGES;
use crate::games::rimworld::load::EXPANSIONS;
use crate::model::Key;
use crate::model::request::{
    FLAG, Form, NONE, OFFERED_NAME, OFFERED_NAMES, OFFERED_WHOLE, SHARE, any_of, key, one_of, real,
    whole,
};

const AGE: Form = real(AGES.low, AGES.high);

pub const KEYS: &[Key] = &[
    key(
        "kind",
        "",
        &[OFFERED_NAME],
        "The pawn kind. By default the faction's basic member, or else Colonist",
    ),
    key(
        "faction",
        "",
        &[OFFERED_NAME, NONE],
        "By default the kind's own. \"none\" is a pawn with no faction",
    ),
    key(
        "context",
        "",
        &[one_of(&["starting", "solo_start", "world"])],
        "\"starting\" (the default for a player faction), \"solo_start\", which adds the \
             team test, or \"world\"",
    ),
    key(
        "expansions",
        r#""all""#,
        &[any_of(&EXPANSIONS)],
        "\"all\", \"none\", or a list such as [\"Biotech\"]",
    ),
    key("must_be_violent", "false", &[FLAG], "The pawn must be capable of violence"),
    key(
        "gender",
        r#""any""#,
        &[one_of(&["male", "female"]), Form::Word("any")],
        "\"male\" or \"female\"",
    ),
    key(
        "age",
        r#""any""#,
        &[AGE.per_sample(), Form::Word("any")],
        "A fixed biological age, which no limit is checked against",
    ),
    key("min_age", "", &[AGE, NONE], "The least age, on top of the kind's own limit"),
    key("max_age", "", &[AGE, NONE], "The greatest age. It is not rounded, so 40 refuses 40.3"),
    key(
        "excluded_ages",
        "",
        &[Form::Interval(AGES), NONE],
        "Ages that are drawn again. With Biotech the start screen excludes [12.1, 13]",
    ),
    key(
        "stage",
        "",
        &[any_of(&["adult", "child", "baby", "newborn"])],
        "\"adult\" (13 and up), \"child\", \"baby\", a list of these, or \"newborn\". By \
             default the kind's, or else adult",
    ),
    key("chronological_age", "", &[real(0.0, 1e6).per_sample(), NONE], "A fixed chronological age"),
    key(
        "certainly_slept",
        "",
        &[FLAG, NONE],
        "The pawn has been in cryptosleep, whatever its kind's chance",
    ),
    key("year", "5500", &[OFFERED_WHOLE], "The current year, which limits the longest cryptosleep"),
    key(
        "xenotype",
        "",
        &[OFFERED_NAME, Form::Word("any")],
        "A forced xenotype, or \"any\". With Biotech the start screen forces Baseliner",
    ),
    key(
        "xenotype_first",
        "",
        &[FLAG, NONE],
        "true draws the xenotype once and keeps it through all attempts, as raids do",
    ),
    key("custom_genes", "", &[OFFERED_NAMES], "The genes of a forced custom xenotype"),
    key("allowed_xenotypes", "", &[OFFERED_NAMES], "A list to pick from with equal chances"),
    key(
        "baseliner_chance",
        "",
        &[SHARE, NONE],
        "The chance of a Baseliner before any other xenotype roll",
    ),
    key(
        "custom_xenotypes",
        "",
        &[whole(0, 1_000), NONE],
        "How many custom xenotypes the game knows, for a pawn with no faction",
    ),
    key("backstories", "", &[FLAG, NONE], "false gives a pawn with no backstory"),
    key("forced_traits", "", &[OFFERED_NAMES], "Traits that the pawn has before any is rolled"),
    key(
        "prohibited_traits",
        "",
        &[OFFERED_NAMES],
        "Traits that are neither rolled nor forced by a backstory, at any degree",
    ),
    key("allow_gay", "", &[FLAG, NONE], "false leaves Gay out of the rolls"),
    key(
        "hostile",
        "",
        &[FLAG, NONE],
        "The faction is hostile to the player. By default, if it is a permanent or natural \
             enemy",
    ),
    key(
        "scenario_ages",
        "",
        &[Form::Interval(AGES), NONE],
        "A scenario's age filter for starting pawns, in whole years, such as [20, 40]",
    ),
    key(
        "stored_skills",
        "",
        &[FLAG, NONE],
        "true gives levels as a save holds them: with no aptitudes, and disabled or not",
    ),
    key(
        "scenario_traits",
        "",
        &[OFFERED_NAMES],
        "Traits that a scenario forces on the finished pawn",
    ),
    key("scenario_trait_chance", "", &[SHARE, NONE], "The chance of each of those. By default 1"),
    key(
        "scenario",
        "",
        &[OFFERED_NAME, NONE],
        "A game scenario, such as Crashlanded, for its health conditions and its faction",
    ),
    key("allow_downed", "", &[FLAG, NONE], "true keeps a health roll that downs the pawn"),
    key("allow_addictions", "", &[FLAG, NONE], "false gives no addiction"),
    key(
        "allow_pregnant",
        "",
        &[FLAG, NONE],
        "A woman can be pregnant. By default, if she is a starting pawn",
    ),
];
