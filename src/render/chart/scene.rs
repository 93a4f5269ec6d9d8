//! A chart as shapes, with the title, legend and caption that every chart has.

use itertools::Itertools;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::colours::{Colour, GRID, INK, QUIET, WHITE};
use super::font;
use crate::base::warning::{Warning, WarningKind, WarningScope};
use crate::findings::Findings;
use crate::model::Provenance;
use crate::render::printable;

pub const WIDTH: f64 = 900.0;
pub const MARGIN: f64 = 28.0;

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub is_bold: bool,
    pub colour: Colour,
}

impl TextStyle {
    // A wiki's thumbnail is a third as wide as the layout, and the title and legend must read there.
    const TITLE: Self = Self { size: 30.0, is_bold: true, colour: INK };
    const LONG_TITLE: Self = Self { size: 25.0, ..Self::TITLE };
    pub const LEGEND: Self = Self { size: 22.0, is_bold: false, colour: INK };
    pub const HEADING: Self = Self { size: 20.0, is_bold: true, colour: INK };
    pub const LABEL: Self = Self { size: 19.0, is_bold: false, colour: INK };
    const SUBTITLE: Self = Self { size: 18.0, is_bold: false, colour: QUIET };
    pub const TICK: Self = Self { size: 17.0, is_bold: false, colour: QUIET };
    pub const FIGURE: Self = Self { size: 15.0, is_bold: false, colour: INK };
    pub const CAPTION: Self = Self { size: 12.0, is_bold: false, colour: QUIET };

    pub fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn widest<T: AsRef<str>>(self, texts: impl IntoIterator<Item = T>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// This style, or a smaller one down to `least` if that lets all the texts fit in `room`.
    pub fn shrunk<T: AsRef<str>>(
        self,
        texts: impl IntoIterator<Item = T>,
        room: f64,
        least: f64,
    ) -> Self {
        self.sized((self.size * (room - 0.5) / self.widest(texts)).max(least).min(self.size))
    }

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

    /// The text in lines no wider than `room`. The last is cut short if need be.
    pub fn wrapped(self, text: &str, room: f64, most_lines: usize) -> Vec<String> {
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
        let space = self.width(" ");
        let words = text.split_ascii_whitespace().take(2000);
        let words: Vec<Word> = words.map(|word| Word(word, self.width(word), space)).collect();
        let join = |line: &&[Word]| line.iter().map(|word| word.0).join(" ");
        let mut lines: Vec<String> = wrap_first_fit(&words, &[room]).iter().map(join).collect();
        let rest = lines.split_off(lines.len().min(most_lines - 1)).join(" ");
        let lines = lines.into_iter().chain([rest]).filter(|line| !line.is_empty());
        lines.map(|line| self.fitted(&line, room + 1.0)).collect()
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

impl Area {
    pub fn width(self) -> f64 {
        self.right - self.left
    }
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
    /// How many of the shapes, from the first, stand above the plot as its legend.
    legend_ends: usize,
}

impl Scene {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut scene = Self {
            title: printable(title),
            shapes: Vec::new(),
            bottom: MARGIN - 8.0,
            legend_ends: 0,
        };
        let is_long = TextStyle::TITLE.width(title) > WIDTH - 2.0 * MARGIN;
        scene.paragraph(if is_long { TextStyle::LONG_TITLE } else { TextStyle::TITLE }, title, 5);
        // A subtitle that adds no more than a plural says nothing.
        if subtitle.replace('s', "") != title.replace('s', "") {
            scene.paragraph(TextStyle::SUBTITLE, subtitle, 3);
        }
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
        if !text.is_empty() {
            self.shapes.push(Shape::Text { at, anchor, style, text: printable(text) });
        }
    }

    /// Wrapped text across the page, below what is there.
    pub fn paragraph(&mut self, style: TextStyle, text: &str, most_lines: usize) {
        for line in style.wrapped(text, WIDTH - 2.0 * MARGIN, most_lines) {
            self.text((MARGIN, self.bottom + style.size * 0.75), Anchor::Start, style, &line);
            self.bottom += style.size * 1.35;
        }
    }

    /// Says why there is no plot.
    pub fn in_place_of_plot(&mut self, text: &str) {
        self.text((MARGIN, self.bottom + 40.0), Anchor::Start, TextStyle::LABEL, text);
        self.bottom += 80.0;
    }

    /// A swatch and a name for each series.
    pub fn legend(&mut self, names: &[String], colours: &[Colour]) {
        const PITCH: f64 = 30.0;
        // Slightly smaller letters are better than a second row with one name in it.
        let room = WIDTH - 2.0 * MARGIN + 20.0 - 48.0 * names.len() as f64;
        let one_row = TextStyle::LEGEND.shrunk([names.concat()], room - 6.0, 0.0);
        let style = if one_row.size >= 18.0 { one_row } else { TextStyle::LEGEND };
        let mut x = MARGIN;
        for (name, &colour) in names.iter().zip(colours) {
            let name = style.fitted(name, WIDTH - 4.0 * MARGIN);
            let width = 28.0 + style.width(&name);
            if x + width > WIDTH - MARGIN {
                (x, self.bottom) = (MARGIN, self.bottom + PITCH);
            }
            let top = self.bottom + 1.0;
            self.rectangle(Area { left: x, top, right: x + 22.0, bottom: top + 22.0 }, colour, 1.0);
            self.text((x + 28.0, top + 13.0), Anchor::Start, style, &name);
            x += width + 20.0;
        }
        self.bottom += PITCH + 8.0;
        self.legend_ends = self.shapes.len();
    }

    /// The shapes that show the data: no words, legend, axes or grid.
    pub(super) fn marks(&self) -> impl Iterator<Item = &Shape> {
        self.shapes[self.legend_ends..].iter().filter(|shape| match shape {
            Shape::Rectangle { colour, .. }
            | Shape::Dot { colour, .. }
            | Shape::Path { colour, .. }
            | Shape::Polygon { colour, .. } => ![INK, QUIET, GRID, WHITE].contains(colour),
            Shape::Text { .. } => false,
        })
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
        let runs = findings.brief(provenance, samples, is_swept, has_variants);
        // A chart has no type for code.
        let caveats =
            findings.caveats(provenance, is_swept, has_variants).join(" ").replace('`', "\"");
        // A long paragraph is cut short, so the caveats have their own.
        for text in [notes.join(" "), runs.join(" "), caveats].into_iter().chain(warnings) {
            self.paragraph(TextStyle::CAPTION, &text, 12);
        }
        self.bottom += MARGIN - 12.0;
    }
}
