//! The verdict on a published table, and the same table with its wrong cells changed.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::figure::Content;
use super::{PlannedCell, PlannedTableClaim, WrittenFigure};
use crate::base::error::Result;
use crate::base::names::first_few;
use crate::base::number::{count, decimal, plain};
use crate::base::verdict::Verdict;
use crate::base::warning::{Warning, WarningKind, WarningScope};
use crate::expr::Scale;
use crate::findings::digits::small_share;
use crate::findings::names::slug;
use crate::findings::{Answer, CheckedTable};
use crate::stats::Estimate;

/// What MediaWiki keeps of an edit summary.
const LONGEST_SUMMARY: usize = 500;
/// A dash is worth a warning where the chance is surely above this.
const NOTICEABLE: f64 = 0.005;
const MOST_LISTED: usize = 6;

/// A stretch of the table's text, and what takes its place.
type Edit = (Range<usize>, String);

/// A change to one cell.
struct Correction<'a> {
    cell: &'a PlannedCell,
    figure: &'a WrittenFigure,
    /// What takes the place of the figure's span.
    part: String,
}

impl PlannedTableClaim {
    /// Marks each cell's answer with its place and its correction. `position_of` finds a question among
    /// the answers, and `estimate_at` gives the estimate at such a position.
    pub fn finish(
        &self,
        answers: &mut [Answer],
        position_of: impl Fn(usize) -> usize,
        estimate_at: impl Fn(usize) -> Estimate,
    ) -> Result<(CheckedTable, Vec<Warning>)> {
        let claim = &self.table.claim;
        let verdicts: Vec<Option<Verdict>> = (self.cells.iter())
            .map(|cell| Some(answers[position_of(cell.question)].claim.as_ref()?.verdict))
            .collect();
        let estimate_of = |cell: &PlannedCell| estimate_at(position_of(cell.question));
        self.require_same_scale(&verdicts, estimate_of)?;
        let judged =
            self.cells.iter().zip(&verdicts).filter_map(|(cell, own)| Some((cell, (*own)?)));
        let judged = judged.collect_vec();
        self.guesses.iter().try_for_each(|guess| guess.require_borne_out(&judged))?;
        let (corrections, edits) = self.corrections(&verdicts, estimate_of);
        let verdict = Verdict::of_all(verdicts.iter().flatten().copied());
        for cell in &self.cells {
            if let Some(own) = &mut answers[position_of(cell.question)].claim {
                own.cell = Some(cell.name.clone());
                // A table that is expected to be wrong is not expected to be wrong in every cell.
                own.expect = if verdict == claim.expect { own.verdict } else { claim.expect };
            }
        }
        for Correction { cell, figure, part } in &corrections {
            if let Some(own) = &mut answers[position_of(cell.question)].claim {
                own.corrected = Some(figure.with(part));
            }
        }
        let mut corrected = self.table.text.value.clone();
        for (_, (span, text)) in edits.into_iter().rev() {
            corrected.replace_range(span, &text);
        }
        let stem = self.table.file.as_ref().and_then(|(path, _)| path.file_stem());
        let stem =
            stem.map_or_else(|| slug(&claim.says), |stem| stem.to_string_lossy().into_owned());
        let checked = CheckedTable {
            number: claim.number,
            says: claim.says.clone(),
            verdict,
            expect: claim.expect,
            remarks: claim.remarks.clone(),
            within: claim.within.as_deref().cloned(),
            syntax: self.table.grid.syntax,
            corrected,
            summary: summary(&corrections),
            file: format!("{stem}-corrected"),
            encoding: self.table.file.as_ref().map(|(_, encoding)| *encoding),
        };
        Ok((checked, self.warnings(&judged, estimate_of)))
    }

