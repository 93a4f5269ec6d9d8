//! One sample, told decision by decision.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Debug, Serialize)]
pub struct Explained {
    pub sample: u64,
    /// In a group, the first member, with the columns of the whole group.
    #[serde(flatten)]
    pub first: Member,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_members: Vec<Member>,
    /// What befell it, if it failed or was stopped at a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mishap: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Member {
    pub story: Vec<String>,
    /// As `sample` writes it. Empty for a sample that failed.
    pub row: IndexMap<String, Value>,
}

impl Member {
    /// Each column with its value, and each family of columns in one line.
    pub fn card(&self) -> Vec<(String, String)> {
        let mut lines: IndexMap<&str, Vec<String>> = IndexMap::new();
        for (name, value) in &self.row {
            let text = match value {
                Value::Array(members) if members.is_empty() => "none".to_owned(),
                Value::Number(number) if number.is_f64() => {
                    crate::number::rounded(number.as_f64().unwrap_or_default())
                }
                other => super::words::value(other),
            };
            match name.rsplit_once('.') {
                Some((family, member)) => {
                    lines.entry(family).or_default().push(format!("{member}\u{a0}{text}"))
                }
                None => lines.entry(name).or_default().push(text),
            }
        }
        lines.into_iter().map(|(name, values)| (name.to_owned(), values.join(", "))).collect()
    }
}
