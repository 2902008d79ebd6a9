//! Runs the recording copy on a few boards, and keeps the clearest finding that the real program
//! bears out.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::OtherBoards;
use super::compare::Comparison;
use super::finding::{Difference, Observation, ShownLine, WrongStep};
use super::layout::Layout;
use super::outline::Outline;
use super::record::{self, Record};
use super::rounds::Game;
use super::silence::{self, Silence};
use super::suspects::Ranker;
use crate::board::Board;
use crate::generate::{Stream, Tree};
use crate::judge::{Ending, Outcome, Runner, Verdict};

/// What has been recorded so far. Time would make the choice of board depend on the machine.
#[derive(Default)]
pub(super) struct Spent {
    visits: usize,
    bytes: usize,
    has_cut_run: bool,
}

impl Spent {
    /// Then no further board is started, once one that failed has been watched.
    fn is_enough(&self) -> bool {
        self.visits > 50_000 || self.bytes > 4 << 20 || self.has_cut_run
    }
}

/// Boards with no pattern and a few branches, all of whose moves a right program must make.
pub(super) static SMALL_BOARDS: LazyLock<Vec<Board>> = LazyLock::new(|| {
    let is_telling = |board: &Board| {
        (4..=6).contains(&Tree::of(board).complexity().bites) && {
            let rounds = Game::of(board).rounds;
            let first_moves = 1..rounds[0].frames.len();
            rounds[2].nearer == 1
                && rounds[..3].iter().all(|round| round.must_be_played())
                && !first_moves.into_iter().any(|frame| rounds[0].is_ambiguous(frame))
        }
    };
    Stream::Uniform.boards(19236, 0..2000).into_iter().filter(is_telling).take(8).collect()
});

/// How much a finding tells. The first is best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clarity {
    /// In a branch that no other can have spoilt.
    Move,
    Bite,
    /// In a later branch, where a board that was not restored may be the cause.
    LaterMove,
    LaterBite,
    UnclearMove,
    Score,
}

pub(super) struct Watcher<'a> {
    pub real: &'a Runner<'a>,
    pub copy: Runner<'a>,
    pub outline: &'a Outline<'a>,
    pub source: Vec<&'a str>,
    pub lopsided: BTreeSet<u32>,
    /// Found on the first board that is watched.
    pub layouts: Option<Vec<Layout>>,
    pub endless: Option<String>,
    pub spent: Spent,
}

/// What the copy did on one board.
struct Trial {
    board: Board,
    /// Its last word, if it ended normally.
    last_word: Option<String>,
    is_cut: bool,
    found: Result<(Clarity, Difference, Vec<ShownLine>), Silence>,
}

