//! Tests as `.in` and `.out` files, in a folder or a zip. All are drafted before any appears.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};
use tempfile::TempPath;

use super::{Force, draft, format_for};
use crate::board::Board;
use crate::cli::interrupt;
use crate::files::{Role, is_gzip, role};
use crate::solver::solve;
use crate::write::judge_input;

/// In one folder. Their names are held in memory until the last is drafted.
pub(in crate::cli) const MOST_TESTS: u64 = 1_000_000;

/// The most that can be read back.
const MOST_TESTS_IN_ZIP: usize = 100_000;

/// Small files that appear together, each of them whole, or not at all.
pub(in crate::cli) struct NewFiles {
    force: Force,
    drafts: Vec<(TempPath, PathBuf)>,
    /// Old tests, which go when the new ones appear.
    left_over: Vec<PathBuf>,
}

impl NewFiles {
    pub fn new(force: Force) -> Self {
        Self { force, drafts: Vec::new(), left_over: Vec::new() }
    }

    /// A file that has these bytes already is left alone. A link is replaced, never followed.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
        if let Ok(old) = path.symlink_metadata() {
            if path.is_file() && fs::read(path).is_ok_and(|old| old == bytes) {
                return Ok(());
            }
            ensure!(!old.is_dir(), "{} is a folder: write elsewhere", path.display());
            if !old.is_file() || old.len() > 0 {
                self.force.permit(path, "is there already, and differs", "replace it")?;
            }
        }
        let write = || {
            let folder = path.parent().unwrap_or(path);
            fs::create_dir_all(folder)?;
            let mut file = draft::in_folder(folder)?;
            file.as_file_mut().write_all(bytes).map(|()| file.into_temp_path())
        };
        let draft = write().with_context(|| format!("{}: cannot write", path.display()))?;
        self.drafts.push((draft, path.to_owned()));
        Ok(())
    }

    /// Adds `NAME.in` and `NAME.out` to a folder.
    pub fn add_test(&mut self, folder: &Path, name: &str, board: &Board) -> anyhow::Result<()> {
        for (name, text) in files_of_test(name, board) {
            self.add(&folder.join(name), text.as_bytes())?;
        }
        Ok(())
    }

    /// Adds named tests to a folder, or makes a zip of them.
    pub fn add_tests(&mut self, place: &Path, tests: &[(String, Board)]) -> anyhow::Result<()> {
        if !place.is_dir() && format_for(Some(place), None, &[("zip", ())])?.is_some() {
            ensure!(!is_gzip(place), "{}: a zip is compressed already: drop .gz", place.display());
            return self.add(place, &zip(tests)?);
        }
        for (name, board) in tests {
            self.add_test(place, name, board)?;
        }
        Ok(())
    }

    pub fn publish(self) -> anyhow::Result<()> {
        interrupt::commit(|| {
            for (draft, path) in self.drafts {
                let name = path.display();
                draft.persist(&path).with_context(|| format!("{name}: cannot write"))?;
            }
            for path in self.left_over {
                let name = path.display();
                fs::remove_file(&path).with_context(|| format!("{name}: cannot remove"))?;
            }
            Ok(())
        })
    }
}

/// The name and the text of each file of one test.
fn files_of_test(name: &str, board: &Board) -> [(String, String); 2] {
    let answer = format!("{}\n", solve(board));
    [(format!("{name}.in"), judge_input(board)), (format!("{name}.out"), answer)]
}

/// Makes these boards the tests of a folder or a zip, numbered from `first`. Lower numbers belong
/// to another piece of the same run, and stay.
pub(in crate::cli) fn write_numbered(
    place: &Path,
    first: u64,
    boards: Vec<Board>,
    force: Force,
) -> anyhow::Result<()> {
    let numbers = (first..=u64::MAX).map(|number| number.to_string());
    let tests: Vec<(String, Board)> = numbers.zip(boards).collect();
    let mut files = NewFiles::new(force);
    files.add_tests(place, &tests)?;
    let names: HashSet<&str> = tests.iter().map(|(name, _)| name.as_str()).collect();
    for entry in place.read_dir().into_iter().flatten() {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let (stem, ending) = name.split_once('.').unwrap_or((&name, ""));
        let is_ours = names.contains(stem) && matches!(ending, "in" | "out");
        // A hidden file, such as one of the drafts, is never read as a test.
        let is_hidden = stem.is_empty();
        if is_ours || is_hidden || !matches!(role(Path::new(&name)), Role::Test | Role::Answer) {
            continue;
        }
        match stem.parse::<u64>() {
            Ok(number) if (1..first).contains(&number) => continue,
            Ok(_) => files.left_over.push(place.join(&name)),
            Err(_) if files.drafts.is_empty() => continue,
            Err(_) => {}
        }
        let reason = format!("holds other tests, such as {name}");
        force.permit(place, &reason, "replace all the numbered ones")?;
    }
    files.publish()
}

fn zip(tests: &[(String, Board)]) -> anyhow::Result<Vec<u8>> {
    ensure!(tests.len() <= MOST_TESTS_IN_ZIP, "a zip takes at most 100,000 tests: use a folder");
    // With a fixed date, the same tests always make the same zip.
    let date = UtcDateTime::from_components(2000, 1, 1, 0, 0, 0, 0).expect("it is a date");
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (name, text) in tests.iter().flat_map(|(name, board)| files_of_test(name, board)) {
        let file = archive.new_file(name.as_str()).last_modified(date).unix_permissions(0o100_644);
        let (mut entry, config) = file.compression_method(CompressionMethod::DEFLATE).start()?;
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(text.as_bytes())?;
        let (encoder, descriptor) = writer.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
    }
    Ok(archive.finish()?)
}
