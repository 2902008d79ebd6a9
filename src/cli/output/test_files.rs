//! Tests as files, in a folder or a zip. All are drafted before any appears.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::TempPath;

use super::{Force, draft};
use crate::board::Board;
use crate::cli::interrupt;
use crate::solver::solve;
use crate::write::judge_input;

/// Small files that appear together, each of them whole, or not at all.
pub(in crate::cli) struct NewFiles {
    force: Force,
    /// Where the drafts go, if not beside their files.
    pub(super) draft_folder: Option<PathBuf>,
    pub(super) drafts: Vec<(TempPath, PathBuf)>,
}

impl NewFiles {
    pub fn new(force: Force) -> Self {
        Self { force, draft_folder: None, drafts: Vec::new() }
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
            let folder = self.draft_folder.as_deref().or(path.parent()).unwrap_or(path);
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
        for (name, text) in files_of_test(name, board, "out") {
            self.add(&folder.join(name), text.as_bytes())?;
        }
        Ok(())
    }

    pub fn publish(self) -> anyhow::Result<()> {
        interrupt::commit(|| self.rename_drafts())
    }

    pub(super) fn rename_drafts(self) -> anyhow::Result<()> {
        for (draft, path) in self.drafts {
            draft.persist(&path).with_context(|| format!("{}: cannot write", path.display()))?;
        }
        Ok(())
    }
}

/// The name and the text of each file of one test.
pub(super) fn files_of_test(
    name: &str,
    board: &Board,
    answer_extension: &str,
) -> [(String, String); 2] {
    let answer = format!("{}\n", solve(board));
    [(format!("{name}.in"), judge_input(board)), (format!("{name}.{answer_extension}"), answer)]
}
