//! Findings as text for a terminal. The colours are dropped where they would not show.

mod distribution;
mod page;
mod pivot;

use anstyle::AnsiColor;

pub use super::words::printable;
pub use page::{BOLD, Page};

use super::card::Card;
use super::pivot::Pivot;
use super::{
    Change, Comparison, Distribution, Finding, Findings, FitRow, Judgement, Lever, Member,
    Observed, Sensitivity,
};
use crate::number::count;
use crate::scenario::Verdict;
use page::{DIM, PLAIN};

impl Page {
    fn caption(&mut self, findings: &Findings) {
        findings.overview().iter().for_each(|line| self.line(DIM, line));
    }

    fn notes(&mut self, findings: &Findings) {
        self.blank();
        self.line(DIM, &findings.confidence_note());
        findings
            .filing
            .doubt
            .iter()
            .chain(&findings.assumptions())
            .for_each(|note| self.line(DIM, note));
    }

    fn measures(&mut self, findings: &Findings, with_rerolls: bool) {
        let mut rows = Vec::new();
        for finding in findings.measures() {
            rows.push((
                findings.name_of(finding).unwrap_or_else(|| finding.measure.clone()),
                finding.reading_in_a_line(),
            ));
            rows.extend(finding.change_in_a_line().map(|change| ("  change".to_owned(), change)));
            if with_rerolls || finding.has_limit() {
                for (index, (name, estimate, interval)) in finding.rerolls().into_iter().enumerate()
                {
                    let odds = if index == 0 && estimate != "unknown" {
                        format!(", so 1 in {estimate}")
                    } else {
                        String::new()
                    };
                    let interval =
                        if interval.is_empty() { interval } else { format!(" ({interval})") };
                    rows.push((
                        format!("  {}", name.to_lowercase()),
                        format!("{estimate}{interval}{odds}"),
                    ));
                }
            }
        }
        self.terms(&rows);
    }

    fn claim(&mut self, findings: &Findings, finding: &Finding, claim: &Judgement) {
        let colour = match claim.verdict {
            Verdict::Supported => AnsiColor::Green,
            Verdict::Refuted => AnsiColor::Red,
            Verdict::Inconclusive => AnsiColor::Yellow,
        };
        let style = colour.on_default().bold();
        self.hanging(
            &format!("  {style}{:<12}{style:#}  ", claim.verdict.word()),
            PLAIN,
            &claim.says,
        );
        let (under, card) = (" ".repeat(16), Card::new(findings, finding, claim));
        self.hanging(&under, DIM, &card.measure);
        self.hanging(&format!("{under}claimed:  "), PLAIN, &card.claimed);
        self.hanging(&format!("{under}measured: "), PLAIN, &finding.reading_in_a_line());
        card.kind
            .iter()
            .for_each(|kind| self.hanging(&format!("{under}it "), PLAIN, kind.phrase()));
        for (label, text) in
            card.remarks.iter().filter(|(label, _)| !["Note", "Source"].contains(label))
        {
            let lead = if *label == "Advice" {
                String::new()
            } else {
                format!("{}: ", label.to_lowercase())
            };
            self.hanging(&under, PLAIN, &format!("{lead}{text}"));
        }
        if claim.verdict != claim.expect {
            self.hanging(
                &under,
                BOLD,
                &format!("UNEXPECTED: `expect` is \"{}\"", claim.expect.word()),
            );
        }
    }

    /// It lists `most` changes of each kind.
    fn comparison(&mut self, findings: &Findings, comparison: &Comparison, most: usize) {
        self.heading(&comparison.title(&findings.base_name));
        self.line(PLAIN, &comparison.summary(findings.samples_are));
        let row = |change: &&Change| {
            let interval = change.uncertainty().map(|interval| format!(" (change: {interval})"));
            (change.label.clone(), change.words.clone() + &interval.unwrap_or_default())
        };
        for (heading, changes) in comparison.sections() {
            self.heading(heading);
            self.terms(&changes.iter().take(most).map(row).collect::<Vec<_>>());
            self.more(changes.len().saturating_sub(most));
        }
    }

    fn observed(&mut self, observed: &Observed) {
        const MOST_SHOWN: usize = 3;
        const MOST_ROWS: usize = 26;
        for fit in observed.columns.iter().filter(|_| observed.columns.len() <= MOST_SHOWN) {
            let row = |row: &FitRow| {
                let (share, expected) = (row.share_if_seen(), row.expectation());
                (
                    row.value.clone(),
                    format!(
                        "{} seen{share}, {expected} expected{}",
                        count(row.count),
                        if row.is_off { ": OFF" } else { "" }
                    ),
                )
            };
            self.heading(&fit.label);
            self.terms(&fit.rows.iter().take(MOST_ROWS).map(row).collect::<Vec<_>>());
            self.more(fit.rows.len().saturating_sub(MOST_ROWS));
        }
        self.heading(&observed.headline());
        observed.findings().iter().for_each(|line| self.hanging("  ", PLAIN, line));
    }

