//! The wardens of one program: one for each busy thread, each with a scratch folder of its own.

use std::sync::Mutex;

use super::folder::Folder;
use super::protocol::{Observation, Orders, Request};
use super::warden_client::{WardenClient, lock};
use super::workspace::Workspace;
use super::{JudgeError, Limits, Program};

pub(super) struct Pool<'a> {
    workspace: &'a Workspace,
    pub program: Program,
    limits: Limits,
    /// For a program that is a warm driver: after how many boards its runtime starts afresh.
    warm_boards: Option<usize>,
    idle: Mutex<Vec<PooledWarden>>,
}

/// The warden is dismissed before its folder is removed.
struct PooledWarden {
    warden: WardenClient,
    scratch: Folder,
    boards: usize,
}

impl<'a> Pool<'a> {
    pub fn cold(workspace: &'a Workspace, program: &Program, limits: Limits) -> Self {
        Self {
            workspace,
            program: program.clone(),
            limits,
            warm_boards: None,
            idle: Mutex::default(),
        }
    }

    pub fn kept_warm_for(self, boards: usize) -> Self {
        Self { warm_boards: Some(boards), ..self }
    }

    pub fn run(&self, request: &Request) -> Result<Observation, JudgeError> {
        let _shared = self.workspace.share_machine();
        self.ask(request)
    }

    pub fn run_alone(&self, request: &Request) -> Result<Observation, JudgeError> {
        let _alone = self.workspace.take_machine();
        self.ask(request)
    }

    pub fn dismiss_idle(&self) {
        lock(&self.idle).clear();
    }

    /// A warm driver whose program failed tells of no run, which is an error here.
    fn ask(&self, request: &Request) -> Result<Observation, JudgeError> {
        let idle = lock(&self.idle).pop();
        let mut pooled = idle.map_or_else(|| self.start(), Ok)?;
        let mut run = pooled.warden.ask(request)?;
        if let Some((build, run)) = self.program.build().zip(run.as_mut()) {
            run.errors = build.folder.hide_in(&pooled.scratch.hide_in(&run.errors));
        }
        pooled.boards += 1;
        if self.warm_boards.is_none_or(|most| pooled.boards < most) {
            lock(&self.idle).push(pooled);
        }
        run.ok_or(JudgeError::WardenLost)
    }

    fn start(&self) -> Result<PooledWarden, JudgeError> {
        let scratch = self.workspace.new_folder()?;
        let mut orders = self.program.orders(self.limits, scratch.path());
        if self.warm_boards.is_some() {
            // A cold run must also start the runtime, and run its libraries before they are compiled.
            let cpu = self.limits.cpu;
            orders = Orders { cpu: cpu / 4, wall: cpu, memory_kb: orders.memory_kb / 2, ..orders };
        }
        Ok(PooledWarden { warden: WardenClient::start(&orders)?, scratch, boards: 0 })
    }
}
