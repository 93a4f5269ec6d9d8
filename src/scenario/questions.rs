//! Reading what a scenario asks: its `[measures]` and each `[[claim]]`.

use std::path::PathBuf;
use std::sync::Arc;

use super::fields::{Field, Fields};
use super::read::{setup, within_limit};
use super::{Claim, ClaimKind, Question, Remarks, TableClaim, Unchecked, keys};
use crate::base::error::Result;
use crate::base::names::choose;
use crate::base::verdict::Verdict;
use crate::files::Files;

/// The measures and plain claims in the order of the file, and the claims about tables.
pub(super) fn read(
    fields: &Fields,
    files: &dyn Files,
    locate: &dyn Fn(&str) -> PathBuf,
) -> Result<(Vec<Question>, Vec<Arc<TableClaim>>)> {
    let measure = |leaf: Field| {
        Ok(Question { measure: leaf.text()?, name: Some(leaf.key.value), claim: None })
    };
    let measures = fields.get("measures", |field| {
        within_limit(field, field.leaves()?.into_iter().map(measure).collect())
    })?;
    let mut questions: Vec<Question> = measures.unwrap_or_default();
    let mut tables = Vec::new();
    let claims = fields.get("claim", |field| within_limit(field, field.tables(Ok)))?;
    for (number, fields) in (1..).zip(claims.unwrap_or_default()) {
        let fields = fields.only(keys::CLAIM)?;
        if fields.has("table") {
            let table = TableClaim::read(&fields, files, locate, |says| {
                let usual = Claim::new(&says, says.with(String::new()));
                with_common_keys(&fields, Claim { number, says: says.value, ..usual })
            });
            tables.push(Arc::new(table?));
        } else {
            questions.push(plain_claim(&fields, number)?);
        }
    }
    questions.sort_by_key(|question| question.measure.place.span.start);
    Ok((questions, tables))
}

fn plain_claim(fields: &Fields, number: usize) -> Result<Question> {
    let for_tables = ["rows", "columns", "where", "unit", "shares_of", "names", "skip"];
    fields.refuse(&for_tables, "it is for a claim that has a `table`")?;
    let measure = fields.required("measure", Field::text)?;
    let key = fields.either("is", "difference")?;
    let is = fields.required(key, |field| {
        field.text().map_err(|error| {
            error.help("its digits set the band, and a number would lose its last zeros")
        })
    })?;
    let mut claim = Claim {
        number,
        is_of_difference: key == "difference",
        at_every_point: fields.get("at_every_point", Field::flag)?.unwrap_or_default(),
        ..Claim::new(&measure, is)
    };
    if claim.is_of_difference {
        claim.says = format!("{} changes by {}", *measure, *claim.is);
    }
    Ok(Question { name: None, measure, claim: Some(with_common_keys(fields, claim)?) })
}

/// A claim with the keys that any kind may have.
fn with_common_keys(fields: &Fields, claim: Claim) -> Result<Claim> {
    let verdicts = Verdict::ALL.map(|verdict| (verdict.word(), verdict));
    let expect = fields.get("expect", |field| choose("verdict", &field.text()?, &verdicts))?;
    Ok(Claim {
        says: fields.string("says")?.unwrap_or(claim.says),
        remarks: Remarks {
            source: fields.string("source")?,
            note: fields.string("note")?,
            kind: fields.get("kind", |field| choose("kind", &field.text()?, &ClaimKind::WORDS))?,
            doubt: fields.string("doubt")?,
            highlight: fields.get("highlight", Field::flag)?.unwrap_or_default(),
            correction: fields.string("correction")?,
            impact: fields.get("impact", |field| field.variant("impact"))?,
        },
        within: fields.get("within", Field::number_text)?,
        expect: expect.unwrap_or(claim.expect),
        adjustments: setup(fields, &|name| name.into())?,
        variant: fields.get("variant", Field::text)?,
        ..claim
    })
}

pub(super) fn unchecked(fields: Fields) -> Result<Unchecked> {
    let fields = fields.only(keys::UNCHECKED)?;
    Ok(Unchecked {
        says: fields.required("says", Field::text)?.value,
        why: fields.required("why", Field::text)?.value,
        source: fields.string("source")?,
    })
}
