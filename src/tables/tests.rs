use super::distribution::Bin;
use super::{Field, csv, pivot};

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

/// The expected text is what Python's polars writes for the same frame, after a byte-order mark.
#[test]
fn a_table_is_written_as_polars_writes_it() {
    let rows = [
        (Some(""), 0.1 + 0.2, r#""",0.30000000000000004"#),
        (Some(" "), 0.0, " ,0.0"),
        (Some("plain"), -0.0, "plain,-0.0"),
        (Some("a,b"), 5e-324, r#""a,b",5e-324"#),
        (Some(r#"say "hi""#), f64::MAX, r#""say ""hi""",1.7976931348623157e+308"#),
        (Some("\""), f64::NAN, r#""""",NaN"#),
        (Some("two\nlines"), f64::NEG_INFINITY, "\"two\nlines\",-inf"),
        (Some("cr\r"), 1e-5, "\"cr\r\",0.00001"),
        (Some("é;#"), 1.5e-6, "é;#,1.5e-6"),
        (Some("it's"), 1e15, "it's,1000000000000000.0"),
        (None, 1e16, ",1e+16"),
    ];
    let texts = Field::Text(rows.map(|row| row.0.map(str::to_owned)).into());
    let numbers = Field::Number(rows.map(|row| Some(row.1)).into());
    assert_eq!(
        String::from_utf8(csv(vec![(r#"a,"b""#, texts), ("x", numbers)])).unwrap(),
        format!("\u{feff}\"a,\"\"b\"\"\",x\n{}\n", rows.map(|row| row.2).join("\n"))
    );
}

#[cfg(feature = "polars")]
mod against_polars {
    use polars::prelude::{ChunkAgg, Float64Chunked};
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use crate::tables::sum::sum;
    use crate::tables::{plain, with_polars};

    const TEXTS: [&str; 10] =
        ["", " ", "plain", "a,b", "say \"hi\"", "\"", "two\nlines", "cr\r", "é;#", "it's"];

    fn words(seed: u64) -> impl FnMut() -> u64 {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        move || generator.next_u64()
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
}
