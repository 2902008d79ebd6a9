//! Finds the smallest set of mistakes that reproduces every answer of a program.
//!
//! Thousands of sets are tried, so one may fit a few answers by chance. A set is therefore believed
//! only after it has predicted the program's answers on fresh boards: boards that part it from its
//! rivals, from itself with one mistake fewer, and from itself with one mistake more.

use std::collections::HashSet;

use rayon::prelude::*;

use super::catalogue::Form;
use super::hunt::Patience;
use super::rules::Style;
use super::{Mistake, Rules};
use crate::board::{Board, Cell};
use crate::solver::solve;

const MOST_MISTAKES: usize = 3;

/// Fresh boards on which each mistake of a set is asked to show, and on how many it must.
const PROBES_FOR_EACH: usize = 8;
const LEAST_SUPPORT: usize = 4;

/// Rivals that are checked in one round, and the most rounds for one size of set.
const MOST_RIVALS: usize = 24;
const MOST_ROUNDS: usize = 6;

/// A board and the number that a program printed for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reply {
    pub board: Board,
    pub answer: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Diagnosis {
    /// For each mistake made, its name or the names that no board can tell apart.
    pub mistakes: Vec<Vec<&'static Mistake>>,
    pub rules: Rules,
    /// Answers reproduced; how many of them are wrong; how many were predicted before being seen.
    pub answers: usize,
    pub wrong: usize,
    pub fresh: usize,
}

impl Diagnosis {
    pub fn names(&self) -> Vec<&'static Mistake> {
        self.mistakes.concat()
    }
}

