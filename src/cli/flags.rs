//! Flags that several commands share, and the options that they become.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use clap::{Args, ValueEnum};
use encoding_rs::Encoding;

use super::console::Console;
use super::interrupt;
use crate::format::{Layout, ReadOptions};
use crate::judge::{Judge, JudgeError, Language, Settings, Submission};

#[derive(Clone, Copy, ValueEnum)]
enum LayoutFlag {
    Lines,
    Judge,
    Csv,
    Jsonl,
}

#[derive(Args)]
pub(super) struct ReadFlags {
    /// How the boards are laid out [default: recognised from the content]
    #[arg(long)]
    layout: Option<LayoutFlag>,
    /// The input's encoding, such as euc-kr [default: UTF-8, or by byte-order mark]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
}

impl ReadFlags {
    pub fn options(&self) -> ReadOptions {
        let layout = self.layout.map(|layout| match layout {
            LayoutFlag::Lines => Layout::Lines,
            LayoutFlag::Judge => Layout::Judge,
            LayoutFlag::Csv => Layout::Csv,
            LayoutFlag::Jsonl => Layout::Jsonl,
        });
        ReadOptions { layout, encoding: self.encoding, ..ReadOptions::default() }
    }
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
    memory_limit: Option<u32>,
    /// Let -s submissions do whatever you can
    #[arg(long)]
    no_sandbox: bool,
    /// How to run the sources with an extension, as in 'py=pypy3 {source}' or
    /// 'swift=swiftc -O {source} -o {program} && {program}'
    #[arg(long = "recipe", value_name = "EXT=COMMAND", value_parser = own_recipe)]
    recipes: Vec<OwnRecipe>,
}

#[derive(Clone)]
struct OwnRecipe {
    as_typed: String,
    language: Language,
}

fn own_recipe(text: &str) -> Result<OwnRecipe, &'static str> {
    Ok(OwnRecipe { as_typed: text.to_owned(), language: Language::from_recipe(text)? })
}

impl JudgeFlags {
    pub fn recipes(&self) -> Vec<Language> {
        self.recipes.iter().map(|recipe| recipe.language).collect()
    }

    pub fn judge(
        &self,
        submissions: &[Submission],
        console: &Console,
    ) -> Result<Judge, JudgeError> {
        let memory_mb = self.memory_limit.map(u64::from);
        let settings = Settings { cpu: self.time_limit, memory_mb, confined: !self.no_sandbox };
        let judge = interrupt::guarded(|| Judge::new(settings), Judge::folder)?;
        judge.caveats(submissions).iter().for_each(|caveat| console.note(caveat));
        for OwnRecipe { as_typed, language } in &self.recipes {
            let mut used = submissions.iter().filter_map(Submission::language);
            if !used.any(|used| used.name() == language.name()) {
                console.note(format_args!("no source is run by --recipe '{as_typed}'"));
            }
        }
        Ok(judge)
    }

    /// Those that were changed, as words of a command line.
    pub fn words(&self) -> Vec<String> {
        let time = (self.time_limit != Duration::from_secs(1))
            .then(|| format!("--time-limit={}", self.time_limit.as_secs_f64()));
        let memory = self.memory_limit.map(|megabytes| format!("--memory-limit={megabytes}"));
        let sandbox = self.no_sandbox.then(|| "--no-sandbox".to_owned());
        let recipes = self.recipes.iter().map(|recipe| format!("--recipe={}", recipe.as_typed));
        [time, memory, sandbox].into_iter().flatten().chain(recipes).collect()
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
