//! What a runtime says as a program dies, in terms that are the same for every language.

/// A runtime's report of the error that ended a program.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Crash {
    /// Its name and its message.
    pub error: String,
    /// The innermost line of the author's own file.
    pub line: Option<u32>,
    pub cause: Cause,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Cause {
    /// The runtime could not get memory. A program that only says so does not count.
    OutOfMemory,
    StackOverflow,
    MissingFile(String),
    /// It used something that this toolchain lacks, and another version may have.
    Unsupported,
    #[default]
    Other,
}

/// The number that follows the first `prefix` that has one, where the prefix starts a name.
pub(super) fn line_after(text: &str, prefix: &str) -> Option<u32> {
    let starts_name = |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    text.match_indices(prefix).filter(|&(at, _)| starts_name(at)).find_map(|(at, _)| {
        text[at + prefix.len()..].split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    })
}

/// The text between `start` and the next `end`.
pub(super) fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// The end of standard error, with each run of stack frames cut to its first three.
pub(super) fn last_words(errors: &str) -> String {
    const MOST_LINES: usize = 10;
    let mut frames = 0;
    let is_worth_showing = |line: &&str| {
        frames = if line.trim_start().starts_with("at ") { frames + 1 } else { 0 };
        frames <= 3
    };
    let lines: Vec<&str> = errors.trim_end().lines().filter(is_worth_showing).collect();
    let last = lines[lines.len().saturating_sub(MOST_LINES)..].iter().map(|line| shortened(line));
    last.collect::<Vec<String>>().join("\n")
}

pub(super) fn shortened(line: &str) -> String {
    const MOST_LETTERS: usize = 300;
    line.char_indices()
        .nth(MOST_LETTERS)
        .map_or(line.to_owned(), |(at, _)| format!("{}…", &line[..at]))
}
