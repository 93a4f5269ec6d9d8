//! How forms show the request keys of RimWorld's models.

use crate::model::control::{Control, control, rare};

const EXPANSIONS: Control = rare("expansions", "Expansions").bare();

pub const PAWN: &[Control] = &[
    control("kind", "Kind of pawn").hint("By default the faction's basic member"),
    control("faction", "Faction").hint("By default the kind's own"),
    rare("context", "How the pawn arrives")
        .hint("From the start screen, alone from it with the team test, or met in the world"),
    Control { is_rare: false, ..EXPANSIONS },
    rare("must_be_violent", "Must be capable of violence").bare(),
    control("gender", "Gender").bare(),
    rare("age", "Fixed age").unit("years").slider(0, 100),
    rare("min_age", "Youngest").unit("years").slider(0, 100),
    rare("max_age", "Oldest").unit("years").slider(0, 100),
    rare("excluded_ages", "Ages that are rolled again")
        .unit("years")
        .hint("With Biotech the start screen leaves out 12.1 to 13"),
    rare("stage", "Life stage").hint("An adult is 13 or older"),
    rare("chronological_age", "Fixed chronological age").unit("years").slider(0, 1_000).bare(),
    rare("certainly_slept", "Has been in cryptosleep").hint("Whatever its kind's chance"),
    rare("year", "Year").slider(5_500, 5_600),
    control("xenotype", "Xenotype").hint("With Biotech the start screen forces Baseliner"),
    rare("xenotype_first", "Keep the first xenotype").hint("Through all attempts, as raids do"),
    rare("custom_genes", "Genes of a custom xenotype").bare(),
    rare("allowed_xenotypes", "Allowed xenotypes").hint("Each has the same chance"),
    rare("baseliner_chance", "Baseliner chance").share(),
    rare("custom_xenotypes", "Custom xenotypes").slider(0, 20),
    rare("backstories", "Has backstories").bare(),
    rare("forced_traits", "Forced traits"),
    rare("prohibited_traits", "Prohibited traits"),
    rare("allow_gay", "Gay can be rolled").bare(),
    rare("hostile", "Hostile faction").hint("By default, if it is a permanent or natural enemy"),
    rare("scenario_ages", "The scenario's age filter").unit("years").hint("For starting pawns"),
    rare("stored_skills", "Skills as a save holds them").hint("With no aptitudes, disabled or not"),
    rare("scenario_traits", "Traits that the scenario forces").bare(),
    rare("scenario_trait_chance", "Chance of each of those").share().bare(),
    control("scenario", "Game scenario").hint("For its health conditions and its faction"),
    rare("allow_downed", "Can be downed").hint("Otherwise its health is rolled again"),
    rare("allow_addictions", "Can be an addict").bare(),
    rare("allow_pregnant", "Can be pregnant").hint("By default, if she is a starting pawn"),
];

pub const RAID: &[Control] = &[
    control("faction", "Faction").bare().stated(),
    control("points", "Raid points")
        .slider(35, 10_000)
        .hint("After all the storyteller's factors")
        .stated(),
    Control { is_rare: false, ..EXPANSIONS },
    rare("xenotypes", "Xenotypes").hint("Off prices every raider as a Baseliner"),
    rare("bosses", "Mechanoid bosses can come").hint("As once they have been defeated"),
    rare("years", "Years played").slider(0, 10).hint("Bosses can come after 2, 4 and 6"),
];

pub const MEDITATION: &[Control] = &[
    control("start_level", "Starting level").slider(1, 30).hint("With no XP in hand"),
    control("target_level", "Level to reach").slider(2, 30).bare(),
    rare("days", "Stop after").unit("days").slider(1, 600).hint("In place of a level to reach"),
    control("hours", "Meditation a day").unit("hours").bare(),
    control("focus", "Focus object").hint("Or type its strength, such as 0.28"),
    rare("companions", "Others who meditate nearby").slider(0, 10).hint("For the Group focus"),
    control("go_juice", "Go-juice a day").unit("doses").slider(0, 5).bare(),
    rare("neuroformers", "Psylink neuroformers").slider(0, 10).hint("Used on day 1"),
    rare("upgrades", "Stat upgrades").slider(0, 30),
    rare("titles", "Levels from royal titles").slider(0, 6).bare(),
    rare("lost_days", "Days with no meditation").share().bare(),
    rare("neighbours", "Like objects nearby")
        .slider(0, 10)
        .hint("Animus stones, for a natural one"),
    rare("buildings", "Artificial buildings nearby").slider(0, 50).hint("For a natural focus"),
    rare("impressiveness", "Impressiveness of the throne room").slider(0, 250).bare(),
    rare("research_speed", "Speed of the research bench").slider(0, 2),
    rare("archotech_items", "Archotech items").slider(0, 10),
    rare("archotech_value", "Value of each").unit("silver").slider(0, 10_000).bare(),
    rare("other_foci", "Other focus objects").hint("Each new type adds its strength"),
    rare("nearby_wealth", "Wealth nearby").unit("silver").slider(0, 50_000),
    rare("colony_wealth", "Colony wealth").unit("silver").slider(0, 500_000).bare(),
    rare("schedule", "Schedule").hint("On Anything, a pawn meditates only when below its target"),
    rare("target_psyfocus", "Target psyfocus").share().bare(),
    rare("spending", "Psyfocus spent a day")
        .share()
        .hint("If unset, scheduled hours ignore the bar"),
    rare("grass", "Anima grass").hint("Rituals turn it into levels"),
    rare("others_hours", "Others' meditation at the tree")
        .unit("hours")
        .slider(0, 100)
        .hint("A day"),
    rare("ritual_quality", "Ritual quality").share(),
    rare("buy_foci", "Focus types to buy").hint("With the first talent points"),
    rare("buy_paths", "Paths to open").slider(0, 15).hint("With the next"),
    rare("buy_psycasts", "Psycasts to learn").slider(0, 50).hint("With those after"),
    rare("spare_points", "Spare talent points").hint("Kept, or spent on stats"),
    rare("sensitivity", "Psychic sensitivity").share().slider(0, 3).hint("Before upgrades"),
    rare("pain", "Pain").share().hint("It speeds the recovery of heat"),
];

