//! Findings as text for a terminal. The colours are dropped where they would not show.

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use super::digits::Unit;
pub use super::words::printable;
use super::{Distribution, Entry, Finding, Findings, Judgement, Series};
use crate::block::Type;
use crate::bounds::Bounds;
use crate::number::{count, plain, round_step};
use crate::scenario::Verdict;
use crate::stats::clopper_pearson;

const MOST_BARS: usize = 14;
const MOST_GROUPS: usize = 16;

pub const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const PLAIN: Style = Style::new();

/// Text that is being wrapped to the terminal.
pub struct Page {
    text: String,
    width: usize,
}

impl Page {
    pub fn new() -> Self {
        let width = terminal_size::terminal_size()
            .map_or(100, |(width, _)| usize::from(width.0).clamp(40, 110) - 1);
        Self { text: String::new(), width }
    }

    pub fn finish(self) -> String {
        self.text.replace('\u{a0}', " ")
    }

    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.hanging("", style, text);
    }

    /// Wraps `text` to the right of `lead`.
    pub fn hanging(&mut self, lead: &str, style: Style, text: &str) {
        let indent = display_width(lead).min(self.width / 2);
        let text = printable(text);
        let options = textwrap::Options::new(self.width - indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for (index, line) in textwrap::wrap(&text, options).iter().enumerate() {
            let lead = if index == 0 { lead.to_owned() } else { " ".repeat(indent) };
            self.text += format!("{lead}{style}{line}{style:#}").trim_end();
            self.blank();
        }
    }

    /// Rows of a term and its text, with the texts lined up.
    pub fn terms(&mut self, rows: &[(String, String)]) {
        let widest = rows
            .iter()
            .map(|(term, _)| display_width(term))
            .filter(|&width| width < self.width / 2 - 4)
            .max()
            .unwrap_or(0);
        for (term, text) in rows {
            if display_width(term) > widest {
                self.hanging("  ", PLAIN, term);
                self.hanging(&" ".repeat(widest + 4), PLAIN, text);
            } else {
                self.hanging(&format!("  {}  ", padded(term, widest)), PLAIN, text);
            }
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.blank();
        self.line(BOLD, text);
    }

    fn caption(&mut self, findings: &Findings) {
        findings
            .caption(&findings.provenance, findings.samples)
            .iter()
            .chain(&findings.variants_note())
            .for_each(|line| self.line(DIM, line));
    }

    fn notes(&mut self, findings: &Findings) {
        self.blank();
        self.line(DIM, &findings.confidence_note());
        findings.assumptions().iter().for_each(|note| self.line(DIM, note));
    }

    fn measures(&mut self, findings: &Findings, with_rerolls: bool) {
        let mut rows = Vec::new();
        for finding in findings.measures() {
            rows.push((
                findings.name_of(finding).unwrap_or_else(|| finding.measure.clone()),
                finding.reading_in_a_line(),
            ));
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
        let under = " ".repeat(16);
        let with = findings
            .adjustments(finding)
            .map(|changes| format!(", with {changes}"))
            .unwrap_or_default();
        self.hanging(&under, DIM, &format!("{}{with}", finding.measure));
        self.hanging(&format!("{under}claimed:  "), PLAIN, &claim.claimed());
        self.hanging(&format!("{under}measured: "), PLAIN, &finding.reading_in_a_line());
        claim.advice(finding).into_iter().for_each(|advice| self.hanging(&under, PLAIN, &advice));
        if claim.verdict != claim.expect {
            self.hanging(
                &under,
                BOLD,
                &format!("UNEXPECTED: `expect` is \"{}\"", claim.expect.word()),
            );
        }
    }

    fn distribution(
        &mut self,
        shown: &Distribution,
        &Findings { samples, samples_are, .. }: &Findings,
    ) {
        self.heading(&shown.title);
        if shown.filter.is_some() {
            self.hanging("  ", DIM, &format!("among {}", shown.population(samples_are)));
        }
        shown
            .basis(samples, samples_are)
            .into_iter()
            .for_each(|basis| self.hanging("  ", DIM, &basis));
        if shown.chart.is_some_and(|style| style.cumulative) {
            self.hanging("  ", DIM, "Shown here value by value. The chart has the running shares.");
        }
        match shown.groups.as_slice() {
            [] => self.hanging("  ", PLAIN, "No sample met the condition."),
            [only] if only.name.is_none() => self.bars(shown, only),
            groups => {
                let span = groups
                    .iter()
                    .flat_map(|group| &group.rows)
                    .filter_map(|row| row.value.as_f64());
                let span = Bounds::around(span);
                let row = |group: &Series| {
                    let text = match shown.ty.is_number() {
                        true => format!(
                            "{}  {}",
                            sparkline(shown, group, span),
                            group.describe().unwrap_or_default()
                        ),
                        false => commonest(shown, group),
                    };
                    (shown.group_name(group), text)
                };
                self.terms(&groups.iter().take(MOST_GROUPS).map(row).collect::<Vec<_>>());
                self.more(groups.len().saturating_sub(MOST_GROUPS));
            }
        }
    }

    fn bars(&mut self, shown: &Distribution, group: &Series) {
        let rows: Vec<(String, f64, String)> = match merged(shown, group) {
            Some(rows) => rows,
            None => group
                .rows
                .iter()
                .map(|row| (shown.value_name(row), row.share, shown.percent(row)))
                .collect(),
        };
        let listed = &rows[..rows.len().min(MOST_BARS)];
        let names = listed.iter().map(|(name, ..)| display_width(name)).max().unwrap_or(0);
        let figures = listed.iter().map(|(.., figure)| figure.len()).max().unwrap_or(0);
        let tallest = listed.iter().map(|(_, share, _)| *share).fold(0.0, f64::max);
        let room = self.width.saturating_sub(names + figures + 7).min(40) as f64;
        for (name, share, figure) in listed {
            let halves = (share / tallest * room * 2.0).round() as usize;
            let (bar, blue) =
                ("█".repeat(halves / 2) + &"▌".repeat(halves % 2), AnsiColor::Blue.on_default());
            self.text +=
                &format!("  {}  {figure:>figures$} {blue}{bar}{blue:#}\n", padded(name, names));
        }
        self.more(rows.len() - listed.len());
        group.describe().into_iter().for_each(|text| self.hanging("  ", DIM, &text));
    }

    fn more(&mut self, left_out: usize) {
        if left_out > 0 {
            self.hanging("  ", DIM, &format!("and {} more in the report", count(left_out as u64)));
        }
    }
}

fn padded(text: &str, width: usize) -> String {
    printable(text) + &" ".repeat(width.saturating_sub(display_width(text)))
}

/// Counts in at most `most` round bins that cover `span`: each bin's start, and their width.
fn rebinned(
    shown: &Distribution,
    group: &Series,
    span: Bounds,
    most: usize,
) -> (Vec<(f64, u64)>, f64) {
    let own = shown.bin_width.unwrap_or(1.0);
    let bin = |value: f64, width: f64| (value / width + 1e-9).floor();
    let fits = |width: &f64| {
        ((width / own) - (width / own).round()).abs() < 1e-6
            && bin(span.high, *width) - bin(span.low, *width) < most as f64
    };
    let width = std::iter::successors(Some(own), |width| Some(round_step(width * 1.5)))
        .take(40)
        .find(fits)
        .unwrap_or(own);
    let first = bin(span.low, width);
    let mut bins: Vec<(f64, u64)> = (0..most)
        .map(|index| ((first + index as f64) * width, 0))
        .take_while(|(start, _)| *start <= span.high + own / 2.0)
        .collect();
    for Entry { value, count, .. } in &group.rows {
        if let Some(bin) =
            bins.get_mut((bin(value.as_f64().unwrap_or(0.0), width) - first) as usize)
        {
            bin.1 += count;
        }
    }
    (bins, width)
}

/// Numbers in wider bins, if there are too many for a line each.
fn merged(shown: &Distribution, group: &Series) -> Option<Vec<(String, f64, String)>> {
    if !shown.ty.is_number() || group.rows.len() <= MOST_BARS {
        return None;
    }
    let span = Bounds::around(group.rows.iter().filter_map(|row| row.value.as_f64()));
    let (bins, width) = rebinned(shown, group, span, MOST_BARS);
    // A bin that a range cuts into must not be labelled as if it were whole.
    let is_whole = f64::from(shown.ty == Type::Whole);
    let counted = if group.outside_range > 0 {
        Bounds::new(span.low, span.high + shown.bin_width.unwrap_or(1.0) - is_whole)
    } else {
        Bounds::ANY
    };
    let row = |(start, hits): (f64, u64)| {
        let share = hits as f64 / group.samples as f64;
        let interval = clopper_pearson(hits, group.samples, 1e-6);
        let figure = if hits == 0 {
            "not seen".to_owned()
        } else {
            Unit::Share.write(share, shown.decimals(share, interval))
        };
        (
            format!(
                "{} to {}",
                plain(counted.clamp(start)),
                plain(counted.clamp(start + width - is_whole))
            ),
            share,
            figure,
        )
    };
    Some(bins.into_iter().map(row).collect())
}

fn sparkline(shown: &Distribution, group: &Series, span: Bounds) -> String {
    const HEIGHTS: [char; 9] = ['\u{a0}', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (bins, _) = rebinned(shown, group, span, 24);
    let tallest = bins.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1);
    bins.iter().map(|(_, count)| HEIGHTS[(count * 8).div_ceil(tallest) as usize]).collect()
}

fn commonest(shown: &Distribution, group: &Series) -> String {
    let mut rows: Vec<&Entry> = group.rows.iter().collect();
    if rows.len() > 4 {
        rows.sort_by_key(|row| std::cmp::Reverse(row.count));
    }
    let listed = rows
        .iter()
        .take(4)
        .map(|row| format!("{}\u{a0}{}", shown.value_name(row), shown.percent(row)));
    listed.chain((rows.len() > 4).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
}

/// Everything: what `run` prints.
pub fn summary(findings: &Findings) -> String {
    let mut page = Page::new();
    page.line(BOLD, &findings.title);
    page.caption(findings);
    for (index, shown) in findings.distributions.iter().enumerate() {
        // A second form of the same chart would look no different here.
        let same = |other: &Distribution| {
            (&other.of, &other.filter, &other.by) == (&shown.of, &shown.filter, &shown.by)
        };
        if !findings.distributions[..index].iter().any(same) {
            page.distribution(shown, findings);
        }
    }
    if findings.measures().next().is_some() {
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
    findings.assumptions().iter().for_each(|note| page.line(DIM, note));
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
