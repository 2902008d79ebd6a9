//! Runs boards in a runtime that is already up, since starting one takes far longer than a board.
//!
//! A *driver*, written in the program's language, stays alive under a warden and gives each board
//! a fresh copy of the program. A warm run counts only if it ends normally and far from every
//! limit. In any other case, trouble of our own included, the caller runs the board cold, and that
//! run says what is wrong.

use std::sync::Mutex;

use super::pool::Pool;
use super::protocol::{Observation, Request};
use super::warden_client::lock;
use super::{Judge, Limits, Outcome, Program, Variant};

/// Boards that must give the same result both ways before a warm run is believed alone.
const TRIAL_BOARDS: usize = 3;

pub(super) struct Warm<'a> {
    /// Absent if the driver cannot be built or run here.
    pool: Option<Pool<'a>>,
    tally: Mutex<WarmCounts>,
}

#[derive(Default)]
struct WarmCounts {
    agreed: usize,
    has_differed: bool,
    useful: usize,
    wasted: usize,
}

impl<'a> Warm<'a> {
    /// `None` if the program's language has no driver.
    pub fn new(judge: &'a Judge, program: &Program, limits: Limits) -> Option<Self> {
        let driver = program.language()?.recipe().warm_driver?;
        let variant = Variant {
            files: vec![(driver.file.into(), driver.text.into())],
            driver: Some(driver.file.into()),
            ..Variant::default()
        };
        let mut pool = None;
        if cfg!(target_os = "linux")
            && let Ok(Ok(driven)) = judge.build_variant(program, &variant)
        {
            pool = Some(Pool::cold(&judge.workspace, &driven, limits).kept_warm_for(driver.boards));
        }
        Some(Self { pool, tally: Mutex::default() })
    }

    pub fn for_good(self) -> Self {
        Self { pool: self.pool.map(|pool| pool.kept_warm_for(usize::MAX)), ..self }
    }

    /// Why boards are now run cold, if they are.
    pub fn failure(&self) -> Option<&'static str> {
        let tally = lock(&self.tally);
        if self.pool.is_none() {
            Some("that does not work on this system")
        } else if tally.has_differed {
            Some("a warm and a cold run of one board differed in their result or their cost")
        } else if tally.wasted > TRIAL_BOARDS + tally.useful / 4 {
            // A wasted run can cost as much as a cold one, so only a few are put up with.
            Some("it does what only a process of its own can, or comes near a limit")
        } else {
            None
        }
    }

    pub fn is_trusted(&self) -> bool {
        let tally = lock(&self.tally);
        tally.agreed >= TRIAL_BOARDS && !tally.has_differed
    }

    /// A run that ended normally and far from every limit, if there was one.
    pub fn run(&self, input: &str) -> Option<Observation> {
        let pool = self.pool.as_ref()?;
        if self.failure().is_some() {
            pool.dismiss_idle();
            return None;
        }
        let run = pool.run(&Request { warm: true, ..pool.program.request(input, None) }).ok();
        match run {
            Some(_) => lock(&self.tally).useful += 1,
            None => lock(&self.tally).wasted += 1,
        }
        run
    }

    /// Takes one board's two outcomes. A board that was easy warm and is near a limit cold shows
    /// that warm runs say nothing about the limits.
    pub fn compare(&self, warm: &Outcome, cold: &Outcome, limits: Limits) {
        let is_near_limit =
            cold.cpu > limits.cpu * 3 / 4 || cold.memory_kb > limits.memory_mb * 1024 * 3 / 4;
        if is_near_limit || warm.verdict != cold.verdict || warm.got != cold.got {
            lock(&self.tally).has_differed = true;
        } else {
            lock(&self.tally).agreed += 1;
        }
    }
}
