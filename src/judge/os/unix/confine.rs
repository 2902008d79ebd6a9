//! Landlock: what a confined program may read and write. All else is denied.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use crate::judge::protocol::Confinement;
use crate::judge::toolchain::PREFIX_PARTS;

/// The newest version tried. An older kernel enforces as much of it as it knows.
const NEWEST: ABI = ABI::V10;

/// Not all of `/usr`: containers keep projects, and so tests, under `/usr/src`.
const PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM: [&str; 14] = [
    "/usr/share",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/sys/kernel/mm",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// The rules for a program that runs in `folder`, or `None` if this kernel has no Landlock.
pub(super) fn ruleset(confinement: &Confinement, folder: &Path) -> io::Result<Option<OwnedFd>> {
    let system =
        PREFIXES.iter().flat_map(|prefix| PREFIX_PARTS.map(|part| Path::new(prefix).join(part)));
    let readable = system.chain(SYSTEM.map(PathBuf::from)).chain(confinement.readable.clone());
    let writable = confinement.writable.iter().map(PathBuf::as_path);
    let writable = writable.chain([folder, Path::new("/dev/null")]);
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    let create = || {
        Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(NEWEST) & !devices))
    };
    create().map(Into::into).map_err(io::Error::other)
}

/// For this process and all that it starts. Root's programs could otherwise lift their own limits.
pub(super) fn give_up_privileges() -> io::Result<()> {
    set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    Ok(set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?)
}

/// What this kernel cannot deny, if anything.
pub(in crate::judge) fn confinement_gaps() -> Option<&'static str> {
    let lacks = |handle: fn(Ruleset) -> Result<Ruleset, RulesetError>| {
        handle(Ruleset::default().set_compatibility(CompatLevel::HardRequirement)).is_err()
    };
    if lacks(|rules| rules.handle_access(AccessFs::ReadFile)) {
        Some("this kernel has no Landlock, so submissions can do whatever you can")
    } else if lacks(|rules| rules.handle_access(AccessNet::ConnectTcp)) {
        Some("before Linux 6.7, submissions can use the network and signal your processes")
    } else if lacks(|rules| rules.scope(Scope::Signal)) {
        Some("before Linux 6.12, submissions can signal your processes")
    } else {
        None
    }
}
