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

/// Runs a block of code vectorised. Only what is inlined into it benefits.
macro_rules! vectorized {
    ($body:expr) => {
        $crate::simd::arch().dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;

pub fn arch() -> Arch {
    *ARCH
}

/// Replaces each value by `f` of it.
#[inline(always)]
pub fn update<T: Copy>(values: &mut [T], f: impl Fn(T) -> T) {
    vectorized!(for value in values {
        *value = f(*value);
    });
}

/// Replaces each value by `f` of it and the same row of `other`.
#[inline(always)]
pub fn update_with<T: Copy, U: Copy>(values: &mut [T], other: &[U], f: impl Fn(T, U) -> T) {
    vectorized!(for (value, &other) in values.iter_mut().zip(other) {
        *value = f(*value, other);
    });
}

/// The nearest whole number, ties to even. Unlike `as`, which saturates, this vectorises.
#[inline(always)]
pub fn nearest_i32(value: f64) -> i32 {
    // At this magnitude the low bits of a float are its integer part.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}