pub const EDUCATION: &[Control] = &[
    control("days", "Days").slider(1, 240).hint("How long a run lasts at most"),
    rare("target_level", "Stop at the student's level").bare(),
    rare("most_lessons", "Stop after").unit("lessons").slider(1, 100).bare(),
    control("skill", "Skill").bare(),
    control("teacher_level", "Teacher's level").hint("The two have no other skills"),
    control("teacher_passion", "Teacher's passion").bare(),
    rare("teacher_traits", "Teacher's traits")
        .hint("Some change learning, memory, manners or mood"),
    control("student_level", "Student's level").bare(),
    control("student_passion", "Student's passion").bare(),
    rare("student_traits", "Student's traits").bare(),
    rare("colony", "A whole colony").unit("pawns").hint("Generated, in place of those two"),
    EXPANSIONS,
    rare("hold", "Whose levels stay as they are").bare(),
    rare("teacher_work_xp", "Teacher's XP a day from work").slider(0, 8_000).bare(),
    rare("student_work_xp", "Student's XP a day from work").slider(0, 8_000).bare(),
    rare("hours", "Awake and able to talk").unit("hours").hint("A day"),
    rare("social_hours", "Parties and relaxing together").unit("hours").hint("A day, on top"),
    rare("quiet_hours", "Drafted").unit("hours").hint("A day, on top"),
    rare("company", "Someone is in range").share().hint("Of the times that a pawn looks"),
    rare("compatibility", "Compatibility").hint("Of every pair. A colony's is rolled from ages"),
    rare("opinion", "Opinion of each other").hint("It sets how often they are rude"),
    rare("other_weight", "Weight of other interactions").slider(0, 5).hint("Such as romance"),
];

pub const PREGNANCY: &[Control] = &[
    control("method", "Method").hint("Implant is one embryo, in the mother or a surrogate"),
    control("mother_age", "Mother's age").unit("years").slider(18, 60).hint("Or the surrogate's"),
    control("father_age", "Father's age").unit("years").slider(18, 90).bare(),
    rare("lactating", "The mother is lactating").bare(),
    rare("mother_has", "The mother is or has").bare(),
    rare("father_has", "The father is or has").bare(),
    control("approach", "Pregnancy approach").bare(),
    rare("days", "They go on trying for").unit("days").slider(1, 600).bare(),
    rare("hours_in_bed", "In one bed each night").unit("hours").bare(),
    rare("mother_opinion", "Mother's opinion of the father").bare(),
    rare("father_opinion", "Father's opinion of the mother").bare(),
    rare("mother_pain", "Mother's pain").share().bare(),
    rare("father_pain", "Father's pain").share().bare(),
    rare("mother_consciousness", "Mother's consciousness").share().hint("It matters below 50%"),
    rare("father_consciousness", "Father's consciousness").share().hint("It matters below 50%"),
    rare("hunger", "Hunger").hint("Through the pregnancy"),
    rare("starving_days", "Starving").unit("days").slider(0, 18),
    rare("wounded_days", "Wounded").unit("days").slider(0, 18),
    control("doctor_skill", "Doctor's Medical skill").hint("0 is no doctor"),
    rare("loved_one", "A loved one is at the birth").bare(),
    rare("indoors", "The birth is indoors").bare(),
    rare("cleanliness", "Cleanliness of the room").slider(-5, 1).hint("Sterile tiles give 0.6"),
    control("bed", "Bed").bare(),
    rare("quality", "Quality of the birth").share().hint("In place of all that goes into it"),
    rare("always_healthy", "Babies are always healthy").hint("The storyteller's setting"),
];

pub const CHILDHOOD: &[Control] = &[
    EXPANSIONS.hint("Biotech must be among them"),
    rare("gender", "Gender").bare(),
    control("until_age", "Look at the child at").unit("years").hint("After any growth moment"),
    rare("need", "Learning need").share().hint("Its mean. By default it comes from the activities"),
    rare("need_from_7", "Learning need from 7").share().bare(),
    rare("need_from_10", "Learning need from 10").share().bare(),
    rare("lesson_hours", "Lessons a day").unit("hours").hint("Only with a given Learning need"),
    control("free_hours", "Free time a day")
        .unit("hours")
        .hint("Anything or Recreation, at a stretch"),
    control("activities", "Possible learning activities").bare(),
    rare("microelectronics", "Microelectronics"),
    control("blackboards", "Blackboards").slider(0, 3),
    rare("learning_rate", "Learning rate")
        .share()
        .slider(0, 2)
        .hint("120% where child labor is disapproved of"),
    rare("teacher_skills", "Teacher's skills").hint("The best first. The rest follow at random"),
    control("vat_from", "Into a growth vat at").unit("years").bare(),
    rare("vat_until", "Out of the vat at").unit("years").bare(),
    rare("choice_delay", "Wait before each growth choice").unit("hours").hint("It earns no points"),
    control("wanted_traits", "Traits to pick").hint("When offered, the first before the others"),
    rare("unwanted_traits", "Traits to avoid"),
    rare("wanted_passions", "Passions to pick").hint("When offered, the first before the others"),
];