    fn member(&mut self, member: &Member) {
        /// At each end of a long story. The JSON has them all.
        const MOST_LINES: usize = 200;
        let left_out = MOST_LINES..member.story.len().saturating_sub(MOST_LINES);
        for (index, line) in member.story.iter().enumerate() {
            match left_out.contains(&index) {
                true if index == MOST_LINES => self.hanging(
                    "  ",
                    DIM,
                    &format!("{} more lines are in --json.", count(left_out.len() as u64)),
                ),
                true => {}
                false => self.hanging("  ", PLAIN, line),
            }
        }
        if !member.story.is_empty() {
            self.blank();
        }
        self.terms(&member.card());
    }

    fn sensitivity(&mut self, sensitivity: &Sensitivity, result: &Finding) {
        self.heading(&sensitivity.title(result));
        self.line(PLAIN, &sensitivity.summary(result));
        let rows = |lever: &Lever| {
            [lever.setting(), String::new()].into_iter().zip(lever.readings(result.unit()))
        };
        self.blank();
        self.terms(&sensitivity.figures.iter().flat_map(rows).collect::<Vec<_>>());
        sensitivity.scale_note().into_iter().for_each(|note| self.line(DIM, &note));
    }
}

/// Everything: what `run` prints. It lists `most_changes` of each kind.
pub fn summary(findings: &Findings, most_changes: usize) -> String {
    let mut page = Page::new();
    page.line(BOLD, &findings.title);
    page.caption(findings);
    findings.observed.iter().for_each(|observed| page.observed(observed));
    for (index, shown) in findings.distributions.iter().enumerate() {
        // A second form of the same chart would look no different here.
        let same = |other: &Distribution| {
            (&other.of, &other.filter, &other.by) == (&shown.of, &shown.filter, &shown.by)
        };
        if !findings.distributions[..index].iter().any(same) {
            page.distribution(shown, findings);
        }
    }
    // Without a sweep, the list of measures has all that a table would.
    for plot in findings.measure_tables().into_iter().filter(|_| !findings.sweep.is_empty()) {
        page.heading(&findings.title_of(&plot));
        page.pivot(&Pivot::of_measure(findings, plot.question, plot.leader));
    }
    findings.comparisons.iter().for_each(|each| page.comparison(findings, each, most_changes));
    if let Some(sensitivity) = &findings.sensitivity {
        page.sensitivity(sensitivity, &findings.results[0]);
    } else if findings.sweep.is_empty() && findings.measures().next().is_some() {
        page.heading("Measures");
        page.measures(findings, false);
    }
    if findings.claims().next().is_some() {
        page.heading(&format!("Claims: {}", findings.verdict_counts()));
        findings.claims().for_each(|(finding, claim)| page.claim(findings, finding, claim));
    }
    page.notes(findings);
    page.finish()
}

/// What `check` prints.
pub fn verdicts(findings: &Findings) -> String {
    let mut page = Page::new();
    page.line(BOLD, &findings.title);
    page.caption(findings);
    findings.claims().for_each(|(finding, claim)| page.claim(findings, finding, claim));
    findings
        .filing
        .doubt
        .iter()
        .chain(&findings.assumptions())
        .for_each(|note| page.line(DIM, note));
    page.blank();
    page.finish()
}

/// What `ask` prints.
pub fn answers(findings: &Findings) -> String {
    let mut page = Page::new();
    page.measures(findings, true);
    page.blank();
    page.caption(findings);
    page.notes(findings);
    page.finish()
}

/// What `tune` prints.
pub fn tuning(findings: &Findings) -> String {
    let mut page = Page::new();
    if let Some(tuned) = &findings.tuned {
        page.line(BOLD, &tuned.headline());
        page.terms(&tuned.rows(findings));
        page.line(PLAIN, &tuned.assurance(findings));
        if tuned.is_reached {
            page.heading("Where to change it");
            page.line(PLAIN, &tuned.edit.advice);
        }
        page.blank();
    }
    page.caption(findings);
    page.notes(findings);
    page.finish()
}

/// What `explain` prints.
pub fn explanation(findings: &Findings) -> String {
    let mut page = Page::new();
    match &findings.explained {
        None => page.line(
            BOLD,
            &format!("None of the first {} samples meets the condition.", count(findings.samples)),
        ),
        Some(explained) => {
            page.line(BOLD, &format!("Sample {} of \"{}\"", explained.sample, findings.title));
            explained.mishap.iter().for_each(|mishap| page.line(PLAIN, mishap));
            for (index, member) in
                [&explained.first].into_iter().chain(&explained.other_members).enumerate()
            {
                if findings.provenance.group.is_some() {
                    page.heading(&format!("Member {}", index + 1));
                }
                page.member(member);
            }
        }
    }
    page.blank();
    page.caption(findings);
    page.finish()
}
