//! What Grundy asks of the machine: its memory, and room on the stack. A browser gives neither.

use crate::{Error, ErrorKind, format_bytes, msg};

#[cfg(not(target_family = "wasm"))]
mod system {
    use std::sync::LazyLock;

    use sysinfo::{
        MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System,
    };

    /// Where the system does not say, as in a sandbox without `/proc`.
    const ASSUMED_MEMORY: u64 = 8 << 30;

    fn of_this_process<T>(read: impl FnOnce(&Process) -> Option<T>) -> Option<T> {
        let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        read(system.process(id)?)
    }

    /// The bytes that this process has in memory, where the system says.
    pub fn resident_memory() -> Option<u64> {
        of_this_process(|process| Some(process.memory()))
    }

    fn installed_memory() -> Option<u64> {
        if let Some(cgroup) = of_this_process(Process::cgroup_limits) {
            return Some(cgroup.total_memory);
        }
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        Some(System::new_with_specifics(wanted).ok()?.total_memory()).filter(|&bytes| bytes > 0)
    }

    /// The least of the machine's memory, the limit of the process's cgroup, and its rlimits.
    pub(crate) fn memory() -> u64 {
        static INSTALLED: LazyLock<u64> =
            LazyLock::new(|| installed_memory().unwrap_or(ASSUMED_MEMORY));
        #[cfg(unix)]
        let rlimits = [
            rlimit::Resource::AS.get_soft(),
            rlimit::Resource::DATA.get_soft(),
        ];
        #[cfg(not(unix))]
        let rlimits: [Option<u64>; 0] = [];
        rlimits.into_iter().flatten().fold(*INSTALLED, u64::min)
    }

    /// Whether less than `bytes` of the stack may be left.
    pub fn is_stack_short(bytes: usize) -> bool {
        stacker::remaining_stack().is_none_or(|left| left < bytes)
    }

    /// Runs `work` on a new stack of `bytes`, in the same thread.
    pub fn on_new_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
        stacker::grow(bytes, work)
    }
}

#[cfg(target_family = "wasm")]
mod system {
    /// A browser does not say how much memory is in use.
    pub fn resident_memory() -> Option<u64> {
        None
    }

    /// What every browser lets a module have.
    pub(crate) fn memory() -> u64 {
        2 << 30
    }

    /// A browser's call stack cannot be measured.
    pub fn is_stack_short(_bytes: usize) -> bool {
        false
    }

    /// A browser's call stack cannot be replaced.
    pub fn on_new_stack<T>(_bytes: usize, work: impl FnOnce() -> T) -> T {
        work()
    }
}

pub(crate) use system::memory;
pub use system::{is_stack_short, on_new_stack, resident_memory};

/// Runs `work` with at least `bytes` of stack. Its pages take memory only once they are touched.
pub fn with_stack<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    // The surplus saves a recursion from moving to a new stack at every level.
    if is_stack_short(bytes) {
        on_new_stack(bytes + (1 << 20), work)
    } else {
        work()
    }
}

/// [`with_stack`] for so large a stack that a limit on memory may refuse it, which is then an error.
pub fn with_large_stack<T, E: From<Error>>(
    bytes: usize,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    // A stack that cannot be mapped is a panic, so the room is tried first. No page of it is touched.
    if is_stack_short(bytes)
        && Vec::<u8>::new()
            .try_reserve_exact(bytes + (2 << 20))
            .is_err()
    {
        let size = format_bytes(bytes as u64);
        return Err(Error::new(
            ErrorKind::Memory,
            msg!("there is no room for a stack of {size}", size),
        )
        .into());
    }
    with_stack(bytes, work)
}
