//! Finds the smallest set of mistakes that reproduces every answer of a program.
//!
//! Thousands of sets are tried, so one may fit a few answers by chance. A set is therefore believed
//! only after it has predicted the program's answers on fresh boards: boards that part it from its
//! rivals, from itself with one mistake fewer, and from itself with one mistake more. A board on
//! which the program gives no number confirms nothing.

use std::collections::HashSet;

use rayon::prelude::*;

use super::suspect::{Reply, Suspect};
use super::{Mistake, Rules};
use crate::board::Board;
use crate::solver::solve;

const MOST_MISTAKES: usize = 3;

/// Fresh boards on which each mistake of a set is asked to show.
const PROBES_PER_MISTAKE: usize = 8;

/// The replies in which each mistake must show: among all of them, and among the fresh ones.
const LEAST_REPLIES: usize = 4;
const LEAST_FRESH_REPLIES: usize = 2;

/// Rivals that are checked in one round, and the most rounds for one size of set.
const MOST_RIVALS: usize = 24;
const MOST_ROUNDS: usize = 6;

/// Two rule sets that score alike and agree on this many boards are taken to agree on all.
const MOST_BOARDS_COMPARED: usize = 1500;

#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    /// For each mistake made, its name or the names that no board can tell apart.
    pub mistakes: Vec<Vec<&'static Mistake>>,
    pub rules: Rules,
}

impl Diagnosis {
    pub fn names(&self) -> Vec<&'static Mistake> {
        self.mistakes.concat()
    }
}

/// Diagnoses a program from its `replies`, asking it about some of the `fresh` boards.
///
/// `ask` returns the replies that it got; a run that prints no number is no reply.
pub(crate) fn diagnose<E>(
    mut replies: Vec<Reply>,
    fresh: &[Board],
    mut ask: impl FnMut(&[Board]) -> Result<Vec<Reply>, E>,
) -> Result<Option<Diagnosis>, E> {
    let is_wrong = |reply: &Reply| !solve(&reply.board).is(reply.answer);
    // Wrong answers rule suspects out fastest, and short hunts are the quickest to replay.
    replies.sort_by_cached_key(|reply| (!is_wrong(reply), reply.answer));
    if !replies.first().is_some_and(is_wrong) {
        return Ok(None);
    }
    let mut asked: HashSet<Board> = replies.iter().map(|reply| reply.board).collect();
    for size in 1..=MOST_MISTAKES {
        let mut suspects =
            Suspect::search(size, |rules| rules.reproduce(&replies) && bites_twice(rules, fresh));
        let known = replies.len();
        let mut unanswered = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let Some(leader) = suspects.first().cloned() else {
                break;
            };
            let probes = probes(&leader, &suspects, fresh, &asked);
            asked.extend(&probes);
            let latest = ask(&probes)?;
            replies.extend(&latest);
            let is_unanswered = |board: &Board| latest.iter().all(|reply| reply.board != *board);
            unanswered.extend(probes.into_iter().filter(is_unanswered));
            let tried = suspects.len();
            suspects.retain(|suspect| suspect.rules.reproduce(&latest));
            if !leader.rules.reproduce(&latest) || (tried > MOST_RIVALS && suspects.len() < tried) {
                continue;
            }
            if !each_shows(&leader, &replies, LEAST_REPLIES)
                || !could_have_refuted(&leader, &suspects, &replies[known..], &unanswered)
            {
                return Ok(None);
            }
            let rules = leader.rules;
            return Ok(names(&leader, &suspects).map(|mistakes| Diagnosis { mistakes, rules }));
        }
    }
    Ok(None)
}

/// Some sets together keep the shark from ever biting twice. They would fit any program whose
/// search never runs, for whatever reason.
fn bites_twice(rules: &Rules, boards: &[Board]) -> bool {
    // Under the right rules, most boards have a second bite. This asks it of a tenth of a sample.
    boards.iter().take(100).filter(|board| rules.score_a_second_bite(board)).count() > 10
}