    /// The corrections, and the edits that they make to the text, by where those start.
    fn corrections(
        &self,
        verdicts: &[Option<Verdict>],
        estimate_of: impl Fn(&PlannedCell) -> Estimate,
    ) -> (Vec<Correction<'_>>, BTreeMap<usize, Edit>) {
        let judged = self.cells.iter().zip(verdicts);
        let by_origin = judged.into_group_map_by(|(cell, _)| cell.written.origin);
        let mut corrections = Vec::new();
        let mut edits = BTreeMap::new();
        for (_, sharers) in by_origin.into_iter().sorted_by_key(|(origin, _)| *origin) {
            // A cell that spans several can be changed only if one figure is right for them all.
            let correction = |&(cell, verdict): &(&'_ PlannedCell, &Option<Verdict>)| {
                let figure =
                    cell.figure.as_deref().filter(|_| *verdict == Some(Verdict::Refuted))?;
                let estimate = estimate_of(cell);
                let (part, _) =
                    figure.rewritings(&estimate).find(|(_, is_supported)| *is_supported)?;
                Some(part)
            };
            let Ok(Some(part)) = sharers.iter().map(correction).all_equal_value() else { continue };
            let own = sharers.iter().filter_map(|&(cell, _)| {
                Some(Correction { cell, figure: cell.figure.as_deref()?, part: part.clone() })
            });
            let own = own.collect_vec();
            if let Some(all) = self.edits(&own[0]) {
                edits.extend(all.into_iter().map(|edit| (edit.0.start, edit)));
                corrections.extend(own);
            }
        }
        (corrections, edits)
    }

    /// What changes in the text: the figure and its sort key. `None` if markup is in the way.
    fn edits(&self, Correction { cell, figure, part }: &Correction) -> Option<Vec<Edit>> {
        let text = &self.table.text.value;
        let span = cell.written.source_of(figure.figure.span.clone())?;
        let written = self.table.grid.syntax.figure(part, &text[cell.written.span.clone()])?;
        let number_in = |text: &str| match Content::read(text, figure.marks) {
            Ok(Content::Figure(own)) => own.number(),
            _ => None,
        };
        let sort_key = cell
            .written
            .sort_value
            .clone()
            .filter(|key| key.end <= span.start || span.end <= key.start);
        let sort_key = sort_key.and_then(|key| {
            let (old, new) = (figure.figure.number()?, number_in(&figure.with(part))?);
            Some((key.clone(), moved_key(text[key].trim(), old, new)?))
        });
        Some([(span, written)].into_iter().chain(sort_key).collect())
    }

    /// A percentage is a hundredth. Of a number that counts in percent itself, every cell would be wrong.
    fn require_same_scale(
        &self,
        verdicts: &[Option<Verdict>],
        estimate_of: impl Fn(&PlannedCell) -> Estimate,
    ) -> Result<()> {
        let mut off = Vec::new();
        let mut all = 0;
        for (cell, verdict) in self.cells.iter().zip(verdicts) {
            let Some(figure) = cell.figure.as_deref() else { continue };
            let (Some(number), Some(value)) = (figure.figure.number(), estimate_of(cell).value)
            else {
                continue;
            };
            if figure.is_percent && figure.quantity.scale() == Scale::Number && number != 0.0 {
                all += 1;
                if *verdict == Some(Verdict::Refuted) && (value / number - 1.0).abs() < 0.25 {
                    off.push((figure, number));
                }
            }
        }
        match off.first() {
            Some((figure, number)) if 2 * off.len() > all => Err(figure
                .text
                .error(format!(
                    "{} is {}, but the measure is near {}",
                    figure.is,
                    plain(number / 100.0),
                    plain(*number)
                ))
                .help("if the measure counts in percent, divide it: \"mean(hp) / 100\"")),
            _ => Ok(()),
        }
    }

