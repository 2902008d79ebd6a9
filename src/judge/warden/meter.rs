//! Adds up the measurements of one run, and says when a limit is passed.
//!
//! A program that gets no work done is either asleep, which is its own doing, or waiting for a
//! processor, which is the machine's. Each look at it says which, and only sleep is charged.

use std::time::Duration;

use crate::judge::os::{MOST_THREADS, Usage};
use crate::judge::protocol::{Breach, Orders};

/// How often a running program is measured. Most are done before the first time.
pub(super) const TICK: Duration = Duration::from_millis(10);

#[derive(Default)]
pub(super) struct Meter {
    pub cpu: Duration,
    pub memory_kb: u64,
    /// What a warm runtime had used before this board.
    earlier_cpu: Duration,
    asleep: Duration,
    last_look: Duration,
}

impl Meter {
    pub fn after(earlier_cpu: Duration) -> Self {
        Self { earlier_cpu, ..Self::default() }
    }

    pub fn next_look(&self) -> Duration {
        self.last_look + TICK
    }

    /// Takes a measurement made `elapsed` after the start, or `None` if the system gives none.
    pub fn look(
        &mut self,
        usage: Option<Usage>,
        elapsed: Duration,
        orders: &Orders,
    ) -> Option<Breach> {
        // If the warden itself was kept waiting, it knows nothing of most of that time.
        let interval = (elapsed - self.last_look).min(5 * TICK);
        self.last_look = elapsed;
        let Some(usage) = usage else {
            return if elapsed > orders.wall { Some(Breach::Clock) } else { None };
        };
        self.cpu = self.cpu.max(usage.cpu.saturating_sub(self.earlier_cpu));
        self.memory_kb = self.memory_kb.max(usage.memory_kb);
        if usage.is_asleep {
            self.asleep += interval;
        }
        let is_crowded = orders.confinement.as_ref().is_some_and(|confinement| {
            usage.processes > confinement.processes || usage.threads > MOST_THREADS
        });
        let breaches = [
            (is_crowded, Breach::Processes),
            (usage.memory_kb > orders.memory_kb, Breach::Memory),
            (self.cpu > orders.cpu, Breach::Cpu),
            (elapsed.min(self.asleep + self.cpu) > orders.wall, Breach::Sleep),
        ];
        breaches.into_iter().find_map(|(happened, breach)| happened.then_some(breach))
    }

    /// Whether it has been given so little time, for so long, that waiting is no use.
    pub fn is_starved(&self, orders: &Orders) -> bool {
        self.last_look > orders.wall * 30 + Duration::from_secs(60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::protocol::WorkingFolder;

    /// The first breach in ten seconds of a program that gets no processor.
    fn first_breach(usage: Option<Usage>, step: Duration) -> Option<Breach> {
        let orders = Orders {
            command: Vec::new(),
            folder: WorkingFolder::Callers,
            variables: Vec::new(),
            confinement: None,
            cpu: Duration::from_secs(1),
            wall: Duration::from_secs(3),
            memory_kb: 1,
            stack_bytes: 1,
        };
        let mut meter = Meter::default();
        let looks = (1..).map(|look| step * look).take_while(|elapsed| elapsed.as_secs() < 10);
        looks.into_iter().find_map(|elapsed| meter.look(usage, elapsed, &orders))
    }

    #[test]
    fn only_time_that_it_was_seen_to_sleep_is_charged() {
        let asleep = Usage { is_asleep: true, ..Usage::default() };
        assert_eq!(first_breach(Some(asleep), TICK), Some(Breach::Sleep));
        assert_eq!(first_breach(Some(Usage::default()), TICK), None);
        assert_eq!(first_breach(Some(asleep), Duration::from_secs(4)), None);
        assert_eq!(first_breach(None, TICK), Some(Breach::Clock));
    }
}
