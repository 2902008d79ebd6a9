//! Which files may be replaced. A command replaces an earlier result, and never the user's own
//! work: a program, a test, or boards that the command does not write itself.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::bail;
use same_file::{Handle, is_same_file};

use super::extension;
use crate::files::{Input, Role, find_tests, role};
use crate::judge::Submission;
use crate::read::{Boards, ReadOptions};

/// How much of a file is read to see what it is.
const GLANCE_BYTES: u64 = 64 << 10;

/// The state of `--force`, which only some commands have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum Force {
    Given,
    NotGiven,
    NotOffered,
}

impl Force {
    pub fn from_flag(is_given: bool) -> Self {
        if is_given { Self::Given } else { Self::NotGiven }
    }

    /// Fails unless the flag was given. `action` is what the flag would do.
    pub(super) fn permit(self, path: &Path, reason: &str, action: &str) -> anyhow::Result<()> {
        let path = path.display();
        match self {
            Self::Given => Ok(()),
            Self::NotGiven => bail!("{path} {reason}: write elsewhere, or add --force to {action}"),
            Self::NotOffered => bail!("{path} {reason}: write elsewhere"),
        }
    }
}

/// What a command is about to write.
#[derive(Clone, Copy)]
pub(in crate::cli) enum Contents<'a> {
    Report,
    Boards,
    /// The records of a file of boards, each with its answer added.
    KeptRecords(ReadOptions),
    /// The answers to the boards at these paths.
    Answers(&'a [PathBuf], ReadOptions),
}

/// A source's files, or each word of a command, since any of them may name a file that it runs.
pub(in crate::cli) fn files_of_program(program: &Submission) -> Vec<PathBuf> {
    match program {
        Submission::Command { words, .. } => words.iter().map(PathBuf::from).collect(),
        source => source.paths().into_iter().map(PathBuf::from).collect(),
    }
}

/// Not even `--force` lets a command write over what it reads.
pub(in crate::cli) fn refuse_input(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<()> {
    for input in inputs {
        if is_same(path, input) || (input == "-" && is_stream(path, Handle::stdin())) {
            bail!("{} is also an input, and would be overwritten: write elsewhere", path.display());
        }
    }
    Ok(())
}

/// Whether a path is the file behind standard input or output.
pub(super) fn is_stream(path: &Path, stream: io::Result<Handle>) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).ok() == Some(stream))
}

/// Only files and folders are compared: opening a pipe to identify it would block.
fn is_same(one: &Path, other: &Path) -> bool {
    let is_stored = |path: &Path| path.is_file() || path.is_dir();
    is_stored(one) && is_stored(other) && is_same_file(one, other).unwrap_or(false)
}

/// Why the file at `path` is the user's own work, if it is.
pub(super) fn own_work(path: &Path, contents: Contents) -> Option<&'static str> {
    if !path.is_file() {
        return None;
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if role(&target) == Role::Other {
        let is_report = matches!(&extension(&target)[..], "html" | "htm" | "xml" | "md");
        return if is_report { None } else { Some("is named as a program or a document") };
    }
    if is_stated_answer(path, contents) {
        return Some("is a test's answer");
    }
    let mut start = Vec::new();
    Input::named(path).open().ok()?.take(GLANCE_BYTES).read_to_end(&mut start).ok();
    let text = String::from_utf8_lossy(&start);
    let options = match contents {
        Contents::Boards => return None,
        // A JSON report of `grade` quotes boards as a file of boards would.
        _ if text.contains("\"faulty_tests\"") => return None,
        Contents::KeptRecords(_) if text.lines().any(ends_with_added_columns) => return None,
        Contents::KeptRecords(options) | Contents::Answers(_, options) => options,
        Contents::Report => ReadOptions::default(),
    };
    if is_mostly_boards(&start, options) || is_mostly_boards(&start, ReadOptions::default()) {
        return Some("holds boards");
    }
    None
}

/// Whether a line ends as `--keep-columns` ends a header, or a good JSON record.
fn ends_with_added_columns(line: &str) -> bool {
    let line = line.replace("teenshark_", "");
    let last_names: Vec<&str> = line.rsplit(|c: char| !c.is_alphanumeric()).take(3).collect();
    matches!(last_names[..], ["error", "answer", _] | ["error", "route", "answer"])
        || line.trim_end_matches(',').ends_with(",\"error\":null}")
}

/// Whether it answers the `.in` beside it, or one of several inputs. `solve 1.in -o 1.out` is the
/// plain way to mend one answer, and a pipe may hold that test too.
fn is_stated_answer(path: &Path, contents: Contents) -> bool {
    if role(path) != Role::Answer {
        return false;
    }
    let test = path.with_extension("in");
    match contents {
        Contents::Answers([only], _) if !only.is_dir() => {
            test.is_file() && only.is_file() && !is_same(only, &test)
        }
        Contents::Answers(tests, _) if !test.is_file() => {
            let files = find_tests(tests, None).unwrap_or_default();
            files.iter().flat_map(|file| &file.answers).any(|answer| is_same(path, &answer.path))
        }
        _ => test.is_file(),
    }
}

/// A report may quote a board, so one board is not enough to tell.
fn is_mostly_boards(start: &[u8], options: ReadOptions) -> bool {
    let records: Vec<_> = Boards::new(start, options).collect();
    let boards = records.iter().filter(|record| record.is_ok()).count();
    boards > 0 && 2 * boards >= records.len()
}
