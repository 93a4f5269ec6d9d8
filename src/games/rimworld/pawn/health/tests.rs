//! What no column shows: the figures of single steps, and the rolls that are wiped or fail.

use super::super::DEFINITION;
use super::super::age::AgeSource;
use super::super::model::Pawns;
use super::super::person::{Held as HeldTrait, Origin};
use super::super::rules::Rules;
use super::record::Held;
use super::*;
use crate::base::block::{BLOCK, Columns};
use crate::base::source::Text;
use crate::games::rimworld::world::World;
use crate::model::GameLoader;
use crate::random::{BlockId, unit};
use crate::scenario::{RuleSet, Setting, Setup};

/// Each is `KEY=VALUE`, with spaces between them.
fn pawns(request: &str, set: &str) -> Pawns {
    let parse = |all: &str| {
        all.split_whitespace().map(|own| Setting::parse(&Text::argument(own)).unwrap()).collect()
    };
    let setup = Setup { request: parse(request), set: parse(set), ..Setup::default() };
    thread_local!(static LOADER: GameLoader = GameLoader::default());
    LOADER.with(|loader| {
        let inputs = &mut DEFINITION.inputs(&setup, loader).unwrap();
        let world = World::load(inputs).unwrap();
        let rules = Rules::preset(RuleSet::GAME);
        let (defs, rules) = inputs.overrides.apply(&world.loaded.figures, rules).unwrap();
        let pawn_request = world.pawn_request(inputs, &defs, &rules).unwrap();
        Pawns::new(&pawn_request, inputs, &mut Columns::default()).unwrap()
    })
}

fn health(pawns: &Pawns) -> &Health {
    &pawns.health.as_ref().unwrap().0
}

#[test]
fn scars_fall_on_the_parts_by_their_shares() {
    let pawns = pawns("", "");
    let Steps { anatomy, scars, .. } = &health(&pawns).steps;
    assert_eq!(anatomy.body.parts.len(), 64);
    let weight = |name: &str| -> f64 {
        let parts = scars.targets.parts.iter().map(|&part| &anatomy.body.parts[part]);
        parts.filter(|part| part.def_name.contains(name)).map(|part| part.weight).sum()
    };
    let shares = [("Leg", 0.32416), ("Torso", 0.24808), ("Arm", 0.20172)];
    let of_small_parts = [("Toe", 0.01806), ("Finger", 0.01540), ("Eye", 0.01389)];
    for (name, share) in shares.into_iter().chain(of_small_parts) {
        assert!((weight(name) / weight("") - share).abs() < 5.1e-6, "{name}");
    }
    assert_eq!([10, 11, 30, 31].map(|age| scars.chances[age]), [0, 1, 2, 3]);
}

#[test]
fn each_chronic_condition_has_its_exact_chance_by_age() {
    let pawns = pawns("", "");
    let Steps { anatomy, chronic, .. } = &health(&pawns).steps;
    let table = [
        ("Carcinoma", 23, [0.0481, 0.6989, 1.3060, 2.0966, 3.6080]),
        ("BadBack", 41, [0.0, 4.1105, 14.4921, 25.6989, 42.4580]),
        ("Frail", 51, [0.0, 0.0, 6.1107, 22.8120, 48.0403]),
        ("Cataract", 49, [0.0, 0.0442, 2.8777, 10.2712, 24.0409]),
        ("HearingLoss", 49, [0.0, 0.0442, 2.8777, 10.2712, 24.0409]),
        ("Dementia", 69, [0.0, 0.0, 0.0, 0.1162, 26.6361]),
        ("Alzheimers", 34, [0.0, 0.3437, 0.9152, 1.8264, 4.2465]),
        ("Asthma", 1, [1.5130, 4.0000, 5.2825, 6.5478, 8.4142]),
        ("HeartArteryBlockage", 21, [0.7894, 3.4942, 4.9362, 6.3918, 8.5968]),
    ];
    assert_eq!(chronic.givers.len(), table.len());
    for (name, first_birthday, percents) in table {
        let is_it =
            |&giver: &usize| chronic.threat(giver, anatomy, 0.0).hediff == anatomy.find(name);
        let chances = &chronic.givers[(0..table.len()).find(is_it).unwrap()].most_chance;
        assert_eq!(chances.iter().position(|own| *own > 0.0), Some(first_birthday + 1), "{name}");
        for (age, percent) in [30, 50, 60, 70, 85].into_iter().zip(percents) {
            assert!((100.0 * chances[age] - percent).abs() < 5.1e-5, "{name} at {age}");
        }
    }
}

