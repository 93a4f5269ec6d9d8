//! Running a loop with the widest vector instructions that this processor has.
//!
//! Loops are written once, in plain Rust, and compiled for each instruction set. Rust never
//! reorders or fuses floating-point operations, so every version gives the same bits.

use std::sync::LazyLock;

use pulp::Arch;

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
        $crate::simd::dispatch(
            #[inline(always)]
            || $call,
        )
    };
}
pub(crate) use vectorized;

/// The `FnOnce` bound matters: any other closure is called through a shim that is not inlined.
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

/// Fills `out` with one draw for each word, where the draw looks into tables and cannot vectorise.
#[inline(always)]
pub fn draw_each<T>(out: &mut [T], words: &[u64], draw: impl Fn(u64) -> T) {
    out.iter_mut().zip(words).for_each(|(out, &word)| *out = draw(word));
}

/// The nearest whole number, ties to even. Unlike `as`, which saturates, this vectorises.
#[inline(always)]
pub fn nearest_i32(value: f64) -> i32 {
    // At this magnitude the low bits of a float are its integer part.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}

/// Calls `visit` with each row that passes a test which few rows do, looking at sixteen at a time.
#[inline(always)]
pub fn for_the_few<T: Copy>(
    values: &[T; crate::block::BLOCK],
    test: impl Fn(T) -> bool,
    mut visit: impl FnMut(usize),
) {
    for (index, part) in values.as_chunks::<16>().0.iter().enumerate() {
        if part.iter().fold(false, |any, &value| any | test(value)) {
            let mut found =
                part.iter().rev().fold(0_u16, |found, &value| found << 1 | u16::from(test(value)));
            while found != 0 {
                visit(16 * index + found.trailing_zeros() as usize);
                found &= found - 1;
            }
        }
    }
}

/// The table must be as long as a power of two, so that a mask can stand in for the check of each key.
#[inline(never)]
pub fn look_up<T: Copy>(table: &[T], keys: &[u32], out: &mut [T]) {
    debug_assert!(table.len().is_power_of_two());
    let mask = table.len() - 1;
    let table = &table[..=mask];
    for (out, keys) in out.as_chunks_mut::<16>().0.iter_mut().zip(keys.as_chunks::<16>().0) {
        (0..16).for_each(|row| out[row] = table[keys[row] as usize & mask]);
    }
}
