//! Blanks the parts of the embedded fonts that charts never read, which spares the download their bytes.
//!
//! Charts take outlines, advances and the `kern` table, and do no hinting or shaping. Every part keeps
//! its length, since the engine's code holds the addresses of what follows the fonts.

use std::ops::Range;

use ttf_parser::{Face, GlyphId, Tag, loca};

/// Hinting programs, shaping rules, and the names of glyphs.
const UNREAD_TABLES: [&[u8; 4]; 7] =
    [b"cvt ", b"fpgm", b"prep", b"GPOS", b"GSUB", b"MATH", b"post"];

/// Gives `None` unless `engine` holds both fonts, as this program's version of `dejavu` has them.
pub fn blank_unread_parts(engine: &mut [u8]) -> Option<()> {
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        let start = engine.windows(font.len()).position(|bytes| bytes == font)?;
        for part in unread_parts(font)? {
            engine[start..][part].fill(0);
        }
    }
    Some(())
}

fn unread_parts(font: &[u8]) -> Option<Vec<Range<usize>>> {
    let face = Face::parse(font, 0).ok()?;
    let table = |name| {
        let mut records = face.raw_face().table_records.into_iter();
        let record = records.find(|record| record.tag == Tag::from_bytes(name))?;
        Some(record.offset as usize..(record.offset + record.length) as usize)
    };
    let (count, format) =
        (face.tables().maxp.number_of_glyphs, face.tables().head.index_to_location_format);
    let places = loca::Table::parse(count, format, &font[table(b"loca")?])?;
    let outlines = table(b"glyf")?.start;
    let glyphs = (0..count.get()).filter_map(|id| places.glyph_range(GlyphId(id)));
    let hints = glyphs.filter_map(|glyph| hints_of(font, outlines + glyph.start));
    Some(UNREAD_TABLES.into_iter().filter_map(table).chain(hints).collect())
}

/// The instructions of a simple glyph follow its header, its contours' ends, and their own length.
fn hints_of(font: &[u8], glyph: usize) -> Option<Range<usize>> {
    const HEADER: usize = 10;
    let word = |at: usize| [font[at], font[at + 1]];
    // A glyph that is made of others has a negative number of contours.
    let contours = usize::try_from(i16::from_be_bytes(word(glyph))).ok()?;
    let start = glyph + HEADER + 2 * contours + 2;
    Some(start..start + usize::from(u16::from_be_bytes(word(start - 2))))
}
