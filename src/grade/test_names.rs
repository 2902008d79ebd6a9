//! From a test's name, as reports print it, back to its board.

use std::path::{Path, PathBuf};

use anyhow::bail;
use rayon::ThreadPool;

use super::{Checks, Grading};
use crate::board::Board;
use crate::files::find_tests;
use crate::read::ReadOptions;

/// Such as `suite#150`, `week3.csv#bob` or `tests.zip/1.in`.
pub(crate) struct TestName {
    name: String,
    /// The file that holds it. The built-in suite has none.
    pub file: Option<PathBuf>,
}

impl TestName {
    /// `None` if `path` is a file itself, or is in none.
    pub fn parse(path: &Path) -> Option<Self> {
        let name = path.to_str().filter(|_| !path.exists())?;
        let mut starts = name.match_indices(['#', '/', '\\']).map(|(at, _)| Path::new(&name[..at]));
        let file = starts.rfind(|start| start.is_file()).map(PathBuf::from);
        if file.is_none() && !name.starts_with("suite#") {
            return None;
        }
        Some(Self { name: name.into(), file })
    }

    pub fn board(&self, pool: &ThreadPool, read: ReadOptions) -> anyhow::Result<Board> {
        let mut files = None;
        if let Some(file) = &self.file {
            files = Some(find_tests(std::slice::from_ref(file), read.encoding)?);
        }
        let checks = Checks { read, strict: false, strength: false, for_submissions: true };
        let checked = Grading::of_tests(pool, files, checks, &()).checked;
        let name = &self.name;
        let boards: Vec<Board> =
            checked.tests.iter().filter(|test| test.name == *name).map(|test| test.board).collect();
        match (&boards[..], checked.tests.last()) {
            ([board], _) => Ok(*board),
            ([], Some(last)) => {
                bail!("{name}: no legal board has this name; the last is {}", last.name)
            }
            ([], None) => bail!("{name}: its file holds no legal board"),
            _ => bail!("{name}: several boards have this name: give the file, and --board N"),
        }
    }
}
