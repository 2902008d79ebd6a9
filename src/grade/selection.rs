//! Which sources are graded, as `--include`, `--exclude` and `--this-problem` say.

use std::path::Path;

use globset::{Glob, GlobMatcher};
use unicode_normalization::UnicodeNormalization;

/// A glob in which `*` also crosses folders.
#[derive(Clone, Debug)]
pub(crate) struct PathGlob(GlobMatcher);

impl PathGlob {
    pub fn new(glob: &str) -> Result<Self, globset::Error> {
        Ok(Self(Glob::new(&as_typed(glob))?.compile_matcher()))
    }
}

/// A Mac stores Hangul as its parts, and BaekjoonHub writes U+2005 for a space. Nobody types those.
fn as_typed(name: &str) -> String {
    name.nfc().map(|letter| if letter.is_whitespace() { ' ' } else { letter }).collect()
}

#[derive(Clone, Copy)]
pub(crate) struct Selection<'a> {
    pub include: &'a [PathGlob],
    pub exclude: &'a [PathGlob],
    pub this_problem: bool,
}

impl Selection<'_> {
    pub fn is_made(self) -> bool {
        self.this_problem || !self.include.is_empty() || !self.exclude.is_empty()
    }

    /// Whether the globs allow a file's path within the folder or the zip that was named.
    pub(super) fn allows(self, inside: &Path) -> bool {
        let path = as_typed(&inside.to_string_lossy());
        let matches = |patterns: &[PathGlob]| patterns.iter().any(|glob| glob.0.is_match(&path));
        (self.include.is_empty() || matches(self.include)) && !matches(self.exclude)
    }
}
