//! A file's extension chooses its format.

use std::path::Path;

use anyhow::bail;

use crate::files::is_gzip;

/// Extensions that promise something other than plain text.
const FORMATS: &str = "csv tsv json jsonl ndjson html htm xml junit md yaml yml toml xls xlsx ods \
    parquet feather pkl npy sqlite db pdf doc docx hwp png jpg svg zip xz bz2 zst 7z tar tgz";

/// In lower case and without `.gz`: that of `a.CSV.gz` is `csv`.
pub(in crate::cli) fn extension(path: &Path) -> String {
    let plain = if is_gzip(path) { &path.with_extension("") } else { path };
    plain.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format to write to `path`: the one that its extension names, else the one that was `asked`
/// for. `formats` are the command's own, by extension. It is an error if the two disagree.
pub(in crate::cli) fn format_for<F: Copy + PartialEq>(
    path: Option<&Path>,
    asked: Option<F>,
    formats: &[(&str, F)],
) -> anyhow::Result<Option<F>> {
    let Some(path) = path else { return Ok(asked) };
    let extension = extension(path);
    let name = path.display();
    match formats.iter().find(|(known, _)| *known == extension) {
        Some(&(_, named)) if asked.is_none_or(|asked| asked == named) => Ok(Some(named)),
        Some(_) => bail!("{name}: .{extension} is not the format that was asked for: change one"),
        None if FORMATS.split(' ').any(|known| known == extension) => {
            let known: Vec<&str> = formats.iter().map(|(known, _)| *known).collect();
            bail!("{name}: this command does not write .{extension}: use .{}", known.join(", ."))
        }
        None => Ok(asked),
    }
}
