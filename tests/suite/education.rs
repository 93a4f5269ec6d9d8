//! `rimworld.education` against values that were worked out from the mod's and the game's rules.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::support::{Ask, ask, number, width};

fn runs(options: &str) -> Ask {
    ask("rimworld.education", options)
}

fn one_lesson(options: &str) -> Ask {
    runs(&format!("-n 100k most_lessons=1 days=1000 {options}"))
}

#[test]
fn a_teachers_xp_is_divided_as_whole_numbers() {
    let raw = [20, 12, 10, 8, 6, 4, 4, 4, 4, 2];
    for (gap, xp) in (2..).zip(raw).chain([(19, 2)]) {
        one_lesson(&format!("teacher_level={gap}")).gives(&[("max(teacher_xp)", xp.into())]);
    }
    for (gap, xp) in [(3, 40.0 / 3.0), (7, 40.0 / 7.0), (11, 40.0 / 11.0)] {
        one_lesson(&format!("teacher_level={gap} --rules documented"))
            .gives(&[("mean(teacher_xp)", xp)]);
    }
}

#[test]
fn a_students_passion_counts_twice() {
    let rows = [("none", 21, 60, 168), ("minor", 120, 120, 480), ("burning", 360, 240, 720)];
    for (passion, game, page, from_master) in rows {
        let xp = |options: &str, xp: i32| {
            one_lesson(&format!("student_passion={passion} {options}"))
                .gives(&[("mean(student_xp | master_lessons == 0)", xp.into())]);
        };
        xp("teacher_level=10", game);
        xp("teacher_level=10 --rules documented", page);
        xp("teacher_level=20 student_level=10 hold=all", from_master);
        xp("teacher_level=20 student_level=10 hold=all --rules documented", 480);
    }
}

#[test]
fn a_lessons_weight_competes_with_other_talk() {
    let pairs = [("minor", "none"), ("minor", "minor"), ("major", "minor"), ("major", "major")];
    let passions = pairs.map(|(a, b)| format!("teacher_passion={a} student_passion={b}"));
    for (passions, chance) in passions.iter().zip([0.15361, 0.266312, 0.352526, 0.42061]) {
        one_lesson(passions).gives(&[("P(initiations == 1)", chance)]);
    }
    let lone_chat =
        "--rules documented --set talk.deep_talk=0 --set talk.slight=0 --set talk.insult=0";
    for (passions, chance) in [(&passions[0], 0.2), (&passions[3], 0.5)] {
        one_lesson(&format!("{passions} {lone_chat}")).gives(&[("P(initiations == 1)", chance)]);
    }
}

#[test]
fn redrawing_the_topic_lowers_the_rate_for_mixed_passions() {
    let colony = "colony=[{skills={mining=9,plants=9},passions={mining='minor',plants='major'}},\
                  {passions={plants='major'}}] compatibility=0.5";
    for (is_redrawn, mining, plants) in [(true, 0.070748, 0.16014), (false, 0.076805, 0.210305)] {
        one_lesson(&format!("{colony} --set lesson.topic_is_redrawn={is_redrawn}")).gives(&[
            ("P(initiations == 1 and lessons_in.mining == 1)", mining),
            ("P(initiations == 1 and lessons_in.plants == 1)", plants),
            ("P(initiations == 1)", mining + plants),
        ]);
    }
}

#[test]
fn pawns_speak_as_often_as_their_mode_allows() {
    for (mode, gap) in [("hours", 6_900.0), ("social_hours", 850.0), ("quiet_hours", 22_300.0)] {
        let others = if mode == "hours" { "" } else { "hours=0" };
        runs(&format!("-n 1000 days=100 {mode}=24 {others}"))
            .gives(&[("mean(initiations)", 100.0 * 60_000.0 / gap)]);
    }
    // A day and a half for each 24 hours, since the rates are for days of 16.
    runs("-n 5000 days=100 hours=24 hold=all teacher_level=10")
        .gives(&[("mean(lessons_taken / 150)", 1.543835), ("mean(student_xp / 150)", 185.260233)]);
}

#[test]
fn one_lesson_in_twenty_from_a_master_gives_two_levels() {
    let master = |options: &str| runs(&format!("-n 50k teacher_level=20 days=5000 {options}"));
    for (lessons, chance) in [(20, 0.641514), (13, 0.486658), (14, 0.512325)] {
        master(&format!("hold=all most_lessons={lessons}"))
            .gives(&[("P(master_lessons > 0)", chance)]);
    }
    let to_ten = "target_level=10 --set skill.saturation_factor=1";
    master(to_ten).gives(&[("mean(lessons_taken)", 45.440148)]);
    master(&format!("{to_ten} --set lesson.master_chance=0"))
        .gives(&[("P(lessons_taken == 84)", 1.0)]);
}

#[test]
fn moods_compound_as_they_stack() {
    let burning = [3.0, 5.01, 6.3567, 7.258989, 7.8635226, 7.8635226];
    let master = [10.0, 15.0, 17.5, 18.75, 19.375, 19.375];
    for (lessons, (burning, master)) in (1..).zip(burning.into_iter().zip(master)) {
        runs(&format!(
            "-n 100 hours=0 social_hours=24 hold=all teacher_level=20 teacher_passion=major most_lessons={lessons}"
        ))
        .gives(&[("mean(teacher_mood)", burning), ("mean(student_mood)", master)]);
    }
    one_lesson("teacher_passion=major student_traits=['psychopath']")
        .gives(&[("mean(teacher_opinion)", 5.0), ("max(student_mood + student_opinion)", 0.0)]);
}

