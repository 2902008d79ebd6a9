//! Where compilers and interpreters are on Windows, and what they and their programs need.

use std::env;
use std::fs::File;
use std::io;
use std::os::windows::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::judge::workshop::text;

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

/// Python's installer makes no `python3`. Windows has one that only advertises its store, and fails.
pub(in crate::judge) fn other_names(tool: &str) -> &'static [&'static str] {
    if tool == "python3" { &["py", "python"] } else { &[] }
}

pub(in crate::judge) fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// Tools find the system and each other through many variables, so they get all of the user's.
pub(in crate::judge) fn variables(tool: &Path, folder: &Path) -> Vec<(String, String)> {
    // A tool's DLLs are beside it, and the programs that it starts or builds need them too.
    let folders = tool.parent().map(Path::to_owned).into_iter().chain(search_path());
    let path = env::join_paths(folders).unwrap_or_default();
    let ours = [("PATH", text(path)), ("TEMP", text(folder)), ("TMP", text(folder))];
    // Python would otherwise print paths and messages in the system's code page.
    let ours = ours.into_iter().chain([("PYTHONUTF8", "1".into())]);
    let users = env::vars_os().map(|(name, value)| (text(name), text(value)));
    users.chain(ours.map(|(name, value)| (name.into(), value))).collect()
}

/// A program's stack is fixed in its header, usually at 1 or 2 MB. Every linker has its own flag
/// for that, and all write it to the same place.
pub(in crate::judge) fn set_stack(executable: &Path, bytes: u64) -> io::Result<()> {
    // In the PE format: where the header's offset is, and `SizeOfStackReserve` within the header.
    const HEADER_OFFSET: u64 = 0x3C;
    const STACK_RESERVE: u64 = 96;
    // More would not fit among the addresses of a 32-bit program.
    const MOST: u64 = 1 << 30;
    let file = File::options().read(true).write(true).open(executable)?;
    let mut header = [0; 4];
    file.seek_read(&mut header, HEADER_OFFSET)?;
    let field = u64::from(u32::from_le_bytes(header)) + STACK_RESERVE;
    file.seek_write(&(bytes.min(MOST) as u32).to_le_bytes(), field).map(drop)
}
