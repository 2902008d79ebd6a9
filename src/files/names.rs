//! What a file in a folder of tests is, going by its name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

const TEST_WORDS: &str = "in input inputs 입력";
const ANSWER_WORDS: &str = "out output outputs ans answer answers expected 출력 정답";
const DOCUMENTS: &str = "readme license makefile thumbs";
const OTHER_EXTENSIONS: &str = "md pdf tex html xml yaml yml toml ini desc png jpg svg \
    c cc cpp cxx c++ h hpp java py js rs go kt cs rb swift ts php scala sh class pyc o exe";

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
    let test = is_among(TEST_WORDS, word).then_some(Role::Test);
    test.or(is_among(ANSWER_WORDS, word).then_some(Role::Answer))
}

pub(crate) fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX"
}

/// A file's name without `.gz` and `.txt`, which say nothing about its role.
fn bare_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").trim_end_matches(".txt").to_owned()
}

/// A name in pieces: runs of letters, and what lies between them.
fn pieces(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    letters.chunk_by(|a, b| a.is_alphabetic() == b.is_alphabetic()).map(String::from_iter).collect()
}

fn role_of_folder(path: &Path) -> Option<Role> {
    role_of_word(path.parent()?.file_name()?.to_str()?)
}

pub(crate) fn role(path: &Path) -> Role {
    let name = bare_name(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let mut words = pieces(&name);
    words.retain(|piece| piece.starts_with(char::is_alphabetic));
    if is_among(OTHER_EXTENSIONS, extension)
        || words.first().is_some_and(|it| is_among(DOCUMENTS, it))
    {
        return Role::Other;
    }
    // A table is data, even one called `answers.csv`.
    if is_among("csv tsv jsonl json", extension) {
        return Role::Data;
    }
    // In the middle of a name, "in" and "out" are plain English.
    let is_telling =
        |&(at, word): &(usize, &String)| word.len() > 3 || at == 0 || at + 1 == words.len();
    let named =
        words.iter().enumerate().filter(is_telling).rev().find_map(|(_, it)| role_of_word(it));
    named.or(role_of_folder(path)).unwrap_or(Role::Data)
}

/// What a test's input and its answer have in common: their path without the words for either.
pub(super) fn pairing_key(path: &Path) -> PathBuf {
    let mut name = pieces(&bare_name(path));
    name.retain(|piece| role_of_word(piece).is_none());
    let name = format!("*{}", name.concat().trim_matches(['.', '_', '-', ' ']));
    match path.parent().filter(|_| role_of_folder(path).is_some()) {
        Some(folder) => folder.with_file_name("*").join(name),
        None => path.with_file_name(name),
    }
}
