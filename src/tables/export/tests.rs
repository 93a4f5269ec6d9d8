use super::*;
use crate::base::block::{BLOCK, Column, ColumnId, Values};
use crate::base::bounds::Bounds;
use crate::base::names::Names;

const COLOURS: [&str; 3] = ["red", "a,b", "=1+1"];

/// A column of each type. The whole numbers are narrow enough for a dictionary, too wide for one, and
/// all alike.
fn columns() -> Columns {
    let mut columns = Columns::default();
    columns.flag("flag", "");
    for name in ["narrow", "wide", "same"] {
        columns.whole(name, "", Bounds::new(-1e9, 1e9));
    }
    columns.real("real", "", Bounds::new(0, 1e9));
    columns.category("colour", "", Names::ordered(COLOURS));
    columns.set("colours", "", Names::ordered(COLOURS));
    columns
}

/// The values of those columns in one row, with a set as its bits.
fn values(row: usize) -> [i32; 7] {
    let row = row as i32;
    [row % 2, row * 37 % 1_000 - 500, row * 100_000, 7, row, row % 3, row % 8]
}

fn block(failed: &[usize]) -> Block {
    let column = |(id, column): (ColumnId, &Column)| {
        let mut own = Values::zeroed(&column.ty);
        for row in 0..BLOCK {
            let value = values(row)[id.0];
            match &mut own {
                Values::Whole(all) => all[row] = value,
                Values::Real(all) => all[row] = f64::from(value) / 4.0,
                Values::Set { bits, .. } => bits[row] = value as u64,
                Values::Unwanted => unreachable!(),
            }
        }
        own
    };
    let columns = columns().iter().map(column).collect();
    Block { columns, failed: failed.into(), ..Block::default() }
}

fn export(format: RowFormat, writes: &[Vec<(Block, usize)>]) -> Result<Vec<u8>> {
    let (mut bytes, columns, threads) = (Vec::new(), columns(), Threads::default());
    let mut writer = RowWriter::new(&mut bytes, format, &columns, &threads)?;
    writes.iter().try_for_each(|blocks| writer.write(blocks))?;
    writer.finish()?;
    Ok(bytes)
}

#[test]
fn csv_numbers_the_rows_throughout_and_leaves_blank_those_that_failed() {
    let bytes = export(RowFormat::Csv, &[vec![(block(&[1]), 4)], vec![(block(&[0]), 2)]]).unwrap();
    let expected = [
        "sample,flag,narrow,wide,same,real,colour,colours",
        r#"0,false,-500,0,7,0.0,red,"""#,
        "1,,,,,,,",
        r#"2,false,-426,200000,7,0.5,'=1+1,"a,b""#,
        r#"3,true,-389,300000,7,0.75,red,"red;a,b""#,
        "4,,,,,,,",
        r#"5,true,-463,100000,7,0.25,"a,b",red"#,
    ];
    assert_eq!(String::from_utf8(bytes).unwrap(), expected.join("\n") + "\n");
}

#[cfg(not(feature = "polars"))]
#[test]
fn the_build_without_polars_refuses_parquet() {
    let error = export(RowFormat::Parquet, &[]).unwrap_err();
    assert!(error.message().contains("cannot write Parquet"), "{error}");
}

#[cfg(feature = "polars")]
#[test]
fn apaches_reader_gets_every_value_back_from_parquet() {
    use ::parquet::file::reader::{FileReader, SerializedFileReader};
    use ::parquet::record::Field as Cell;
    use itertools::Itertools;

    // The row groups have blanks at both ends and in a run, no blanks, only blanks, and a single row.
    let groups: [&[(&[usize], usize)]; 4] = [
        &[(&[0, 5, 6, 7, BLOCK - 1], BLOCK), (&[12], 13)],
        &[(&[], BLOCK), (&[], 9)],
        &[(&[0, 1, 2], 3)],
        &[(&[], 1)],
    ];
    let writes =
        groups.map(|own| own.iter().map(|&(failed, rows)| (block(failed), rows)).collect());
    let bytes = export(RowFormat::Parquet, &writes).unwrap();

    let cells = |row: usize| {
        let [flag, narrow, wide, same, real, colour, colours] = values(row);
        let members = (0..3).filter(|bit| colours >> bit & 1 == 1).map(|bit| COLOURS[bit]);
        vec![
            Cell::Bool(flag == 1),
            Cell::Long(narrow.into()),
            Cell::Long(wide.into()),
            Cell::Long(same.into()),
            Cell::Double(f64::from(real) / 4.0),
            Cell::Str(COLOURS[colour as usize].to_owned()),
            Cell::Str({ members }.join(";")),
        ]
    };
    let rows = groups.into_iter().flatten().flat_map(|&(failed, rows)| {
        (0..rows).map(|row| if failed.contains(&row) { vec![Cell::Null; 7] } else { cells(row) })
    });
    let file = SerializedFileReader::new(bytes::Bytes::from(bytes)).unwrap();
    for ((sample, expected), found) in (0..).zip(rows).zip_eq(file.get_row_iter(None).unwrap()) {
        let found = found.unwrap().into_columns().into_iter().map(|(_, cell)| cell).collect_vec();
        assert_eq!(found, [vec![Cell::Long(sample)], expected].concat());
    }
}
