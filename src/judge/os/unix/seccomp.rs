//! The system calls that a confined program may make. Any other fails with `EPERM`.
//!
//! Landlock has no say over a file's mode, owner, times or attributes, or over another process's
//! priority and limits. Its first versions have none over truncation, sockets or signals either.
//! So a call is listed only if it stays within the run, or if Landlock's first version checks it.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, Error, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, apply_filter, sock_filter,
};

/// A table of calls. Unlike an array, it stays in rows when it is formatted.
macro_rules! calls {
    ($($call:ident)*) => { &[$($call),*] };
}

const ALWAYS: &[c_long] = calls! {
    // Memory
    SYS_brk SYS_mmap SYS_munmap SYS_mremap SYS_mprotect SYS_madvise SYS_msync SYS_mincore SYS_mlock
    SYS_munlock SYS_membarrier SYS_memfd_create SYS_get_mempolicy
    // Open files and pipes
    SYS_read SYS_readv SYS_pread64 SYS_preadv SYS_write SYS_writev SYS_pwrite64 SYS_pwritev
    SYS_lseek SYS_close SYS_dup SYS_dup3 SYS_pipe2 SYS_fstat SYS_fstatfs SYS_getdents64 SYS_flock
    SYS_ftruncate SYS_fsync SYS_fdatasync SYS_sendfile SYS_splice SYS_copy_file_range
    SYS_fadvise64 SYS_sendto SYS_recvfrom SYS_shutdown SYS_getsockname SYS_getsockopt
    // Paths
    SYS_newfstatat SYS_statx SYS_statfs SYS_faccessat SYS_readlinkat SYS_getcwd SYS_chdir SYS_fchdir
    SYS_unlinkat SYS_renameat SYS_renameat2 SYS_linkat SYS_symlinkat
    // Waiting and time
    SYS_ppoll SYS_pselect6 SYS_epoll_create1 SYS_epoll_ctl SYS_epoll_pwait SYS_eventfd2 SYS_futex
    SYS_nanosleep SYS_clock_nanosleep SYS_clock_gettime SYS_clock_getres SYS_gettimeofday SYS_times
    SYS_getitimer SYS_setitimer SYS_timer_create SYS_timer_settime SYS_timer_delete
    SYS_timerfd_create SYS_timerfd_settime SYS_sched_yield SYS_restart_syscall
    // Its own processes and threads
    SYS_clone SYS_execve SYS_exit SYS_exit_group SYS_wait4 SYS_waitid SYS_setsid SYS_rseq
    SYS_set_tid_address SYS_set_robust_list SYS_getrlimit SYS_setrlimit SYS_getrusage
    SYS_rt_sigaction SYS_rt_sigprocmask SYS_rt_sigreturn SYS_rt_sigsuspend SYS_rt_sigpending
    SYS_rt_sigtimedwait SYS_sigaltstack
    // Questions
    SYS_getpid SYS_getppid SYS_gettid SYS_getpgid SYS_getsid SYS_getuid SYS_geteuid SYS_getgid
    SYS_getegid SYS_getresuid SYS_getresgid SYS_getgroups SYS_capget SYS_getpriority SYS_getcpu
    SYS_sched_getaffinity SYS_sched_getparam SYS_sched_getscheduler SYS_sched_get_priority_min
    SYS_sched_get_priority_max SYS_uname SYS_sysinfo SYS_getrandom
    // Confining itself further, as each new run does
    SYS_seccomp SYS_landlock_create_ruleset SYS_landlock_add_rule SYS_landlock_restrict_self
};

/// Older forms of those, which AArch64 never had.
#[cfg(target_arch = "x86_64")]
const ALWAYS_ON_X86: &[c_long] = calls! {
    SYS_access SYS_stat SYS_lstat SYS_readlink SYS_getdents SYS_creat SYS_unlink SYS_rmdir
    SYS_rename SYS_link SYS_symlink SYS_dup2 SYS_pipe SYS_poll SYS_select SYS_epoll_create
    SYS_epoll_wait SYS_pause SYS_alarm SYS_time SYS_fork SYS_vfork SYS_getpgrp SYS_arch_prctl
};

/// The first argument of each is the process to signal. Landlock or [`limit_signals`] checks it.
const SIGNALS: &[c_long] = calls! { SYS_kill SYS_tkill SYS_tgkill };

/// An argument's position, and how it must compare with a value.
type ArgumentTest = (u8, SeccompCmpOp, c_int);

/// For each call, the ways in which it matches. With none, it always does.
#[derive(Default)]
struct CallRules(BTreeMap<c_long, Vec<SeccompRule>>);

impl CallRules {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn when(&mut self, call: c_long, tests: &[ArgumentTest]) -> Result<(), Error> {
        let mut conditions = Vec::new();
        for (position, comparison, value) in tests.iter().cloned() {
            let width = SeccompCmpArgLen::Dword;
            conditions.push(SeccompCondition::new(position, width, comparison, value as u64)?);
        }
        self.0.entry(call).or_default().push(SeccompRule::new(conditions)?);
        Ok(())
    }

