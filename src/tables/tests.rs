use super::distribution::Bin;
use super::export::RowFormat;
use super::rows::Rows;
use super::{Field, csv, pivot, plain};

fn no_rows() -> Rows<'static> {
    Rows { numbering: vec![("sample", Vec::new())], columns: Vec::new(), is_produced: Vec::new() }
}

#[test]
fn bins_start_at_multiples_of_their_width_on_both_sides_of_zero() {
    let entries = [(0, -4, 1), (0, -3, 2), (0, -1, 4), (0, 0, 8), (0, 2, 16), (2, 7, 5)];
    let bin = |cell, count, running| Bin { cell, count, running };
    assert_eq!(
        super::backend::bins(&entries, 3, 3),
        [vec![bin(-2, 1, 1), bin(-1, 6, 7), bin(0, 24, 31)], vec![], vec![bin(2, 5, 5)]]
    );
}

#[test]
fn a_pivot_has_a_line_for_each_key_in_the_order_of_appearance() {
    let rows = [("b", 1), ("a", 0), ("b", 0)].map(|(key, column)| (key.to_owned(), column));
    assert_eq!(pivot(&rows, 2), [[Some(2), Some(0)], [Some(1), None]]);
}

#[test]
fn csv_tells_a_blank_from_an_empty_text_and_runs_no_formula() {
    let texts =
        [None, Some(""), Some("=1+1"), Some("a \"b\", c")].map(|text| text.map(str::to_owned));
    let numbers = vec![Some(1.0), None, Some(-0.0), Some(-3.0)];
    let bytes = csv(vec![("x", Field::Text(texts.into())), ("x", Field::Number(numbers))]);
    assert_eq!(
        String::from_utf8(bytes).unwrap(),
        "x,x (2)\n,1\n\"\",\n'=1+1,0\n\"a \"\"b\"\", c\",-3\n"
    );
}

#[test]
fn the_plain_twin_refuses_parquet() {
    let error = plain::Sink::new(Vec::new(), RowFormat::Parquet, no_rows()).err().unwrap();
    assert!(error.message().contains("cannot write Parquet"), "{error}");
}

#[cfg(feature = "polars")]
mod against_polars {
    use polars::prelude::{ChunkAgg, Column, CsvWriter, DataFrame, Float64Chunked, SerWriter};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::tables::rows::ColumnValues;
    use crate::tables::sum::sum;
    use crate::tables::with_polars;

    const TEXTS: [&str; 10] =
        ["", " ", "plain", "a,b", "say \"hi\"", "\"", "two\nlines", "cr\r", "é;#", "it's"];

    fn words(seed: u64) -> impl FnMut() -> u64 {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        move || generator.next_u64()
    }

    /// The floats whose text is most easily got wrong, and then some of every size.
    fn floats() -> Vec<f64> {
        let mut floats =
            vec![0.1 + 0.2, 0.0, -0.0, 5e-324, f64::MAX, f64::NAN, f64::INFINITY, -f64::INFINITY];
        floats.extend(
            (-25..25).flat_map(|power| [1.0, -1.5].map(|digits| digits * 10_f64.powi(power))),
        );
        floats.extend(std::iter::repeat_with(words(1)).take(2_000).map(f64::from_bits));
        floats
    }

    #[test]
    fn the_twin_bins_alike() {
        let mut word = words(2);
        for _ in 0..300 {
            let groups = 1 + word() as usize % 4;
            let mut entries = Vec::new();
            for group in 0..groups {
                let mut cell = -((word() % 200) as i64);
                for _ in 0..[0, 1, 5, 60, 1_200][word() as usize % 5] {
                    cell += 1 + (word() % 4) as i64;
                    entries.push((group, cell, 1 + (word() >> (24 + word() % 40))));
                }
            }
            let width = [1, 2, 5, 10, 1_000_000][word() as usize % 5];
            assert_eq!(
                plain::bins(&entries, groups, width),
                with_polars::bins(&entries, groups, width)
            );
        }
    }