#[test]
fn capacities_follow_from_the_hediffs() {
    use State::*;
    const BACK: (&str, &str, f64) = ("BadBack", "Spine", 0.1);
    const FRAIL: (&str, &str, f64) = ("Frail", "Torso", 0.1);
    const PEG: (&str, &str, f64) = ("PegLeg", "Leg", 0.5);
    const SICK: (&str, &str, f64) = ("CryptosleepSickness", "", 1.0);
    const ASTHMA: (&str, &str, f64) = ("Asthma", "Lung", 0.001);
    // The hediffs, then the pain, Consciousness and Moving, and the state.
    let table: [(&[_], [f64; 3], State); 10] = [
        (&[("scar", "Leg", 6.0)], [0.225, 0.94, 0.84], Standing),
        (&[("HeartArteryBlockage", "Heart", 0.75)], [0.0, 0.93, 0.86], Standing),
        (&[BACK, FRAIL], [0.0, 1.0, 0.40], Standing),
        (&[BACK, FRAIL, ASTHMA, ASTHMA], [0.0, 0.98, 0.36], Standing),
        (&[BACK, FRAIL, PEG], [0.0, 1.0, 0.20], Standing),
        (&[BACK, FRAIL, SICK], [0.0, 0.80, 0.18], Standing),
        (&[BACK, FRAIL, SICK, PEG], [0.0, 0.80, 0.04], Downed),
        (&[("Carcinoma", "Brain", 0.7)], [0.5, 0.02, 0.02], Downed),
        (&[("Carcinoma", "Kidney", 1.0)], [0.7, 0.70, 0.70], Standing),
        (&[("Carcinoma", "Liver", 1.0)], [0.7, 0.66, 0.66], Dead),
    ];
    let pawns = pawns("", "HediffDef.Carcinoma.chanceToCauseNoPain=0");
    let Steps { anatomy, patients, .. } = &health(&pawns).steps;
    let patient = &patients.of(&Person { exact_age: 30.0, age: 30, ..Person::default() });
    let stream = &mut BlockId::default().key(Decision::named("test"), 0).stream(0);
    for (hediffs, [pain, consciousness, moving], state) in table {
        let HealthScratch { strain, record, .. } = &mut HealthScratch::default();
        let exam = &mut Exam { anatomy, patient, record, strain, tests: Tests::All };
        for &(name, part, severity) in hediffs {
            let parts = anatomy.body.parts_where(|own| own.def_name == part);
            let part = parts.into_iter().find(|&own| exam.record.on(own).next().is_none());
            let held = match anatomy.find(name) {
                Some(hediff) => exam.make((Source::Kind, hediff), part, Some(severity), stream),
                None => Held::scar(None, part.unwrap(), severity, severity * 0.00625 * 6.0),
            };
            exam.record.add(&anatomy.body, held);
        }
        assert_eq!(exam.state(), state, "{hediffs:?}");
        assert!((exam.strain().pain() - pain).abs() < 1e-12, "{hediffs:?}");
        assert_eq!(exam.strain().levels(&anatomy.body), [consciousness, moving], "{hediffs:?}");
    }
}

/// The shares of first attempts whose first roll downs them, that fail, and that are refused.
fn fates(pawns: &Pawns, is_wimp: bool, blocks: u64) -> [f64; 3] {
    let health = health(pawns);
    let wimp = pawns.character.as_ref().unwrap().traits.table.names.position("wimp").unwrap();
    let (mut scratch, mut record) = (HealthScratch::default(), Record::default());
    let (mut counts, rows) = ([0.0; 3], (0..BLOCK).collect_vec());
    for index in 0..blocks {
        let id = BlockId { seed: 20, index };
        let mut exact_ages = id.key(Decision::named("test"), 0).words().map(unit);
        match &pawns.ages.source {
            AgeSource::Drawn(density) => density.quantiles(&mut exact_ages),
            _ => exact_ages.fill(pawns.ages.bounds.low),
        }
        let at_risk = health.screen.at_risk(
            (id, 0),
            &exact_ages.map(|age| age as i32),
            &rows,
            &mut Default::default(),
        );
        for (row, exact_age) in exact_ages.into_iter().enumerate() {
            let mut person =
                Person { gender: row % 2, exact_age, age: exact_age as usize, ..Person::default() };
            person.traits.extend(is_wimp.then(|| HeldTrait::new(wimp, Origin::Forced)));
            let (turn, is_at_risk) =
                (Turn::of_rows((id, 0))(row), at_risk.binary_search(&row).is_ok());
            let outcome = health.roll((turn, is_at_risk), &person, &mut record, &mut scratch);
            assert!(
                outcome == Outcome::Passes
                    || (is_at_risk && health.may_fail(turn, exact_age, &mut scratch))
            );
            let fates = [record.wipes > 0, outcome == Outcome::Fails, outcome == Outcome::Refused];
            counts.iter_mut().zip(fates).for_each(|(count, fate)| *count += f64::from(fate));
        }
    }
    counts.map(|count| count / (blocks * BLOCK as u64) as f64)
}

