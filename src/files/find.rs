//! Finds the files of boards that some paths name, each with its answer files.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};
use encoding_rs::Encoding;
use walkdir::{DirEntry, WalkDir};

use super::input::{Origin, Provenance};
use super::names::{is_hidden, is_housekeeping, is_side_of_tests};
use super::{Input, Role, TestFile, role, zip_members};

/// The file that stands in a folder for as long as `--dir` is writing there.
pub(crate) const UNFINISHED: &str = ".teenshark-unfinished";

/// For `solve`, which reads no answers. A path that cannot be read is an error in its place.
pub(crate) fn find_boards(paths: &[PathBuf], encoding: Option<&'static Encoding>) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in paths {
        match files_in(path, encoding) {
            Ok(None) => inputs.push(Input::named(path)),
            Err(cause) => inputs.push(Input::new(path.clone(), Origin::Sealed(cause.to_string()))),
            Ok(Some(files)) => {
                for TestFile { boards, answers } in TestFile::pair(files, Vec::new()) {
                    inputs.push(boards);
                    let left_out = |file: Input| file.left_out("it is named as an answer");
                    inputs.extend(answers.into_iter().filter_map(left_out));
                }
            }
        }
    }
    inputs
}

pub(crate) fn find_tests(
    paths: &[PathBuf],
    encoding: Option<&'static Encoding>,
) -> anyhow::Result<Vec<TestFile>> {
    let mut files = Vec::new();
    let mut neighbours = Vec::new();
    let mut listed = HashSet::new();
    for path in paths {
        let unreadable = || format!("{}: cannot read", path.display());
        if let Some(found) = files_in(path, encoding).with_context(unreadable)? {
            ensure!(
                found.iter().any(|file| role(&file.path) != Role::Other || file.holds_boards()),
                "{}: no test files in it (to grade the programs in a folder, put -s before it)",
                path.display()
            );
            files.extend(found);
            continue;
        }
        if path != "-" {
            path.metadata().with_context(unreadable)?;
            if listed.insert(folder_of(path)) {
                neighbours.extend(files_directly_in(folder_of(path)));
            }
        }
        files.push(Input::named(path));
    }
    Ok(TestFile::pair(files, neighbours))
}

/// The files of boards whose answers this file is, beside it or in the folder beside its own.
pub(crate) fn tests_answered_by(answers: &Path) -> Vec<PathBuf> {
    let answers = std::path::absolute(answers).unwrap_or_else(|_| answers.to_owned());
    let folder = folder_of(&answers);
    let mut folders = vec![folder.to_owned()];
    if is_side_of_tests(folder) {
        folders = paths_in(folder_of(folder)).filter(|other| is_side_of_tests(other)).collect();
    }
    let files = folders.iter().flat_map(|folder| files_directly_in(folder)).collect();
    let is_answered = |test: &TestFile| {
        test.answers.iter().any(|file| file.path == answers)
            && (role(&test.boards.path) == Role::Test || test.boards.holds_boards())
    };
    let tests = TestFile::pair(files, Vec::new()).into_iter();
    tests.filter(is_answered).map(|test| test.boards.path).collect()
}

/// The files of a folder or a zip. `None` for any other path.
fn files_in(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Option<Vec<Input>>> {
    let files = if path.is_dir() { Some(walk(path)) } else { zip_members(path, encoding) };
    let Some(files) = files.transpose()? else {
        return if path == "-" {
            Ok(None)
        } else {
            refuse_unfinished(folder_of(path)).map(|()| None)
        };
    };
    let sift = |mut file: Input| {
        if file.path.strip_prefix(path).is_ok_and(|inside| inside.iter().any(is_hidden)) {
            return file.left_out("it is hidden");
        }
        file.provenance = Provenance::Found;
        Some(file)
    };
    Ok(Some(files.into_iter().filter_map(sift).collect()))
}

fn refuse_unfinished(folder: &Path) -> io::Result<()> {
    if !folder.join(UNFINISHED).exists() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "the tests in {} are still being written, or their writing was killed: run that command \
         again",
        if folder == "" { Path::new(".") } else { folder }.display()
    )))
}

/// Every file under a folder, in natural order. One that cannot be listed is an error in its place,
/// if it is ever opened.
fn walk(folder: &Path) -> io::Result<Vec<Input>> {
    folder.read_dir()?;
    let is_walked = |entry: &DirEntry| entry.depth() == 0 || !is_housekeeping(entry.file_name());
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()));
    let mut files = Vec::new();
    for entry in entries.into_iter().filter_entry(is_walked) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => refuse_unfinished(entry.path())?,
            Ok(entry) if entry.file_type().is_file() => files.push(Input::named(entry.path())),
            // Opening a pipe could wait for ever.
            Ok(entry) => {
                let cause = "it is a pipe, a socket or a device: name it by itself".to_owned();
                files.push(Input::new(entry.into_path(), Origin::Sealed(cause)));
            }
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause =
                    error.io_error().map_or_else(|| error.to_string(), io::Error::to_string);
                files.push(Input::new(path, Origin::Sealed(cause)));
            }
        }
    }
    Ok(files)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.map(|entry| folder.join(entry.file_name()))
}

fn files_directly_in(folder: &Path) -> Vec<Input> {
    let files = paths_in(folder).map(|path| Input::new(path, Origin::File));
    let mut files: Vec<Input> = files.filter(Input::is_on_disk).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}
