//! A Jupyter notebook, as the Python that its code cells make when they are run from the top.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Syntax;

/// Magics that run the rest of their line, or of their cell, as Python.
const PYTHON_MAGICS: [&str; 4] = ["time", "timeit", "capture", "prun"];

/// Magics that people type without their `%`.
const BARE_MAGICS: &str = "pip conda cd pwd ls cat mkdir rm cp mv clear whos matplotlib load_ext";

/// Stands for `%%capture`, which keeps what a cell prints from being shown.
const CAPTURE: &str = "with __import__('contextlib').redirect_stdout(__import__('io').StringIO()):";

#[derive(Deserialize)]
struct SavedNotebook {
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

pub(crate) struct Notebook {
    /// All that its author typed, in cells of any kind.
    pub typed: String,
    /// The code cells as Python, each line ending in a line feed.
    cells: Vec<String>,
}

impl Notebook {
    pub fn is_at(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    }

    pub fn parse(json: &str) -> Result<Self, String> {
        let SavedNotebook { cells, metadata } =
            serde_json::from_str(json).map_err(|error| format!("not a notebook ({error})"))?;
        let language = metadata["kernelspec"]["language"].as_str();
        let language = language.or(metadata["language_info"]["name"].as_str());
        if let Some(other) = language.filter(|name| !name.to_lowercase().starts_with("python")) {
            return Err(format!("the notebook is in {other}, not Python: save it as a source"));
        }
        let mut notebook = Self { typed: String::new(), cells: Vec::new() };
        for SavedCell { cell_type, source } in cells {
            let text = match source {
                Lines::Joined(text) => text,
                Lines::Apart(lines) => lines.concat(),
            };
            notebook.typed.extend([&text, "\n"]);
            if cell_type == "code" {
                notebook.cells.push(cell_as_python(&text));
            }
        }
        Ok(notebook)
    }

    pub fn whole(&self) -> String {
        as_one_script(&self.cells.concat())
    }

    /// People try again further down, reading the board anew. This is the code from the last of
    /// several cells that read, with the number of that cell. Earlier lines are blank, but for
    /// imports, so every line keeps its number.
    pub fn last_attempt(&self) -> Option<(String, usize)> {
        let calls = ["input(", "readline(", "readlines(", "stdin.read("];
        let reads = |cell: &String| calls.iter().any(|call| cell.contains(call));
        let last = self.cells.iter().rposition(reads)?;
        let (before, attempt) = self.cells.split_at(last);
        if !before.iter().any(reads) {
            return None;
        }
        let is_import = |line: &str| line.starts_with("import ") || line.starts_with("from ");
        let earlier = before.iter().flat_map(|cell| cell.split_inclusive('\n'));
        let earlier: String =
            earlier.map(|line| if is_import(line) { line } else { "\n" }).collect();
        Some((as_one_script(&(earlier + &attempt.concat())), last + 1))
    }
}

/// Mends what works only when cells run one by one in Jupyter. Lines keep their numbers.
fn as_one_script(cells: &str) -> String {
    let defines_display = cells.contains("def display") || cells.contains("display =");
    // Beside a `print`, `display` is for the author's eyes. Alone, it must be the answer.
    let prints = cells.contains("print(") || cells.contains("stdout.write(");
    let display = if prints { "(lambda *shown: None)(" } else { "print(" };
    let mut script = String::new();
    for line in cells.lines() {
        let code = line.trim_start();
        script += &line[..line.len() - code.len()];
        match code.strip_prefix("display(") {
            Some(shown) if !defines_display => script.extend([display, shown]),
            _ if code.starts_with("from __future__ ") || code.starts_with("from IPython") => {
                script += "None";
            }
            _ => script += code,
        }
        script.push('\n');
    }
    // Only this future changes anything in Python 3. It must come first, and no `def` can share its
    // line: then it costs a line.
    let is_future =
        |line: &str| line.starts_with("from __future__ ") && line.contains("annotations");
    if cells.lines().any(is_future) {
        let first = script.lines().next().unwrap_or_default();
        let opens_block = first.contains(':') || first.starts_with(['@', ' ']);
        let joint = if opens_block && !first.starts_with('#') { '\n' } else { ';' };
        script.insert_str(0, &format!("from __future__ import annotations{joint}"));
    }
    script
}

/// Jupyter takes the first line's indentation off every line, and obeys a `%%` heading.
fn cell_as_python(cell: &str) -> String {
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    let lines = cell.lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
    let heading: Vec<&str> = first.trim().strip_prefix("%%").unwrap_or("time").split(' ').collect();
    if !heading.iter().any(|word| PYTHON_MAGICS.contains(word) || word.ends_with(".py")) {
        return "\n".repeat(lines.count());
    }
    let python = without_magics(lines);
    // The heading has become the cell's first `None`.
    match python.split_once("None\n") {
        Some((blank, body)) if heading[0] == "capture" && body.lines().any(is_code) => {
            format!("{blank}{CAPTURE}\n{}", textwrap::indent(body, " "))
        }
        _ => python,
    }
}

fn is_code(line: &str) -> bool {
    line.trim_start().starts_with(|first: char| first != '#')
}

/// Puts `None` for what only Jupyter understands, such as `%time`, `!pip`, `cd` and `name?`.
fn without_magics<'a>(mut lines: impl Iterator<Item = &'a str>) -> String {
    let mut python = String::new();
    while let Some(mut line) = lines.next() {
        let statement = line.trim_start();
        // A magic may stand behind an assignment, as in `files = !ls`.
        let is_in_target = |c: char| c.is_alphanumeric() || "_, ".contains(c);
        let assigned = statement.trim_start_matches(is_in_target).strip_prefix('=');
        let is_bare = is_bare_magic(statement) && !python.ends_with("\\\n");
        let code = assigned.filter(|_| !is_bare).map_or(statement, str::trim_start);
        let before = &line[..line.len() - code.len()];
        let asks_for_help = code.trim_end().ends_with('?') && !code.contains(['#', '"', '\'']);
        // Within brackets or a string, `%` is an operator or text. There no statement would fit.
        let starts_statement =
            || !Syntax::Python.parse(&format!("{python}{before}None\n")).root_node().has_error();
        if !((is_bare || code.starts_with(['%', '!', '?']) || asks_for_help) && starts_statement())
        {
            python.extend([line, "\n"]);
            continue;
        }
        let timed = code.strip_prefix('%').and_then(|magic| magic.split_once(' '));
        let timed =
            timed.filter(|(magic, rest)| PYTHON_MAGICS.contains(magic) && !rest.starts_with('-'));
        python.extend([before, timed.map_or("None", |(_, rest)| rest.trim_start()), "\n"]);
        while timed.is_none() && line.ends_with('\\') {
            line = lines.next().unwrap_or_default();
            python.push('\n');
        }
    }
    python
}

/// `cd data` is one, and `cd += 1` is Python.
fn is_bare_magic(statement: &str) -> bool {
    let mut words = statement.split_whitespace();
    words.next().is_some_and(|first| BARE_MAGICS.split(' ').any(|magic| magic == first))
        && words.next().is_none_or(|next| !next.contains(['=', '(', '[', ',']))
}
