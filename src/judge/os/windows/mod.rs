//! Windows: a job object holds each run, and nothing confines it.

mod console;
mod job;
mod process;
mod tools;

use std::fs::Metadata;
use std::io;
use std::path::Path;

use windows_sys::Win32::Foundation as codes;

use crate::judge::Shortage;
use crate::judge::protocol::Ending;
pub(crate) use console::listen_for_endings;
pub(in crate::judge) use process::{Launcher, Running};
pub(in crate::judge) use tools::{find_tool, search_path, set_stack, variables};

/// Contest code counts on `%lld` and on the unlocked calls of the judge's C library.
pub(in crate::judge) const C_FLAGS: &str = "-D__USE_MINGW_ANSI_STDIO=1 \
    -Dgetchar_unlocked=getchar -Dputchar_unlocked=putchar \
    -Dfread_unlocked=fread -Dfwrite_unlocked=fwrite";

pub(in crate::judge) fn confinement_gaps() -> Option<&'static str> {
    Some("there is none on Windows, so submissions can do whatever you can")
}

pub(in crate::judge) fn lift_limits() {}

/// Of a program that we did not link, which is Node.
pub(in crate::judge) fn most_stack_bytes() -> u64 {
    8 << 20
}

pub(in crate::judge) fn limit_gaps(_stack_bytes: u64) -> Vec<String> {
    Vec::new()
}

/// Windows has no `ulimit`, so only the disk can be short.
#[expect(unsafe_code, reason = "a disk's free space has no safe wrapper")]
pub(in crate::judge) fn is_short_of(shortage: Shortage, folder: &Path, disk_bytes: u64) -> bool {
    use std::os::windows::ffi::OsStrExt;
    use std::ptr::null_mut;
    use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

    let name: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut free = u64::MAX;
    // SAFETY: the name ends with a zero, and the totals that are not wanted may be null.
    unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) };
    shortage == Shortage::Disk && free < disk_bytes
}

pub(in crate::judge) fn is_out_of_files(error: &io::Error) -> bool {
    error.raw_os_error() == Some(codes::ERROR_TOO_MANY_OPEN_FILES as i32)
}

/// An unhandled exception ends a process with its status, and that stands for a signal.
fn ending(code: i32) -> Ending {
    // Not every negative code is one: `return -1` is an ordinary exit.
    let is_exception = matches!(code as u32 >> 16, 0xC000 | 0x8000);
    if is_exception { Ending::Signalled(code) } else { Ending::Exited(code) }
}

pub(in crate::judge) fn signal_name(status: i32) -> String {
    let name = match status {
        codes::STATUS_ACCESS_VIOLATION => "an access violation",
        codes::STATUS_STACK_OVERFLOW => "a stack overflow",
        codes::STATUS_INTEGER_DIVIDE_BY_ZERO => "a division by zero",
        codes::STATUS_ILLEGAL_INSTRUCTION => "an illegal instruction",
        codes::STATUS_HEAP_CORRUPTION => "a corrupted heap",
        codes::STATUS_STACK_BUFFER_OVERRUN => "an abort or a buffer overrun",
        codes::STATUS_DLL_NOT_FOUND => "a missing DLL",
        codes::STATUS_NO_MEMORY | codes::STATUS_COMMITMENT_LIMIT => "a lack of memory",
        _ => "an exception",
    };
    format!("{name} ({status:#X})")
}

/// The C runtime's `abort` is an ordinary exit with code 3, and Node's with 134.
pub(in crate::judge) fn may_be_abort(ending: Ending) -> bool {
    matches!(ending, Ending::Signalled(_) | Ending::Exited(3 | 134))
}

pub(in crate::judge) fn size_on_disk(metadata: &Metadata) -> u64 {
    metadata.len()
}

pub(in crate::judge) fn nameless_bytes(_folder: &Path, _most_each: u64) -> u64 {
    0
}

pub(in crate::judge) fn unlock(_folder: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_is_told_from_a_negative_exit_code() {
        assert_eq!(ending(-1), Ending::Exited(-1));
        let crash = ending(codes::STATUS_ACCESS_VIOLATION).to_string();
        assert_eq!(crash, "killed by an access violation (0xC0000005)");
    }
}