#[test]
fn an_idle_master_does_not_stay_one() {
    runs("-n 100 days=1 teacher_level=20 hold=none hours=0").gives(&[("max(teacher_level)", 19.0)]);
    runs("-n 100 days=30 teacher_level=20 hold=none hours=0 teacher_work_xp=4000")
        .gives(&[("min(teacher_level)", 20.0)]);
}

#[test]
fn a_pair_that_cannot_have_lessons_is_told_why() {
    let cases = [
        ("teacher_level=3 student_level=9", "at least 2 levels above"),
        ("teacher_passion=none", "no passion"),
    ];
    for (request, why) in cases {
        let findings = runs(&format!("-n 100 {request}")).findings(&["max(lessons_taken)"]);
        assert_eq!(findings["results"][0]["estimate"], 0.0);
        assert!(findings["warnings"].to_string().contains(why), "{}", findings["warnings"]);
    }
    runs("hours=20 social_hours=8").output(&["mean(days)"]).is_refused_with(&["more than 24"]);
}

#[test]
fn a_generated_colonys_teacher_is_its_best() {
    runs("-n 2000 colony=3 hold=all days=10")
        .gives(&[("P(teacher_level < student_level)", 0.0), ("max(levels_gained)", 0.0)]);
}

#[test]
fn the_bounds_follow_the_request() {
    // A maximum's interval ends at the column's bound. Sixteen hours hold 112 turns, 360 ticks apart.
    let turns = 60.0 * 112.0;
    for (request, column, bound) in [
        ("", "initiations", turns),
        ("", "lessons", turns),
        ("", "master_lessons", 0.0),
        ("", "lessons_in.mining", 0.0),
        ("", "teacher_xp", 20.0 * turns),
        ("", "teacher_social_xp", 25.0 * 0.35 * turns),
        ("", "student_level", 13.0),
        ("teacher_level=20", "student_opinion", 48.0),
        ("student_traits=psychopath", "student_mood", 0.0),
    ] {
        let findings = runs(&format!("-n 100 {request}")).findings(&[&format!("max({column})")]);
        let high = number(&findings["results"][0]["high"]);
        assert!(high <= bound * 1.0001, "{request} {column}: {high}");
    }
    // Each master lesson is two of the twenty levels, so few are possible, however many the turns.
    let means = ["mean(master_lessons)", "mean(teacher_xp)"];
    let findings = runs("-n 20k teacher_level=20").findings(&means);
    // At five times the samples, these are ±0.03 and ±2.5.
    assert!(width(&findings["results"][0]) < 0.15 && width(&findings["results"][1]) < 16.0);
}

/// One of each row makes a request. Many drive a run as hard as the rules allow.
#[rustfmt::skip]
const CHOICES: &[&[&str]] = &[
    &["days=1", "days=3", "days=8", "days=8 target_level=12", "days=8 most_lessons=9"],
    &[
        "teacher_level=20", "teacher_level=20 student_level=17 student_passion=none",
        "teacher_level=13 student_level=11 teacher_passion=major student_passion=major",
        "teacher_level=int(0,20) student_level=int(0,20) student_traits=FastLearner,GreatMemory",
        "teacher_level=20 student_level=int(8,20) student_traits=SlowLearner teacher_traits=TooSmart",
        "teacher_level=4", "colony=3",
        "colony=[{skills={shooting=20,social=9},passions={shooting='major'}},{skills={mining=12},passions={mining='minor'}},\
         {skills={shooting=6,social=20},passions={shooting='minor',social='major'},disabled=['mining']}]",
    ],
    &["", "", "skill=social"],
    &["", "", "hold=none", "hold=all"],
    &["", "", "", "teacher_work_xp=9000", "student_work_xp=uniform(0,20000)"],
    &["", "hours=24", "hours=0.3", "hours=uniform(0,3) social_hours=2 quiet_hours=1 company=0.5"],
    &["", "--rules documented"],
    &["", "--set talk.normal_ticks=60", "--set talk.normal_ticks=60 --set lesson.base_weight=1e6"],
    &[
        "", "--set lesson.master_chance=0", "--set lesson.master_chance=1", "--set lesson.master_levels=0",
        "--set lesson.master_chance=1 --set lesson.master_levels=1 --set lesson.master_level=4",
    ],
    &[
        "", "--set lesson.student_multiplier=0", "--set lesson.student_multiplier=255",
        "--set lesson.base_xp=200 --set lesson.least_gap=1", "--set lesson.social_xp=1",
    ],
    &["", "--set skill.saturation_xp=0", "--set skill.saturation_factor=1", "--set skill.saturation_factor=3"],
    &[
        "", "", "--set skill.cost=[[0,500],[20,500]]", "--set skill.cost=[[0,9000],[20,100]]",
        "--set skill.cost=[[0,20],[20,2000]] --set skill.debt=0",
        "--set skill.decay=[9e4,9e4,9e4,9e4,9e4,9e4,9e4,9e4,9e4,9e4,9e4]",
        "--set skill.decay=[0,0,0,0,0,0,0,1e9,0,0,1e9]",
    ],
    &["", "--set memory.stacks=9 --set memory.stacks_compound=false", "--set memory.minor.opinion=0.1"],
];

/// The program checks each value against its column's bounds, in a build with debug assertions.
#[test]
fn every_run_stays_within_the_bounds() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..40 {
        let picks = CHOICES.iter().map(|row| row[random.next_u64() as usize % row.len()]);
        let request = picks.collect::<Vec<_>>().join(" ");
        // Social and the memories are followed only if a measure reads them.
        let output = runs(&format!("-n 1000 {request}"))
            .output(&["mean(levels_gained)", "mean(student_mood)"]);
        assert_eq!(output.code, 0, "{request}: {}", output.stderr);
    }
}
