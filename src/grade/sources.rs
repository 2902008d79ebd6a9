//! Finds the submissions among the paths and commands that were named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use encoding_rs::Encoding;

use super::{Choice, NotGraded, puzzle_names};
use crate::files::{Input, Role, find_sources, role};
use crate::judge::{Language, Neighbours, Submission};

/// A file with one of these is somebody's solution, so a report must say what became of it.
const OTHER_LANGUAGES: &str = "kts swift rb ts mjs cjs php scala dart hs lua pl m mm d ml fs jl zig \
    nim r vb pas f90 clj ex exs erl lisp scm rkt groovy cr py3 pyw";
const ARCHIVES: &str = "zip 7z rar tar tgz gz alz egg";
const DOCUMENTS: &str = "doc docx hwp hwpx odt rtf pages pdf ppt pptx";

/// What a command line says about its programs.
#[derive(Clone, Copy)]
pub(crate) struct NamedPrograms<'a> {
    pub sources: &'a [PathBuf],
    pub commands: &'a [String],
    pub choice: Choice<'a>,
    pub recipes: &'a [Language],
    /// Of the names in a zip.
    pub encoding: Option<&'static Encoding>,
}

#[derive(Default)]
pub(crate) struct Programs {
    pub submissions: Vec<Submission>,
    pub not_graded: Vec<NotGraded>,
    /// Every file among the sources that is in no known language, a solution or not.
    pub unknown: Vec<String>,
    /// The sources that were not chosen.
    pub left_out: Vec<Input>,
    /// The names of the sources, chosen or not, that say that they are for this puzzle.
    pub for_this_puzzle: HashSet<String>,
    documents: Vec<Input>,
}

impl Programs {
    /// A shell turns `-s subs/*` into one `-s` and many tests, so sources are taken back from them.
    pub fn find(named: NamedPrograms, tests: &mut Vec<PathBuf>) -> anyhow::Result<Self> {
        let mut found = Self::default();
        let is_source =
            |path: &mut PathBuf| !path.is_dir() && Language::of(path, named.recipes).is_some();
        let strays: Vec<PathBuf> = tests.extract_if(.., is_source).collect();
        let is_other = |path: &Path| {
            !path.is_dir() && (role(path) == Role::Other || is_among(OTHER_LANGUAGES, path))
        };
        if let Some(stray) = strays.first() {
            if named.sources.is_empty() {
                bail!("{0} is a program, not a test: to grade it, type -s {0}", stray.display());
            }
            for path in tests.extract_if(.., |path| is_other(path)) {
                found.add_unknown(&Input::named(&path), &path, named.choice);
            }
        }
        for path in named.sources.iter().chain(&strays) {
            match find_sources(path, named.encoding) {
                Some(Ok(files)) => found.add_folder(path, files, named)?,
                Some(Err(cause)) => bail!("{}: cannot read: {cause}", path.display()),
                // A list of changed files has all kinds, and so has `-s class/*`.
                None if (named.choice.this_problem || (!strays.is_empty() && is_other(path)))
                    && path.is_file()
                    && Language::of(path, named.recipes).is_none() =>
                {
                    found.add_unknown(&Input::named(path), path, named.choice);
                }
                None => {
                    let submission = Submission::source(path, named.recipes)?;
                    found.add(submission, Input::named(path), path, named.choice);
                }
            }
        }
        found.drop_companions();
        found.list_lone_documents();
        if found.submissions.is_empty() && named.choice.is_made() && !named.choice.this_problem {
            bail!(
                "--include and --exclude leave no source: a glob must match the whole path within \
                 the folder given to -s, as \"*19236*\" does; --this-problem needs no glob"
            );
        }
        for command in named.commands {
            found.submissions.push(Submission::command(command)?);
        }
        Ok(found)
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        files: Vec<Input>,
        named: NamedPrograms,
    ) -> anyhow::Result<()> {
        let has_source = files.iter().any(|file| Language::of(&file.path, named.recipes).is_some());
        if !has_source && !named.choice.this_problem {
            let known = Language::names();
            bail!(
                "{}: no {known} source in it: for another language, give --recipe",
                folder.display()
            );
        }
        let neighbours = Neighbours::among(&files);
        for file in files {
            let inside = file.path.strip_prefix(folder).unwrap_or(&file.path);
            match Language::of(&file.path, named.recipes) {
                Some(language) => {
                    let submission = Submission::found(file.clone(), language, &neighbours);
                    self.add(submission, file.clone(), inside, named.choice);
                }
                None => self.add_unknown(&file, inside, named.choice),
            }
        }
        Ok(())
    }

