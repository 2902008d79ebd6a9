//! What a file in a folder of tests is, going by its name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

const TEST_WORDS: &str = "in input inputs 입력";
/// For each of the words above, the one that its answers are given.
const OPPOSITES: [&str; 4] = ["out", "output", "outputs", "출력"];
const ANSWER_WORDS: &str = "out output outputs ans answer answers expected 출력 정답";
/// As Polygon names the answer of `01`.
const ANSWER_EXTENSION: &str = ".a";
const DOCUMENTS: &str = "readme license makefile thumbs";
const OTHER_EXTENSIONS: &str = "md pdf tex html xml yaml yml toml ini desc doc docx hwp hwpx ppt \
    pptx odt rtf png jpg jpeg gif bmp webp heic svg ico mp4 \
    c cc cpp cxx c++ h hpp java py ipynb js rs go kt cs rb swift ts php scala sh class pyc o exe";
const TABLES: &str = "csv tsv jsonl ndjson json";
/// Besides tables and tests: what can hold boards in a form that is not read.
const PACKAGES: &str =
    "txt dat xls xlsx xlsm ods cell numbers parquet npy zip 7z rar tar tgz xz bz2 zst";

/// A byte that is not UTF-8 is spelt as this private character plus its value.
const RAW_BYTES: u32 = 0x10_ff00;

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

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn role_of_word(word: &str) -> Option<Role> {
    if is_among(TEST_WORDS, word) {
        Some(Role::Test)
    } else if is_among(ANSWER_WORDS, word) {
        Some(Role::Answer)
    } else {
        None
    }
}

pub(super) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || is_housekeeping(name)
}

pub(super) fn is_housekeeping(name: &OsStr) -> bool {
    name == ".git" || name == "__MACOSX"
}

/// A name as text in which different bytes stay different, whatever their encoding.
pub(super) fn spell(bytes: &[u8]) -> String {
    let raw = |&byte: &u8| char::from_u32(RAW_BYTES + u32::from(byte));
    let chunks = bytes.utf8_chunks();
    chunks
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(raw)))
        .collect()
}

/// A path for people, with the bytes that are not UTF-8 in hexadecimal.
pub(super) fn display(path: &Path) -> String {
    let mut shown = String::new();
    for letter in spell(path.as_os_str().as_encoded_bytes()).chars() {
        match u32::from(letter).checked_sub(RAW_BYTES) {
            Some(byte) => shown += &format!("%{byte:02X}"),
            None => shown.push(letter),
        }
    }
    shown
}

/// A Mac stores Hangul decomposed, and everything else composed.
fn composed(name: &OsStr) -> String {
    spell(name.as_encoded_bytes()).nfc().collect()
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

/// A name in pieces: runs of letters, and what lies between them. `.txt` says nothing, and is left out.
fn pieces(name: &str) -> Vec<String> {
    let letters: Vec<char> = without_suffix(name, ".txt").chars().collect();
    letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter).collect()
}

fn role_of_folder(path: &Path) -> Option<Role> {
    role_of_word(&composed(path.parent()?.file_name()?))
}

/// Whether a file that is not text may hold boards all the same.
pub(super) fn may_pack_boards(path: &Path) -> bool {
    let name = unpacked_name(path);
    is_among(PACKAGES, extension(&name)) || is_among(TABLES, extension(&name))
}

pub(crate) fn role(path: &Path) -> Role {
    let name = unpacked_name(path);
    let pieces = pieces(&name);
    if is_among(OTHER_EXTENSIONS, extension(&name))
        || pieces.iter().find(|piece| is_word(piece)).is_some_and(|word| is_among(DOCUMENTS, word))
    {
        return Role::Other;
    }
    // A table is data, even one called `answers.csv`.
    if is_among(TABLES, extension(without_suffix(&name, ".txt"))) {
        return Role::Data;
    }
    if name.ends_with(ANSWER_EXTENSION) {
        return Role::Answer;
    }
    let named = telling_word(&pieces).and_then(|at| role_of_word(&pieces[at]));
    named.or(role_of_folder(path)).unwrap_or(Role::Data)
}

fn is_word(piece: &str) -> bool {
    piece.starts_with(char::is_alphabetic)
}

/// Which piece of a name says that it is a test or an answer: the last that can.
fn telling_word(pieces: &[String]) -> Option<usize> {
    (0..pieces.len()).rfind(|&at| {
        let is_first = !pieces[..at].iter().any(|piece| is_word(piece));
        let is_last = !pieces[at + 1..].iter().any(|piece| is_word(piece));
        // In the middle of a name, "in" and "out" are plain English, unless as in `shark.in.1a`.
        role_of_word(&pieces[at]).is_some()
            && (pieces[at].len() > 3 || is_first || is_last || pieces[at - 1].ends_with('.'))
    })
}

/// Where the answers of a file of boards would be, in the style of its own name.
pub(super) fn answer_path(path: &Path) -> PathBuf {
    let answering = |word: &str| {
        let mut opposites = TEST_WORDS.split(' ').zip(OPPOSITES);
        opposites.find(|(test, _)| test.eq_ignore_ascii_case(word)).map(|(_, answer)| answer)
    };
    let name = unpacked_name(path);
    let stem = without_suffix(&name, ".txt");
    let mut pieces = pieces(&name);
    if let Some(at) = telling_word(&pieces) {
        // `input1.in` has two such words, but `max_input.in` has a stem that must stay.
        for at in [0, at] {
            pieces[at] = answering(&pieces[at]).unwrap_or(&pieces[at]).to_owned();
        }
    }
    let swapped = pieces.concat() + &name[stem.len()..];
    let folder = path.parent().unwrap_or(Path::new(""));
    match answering(&composed(folder.file_name().unwrap_or_default())) {
        Some(other) => folder.with_file_name(other).join(swapped),
        None if role(Path::new(&swapped)) == Role::Answer => folder.join(swapped),
        None => folder.join(format!("{stem}.out")),
    }
}

/// What a test's input and its answer have in common, the closest match first: their path without
/// the word that tells them apart; without any such word; and without case or signs at its ends.
pub(super) fn pairing_keys(path: &Path) -> [PathBuf; 3] {
    let name = unpacked_name(path);
    let mut pieces = pieces(name.strip_suffix(ANSWER_EXTENSION).unwrap_or(&name));
    if let Some(at) = telling_word(&pieces) {
        pieces.remove(at);
    }
    let stem = pieces.concat();
    pieces.retain(|piece| role_of_word(piece).is_none());
    let bare = pieces.concat();
    let loose = bare.trim_matches(['.', '_', '-', ' ']).to_lowercase();
    let folder: PathBuf = path.parent().unwrap_or(path).iter().map(composed).collect();
    let folder = if role_of_folder(path).is_some() { folder.with_file_name("*") } else { folder };
    let without_dot = |name: &str| name.strip_suffix('.').unwrap_or(name).to_owned();
    [
        folder.join(format!("stem {}", without_dot(&stem))),
        folder.join(format!("bare {}", without_dot(&bare))),
        folder.join(format!("loose {loose}")),
    ]
}
