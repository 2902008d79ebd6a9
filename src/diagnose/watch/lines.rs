//! The lines to show for each symptom. There are no weights: a symptom lists kinds of line, and the
//! first three different lines are shown.

use std::collections::BTreeSet;

use super::outline::Statement;
use super::rounds::TracedRun;
use super::trace::Moment;
use crate::board::{Direction, Fish};
use crate::diagnose::finding::{ShownLine, Symptom, WrongStep};

const MOST_LINES: usize = 3;

/// What ran around a failure.
pub(super) struct Scene<'r> {
    pub run: &'r TracedRun<'r>,
    /// The step at fault: one fish's move, or what ran between two rounds.
    pub moments: Vec<Moment>,
    /// What ran before the last round that was right or, for the score, around the best hunt's end.
    pub earlier: Vec<Moment>,
}

/// A line, and the moment whose values to show.
type LineAt = (u32, Option<Moment>);

pub(super) fn choose(step: &WrongStep, scene: &Scene) -> Vec<ShownLine> {
    let Scene { moments, earlier, .. } = scene;
    let tables = scene.wrong_tables();
    let aims = scene.aims();
    // The tests that come after a cell has been worked out decide whether to go there.
    let look = scene.look_in_question(step, &aims);
    let first_look = moments.iter().position(|&at| scene.starts_look(at, &aims));
    let all_looks = &moments[first_look.unwrap_or(0)..];
    let aimed = &[look.unwrap_or_default(), all_looks].concat();
    let deciding = scene.earliest(aimed, is_test);
    let all_tests = scene.earliest(moments, is_test);
    let mut tests = scene.latest(moments, is_test);
    let last_test = first(1, &tests);
    tests.sort_by_key(|&it| {
        aims.iter().all(|aim| aim.0 != it.0) && !scene.feeds(&first(2, &aims), &[it])
    });
    let [aim, test] = [&aims, &tests].map(|lines| first(1, lines));
    let mut turns = scene.latest(moments, is_turn);
    turns.sort_by_key(|&it| !scene.statement(it).has_remainder && !scene.feeds(&[it], &aims));
    let turn = first(1, &turns);
    let jumps = scene.earliest(moments, |it| it.is_jump && (it.is_test || !is_test(it)));
    let loops = scene.latest(moments, |it| it.is_loop);
    let all_stores = scene.earliest(moments, |it| scene.is_store(it));
    // A store that is missing belongs between the first and the last.
    let [first_store, last_store] =
        [all_stores.first(), all_stores.last()].map(|it| Vec::from_iter(it.copied()));
    let stores = scene.wrong_first(step, all_stores.clone());
    let is_bite = |it: &Statement| scene.is_store(it) && !scene.is_copy(it) && it.loops.len() < 2;
    let [bite, earlier_bite] = [moments, earlier].map(|it| first(1, &scene.latest(it, is_bite)));
    let [call, earlier_call] = [moments, earlier].map(|moments| first(1, &scene.calls(moments)));
    let kinds = match step.symptom {
        Symptom::BoardChanged => scene.keeping(step, call),
        Symptom::StaysEaten(_) => vec![first(2, &scene.writers_for(&test)), earlier_call, tests],
        // It faces the right way, so the turn and the tests have done their work.
        Symptom::WrongCell(fish) if faces_rightly(step, fish) => {
            vec![tables, first(2, &aims), stores]
        }
        Symptom::WrongCell(_) => vec![tables, turn, first(2, &deciding), aims],
        Symptom::AvoidsEmpty(_) => vec![tables, first(2, &deciding), earlier_bite, turn],
        Symptom::IntoShark(_) => {
            let equalities = scene.earliest(aimed, |it| is_test(it) && it.has_equality);
            vec![tables, first(1, &equalities), first(2, &deciding), earlier_bite, turn]
        }
        Symptom::WrongDirection(_) => vec![first(1, &stores), turn, last_store, stores, tests],
        Symptom::WrongState(_) => {
            vec![first(1, &stores), first_store, last_store, last_test, stores]
        }
        Symptom::OutOfDate(_) | Symptom::SeveralPrey => vec![stores, tests],
        Symptom::Stuck(_) => vec![tables, scene.loop_around(&aim), turn, tests],
        Symptom::LostTurn(_) => vec![test, jumps, loops, tests],
        Symptom::EatenMoves(_) => vec![first(1, &all_tests), earlier_bite, earlier_call, tests],
        Symptom::SecondTurn(_) => vec![first(2, &jumps), all_tests, loops],
        Symptom::NoSwim => vec![last_test, jumps, tests],
        Symptom::OutOfReach(_) => vec![tables, aim.clone(), test, scene.writers_for(&aim), call],
        Symptom::NoPrey => vec![test, bite, call, earlier_call, tests],
        Symptom::EatsInCopy => vec![scene.calls(moments), bite],
        // It works out the right cell, so some test turns the prey down.
        Symptom::MissedBite(_) if let Some(look) = look => {
            vec![first(2, &scene.latest(look, is_test)), last_test, tests]
        }
        Symptom::MissedBite(_) => {
            vec![tables, test, scene.loop_around(&aim), aim, tests, earlier_call]
        }
        Symptom::WrongTotal(None) => {
            let last_jump = first(1, &scene.latest(moments, |it| it.is_jump));
            vec![last_jump, Vec::from_iter(scene.print()), last_test]
        }
        Symptom::WrongTotal(Some(_)) => scene.scoring(),
        Symptom::NotPrinted => Vec::new(),
    };
    first(MOST_LINES, &kinds.concat()).into_iter().map(|line| scene.show(line)).collect()
}

