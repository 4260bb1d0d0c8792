//! The `redian` binary. The command is a library, so that the Python package can hold it too.

use std::process::ExitCode;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

fn main() -> ExitCode {
    if !(cfg!(windows) && std::env::args_os().len() == 1 && is_started_by_explorer()) {
        return redian_cli::run(std::env::args_os()).into();
    }
    let status = redian_cli::run(["redian", "open"].map(Into::into));
    if status != 0 {
        // The window would close before the error could be read.
        eprintln!("Press Enter to close this window.");
        let _ = std::io::stdin().read_line(&mut String::new());
    }
    status.into()
}

/// As it is by a double click, a shortcut or the Start menu, and never from a shell.
fn is_started_by_explorer() -> bool {
    let mut system = System::new();
    system.refresh_processes_specifics(
        ProcessesToUpdate::All,
        false,
        ProcessRefreshKind::nothing(),
    );
    let own = sysinfo::get_current_pid()
        .ok()
        .and_then(|id| system.process(id));
    let parent = own.and_then(|own| system.process(own.parent()?));
    parent.is_some_and(|parent| parent.name().eq_ignore_ascii_case("explorer.exe"))
}
