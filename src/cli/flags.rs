//! Flags that several commands share, and the options that they become.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use super::console::Console;
use super::interrupt;
use super::output::extension;
use crate::judge::{Judge, JudgeError, Language, Settings, Submission};
use crate::read::{HashRows, Layout, ReadOptions};

const LAYOUTS: [(&str, Layout); 4] = [
    ("lines", Layout::Lines),
    ("judge", Layout::Judge),
    ("csv", Layout::Csv),
    ("jsonl", Layout::Jsonl),
];

const HASH_ROWS: [(&str, HashRows); 2] = [("skip", HashRows::Skip), ("read", HashRows::Read)];

/// Parses a flag whose value is one of these names.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let (names, values): (Vec<&str>, Vec<T>) = choices.into_iter().unzip();
    PossibleValuesParser::new(names.clone()).map(move |name| {
        values[names.iter().position(|known| *known == name).expect("clap has checked it")]
    })
}

#[derive(Args)]
pub(super) struct ReadFlags {
    /// How the boards are laid out [default: recognised from the content]
    #[arg(long, value_parser = one_of(LAYOUTS))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    layout: Option<Layout>,
    /// The input's encoding, such as euc-kr [default: UTF-8, or by byte-order mark]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    encoding: Option<&'static Encoding>,
    /// The column or key with the board's 32 numbers, or FIRST:LAST for 32 columns
    #[arg(long, value_name = "NAME", value_parser = column_name)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    board_column: Option<&'static str>,
    /// Whether a CSV row behind `# ` is a comment or a record [default: it is an error]
    #[arg(long, value_parser = one_of(HASH_ROWS))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    hash_rows: Option<HashRows>,
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        let Self { layout, encoding, board_column, hash_rows } = *self;
        ReadOptions { layout, encoding, board_column, hash_rows, ..ReadOptions::default() }
    }

    /// Those that were given, as words of a command line.
    pub fn words(&self) -> Vec<String> {
        let layout = LAYOUTS.iter().find(|(_, layout)| Some(*layout) == self.layout);
        let hash_rows = HASH_ROWS.iter().find(|(_, rule)| Some(*rule) == self.hash_rows);
        let mut words = Vec::new();
        words.extend(layout.map(|(name, _)| format!("--layout={name}")));
        words.extend(self.encoding.map(|encoding| format!("--encoding={}", encoding.name())));
        words.extend(self.board_column.map(|name| format!("--board-column={name}")));
        words.extend(hash_rows.map(|(name, _)| format!("--hash-rows={name}")));
        words
    }
}

/// Every thread that reads needs the name until the process ends.
pub(super) fn column_name(name: &str) -> Result<&'static str, &'static str> {
    if name.is_empty() { Err("give a column's name") } else { Ok(name.to_owned().leak()) }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    // The name that Korean users know best is not among the standard's labels.
    let label = if label.eq_ignore_ascii_case("cp949") { "euc-kr" } else { label };
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("try a label such as euc-kr or utf-16le")
}

#[derive(Args)]
pub(super) struct JudgeFlags {
    /// CPU time for one board
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time_limit: Duration,
    /// Memory for one board [default: 512, and about twice that for languages with a runtime]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    memory_limit: Option<u32>,
    /// Let -s submissions do whatever you can
    #[arg(long)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    no_sandbox: bool,
    /// Count LOCAL as AC: let a program read a file or a count of cases, or print a label
    #[arg(long)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    allow_local_io: bool,
    /// How to run the sources with an extension, as in 'py=pypy3 {source}' or
    /// 'swift=swiftc -O {source} -o {program} && {program}'
    #[arg(long = "recipe", value_name = "EXT=COMMAND", value_parser = Language::from_recipe)]
    #[arg(help_heading = "Less common", hide_short_help = true)]
    pub recipes: Vec<Language>,
}

impl JudgeFlags {
    /// A folder or a zip of sources is other people's code, which never runs unconfined unasked.
    pub fn refuse_unconfined(&self, sources: &[PathBuf]) -> anyhow::Result<()> {
        let is_collection = |path: &&PathBuf| path.is_dir() || extension(path) == "zip";
        if let Some(path) = sources.iter().find(is_collection)
            && !self.no_sandbox
            && !Judge::can_confine()
        {
            anyhow::bail!(
                "{}: this system cannot confine programs, so these could do whatever you can: if \
                 you trust them, add --no-sandbox",
                path.display()
            );
        }
        Ok(())
    }

    pub fn judge(
        &self,
        submissions: &[Submission],
        console: &Console,
    ) -> Result<Judge, JudgeError> {
        let settings = Settings {
            cpu: self.time_limit,
            memory_mb: self.memory_limit.map(u64::from),
            confined: !self.no_sandbox,
            allows_local_io: self.allow_local_io,
        };
        let judge = interrupt::guarded(|| Judge::new(settings), Judge::folder)?;
        for caveat in judge.caveats(submissions) {
            console.note(caveat);
        }
        for recipe in &self.recipes {
            let mut used = submissions.iter().filter_map(Submission::language);
            if !used.any(|used| used.name() == recipe.name()) {
                console
                    .note(format_args!("no source is run by the --recipe for {}", recipe.name()));
            }
        }
        Ok(judge)
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a positive number of seconds, such as 2 or 0.5")
}

/// A seed for a user who gave none, short enough to type again.
pub(super) fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// This process's own command line.
pub(super) fn typed_line() -> String {
    let typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    format!("teenshark {}", shell_line(&Vec::from_iter(typed)))
}

/// A command line that can be pasted. Double quotes are the ones that sh, PowerShell and cmd share.
pub(super) fn shell_line(words: &[String]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./=:".contains(letter);
    let quote = |word: &String| {
        if word.chars().all(is_plain) {
            word.clone()
        } else if word.contains(['$', '`', '"', '!']) || (cfg!(unix) && word.contains('\\')) {
            shlex::try_quote(word).expect("a command line holds no NUL").into_owned()
        } else {
            format!("\"{word}\"")
        }
    };
    words.iter().map(quote).collect::<Vec<String>>().join(" ")
}