/// The first few different lines of these.
fn first(count: usize, lines: &[LineAt]) -> Vec<LineAt> {
    let mut seen = BTreeSet::new();
    lines.iter().copied().filter(|&(line, _)| seen.insert(line)).take(count).collect()
}

fn faces_rightly(step: &WrongStep, fish: Fish) -> bool {
    let mut seen = step.seen.iter().flat_map(|seen| &seen.fish);
    seen.any(|it| it.0 == fish && it.2 == step.right.place(fish).map(|(_, facing)| facing))
}

/// An `if`, a `while`, or a helper's `return a < b`.
fn is_test(it: &Statement) -> bool {
    it.is_condition() && !it.reads.is_empty()
        || it.is_jump && (it.has_comparison || it.has_equality)
}

/// `way = (way + turn) % 8`, or `way += 1`.
fn is_turn(it: &Statement) -> bool {
    let counts = it.has_sum && it.reads.iter().all(|name| it.writes.contains(name));
    it.has_remainder && !it.is_test || counts && !it.is_loop
}

fn prints(it: &Statement) -> bool {
    let is_output = |name: &&str| name.contains("print") || ["write", "log"].contains(name);
    it.calls.iter().any(is_output) || it.reads.contains(&"cout")
}

/// Whether eight or nine numbers, or as many pairs, are the steps of the directions in their order.
fn is_right_table(numbers: &[i32]) -> bool {
    let steps = (0..8).map(|index| Direction::from_index(index).step());
    let (down, across): (Vec<i32>, Vec<i32>) = steps.map(|it| (it.0 as i32, it.1 as i32)).unzip();
    let every_other = |from| Vec::from_iter(numbers[from..].iter().copied().step_by(2));
    // Direction 8 may stand first, for a program that takes 1 to 8 modulo 8.
    let has = |right: &[i32]| {
        let columns = [numbers.to_vec(), every_other(0), every_other(1)];
        columns.iter().any(|it| it.repeat(2).windows(8).any(|eight| eight == right))
    };
    usize::from(has(&down)) + usize::from(has(&across)) >= numbers.len() / 8
}

impl<'r> Scene<'r> {
    fn statement(&self, (line, _): LineAt) -> &'r Statement<'r> {
        self.run.outline.at(line)
    }

    fn line(&self, at: Moment) -> LineAt {
        (self.run.trace.visits[at].line, Some(at))
    }

    fn earliest(&self, moments: &[Moment], is_wanted: impl Fn(&Statement) -> bool) -> Vec<LineAt> {
        let all = moments.iter().map(|&at| self.line(at));
        let mut lines = first(usize::MAX, &Vec::from_iter(all));
        lines.retain(|&it| is_wanted(self.statement(it)) && !prints(self.statement(it)));
        lines
    }

    fn latest(&self, moments: &[Moment], is_wanted: impl Fn(&Statement) -> bool) -> Vec<LineAt> {
        self.earliest(&Vec::from_iter(moments.iter().rev().copied()), is_wanted)
    }

    /// Those that name the variable that was seen to be wrong come first.
    fn wrong_first(&self, step: &WrongStep, mut lines: Vec<LineAt>) -> Vec<LineAt> {
        let wrong = step.seen.as_ref().map_or("", |seen| &seen.at_fault);
        lines.sort_by_key(|&it| !self.statement(it).mentions(wrong));
        lines
    }

    fn is_board(&self, name: &str) -> bool {
        self.run.holders.iter().any(|holder| holder.variable.name == name)
    }

    fn calls_own(&self, it: &Statement) -> bool {
        self.run.outline.functions.values().any(|name| it.calls.contains(name))
    }

