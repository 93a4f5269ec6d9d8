//! A chart as shapes, with the title, legend and caption that every chart has.

use itertools::Itertools;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::font;
use crate::base::warning::{Warning, WarningKind, WarningScope};
use crate::findings::Findings;
use crate::model::Provenance;
use crate::render::printable;

pub const WIDTH: f64 = 900.0;
pub const MARGIN: f64 = 28.0;

/// Red, green and blue.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u8, pub u8, pub u8);

pub const WHITE: Colour = Colour(0xff, 0xff, 0xff);

/// Okabe and Ito's colours, which stay distinct with colour blindness, strongest on white first.
pub const PALETTE: [Colour; 6] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0xe6, 0x9f, 0x00),
];
pub const INK: Colour = Colour(0x1c, 0x21, 0x28);
pub const QUIET: Colour = Colour(0x57, 0x60, 0x6a);
pub const GRID: Colour = Colour(0xe1, 0xe5, 0xea);

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub is_bold: bool,
    pub colour: Colour,
}

impl TextStyle {
    const TITLE: Self = Self { size: 22.0, is_bold: true, colour: INK };
    const SUBTITLE: Self = Self { size: 14.5, is_bold: false, colour: QUIET };
    const CAPTION: Self = Self { size: 10.5, is_bold: false, colour: QUIET };
    pub const LABEL: Self = Self { size: 14.0, is_bold: false, colour: INK };
    pub const HEADING: Self = Self { size: 13.0, is_bold: true, colour: INK };
    pub const TICK: Self = Self { size: 12.5, is_bold: false, colour: QUIET };
    pub const FIGURE: Self = Self { size: 11.5, is_bold: false, colour: INK };

    pub fn width(self, text: &str) -> f64 {
        font::width(text, self.size, self.is_bold)
    }

    /// The text, cut short with an ellipsis if it is wider than `room`.
    pub fn fitted(self, text: &str, room: f64) -> String {
        let mut text: String = text.chars().take(300).collect();
        let mut ending = "";
        while self.width(&format!("{text}{ending}")) > room && text.pop().is_some() {
            ending = "…";
        }
        text + ending
    }
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

pub enum Shape {
    Rectangle {
        area: Area,
        colour: Colour,
        opacity: f64,
    },
    Dot {
        at: (f64, f64),
        radius: f64,
        colour: Colour,
    },
    Path {
        points: Vec<(f64, f64)>,
        thickness: f64,
        colour: Colour,
    },
    Polygon {
        points: Vec<(f64, f64)>,
        colour: Colour,
        opacity: f64,
    },
    /// `at` is level with the middle of its small letters.
    Text {
        at: (f64, f64),
        anchor: Anchor,
        style: TextStyle,
        text: String,
    },
}

/// The run that a chart shows.
pub struct Caption<'a> {
    pub provenance: &'a Provenance,
    pub samples: u64,
    pub is_swept: bool,
    pub has_variants: bool,
    /// The number of the claim that it is about.
    pub claim: Option<usize>,
}

impl<'a> Caption<'a> {
    pub fn of(findings: &'a Findings, is_swept: bool) -> Self {
        Self {
            provenance: &findings.basis.provenance,
            samples: findings.samples(is_swept),
            is_swept,
            has_variants: false,
            claim: None,
        }
    }
}

pub struct Scene {
    pub title: String,
    pub shapes: Vec<Shape>,
    /// How far down the page is filled.
    pub bottom: f64,
}

