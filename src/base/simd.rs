//! Running a loop with the widest vector instructions that this processor has.
//!
//! Loops are written once, in plain Rust, and compiled for each instruction set. Rust never
//! reorders or fuses floating-point operations, so every version gives the same bits.

use std::sync::LazyLock;

use num_traits::Float;
use pulp::Arch;
use wide::i8x16;

use crate::base::block::BLOCK;

/// `ODDSMITH_SIMD=off` forces the portable path, so that it can be compared with the others.
static ARCH: LazyLock<Arch> = LazyLock::new(|| match std::env::var("ODDSMITH_SIMD").as_deref() {
    Ok("off") => Arch::Scalar,
    #[cfg(target_arch = "x86_64")]
    Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
    _ => Arch::new(),
});

/// Runs a call vectorised. Only what is inlined into it benefits, so the function that is called
/// should be `#[inline(always)]`, and take its scalars by value.
macro_rules! vectorized {
    ($call:expr) => {
        $crate::base::simd::dispatch(
            #[inline(always)]
            || $call,
        )
    };
}
pub(crate) use vectorized;

/// Runs `work` with the chosen instruction set. The `FnOnce` bound matters: any other closure is
/// called through a shim that is not inlined.
#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    ARCH.dispatch(work)
}

/// Replaces each value by `f` of it.
///
/// `f` may borrow nothing, because a value behind a reference is loaded anew for every row.
#[inline(always)]
pub fn update<T: Copy>(values: &mut [T], f: impl Fn(T) -> T + Copy + 'static) {
    #[inline(always)]
    fn kernel<T: Copy>(values: &mut [T], f: impl Fn(T) -> T) {
        for value in values {
            *value = f(*value);
        }
    }
    vectorized!(kernel(values, f));
}

/// Replaces each value by `f` of it and the same row of `other`.
#[inline(always)]
pub fn update_with<T: Copy, U: Copy>(
    values: &mut [T],
    other: &[U],
    f: impl Fn(T, U) -> T + Copy + 'static,
) {
    #[inline(always)]
    fn kernel<T: Copy, U: Copy>(values: &mut [T], other: &[U], f: impl Fn(T, U) -> T) {
        for (value, &other) in values.iter_mut().zip(other) {
            *value = f(*value, other);
        }
    }
    vectorized!(kernel(values, other, f));
}

/// Replaces each value by `f` of it and the same row of two other columns.
#[inline(always)]
pub fn update_with_two<T: Copy, U: Copy, V: Copy>(
    values: &mut [T],
    a: &[U],
    b: &[V],
    f: impl Fn(T, U, V) -> T + Copy + 'static,
) {
    #[inline(always)]
    fn kernel<T: Copy, U: Copy, V: Copy>(
        values: &mut [T],
        a: &[U],
        b: &[V],
        f: impl Fn(T, U, V) -> T,
    ) {
        for ((value, &a), &b) in values.iter_mut().zip(a).zip(b) {
            *value = f(*value, a, b);
        }
    }
    vectorized!(kernel(values, a, b, f));
}

/// Converts a number to the type of float that a loop works in.
#[inline(always)]
pub fn narrow<F: Float>(value: f64) -> F {
    F::from(value).expect("one float fits another")
}

/// With this added to it, a number has its integer part in the low bits of the float.
pub const INTEGER_SHIFT: f64 = (3_u64 << 51) as f64;

/// The nearest whole number, ties to even. Unlike `as`, which saturates, this vectorises.
#[inline(always)]
pub fn nearest_i32(value: f64) -> i32 {
    (value + INTEGER_SHIFT).to_bits() as i32
}

/// The rows of a block that pass a test. It suits tests that few rows pass, since it skips the
/// others 64 at a time.
#[repr(align(64))]
pub struct Marks([i8; BLOCK]);

impl Marks {
    #[inline(always)]
    pub fn of<T: Copy>(values: &[T], test: impl Fn(T) -> bool + Copy + 'static) -> Self {
        let mut marks = Self([0; BLOCK]);
        update_with(&mut marks.0, values, move |_, value| -i8::from(test(value)));
        marks
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize)) {
        for (index, part) in self.0.as_chunks::<16>().0.as_chunks::<4>().0.iter().enumerate() {
            let bits = |quarter: usize| u64::from(i8x16::from_array(part[quarter]).to_bitmask());
            let mut found = bits(0) | bits(1) << 16 | bits(2) << 32 | bits(3) << 48;
            while found != 0 {
                visit(64 * index + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }
}

/// Writes each key's entry in `table` to `out`. The table's length must be a power of two, so that
/// a mask can replace the bounds check. A table with a place for every 16-bit key needs neither.
#[inline(never)]
pub fn look_up<K: Copy + Into<u32>, T: Copy + Into<U>, U>(table: &[T], keys: &[K], out: &mut [U]) {
    #[inline(always)]
    fn kernel<K: Copy + Into<u32>, U>(keys: &[K], out: &mut [U], find: impl Fn(usize) -> U) {
        for (out, keys) in out.as_chunks_mut::<32>().0.iter_mut().zip(keys.as_chunks::<32>().0) {
            (0..32).for_each(|row| out[row] = find(keys[row].into() as usize));
        }
    }
    debug_assert!(table.len().is_power_of_two());
    let mask = table.len() - 1;
    match (table.first_chunk::<{ 1 << 16 }>(), &table[..=mask]) {
        (Some(table), _) if size_of::<K>() == 2 => kernel(keys, out, |key| table[key].into()),
        (_, table) => kernel(keys, out, |key| table[key & mask].into()),
    }
}

/// A table for [`look_up`], with default values up to a power of two.
pub fn padded<T: Clone + Default>(values: impl Iterator<Item = T>) -> Vec<T> {
    let mut table: Vec<T> = values.collect();
    table.resize(table.len().next_power_of_two(), T::default());
    table
}
