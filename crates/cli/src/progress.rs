//! A progress bar for long work, on a terminal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use grundy::{Locale, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Shorter work shows nothing.
const DELAY: Duration = Duration::from_millis(700);

pub struct Bar {
    locale: Locale,
    state: Mutex<State>,
}

struct State {
    /// When the work began, or other output last came.
    began: Instant,
    shown: Option<ProgressBar>,
}

fn new_bar(has_total: bool, done: u64) -> ProgressBar {
    let template = if has_total {
        "{bar:30} {human_pos}/{human_len} {msg}  {per_sec}  {eta}"
    } else {
        "{spinner} {human_pos} {msg}  {per_sec}  {elapsed}"
    };
    let style = ProgressStyle::with_template(template).expect("the templates are well formed");
    ProgressBar::no_length()
        .with_style(style)
        .with_position(done)
}

impl Bar {
    pub fn new(locale: Locale) -> Self {
        let state = State {
            began: Instant::now(),
            shown: None,
        };
        Self {
            locale,
            state: Mutex::new(state),
        }
    }

    pub fn show(&self, progress: &Progress) {
        let Ok(mut state) = self.state.try_lock() else {
            return;
        };
        if state.began.elapsed() < DELAY {
            return;
        }
        let total = progress.total.filter(|&total| progress.done <= total);
        // A bar and a spinner cannot turn into each other.
        let is_stale = |bar: &mut ProgressBar| bar.length().is_some() != total.is_some();
        if let Some(stale) = state.shown.take_if(is_stale) {
            stale.finish_and_clear();
        }
        let bar = state
            .shown
            .get_or_insert_with(|| new_bar(total.is_some(), progress.done));
        if let Some(total) = total {
            bar.set_length(total);
        }
        bar.set_position(progress.done);
        bar.set_message(progress.unit.render(self.locale));
    }

    /// Makes way for other output.
    pub fn clear(&self) {
        if let Ok(mut state) = self.state.lock() {
            state.began = Instant::now();
            if let Some(bar) = state.shown.take() {
                bar.finish_and_clear();
            }
        }
    }
}
