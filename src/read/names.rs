//! What people call a board, an answer and an id. The one table serves CSV columns, JSON keys,
//! labels in text and the names of files.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Board,
    Answer,
    Id,
}

/// Where a record has two boards or two ids, the name that comes first here wins.
const BOARD: &[&str] = &["board", "boards", "보드", "판", "input", "inputs", "inp", "in", "입력"];
const ANSWER: &[&str] = &[
    "answer", "answers", "ans", "expected", "expect", "output", "outputs", "out", "정답", "답",
    "출력",
];
const ID: &[&str] = &["id", "아이디", "name", "이름"];

/// Words around a name that change nothing, as in `expected_output` and "the answer is".
const BEFORE: [&str; 5] = ["the", "expected", "correct", "예상", "기대"];
const AFTER: [&str; 4] = ["is", "은", "는", "값"];

impl Named {
    /// What a [`tidy`] name stands for, and its place among the names for that.
    pub fn ranked(name: &str) -> Option<(Self, usize)> {
        let name = AFTER.iter().find_map(|word| name.strip_suffix(word)).unwrap_or(name);
        let shorter = BEFORE.iter().find_map(|word| name.strip_prefix(word));
        let name = shorter.filter(|rest| !rest.is_empty()).unwrap_or(name);
        let place = |names: &[&str]| names.iter().position(|known| *known == name);
        let table = [(Self::Board, BOARD), (Self::Answer, ANSWER), (Self::Id, ID)];
        table.into_iter().find_map(|(named, names)| Some((named, place(names)?)))
    }

    /// What a name stands for, however it is written.
    pub fn by(name: &str) -> Option<Self> {
        Some(Self::ranked(&tidy(name))?.0)
    }
}

/// A name without what people vary: case, spaces and signs.
pub(crate) fn tidy(name: &str) -> String {
    let mut letters = String::with_capacity(name.len());
    letters.extend(name.chars().filter(|&c| c.is_ascii_digit() || is_letter(c)));
    letters.make_ascii_lowercase();
    letters
}

/// Unicode's tables are slow, and Korean is common.
#[inline]
pub(super) fn is_letter(c: char) -> bool {
    matches!(c, '가'..='힣') || c.is_alphabetic()
}
