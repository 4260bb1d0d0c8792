//! Progress on standard error: a bar on a terminal, log lines elsewhere.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use redian_engine::{Control, Event};

const LOG_EVERY: Duration = Duration::from_secs(2);
const WARNINGS_SHOWN: u64 = 20;
const SPINNER: &str = "{spinner} {prefix} {msg} {elapsed}";
const BAR: &str = "{spinner} {prefix} [{bar:30}] {msg} {elapsed}";

/// Prints a message, and ignores a closed standard error.
pub fn say(message: &str) {
    let lines: Vec<String> = message.lines().map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Users' text without control characters, which a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Shows a job's events, and clears the bar when it is dropped.
pub struct Display(Arc<Mutex<State>>);

struct State {
    /// Hidden when progress goes to log lines.
    bar: ProgressBar,
    stage: String,
    /// Of the model in training.
    topics: usize,
    started: Instant,
    logged: Instant,
    warnings: u64,
}

impl Display {
    pub fn new() -> Self {
        Self::with(ProgressBar::no_length())
    }

    /// A bar would garble results that stream to the same terminal.
    pub fn beside_output() -> Self {
        if io::stdout().is_terminal() {
            Self::with(ProgressBar::hidden())
        } else {
            Self::new()
        }
    }

    fn with(bar: ProgressBar) -> Self {
        let now = Instant::now();
        Self(Arc::new(Mutex::new(State {
            bar,
            stage: String::new(),
            topics: 0,
            started: now,
            logged: now,
            warnings: 0,
        })))
    }

    pub fn control(&self) -> Control {
        let state = Arc::clone(&self.0);
        Control::new(move |event| lock(&state).show(event))
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        let state = lock(&self.0);
        state.bar.finish_and_clear();
        if state.warnings > WARNINGS_SHOWN {
            say(&format!(
                "warning: {} more warnings are not shown",
                state.warnings - WARNINGS_SHOWN
            ));
        }
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn show(&mut self, event: Event) {
        match event {
            Event::Stage(stage) => self.begin(stage.to_string()),
            Event::Progress { done, total: None } => self.advance(done, None, done.to_string()),
            Event::Progress {
                done,
                total: Some(total),
            } => {
                self.advance(
                    done,
                    Some(total),
                    format!("{}%", done.saturating_mul(100) / total.max(1)),
                );
            }
            Event::Model { topics } => self.topics = topics,
            Event::Sweep { done, limit } => {
                self.advance(
                    done.into(),
                    Some(limit.into()),
                    format!("K={}, sweep {done} of at most {limit}", self.topics),
                );
            }
            Event::Summary(text) | Event::Waiting(text) => self.bar.suspend(|| say(&text)),
            Event::Warning(text) => {
                self.warnings += 1;
                if self.warnings <= WARNINGS_SHOWN {
                    self.bar.suspend(|| say(&format!("warning: {text}")));
                }
            }
            _ => {}
        }
    }

    fn begin(&mut self, stage: String) {
        if self.bar.is_hidden() {
            self.log(&stage);
        } else {
            self.bar.set_style(style(SPINNER));
            self.bar.unset_length();
            self.bar.set_message("");
            self.bar.set_prefix(stage.clone());
            self.bar.enable_steady_tick(Duration::from_millis(100));
        }
        self.stage = stage;
    }

    fn advance(&mut self, done: u64, total: Option<u64>, text: String) {
        if self.bar.is_hidden() {
            if self.logged.elapsed() >= LOG_EVERY {
                self.log(&format!("{}: {text}", self.stage));
            }
            return;
        }
        if let Some(total) = total.filter(|&total| Some(total) != self.bar.length()) {
            self.bar.set_length(total);
            self.bar.set_style(style(BAR));
        }
        self.bar.set_position(done);
        self.bar.set_message(text);
    }

    fn log(&mut self, text: &str) {
        self.logged = Instant::now();
        say(&format!(
            "[{:6.1}s] {text}",
            self.started.elapsed().as_secs_f64()
        ));
    }
}

fn style(template: &str) -> ProgressStyle {
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    style.progress_chars("=> ").tick_chars(r"-\|/ ")
}
