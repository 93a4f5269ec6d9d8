//! A claim's band against the interval that was measured.

use super::axis::{Axis, TICKS_BELOW, name_below};
use super::claim_along;
use super::colours::{Colour, INK, PALETTE, QUIET, WHITE};
use super::figures::Figures;
use super::scene::{Anchor, Area, Caption, MARGIN, Scene, Shape, TextStyle, WIDTH};
use crate::base::bounds::Bounds;
use crate::base::names::as_label;
use crate::base::verdict::Verdict;
use crate::expr::Statistic;
use crate::findings::digits::Unit;
use crate::findings::{Answer, Findings, Judgement};
use crate::stats::ClaimedRange;
use crate::stats::{Method, NEGLIGIBLE};

pub fn of_claim(findings: &Findings, answer: &Answer, claim: &Judgement) -> Scene {
    let along = findings.measured().filter(|own| !claim.points.is_empty() && !own.sweep.is_empty());
    // The scenario's title may not be true of a claim's own run.
    let adjusted = match along {
        Some(_) => (!answer.is_of_base()).then(|| format!("the variant \"{}\"", answer.variant)),
        None => findings.adjustments_in_words(answer),
    };
    let subtitle =
        adjusted.map_or_else(|| findings.basis.title.clone(), |own| format!("With {own}"));
    let mut scene = Scene::new(&format!("Claim: {}", claim.says), &subtitle);
    let kind = claim.remarks.kind.map(|kind| format!(" ({})", kind.phrase())).unwrap_or_default();
    let verdict = as_label(claim.verdict.word()) + &kind;
    scene.paragraph(TextStyle::HEADING.sized(26.0).coloured(colour_of(claim.verdict)), &verdict, 2);

    let mut notes = Vec::new();
    match along {
        Some(measured) => claim_along::draw(&mut scene, measured, answer, claim, &mut notes),
        None => draw(&mut scene, answer, claim),
    }
    notes.extend([format!("Measure: {}.", answer.measure), findings.confidence_in_brief()]);
    notes.extend(claim.remarks.doubt.iter().map(|doubt| format!("Doubt: {doubt}")));
    caption(&mut scene, findings, answer, claim, notes);
    scene
}

/// Darker than the palette's own, to be read as text.
pub fn colour_of(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Supported => Colour(0x00, 0x7a, 0x59),
        Verdict::Refuted => Colour(0xb8, 0x4f, 0x00),
        Verdict::Inconclusive => QUIET,
    }
}

/// The values that a claim allows.
pub fn band_of(range: ClaimedRange) -> Bounds {
    match range {
        ClaimedRange::Never => Bounds::new(0, NEGLIGIBLE),
        ClaimedRange::Always => Bounds::new(1.0 - NEGLIGIBLE, 1),
        other => other.span(),
    }
}

pub fn axis_name(answer: &Answer, claim: &Judgement) -> String {
    // The caption has a measure that is known only as an expression.
    let name = Some(answer.axis_name()).filter(|name| *name != answer.measure);
    match name {
        _ if claim.is_of_difference && answer.unit().of_change() == Unit::Points => {
            "Change from the base, in percentage points".to_owned()
        }
        Some(name) if claim.is_of_difference => format!("Change from the base: {name}"),
        None if claim.is_of_difference => "Change from the base".to_owned(),
        name => name.unwrap_or_default(),
    }
}

/// What was measured. Of a sampled value only the interval is given, since that is all that is sure.
fn measured(answer: &Answer) -> String {
    let estimate = answer.claimed_change().unwrap_or(&answer.estimate);
    let is_at_end = answer.unit() == Unit::Share && matches!(estimate.value, Some(0.0 | 1.0));
    let is_plain = estimate.extremes.is_none() && estimate.caveat.is_none();
    match (estimate.value, estimate.exact) {
        (Some(_), None) if is_plain && !is_at_end && estimate.interval.width() > 1e-9 => {
            let change = answer.claimed_change().and(answer.change());
            change.map_or_else(
                || answer.reading().1,
                |(_, interval)| format!("a change of {interval}"),
            )
        }
        (Some(value), Some(_))
            if value != 0.0 && value.abs() < 1e-6 && answer.claimed_change().is_none() =>
        {
            Figures::in_full(value, answer.unit())
        }
        (None, Some(_)) => "not zero, but too small to show".to_owned(),
        _ => answer.reading_in_a_line(),
    }
}

