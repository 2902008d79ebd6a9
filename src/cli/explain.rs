//! `teenshark explain`.

use std::path::PathBuf;

use anyhow::{Context as _, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::flags::{JudgeFlags, ReadFlags};
use super::output::{self, Output};
use super::{Context, Status};
use crate::board::{Board, Fish};
use crate::diagnose::Inspection;
use crate::files::Input;
use crate::format::{Boards, printable};
use crate::judge::Submission;
use crate::mistakes::{Explanation, Mistake, NoSuchBite};
use crate::report::{counted, html, picture, wrong_step};

/// Draw a board's best hunt, or where a mistake leaves it
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark explain sample.txt
  teenshark explain week3.csv --board 4 --mistake clockwise
  teenshark explain sample.txt --route \"7 15\"
  teenshark explain sample.txt -s mine.py
  teenshark explain sample.txt --tree
  teenshark explain sample.txt -o hunt.html")]
pub(super) struct Flags {
    /// A file of boards [default: standard input]
    path: Option<PathBuf>,
    /// Which board of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    board: u64,
    /// Set this wrong rule beside the right one
    #[arg(long, value_name = "ID", value_parser = mistake_ids())]
    mistake: Option<&'static Mistake>,
    /// Run this source on the board, and show where it leaves the right game
    #[arg(short, long, conflicts_with_all = ["mistake", "tree"])]
    source: Option<PathBuf>,
    /// Follow these bites, best or not: fish numbers from the first, as in "7 15"
    #[arg(long, value_name = "FISH", value_parser = Bites::parse)]
    route: Option<Bites>,
    /// List every branch with its score
    #[arg(long, conflicts_with = "route")]
    tree: bool,
    /// The kind of picture [default: by the extension of -o, else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Html,
}

#[derive(Clone)]
struct Bites(Vec<Fish>);

impl Bites {
    /// Takes a route as the reports print it, too: `7, 15` or `7 + 15`.
    fn parse(text: &str) -> Result<Self, String> {
        let fish = |word: &str| {
            let fish = word.parse().ok().and_then(Fish::new);
            fish.ok_or_else(|| format!("{word:?} is not a fish: they are numbered from 1 to 16"))
        };
        let text = text.replace([',', '+'], " ");
        let route: Vec<Fish> = text.split_whitespace().map(fish).collect::<Result<_, _>>()?;
        if route.is_empty() { Err("name at least the first fish".into()) } else { Ok(Self(route)) }
    }
}

fn no_such_bite(NoSuchBite { eaten, wanted, in_reach }: NoSuchBite) -> anyhow::Error {
    let list = |fish: &[Fish], between: &str| {
        fish.iter().map(Fish::to_string).collect::<Vec<String>>().join(between)
    };
    let reason = match (list(&eaten, ", "), list(&in_reach, " or ")) {
        (_, first) if eaten.is_empty() => format!("every hunt on this board starts with {first}"),
        (eaten, _) if in_reach.is_empty() => format!("the hunt ends after {eaten}"),
        (eaten, choices) => format!("after {eaten} it can reach only {choices}"),
    };
    anyhow!("--route: the shark cannot eat {wanted}: {reason}. --tree lists every branch")
}

fn mistake_ids() -> impl TypedValueParser<Value = &'static Mistake> {
    PossibleValuesParser::new(Mistake::ALL.iter().map(|mistake| mistake.id))
        .try_map(|id: String| Mistake::by_id(&id).ok_or("no such mistake"))
}

impl Flags {
    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
        let input = Input::named(self.path.as_deref().unwrap_or("-".as_ref()));
        let source = self.source.as_deref().map(Input::named);
        let output = Output::open(self.output.as_deref(), source.iter().chain([&input]))?;
        let board = self.find_board(&input).with_context(|| input.name())?;
        let mut explanation = match self.mistake {
            Some(mistake) => Explanation::of_mistake(board, mistake),
            None => Explanation::of_best_hunt(board),
        };
        if let Some(Bites(route)) = &self.route {
            explanation = explanation.along(route).map_err(no_such_bite)?;
        }
        if let Some(source) = &self.source {
            return self.inspect(
                &Submission::source(source, &self.judge.recipes())?,
                &explanation,
                output,
                context,
            );
        }
        let report = match (self.format(), self.tree) {
            (Format::Html, false) => html::explain(&explanation)?,
            (Format::Html, true) => html::tree(&explanation)?,
            (Format::Text, false) => picture::explain(&explanation),
            (Format::Text, true) => picture::tree(&explanation),
        };
        output.finish_with_report(&report)?;
        Ok(Status::Passed)
    }

    fn inspect(
        &self,
        submission: &Submission,
        right: &Explanation,
        output: Output,
        Context { pool, console }: &Context,
    ) -> anyhow::Result<Status> {
        let judge = self.judge.judge(std::slice::from_ref(submission), console)?;
        let inspection = match pool.install(|| Inspection::of(&judge, submission, right.board))? {
            Ok(inspection) => inspection,
            Err(said) => {
                console.print(&format!("CE It does not compile.\n{}\n", printable(&said)));
                return Ok(Status::Failed);
            }
        };
        output.finish_with_report(&match self.format() {
            Format::Html => html::inspection(&inspection, right)?,
            Format::Text => wrong_step::inspection(&inspection, right),
        })?;
        Ok(if inspection.outcome.passed() { Status::Passed } else { Status::Failed })
    }

    fn format(&self) -> Format {
        let is_page = matches!(output::extension(self.output.as_deref()).as_str(), "html" | "htm");
        self.format.unwrap_or(if is_page { Format::Html } else { Format::Text })
    }

    fn find_board(&self, input: &Input) -> anyhow::Result<Board> {
        let mut seen = 0;
        for record in Boards::new(input.open().context("cannot read")?, self.read.options()) {
            let board = record?.board;
            seen += 1;
            if seen == self.board {
                return Ok(board);
            }
        }
        Err(anyhow!(
            "it has only {}, so there is no --board {}",
            counted(seen, "board"),
            self.board
        ))
    }
}
