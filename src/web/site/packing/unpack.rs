//! Unpacks the engine for `page/worker/loader.js`.

#![cfg(target_family = "wasm")]

use std::io::Read;

use lzma_rust2::LzipReader;

#[link(wasm_import_module = "loader")]
unsafe extern "C" {
    fn copy_packed(bytes: *mut u8);
    fn take_unpacked(bytes: *const u8, length: usize);
}

/// Hands back what the loader's `length` bytes hold, or nothing if they are damaged.
#[unsafe(no_mangle)]
extern "C" fn unpack(length: usize) {
    let mut packed = vec![0; length];
    // SAFETY: the loader writes as many bytes as it has announced.
    unsafe { copy_packed(packed.as_mut_ptr()) };
    let mut unpacked = Vec::new();
    if LzipReader::new(packed.as_slice()).read_to_end(&mut unpacked).is_ok() {
        // SAFETY: the loader reads only these bytes, and only during the call.
        unsafe { take_unpacked(unpacked.as_ptr(), unpacked.len()) };
    }
}
