//! `rimworld.pregnancy`: from trying for a baby to its birth.

mod birth;
mod conception;
mod rules;

use crate::base::block::Columns;
use crate::base::error::Result;
use crate::model::catalogue::NoFigures;
use crate::model::request::{FLAG, Form, NONE, SHARE, any_of, key, one_of, real, whole};
use crate::model::rowwise::{Numbers, Sample, Simulation};
use crate::model::{Built, Definition, Inputs, chart};
use crate::scenario::RuleSet;
use birth::Birth;
use conception::{Conception, Method};
use rules::Rules;

const CONDITIONS: Form = any_of(&[
    "fertile",
    "inbred",
    "sterile",
    "low_libido",
    "high_libido",
    "ugly",
    "beautiful",
    "not_attracted",
    "deathless",
]);

pub const DEFINITION: Definition = Definition {
    name: "rimworld.pregnancy",
    label: "Pregnancy",
    about: "Conception, pregnancy and birth in RimWorld's Biotech",
    is_custom: false,
    samples_are: "tries for a baby",
    budget: 32_000_000,
    rule_sets: RuleSet::USUAL,
    request: &[
        key(
            "method",
            r#""natural""#,
            &[one_of(&["natural", "implant", "vat"])],
            "\"natural\", \"implant\" for one embryo in the mother or a surrogate, or \"vat\"",
        ),
        key(
            "mother_age",
            "25",
            &[real(18.0, 1_000.0).per_sample()],
            "At the start, from 18. For an implant, that of whoever carries it",
        ),
        key("father_age", "25", &[real(18.0, 1_000.0).per_sample()], "At the start, from 18"),
        key("lactating", "false", &[FLAG], "The mother is nursing, all the while"),
        key(
            "mother_has",
            r#""none""#,
            &[CONDITIONS],
            "A list of: fertile, inbred, sterile, low_libido, high_libido, ugly, beautiful, \
             not_attracted, deathless",
        ),
        key("father_has", r#""none""#, &[CONDITIONS], "The same for the father"),
        key(
            "approach",
            r#""normal""#,
            &[one_of(&["avoid", "normal", "try"])],
            "\"avoid\", \"normal\" or \"try\"",
        ),
        key("days", "300", &[whole(1, 100_000)], "How long the couple goes on trying"),
        key(
            "hours_in_bed",
            "8",
            &[whole(0, 24).per_sample()],
            "Hours a night that both lie in one bed",
        ),
        key("mother_opinion", "100", &[real(-100.0, 100.0).per_sample()], "Of the father"),
        key("father_opinion", "100", &[real(-100.0, 100.0).per_sample()], "Of the mother"),
        key("mother_pain", "0", &[real(0.0, 0.99).per_sample()], "From 0 to 1"),
        key("father_pain", "0", &[real(0.0, 0.99).per_sample()], "From 0 to 1"),
        key("mother_consciousness", "1", &[real(0.01, 2.0).per_sample()], "It matters below 0.5"),
        key("father_consciousness", "1", &[real(0.01, 2.0).per_sample()], "It matters below 0.5"),
        key(
            "hunger",
            r#""fed""#,
            &[one_of(&["fed", "hungry", "ravenous"])],
            "Through the pregnancy: \"fed\", \"hungry\" or \"ravenous\"",
        ),
        key(
            "starving_days",
            "0",
            &[real(0.0, 1_000.0).per_sample()],
            "At its start, days of starving with malnutrition, in which it stands still and may \
             be lost",
        ),
        key(
            "wounded_days",
            "0",
            &[real(0.0, 1_000.0).per_sample()],
            "At its start, days with fresh wounds of more than 38 points, in which it may be lost",
        ),
        key(
            "doctor_skill",
            "8",
            &[whole(0, 20).per_sample()],
            "The doctor's Medicine level, or 0 for no doctor",
        ),
        key("loved_one", "true", &[FLAG], "One is present at the birth"),
        key("indoors", "true", &[FLAG], "The birth is indoors"),
        key(
            "cleanliness",
            "0",
            &[real(-100.0, 100.0).per_sample()],
            "Of the room: 0.6 with sterile tiles",
        ),
        key(
            "bed",
            r#""ordinary""#,
            &[one_of(&["spot", "ordinary", "hospital"])],
            "\"spot\", \"ordinary\" or \"hospital\"",
        ),
        key(
            "quality",
            "",
            &[SHARE.per_sample(), NONE],
            "The quality of the birth, from 0 to 1, in place of those five and the mother's age",
        ),
        key("always_healthy", "false", &[FLAG], "The setting that babies are always healthy"),
    ],
    controls: super::controls::PREGNANCY,
    example: r#"[measures]
"Days until she conceives" = "mean(days_to_conception | conceived)"

[[claim]]
says = "A lactating woman never conceives"
measure = "P(conceived)"
is = "never"
request = { lactating = true, days = 10 }
expect = "refuted"
"#,
    records: Vec::new,
    build,
};

struct Pregnancy {
    rules: Rules,
    conception: Conception,
    birth: Birth,
}

fn build(inputs: &mut Inputs) -> Result<Built> {
    let (_, rules) = inputs.overrides.apply(&NoFigures {}, Rules::preset(inputs.setup.rules()))?;
    let mut numbers = Numbers::default();
    let mut columns = Columns::default();
    inputs.read_no_files("RimWorld 1.6 with Biotech");
    let conception = Conception::read(inputs, &mut numbers, &rules, &mut columns)?;
    let birth = Birth::read(&mut inputs.request, &mut numbers, &rules, &conception, &mut columns)?;
    inputs.assume(&[
        "method",
        "approach",
        "hours_in_bed",
        "mother_opinion",
        "father_opinion",
        "hunger",
        "doctor_skill",
        "loved_one",
        "indoors",
        "cleanliness",
        "bed",
    ]);

    let mut charts = vec![chart("outcome", None, None)];
    if conception.method == Method::Natural {
        charts.insert(0, chart("days_to_conception", Some("conceived"), None));
    }
    Ok(Built::new(
        numbers.playing(Pregnancy { rules, conception, birth }, &columns),
        columns,
        charts,
    ))
}

impl Simulation for Pregnancy {
    type Memory = ();

    fn play(&self, sample: &mut Sample, (): &mut ()) {
        let mothers_age = self.conception.play(sample, &self.rules);
        self.birth.play(sample, &self.rules, mothers_age);
    }
}
