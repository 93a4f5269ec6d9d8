//! The embedded font, so that charts look the same on a machine that has none.
//!
//! plotters' own text drawing leaves out each glyph's side bearing, which spaces letters unevenly.
//! So glyphs are placed here, and plotters is given their pixels.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

/// The fonts that an SVG asks for. The later ones are no wider than the first, which the layout is made for.
pub const FAMILY: &str = "DejaVu Sans, Verdana, sans-serif";

fn face(is_bold: bool) -> &'static FontRef<'static> {
    static FACES: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
        [dejavu::sans::regular(), dejavu::sans::bold()]
            .map(|bytes| FontRef::try_from_slice(bytes).expect("the font is valid"))
    });
    &FACES[usize::from(is_bold)]
}

/// The glyphs of a line that starts at the origin, and its width. `size` is that of an em.
fn lay_out(text: &str, size: f64, is_bold: bool) -> (Vec<Glyph>, f64) {
    let face = face(is_bold);
    let font = face.as_scaled(PxScale::from(
        size as f32 * face.height_unscaled() / face.units_per_em().unwrap_or(2048.0),
    ));
    let mut glyphs = Vec::<Glyph>::new();
    let mut x = 0.0;
    for letter in text.chars() {
        let mut glyph = font.scaled_glyph(letter);
        x += glyphs.last().map_or(0.0, |before| font.kern(before.id, glyph.id));
        glyph.position = point(x, 0.0);
        x += font.h_advance(glyph.id);
        glyphs.push(glyph);
    }
    (glyphs, x.into())
}

pub fn width(text: &str, size: f64, is_bold: bool) -> f64 {
    lay_out(text, size, is_bold).1
}

/// Calls `plot` with each pixel's offset from the start of the baseline, and how much of it is inked.
pub fn rasterize(text: &str, size: f64, is_bold: bool, mut plot: impl FnMut(i32, i32, f64)) {
    for outline in lay_out(text, size, is_bold)
        .0
        .into_iter()
        .filter_map(|glyph| face(is_bold).outline_glyph(glyph))
    {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, ink| {
            if ink > 0.0 {
                plot(
                    corner.x as i32 + x as i32,
                    corner.y as i32 + y as i32,
                    f64::from(ink.min(1.0)),
                );
            }
        });
    }
}