fn draw(scene: &mut Scene, answer: &Answer, claim: &Judgement) {
    scene.paragraph(TextStyle::LEGEND, &format!("Claimed: {}", claim.claimed()), 3);
    scene.paragraph(TextStyle::LEGEND, &format!("Measured: {}", measured(answer)), 5);
    scene.paragraph(TextStyle::FIGURE, &claim.advice(answer).unwrap_or_default(), 3);

    let band = band_of(claim.range);
    let (dots, interval) = marks(answer);
    let top = scene.bottom + 14.0;
    let plot = Area { left: MARGIN + 110.0, top, right: WIDTH - MARGIN - 24.0, bottom: top + 96.0 };
    let axis = axis(
        answer,
        [band.low, band.high]
            .into_iter()
            .chain(interval.iter().flat_map(|ends| [ends.low, ends.high])),
        plot,
    );
    let claimed_y = top + 26.0;
    let measured_y = top + 68.0;
    scene.text((plot.left - 12.0, claimed_y), Anchor::End, TextStyle::LABEL, "Claimed");
    scene.text((plot.left - 12.0, measured_y), Anchor::End, TextStyle::LABEL, "Measured");
    axis.draw_level(scene, plot, true);

    let x = |value: f64| axis.x(value, plot);
    let shaded = Area { left: x(band.low), right: x(band.high), ..plot };
    scene.rectangle(shaded, PALETTE[0], 0.12);
    scene.line(
        (shaded.left + 1.5, claimed_y - 9.0),
        ((shaded.right - 1.5).max(shaded.left + 1.5), claimed_y + 9.0),
        3.0,
        PALETTE[0],
    );
    for (end, at, anchor, arrow) in [
        (band.low, plot.left + 4.0, Anchor::Start, "← and below"),
        (band.high, plot.right - 4.0, Anchor::End, "and above →"),
    ] {
        if end.is_infinite() {
            scene.text(
                (at, claimed_y),
                anchor,
                TextStyle { colour: WHITE, ..TextStyle::HEADING.sized(14.0) },
                arrow,
            );
        }
    }
    if let Some(Bounds { low, high }) = interval {
        scene.line((x(low), measured_y), (x(high), measured_y), 2.5, INK);
        for end in [low, high].into_iter().filter(|end| axis.ends().contains(*end)) {
            scene.line((x(end), measured_y - 9.0), (x(end), measured_y + 9.0), 2.0, INK);
        }
    }
    scene.shapes.extend(dots.into_iter().map(|value| Shape::Dot {
        at: (x(value), measured_y),
        radius: 7.0,
        colour: colour_of(claim.verdict),
    }));

    scene.bottom = plot.bottom + TICKS_BELOW;
    let name = axis_name(answer, claim);
    if !name.is_empty() {
        name_below(scene, (plot.left, plot.right), &name);
    }
}

fn caption(
    scene: &mut Scene,
    findings: &Findings,
    answer: &Answer,
    claim: &Judgement,
    notes: Vec<String>,
) {
    // A claim that samples left open may have been settled by enumeration.
    let [own, base] =
        [findings.provenance_of(answer), &findings.basis.provenance].map(|provenance| {
            let mut provenance = provenance.clone();
            let mut estimates =
                claim.points.iter().map(|point| &point.estimate).chain([&answer.estimate]);
            provenance.exact = estimates.all(|estimate| estimate.method == Method::Exact);
            provenance
        });
    let caption = Caption {
        provenance: &own,
        samples: answer.drawn,
        is_swept: answer.at.is_some() && answer.adjusted.is_none(),
        has_variants: false,
        claim: Some(claim.number),
    };
    let of_base = Caption { provenance: &base, has_variants: true, ..caption };
    // Under a claim's own changes, the scenario's request is true of neither side.
    let is_against_base = claim.is_of_difference && answer.adjusted.is_none();
    scene.caption(findings, if is_against_base { of_base } else { caption }, notes);
}

/// The dots to draw, and the line through them.
fn marks(answer: &Answer) -> (Vec<f64>, Option<Bounds>) {
    let estimate = answer.claimed_change().unwrap_or(&answer.estimate);
    match (estimate.value, estimate.extremes) {
        (None, _) => (Vec::new(), None),
        (_, Some(extremes)) if answer.quantity.is(Statistic::Range) => {
            (vec![extremes.seen.low, extremes.seen.high], Some(extremes.seen))
        }
        _ if estimate.is_mostly_stopped() => (Vec::new(), Some(estimate.interval)),
        (Some(value), Some(_)) => (vec![value], Some(Bounds::exactly(value))),
        (Some(value), None) => (vec![value], Some(estimate.interval)),
    }
}

fn axis(answer: &Answer, values: impl Iterator<Item = f64>, plot: Area) -> Axis {
    let core = Bounds::around(values.filter(|value| value.abs() < 1e300));
    let room = if core.width() > core.low.abs() * 1e-9 {
        core.width() * 0.3
    } else {
        (core.low.abs() * 0.2).max(1e-6)
    };
    let mut ends = Bounds::new(core.low - room, core.high + room);
    if answer.claimed_change().is_some() {
        return Axis::linear(ends, answer.unit().of_change(), (plot.right - plot.left) * 0.8, 0.0);
    }
    if core.low >= 0.0 && answer.estimate.interval.low >= 0.0 {
        ends.low = ends.low.max(0.0);
    }
    if answer.unit() == Unit::Share {
        ends = ends.map(|end| Bounds::UNIT.clamp(end));
    }
    let is_whole = answer.estimate.extremes.is_some_and(|extremes| {
        extremes.seen.low.fract() == 0.0 && extremes.seen.high.fract() == 0.0
    });
    if is_whole && ends.width() < 4.0 {
        ends = Bounds::new(core.low - 2.0, core.high + 2.0);
    }
    Axis::linear(
        ends,
        answer.unit(),
        (plot.right - plot.left) * 0.8,
        if is_whole { 1.0 } else { 0.0 },
    )
}
