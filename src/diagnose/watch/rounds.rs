//! Cuts a run into rounds: the runs of the loop that moves the fish.
//!
//! A round's board is read where that loop starts and where it ends, so half-made swaps, moves that
//! are taken back and undo logs need no rule of their own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use super::holder::{Cells, Holder, View};
use super::outline::{Outline, Statement};
use super::shape::{Content, Numbers, Shapes};
use super::trace::{CallId, Moment, Trace};
use crate::board::{Board, Fish};
use crate::diagnose::game::Position;

/// A loop or a function, by its first line. A function stands in for a loop that a macro hides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    Loop(u32),
    Function(u32),
}

/// One run of a site, with all that it calls.
pub(super) struct Stretch {
    pub site: Site,
    pub call: CallId,
    pub moments: Range<Moment>,
}

/// The recording copy on one board.
pub(super) struct TracedRun<'a> {
    pub board: Board,
    pub trace: Trace<'a>,
    pub outline: &'a Outline<'a>,
    pub holders: Vec<Holder<'a>>,
    /// It did not crash, and was not cut off.
    pub has_finished: bool,
    /// The functions that call themselves.
    pub recursive: BTreeSet<u32>,
    /// By their start, the outer before the inner.
    stretches: Vec<Stretch>,
}

pub(super) struct Round<'r> {
    pub stretch: &'r Stretch,
    /// The recursive calls that it is inside, the outermost first.
    pub path: Vec<CallId>,
    /// The board that it moves the fish on, if that can be told.
    pub view: Option<View<'r>>,
    /// What other variables that it uses say of the same fish.
    pub others: Vec<View<'r>>,
}

impl Round<'_> {
    pub fn start(&self) -> Moment {
        self.stretch.moments.start
    }

    pub fn last(&self) -> Moment {
        self.stretch.moments.end - 1
    }
}

impl<'a> TracedRun<'a> {
    pub fn new(
        board: Board,
        trace: Trace<'a>,
        outline: &'a Outline<'a>,
        shapes: &Shapes<'a>,
        has_finished: bool,
    ) -> Self {
        let recursed = trace.calls.iter().filter(|call| call.recursed_from.is_some());
        let mut recursive = BTreeSet::from_iter(recursed.map(|call| call.function));
        // A short hunt may never reach the call.
        recursive.extend(outline.lines.values().filter_map(|statement| {
            statement.function.filter(|line| statement.calls.contains(&outline.functions[line]))
        }));
        let holders = Holder::all(&trace, shapes);
        let stretches = stretches(&trace, outline);
        Self { board, trace, outline, holders, has_finished, recursive, stretches }
    }

    pub fn statement(&self, moment: Moment) -> &'a Statement<'a> {
        self.outline.at(self.trace.visits[moment].line)
    }

    /// The tables of steps that a line reads. A ninth entry may be any filler.
    pub fn tables(&self, at: Moment) -> impl Iterator<Item = (&'a str, Vec<i32>)> {
        self.statement(at).reads.iter().filter_map(move |&name| {
            let numbers = Numbers::parse(self.trace.value(name, at)?).in_order();
            let count = |wanted: i32| numbers.iter().filter(|&&it| it == wanted).count();
            let is_steps = count(-1) > 1 && count(1) > 1 && (8..=18).contains(&numbers.len());
            (is_steps && count(-1) + count(0) + count(1) + 2 >= numbers.len())
                .then_some((name, numbers))
        })
    }

    /// The first loop that looks up a step for every fish, for a program in which none then moves.
    fn stepping_site(&self) -> Option<Site> {
        let steps = |it: &Stretch| {
            it.moments.clone().filter(|&at| self.tables(at).next().is_some()).take(15).count()
        };
        let mut loops = self.stretches.iter().filter(|it| matches!(it.site, Site::Loop(_)));
        loops.find(|it| self.may_swim(it) && steps(it) == 15).map(|it| it.site)
    }

    /// Whether the run outlasts all that comes before a moment. After a crash, calls only return.
    pub fn goes_on_from(&self, moment: Moment) -> bool {
        self.has_finished || self.trace.visits[moment..].iter().any(|visit| !visit.is_resumed)
    }

    /// A stretch, cut wherever its loop starts again.
    pub fn passes(&self, Stretch { site, call, moments }: &Stretch) -> Vec<Range<Moment>> {
        let visits = &self.trace.visits;
        let own = Vec::from_iter(moments.clone().filter(|&at| visits[at].call == *call));
        let starts_again = |pair: &&[Moment]| {
            let (last, next) = (visits[pair[0]], visits[pair[1]]);
            match *site {
                Site::Loop(head) => next.line == head && (last.line != head || last.is_resumed),
                Site::Function(_) => next.line < last.line,
            }
        };
        let starts = own.windows(2).filter(starts_again).map(|pair| pair[1]);
        let cuts = Vec::from_iter([moments.start].into_iter().chain(starts).chain([moments.end]));
        cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// The holders that a stretch can name.
    fn in_sight(&self, stretch: &Stretch) -> impl Iterator<Item = &Holder<'a>> {
        let call = stretch.call;
        self.holders.iter().filter(move |it| it.variable.owner.is_none_or(|owner| owner == call))
    }

