//! Turning a long table into a wide one.

use super::backend;

/// Takes a long table's rows, each as its key and the column where it belongs. It gives a line for
/// each key, in the order that they first appear, with the position of the row in each column.
pub fn pivot(rows: &[(String, usize)], columns: usize) -> Vec<Vec<Option<usize>>> {
    let keys: Vec<&str> = rows.iter().map(|(key, _)| key.as_str()).collect();
    let line = |positions: Vec<usize>| {
        let mut line = vec![None; columns];
        for position in positions {
            line[rows[position].1] = Some(position);
        }
        line
    };
    backend::positions_by_key(&keys).into_iter().map(line).collect()
}
