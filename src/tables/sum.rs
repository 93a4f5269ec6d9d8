//! Adding up many floats, with little rounding and in one fixed order.

const LANES: usize = 16;
const LEAF: usize = 8 * LANES;

/// Pairwise summation. The order of the additions decides the last digits of published means, so
/// it must not change. It is the order of polars' own sum.
pub fn sum(values: &[f64]) -> f64 {
    let (rest, leaves) = values.split_at(values.len() % LEAF);
    pairwise(leaves.as_chunks().0) + rest.iter().sum::<f64>()
}

fn pairwise(leaves: &[[f64; LEAF]]) -> f64 {
    match leaves {
        [] => 0.0,
        [leaf] => in_lanes(leaf),
        _ => {
            let (left, right) = leaves.split_at(leaves.len() / 2);
            pairwise(left) + pairwise(right)
        }
    }
}

fn in_lanes(leaf: &[f64; LEAF]) -> f64 {
    let mut lanes = [0.0; LANES];
    for (index, value) in leaf.iter().enumerate() {
        lanes[index % LANES] += value;
    }
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] += lanes[half + lane];
        }
    }
    lanes[0]
}
