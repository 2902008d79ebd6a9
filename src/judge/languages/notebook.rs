//! A Jupyter notebook, as the Python that its code cells make when they are run from the top.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Syntax;

/// Magics that run the rest of their line, or of their cell, as Python.
const PYTHON_MAGICS: [&str; 4] = ["time", "timeit", "capture", "prun"];

#[derive(Deserialize)]
struct Saved {
    cells: Vec<SavedCell>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct SavedCell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

/// The code cells, each line ending in a line feed.
pub(in crate::judge) struct Notebook(Vec<String>);

impl Notebook {
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    }

    pub fn parse(json: &str) -> Result<Self, String> {
        let Saved { cells, metadata } =
            serde_json::from_str(json).map_err(|error| format!("not a notebook ({error})"))?;
        let language = metadata["kernelspec"]["language"].as_str();
        let language = language.or(metadata["language_info"]["name"].as_str());
        if let Some(other) = language.filter(|name| !name.to_lowercase().starts_with("python")) {
            return Err(format!("the notebook is in {other}, not Python: save it as a source"));
        }
        let code = cells.into_iter().filter(|cell| cell.cell_type == "code");
        let python = code.map(|cell| match cell.source {
            Lines::Joined(text) => without_magics(&text),
            Lines::Apart(lines) => without_magics(&lines.concat()),
        });
        Ok(Self(python.collect()))
    }

    pub fn whole(&self) -> String {
        self.0.concat()
    }

    /// People try again further down, reading the board anew. This is the code from the last of
    /// several cells that read, with the number of that cell. Earlier lines are blank, but for
    /// imports, so every line keeps its number.
    pub fn last_attempt(&self) -> Option<(String, usize)> {
        let calls = ["input(", "readline(", "readlines(", "stdin.read("];
        let reads = |cell: &String| calls.iter().any(|call| cell.contains(call));
        let last = self.0.iter().rposition(reads)?;
        let (before, attempt) = self.0.split_at(last);
        if !before.iter().any(reads) {
            return None;
        }
        let is_import = |line: &str| line.starts_with("import ") || line.starts_with("from ");
        let earlier = before.iter().flat_map(|cell| cell.split_inclusive('\n'));
        let earlier: String =
            earlier.map(|line| if is_import(line) { line } else { "\n" }).collect();
        Some((earlier + &attempt.concat(), last + 1))
    }
}

/// Leaves out what only Jupyter understands, such as `%time`, `!pip` and `name?`. Lines keep their
/// numbers.
fn without_magics(cell: &str) -> String {
    let heading = cell.trim_start().strip_prefix("%%").and_then(|rest| rest.lines().next());
    let is_foreign = heading.is_some_and(|heading| {
        let mut words = heading.split_whitespace();
        !words.any(|word| PYTHON_MAGICS.contains(&word) || word.ends_with(".py"))
    });
    if is_foreign {
        return "\n".repeat(cell.lines().count());
    }
    let mut python = String::new();
    for line in cell.lines() {
        let code = line.trim_start();
        // A magic may stand behind an assignment, as in `files = !ls`.
        let is_in_target = |c: char| c.is_alphanumeric() || "_, ".contains(c);
        let assigned = code.trim_start_matches(is_in_target).strip_prefix('=');
        let code = assigned.map_or(code, str::trim_start);
        let before = &line[..line.len() - code.len()];
        let asks_for_help = code.trim_end().ends_with('?') && !code.contains(['#', '"', '\'']);
        // Within brackets or a string, `%` is an operator or text. There no statement would fit.
        let starts_statement =
            || !Syntax::Python.parse(&format!("{python}{before}None\n")).root_node().has_error();
        if (code.starts_with(['%', '!', '?']) || asks_for_help) && starts_statement() {
            let timed = code.strip_prefix('%').and_then(|magic| magic.split_once(' '));
            let timed = timed
                .filter(|(magic, rest)| PYTHON_MAGICS.contains(magic) && !rest.starts_with('-'));
            python += &format!("{before}{}\n", timed.map_or("None", |(_, rest)| rest.trim_start()));
        } else {
            python += &format!("{line}\n");
        }
    }
    python
}
