//! What an audit found in a mod.

use serde::{Deserialize, Serialize, Serializer};

use super::Change;
use crate::base::names::lower_first;
use crate::expr::Statistic;
use crate::model::audit::Never;
use crate::model::problem::{Problem, Severity};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Audit {
    #[serde(rename = "mod")]
    pub name: String,
    /// The folder of the earlier version that the changes are measured from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// Whether a warning fails the audit, as an error does.
    #[serde(rename = "strict")]
    pub is_strict: bool,
    /// The mod's own come first, and among them the gravest.
    pub problems: Vec<ListedProblem>,
    pub never: Vec<Never>,
    #[serde(serialize_with = "with_words")]
    pub changes: Vec<Moved>,
    /// How many requests were measured.
    pub requests: usize,
    /// Why no change could be looked for, as a clause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
    /// What the mod changes that no model reads, each in a sentence.
    pub unmodelled: Vec<String>,
    /// What was not checked, each in a sentence.
    pub unchecked: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedProblem {
    #[serde(flatten)]
    pub problem: Problem,
    /// Whether it is the audited mod's, and not that of one which was loaded beside it.
    #[serde(rename = "own")]
    pub is_own: bool,
}

/// One change, for all those whom it befalls alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moved {
    /// The first group of them, such as "Pirates".
    pub who: String,
    /// How much of that group, and which others.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
    /// What it is a change in, such as "Xenotype" or "Skill".
    pub family: String,
    /// The def whose share it is, and the defs that bring it about.
    pub defs: Vec<String>,
    /// The defs of the factions or difficulties, and those of the kinds.
    pub groups: Vec<String>,
    pub members: Vec<String>,
    /// Whether the changed defs act on it, and it does not just follow from another change.
    #[serde(rename = "direct")]
    pub is_direct: bool,
    /// The model and the request whose figures these are. What is read off the files may have none.
    pub model: Option<String>,
    pub request: Vec<String>,
    #[serde(flatten)]
    pub change: Change,
}

fn with_words<S: Serializer>(changes: &[Moved], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Json<'a> {
        words: String,
        #[serde(flatten)]
        moved: &'a Moved,
    }

    out.collect_seq(changes.iter().map(|moved| Json { words: moved.words(), moved }))
}

impl Audit {
    /// How many problems of a severity the mod itself has.
    pub fn own(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|own| own.is_own && own.problem.severity == severity).count()
    }

    pub fn passes(&self) -> bool {
        self.own(Severity::Error) == 0 && !(self.is_strict && self.own(Severity::Warning) > 0)
    }
}

impl Moved {
    /// Such as "Pirates: Hussar 5% to 50%".
    pub fn words(&self) -> String {
        let beside = self.beside.iter().map(|beside| format!(" ({beside})"));
        format!("{}: {} {}", self.who, self.subject(), self.figures()) + &String::from_iter(beside)
    }

    /// Whether it was read off the files, and is of no column.
    pub fn is_stated(&self) -> bool {
        self.change.column.is_empty()
    }

    /// What changed, for a reader who knows its family.
    pub fn subject(&self) -> String {
        let Change { name, label, column, statistic, .. } = &self.change;
        match name {
            Some(name) if self.is_stated() => name.clone(),
            _ if *statistic == Statistic::Mean => format!("mean {}", lower_first(label)),
            Some(name) if column.contains('.') => format!("{label}, {}", lower_first(name)),
            Some(name) => name.clone(),
            None => label.clone(),
        }
    }

    /// An exact value gets three digits, if those are enough to show the change.
    pub fn sides(&self) -> [String; 2] {
        let brief = self.change.sides_to(3);
        if brief[0] == brief[1] { self.change.sides() } else { brief }
    }

    pub fn figures(&self) -> String {
        let change = &self.change;
        let [was, is] = self.sides();
        let label = lower_first(&change.label);
        match (change.base.value, change.variant.value) {
            (None, _) if !self.is_stated() => is,
            (None, _) => format!("is new ({label}: {is})"),
            (_, None) => format!("is gone ({label}: {was})"),
            // Paired samples can show a change that is smaller than either side's last digit.
            _ if was == is => {
                let trend = if change.size > 0.0 { "up" } else { "down" };
                format!("slightly {trend}, at about {is}")
            }
            _ => format!("{was} to {is}"),
        }
    }
}
