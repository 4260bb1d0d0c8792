//! How much memory this process may use.

use std::fs::read_to_string;
use std::path::Path;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{Error, Result};

/// The machine's memory in bytes, or less if a control group or `ulimit -v` says so.
/// `REDIAN_MEMORY_MB` overrides them all.
pub fn limit() -> Result<u64> {
    if let Some(value) = std::env::var_os("REDIAN_MEMORY_MB") {
        let megabytes = value.to_str().and_then(|text| text.parse::<u64>().ok());
        let wrong = || Error::Usage("REDIAN_MEMORY_MB must be a whole number of megabytes".into());
        return Ok(megabytes.ok_or_else(wrong)?.saturating_mul(1_000_000));
    }
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let machine = Some(System::new_with_specifics(ram).total_memory()).filter(|&known| known > 0);
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = group_limit(&groups, Path::new("/sys/fs/cgroup"));
    let limits = [machine, group, address_space_limit()];
    Ok(limits.into_iter().flatten().min().unwrap_or(u64::MAX))
}

/// Refuses at once a job whose texts would not fit under `ulimit -v`. Past that limit, an
/// allocation ends the process with no message of ours.
pub fn check_room_for_text(bytes: u64) -> Result<()> {
    /// jieba's dictionary, the clusters' graph and the report, on any corpus.
    const FIXED: u64 = 250_000_000;
    let in_use = || {
        let status = read_to_string("/proc/self/status").ok()?;
        let kibibytes = status.split_once("VmSize:")?.1.split_whitespace().next()?;
        Some(1024 * kibibytes.parse::<u64>().ok()?)
    };
    let Some((limit, in_use)) = address_space_limit().zip(in_use()) else {
        return Ok(());
    };
    let needed = in_use + FIXED + 3 * bytes;
    if needed <= limit {
        return Ok(());
    }
    Err(Error::Failed(format!(
        "preparing these texts needs about {} MB of memory, and `ulimit -v` allows {} MB; raise the \
         limit, use fewer --threads, or run the job on a cluster with `redian submit`",
        needed.div_ceil(1_000_000),
        limit / 1_000_000
    )))
}

fn address_space_limit() -> Option<u64> {
    let limits = read_to_string("/proc/self/limits").ok()?;
    let (_, values) = limits.split_once("Max address space")?;
    values.split_whitespace().next()?.parse().ok()
}

/// The tightest limit on the process's control groups and on those above them.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| read_to_string(root.join(group).join(file)).ok();
        let limits = Path::new(group).ancestors().filter_map(read);
        limits.filter_map(|text| text.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_counts_in_both_versions() {
        let root = tempfile::tempdir().unwrap();
        for (path, limit) in [
            ("slice/memory.max", "5000\n"),
            ("slice/job/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "3000\n"),
        ] {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, limit).unwrap();
        }
        let limit = |groups| group_limit(groups, root.path());
        assert_eq!(limit("0::/slice/job\n"), Some(5000));
        assert_eq!(limit("4:memory:/docker/abc\n1:cpu:/\n"), Some(3000));
        assert_eq!(limit("0::/\n"), None);
    }
}
