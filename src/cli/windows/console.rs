//! Asking Windows about the console that the program runs in.
#![expect(unsafe_code, reason = "the standard library does not ask these questions")]

use std::io::{IsTerminal, stdout};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Globalization::CP_UTF8;
use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_PIPE, GetFileType};
use windows_sys::Win32::System::Console::{GetConsoleOutputCP, GetConsoleProcessList};

/// Whether the window was opened for this program alone, as by a double click. It then closes with it.
pub fn has_own_window() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the list has room for as many as it is said to.
    let sharing = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) };
    sharing == 1 && stdout().is_terminal()
}

/// Whether the output goes to a program that may decode it in a code page other than UTF-8.
pub fn is_piped_through_code_page() -> bool {
    const NO_CONSOLE: u32 = 0;
    // SAFETY: neither call touches memory of ours, and a handle that is not open only gives an error.
    let (kind, page) = unsafe { (GetFileType(stdout().as_raw_handle()), GetConsoleOutputCP()) };
    kind == FILE_TYPE_PIPE && ![NO_CONSOLE, CP_UTF8].contains(&page) && !stdout().is_terminal()
}
