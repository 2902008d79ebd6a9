//! What a file in a folder of tests is, going by its name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::read::Named;

/// The words that make a file a test, each with the one that a new answer file is given. A file
/// that is only called `boards` need not be a test.
const OPPOSITES: [(&str, &str); 5] =
    [("in", "out"), ("inp", "out"), ("input", "output"), ("inputs", "outputs"), ("입력", "출력")];
const DOCUMENTS: &str = "readme license makefile thumbs";
const OTHER_EXTENSIONS: &str = "md pdf tex html xml yaml yml toml ini desc doc docx hwp hwpx ppt \
    pptx odt rtf png jpg jpeg gif bmp webp heic svg ico mp4 \
    c cc cpp cxx c++ h hpp java py ipynb js rs go kt cs rb swift ts php scala sh class pyc o exe";
const TABLES: &str = "csv tsv jsonl ndjson json";
/// Besides tables and tests: what can hold boards in a form that is not read.
const PACKAGES: &str =
    "txt dat xls xlsx xlsm ods cell numbers parquet npy zip 7z rar tar tgz xz bz2 zst";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Named as a test's input: `1.in`, `input1.txt`, `in/1.txt`.
    Test,
    /// Named as a test's answer: `1.out`, `output1.txt`, `out/1.txt`.
    Answer,
    /// Any other name that may hold boards.
    Data,
    /// A document, a picture or a program.
    Other,
}

pub(super) struct FileName {
    pub role: Role,
    /// What a test and its answer have in common, the closest match first: their path without the
    /// word that tells them apart; without any such word; without case, or signs at its ends; and
    /// without its extension.
    pub keys: [String; 4],
}

impl FileName {
    pub fn of(path: &Path) -> Self {
        let name = unpacked_name(path);
        let folder = path.parent().unwrap_or(path);
        let mut pieces = pieces(&name);
        let is_document = |word: &&str| is_among(DOCUMENTS, word);
        let is_other = is_among(OTHER_EXTENSIONS, extension(&name))
            || pieces.iter().find(|piece| is_word(piece)).is_some_and(is_document);
        let word = telling_word(&pieces).map(|at| pieces.remove(at));
        let folder_name = composed(folder.file_name().unwrap_or_default());
        let role = match word.and_then(role_of_word).or_else(|| role_of_word(&folder_name)) {
            _ if is_other => Role::Other,
            // A table is data, even one called `answers.csv`.
            _ if is_among(TABLES, extension(without_suffix(&name, ".txt"))) => Role::Data,
            role => role.unwrap_or(Role::Data),
        };
        let closest = pieces.concat();
        pieces.retain(|piece| !is_telling(piece));
        let bare = pieces.concat();
        let loose = bare.trim_matches(['.', '_', '-', ' ']).to_lowercase();
        let stem = name.rsplit_once('.').map_or(&name[..], |(stem, _)| stem);
        let folder = if is_telling(&folder_name) { &folder.with_file_name("*") } else { folder };
        let folder = composed(folder.components().collect::<PathBuf>().as_os_str());
        let key = |kind: &str, name: &str| [kind, &folder, "/", without_suffix(name, ".")].concat();
        Self { role, keys: [key("a", &closest), key("b", &bare), key("c", &loose), key("d", stem)] }
    }

    pub fn stem(&self) -> &String {
        &self.keys[3]
    }
}

pub(crate) fn role(path: &Path) -> Role {
    FileName::of(path).role
}

fn role_of_word(word: &str) -> Option<Role> {
    let is_answer = named(word) == Some(Named::Answer);
    opposite(word).map(|_| Role::Test).or(is_answer.then_some(Role::Answer))
}

fn opposite(word: &str) -> Option<&'static str> {
    OPPOSITES.iter().find(|(test, _)| test.eq_ignore_ascii_case(word)).map(|(_, answer)| *answer)
}

/// Whether it is a word for a board or for an answer.
fn is_telling(word: &str) -> bool {
    matches!(named(word), Some(Named::Board | Named::Answer))
}

fn named(word: &str) -> Option<Named> {
    word.chars().all(char::is_alphabetic).then(|| Named::by(word))?
}

/// Whether a folder is one of a pair such as `in` and `out`.
pub(super) fn is_side_of_tests(folder: &Path) -> bool {
    is_telling(&composed(folder.file_name().unwrap_or_default()))
}

fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|&byte| byte == b' ')
        .any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

pub(super) fn is_housekeeping(name: &OsStr) -> bool {
    name == ".git" || name == "__MACOSX"
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// Whether a file that is not text may hold boards all the same.
pub(super) fn may_pack_boards(path: &Path) -> bool {
    let name = unpacked_name(path);
    is_among(PACKAGES, extension(&name)) || is_among(TABLES, extension(&name))
}

/// A name as text, with the bytes that are not UTF-8 in hexadecimal.
pub(super) fn spell(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    name
}

/// A Mac stores Hangul decomposed, and everything else composed.
fn composed(name: &OsStr) -> String {
    let name = spell(name.as_encoded_bytes());
    if name.is_ascii() { name } else { name.nfc().collect() }
}

fn without_suffix<'a>(name: &'a str, suffix: &str) -> &'a str {
    let split = name.split_at_checked(name.len().saturating_sub(suffix.len()));
    split.filter(|(_, end)| end.eq_ignore_ascii_case(suffix)).map_or(name, |(start, _)| start)
}

/// A file's name without `.gz`.
fn unpacked_name(path: &Path) -> String {
    without_suffix(&composed(path.file_name().unwrap_or_default()), ".gz").to_owned()
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// A name in pieces: runs of letters, and what lies between them. `.txt` says nothing.
fn pieces(name: &str) -> Vec<&str> {
    let mut rest = without_suffix(name, ".txt");
    let next = || {
        let len = rest.find(|c: char| c.is_alphabetic() != is_word(rest)).unwrap_or(rest.len());
        let piece;
        (piece, rest) = rest.split_at(len);
        (len > 0).then_some(piece)
    };
    std::iter::from_fn(next).collect()
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphabetic)
}

/// Which piece of a name says that it is a test or an answer: the last that can.
fn telling_word(pieces: &[&str]) -> Option<usize> {
    (0..pieces.len()).rfind(|&at| {
        let is_first = !pieces[..at].iter().any(|piece| is_word(piece));
        let is_last = !pieces[at + 1..].iter().any(|piece| is_word(piece));
        // In the middle of a name, "in" and "out" are plain English, unless as in `shark.in.1a`.
        role_of_word(pieces[at]).is_some()
            && (pieces[at].len() > 3 || is_first || is_last || pieces[at - 1].ends_with('.'))
    })
}

/// Where the answers of a file of boards would be, in the style of its own name.
pub(super) fn answer_path(path: &Path) -> PathBuf {
    let name = unpacked_name(path);
    let stem = without_suffix(&name, ".txt");
    let mut pieces = pieces(&name);
    if let Some(at) = telling_word(&pieces) {
        // `input1.in` has two such words, but `max_input.in` has a stem that must stay.
        for at in [0, at] {
            pieces[at] = opposite(pieces[at]).unwrap_or(pieces[at]);
        }
    }
    let swapped = pieces.concat() + &name[stem.len()..];
    let folder = path.parent().unwrap_or(Path::new(""));
    match opposite(&composed(folder.file_name().unwrap_or_default())) {
        Some(other) => folder.with_file_name(other).join(swapped),
        None if role(Path::new(&swapped)) == Role::Answer => folder.join(swapped),
        None => folder.join(format!("{stem}.out")),
    }
}