    fn recurses(&self, it: &Statement) -> bool {
        let functions = &self.run.outline.functions;
        self.run.recursive.iter().flat_map(|it| functions.get(it)).any(|f| it.calls.contains(f))
    }

    /// An assignment to a part of something, or a library call such as `swap` on a board.
    fn is_store(&self, it: &Statement) -> bool {
        let is_on_board = it.names().any(|name| self.is_board(name));
        it.is_store && (!it.writes.is_empty() || is_on_board && !self.calls_own(it))
    }

    /// The calls that lead on to a round.
    fn calls(&self, moments: &[Moment]) -> Vec<LineAt> {
        let others = self.latest(moments, |it| self.calls_own(it) && !it.is_test);
        [self.latest(moments, |it| self.recurses(it)), others].concat()
    }

    fn loop_around(&self, lines: &[LineAt]) -> Vec<LineAt> {
        let line = lines.first().and_then(|&it| self.statement(it).loops.last());
        self.latest(&self.moments, |it| it.is_loop && it.loops.last() == line)
    }

    fn wrong_tables(&self) -> Vec<LineAt> {
        let readers = self.earliest(&self.moments, |it| it.has_subscript);
        let tables = readers.into_iter().filter_map(|it| it.1).flat_map(|at| self.run.tables(at));
        let declared = tables.filter(|it| !is_right_table(&it.1)).filter_map(|(name, _)| {
            self.run.outline.lines.iter().find(|(_, it)| it.writes.contains(&name))
        });
        declared.map(|(&line, _)| (line, None)).collect()
    }

    /// The sums that work out a cell, those with a table of steps first.
    fn aims(&self) -> Vec<LineAt> {
        let is_sum = |it: &Statement| it.has_sum && it.reads.len() > 1;
        let mut sums = self.latest(&self.moments, |it| is_sum(it) && !self.recurses(it));
        sums.sort_by_cached_key(|&it| {
            (
                it.1.and_then(|at| self.run.tables(at).next()).is_none(),
                self.statement(it).is_store,
                is_turn(self.statement(it)),
            )
        });
        sums
    }

    fn feeds(&self, writers: &[LineAt], readers: &[LineAt]) -> bool {
        let mut written = writers.iter().flat_map(|&it| &self.statement(it).writes);
        written.any(|name| readers.iter().any(|&it| self.statement(it).reads.contains(name)))
    }

    /// The lines that last wrote what these read, those that name a board first.
    fn writers_for(&self, readers: &[LineAt]) -> Vec<LineAt> {
        let mut writers = Vec::new();
        for &reader in readers {
            let before = Vec::from_iter(0..reader.1.unwrap_or(0));
            for name in &self.statement(reader).reads {
                let writes = |it: &Statement| it.writes.contains(name) && it.function.is_some();
                writers.extend(first(1, &self.latest(&before, |it| writes(it) && !it.is_loop)));
            }
        }
        writers.sort_by_key(|&it| !self.statement(it).names().any(|name| self.is_board(name)));
        writers
    }

    /// Whether the program starts to work out a cell at this moment.
    fn starts_look(&self, at: Moment, aims: &[LineAt]) -> bool {
        aims.first().is_some_and(|aim| aim.0 == self.line(at).0)
    }

    /// What ran from working out the cell that is wrongly taken or passed over, up to the next.
    fn look_in_question(&self, step: &WrongStep, aims: &[LineAt]) -> Option<&[Moment]> {
        let cell = match step.symptom {
            Symptom::IntoShark(_) => step.right.shark,
            Symptom::WrongCell(it) | Symptom::AvoidsEmpty(it) | Symptom::MissedBite(it) => {
                step.right.place(it)?.0
            }
            _ => return None,
        };
        let [row, column] = [cell.row(), cell.column()].map(i64::from);
        let axes = aims.iter().take(2).flat_map(|&it| &self.statement(it).writes).take(2);
        self.moments.chunk_by(|_, &next| !self.starts_look(next, aims)).find(|look| {
            let held =
                Vec::from_iter(axes.clone().flat_map(|it| self.run.trace.number(it, look[0])));
            self.starts_look(look[0], aims) && (held == [row, column] || held == [column, row])
        })
    }

    fn boards_among(&self, names: &[&str]) -> usize {
        BTreeSet::from_iter(names.iter().filter(|name| self.is_board(name))).len()
    }

    fn is_copy(&self, it: &Statement) -> bool {
        let words = ["opy", "clone", "cpy"];
        let says_so = it.calls.iter().any(|name| words.iter().any(|word| name.contains(word)));
        let passes_on = says_so
            || it.is_jump
            || self.boards_among(&it.writes) > 0 && !self.calls_own(it) && !it.has_sum;
        passes_on
            && self.boards_among(&it.reads) > usize::from(it.is_store && !says_so)
            && !it.is_test
    }

