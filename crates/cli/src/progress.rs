//! A progress bar for long work, on a terminal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use grundy::{Locale, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Shorter work shows nothing.
const DELAY: Duration = Duration::from_millis(700);

pub struct Bar {
    locale: Locale,
    /// When the work began, and once it has lasted, the bar with whether it has a total.
    state: Mutex<(Instant, Option<(ProgressBar, bool)>)>,
}

impl Bar {
    pub fn new(locale: Locale) -> Self {
        Self {
            locale,
            state: Mutex::new((Instant::now(), None)),
        }
    }

    pub fn show(&self, progress: &Progress) {
        let Ok(mut state) = self.state.try_lock() else {
            return;
        };
        if state.0.elapsed() < DELAY {
            return;
        }
        let total = progress.total.filter(|&total| progress.done <= total);
        if let Some((stale, _)) = state
            .1
            .take_if(|(_, had_total)| *had_total != total.is_some())
        {
            stale.finish_and_clear();
        }
        let (bar, _) = state.1.get_or_insert_with(|| {
            let template = if total.is_some() {
                "{bar:30} {human_pos}/{human_len} {msg}  {per_sec}  {eta}"
            } else {
                "{spinner} {human_pos} {msg}  {per_sec}  {elapsed}"
            };
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            (
                ProgressBar::no_length()
                    .with_style(style)
                    .with_position(progress.done),
                total.is_some(),
            )
        });
        total.inspect(|&total| bar.set_length(total));
        bar.set_position(progress.done);
        bar.set_message(progress.unit.render(self.locale));
    }

    /// Makes way for other output.
    pub fn clear(&self) {
        if let Ok(mut state) = self.state.lock() {
            state.0 = Instant::now();
            state.1.take().inspect(|(bar, _)| bar.finish_and_clear());
        }
    }
}