impl Scene {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut scene = Self { title: printable(title), shapes: Vec::new(), bottom: MARGIN - 8.0 };
        scene.paragraph(TextStyle::TITLE, title, 4);
        scene.paragraph(TextStyle::SUBTITLE, subtitle, 3);
        scene.bottom += 12.0;
        scene
    }

    pub fn rectangle(&mut self, area: Area, colour: Colour, opacity: f64) {
        self.shapes.push(Shape::Rectangle { area, colour, opacity });
    }

    /// A level or upright line with square ends.
    pub fn line(&mut self, from: (f64, f64), to: (f64, f64), thickness: f64, colour: Colour) {
        let half = thickness / 2.0;
        let area = Area {
            left: from.0.min(to.0) - half,
            top: from.1.min(to.1) - half,
            right: from.0.max(to.0) + half,
            bottom: from.1.max(to.1) + half,
        };
        self.rectangle(area, colour, 1.0);
    }

    pub fn text(&mut self, at: (f64, f64), anchor: Anchor, style: TextStyle, text: &str) {
        self.shapes.push(Shape::Text { at, anchor, style, text: printable(text) });
    }

    /// Wrapped text across the page, below what is there.
    pub fn paragraph(&mut self, style: TextStyle, text: &str, most_lines: usize) {
        #[derive(Debug)]
        struct Word<'a>(&'a str, f64, f64);

        impl Fragment for Word<'_> {
            fn width(&self) -> f64 {
                self.1
            }
            fn whitespace_width(&self) -> f64 {
                self.2
            }
            fn penalty_width(&self) -> f64 {
                0.0
            }
        }

        let text = printable(text);
        let room = WIDTH - 2.0 * MARGIN;
        let space = style.width(" ");
        let words: Vec<Word> = text
            .split_ascii_whitespace()
            .take(2000)
            .map(|word| Word(word, style.width(word), space))
            .collect();
        let join = |line: &&[Word]| line.iter().map(|word| word.0).join(" ");
        let mut lines: Vec<String> = wrap_first_fit(&words, &[room]).iter().map(join).collect();
        let rest = lines.split_off(lines.len().min(most_lines - 1)).join(" ");
        for line in lines.into_iter().chain([rest]).filter(|line| !line.is_empty()) {
            self.text(
                (MARGIN, self.bottom + style.size * 0.75),
                Anchor::Start,
                style,
                &style.fitted(&line, room + 1.0),
            );
            self.bottom += style.size * 1.4;
        }
    }

    /// Says why there is no plot.
    pub fn in_place_of_plot(&mut self, text: &str) {
        self.text((MARGIN, self.bottom + 40.0), Anchor::Start, TextStyle::LABEL, text);
        self.bottom += 80.0;
    }

    /// A swatch and a name for each series, in the palette's order.
    pub fn legend(&mut self, names: &[String]) {
        let mut x = MARGIN;
        for (name, colour) in names.iter().zip(PALETTE) {
            let name = TextStyle::LABEL.fitted(name, WIDTH - 4.0 * MARGIN);
            let width = 20.0 + TextStyle::LABEL.width(&name);
            if x + width > WIDTH - MARGIN {
                (x, self.bottom) = (MARGIN, self.bottom + 22.0);
            }
            self.rectangle(
                Area {
                    left: x,
                    top: self.bottom + 2.0,
                    right: x + 14.0,
                    bottom: self.bottom + 16.0,
                },
                colour,
                1.0,
            );
            self.text((x + 20.0, self.bottom + 10.0), Anchor::Start, TextStyle::LABEL, &name);
            x += width + 24.0;
        }
        self.bottom += 30.0;
    }

    /// Says what the chart rests on, so that it can be published alone.
    pub fn caption(&mut self, findings: &Findings, caption: Caption, mut notes: Vec<String>) {
        let Caption { provenance, samples, is_swept, has_variants, claim } = caption;
        self.bottom += 12.0;
        self.line((MARGIN, self.bottom), (WIDTH - MARGIN, self.bottom), 1.0, GRID);
        self.bottom += 8.0;
        let applies = |warning: &&Warning| match warning.scope {
            WarningScope::Scenario | WarningScope::Case => true,
            WarningScope::Claim(number) => claim == Some(number),
            WarningScope::Report => false,
        };
        // What mods would log is for their authors, and too long for a caption.
        let (logged, own): (Vec<&Warning>, Vec<&Warning>) = findings
            .warnings
            .iter()
            .filter(applies)
            .partition(|warning| warning.kind == WarningKind::ModProblem);
        if !logged.is_empty() {
            notes.push("Loading the mods gave warnings; the report lists them.".to_owned());
        }
        let warnings = own.into_iter().take(4).map(|warning| format!("Warning: {warning}"));
        // A long paragraph is cut short, so the caveats have their own.
        let caveats = findings.caveats(provenance, is_swept, has_variants);
        for text in [notes.join(" "), caveats.join(" ")]
            .into_iter()
            .chain(findings.caption(provenance, samples, is_swept))
            .chain(findings.variants_note(is_swept).filter(|_| has_variants))
            .chain(warnings)
        {
            self.paragraph(TextStyle::CAPTION, &text, 12);
        }
        self.bottom += MARGIN - 12.0;
    }
}
