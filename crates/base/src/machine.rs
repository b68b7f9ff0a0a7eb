//! How much memory this process may have, and has.

use std::fs::read_to_string;

/// Assumed where the system does not say.
const FALLBACK: u64 = 8 << 30;

fn read(path: &str) -> String {
    read_to_string(path).unwrap_or_default()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The bytes that this process has in memory, where the system says.
pub fn resident_memory() -> Option<u64> {
    number_after(&read("/proc/self/status"), "VmRSS:").map(|kib| kib << 10)
}

/// The least of the machine's memory, the limits of its cgroups and the process's rlimits.
pub(crate) fn memory() -> u64 {
    let physical = number_after(&read("/proc/meminfo"), "MemTotal:").map_or(FALLBACK, |kib| kib << 10);
    let rlimits = read("/proc/self/limits");
    let mut limits = vec![number_after(&rlimits, "Max address space"), number_after(&rlimits, "Max data size")];
    for line in read("/proc/self/cgroup").lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        // A limit on any enclosing group binds too.
        for folder in std::path::Path::new(group).ancestors() {
            limits.push(read(&format!("{root}{}/{file}", folder.display())).trim().parse().ok());
        }
    }
    limits.into_iter().flatten().fold(physical, u64::min)
}