impl Watcher<'_> {
    pub fn best_step(
        &mut self,
        failures: &[Outcome],
        others: OtherBoards,
    ) -> Result<WrongStep, Silence> {
        let mut trials = Vec::from_iter(self.trial(SMALL_BOARDS[0], None));
        let mut boards =
            Vec::from_iter(failures.iter().map(|outcome| (outcome.board, Some(outcome))));
        if others == OtherBoards::Allowed {
            boards.extend(SMALL_BOARDS[1..].iter().map(|&board| (board, None)));
        } else {
            trials.clear();
        }
        for (count, (board, outcome)) in boards.into_iter().enumerate() {
            // A wrong move of the first round cannot be bettered, and a later one seldom twice.
            let is_clear = |trial: &Trial| match &trial.found {
                Ok((Clarity::Move, found, _)) => {
                    !trial.is_right() && (found.route.len() == 1 || count > 2)
                }
                _ => false,
            };
            let is_hopeless = self.layouts.as_ref().is_none_or(Vec::is_empty);
            if count > 0 && (trials.iter().any(is_clear) || self.spent.is_enough() || is_hopeless) {
                break;
            }
            // Among equals, a board that the user already knows of comes first.
            let place =
                if outcome.is_some() { trials.len().saturating_sub(1) } else { trials.len() };
            trials.splice(place..place, self.trial(board, outcome));
        }
        let known = |trial: &Trial| failures.iter().find(|outcome| outcome.board == trial.board);
        trials.retain(|trial| known(trial).is_some() || !trial.is_right());
        trials.sort_by_key(|trial| {
            trial.found.as_ref().map_or((Clarity::Score, usize::MAX), |(clarity, found, _)| {
                match found.observation {
                    // The more rounds were right, the more that says.
                    Observation::Score { rounds, .. } => (*clarity, 3usize.saturating_sub(rounds)),
                    _ => (*clarity, found.route.len()),
                }
            })
        });
        let mut silence = Silence::NoBoard;
        for trial in trials {
            let outcome = match known(&trial) {
                Some(outcome) => Some(outcome.clone()),
                // A run that never ends would take the whole time limit to confirm.
                None if trial.found.is_ok() && !trial.is_cut => self.real.run(trial.board).ok(),
                None => None,
            };
            let Some(outcome) = outcome else { continue };
            let is_same = trial.is_like(&outcome);
            match trial.found {
                Ok((_, difference, lines)) if is_same => {
                    return Ok(self.real.wrong_step(&outcome, difference, lines));
                }
                _ if trial.is_cut && outcome.ended_normally() => {
                    silence = silence.max(Silence::TooLong)
                }
                Err(reason) if is_same => silence = silence.max(reason),
                _ => silence = Silence::BehavesDifferently,
            }
        }
        Err(silence)
    }

    fn trial(&mut self, board: Board, outcome: Option<&Outcome>) -> Option<Trial> {
        let run = self.copy.observe(board, Some(record::FILE)).ok()?;

        let text = String::from_utf8_lossy(&run.kept);
        let record = Record::parse(&text, self.outline);
        let game = Game::of(&board);
        self.layouts.get_or_insert_with(|| Layout::discover(&record, game.rounds[0].start()));
        if outcome.is_some_and(|outcome| outcome.verdict == Verdict::TimeLimit)
            && self.endless.is_none()
        {
            self.endless = silence::endless_part(&record, self.outline);
        }
        let is_cut = record.is_cut || matches!(run.ending, Ending::Stopped(_));
        let has_finished = run.ending == Ending::Exited(0) && !is_cut;
        let output = String::from_utf8_lossy(&run.output);
        let last_word = output.split_ascii_whitespace().last().unwrap_or_default();
        let last_word = has_finished.then(|| last_word.to_owned());
        let found = self.analyse(&record, &game, has_finished);
        self.spent.visits += record.visits.len();
        self.spent.bytes += text.len();
        self.spent.has_cut_run |= is_cut;
        Some(Trial { board, last_word, is_cut, found })
    }

    fn analyse(
        &self,
        record: &Record,
        game: &Game,
        has_finished: bool,
    ) -> Result<(Clarity, Difference, Vec<ShownLine>), Silence> {
        let layouts = self.layouts.as_deref().unwrap_or_default();
        let silence = |reason| if has_finished { reason } else { Silence::Unfinished };
        let run = Comparison::new(record, self.outline, game, layouts);
        let run = run.ok_or(silence(Silence::NoBoard))?;
        let ranker = Ranker { run: &run, source: &self.source, lopsided: &self.lopsided };
        let step =
            run.failures().find_map(|round| Some((round, run.explain(round, has_finished)?)));
        let left_behind = |round| Some((round, run.left_behind(round)?));
        let step = step.or_else(|| (1..game.rounds.len()).find_map(left_behind));
        let Some((round, (difference, scene))) = step else {
            if !has_finished || run.failures().next().is_some() {
                return Err(silence(Silence::Unclear));
            }
            // A round that need not be played proves nothing: a sibling's board may look the same.
            let rounds = game.rounds.iter().zip(&run.ended);
            let rounds =
                rounds.filter(|(round, end)| round.must_be_played() && end.is_some()).count();
            let (lines, held) = ranker.for_score(game.best().start().score);
            return Ok((Clarity::Score, game.score(rounds, held), lines));
        };
        let mut rounds = game.rounds.iter().filter(|round| round.route == difference.route);
        let is_later = run.is_later_branch(round);
        let clarity = match difference.observation {
            Observation::Bite { changed: Some(_), .. } => Clarity::LaterMove,
            Observation::Bite { .. } if is_later => Clarity::LaterBite,
            Observation::Bite { .. } => Clarity::Bite,
            Observation::NoMove { .. } if round > 0 => Clarity::UnclearMove,
            _ if rounds.any(|round| round.is_ambiguous(difference.frame)) => Clarity::UnclearMove,
            _ if is_later => Clarity::LaterMove,
            _ => Clarity::Move,
        };
        Ok((clarity, difference, ranker.for_step(&scene)))
    }
}

impl Trial {
    fn is_right(&self) -> bool {
        self.last_word == Some(crate::solver::solve(&self.board).to_string())
    }

    /// With undefined behaviour, or a macro that a probe has split, the copy is another program.
    fn is_like(&self, real: &Outcome) -> bool {
        match &self.last_word {
            Some(word) => {
                real.verdict == Verdict::WrongAnswer && real.got.rsplit(' ').next() == Some(word)
            }
            None if self.is_cut => !real.ended_normally(),
            None => real.verdict == Verdict::RuntimeError,
        }
    }
}