#[derive(Clone)]
struct Suspect {
    flaws: Vec<(&'static Mistake, Form)>,
    rules: Rules,
}

impl Suspect {
    fn new(flaws: Vec<(&'static Mistake, Form)>, style: Style) -> Self {
        let mut rules = Rules { style, ..Rules::RIGHT };
        flaws.iter().for_each(|(_, form)| form(&mut rules));
        Self { flaws, rules }
    }

    /// Every set of `size` mistakes, in every form and style.
    fn all(size: usize) -> Vec<Self> {
        let mut sets: Vec<(usize, Vec<(&'static Mistake, Form)>)> = vec![(0, Vec::new())];
        for _ in 0..size {
            let mut larger = Vec::new();
            for (first_unused, flaws) in &sets {
                for (at, mistake) in Mistake::ALL.iter().enumerate().skip(*first_unused) {
                    let with = |&form: &Form| (at + 1, [flaws, &[(mistake, form)][..]].concat());
                    larger.extend(mistake.forms.iter().map(with));
                }
            }
            sets = larger;
        }
        let styled = |(_, flaws): (usize, Vec<(&'static Mistake, Form)>)| {
            let styles = Style::that_matter(flaws.iter().any(|(mistake, _)| mistake.corrupts));
            styles.iter().map(move |&style| Self::new(flaws.clone(), style))
        };
        sets.into_iter().flat_map(styled).collect()
    }

    fn explains(&self, replies: &[Reply]) -> bool {
        // Long searches wait until the short ones have had their chance to rule this out.
        let mut long = Vec::new();
        let fits = |reply: &Reply, answer: u32| reply.answer == i64::from(answer);
        for reply in replies {
            match self.rules.answer(&reply.board) {
                Some(answer) if !fits(reply, answer) => return false,
                Some(_) => {}
                None => long.push(reply),
            }
        }
        let patiently = |reply: &Reply| self.rules.watch(&reply.board, Patience::GREAT, &mut ());
        long.len() * 2 <= replies.len()
            && long.iter().all(|it| patiently(it).is_some_and(|answer| fits(it, answer)))
    }

    /// Some sets together keep the shark from ever biting twice. They would fit any program whose
    /// search never runs, for whatever reason.
    fn hunts(&self, boards: &[Board]) -> bool {
        let first_bite = |board: &Board| {
            u32::from(board.at(Cell::START).0.number() * self.rules.first_fish_counts)
        };
        let goes_on =
            |board: &&Board| self.rules.answer(board).is_some_and(|it| it > first_bite(board));
        boards.iter().take(100).filter(goes_on).nth(10).is_some()
    }

    fn with_one_fewer(&self) -> impl Iterator<Item = Rules> {
        (0..self.flaws.len()).map(|at| {
            Self::new([&self.flaws[..at], &self.flaws[at + 1..]].concat(), self.rules.style).rules
        })
    }

    fn with_one_more(&self) -> impl Iterator<Item = Rules> {
        let unused = |mistake: &&Mistake| !self.flaws.iter().any(|(ours, _)| ours == mistake);
        Mistake::ALL.iter().filter(unused).map(|mistake| {
            let mut rules = self.rules;
            mistake.forms[0](&mut rules);
            rules
        })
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
        let mut suspects: Vec<Suspect> = Suspect::all(size)
            .into_par_iter()
            .filter(|it| it.explains(&replies) && it.hunts(fresh))
            .collect();
        for _ in 0..MOST_ROUNDS {
            let Some(leader) = suspects.first().cloned() else {
                break;
            };
            let probes = probes(&leader, &suspects, fresh, &asked);
            asked.extend(&probes);
            let news = ask(&probes)?;
            replies.extend(&news);
            let tried = suspects.len();
            suspects.retain(|suspect| suspect.explains(&news));
            if !leader.explains(&news) || (tried > MOST_RIVALS && suspects.len() < tried) {
                continue;
            }
            let supported = |simpler: Rules| {
                let needs = |reply: &&Reply| {
                    simpler.answer(&reply.board).map(i64::from) != Some(reply.answer)
                };
                replies.iter().filter(needs).count() >= LEAST_SUPPORT
            };
            let mistakes =
                names(&leader, &suspects).filter(|_| leader.with_one_fewer().all(supported));
            return Ok(mistakes.map(|mistakes| Diagnosis {
                mistakes,
                rules: leader.rules,
                answers: replies.len(),
                wrong: replies.iter().filter(|reply| is_wrong(reply)).count(),
                fresh: news.len(),
            }));
        }
    }
    Ok(None)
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
    let wanted: Vec<(Rules, usize)> =
        (leader.with_one_fewer().map(|rules| (rules, PROBES_FOR_EACH)))
            .chain(others.filter(|rules| *rules != leader.rules).map(|rules| (rules, 1)))
            .collect();
    let parting = |&(rules, count): &(Rules, usize)| {
        // Only a difference in scoring is rare. For the rest, a long search means there is none.
        let patience = if rules.scoring == leader.rules.scoring { 1500 } else { usize::MAX };
        let differs = move |(board, answer): &&(Board, u32)| rules.answer(board) != Some(*answer);
        predicted.iter().take(patience).filter(differs).take(count).map(|(board, _)| *board)
    };
    let mut boards: Vec<Board> = wanted.par_iter().flat_map_iter(parting).collect();
    boards.sort_unstable();
    boards.dedup();
    boards
}

/// The leader's mistakes, each with its twins among the other survivors. `None` if the survivors
/// disagree in some way that cannot be put as "this one or that one".
fn names(leader: &Suspect, survivors: &[Suspect]) -> Option<Vec<Vec<&'static Mistake>>> {
    let ours: Vec<&'static Mistake> = leader.flaws.iter().map(|flaw| flaw.0).collect();
    let mut names: Vec<Vec<&'static Mistake>> = ours.iter().map(|&mistake| vec![mistake]).collect();
    let mut tangled = Vec::new();
    for survivor in survivors {
        let theirs: Vec<&'static Mistake> = survivor.flaws.iter().map(|flaw| flaw.0).collect();
        let extra: Vec<&'static Mistake> =
            theirs.iter().copied().filter(|it| !ours.contains(it)).collect();
        match (&extra[..], ours.iter().position(|it| !theirs.contains(it))) {
            ([twin], Some(at)) if !names[at].contains(twin) => names[at].push(twin),
            ([] | [_], _) => {}
            _ => tangled.extend(extra),
        }
    }
    tangled.iter().all(|mistake| names.concat().contains(mistake)).then_some(names)
}
