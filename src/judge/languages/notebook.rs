//! A Jupyter notebook, as the Python that its code cells make when they are run from the top.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

/// Cell magics that leave the rest of their cell as Python.
const PYTHON_MAGICS: [&str; 4] = ["%%time", "%%capture", "%%writefile", "%%prun"];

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
        let is_import = |line: &str| line.starts_with("import ") || line.starts_with("from ");
        let earlier = before.iter().flat_map(|cell| cell.split_inclusive('\n'));
        let earlier: String =
            earlier.map(|line| if is_import(line) { line } else { "\n" }).collect();
        before.iter().any(reads).then(|| (earlier + &attempt.concat(), last + 1))
    }
}

/// Makes a comment of what only Jupyter understands, such as `%time` and `!pip`.
fn without_magics(cell: &str) -> String {
    let is_foreign =
        cell.starts_with("%%") && !PYTHON_MAGICS.iter().any(|magic| cell.starts_with(magic));
    let as_python = |line: &str| {
        let is_magic = is_foreign || line.starts_with(['%', '!']);
        format!("{}{line}\n", if is_magic { "# " } else { "" })
    };
    cell.lines().map(as_python).collect()
}
