//! Colours that stay apart with colour blindness.

/// Red, green and blue.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(pub u8, pub u8, pub u8);

pub const WHITE: Colour = Colour(0xff, 0xff, 0xff);
pub const INK: Colour = Colour(0x1c, 0x21, 0x28);
pub const QUIET: Colour = Colour(0x57, 0x60, 0x6a);
pub const GRID: Colour = Colour(0xe1, 0xe5, 0xea);

/// Six of Okabe and Ito's colours, strongest on white first, and six more that are much darker or
/// lighter than those of a like hue. Most of the latter are Paul Tol's.
pub const PALETTE: [Colour; 12] = [
    Colour(0x00, 0x72, 0xb2),
    Colour(0xd5, 0x5e, 0x00),
    Colour(0x00, 0x9e, 0x73),
    Colour(0xcc, 0x79, 0xa7),
    Colour(0x56, 0xb4, 0xe9),
    Colour(0xe6, 0x9f, 0x00),
    Colour(0x33, 0x22, 0x88),
    Colour(0xee, 0xdd, 0x88),
    Colour(0x88, 0x22, 0x55),
    Colour(0xbb, 0xe4, 0xee),
    Colour(0x22, 0x33, 0x22),
    Colour(0xaa, 0xaa, 0xaa),
];

/// How many of the palette can be told apart as thin lines, or where they overlap.
pub const STRONG_COLOURS: usize = 6;

/// Viridis, which lightens evenly, and so keeps its order in grey.
const VIRIDIS: [Colour; 9] = [
    Colour(0x44, 0x01, 0x54),
    Colour(0x47, 0x2d, 0x7b),
    Colour(0x3b, 0x52, 0x8b),
    Colour(0x2c, 0x72, 0x8e),
    Colour(0x21, 0x91, 0x8c),
    Colour(0x28, 0xae, 0x80),
    Colour(0x5e, 0xc9, 0x62),
    Colour(0xad, 0xdc, 0x30),
    Colour(0xfd, 0xe7, 0x25),
];
/// With more steps than this, neighbours on an ordered scale look alike.
const MOST_ORDERED: usize = 8;

const BLUES: [Colour; 3] = [Colour(240, 246, 251), Colour(86, 163, 214), Colour(4, 48, 100)];
/// Few enough that a heat map fits a PNG's palette.
pub const SHADES: u32 = 24;

/// A colour for each of `count` series, of which there are no more than the palette has.
pub fn for_series(count: usize, is_ordered: bool) -> Vec<Colour> {
    if is_ordered && (3..=MOST_ORDERED).contains(&count) {
        // The last of the scale is too pale for a line.
        (0..count)
            .map(|index| between(&VIRIDIS, 0.94 * index as f64 / (count - 1) as f64))
            .collect()
    } else {
        PALETTE.into_iter().take(count).collect()
    }
}

/// A heat map's colour, from 0 for the least value to 1 for the greatest.
pub fn shade(depth: f64) -> Colour {
    between(&BLUES, (depth * f64::from(SHADES)).round() / f64::from(SHADES))
}

fn between(stops: &[Colour], fraction: f64) -> Colour {
    let place = fraction * (stops.len() - 1) as f64;
    let index = (place as usize).min(stops.len() - 2);
    let (from, to, part) = (stops[index], stops[index + 1], place - index as f64);
    let mix =
        |from: u8, to: u8| (f64::from(from) * (1.0 - part) + f64::from(to) * part).round() as u8;
    Colour(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

impl Colour {
    /// The colour of text that stands on this one.
    pub fn ink(self) -> Self {
        let brightness =
            0.299 * f64::from(self.0) + 0.587 * f64::from(self.1) + 0.114 * f64::from(self.2);
        if brightness < 135.0 { WHITE } else { INK }
    }
}