    /// For each site, the most fish by which a run of it ends away from every board held before.
    /// Copying a board or putting one back scores nothing, and a bite at most one.
    fn novelty(&self) -> BTreeMap<Site, usize> {
        let mut first_held: HashMap<[Cells; 16], Moment> = HashMap::new();
        for holder in &self.holders {
            for (at, slots) in &holder.history {
                let first = first_held.entry(holder.cells(slots)).or_insert(*at);
                *first = (*first).min(*at);
            }
        }
        let input = Position::first(&self.board);
        let mut most = BTreeMap::new();
        for stretch @ Stretch { site, moments, .. } in &self.stretches {
            for holder in self.in_sight(stretch).filter(|it| it.changes_in(moments).count() > 0) {
                let end = holder.at(moments.end - 1).map(|slots| holder.cells(slots));
                let Some(end) = end.filter(|end| first_held[end] > moments.start) else { continue };
                let placed = Fish::all().filter_map(|fish| Some((fish, end[fish.index()].only()?)));
                let mut placed = Vec::from_iter(placed);
                // A table that is still being filled has many fish in one cell.
                placed.sort_by_key(|&(_, cell)| cell);
                placed.dedup_by_key(|&mut (_, cell)| cell);
                let from_input =
                    placed.iter().filter(|it| input.fish_in(it.1) != Some(it.0)).count();
                let most = most.entry(*site).or_default();
                if from_input > *most && self.may_swim(stretch) {
                    let earlier = first_held.iter().filter(|(_, at)| **at <= moments.start);
                    let distances = earlier.map(|(cells, _)| {
                        placed.iter().filter(|(fish, cell)| !cells[fish.index()].has(*cell)).count()
                    });
                    *most = distances.fold(from_input, usize::min).max(*most);
                }
            }
        }
        most
    }

    /// Swimming needs a sum and a test, and does not search further.
    fn may_swim(&self, Stretch { moments, .. }: &Stretch) -> bool {
        let mut statements = moments.clone().map(|at| self.statement(at));
        let calls = &self.trace.calls;
        let mut inner = calls[calls.partition_point(|call| call.open.start <= moments.start)..]
            .iter()
            .take_while(|call| call.open.start < moments.end);
        statements.clone().any(|it| it.has_sum && !it.is_loop)
            && statements.any(Statement::is_condition)
            && !inner.any(|call| {
                call.recursed_from.is_some_and(|outer| calls[outer].open.start <= moments.start)
            })
    }