    fn add(&mut self, submission: Submission, file: Input, inside: &Path, choice: Choice) {
        let names_puzzle = puzzle_names::is_in_path_or_text(&file);
        if names_puzzle {
            self.for_this_puzzle.insert(file.name());
        }
        if choice.takes(inside, names_puzzle) {
            self.submissions.push(submission);
        } else {
            self.left_out.push(file);
        }
    }

    /// A file that is part of a submission is no submission of its own, and is not left out.
    fn drop_companions(&mut self) {
        let parts =
            self.submissions.iter().flat_map(|submission| submission.paths().into_iter().skip(1));
        let parts: HashSet<PathBuf> = parts.map(Path::to_owned).collect();
        self.submissions.retain(|submission| !parts.contains(submission.paths()[0]));
        self.left_out.retain(|file| !parts.contains(&file.path));
        self.unknown.retain(|name| !parts.contains(Path::new(name)));
    }

    /// A document may be all that a member handed in, unless a source has its name, or it shares a
    /// member's own folder with one source.
    fn list_lone_documents(&mut self) {
        let sources: Vec<&Path> = self.submissions.iter().map(|source| source.paths()[0]).collect();
        for document in &self.documents {
            let folder = document.path.parent().unwrap_or(&document.path);
            let mut all =
                sources.iter().copied().chain(self.documents.iter().map(|other| &*other.path));
            let is_in_own_folder = all.any(|path| !path.starts_with(folder))
                && sources.iter().filter(|source| source.starts_with(folder)).count() == 1;
            let stem = document.path.with_extension("");
            if !is_in_own_folder && sources.iter().all(|source| source.with_extension("") != stem) {
                let reason = "a document, not a source: save its code as a source file".into();
                self.not_graded.push(NotGraded { name: document.name(), reason, is_error: false });
            }
        }
    }

    fn add_unknown(&mut self, file: &Input, inside: &Path, choice: Choice) {
        let mut list = |reason: String, is_error: bool| {
            self.not_graded.push(NotGraded { name: file.name(), reason, is_error });
        };
        // What a folder holds cannot be matched against a glob until the folder is read.
        if let Some(cause) = file.cause_if_unlisted().filter(|_| file.path.is_dir()) {
            list(format!("cannot read: {cause}"), true);
            return;
        }
        let is_program = is_among(OTHER_LANGUAGES, &file.path);
        let names_puzzle = if is_program {
            puzzle_names::is_in_path_or_text(file)
        } else {
            puzzle_names::is_in_path(file)
        };
        if !choice.takes(inside, names_puzzle)
            || (matches!(file.role, Role::Test | Role::Answer) && !is_program)
        {
            return;
        }
        if is_among(ARCHIVES, &file.path) {
            list("an archive among the sources: unpack it".into(), false);
            return;
        }
        if is_among(DOCUMENTS, &file.path) {
            self.documents.push(file.clone());
            return;
        }
        // Such as a solution that was saved as `kim.txt`, or with no extension.
        let is_misnamed = || {
            file.role == Role::Data
                && (names_puzzle || looks_like_code(file))
                && !file.holds_boards()
        };
        if is_program || is_misnamed() {
            list("not in a known language: give --recipe, or run it with -c".into(), false);
        }
        if !choice.this_problem {
            self.unknown.push(file.name());
        }
    }
}

fn looks_like_code(file: &Input) -> bool {
    let bytes = puzzle_names::start_of(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let calls = ["main(", "print(", "console.log("];
    !text.contains('\0') && calls.iter().any(|call| text.contains(call))
}

fn is_among(extensions: &str, path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions.split(' ').any(|known| extension.eq_ignore_ascii_case(known))
}
