//! Drawing a scene with plotters.

use indexmap::IndexSet;
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::colours::Colour;
use super::font;
use super::scene::{self, Anchor, Area, Scene, Shape, WIDTH};

/// Pixels to a unit of the layout, so that a chart stays sharp on a dense screen.
const SCALE: f64 = 2.0;
/// The shades of ink: enough for smooth letters, and few enough that a chart fits a palette.
const SHADES: f64 = 15.0;
const SKETCH_MARGIN: i32 = 8;
const IN_MEMORY: &str = "drawing into memory cannot fail";

pub struct Picture {
    pub png: Vec<u8>,
    pub svg: String,
}

fn pixel((x, y): (f64, f64)) -> (i32, i32) {
    ((x * SCALE).round() as i32, (y * SCALE).round() as i32)
}

impl From<Colour> for RGBColor {
    fn from(Colour(red, green, blue): Colour) -> Self {
        Self(red, green, blue)
    }
}

impl Scene {
    pub fn paint(&self) -> Picture {
        Picture { png: self.png(), svg: self.svg() }
    }

    fn size(&self) -> (u32, u32) {
        let (width, height) = pixel((WIDTH, self.bottom.ceil()));
        (width as u32, height as u32)
    }

    fn png(&self) -> Vec<u8> {
        let (width, height) = self.size();
        let mut pixels = vec![0; width as usize * height as usize * 3];
        let page = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        page.fill(&WHITE).expect(IN_MEMORY);
        draw(&self.shapes, &page, |(x, y), anchor, style, text| {
            let before = match anchor {
                Anchor::Start => 0.0,
                Anchor::Middle => style.width(text) / 2.0,
                Anchor::End => style.width(text),
            };
            let (x, y) = pixel((x - before, y + 0.273 * style.size));
            font::rasterize(text, style.size * SCALE, style.is_bold, |dx, dy, ink| {
                page.draw_pixel(
                    (x + dx, y + dy),
                    &RGBColor::from(style.colour).mix((ink * SHADES).round() / SHADES),
                )
                .expect(IN_MEMORY);
            });
        });
        drop(page);

        encode_png(&pixels, width, height)
    }

    pub fn svg(&self) -> String {
        /// plotters divides the size of SVG text by this.
        const SHRINK: f64 = 1.24;
        let ((width, height), mut svg) = (self.size(), String::new());
        let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        page.fill(&WHITE).expect(IN_MEMORY);
        draw(&self.shapes, &page, |at, anchor, style, text| {
            let across = match anchor {
                Anchor::Start => HPos::Left,
                Anchor::Middle => HPos::Center,
                Anchor::End => HPos::Right,
            };
            let weight = if style.is_bold { FontStyle::Bold } else { FontStyle::Normal };
            let font =
                FontDesc::new(FontFamily::Name(font::FAMILY), style.size * SCALE * SHRINK, weight);
            let colour = RGBColor::from(style.colour);
            let style = font.color(&colour).pos(Pos::new(across, VPos::Center));
            page.draw(&Text::new(text, pixel(at), style)).expect(IN_MEMORY);
        });
        drop(page);

        // The picture keeps its fine coordinates, but takes up the size of the layout.
        let title = quick_xml::escape::escape(&self.title);
        let body = without_opening(&svg);
        let shown_width = f64::from(width) / SCALE;
        let shown_height = f64::from(height) / SCALE;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{shown_width}\" height=\"{shown_height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\"><title>{title}</title>{body}"
        )
    }

    /// Its marks alone as SVG, for a picture too small for words. `None` if it has no shape
    /// to show, as a lone bar has not.
    pub fn sketch(&self) -> Option<String> {
        self.marks().find(|own| matches!(own, Shape::Path { .. })).or(self.marks().nth(1))?;
        let corners = self.marks().flat_map(|shape| match shape {
            Shape::Rectangle { area, .. } => vec![(area.left, area.top), (area.right, area.bottom)],
            Shape::Dot { at, .. } | Shape::Text { at, .. } => vec![*at],
            Shape::Path { points, .. } | Shape::Polygon { points, .. } => points.clone(),
        });
        let (across, down): (Vec<i32>, Vec<i32>) = corners.map(pixel).unzip();
        let (left, right) = across.into_iter().minmax().into_option()?;
        let (top, bottom) = down.into_iter().minmax().into_option()?;
        let width = (right - left).max(1) + 2 * SKETCH_MARGIN;
        // Of a long list of bars the first will do.
        let height = (bottom - top + 2 * SKETCH_MARGIN).min(width);

        let mut svg = String::new();
        let page = SVGBackend::with_string(&mut svg, self.size()).into_drawing_area();
        draw(self.marks(), &page, |_, _, _, _| {});
        drop(page);
        let (left, top) = (left - SKETCH_MARGIN, top - SKETCH_MARGIN);
        Some(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{left} {top} {width} {height}\" \
             preserveAspectRatio=\"none\">{}",
            without_opening(&svg)
        ))
    }
}

