//! All that passes between the engine and the JavaScript around it, which is `page/worker/bridge.js`.
//!
//! The engine sends a message, and gets bytes back at once. That needs no generated bindings, and so
//! no tool beside the compiler.
#![expect(unsafe_code, reason = "a WebAssembly module's imports and exports are foreign functions")]

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Hands over a message, and gives the length of its reply.
    fn oddsmith_send(message: *const u8, length: usize) -> usize;
    /// Copies that reply.
    fn oddsmith_receive(reply: *mut u8);
}

/// Answers the request that the worker holds.
#[unsafe(no_mangle)]
extern "C" fn oddsmith_answer() {
    super::answer();
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Message<'a> {
    /// The reply is the request, as JSON.
    Request {},
    /// What is at a path. The reply is JSON.
    Look(&'a Path),
    /// The reply is a file's bytes from an offset on. It is empty if they cannot be read.
    Read { path: &'a Path, from: u64, most: usize },
    /// Something for the page, in the form of a line from the server. It has no reply.
    Event(&'a Value),
}

pub fn send(message: &Message) -> Vec<u8> {
    let text = serde_json::to_vec(message).expect("every path came as text");
    // SAFETY: the worker reads only these bytes, and only during the call.
    let length = unsafe { oddsmith_send(text.as_ptr(), text.len()) };
    let mut reply = vec![0; length];
    // SAFETY: the worker writes as many bytes as it has just announced.
    unsafe { oddsmith_receive(reply.as_mut_ptr()) };
    reply
}
