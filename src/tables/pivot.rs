//! Turning a long table into a wide one.

use indexmap::IndexMap;

/// Takes a long table's rows, each as its key and the column where it belongs. It gives a line for
/// each key, in the order that they first appear, with the position of the row in each column.
pub fn pivot(rows: &[(String, usize)], columns: usize) -> Vec<Vec<Option<usize>>> {
    let mut lines: IndexMap<&str, Vec<Option<usize>>> = IndexMap::new();
    for (position, (key, column)) in rows.iter().enumerate() {
        lines.entry(key).or_insert_with(|| vec![None; columns])[*column] = Some(position);
    }
    lines.into_values().collect()
}