fn standard_error(share: f64, blocks: u64) -> f64 {
    (share * (1.0 - share) / (blocks * BLOCK as u64) as f64).sqrt()
}

#[test]
fn rolls_are_downed_dead_and_refused_as_often_as_in_the_reference() {
    const BLOCKS: u64 = 400;
    // Percentages with their standard errors. None was seen among 200,000 pawns of 30.
    for (request, is_wimp, expected) in [
        ("", false, [(0.066, 0.004), (0.020, 0.002), (0.0, 0.0)]),
        ("age=30", false, [(0.0, 0.0005), (0.0, 0.0005), (0.0, 0.0)]),
        ("age=60", false, [(0.058, 0.005), (0.048, 0.005), (0.0, 0.0)]),
        ("age=85", false, [(2.18, 0.05), (0.334, 0.020), (0.0, 0.0)]),
        ("age=85 scenario=Crashlanded", false, [(2.06, 0.07), (0.284, 0.025), (12.35, 0.15)]),
        ("age=60", true, [(1.06, 0.04), (0.057, 0.008), (0.0, 0.0)]),
    ] {
        for (found, (percent, error)) in
            fates(&pawns(request, ""), is_wimp, BLOCKS).into_iter().zip(expected)
        {
            let error = standard_error(percent / 100.0, BLOCKS).hypot(error / 100.0);
            assert!(
                (found - percent / 100.0).abs() <= 5.0 * error,
                "{request}: {found}, not {percent}%"
            );
        }
    }
}

/// Old wimps with many scars are downed again and again, so that a slip in how the screen allows for
/// rerolls would show in how many die.
#[test]
fn the_screen_changes_no_chance() {
    const BLOCKS: u64 = 100;
    let cancers = "HediffGiverSetDef.OrganicStandard.hediffGivers.7.ageFractionChanceCurve=[[0,0.005],[1,0.005]]";
    for (request, set) in [
        ("age=80", format!("health.scars.chance=0.4 {cancers}")),
        ("age=70 kind=Mercenary_Elite xenotype=Baseliner", cancers.to_owned()),
        ("age=80 scenario=LostTribe", cancers.to_owned()),
    ] {
        let mut pawns = pawns(request, &set);
        let screened = fates(&pawns, true, BLOCKS);
        let (health, _) = pawns.health.as_mut().unwrap();
        assert!(health.screen.risk(pawns.ages.bounds.low as usize) < 1.0, "{request}");
        health.screen = Screen::none(&health.steps);
        let literal = fates(&pawns, true, BLOCKS);
        assert!(literal[0] > 0.1 && literal[1] > 0.01, "{request}: {literal:?}");
        for (screened, literal) in screened.into_iter().zip(literal) {
            let error = standard_error(literal, BLOCKS) * std::f64::consts::SQRT_2;
            assert!(
                (screened - literal).abs() <= 5.0 * error,
                "{request}: {screened}, not {literal}"
            );
        }
    }
}

/// A proof that failed for one of the game's own kinds would make every request for it slow. The stellarch
/// always buys implants, and the proof cannot show that a body bears all those on offer at once.
#[test]
fn few_pawns_of_any_kind_are_at_risk() {
    let defs =
        crate::games::rimworld::load::load(None, &crate::games::rimworld::load::EXPANSIONS, &[]);
    let defs = defs.unwrap().figures;
    let mut slow = Vec::new();
    for (name, _) in defs.kinds.iter().filter(|(_, kind)| defs.is_humanlike(kind)) {
        let risk = health(&pawns(&format!("kind={name} age=45"), "")).screen.risk(45);
        slow.extend((risk > 0.1).then_some((name, risk)));
    }
    slow.retain(|(name, _)| *name != "Empire_Royal_Stellarch");
    assert_eq!(slow, []);
}
