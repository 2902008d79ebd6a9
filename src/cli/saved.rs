//! Reads the earlier result that `--against` names.

use std::io::BufReader;
use std::path::Path;

use anyhow::{Context as _, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::DeserializeOwned;

use crate::files::Input;

/// `what` and `command` say what the file should be, and how to make one.
pub(super) fn read_saved<T: DeserializeOwned>(
    path: &Path,
    what: &str,
    command: &str,
) -> anyhow::Result<T> {
    let input = Input::named(path);
    let bytes = input.open().with_context(|| format!("{}: cannot read", input.name()))?;
    // PowerShell's `>` writes UTF-16, or a byte-order mark.
    let text = BufReader::new(DecodeReaderBytesBuilder::new().build(bytes));
    serde_json::from_reader(text).map_err(|error| {
        anyhow!("{}: not a saved {what} ({error}): save one with `{command}`", input.name())
    })
}
