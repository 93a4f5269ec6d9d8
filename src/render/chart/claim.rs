//! A claim's band against the interval that was measured.

use super::axis::{Axis, name_below};
use super::scene::{
    Anchor, Area, Caption, INK, MARGIN, PALETTE, QUIET, Scene, Shape, TextStyle, WIDTH,
};
use super::scene::{Colour, WHITE};
use crate::base::bounds::Bounds;
use crate::base::names::as_label;
use crate::base::verdict::Verdict;
use crate::expr::Statistic;
use crate::findings::digits::Unit;
use crate::findings::{Answer, Findings, Judgement};
use crate::stats::ClaimedRange;
use crate::stats::{Method, NEGLIGIBLE};

pub fn of_claim(findings: &Findings, answer: &Answer, claim: &Judgement) -> Scene {
    // The scenario's title may not be true of a claim's own run.
    let adjusted = findings.adjustments(answer).map(|changes| format!("With {changes}"));
    let subtitle = adjusted.unwrap_or_else(|| findings.basis.title.clone());
    let mut scene = Scene::new(&format!("Claim: {}", claim.says), &subtitle);
    // Darker than the palette's own, to be read as text.
    let colour = match claim.verdict {
        Verdict::Supported => Colour(0x00, 0x7a, 0x59),
        Verdict::Refuted => Colour(0xb8, 0x4f, 0x00),
        Verdict::Inconclusive => QUIET,
    };
    let kind = claim.remarks.kind.map(|kind| format!(" ({})", kind.phrase())).unwrap_or_default();
    let verdict = as_label(claim.verdict.word()) + &kind;
    scene.paragraph(TextStyle { size: 19.0, is_bold: true, colour }, &verdict, 1);
    scene.paragraph(TextStyle::LABEL, &format!("Claimed: {}", claim.claimed()), 2);
    scene.paragraph(TextStyle::LABEL, &format!("Measured: {}", answer.reading_in_a_line()), 4);
    scene.paragraph(TextStyle::LABEL, &claim.advice(answer).unwrap_or_default(), 2);

    let band = match claim.range {
        ClaimedRange::Never => Bounds::new(0, NEGLIGIBLE),
        ClaimedRange::Always => Bounds::new(1.0 - NEGLIGIBLE, 1),
        other => other.span(),
    };
    let (dots, interval) = marks(answer);
    let top = scene.bottom + 14.0;
    let plot = Area { left: MARGIN + 84.0, top, right: WIDTH - MARGIN - 24.0, bottom: top + 96.0 };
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
    axis.draw_level(&mut scene, plot, true);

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
                TextStyle { colour: WHITE, ..TextStyle::HEADING },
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
        radius: 5.5,
        colour,
    }));

    scene.bottom = plot.bottom + 26.0;
    let name = match answer.claimed_change() {
        Some(_) if answer.unit().of_change() == Unit::Points => {
            "Change from the base, in percentage points".to_owned()
        }
        Some(_) => format!("Change from the base: {}", answer.axis_name()),
        None => answer.axis_name(),
    };
    name_below(&mut scene, (plot.left, plot.right), &name);
    let mut notes = vec![format!("Measure: {}.", answer.measure), findings.confidence_note()];
    let doubts = [&claim.remarks.doubt, &findings.basis.filing.doubt].into_iter().flatten();
    notes.extend(doubts.map(|doubt| format!("Doubt: {doubt}")));
    // A claim that samples left open may have been settled by enumeration.
    let [own, base] =
        [findings.provenance_of(answer), &findings.basis.provenance].map(|provenance| {
            let mut provenance = provenance.clone();
            provenance.exact = answer.estimate.method == Method::Exact;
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
    scene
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
