//! Confinement on Linux. Landlock decides which files a program may open, and seccomp which system
//! calls it may make. All else is denied.

use std::collections::HashMap;
use std::os::fd::IntoRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{Mode, OFlags};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::{measure, seccomp, size_on_disk};
use crate::judge::protocol::{Orders, WorkingFolder};
use crate::judge::toolchain::PREFIX_PARTS;

/// The newest version tried. An older kernel enforces as much of it as it knows.
const NEWEST: ABI = ABI::V10;

/// Not all of `/usr`: containers keep projects, and so tests, under `/usr/src`.
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM: [&str; 16] = [
    "/usr/share",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// What a warden puts each of its programs in.
pub(super) struct Sandbox {
    /// Opened once, since every run needs a ruleset of its own.
    allowed: Vec<(PathFd, BitFlags<AccessFs>)>,
    /// Whether Landlock can keep signals within a run, as it can from Linux 6.12.
    scopes_signals: bool,
}

impl Sandbox {
    /// `None` if the orders ask for no confinement, or this kernel has none.
    ///
    /// The calling warden gives up its own privileges and system calls, for its programs to
    /// inherit: loading the filter takes as long as a short run.
    pub fn prepare(orders: &Orders) -> io::Result<Option<Self>> {
        let (Some(confinement), Some(folder)) = (&orders.confinement, orders.folder.path()) else {
            return Ok(None);
        };
        give_up_privileges()?;
        if confinement_gaps().is_some() {
            return Ok(None);
        }
        let mut readable = confinement.readable.clone();
        readable.extend(SYSTEM.map(PathBuf::from));
        for prefix in PREFIXES {
            readable.extend(PREFIX_PARTS.map(|part| Path::new(prefix).join(part)));
        }
        let mut writable = confinement.writable.clone();
        writable.extend([folder.to_owned(), "/dev/null".into()]);
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;

        let mut allowed = Vec::new();
        for (paths, access) in [
            (readable, AccessFs::from_read(NEWEST)),
            (writable, AccessFs::from_all(NEWEST) & !devices),
        ] {
            // No machine has every one of these paths.
            let opened = paths.iter().filter_map(|path| PathFd::new(path).ok());
            allowed.extend(opened.map(|file| (file, access)));
        }
        let is_compiler = matches!(orders.folder, WorkingFolder::Build(_));
        seccomp::limit_calls(is_compiler).map_err(io::Error::other)?;
        Ok(Some(Self { allowed, scopes_signals: required().scope(Scope::Signal).is_ok() }))
    }

    /// Confines the calling process, which is about to become the program.
    pub fn enter(&self) -> io::Result<()> {
        let mut ruleset = self.ruleset().map_err(io::Error::other)?;
        // Runtimes find their stacks in `/proc/self`. No other process's folder can be read.
        if let Ok(own) = rustix::fs::open("/proc/self", OFlags::PATH, Mode::empty()) {
            let rule = PathBeneath::new(&own, AccessFs::from_read(NEWEST));
            ruleset = ruleset.add_rule(rule).map_err(io::Error::other)?;
            // Left open, or the kernel could make the folder anew, without its rule.
            let _inherited = own.into_raw_fd();
        }
        ruleset.restrict_self().map_err(io::Error::other)?;
        if !self.scopes_signals {
            seccomp::limit_signals().map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn ruleset(&self) -> Result<RulesetCreated, RulesetError> {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .scope(Scope::Signal)?
            .create()?;
        for (file, access) in &self.allowed {
            ruleset = ruleset.add_rule(PathBeneath::new(file, *access))?;
        }
        Ok(ruleset)
    }
}

/// What the warden's programs keep in files that `folder` does not list: those that they have
/// removed from it, and those of `memfd_create`.
pub(in crate::judge) fn nameless_bytes(folder: &Path, most_each: u64) -> u64 {
    let mut sizes = HashMap::new();
    measure::each_descendant(|pid| {
        let process = PathBuf::from(format!("/proc/{}", pid.as_raw_pid()));
        let open = fs::read_dir(process.join("fd")).into_iter().flatten().flatten();
        for file in open.filter_map(|descriptor| fs::metadata(descriptor.path()).ok()) {
            if file.is_file() && file.nlink() == 0 {
                sizes.insert(file.ino(), size_on_disk(&file));
            }
        }
        let maps = fs::read(process.join("maps")).unwrap_or_default();
        for map in String::from_utf8_lossy(&maps).lines().filter(|map| map.ends_with("(deleted)")) {
            let is_own = map.contains("/memfd:") || map.contains(&*folder.to_string_lossy());
            let inode = map.split_whitespace().nth(4).and_then(|inode| inode.parse().ok());
            // Once a mapped file is closed, Linux does not show its size.
            if let Some(inode) = inode.filter(|_| is_own) {
                sizes.entry(inode).or_insert(most_each / 2);
            }
        }
    });
    sizes.values().sum()
}

/// Root's programs could otherwise lift their own limits.
fn give_up_privileges() -> io::Result<()> {
    set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    Ok(())
}

/// A ruleset that fails when it is asked for something that this kernel lacks.
fn required() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}

/// Why programs cannot be confined here, if they cannot.
pub(in crate::judge) fn confinement_gaps() -> Option<&'static str> {
    match required().handle_access(AccessFs::ReadFile) {
        Ok(_) => None,
        Err(_) => Some("this kernel has no Landlock, so submissions can do whatever you can"),
    }
}