    #[test]
    fn the_twin_groups_keys_alike() {
        let mut word = words(3);
        for length in (0..50).chain([3_000]) {
            let keys: Vec<&str> =
                (0..length).map(|_| TEXTS[word() as usize % TEXTS.len()]).collect();
            assert_eq!(plain::positions_by_key(&keys), with_polars::positions_by_key(&keys));
        }
    }

    #[test]
    fn a_sum_has_the_bits_of_polars_own() {
        let mut word = words(4);
        for length in (0..300).chain([383, 384, 640, 1_000, 4_096]) {
            let values: Vec<f64> = (0..length).map(|_| word() as i64 as f64 / 3e9).collect();
            let theirs = Float64Chunked::from_vec("".into(), values.clone()).sum().unwrap();
            assert_eq!(sum(&values).to_bits(), theirs.to_bits(), "{length} values");
        }
    }

    #[test]
    fn a_table_is_written_as_polars_writes_it() {
        let texts: Vec<_> = TEXTS.iter().map(|&text| Some(text.to_owned())).chain([None]).collect();
        let floats: Vec<_> = floats().into_iter().map(Some).chain([None]).collect();
        let text = |name: &'static str, texts: &[Option<String>]| {
            ((name, Field::Text(texts.to_vec())), Column::new(name.into(), texts))
        };
        let float = |name: &'static str, floats: &[Option<f64>]| {
            ((name, Field::Number(floats.to_vec())), Column::new(name.into(), floats))
        };
        let wholes = Field::Number(vec![Some(-0.0), None, Some(999_999_999_999_999.0)]);
        let integers = Column::new("n".into(), [Some(0_i64), None, Some(999_999_999_999_999)]);
        for table in [
            vec![text("", &texts), float("a,\"b\"", &floats[..texts.len()])],
            vec![text("alone", &texts)],
            vec![float("alone", &floats)],
            vec![float("large", &[Some(1e15), Some(1e21), Some(1.0)])],
            vec![text("blank", &[None, None])],
            vec![text("no", &[]), float("rows", &[])],
            vec![(("n", wholes), integers)],
        ] {
            let (ours, theirs): (Vec<_>, Vec<_>) = table.into_iter().unzip();
            let mut expected = Vec::new();
            CsvWriter::new(&mut expected)
                .finish(&mut DataFrame::new_infer_height(theirs).unwrap())
                .unwrap();
            let mark = if expected.is_ascii() { "" } else { "\u{feff}" };
            let expected = [mark.as_bytes(), &expected].concat();
            assert_eq!(String::from_utf8(csv(ours)), String::from_utf8(expected));
        }
    }

    #[test]
    fn the_twin_exports_the_same_bytes() {
        let floats = floats();
        let rows = |range: std::ops::Range<usize>| {
            let each = || range.clone();
            Rows {
                numbering: vec![("sample", each().map(|row| row as i64).collect())],
                columns: vec![
                    ("flag", ColumnValues::Flags(each().map(|row| row % 3 == 0).collect())),
                    (
                        "whole",
                        ColumnValues::Integers(each().map(|row| (9 - row as i64).pow(5)).collect()),
                    ),
                    ("real", ColumnValues::Floats(floats[each()].to_vec())),
                    (
                        "a, name",
                        ColumnValues::Texts(each().map(|row| TEXTS[row % 10].into()).collect()),
                    ),
                ],
                is_produced: each().map(|row| row < 200 || row % 7 != 0).collect(),
            }
        };
        let mut ours = Vec::new();
        let mut theirs = Vec::new();
        let mut twin = plain::Sink::new(&mut ours, RowFormat::Csv, rows(0..0)).unwrap();
        let mut polars = with_polars::Sink::new(&mut theirs, RowFormat::Csv, rows(0..0)).unwrap();
        for batch in [0..200, 200..floats.len()] {
            twin.write(rows(batch.clone())).unwrap();
            polars.write(rows(batch)).unwrap();
        }
        twin.finish().unwrap();
        polars.finish().unwrap();
        assert!(ours.starts_with(
            b"sample,flag,whole,real,\"a, name\"\n0,true,59049,0.30000000000000004,\"\"\n"
        ));
        assert_eq!(String::from_utf8(ours), String::from_utf8(theirs));
    }
}
