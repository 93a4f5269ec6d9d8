#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| oddsmith::fuzz::scenario(text));
