//! What a file in a folder of tests is, going by its name.

use std::path::{Path, PathBuf};

const TEST_WORDS: [&str; 3] = ["input", "in", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["output", "out", "ans", "answer", "expected", "outputs", "answers"];
const DOCUMENTS: [&str; 4] = ["readme", "license", "makefile", "thumbs"];
const OTHER_EXTENSIONS: [&str; 31] = [
    "md", "pdf", "tex", "html", "xml", "yaml", "yml", "toml", "ini", "desc", "png", "jpg", "svg",
    "c", "cc", "cpp", "cxx", "c++", "h", "hpp", "java", "py", "js", "rs", "go", "kt", "sh",
    "class", "pyc", "o", "exe",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Named as a test's input: `1.in`, `input1.txt`.
    Test,
    /// Named as a test's answer: `1.out`, `output1.txt`.
    Answer,
    /// Any name that may hold boards.
    Data,
    /// A document, a picture or a program.
    Other,
    Hidden,
}

impl Role {
    pub fn holds_boards(self) -> bool {
        matches!(self, Self::Test | Self::Data)
    }
}

/// The role of a path, given from the top of its folder or archive.
pub(crate) fn role(path: &Path) -> Role {
    let parts: Vec<String> =
        path.iter().map(|part| part.to_string_lossy().to_lowercase()).collect();
    if parts.iter().any(|part| part.starts_with('.') || part == "__macosx") {
        return Role::Hidden;
    }
    let [folders @ .., name] = parts.as_slice() else {
        return Role::Other;
    };
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let first = stem.split(['.', '_', '-']).next().unwrap_or(stem);
    if OTHER_EXTENSIONS.contains(&extension) || DOCUMENTS.contains(&first) {
        return Role::Other;
    }
    // What is left of `output_01.txt` or `01.out.txt` without its number. A table that is called
    // `answers.csv` or lies in `out/` may well hold boards.
    let is_plain = matches!(extension, "txt" | "");
    let word = stem.trim_matches(|c: char| !c.is_alphabetic());
    let folder = folders.last().map_or("", String::as_str);
    let is_named = |words: &[&str]| {
        words.contains(&extension)
            || (is_plain && (words.contains(&word) || (word.is_empty() && words.contains(&folder))))
    };
    if is_named(&TEST_WORDS) {
        Role::Test
    } else if is_named(&ANSWER_WORDS) {
        Role::Answer
    } else {
        Role::Data
    }
}

/// What a test's input and its answer have in common: their path without the words for either.
pub(crate) fn pairing_key(path: &Path) -> PathBuf {
    let neutral = |part: &std::ffi::OsStr| -> String {
        let part = part.to_string_lossy();
        let part = part.strip_suffix(".gz").unwrap_or(&part);
        let part = part.strip_suffix(".txt").unwrap_or(part);
        let is_role = |word: &str| {
            TEST_WORDS.iter().chain(&ANSWER_WORDS).any(|known| word.eq_ignore_ascii_case(known))
        };
        let word = part.trim_matches(|c: char| !c.is_alphabetic());
        match part.rsplit_once('.') {
            Some((stem, extension)) if is_role(extension) => stem.to_owned(),
            _ if is_role(word) => part.replacen(word, "*", 1),
            _ => part.to_owned(),
        }
    };
    let mut parts: Vec<&std::ffi::OsStr> = path.iter().collect();
    let last_two = parts.split_off(parts.len().saturating_sub(2));
    parts
        .into_iter()
        .map(PathBuf::from)
        .chain(last_two.into_iter().map(|part| neutral(part).into()))
        .collect()
}