/// Whether each of the suspect's mistakes is needed to explain so many of the replies.
fn each_shows(suspect: &Suspect, replies: &[Reply], least: usize) -> bool {
    suspect.with_one_fewer().all(|simpler| {
        let unexplained = replies.iter().filter(|reply| !reply.is(simpler.answer(&reply.board)));
        unexplained.take(least).count() == least
    })
}

/// Whether the replies to fresh boards could have refuted `leader`. That none did is not enough.
fn could_have_refuted(
    leader: &Suspect,
    survivors: &[Suspect],
    replies: &[Reply],
    unanswered: &[Board],
) -> bool {
    let long_hunts = replies.iter().filter(|reply| leader.rules.score_a_second_bite(&reply.board));
    // A rival that was to be told apart on a board that got no reply is still in the running.
    let is_undecided = |rival: &Suspect| {
        let differs = |board: &Board| rival.rules.answer(board) != leader.rules.answer(board);
        rival.mistakes != leader.mistakes && unanswered.iter().any(differs)
    };
    replies.len() > unanswered.len()
        && long_hunts.count() >= LEAST_REPLIES
        && each_shows(leader, replies, LEAST_FRESH_REPLIES)
        && !survivors.iter().any(is_undecided)
}

/// Boards not yet asked on which `leader` differs from the rule sets nearest to it.
fn probes(
    leader: &Suspect,
    suspects: &[Suspect],
    fresh: &[Board],
    asked: &HashSet<Board>,
) -> Vec<Board> {
    let predicted: Vec<(Board, u32)> = fresh
        .par_iter()
        .filter(|board| !asked.contains(board))
        .filter_map(|board| Some((*board, leader.rules.answer(board)?)))
        .collect();
    let rivals = suspects.iter().step_by(suspects.len().div_ceil(MOST_RIVALS));
    let others = rivals.map(|rival| rival.rules).chain(leader.with_one_more());
    let mut wanted =
        Vec::from_iter(leader.with_one_fewer().map(|rules| (rules, PROBES_PER_MISTAKE)));
    wanted.extend(others.filter(|rules| *rules != leader.rules).map(|rules| (rules, 1)));
    let parting = |&(rules, count): &(Rules, usize)| {
        let compared =
            if rules.scoring == leader.rules.scoring { MOST_BOARDS_COMPARED } else { usize::MAX };
        let differs = move |(board, answer): &&(Board, u32)| rules.answer(board) != Some(*answer);
        predicted.iter().take(compared).filter(differs).take(count).map(|(board, _)| *board)
    };
    let mut boards: Vec<Board> = wanted.par_iter().flat_map_iter(parting).collect();
    // The boards above may all have short hunts, which leave most of a program's code unrun.
    let long_hunts = predicted.iter().map(|(board, _)| *board);
    boards.extend(
        long_hunts.filter(|board| leader.rules.score_a_second_bite(board)).take(PROBES_PER_MISTAKE),
    );
    boards.sort_unstable();
    boards.dedup();
    boards
}

/// The leader's mistakes, each with its twins among the other survivors. `None` if the survivors
/// disagree in some way that cannot be put as "this one or that one".
fn names(leader: &Suspect, survivors: &[Suspect]) -> Option<Vec<Vec<&'static Mistake>>> {
    let ours = &leader.mistakes;
    let mut names: Vec<Vec<&'static Mistake>> = ours.iter().map(|&mistake| vec![mistake]).collect();
    let mut unpaired = Vec::new();
    for Suspect { mistakes: theirs, .. } in survivors {
        let extra: Vec<&'static Mistake> =
            theirs.iter().copied().filter(|mistake| !ours.contains(mistake)).collect();
        match (&extra[..], ours.iter().position(|mistake| !theirs.contains(mistake))) {
            ([twin], Some(at)) if !names[at].contains(twin) => names[at].push(twin),
            ([] | [_], _) => {}
            _ => unpaired.extend(extra),
        }
    }
    unpaired.iter().all(|mistake| names.concat().contains(mistake)).then_some(names)
}