fn without_opening(svg: &str) -> &str {
    svg.split_once('>').map_or("", |(_, body)| body)
}

fn draw<'a, B: DrawingBackend>(
    shapes: impl IntoIterator<Item = &'a Shape>,
    page: &DrawingArea<B, Shift>,
    write: impl Fn((f64, f64), Anchor, scene::TextStyle, &str),
) {
    for shape in shapes {
        match shape {
            Shape::Rectangle { area: Area { left, top, right, bottom }, colour, opacity } => {
                // Something that happened, however seldom, gets a pixel.
                let ((left, top), (right, bottom)) =
                    (pixel((*left, *top)), pixel((*right, *bottom)));
                let corners = [(left, top.min(bottom - 1)), (right.max(left + 1), bottom)];
                page.draw(&Rectangle::new(corners, RGBColor::from(*colour).mix(*opacity).filled()))
                    .expect(IN_MEMORY);
            }
            Shape::Dot { at, radius, colour } => {
                page.draw(&Circle::new(
                    pixel(*at),
                    (radius * SCALE) as i32,
                    RGBColor::from(*colour).filled(),
                ))
                .expect(IN_MEMORY);
            }
            Shape::Path { points, thickness, colour } => {
                // Piece by piece, since plotters draws a spike at a sharp corner.
                let style = RGBColor::from(*colour).stroke_width((thickness * SCALE) as u32);
                for ends in points.windows(2) {
                    page.draw(&PathElement::new([pixel(ends[0]), pixel(ends[1])], style))
                        .expect(IN_MEMORY);
                }
            }
            Shape::Polygon { points, colour, opacity } => {
                let corners: Vec<_> = points.iter().copied().map(pixel).collect();
                page.draw(&Polygon::new(corners, RGBColor::from(*colour).mix(*opacity)))
                    .expect(IN_MEMORY);
            }
            Shape::Text { at, anchor, style, text } => write(*at, *anchor, *style, text),
        }
    }
    page.present().expect(IN_MEMORY);
}

/// Encodes a picture, with a palette if its colours fit one, which makes the file less than half the size.
fn encode_png(pixels: &[u8], width: u32, height: u32) -> Vec<u8> {
    let mut palette = IndexSet::<_, foldhash::fast::FixedState>::default();
    let mut indices = Vec::with_capacity(pixels.len() / 3);
    let width_in_pixels = width as usize;
    let mut above = &[][..];
    for row in pixels.as_chunks::<3>().0.chunks(width_in_pixels) {
        if std::mem::replace(&mut above, row) == row {
            indices.extend_from_within(indices.len() - width_in_pixels..);
            continue;
        }
        for run in row.chunk_by(|a, b| a == b) {
            indices.resize(indices.len() + run.len(), palette.insert_full(run[0]).0 as u8);
        }
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_filter(png::Filter::NoFilter);
    let data = if palette.len() <= 256 {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.into_iter().flatten().collect::<Vec<u8>>());
        &indices
    } else {
        encoder.set_color(png::ColorType::Rgb);
        pixels
    };
    encoder.write_header().and_then(|mut writer| writer.write_image_data(data)).expect(IN_MEMORY);
    png
}
