//! A job object: a program and all that it starts, counted, limited and ended together.
#![expect(unsafe_code, reason = "job objects have no safe wrapper")]

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, WaitForSingleObject,
};
use windows_sys::core::BOOL;

use crate::judge::os::Usage;

/// More than any order allows, so that the warden sees a breach before Windows prevents one.
const MOST_PROCESSES: usize = 1024;

/// Closing it ends its processes, so they do not outlive even a warden that is killed.
pub(super) struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for them all.
#[repr(C)]
struct JobMembers {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl JobObject {
    pub fn new(memory_kb: u64) -> io::Result<Self> {
        // SAFETY: it needs neither attributes nor a name, and the handle is new.
        let job = Self(unsafe { owned(CreateJobObjectW(null(), null())) }?);
        let limits = limits(memory_kb);
        let class = JobObjectExtendedLimitInformation;
        let size = size_of_val(&limits) as u32;
        // SAFETY: the structure is the one that its class calls for.
        check(unsafe {
            SetInformationJobObject(job.handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(job)
    }

    pub fn add(&self, process: impl AsHandle) -> io::Result<()> {
        let process = process.as_handle().as_raw_handle();
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.handle(), process) })
    }

    /// The time includes that of processes which have ended. Threads are not counted.
    pub fn usage(&self) -> io::Result<Usage> {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the structure is the one that its class calls for.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut account) }?;
        let resident = |process: &OwnedHandle| memory(process).WorkingSetSize as u64;
        Ok(usage(&account, self.members().iter().map(resident).sum()))
    }

    /// Ends every process, and waits until they have let go of their files.
    pub fn end(&self) -> io::Result<()> {
        let members = self.members();
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.handle(), 1) })?;
        for process in members {
            has_ended(process, Duration::from_secs(10));
        }
        Ok(())
    }

    fn members(&self) -> Vec<OwnedHandle> {
        let mut members = JobMembers { assigned: 0, listed: 0, ids: [0; MOST_PROCESSES] };
        // SAFETY: the structure is laid out as its class calls for. A failure lists nobody.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut members) }.ok();
        let rights = PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: the handle is new. A process that has gone meanwhile gives none.
        let open = |&id: &usize| unsafe { owned(OpenProcess(rights, 0, id as u32)) }.ok();
        members.ids.iter().take(members.listed as usize).filter_map(open).collect()
    }

    /// # Safety
    /// `T` must be the structure that Windows writes for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) -> io::Result<()> {
        let answer = std::ptr::from_mut(answer).cast();
        let size = size_of::<T>() as u32;
        // SAFETY: the handle is open, and no more than `size` bytes are written.
        check(unsafe { QueryInformationJobObject(self.handle(), class, answer, size, null_mut()) })
    }

    fn handle(&self) -> RawHandle {
        self.0.as_raw_handle()
    }
}

/// The judge counts the memory that a program touches, and the warden holds it to that. Windows
/// counts all that it asks for, so this limit is looser: it only protects the machine.
fn limits(memory_kb: u64) -> JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
    let bytes = memory_kb.saturating_mul(2 * 1024).saturating_add(1 << 30);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION {
        BasicLimitInformation: JOBOBJECT_BASIC_LIMIT_INFORMATION {
            LimitFlags: JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
                | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
                | JOB_OBJECT_LIMIT_ACTIVE_PROCESS
                | JOB_OBJECT_LIMIT_JOB_MEMORY,
            ActiveProcessLimit: MOST_PROCESSES as u32,
            ..Default::default()
        },
        JobMemoryLimit: usize::try_from(bytes).unwrap_or(usize::MAX),
        ..Default::default()
    }
}

fn usage(account: &JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, resident_bytes: u64) -> Usage {
    const NANOSECONDS_A_TICK: u64 = 100;
    let ticks = (account.TotalUserTime + account.TotalKernelTime) as u64;
    Usage {
        processes: account.ActiveProcesses as usize,
        cpu: Duration::from_nanos(ticks * NANOSECONDS_A_TICK),
        memory_kb: resident_bytes / 1024,
        ..Usage::default()
    }
}

/// All zeros if Windows does not say.
pub(super) fn memory(process: impl AsHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and no more than `size` bytes are written.
    unsafe { GetProcessMemoryInfo(process.as_handle().as_raw_handle(), &mut counters, size) };
    counters
}

pub(super) fn has_ended(process: impl AsHandle, within: Duration) -> bool {
    let milliseconds = within.as_micros().div_ceil(1000) as u32;
    let process = process.as_handle().as_raw_handle();
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process, milliseconds) == WAIT_OBJECT_0 }
}

pub(super) fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
/// The handle must be null, or open and owned by nobody else.
pub(super) unsafe fn owned(handle: RawHandle) -> io::Result<OwnedHandle> {
    // SAFETY: as the caller promises.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn user_and_kernel_time_are_added_in_tenths_of_a_microsecond() {
        let account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
            TotalUserTime: 10_000_000,
            TotalKernelTime: 2_500_000,
            ActiveProcesses: 3,
            ..Default::default()
        };
        let Usage { cpu, memory_kb, processes, .. } = usage(&account, 5 << 20);
        assert_eq!((cpu, memory_kb, processes), (Duration::from_millis(1250), 5120, 3));
    }

    #[test]
    fn a_job_may_ask_for_twice_its_memory_and_a_gigabyte() {
        assert_eq!(limits(512 << 10).JobMemoryLimit, 2 << 30);
        assert_eq!(limits(u64::MAX).JobMemoryLimit, usize::MAX);
    }
}
