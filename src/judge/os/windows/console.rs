//! Ctrl-C, Ctrl-Break and the closing of the console.
#![expect(unsafe_code, reason = "a console's handler has no safe wrapper")]

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::job::check;

static ARRIVED: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

pub(crate) fn listen_for_endings(arrived: &Arc<AtomicUsize>) -> io::Result<()> {
    ARRIVED.get_or_init(|| Arc::clone(arrived));
    // SAFETY: the handler runs on a thread of its own, and is ordinary safe code.
    check(unsafe { SetConsoleCtrlHandler(Some(handle), 1) })
}

extern "system" fn handle(event: u32) -> BOOL {
    // Ctrl-C is event 0, which would pass for none.
    ARRIVED.wait().store(event as usize + 1, SeqCst);
    // Returning from this one ends the process at once, before it has cleaned up.
    if event == CTRL_CLOSE_EVENT {
        std::thread::sleep(std::time::Duration::from_secs(5));
    }
    1
}
