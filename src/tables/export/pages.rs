//! The bytes of Parquet's pages, in the encodings of its specification.
//!
//! A library's writer would hash every value to find its place in a dictionary, which takes several
//! times as long as drawing the samples. Here a category or a small number already is that place.

use itertools::Itertools;

use super::fields::Cells;

/// Whole numbers that lie further apart than this get no dictionary.
const WIDEST_RANGE: u64 = 4_096;

/// One column of a row group, before compression.
pub struct Pages {
    /// The number of entries, and the entries in the plain encoding.
    pub dictionary: Option<(usize, Vec<u8>)>,
    /// The definition levels, and then either places in the dictionary or plain values.
    pub data: Vec<u8>,
}

impl Pages {
    pub fn of(cells: &Cells, names: &[String], levels: &[u8]) -> Self {
        let mut data = levels.to_vec();
        let mut dictionary = None;
        match cells {
            Cells::Flags(flags) => push_packed(&mut data, flags.iter().map(|&own| own.into()), 1),
            Cells::Integers(integers) => match integers.iter().minmax().into_option() {
                Some((&low, &high)) if high.abs_diff(low) < WIDEST_RANGE => {
                    let count = (high - low) as usize + 1;
                    dictionary = Some((count, (low..=high).flat_map(i64::to_le_bytes).collect()));
                    push_places(&mut data, integers.iter().map(|own| (own - low) as u32), count);
                }
                _ => data.extend(integers.iter().flat_map(|own| own.to_le_bytes())),
            },
            Cells::Floats(floats) => data.extend(floats.iter().flat_map(|own| own.to_le_bytes())),
            Cells::Names(places) => {
                let mut entries = Vec::new();
                names.iter().for_each(|name| push_sized(&mut entries, name.as_bytes()));
                dictionary = Some((names.len(), entries));
                push_places(&mut data, places.iter().map(|&place| place as u32), names.len());
            }
            Cells::Texts(texts) => {
                (0..texts.len()).for_each(|row| push_sized(&mut data, texts[row].as_bytes()))
            }
        }
        Self { dictionary, data }
    }
}

/// Run-length encodes 1 for each row that has a value, and 0 for each that is blank.
pub fn definition_levels(has_value: &[bool]) -> Vec<u8> {
    let mut runs = Vec::new();
    for run in has_value.chunk_by(|a, b| a == b) {
        push_varint(&mut runs, run.len() << 1);
        runs.push(run[0].into());
    }
    let mut levels = Vec::new();
    push_sized(&mut levels, &runs);
    levels
}

/// Adds places in a dictionary of so many entries: their width in bits, then one bit-packed run.
fn push_places(out: &mut Vec<u8>, places: impl ExactSizeIterator<Item = u32>, entries: usize) {
    let width = entries.next_power_of_two().ilog2().max(1);
    out.push(width as u8);
    push_varint(out, places.len().div_ceil(8) << 1 | 1);
    push_packed(out, places, width);
}

/// Packs values from the lowest bit up, and pads them to a whole group of eight.
fn push_packed(out: &mut Vec<u8>, values: impl ExactSizeIterator<Item = u32>, width: u32) {
    let end = out.len() + values.len().div_ceil(8) * width as usize;
    let (mut waiting, mut bits) = (0_u64, 0);
    for value in values {
        waiting |= u64::from(value) << bits;
        bits += width;
        if bits >= u32::BITS {
            out.extend_from_slice(&(waiting as u32).to_le_bytes());
            (waiting, bits) = (waiting >> u32::BITS, bits - u32::BITS);
        }
    }
    out.extend_from_slice(&waiting.to_le_bytes());
    out.resize(end, 0);
}

fn push_sized(out: &mut Vec<u8>, bytes: &[u8]) {
    out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

/// Seven bits to a byte, from the lowest. The top bit of a byte says that another follows.
fn push_varint(out: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
