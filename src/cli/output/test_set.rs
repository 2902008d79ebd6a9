//! `--dir`: a whole set of tests, in a folder or a zip.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::claim::{Claim, DRAFTS};
use super::test_files::files_of_test;
use super::{Force, NewFiles, format_for};
use crate::board::Board;
use crate::cli::interrupt;
use crate::files::{Role, is_gzip, role};
use crate::report::counted;
use crate::write::one_line;

/// In one folder. Their names are held in memory until the last is drafted.
pub(in crate::cli) const MOST_TESTS: u64 = 1_000_000;

/// The most that can be read back.
const MOST_TESTS_IN_ZIP: usize = 100_000;

#[derive(Args)]
pub(in crate::cli) struct DirFlags {
    /// Write N.in and N.out for each board, as the judge has them, in this folder or zip
    #[arg(long, conflicts_with = "output")]
    pub dir: Option<PathBuf>,
    /// With --dir, how answer files end: `ans` for DOMjudge and Kattis
    #[arg(long, value_name = "EXT", default_value = "out", requires = "dir", value_parser = answer_extension)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    answer_extension: String,
}

impl DirFlags {
    pub fn set<'a>(&'a self, place: &'a Path, force: Force) -> TestSet<'a> {
        TestSet { place, answer_extension: &self.answer_extension, force }
    }
}

fn answer_extension(text: &str) -> Result<String, &'static str> {
    let extension = text.strip_prefix('.').unwrap_or(text);
    let name = PathBuf::from(format!("1.{extension}"));
    let is_word = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
    let promises_format = is_gzip(&name) || format_for::<()>(Some(&name), None, &[]).is_err();
    if !is_word || promises_format || matches!(role(&name), Role::Test | Role::Other) {
        return Err("give an extension that answers have, such as out, ans or a");
    }
    Ok(extension.to_owned())
}

/// What the tests are called.
pub(in crate::cli) enum Numbering {
    /// Numbers, which replace the place's other tests. Lower ones belong to another piece of the
    /// same run, and stay.
    From(u64),
    /// These join the place's other tests.
    Named(Vec<String>),
}

#[derive(Clone, Copy)]
pub(in crate::cli) struct TestSet<'a> {
    /// A folder or a zip.
    pub place: &'a Path,
    answer_extension: &'a str,
    force: Force,
}

impl TestSet<'_> {
    /// Makes these boards its tests, and gives a sentence that says so.
    pub fn write(self, boards: &[Board], names: Numbering) -> anyhow::Result<String> {
        let Self { place, answer_extension, force } = self;
        let name = |at: usize| match &names {
            Numbering::From(first) => (first + at as u64).to_string(),
            Numbering::Named(names) => names[at].clone(),
        };
        let tests = boards.iter().enumerate();
        let files = tests.flat_map(|(at, board)| files_of_test(&name(at), board, answer_extension));
        if !place.is_dir() && format_for(Some(place), None, &[("zip", ())])?.is_some() {
            ensure!(!is_gzip(place), "{}: a zip is compressed already: drop .gz", place.display());
            ensure!(
                boards.len() <= MOST_TESTS_IN_ZIP,
                "a zip takes at most 100,000 tests: use a folder"
            );
            write_zip(place, &Vec::from_iter(files), force)?;
        } else {
            write_folder(self, files, &names)?;
        }
        Ok(format!(
            "Wrote {} in {}",
            counted(boards.len(), "test"),
            one_line(&place.to_string_lossy())
        ))
    }
}

fn write_folder(
    TestSet { place, answer_extension, force }: TestSet,
    files: impl Iterator<Item = (String, String)>,
    names: &Numbering,
) -> anyhow::Result<()> {
    let replaces_from = match *names {
        Numbering::From(first) => first,
        Numbering::Named(_) => u64::MAX,
    };
    let mut claim = Claim::of(place, replaces_from)?;
    let mut new_files = NewFiles::new(force);
    new_files.draft_folder = Some(place.join(DRAFTS));
    let mut written = HashSet::new();
    for (name, text) in files {
        new_files.add(&place.join(&name), text.as_bytes())?;
        written.insert(name);
    }
    let mut left_over = Vec::new();
    if let Numbering::From(first) = *names {
        for (name, number) in other_tests(place, &written, answer_extension)? {
            match number {
                Some(number) if (1..first).contains(&number) => continue,
                Some(_) => left_over.push(place.join(&name)),
                None if new_files.drafts.is_empty() => continue,
                None => {}
            }
            let reason = format!("holds other tests, such as {name}");
            force.permit(place, &reason, "replace all the numbered ones")?;
        }
    }
    interrupt::commit(|| {
        claim.is_set_broken = true;
        new_files.rename_drafts()?;
        for path in left_over {
            fs::remove_file(&path).with_context(|| format!("{}: cannot remove", path.display()))?;
        }
        claim.is_set_broken = claim.stays_broken;
        Ok(())
    })
}

/// The files of a folder that are named as tests or answers, but for those being `written`. Each
/// has its number if it is plainly a numbered test's: `7.in`, or an answer such as `7.ans` beside it.
fn other_tests(
    folder: &Path,
    written: &HashSet<String>,
    answer_extension: &str,
) -> io::Result<Vec<(String, Option<u64>)>> {
    let mut others = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let (stem, extension) = name.split_once('.').unwrap_or((&name, ""));
        let is_test = extension == answer_extension
            || matches!(role(Path::new(&name)), Role::Test | Role::Answer);
        if !is_test || stem.is_empty() || written.contains(&name) {
            continue;
        }
        let input = format!("{stem}.in");
        let is_numbered = stem.bytes().all(|byte| byte.is_ascii_digit())
            && !extension.contains('.')
            && folder.join(&name).is_file()
            && (written.contains(&input) || folder.join(input).is_file());
        let number = stem.parse().ok().filter(|_| is_numbered);
        others.push((name, number));
    }
    others.sort();
    Ok(others)
}

fn write_zip(path: &Path, files: &[(String, String)], force: Force) -> anyhow::Result<()> {
    if is_zip_of(path, files) {
        return Ok(());
    }
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        // These options have a fixed date, so the same tests always make the same zip.
        archive.start_file(name, SimpleFileOptions::DEFAULT)?;
        archive.write_all(text.as_bytes())?;
    }
    let is_new = path.symlink_metadata().is_err();
    let mut new_files = NewFiles::new(force);
    new_files.add(path, archive.finish()?.get_ref())?;
    if is_new && let Some((draft, _)) = new_files.drafts.pop() {
        // Of two runs that both found the name free, only one may take it.
        let taken = interrupt::commit(|| draft.persist_noclobber(path).map_err(io::Error::from));
        return taken.with_context(|| format!("{}: cannot write", path.display()));
    }
    new_files.publish()
}

/// Whether a zip holds just these files already, however they were compressed.
fn is_zip_of(path: &Path, files: &[(String, String)]) -> bool {
    let Some(Ok(Ok(mut zip))) = path.is_file().then(|| File::open(path).map(ZipArchive::new))
    else {
        return false;
    };
    zip.len() == files.len()
        && files.iter().all(|(name, text)| {
            zip.by_name(name).is_ok_and(|member| {
                member.size() == text.len() as u64
                    && io::read_to_string(member).is_ok_and(|old| old == *text)
            })
        })
}
