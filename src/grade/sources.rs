//! Puts every file under `-s` in one of three places: graded, not graded, or left out.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::{NotGraded, Selection, handed_in, puzzle_names};
use crate::files::{Input, zip_members};
use crate::judge::{Language, Submission};

/// It could lead to a private file, which a report would quote, or to somebody else's solution.
const LINK: &str = "a link, which is never followed: use the file or the folder itself";

/// Why a file must not or cannot be opened.
type Obstacle = String;
type Files = Vec<(Input, Option<Obstacle>)>;

/// What a command line says about its sources.
#[derive(Clone, Copy)]
pub(crate) struct NamedSources<'a> {
    pub paths: &'a [PathBuf],
    pub selection: Selection<'a>,
    pub recipes: &'a [Language],
    /// Of the names in a zip.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Default)]
pub(crate) struct Programs {
    pub submissions: Vec<Submission>,
    pub not_graded: Vec<NotGraded>,
    pub left_out: Vec<Input>,
    /// The names of the sources, chosen or not, whose path or text names this puzzle.
    pub for_this_puzzle: HashSet<String>,
    /// The names of those that `--this-problem` took for their text alone.
    pub chosen_by_text: HashSet<String>,
}

impl Programs {
    pub fn find(named: NamedSources) -> anyhow::Result<Self> {
        let mut found = Self::default();
        // Anything else may be a shell's or git's list of what other people handed in.
        let is_typed = named.paths.len() == 1 && !named.selection.this_problem;
        for path in named.paths {
            path.symlink_metadata().with_context(|| format!("{}: cannot read", path.display()))?;
            let is_link = !is_typed && leads_through_link(path, named.paths);
            match if is_link { Some(Err(LINK.into())) } else { contents(path, named.encoding) } {
                Some(Ok(files)) => {
                    for (file, obstacle) in files {
                        let inside = file.path.strip_prefix(path).unwrap_or(&file.path).to_owned();
                        if handed_in::is_hidden(&inside) {
                            found.left_out.push(file);
                        } else {
                            found.add(file, &inside, obstacle, named);
                        }
                    }
                }
                Some(Err(obstacle)) => found.add(Input::named(path), path, Some(obstacle), named),
                None if is_typed && !named.selection.is_made() => {
                    found.submissions.push(Submission::source(path, named.recipes)?);
                }
                None => found.add(Input::named(path), path, None, named),
            }
        }
        let is_empty = found.submissions.is_empty() && found.not_graded.is_empty();
        if let Some(path) =
            named.paths.first().filter(|_| is_empty && !named.selection.this_problem)
        {
            ensure!(
                !named.selection.is_made(),
                "--include and --exclude leave no source: a glob must match the whole path within \
                 the folder given to -s, as \"*19236*\" does; --this-problem needs no glob"
            );
            let (path, known) = (path.display(), Language::names());
            anyhow::bail!("{path}: no {known} source in it: for another language, give --recipe");
        }
        Ok(found)
    }

    /// `inside` is its path within what was named.
    fn add(&mut self, file: Input, inside: &Path, obstacle: Option<Obstacle>, named: NamedSources) {
        let NamedSources { mut selection, recipes, .. } = named;
        let text = match obstacle {
            None if handed_in::is_archive(inside) => Err("an archive: unpack it".into()),
            None => handed_in::typed_text(&file).map_err(|cause| format!("cannot read: {cause}")),
            Some(obstacle) => Err(obstacle),
        };
        // What an unread folder holds may match `--include`, though its own name does not.
        if text.is_err() && file.path.is_dir() {
            selection.include = &[];
        }
        let is_allowed = selection.allows(inside) && !handed_in::is_in_build_folder(inside);
        let text = match text {
            Ok(text) => text,
            Err(reason) if is_allowed => return self.refuse(&file, &reason),
            Err(_) => return self.left_out.push(file),
        };
        let language = Language::of(&file.path, recipes);
        let reason = handed_in::why_not_graded(&file.path, &text);
        if language.is_none() && reason.is_none() {
            return self.left_out.push(file);
        }
        let is_in_path = puzzle_names::is_in(&file.name());
        let is_in_text = !is_in_path && puzzle_names::is_in(&text);
        if (is_in_path || is_in_text) && !handed_in::is_in_build_folder(inside) {
            self.for_this_puzzle.insert(file.name());
        }
        let is_ours = is_in_path || (is_in_text && !puzzle_names::has_problem_number(inside));
        if !is_allowed || (selection.this_problem && !is_ours) {
            return self.left_out.push(file);
        }
        if selection.this_problem && is_in_text {
            self.chosen_by_text.insert(file.name());
        }
        match language {
            Some(language) => self.submissions.push(Submission::Source { file, language }),
            None => self.refuse(&file, reason.unwrap_or_default()),
        }
    }

    fn refuse(&mut self, file: &Input, reason: &str) {
        let reason = format!("{reason}. If it is no solution, leave it out with --exclude");
        self.not_graded.push(NotGraded { name: file.name(), reason });
    }
}

/// The files of a folder or a zip. `None` for any other path.
fn contents(path: &Path, encoding: Option<&'static Encoding>) -> Option<Result<Files, Obstacle>> {
    let unreadable = |cause: &io::Error| format!("cannot read: {cause}");
    if !path.is_dir() {
        let members = zip_members(path, encoding)?.map_err(|cause| unreadable(&cause));
        return Some(members.map(|all| all.into_iter().map(|file| (file, None)).collect()));
    }
    let entries = WalkDir::new(path)
        .min_depth(1)
        .sort_by(|a, b| alphanumeric_sort::compare_os_str(a.file_name(), b.file_name()))
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git");
    let files = entries.filter_map(|entry| {
        let (path, obstacle) = match &entry {
            Ok(entry) if entry.file_type().is_dir() => return None,
            Ok(entry) if entry.file_type().is_file() => (entry.path(), None),
            Ok(entry) if entry.path_is_symlink() => (entry.path(), Some(LINK.into())),
            Ok(entry) => (entry.path(), Some("a pipe, a socket or a device".into())),
            Err(error) => (error.path().unwrap_or(path), error.io_error().map(unreadable)),
        };
        Some((Input::named(path), obstacle))
    });
    Some(Ok(files.collect()))
}

/// Whether a path is a link, or passes one that a shell's `class/*/a.py` could have found. The
/// folders that `all` share are the user's own, and so are those at the top, such as a Mac's `/tmp`.
fn leads_through_link(path: &Path, all: &[PathBuf]) -> bool {
    let is_users = |folder: &Path| {
        all.iter().all(|other| other.starts_with(folder)) || folder.parent() == Some(Path::new("/"))
    };
    // With a slash at its end, a link would pass for its folder.
    let path = path.components().as_path();
    path.is_symlink()
        || path.ancestors().skip(1).any(|above| above.is_symlink() && !is_users(above))
}