    pub fn rounds(&self, sites: &BTreeSet<Site>) -> Vec<Round<'_>> {
        let swims = Vec::from_iter(self.stretches.iter().filter(|it| sites.contains(&it.site)));
        let Some(&first) = swims.first() else { return Vec::new() };
        // A program may keep the same fact twice. The first round shows which it keeps up to date.
        let changing = |content| {
            self.holder(first, content).filter(|it| it.changes_in(&first.moments).count() > 0)
        };
        let places = Content::PLACES.into_iter().filter(|&it| self.holder(first, it).is_some());
        let places = places.min_by_key(|&content| changing(content).is_none());
        let input = Position::first(&self.board);
        let facings = Content::DIRECTIONS.into_iter().filter_map(|content| {
            let view = self.view(first, places?, Some(content))?;
            let wrong = view.at(first.moments.end - 1).differences(&input.after_swim());
            view.at(first.moments.start).shows(&input).then_some((wrong.len(), content))
        });
        let facings = facings.min().map(|(_, content)| content);
        let rounds = swims.into_iter().map(|stretch| {
            let stack = self.trace.stack(stretch.call);
            let is_recursive =
                |&call: &CallId| self.recursive.contains(&self.trace.calls[call].function);
            let mut path = Vec::from_iter(stack.filter(is_recursive));
            path.reverse();
            let view = places.and_then(|places| self.view(stretch, places, facings));
            let other_places = Content::PLACES.into_iter().filter(|&other| Some(other) != places);
            let other_facings =
                Content::DIRECTIONS.into_iter().filter(|&other| Some(other) != facings);
            let others = other_places
                .filter_map(|other| self.view(stretch, other, None))
                .chain(other_facings.filter_map(|other| self.view(stretch, places?, Some(other))));
            Round { stretch, path, view, others: others.collect() }
        });
        rounds.collect()
    }

    fn view(
        &self,
        stretch: &Stretch,
        places: Content,
        facings: Option<Content>,
    ) -> Option<View<'_>> {
        let places = self.holder(stretch, places)?;
        let Some(content) = facings else { return Some(View { places, facings: None }) };
        let facings = self.holder(stretch, content)?;
        // A list of fish in the order of the input looks like a grid, but its fish do not move.
        let is_list = content == Content::DirectionByCell
            && facings.variable != places.variable
            && self
                .in_sight(stretch)
                .any(|it| it.variable == facings.variable && it.content == Content::FishByCell);
        (!is_list).then_some(View { places, facings: Some(facings) })
    }

    /// The holder that a stretch changes or, failing that, the one that it names. A saved copy is
    /// neither, and of boards that are stacked in one variable, only a change tells which is meant.
    fn holder(&self, stretch: &Stretch, content: Content) -> Option<&Holder<'a>> {
        let Stretch { moments, .. } = stretch;
        let fitting = |it: &&Holder| it.content == content && it.at(moments.start).is_some();
        let holders = Vec::from_iter(self.in_sight(stretch).filter(fitting));
        let changed = holders.iter().filter(|it| it.changes_in(moments).count() > 0);
        if let Some(changed) = changed.max_by_key(|it| it.changes_in(moments).count()) {
            return Some(changed);
        }
        let is_named = |holder: &&Holder| {
            let name = holder.variable.name;
            let means_it = |at: Moment| {
                self.trace.variable(name, self.trace.visits[at].call) == holder.variable
            };
            // If the variable changes where no holder does, the board is elsewhere in it.
            let mut changes = self.trace.values[&holder.variable].iter();
            moments.clone().any(|at| self.statement(at).mentions(name) && means_it(at))
                && (content != Content::FishByCell
                    || changes.all(|it| it.0 <= moments.start || it.0 >= moments.end))
        };
        let named = Vec::from_iter(holders.into_iter().filter(is_named));
        let agree = |pair: &[&Holder]| pair[0].at(moments.start) == pair[1].at(moments.start);
        named.last().copied().filter(|_| named.windows(2).all(agree))
    }
}

/// The innermost sites that move nearly as many fish as any does, in any of these runs. A program
/// may have several, such as one for the first round and one for the rest.
pub(super) fn swimming_sites(runs: &[TracedRun]) -> BTreeSet<Site> {
    const ONE_SWAP: usize = 2;
    let novelty = Vec::from_iter(runs.iter().flat_map(TracedRun::novelty));
    let most = novelty.iter().map(|&(_, fish)| fish).max().unwrap_or(0);
    // A run that dies after one swap does not show which of the loops around it is the round.
    if most < ONE_SWAP || most == ONE_SWAP && !runs.iter().all(|run| run.has_finished) {
        return runs.iter().filter_map(TracedRun::stepping_site).take(1).collect();
    }
    let enough = novelty.into_iter().filter(|&(_, fish)| 4 * fish >= 3 * most);
    let candidates = BTreeSet::from_iter(enough.map(|(site, _)| site));
    let mut innermost = candidates.clone();
    for run in runs {
        let stretches =
            Vec::from_iter(run.stretches.iter().filter(|it| candidates.contains(&it.site)));
        for pair in stretches.windows(2) {
            if pair[1].moments.start < pair[0].moments.end && pair[0].site != pair[1].site {
                innermost.remove(&pair[0].site);
            }
        }
    }
    innermost
}

fn stretches(trace: &Trace, outline: &Outline) -> Vec<Stretch> {
    let mut all: Vec<Stretch> = Vec::new();
    // By call, the places in `all` of the loops that it is running.
    let mut running: Vec<Vec<usize>> = vec![Vec::new(); trace.calls.len()];
    for (moment, visit) in trace.visits.iter().enumerate() {
        let call = &trace.calls[visit.call];
        let stretch = |site| Stretch { site, call: visit.call, moments: moment..call.open.end };
        if call.open.start == moment {
            all.push(stretch(Site::Function(call.function)));
        } else if let Some(Statement { loops, .. }) = outline.lines.get(&visit.line) {
            let running = &mut running[visit.call];
            let is_same = |(index, line): &(&usize, &u32)| all[**index].site == Site::Loop(**line);
            let kept = running.iter().zip(loops).take_while(is_same).count();
            for ended in running.drain(kept..) {
                all[ended].moments.end = moment;
            }
            for &line in &loops[kept..] {
                running.push(all.len());
                all.push(stretch(Site::Loop(line)));
            }
        }
    }
    all
}
