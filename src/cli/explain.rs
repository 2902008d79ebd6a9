//! `teenshark explain`.

use std::path::PathBuf;

use anyhow::{Context as _, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use super::Status;
use super::flags::ReadFlags;
use super::output::{self, Output};
use crate::board::Board;
use crate::files::Input;
use crate::format::Boards;
use crate::mistakes::{Explanation, Mistake};
use crate::report::{counted, html, picture};

/// Draw a board's best hunt, or where a mistake leaves it
#[derive(Args)]
#[command(after_help = "\
Examples:
  teenshark explain sample.txt
  teenshark explain week3.csv --board 4 --mistake clockwise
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
    /// The kind of picture [default: by the extension of -o, else text]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    read: ReadFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Html,
}

fn mistake_ids() -> impl TypedValueParser<Value = &'static Mistake> {
    PossibleValuesParser::new(Mistake::ALL.iter().map(|mistake| mistake.id))
        .try_map(|id: String| Mistake::by_id(&id).ok_or("no such mistake"))
}

impl Flags {
    pub fn run(self) -> anyhow::Result<Status> {
        let input = Input::named(self.path.as_deref().unwrap_or("-".as_ref()));
        let output = Output::open(self.output.as_deref(), [&input])?;
        let board = self.find_board(&input).with_context(|| input.name())?;
        let explanation = match self.mistake {
            Some(mistake) => Explanation::of_mistake(board, mistake),
            None => Explanation::of_best_hunt(board),
        };
        let report = match (self.format, output::extension(self.output.as_deref()).as_str()) {
            (Some(Format::Html), _) | (None, "html" | "htm") => html::explain(&explanation)?,
            _ => picture::explain(&explanation),
        };
        output.finish_with_report(&report)?;
        Ok(Status::Passed)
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
