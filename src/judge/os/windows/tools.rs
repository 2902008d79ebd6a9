//! Where compilers and interpreters are on Windows, and what they and their programs need.

use std::env;
use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;

use crate::judge::os::path_text;

/// Installers of MinGW seldom put it on the `PATH`. Each is a variable, and a folder within it.
const MINGW: [(&str, &str); 7] = [
    ("SystemDrive", r"msys64\ucrt64"),
    ("SystemDrive", r"msys64\mingw64"),
    ("SystemDrive", "mingw64"),
    ("SystemDrive", "MinGW"),
    ("ProgramFiles", r"CodeBlocks\MinGW"),
    ("ProgramFiles(x86)", r"Embarcadero\Dev-Cpp\TDM-GCC-64"),
    ("ProgramFiles(x86)", r"Dev-Cpp\MinGW64"),
];

pub(in crate::judge) fn find_tool(name: &Path) -> Option<PathBuf> {
    let in_mingw = |(variable, folder): (&str, &str)| {
        let folder = PathBuf::from(format!(r"{}\{folder}\bin", env::var(variable).ok()?));
        which::which(folder.join(name)).ok()
    };
    which::which(name).ok().or_else(|| MINGW.into_iter().find_map(in_mingw))
}

pub(in crate::judge) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// Through these, tools find the system and each other.
const SYSTEM_VARIABLES: &str = "SystemRoot SystemDrive windir ComSpec PATHEXT ProgramData \
    ProgramFiles ProgramFiles(x86) USERPROFILE APPDATA LOCALAPPDATA LIB INCLUDE";

pub(in crate::judge) fn variables(tool: &Path, folder: &Path) -> Vec<(String, String)> {
    // A tool's DLLs are beside it, and the programs that it starts or builds need them too.
    let folders = tool.parent().map(Path::to_owned).into_iter().chain(search_path());
    let path = env::join_paths(folders).unwrap_or_default();
    let ours = [("PATH", path_text(path)), ("TEMP", path_text(folder)), ("TMP", path_text(folder))];
    // Python would otherwise print paths and messages in the system's code page.
    let ours = ours.into_iter().chain([("PYTHONUTF8", "1".into())]);
    let system = SYSTEM_VARIABLES.split(' ').filter_map(|name| Some((name, env::var(name).ok()?)));
    system.chain(ours).map(|(name, value)| (name.into(), value)).collect()
}

/// An antivirus program holds a new binary while it scans it, so this tries for five seconds.
pub(super) fn retry_while_held<T>(mut open: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..50 {
        match open() {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => {
                std::thread::sleep(Duration::from_millis(100));
            }
            opened => return opened,
        }
    }
    open()
}

/// A program's stack is fixed in its header, usually at 1 or 2 MB. Every linker has its own flag
/// for that, and all write it to the same place.
pub(in crate::judge) fn set_stack(executable: &Path, bytes: u64) -> io::Result<()> {
    // In the PE format: where the header's offset is, and `SizeOfStackReserve` within the header.
    const HEADER_OFFSET: u64 = 0x3C;
    const STACK_RESERVE: u64 = 96;
    // More would not fit among the addresses of a 32-bit program.
    const MOST_BYTES: u64 = 1 << 30;
    let file = retry_while_held(|| File::options().read(true).write(true).open(executable))?;
    let mut header = [0; 4];
    file.seek_read(&mut header, HEADER_OFFSET)?;
    let field = u64::from(u32::from_le_bytes(header)) + STACK_RESERVE;
    file.seek_write(&(bytes.min(MOST_BYTES) as u32).to_le_bytes(), field).map(drop)
}