    /// What was not checked, the dashes that stand where the model has something, and a table that is
    /// so wrong that it may be about something else.
    fn warnings(
        &self,
        judged: &[(&PlannedCell, Verdict)],
        estimate_of: impl Fn(&PlannedCell) -> Estimate,
    ) -> Vec<Warning> {
        let dashes = self.cells.iter().filter(|cell| cell.figure.is_none()).collect_vec();
        let mut left_out = self.left_out.clone();
        match self.blanks + dashes.len() {
            0 => {}
            1 => left_out.push("one cell that is blank or has a dash".to_owned()),
            many => {
                left_out.push(format!("{} cells that are blank or have a dash", count(many as u64)))
            }
        }
        let doubtful = dashes.iter().filter(|cell| cell.is_chance).filter_map(|cell| {
            let estimate = estimate_of(cell);
            let chance = estimate.value.filter(|_| estimate.interval.low > NOTICEABLE)?;
            Some(format!("{}, {} (about {})", cell.name.row, cell.name.column, small_share(chance)))
        });
        let doubtful = doubtful.collect_vec();
        let titles = first_few(&self.titles, MOST_LISTED);
        let wrong = judged.iter().filter(|(_, verdict)| *verdict == Verdict::Refuted).count();
        let texts = [
            (wrong > 2 && 2 * wrong > judged.len()).then(|| {
                "Most of it is wrong, so make sure that it is about this request and this measure.".to_owned()
            }),
            (!titles.is_empty())
                .then(|| format!("Taken for mere titles over some columns: {titles}.")),
            (!left_out.is_empty()).then(|| format!("Not checked: {}.", left_out.join("; "))),
            (!doubtful.is_empty()).then(|| {
                format!(
                    "It has a dash where there is a chance: {}.",
                    first_few(&doubtful, MOST_LISTED)
                )
            }),
        ];
        let claim = &self.table.claim;
        let warning = |text| {
            let warning = Warning::new(WarningKind::LeftOut, text);
            warning.narrowed(WarningScope::Claim(claim.number), &claim.says)
        };
        texts.into_iter().flatten().map(warning).collect()
    }
}

/// The sort key for a `new` figure, in the scale and width of the `old` one's, which may be rounded.
fn moved_key(key: &str, old: f64, new: f64) -> Option<String> {
    let given: f64 = key.parse().ok()?;
    let gap = |shift: &i32| (decimal(given, -shift) - old).abs();
    let shifts = [0, -2, 1, 2].into_iter().filter(|shift| gap(shift) < 1.0);
    let shift = shifts.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let moved = plain(decimal(new, shift)).replace(',', "");
    // Zeros in front let a key sort as text.
    let width = |key: &str| key.find('.').unwrap_or(key.len());
    let zeros = if key.starts_with('0') { width(key).saturating_sub(width(&moved)) } else { 0 };
    Some("0".repeat(zeros) + &moved)
}

/// The changes row by row: with the old figures if there is room, and else with as many new ones as fit.
fn summary(corrections: &[Correction]) -> Option<String> {
    let cells = match corrections.len() {
        0 => return None,
        1 => "1 cell".to_owned(),
        many => format!("{} cells", count(many as u64)),
    };
    let line = |listed: usize, has_old: bool| {
        let change = |Correction { cell, figure, part }: &Correction| match has_old {
            true => format!("{} {} → {}", cell.name.column, *figure.text, figure.with(part)),
            false => format!("{} {}", cell.name.column, figure.with(part)),
        };
        let rows = corrections[..listed].chunk_by(|a, b| a.cell.name.row == b.cell.name.row);
        let rows = rows
            .map(|row| format!("{}: {}", row[0].cell.name.row, row.iter().map(change).join(", ")));
        let more = (listed < corrections.len())
            .then(|| format!("and {} more", corrections.len() - listed));
        format!(
            "Correct {cells} by a model of the game (oddsmith). {}",
            rows.chain(more).join("; ")
        )
    };
    let shorter =
        (0..=corrections.len().min(LONGEST_SUMMARY)).rev().map(|listed| line(listed, false));
    [line(corrections.len(), true)]
        .into_iter()
        .chain(shorter)
        .find(|own| own.chars().count() <= LONGEST_SUMMARY)
}
