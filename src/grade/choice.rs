//! Which sources are for this problem: as `--include` and `--exclude` say, or as names suggest.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use globset::{Glob, GlobMatcher};
use unicode_normalization::UnicodeNormalization;

use super::{Graded, Roster};

/// What people put in a path for this problem: Baekjoon's number and title, then CodeTree's.
const MARKS: [&str; 4] = ["19236", "청소년", "술래잡기", "odd-chess"];

/// One program that fails every test is just wrong. So many look like other problems.
const MANY: usize = 2;

/// A glob in which `*` also crosses folders.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(GlobMatcher);

impl Pattern {
    pub fn new(glob: &str) -> Result<Self, globset::Error> {
        Ok(Self(Glob::new(&glob.nfc().collect::<String>())?.compile_matcher()))
    }
}

/// A source's path within the folder or the zip that was named, with Hangul composed as it is typed.
pub(super) struct Place(String);

impl Place {
    pub fn new(inside: &Path) -> Self {
        Self(inside.to_string_lossy().nfc().collect())
    }

    /// What in it says that it is for this problem.
    pub fn mark(&self) -> Option<&'static str> {
        MARKS.into_iter().find(|mark| self.0.contains(mark))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub include: &'a [Pattern],
    pub exclude: &'a [Pattern],
}

impl Choice<'_> {
    pub(super) fn is_made(self) -> bool {
        !self.include.is_empty() || !self.exclude.is_empty()
    }

    pub(super) fn takes(self, Place(path): &Place) -> bool {
        let matches = |patterns: &[Pattern]| patterns.iter().any(|glob| glob.0.is_match(path));
        (self.include.is_empty() || matches(self.include)) && !matches(self.exclude)
    }
}

/// The mark of each submission that is named for this problem, by its name.
#[derive(Default)]
pub(crate) struct Marks(pub(super) HashMap<String, &'static str>);

impl Marks {
    /// The `--include` that would help, if many submissions seem to be for other problems.
    pub fn advice(&self, roster: &Roster) -> Option<String> {
        let unmarked = roster.iter().filter(|graded| !self.0.contains_key(&graded.name));
        let (failing, passing): (Vec<&Graded>, Vec<&Graded>) =
            unmarked.partition(|graded| graded.passed() == 0);
        if failing.len() < MANY || self.0.is_empty() {
            return None;
        }
        let marks: BTreeSet<&str> = self.0.values().copied().collect();
        let flags: String = marks.iter().map(|mark| format!(" --include \"*{mark}*\"")).collect();
        let caution = passing.first().map_or(String::new(), |first| {
            let count = passing.len();
            format!(" (that also leaves out {count} that passed tests, such as {})", first.name)
        });
        Some(format!(
            "{} submissions passed no test, and may be for other problems. To grade only what is \
             named for this one, add{flags}{caution}",
            failing.len()
        ))
    }
}
