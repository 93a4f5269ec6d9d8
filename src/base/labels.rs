//! What a reader calls the things that a scenario or a game names by an id.

use itertools::Itertools;

use super::names::{as_label, first_free};
use super::number::{fixed, plain};

/// Abbreviations that ids write in small letters, and players in capitals.
const ABBREVIATIONS: [&str; 2] = ["hp", "xp"];
/// The starts of surnames, after which a capital does not start a new word.
const PARTICLES: [&str; 9] = ["Mc", "Mac", "De", "Di", "Du", "La", "Le", "Van", "Fitz"];
/// With more decimals than this, the zeros that would make numbers even only hide their sizes.
const MOST_EVEN_DECIMALS: usize = 4;

/// An id as words: `low_gold`, `OutlanderCivil` and `Mercenary_Gunner` become "Low gold",
/// "Outlander civil" and "Mercenary gunner". What is already words, such as "McCoy", "XP" or
/// "Rough Rider", gains at most a capital.
pub fn in_words(id: &str) -> String {
    let words = words_of(id);
    match id {
        _ if words.is_empty() || id.contains([':', '.']) => capitalised(id),
        _ if id.chars().all(|c| c.is_alphanumeric() || c == '_') => capitalised(&words.join(" ")),
        _ => capitalised(&id.replace('_', " ")),
    }
}

/// A request key as words. It is split only where the key is, since files are named after it.
pub fn of_key(key: &str) -> String {
    as_label(&key.split(['_', '.']).map(with_abbreviation).join(" "))
}

pub fn of_flag(holds: bool) -> String {
    if holds { "Yes" } else { "No" }.to_owned()
}

/// Numbers that stand in one column or along one axis, all with the same decimals.
pub fn of_numbers(numbers: &[f64]) -> Vec<String> {
    let each: Vec<String> = numbers.iter().map(|&number| plain(number)).collect();
    let decimals = |text: &String| text.split_once('.').map_or(0, |(_, digits)| digits.len());
    match each.iter().map(decimals).max() {
        Some(most @ 1..=MOST_EVEN_DECIMALS) => {
            numbers.iter().map(|&number| fixed(number, most as i32)).collect()
        }
        _ => each,
    }
}

/// Text with a capital first, unless it has a spelling of its own, as "iPod" does.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), second) if !second.is_some_and(char::is_uppercase) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

/// The labels of these ids, with no two alike. Those that clash gain the words of their ids that
/// they lack, as in "Hunter (tribal)", or failing that the ids themselves.
pub fn told_apart(ids: &[String], given: &[String]) -> Vec<String> {
    let with_other_words = |id: &str, label: &str| {
        let known = label.to_lowercase();
        let is_new = |word: &String| !known.split([' ', '-']).contains(&&*word.to_lowercase());
        match words_of(id).into_iter().filter(is_new).join(" ") {
            others if others.is_empty() => label.to_owned(),
            others => format!("{label} ({others})"),
        }
    };
    let with_id = |id: &str, label: &str| format!("{label} ({id})");
    let mut labels = given.to_vec();
    for remedy in [with_other_words, with_id] {
        let uses = labels.iter().counts_by(|label| label.to_lowercase());
        if uses.len() == labels.len() {
            return labels;
        }
        for (index, label) in labels.iter_mut().enumerate() {
            if uses[&label.to_lowercase()] > 1 {
                *label = remedy(&ids[index], &given[index]);
            }
        }
    }
    let mut taken = std::collections::HashSet::new();
    let free = |label: &String| {
        first_free(label, |number| format!("{label} {number}"), |own| taken.insert(own.to_owned()))
    };
    labels.iter().map(free).collect()
}

/// The words of an id, as they would stand inside a sentence.
fn words_of(id: &str) -> Vec<String> {
    // Capitals mean nothing in `LOW_GOLD`, but they do in `XP` and in `Grenadier_EMP`.
    let is_constant = id.contains('_') && !id.contains(char::is_lowercase);
    let lowered = |word: &str| {
        let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
        let keeps_case = (has_inner_capital && !is_constant) || word.chars().count() == 1;
        with_abbreviation(&if keeps_case { word.to_owned() } else { word.to_lowercase() })
    };
    id.split(['_', ' ']).flat_map(split_at_capitals).map(lowered).collect()
}

fn with_abbreviation(word: &str) -> String {
    if ABBREVIATIONS.contains(&word) { word.to_uppercase() } else { word.to_owned() }
}

/// `SewerKid57` as `Sewer`, `Kid` and `57`. A letter or two before a digit stay with it, as in `d20`.
fn split_at_capitals(text: &str) -> Vec<&str> {
    let (mut words, mut start) = (Vec::new(), 0);
    for ((_, before), (at, letter)) in text.char_indices().tuple_windows() {
        let so_far = &text[start..at];
        let length = so_far.chars().take(3).count();
        let ends_word = if letter.is_uppercase() && before.is_uppercase() {
            let next = text[at..].chars().skip(1).take(2);
            length > 1 && next.filter(|own| own.is_lowercase()).count() == 2
        } else if letter.is_uppercase() {
            length > 1 && !PARTICLES.contains(&so_far)
        } else {
            length > 2 && letter.is_ascii_digit() && before.is_lowercase()
        };
        if ends_word {
            words.push(so_far);
            start = at;
        }
    }
    words.extend(Some(&text[start..]).filter(|last| !last.is_empty()));
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_becomes_words_and_a_spelling_stays() {
        for (id, words) in [
            ("low_gold", "Low gold"),
            ("LOW_GOLD", "Low gold"),
            ("OutlanderCivil", "Outlander civil"),
            ("Mercenary_Gunner", "Mercenary gunner"),
            ("Grenadier_EMP", "Grenadier EMP"),
            ("EMPGrenadier", "EMP grenadier"),
            ("SewerKid57", "Sewer kid 57"),
            ("bonus_xp", "Bonus XP"),
            ("plan_B", "Plan B"),
            ("élan_vital", "Élan vital"),
            ("fast walker", "Fast walker"),
            ("ugly (Beauty:-1)", "Ugly (Beauty:-1)"),
        ] {
            assert_eq!(in_words(id), words);
        }
        for own in ["McCoy", "XP", "NPCs", "iPod", "Rough Rider", "So-so", "Mk2", "+1", "_", ""] {
            assert_eq!(in_words(own), own);
        }
    }

    #[test]
    fn no_two_labels_are_alike() {
        let owned = |texts: &[&str]| texts.iter().map(|&own| own.to_owned()).collect_vec();
        let ids = owned(&["Hunter", "Tribal_Hunter", "low_gold", "LowGold", "a", "a"]);
        let labels =
            told_apart(&ids, &owned(&["Hunter", "Hunter", "Low gold", "Low gold", "A", "A"]));
        let gold = ["Low gold (low_gold)", "Low gold (LowGold)"];
        assert_eq!(labels, ["Hunter", "Hunter (tribal)", gold[0], gold[1], "A (a)", "A (a) 2"]);
    }

    #[test]
    fn numbers_have_the_same_decimals() {
        assert_eq!(of_numbers(&[0.0, 0.25, 0.1 + 0.2]), ["0.00", "0.25", "0.30"]);
        assert_eq!(of_numbers(&[1e-6, 1000.0]), ["0.000001", "1,000"]);
    }
}
