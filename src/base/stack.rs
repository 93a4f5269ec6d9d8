//! Room on the stack for the deepest expression that is allowed.

#[cfg(not(target_family = "wasm"))]
use stacker::maybe_grow;

/// Parsing and checking recurse once for each level. The deepest expression takes over 1 MB, which
/// is all that Windows gives the main thread, and several times that in a build that is not optimised.
const NEEDED: usize = 6 << 20;

/// Runs `work` on this thread, and on a new stack if its own is too small.
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    maybe_grow(NEEDED, NEEDED + (2 << 20), work)
}

/// Runs one level of a recursion that may be as deep as an expression is long.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    maybe_grow(128 << 10, 2 << 20, work)
}

/// A WebAssembly module has the stack that it was linked with, so `build-site` asks for a large one.
#[cfg(target_family = "wasm")]
fn maybe_grow<T>(_needed: usize, _size: usize, work: impl FnOnce() -> T) -> T {
    work()
}
