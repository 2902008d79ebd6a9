//! How an input is to be read.

use encoding_rs::Encoding;

use super::Problem;

/// How boards are laid out in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// 32 numbers a line.
    Lines,
    /// Four rows of eight numbers a board.
    Judge,
    /// A record a board, separated by commas, semicolons or tabs, with or without a header.
    Csv,
    /// JSON objects or arrays: one a line, or in a list.
    Jsonl,
}

/// What to do with a CSV row behind `# `, which could be a comment or a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HashRows {
    Skip,
    Read,
}

/// What the caller needs besides boards. What is not wanted is neither kept nor checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wanted {
    pub ids: bool,
    pub answers: bool,
    /// Where every record stands, so that it can be written back.
    pub rows: bool,
    /// Every byte must be text, since all will be written back as UTF-8.
    pub utf8: bool,
    /// A board with no answer is followed by a fault if text beside it could be one.
    pub unread: bool,
}

impl Wanted {
    pub const ALL: Self =
        Self { ids: true, answers: true, rows: false, utf8: false, unread: false };
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    pub layout: Option<Layout>,
    pub encoding: Option<&'static Encoding>,
    pub id_column: Option<&'static str>,
    /// One column's name, or `FIRST:LAST` for 32 columns.
    pub board_column: Option<&'static str>,
    pub hash_rows: Option<HashRows>,
    pub wanted: Wanted,
}

impl ReadOptions {
    /// These bytes as text, unless they are garbled. A decoder leaves a replacement character for
    /// what it cannot decode.
    #[inline]
    pub(super) fn text_in(self, bytes: &[u8]) -> Option<&str> {
        let text = super::line::utf8(bytes)?;
        let is_garbled = self.encoding.is_some() && text.contains(char::REPLACEMENT_CHARACTER);
        (!is_garbled).then_some(text)
    }

    pub(super) fn garbled(self) -> Problem {
        self.encoding.map_or(Problem::NotUtf8, |encoding| Problem::NotInEncoding(encoding.name()))
    }
}
