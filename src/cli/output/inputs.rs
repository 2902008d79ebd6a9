//! Not even `--force` lets a command write over what it reads.

use std::io;
use std::path::{Path, PathBuf};

use same_file::{Handle, is_same_file};

pub(in crate::cli) fn refuse_input(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    if inputs.iter().any(|input| is_input(path, input)) {
        anyhow::bail!(
            "{} is also an input, and would be overwritten: write elsewhere",
            path.display()
        );
    }
    Ok(())
}

/// Whether `input`, which may be `-`, leads to the file or folder at `path`.
pub(super) fn is_input(path: &Path, input: &Path) -> bool {
    if input == "-" {
        return is_stream(path, Handle::stdin());
    }
    // Opening a pipe to identify it would block.
    let is_stored = |path: &Path| path.is_file() || path.is_dir();
    is_stored(path) && is_stored(input) && is_same_file(path, input).unwrap_or(false)
}

/// Whether a path is the file behind standard input or output.
pub(super) fn is_stream(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).ok() == Some(stream))
}
