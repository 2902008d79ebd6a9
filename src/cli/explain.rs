//! `teenshark explain`.

use std::path::PathBuf;

use anyhow::{Context as _, bail};
use clap::{Args, ValueEnum};

use super::flags::{JudgeFlags, ReadFlags, one_of};
use super::output::{self, Force, Output, OutputForm};
use super::{Context, Status};
use crate::board::{Board, Fish};
use crate::diagnose::Inspection;
use crate::files::Input;
use crate::grade::TestName;
use crate::judge::{Submission, Verdict};
use crate::mistakes::{Explanation, Mistake};
use crate::read::Boards;
use crate::report::html::{self, Extra};
use crate::report::{counted, picture, wrong_step};
use crate::write::printable;

/// Draw a board's best hunt, or where a mistake leaves it
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark explain sample.txt
  teenshark explain suite#150
  teenshark explain week3.csv --board 4 --mistake clockwise
  teenshark explain sample.txt --route \"7 15\"
  teenshark explain sample.txt -s mine.py
  teenshark explain sample.txt --tree
  teenshark explain sample.txt -o hunt.html")]
pub(super) struct Flags {
    /// A file of boards, or a test's name in a report, such as suite#150 [default: standard input]
    path: Option<PathBuf>,
    /// Which board of the file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    board: u64,
    /// Set this wrong rule beside the right one
    #[arg(long, value_name = "ID", value_parser = one_of(Mistake::ALL.iter().map(|one| (one.id, one))))]
    mistake: Option<&'static Mistake>,
    /// Run this source on the board, and say which of its parts are wrong
    #[arg(short, long, conflicts_with_all = ["mistake", "tree"])]
    source: Option<PathBuf>,
    /// Follow these bites, best or not: fish numbers from the first, as in "7 15"
    #[arg(long, value_name = "FISH", value_parser = GivenRoute::parse)]
    route: Option<GivenRoute>,
    /// List every branch with its score
    #[arg(long, conflicts_with = "route")]
    tree: bool,
    /// The kind of picture [default: by the extension of -o, else text]
    #[arg(long, help_heading = "Less common", hide_short_help = true)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    judge: JudgeFlags,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Html,
}

#[derive(Clone)]
struct GivenRoute(Vec<Fish>);

impl GivenRoute {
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

impl Flags {
    pub fn run(self, context: &Context) -> anyhow::Result<Status> {
        let test = self.path.as_deref().and_then(TestName::parse);
        let file = test.as_ref().and_then(|test| test.file.as_ref()).or(self.path.as_ref());
        let file = file.cloned().unwrap_or("-".into());
        let input = Input::named(&file);
        let mut read = vec![file];
        let formats = [("html", Format::Html), ("htm", Format::Html)];
        let format = output::format_for(self.output.as_deref(), self.format, &formats)?;
        let format = format.unwrap_or(Format::Text);
        let submission = self.source.as_ref().map(|it| Submission::source(it, &self.judge.recipes));
        let submission = submission.transpose()?;
        read.extend(submission.iter().flat_map(Submission::files));
        let output = Output::create(self.output.as_deref(), OutputForm::Hunt, &read, self.force)?;
        let finish = match format {
            Format::Text => Output::finish_with_prose,
            Format::Html => Output::finish_with,
        };
        let mut test_name =
            self.path.as_ref().map_or(input.name(), |path| path.display().to_string());
        if self.board > 1 {
            test_name += &format!("#{}", self.board);
        }
        let board = match test {
            Some(_) if self.board > 1 => bail!("a test is one board: leave --board out"),
            Some(test) => test.board(&context.pool, self.read.options())?,
            None => self.find_board(&input).with_context(|| input.name())?,
        };
        let mut explanation = match self.mistake {
            Some(mistake) => Explanation::of_mistake(board, mistake),
            None => Explanation::of_best_hunt(board),
        };
        if let Some(GivenRoute(route)) = &self.route
            && let Err(reason) = explanation.follow(route)
        {
            bail!("--route: {reason}. --tree lists every branch");
        }
        let Some(submission) = submission else {
            let text = match (format, self.tree) {
                (Format::Html, false) => html::explain(&explanation, Extra::Nothing)?,
                (Format::Html, true) => html::explain(&explanation, Extra::Tree)?,
                (Format::Text, false) => picture::explain(&explanation),
                (Format::Text, true) => picture::tree(&explanation),
            };
            finish(output, &text)?;
            return Ok(Status::Passed);
        };
        let judge = self.judge.judge(std::slice::from_ref(&submission), &context.console)?;
        let inspected = context.pool.install(|| Inspection::of(&judge, &submission, board))?;
        let names = [submission.name(), test_name];
        let text = match (format, &inspected) {
            (Format::Html, Ok(run)) => html::explain(&explanation, Extra::Program(run, &names))?,
            (Format::Html, Err(said)) => html::explain(&explanation, Extra::CompileError(said))?,
            (Format::Text, Ok(run)) => wrong_step::screen::inspection(run, &explanation),
            (Format::Text, Err(said)) => {
                format!("CE It does not compile.\n{}\n", printable(said))
            }
        };
        finish(output, &text)?;
        let passed = inspected.is_ok_and(|run| run.outcome.verdict == Verdict::Accepted);
        Ok(if passed { Status::Passed } else { Status::Failed })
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
        bail!("it has only {}, so there is no --board {}", counted(seen, "board"), self.board)
    }
}
