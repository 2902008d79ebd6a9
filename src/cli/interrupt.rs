//! On Ctrl-C or a like signal: stop all programs, remove all temporary files, then die of the signal.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use crate::judge::{dismiss_wardens, listen_for_endings, remove_tree};

/// The signal that arrived, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Absent until there is something to clean up: until then, the default action is right.
static TEMPORARY: Mutex<Option<Vec<PathBuf>>> = Mutex::new(None);

/// Makes a temporary file or folder, which an interruption will remove.
pub(super) fn guarded<T, E: From<io::Error>>(
    create: impl FnOnce() -> Result<T, E>,
    path: impl FnOnce(&T) -> &Path,
) -> Result<T, E> {
    let mut temporary = TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    if temporary.is_none() {
        listen()?;
    }
    let paths = temporary.get_or_insert_default();
    create().inspect(|created| paths.push(path(created).to_owned()))
}

fn listen() -> io::Result<()> {
    listen_for_endings(&SIGNAL)?;
    std::thread::Builder::new().spawn(|| {
        loop {
            std::thread::sleep(Duration::from_millis(20));
            die_if_interrupted();
        }
    })?;
    Ok(())
}

/// Called before anything final. Ctrl-C also kills whatever feeds our input, and that must not
/// pass for the input's end.
pub(super) fn die_if_interrupted() {
    let signal = SIGNAL.load(SeqCst) as i32;
    if signal == 0 {
        return;
    }
    let temporary = TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    dismiss_wardens();
    for path in temporary.iter().flatten() {
        // Other threads may still add to a folder, until it is gone.
        for _ in 0..100 {
            if std::fs::remove_file(path).or_else(|_| remove_tree(path)).is_ok() || !path.exists() {
                break;
            }
        }
    }
    die_of(signal)
}

#[cfg(unix)]
fn die_of(signal: i32) -> ! {
    signal_hook::low_level::emulate_default_handler(signal).ok();
    std::process::exit(128 + signal)
}

#[cfg(windows)]
fn die_of(_signal: i32) -> ! {
    std::process::exit(windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT)
}

/// Takes a last step that must not be left half done, unless it is too late to begin.
pub(super) fn commit<T>(step: impl FnOnce() -> T) -> T {
    // Windows starts a thread to tell of Ctrl-C, and the end of the input may get here before it.
    if cfg!(windows) {
        std::thread::sleep(Duration::from_millis(50));
    }
    die_if_interrupted();
    let _no_cleaning = TEMPORARY.lock().unwrap_or_else(PoisonError::into_inner);
    step()
}