    /// Before Linux 6.2, Landlock lets `O_TRUNC` empty a file that is not opened for writing.
    fn allow_open(&mut self, call: c_long, flags: u8) -> Result<(), Error> {
        self.when(call, &[(flags, bits(O_ACCMODE | O_TRUNC), O_RDONLY)])?;
        self.when(call, &[(flags, bits(O_ACCMODE), O_WRONLY)])?;
        self.when(call, &[(flags, bits(O_ACCMODE), O_RDWR)])
    }

    fn compile(self, matched: SeccompAction, others: SeccompAction) -> Result<BpfProgram, Error> {
        let processor = std::env::consts::ARCH.try_into()?;
        Ok(SeccompFilter::new(self.0, others, matched, processor)?.try_into()?)
    }
}

/// Compares only these bits.
fn bits(mask: c_int) -> SeccompCmpOp {
    MaskedEq(mask as u64)
}

const REFUSE: SeccompAction = SeccompAction::Errno(EPERM as u32);

/// Limits the calling process, and all that it starts, to the calls above and below.
pub(super) fn limit_calls(is_compiler: bool) -> Result<(), Error> {
    const OWNER: c_int = 0o700;
    const F_SETOWN_EX: c_int = 15;
    let mut rules = CallRules::default();
    rules.always(ALWAYS);
    rules.always(SIGNALS);
    rules.allow_open(SYS_openat, 2)?;
    // Without `chmod`, a folder that its owner cannot list could be neither measured nor emptied.
    rules.when(SYS_mkdirat, &[(2, bits(OWNER), OWNER)])?;
    rules.when(SYS_umask, &[(0, bits(OWNER), 0)])?;
    // These would hide its open files from the warden, and take space past the limit on a file.
    rules.when(SYS_prctl, &[(0, Ne, PR_SET_DUMPABLE)])?;
    rules.when(SYS_fallocate, &[(1, Eq, 0)])?;
    // Process 0 is the caller. Joining another group would bring that within reach of `kill(0)`.
    rules.when(SYS_prlimit64, &[(0, Eq, 0)])?;
    rules.when(SYS_sched_setaffinity, &[(0, Eq, 0)])?;
    rules.when(SYS_setpriority, &[(0, Eq, PRIO_PROCESS as c_int), (1, Eq, 0)])?;
    rules.when(SYS_setpgid, &[(1, Eq, 0)])?;
    // A file's "owner" is sent signals, and a lease keeps other processes from opening the file.
    rules.when(SYS_fcntl, &[(1, Ne, F_SETOWN), (1, Ne, F_SETOWN_EX), (1, Ne, F_SETLEASE)])?;
    for request in [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        rules.when(SYS_ioctl, &[(1, Eq, request as c_int)])?;
    }
    // A connected pair is only a pipe, but a pair for datagrams can send to any address.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let without_flags = bits(!(SOCK_CLOEXEC | SOCK_NONBLOCK));
        rules.when(SYS_socketpair, &[(0, Eq, AF_UNIX), (1, without_flags, kind)])?;
    }
    // A linker makes its output executable.
    if is_compiler {
        rules.always(&[SYS_fchmod, SYS_fchmodat]);
    }
    #[cfg(target_arch = "x86_64")]
    {
        rules.always(ALWAYS_ON_X86);
        rules.allow_open(SYS_open, 1)?;
        rules.when(SYS_mkdir, &[(1, bits(OWNER), OWNER)])?;
        if is_compiler {
            rules.always(&[SYS_chmod]);
        }
    }
    let listed = rules.compile(SeccompAction::Allow, REFUSE)?;
    apply_filter(&[hide_newer_calls(), listed].concat())?;

    // Mono asks for the default scheduling for each of its threads, and prints a refusal among the
    // program's output. So that call does nothing, and says that it worked.
    let mut ignored = CallRules::default();
    ignored.when(SYS_sched_setscheduler, &[(1, Eq, SCHED_OTHER)])?;
    apply_filter(&ignored.compile(SeccompAction::Errno(0), SeccompAction::Allow)?)
}

/// Calls that came after Linux 5.0, except Landlock's, fail with `ENOSYS` instead. That tells a C
/// library to use the older call, whose arguments a filter can see. `seccompiler` has no ranges.
fn hide_newer_calls() -> BpfProgram {
    let step = |code: u32, k: c_long, if_true: u8, if_false: u8| sock_filter {
        code: code as u16,
        k: k as u32,
        jt: if_true,
        jf: if_false,
    };
    // Load the call's number, compare it, and skip that many steps.
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        step(BPF_JMP | BPF_JGE, SYS_pidfd_send_signal, 0, 3),
        step(BPF_JMP | BPF_JGE, SYS_landlock_create_ruleset, 0, 1),
        step(BPF_JMP | BPF_JGT, SYS_landlock_restrict_self, 0, 1),
        step(BPF_RET, c_long::from(SECCOMP_RET_ERRNO | ENOSYS as u32), 0, 0),
    ]
}

/// Lets the calling process, and all that it starts, signal only it and the group that it leads.
pub(super) fn limit_signals() -> Result<(), Error> {
    let own = rustix::process::getpid().as_raw_pid();
    let mut rules = CallRules::default();
    for &call in SIGNALS {
        rules.when(call, &[(0, Ne, own), (0, Ne, -own), (0, Ne, 0)])?;
    }
    apply_filter(&rules.compile(REFUSE, SeccompAction::Allow)?)
}