    /// What copies a board, what stores to one after the recursive call, and that call.
    fn keeping(&self, step: &WrongStep, call: Vec<LineAt>) -> Vec<Vec<LineAt>> {
        let all = [&self.moments[..], &self.earlier].concat();
        let copies = self.wrong_first(step, self.earliest(&all, |it| self.is_copy(it)));
        let visits = &self.run.trace.visits;
        let has_returned =
            |&at: &Moment| visits[at].is_resumed && self.recurses(self.run.statement(at));
        let after = &self.moments[self.moments.iter().position(has_returned).unwrap_or(0)..];
        let stores = self.earliest(after, |it| self.boards_among(&it.writes) > 0 && !it.is_test);
        let stores = self.wrong_first(step, stores);
        vec![first(1, &copies), first(1, &stores), call, copies, stores]
    }

    /// The last line that printed or, if none did, that could have.
    fn print(&self) -> Option<LineAt> {
        let ran = self.moments.iter().rfind(|&&at| prints(self.run.statement(at)));
        let any = self.run.outline.lines.iter().rfind(|(_, it)| prints(it));
        ran.map(|&at| self.line(at)).or(any.map(|it| (*it.0, None)))
    }

    /// What keeps the printed variable, its guard, the sum, and the first call of the search.
    fn scoring(&self) -> Vec<Vec<LineAt>> {
        let Some(print) = self.print() else { return Vec::new() };
        let TracedRun { outline, trace, recursive, .. } = self.run;
        // A line that the best hunt never reaches may be the one at fault. It has no values.
        let such = |is_wanted: &dyn Fn(&Statement) -> bool| {
            let ran =
                |line| self.earlier.iter().copied().rfind(|&at| trace.visits[at].line == line);
            let wanted = outline.lines.iter().filter(|(_, it)| is_wanted(it) && !prints(it));
            Vec::from_iter(wanted.map(|(&line, _)| (line, ran(line))))
        };
        let in_search = |it: &Statement| it.function.is_some_and(|it| recursive.contains(&it));
        let printed = self.statement(print);
        // The lines that give one of these variables or functions its value.
        let sources = |names: &[&str]| {
            let is_named = |name: &&str| names.contains(name) && !self.is_board(name);
            let mut lines = such(&|it| {
                let returns =
                    it.is_jump && it.function.is_some_and(|f| is_named(&outline.functions[&f]));
                let appends =
                    it.is_store && it.reads.first().is_some_and(is_named) && !self.calls_own(it);
                (returns || appends || it.writes.iter().any(is_named)) && !it.reads.is_empty()
            });
            lines.sort_by_key(|&it| {
                !in_search(self.statement(it)) && self.statement(it).loops.is_empty()
            });
            lines
        };
        let keeps = sources(&printed.reads);
        let guard = keeps.first().and_then(|&it| self.statement(it).guard);
        let guard = such(&is_test).into_iter().filter(|it| Some(it.0) == guard).collect();
        let kept =
            Vec::from_iter(keeps.iter().flat_map(|&it| self.statement(it).reads.iter().copied()));
        let mut sums = sources(&kept);
        sums.extend(such(&|it| it.has_sum && self.recurses(it)));
        sums.retain(|it| first(1, &keeps).iter().all(|keep| keep.0 != it.0));
        sums.sort_by_key(|&it| !self.statement(it).has_sum);
        let starts = such(&|it| self.recurses(it) && !in_search(it));
        let text = outline.text(print.0);
        let computes = text.contains(['-', '[']) || printed.has_sum && !text.contains('"');
        let print = first(usize::from(computes), &[print]);
        vec![print, first(1, &keeps), guard, first(1, &sums), starts, sums, keeps]
    }

    /// With the integers that it names, once it has run. Those that it writes come first.
    fn show(&self, (line, at): LineAt) -> ShownLine {
        const MOST_LETTERS: usize = 160;
        let (trace, statement) = (&self.run.trace, self.run.outline.at(line));
        // A search that it calls would leave the values of another step.
        let at = at.map(|at| if self.recurses(statement) { at } else { trace.end_of_visit(at) });
        let mut seen = BTreeSet::new();
        let names = statement.names().filter(|name| seen.insert(*name));
        let values = names.filter_map(|name| Some((name.to_owned(), trace.number(name, at?)?)));
        let source = self.run.outline.text(line).trim().chars().take(MOST_LETTERS).collect();
        ShownLine { line, source, values: values.collect() }
    }
}
