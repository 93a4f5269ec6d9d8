//! What Windows and its shells do differently. All but `console` is plain code, and is tested anywhere.

pub mod arguments;
pub mod code_page;
#[cfg(windows)]
mod console;
pub mod profile;

#[cfg(windows)]
pub use console::{has_own_window, is_piped_through_code_page};

#[cfg(not(windows))]
pub fn has_own_window() -> bool {
    false
}

#[cfg(not(windows))]
pub fn is_piped_through_code_page() -> bool {
    false
}
