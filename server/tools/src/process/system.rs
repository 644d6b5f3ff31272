//! What differs between operating systems in running a child.

use std::process::{Command, ExitStatus};

use super::Limits;

/// Gives the child a process group of its own and no core dumps. On Linux it also dies with us, and
/// a limit on processor time ends whatever it may have left behind.
#[cfg(unix)]
#[allow(unsafe_code)]
pub(super) fn isolate(command: &mut Command, limits: Limits) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    use std::os::unix::process::CommandExt;

    let cores = std::thread::available_parallelism().map_or(1, usize::from) as u64;
    let seconds = (limits.time.as_secs() + 2).saturating_mul(cores);
    let at_most = |amount| Rlimit { current: Some(amount), maximum: Some(amount) };
    let confine = move || {
        // A limit that is lower already cannot be raised, and need not be.
        let _ = setrlimit(Resource::Core, at_most(0));
        let _ = setrlimit(Resource::Cpu, at_most(seconds));
        #[cfg(target_os = "linux")]
        rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
        Ok(())
    };
    // SAFETY: the closure makes only system calls; it neither allocates nor takes a lock.
    unsafe { command.process_group(0).pre_exec(confine) };
}

#[cfg(not(unix))]
pub(super) fn isolate(_: &mut Command, _: Limits) {}

#[cfg(unix)]
pub(super) fn kill_group(leader: u32) {
    if let Some(group) = rustix::process::Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

#[cfg(not(unix))]
pub(super) fn kill_group(_: u32) {}

#[cfg(unix)]
pub(super) fn before_termination(clean_up: fn()) {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM]) else {
        return;
    };
    std::thread::spawn(move || {
        for signal in &mut signals {
            clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

/// Windows sends an interrupt to every process of the console.
#[cfg(not(unix))]
pub(super) fn before_termination(_: fn()) {}

/// The memory in use by a process and its descendants, where `/proc` tells it. Address space is not
/// limited, since builds with a sanitizer reserve terabytes of it.
pub(super) fn resident_bytes(process: u32) -> u64 {
    let read = |file: &str| std::fs::read_to_string(format!("/proc/{process}/{file}")).ok();
    let own = read("status").and_then(|status| {
        status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    });
    let children = read(&format!("task/{process}/children")).unwrap_or_default();
    let children = children.split_whitespace().filter_map(|child| child.parse().ok());
    own.unwrap_or(0) * 1024 + children.map(resident_bytes).sum::<u64>()
}

/// A wrapper script passes a signal on as status 128 + its number.
#[cfg(unix)]
pub(super) fn signal_of(status: ExitStatus) -> Option<i32> {
    let relayed = status.code().filter(|code| (129..160).contains(code)).map(|code| code - 128);
    std::os::unix::process::ExitStatusExt::signal(&status).or(relayed)
}

/// Windows ends a crashed process with an exception code, which has its top bit set.
#[cfg(not(unix))]
pub(super) fn signal_of(status: ExitStatus) -> Option<i32> {
    status.code().filter(|code| *code < 0)
}

pub(super) fn signal_name(signal: i32) -> String {
    match signal {
        ..0 => format!("exception {signal:#x}"),
        4 => "illegal instruction".into(),
        5 => "trap".into(),
        6 => "aborted".into(),
        8 => "arithmetic exception".into(),
        9 => "killed".into(),
        11 => "segmentation fault".into(),
        _ => format!("signal {signal}"),
    }
}
