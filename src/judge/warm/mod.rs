//! Runs boards in a runtime that is already up, since starting one takes far longer than a board.
//!
//! A *driver*, written in the program's language, stays alive under a warden and gives each board
//! a fresh copy of the program. A warm run counts only if it ends normally and far from every
//! limit. In any other case, trouble of our own included, the caller runs the board cold, and that
//! run says what is wrong.

mod trust;

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::folder::Folder;
use super::languages::Language;
use super::protocol::{Observation, Orders, Request};
use super::warden_client::{WardenClient, lock};
use super::workshop::{Workshop, text};
use super::{Judge, Limits, Program};
use trust::Trust;

#[derive(Clone, Copy)]
enum Driver {
    Python,
    Java,
}

impl Driver {
    fn of(language: Language) -> Option<Self> {
        match language.recipe().extensions()[0] {
            "py" => Some(Self::Python),
            "java" => Some(Self::Java),
            _ => None,
        }
    }

    /// Whether it could be made ready, in the program's build folder.
    fn build(self, workshop: &Workshop, judge: &Judge) -> bool {
        const FILE: &str = ".warm/Driver.java";
        match self {
            Self::Python => true,
            Self::Java => {
                let javac = text(workshop.toolchain.home.join("bin/javac"));
                let options = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-Xmx1g"];
                let words = [&javac[..]].into_iter().chain(options).chain(["-proc:none", FILE]);
                workshop.write(FILE, include_str!("Driver.java")).is_ok()
                    && workshop.compile(judge, words.map(String::from).collect()).is_ok()
            }
        }
    }

    /// Puts itself into a cold run's command, so that the runtime's options stay the same.
    fn take_over(self, command: &mut Vec<String>, workshop: &Workshop) {
        // The last words name the program: a script, or a class path and a class.
        let (program_words, driver) = match self {
            Self::Python => (1, ["-c".into(), include_str!("driver.py").into()]),
            Self::Java => (2, [text(workshop.path(".warm")), "Driver".into()]),
        };
        let at = command.len() - program_words;
        command.splice(at..at, driver);
    }
}

/// The warm runtimes of one program, one for each busy thread.
pub(super) struct Warm<'a> {
    judge: &'a Judge,
    program: &'a Program,
    workshop: &'a Workshop,
    limits: Limits,
    driver: Driver,
    is_built: OnceLock<bool>,
    trust: Mutex<Trust>,
    /// Each warden, which is dismissed first, and its scratch folder.
    idle: Mutex<Vec<(WardenClient, Folder)>>,
}

impl<'a> Warm<'a> {
    /// `None` if there is no driver for this program, or for this system.
    pub fn new(judge: &'a Judge, program: &'a Program, limits: Limits) -> Option<Self> {
        let workshop = program.workshop().filter(|_| cfg!(target_os = "linux"))?;
        let driver = Driver::of(workshop.language)?;
        let (is_built, trust, idle) = Default::default();
        Some(Self { judge, program, workshop, limits, driver, is_built, trust, idle })
    }

    pub fn trust(&self) -> MutexGuard<'_, Trust> {
        lock(&self.trust)
    }

    /// A run that ended normally and far from every limit, if there was one.
    pub fn run(&self, input: &str) -> Option<Observation> {
        let build = || self.driver.build(self.workshop, self.judge);
        if self.trust().is_lost() || !self.is_built.get_or_init(build) {
            lock(&self.idle).clear();
            return None;
        }
        let run = self.ask(&Request { warm: true, ..self.program.request(input, None) });
        self.trust().count(run.is_some());
        run
    }

    fn ask(&self, request: &Request) -> Option<Observation> {
        let _shared = self.judge.machine.read().unwrap_or_else(PoisonError::into_inner);
        let idle = lock(&self.idle).pop();
        let mut warden = idle.or_else(|| self.start())?;
        let run = warden.0.ask(request).ok()?;
        lock(&self.idle).push(warden);
        run
    }

    fn start(&self) -> Option<(WardenClient, Folder)> {
        let scratch = self.judge.new_folder().ok()?;
        let cold = self.program.orders(self.judge, self.limits, scratch.path());
        // A cold run must also start the runtime, and run its libraries before they are compiled.
        let (cpu, wall, memory_kb) = (self.limits.cpu / 4, self.limits.cpu, cold.memory_kb / 2);
        let mut orders = Orders { cpu, wall, memory_kb, ..cold };
        self.driver.take_over(&mut orders.command, self.workshop);
        Some((WardenClient::start(&orders).ok()?, scratch))
    }
}
