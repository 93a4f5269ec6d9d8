//! Matching what a user typed against the names that exist.

mod nearest;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

pub use nearest::{nearest, unknown};
pub use words::{
    KEYWORDS, as_label, first_few, is_identifier, is_word_part, is_word_start, lower_first,
};

use crate::base::error::Result;
use crate::base::labels::{capitalised, in_words, told_apart};
use crate::base::source::Text;
use nearest::listed;

/// The values of a category or the members of a set, numbered from zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Names {
    shown: Vec<String>,
    aliases: Vec<(usize, String)>,
    /// What players call an entry, where that is not simply its name in words.
    labels: BTreeMap<usize, String>,
    /// Names that stand for several members of a set, such as `Beauty:*`.
    wildcards: Vec<(String, Vec<usize>)>,
    /// Whether they have an order of their own, in which results show them.
    pub is_ordered: bool,
    /// Whether they are a data table's, which a CSV file and a game may spell in different ways.
    pub is_of_table: bool,
}

impl<S: Into<String>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Self { shown: names.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Names {
    /// Names that results show in this order.
    pub fn ordered(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { is_ordered: true, ..names.into_iter().collect() }
    }

    /// Names, each with its label or with an empty text.
    pub fn labelled<'a>(entries: impl IntoIterator<Item = (impl Into<String>, &'a str)>) -> Self {
        let mut names = Self::default();
        for (name, label) in entries {
            let index = names.push(name);
            names.set_label(index, label);
        }
        names
    }

    pub fn push(&mut self, shown: impl Into<String>) -> usize {
        self.shown.push(shown.into());
        self.shown.len() - 1
    }

    pub fn alias(&mut self, index: usize, alias: impl Into<String>) {
        self.aliases.push((index, alias.into()));
    }

    /// A blank label changes nothing.
    pub fn set_label(&mut self, index: usize, label: impl Into<String>) {
        let label = label.into().split_whitespace().join(" ");
        if !label.is_empty() {
            self.labels.insert(index, label);
        }
    }

    /// What charts and tables call each entry. No two are alike.
    pub fn labels(&self) -> Vec<String> {
        let label = |(index, name): (usize, &String)| match self.labels.get(&index) {
            Some(label) => capitalised(label),
            None => in_words(name),
        };
        told_apart(&self.shown, &self.shown.iter().enumerate().map(label).collect_vec())
    }

    /// One of the [`labels`](Self::labels), which takes as long as all of them.
    pub fn label(&self, index: usize) -> String {
        self.labels().swap_remove(index)
    }

    /// Adds an entry of `other` with its label, and gives its index here.
    pub fn push_from(&mut self, other: &Self, index: usize) -> usize {
        let own = self.push(&other.shown[index]);
        self.labels.extend(other.labels.get(&index).map(|label| (own, label.clone())));
        own
    }

    /// Some of the entries alone, whose labels then only need to differ from each other's.
    pub fn among(&self, indices: &[usize]) -> Self {
        let mut some = Self::default();
        for &index in indices {
            some.push_from(self, index);
        }
        some
    }

    /// Adds the entries that only `other` shows, with their labels and aliases.
    pub fn merge(&mut self, other: &Self) {
        let known: HashSet<&String> = self.shown.iter().collect();
        for index in other.shown.iter().positions(|name| !known.contains(name)).collect_vec() {
            let own = self.push_from(other, index);
            let aliases = other.aliases.iter().filter(|(entry, _)| *entry == index);
            self.aliases.extend(aliases.map(|(_, alias)| (own, alias.clone())));
        }
    }

    /// Whether an expression means the same by both, however results label and order them.
    pub fn means_the_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.shown == other.shown
                && self.aliases == other.aliases
                && self.wildcards == other.wildcards
                && self.is_of_table == other.is_of_table)
    }

    pub fn wildcard(&mut self, name: String, members: Vec<usize>) {
        self.wildcards.push((name, members));
    }

    /// Keeps a name that no longer means anything from being an error, by letting it stand for no
    /// member.
    pub fn retire(&mut self, name: String) {
        if self.position(&name).is_none() {
            self.wildcard(name, Vec::new());
        }
    }

    pub fn len(&self) -> usize {
        self.shown.len()
    }

    pub fn shown(&self) -> &[String] {
        &self.shown
    }

    /// For each entry, the name that the game's files know it by. A mod may change the shown one.
    pub fn identities(&self) -> Vec<&str> {
        let mut identities: Vec<&str> = self.shown.iter().map(String::as_str).collect();
        for (index, alias) in self.aliases.iter().rev() {
            identities[*index] = alias;
        }
        identities
    }

    /// The same for one entry.
    pub fn identity(&self, index: usize) -> &str {
        self.aliases
            .iter()
            .find(|(own, _)| *own == index)
            .map_or(&self.shown[index], |(_, alias)| alias)
    }

    /// For each of `other`'s entries, the one of these that is the same thing, if any is.
    pub fn counterparts(&self, other: &Self) -> Vec<Option<usize>> {
        let mut left: HashMap<&str, usize> = self.identities().into_iter().zip(0..).collect();
        let mut found: Vec<_> = other.identities().iter().map(|own| left.remove(own)).collect();
        if self.is_of_table || other.is_of_table {
            let as_typed = |index: usize| (loose(&self.shown[index]), index);
            let mut left: HashMap<_, _> = left.into_values().sorted().map(as_typed).collect();
            for (own, name) in found.iter_mut().zip(&other.shown) {
                *own = own.or_else(|| left.remove(&loose(name)));
            }
        }
        found
    }

    fn spellings(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        let shown = self.shown.iter().map(String::as_str).enumerate();
        shown.chain(self.aliases.iter().map(|(index, alias)| (*index, alias.as_str())))
    }

    /// Finds a name. `what` says what is looked for, as in "unknown *trait*".
    ///
    /// An exact spelling wins. Otherwise case, spaces, hyphens and underscores do not count.
    /// A label counts only if no name fits.
    pub fn find(&self, what: &str, typed: &Text) -> Result<usize> {
        if let Some(index) = self.shown.iter().position(|name| *name == typed.value) {
            return Ok(index);
        }
        let wanted = loose(typed);
        let mut found = self.matching(|name| name == typed.value);
        if found.is_empty() {
            found = self.matching(|name| loose(name) == wanted);
        }
        if found.is_empty() {
            found = self.with_label(typed);
        }
        match found[..] {
            [index] => Ok(index),
            [] => Err(unknown(what, typed, self.spellings().map(|(_, name)| name), &self.shown)),
            _ => {
                let fits = found.iter().map(|&index| self.shown[index].as_str());
                let wildcard = self.wildcards.iter().find(|(_, members)| *members == found);
                let fits = fits.chain(wildcard.map(|(name, _)| name.as_str()));
                Err(typed
                    .error(format!("`{}` fits more than one {what}", typed.value))
                    .help(format!("write one of {}", listed(fits))))
            }
        }
    }

    /// Like [`find`](Self::find), but a wildcard gives all of its members.
    pub fn find_all(&self, what: &str, typed: &Text) -> Result<Vec<usize>> {
        let wanted = loose(typed);
        match self.wildcards.iter().find(|(name, _)| loose(name) == wanted) {
            Some((_, members)) => Ok(members.clone()),
            None => Ok(vec![self.find(what, typed)?]),
        }
    }

    /// The first entry that `name` can mean.
    pub fn position(&self, name: &str) -> Option<usize> {
        let wanted = loose(name);
        let exact = self.spellings().find(|(_, spelling)| *spelling == name);
        let is_alike = |(_, other): &(usize, &str)| loose_letters(other).eq(wanted.chars());
        exact.or_else(|| self.spellings().find(is_alike)).map(|(index, _)| index)
    }

    /// The entries that have this label, or that had it before they were told apart.
    fn with_label(&self, typed: &str) -> Vec<usize> {
        // A name in words is found as the name, unless it has gained something in brackets.
        if self.labels.is_empty() && !typed.contains('(') {
            return Vec::new();
        }
        let (labels, wanted) = (self.labels(), loose(typed));
        if let Some(index) = labels.iter().position(|label| label == typed) {
            return vec![index];
        }
        let found = labels.iter().positions(|label| loose(label) == wanted).collect_vec();
        let given = self.labels.iter().filter(|(_, label)| loose(label) == wanted);
        if found.is_empty() { given.map(|(index, _)| *index).collect() } else { found }
    }

    fn matching(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        let mut found: Vec<usize> =
            self.spellings().filter(|(_, name)| test(name)).map(|(index, _)| index).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Picks the value that goes with one of a few fixed words.
pub fn choose<T: Copy>(what: &str, typed: &Text, choices: &[(&str, T)]) -> Result<T> {
    let names: Names = choices.iter().map(|(name, _)| *name).collect();
    Ok(choices[names.find(what, typed)?].1)
}

/// A name in lower case, without spaces, hyphens or underscores. The sign in `Beauty:-2` is kept.
pub fn loose(name: &str) -> String {
    loose_letters(name).collect()
}

fn loose_letters(name: &str) -> impl Iterator<Item = char> {
    let (words, degree) = name.split_once(':').unwrap_or((name, ""));
    let kept = words.chars().filter(|c| !c.is_whitespace() && !matches!(c, '_' | '-'));
    kept.flat_map(char::to_lowercase).chain(degree.trim().chars())
}

/// The first name that `take` accepts: `wanted`, or else `numbered` with 2, 3 and so on.
pub fn first_free(
    wanted: &str,
    numbered: impl Fn(u64) -> String,
    mut take: impl FnMut(&str) -> bool,
) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(numbered));
    names.find(|name| take(name)).expect("the numbers do not run out")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(typed: &str) -> Result<usize> {
        let mut names: Names =
            ["low_gold", "VatGrown", "Vatgrown", "pretty", "ugly"].into_iter().collect();
        names.alias(0, "GOODY_LOW_GOLD");
        names.alias(3, "Beauty:1");
        names.alias(4, "Beauty:-1");
        names.find("name", &Text::standalone("test", typed))
    }

    #[test]
    fn case_spaces_and_prefix_do_not_count() {
        for typed in ["low_gold", "Low Gold", "low\u{a0}gold", "GOODY_LOW_GOLD", "goody low-gold"] {
            assert_eq!(find(typed).unwrap(), 0);
        }
        assert_eq!(find("beauty:-1").unwrap(), 4);
    }

    #[test]
    fn an_exact_spelling_wins_and_a_loose_one_must_be_unique() {
        assert_eq!(find("Vatgrown").unwrap(), 2);
        assert!(find("vat grown").unwrap_err().message().contains("more than one"));
    }

    #[test]
    fn a_slip_gets_the_nearest_name() {
        assert!(find("low_glod").unwrap_err().to_string().contains("did you mean `low_gold`"));
    }
}
