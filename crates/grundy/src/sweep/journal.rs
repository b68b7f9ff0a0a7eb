//! A file of rows that only grows, and that a crash leaves readable.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy_base::{Instant, msg};

use super::row::{OPENING, Row};
use crate::{Error, Result};

/// A row outlives its process once it is written. To outlive the machine it must be synced, which is slow.
const SYNC_EVERY: Duration = Duration::from_secs(1);
const LONGEST_LINE: u64 = 256 << 20;

pub(crate) struct Journal {
    path: PathBuf,
    file: File,
    synced: Instant,
}

/// Whether a last line is what a crash leaves of a row: its start, and after a power cut perhaps zeros.
fn is_torn(line: &[u8]) -> bool {
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    // Any other fault may hide whole rows, as when line ends were lost, and those must not be cut off.
    let unfinished =
        serde_json::from_slice::<serde_json::Value>(written).is_err_and(|fault| fault.is_eof());
    unfinished
        && (written.starts_with(OPENING.as_bytes()) || OPENING.as_bytes().starts_with(written))
}

impl Journal {
    /// Opens or makes the file, locks it, and hands over its rows. It changes nothing unless all of them are sound.
    pub fn open(path: &Path, earlier: impl FnMut(Row) -> Result<()>) -> Result<Self> {
        let name = path.display();
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(Error::input(msg!(
                "{name} is not a plain file, so a sweep cannot resume from it",
                name
            )));
        }
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(path);
        let file = file.map_err(|cause| unwritable(path, &cause))?;
        // Some cluster file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(msg!(
                "another sweep is writing to {name}",
                name
            )));
        }
        let mut journal = Self {
            path: path.into(),
            file,
            synced: Instant::now(),
        };
        journal.replay(earlier)?;
        Ok(journal)
    }

    fn replay(&mut self, mut earlier: impl FnMut(Row) -> Result<()>) -> Result<()> {
        let name = self.path.display();
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        // How many bytes are whole rows.
        let mut sound = 0;
        for number in 1u64.. {
            line.clear();
            let length = reader
                .by_ref()
                .take(LONGEST_LINE)
                .read_until(b'\n', &mut line);
            let length = length
                .map_err(|cause| Error::input(msg!("cannot read {name}: {cause}", name, cause)))?
                as u64;
            let is_last = !line.ends_with(b"\n") && length < LONGEST_LINE;
            // Zeros alone may as well be somebody's data.
            if is_last && is_torn(&line) && (sound > 0 || !line.starts_with(&[0])) {
                return if length == 0 { Ok(()) } else { self.cut(sound) };
            }
            let text = line
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(&line)
                .trim_ascii();
            if !text.is_empty() {
                Row::parse(text).and_then(&mut earlier).map_err(|error| {
                    error
                        .note(msg!(
                            "on line {number} of {name}, which is left as it is",
                            number,
                            name
                        ))
                        .help(msg!("write to another file, or take that line out"))
                })?;
            }
            if is_last {
                break;
            }
            sound += length;
        }
        self.write("\n")
    }

    /// A handle that appends may not shorten its file on every system.
    fn cut(&self, length: u64) -> Result<()> {
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_len(length))
            .map_err(|cause| unwritable(&self.path, &cause))
    }

    /// Adds a row in one write, with no buffer between.
    pub fn append(&mut self, row: &Row) -> Result<()> {
        self.write(&row.line())?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.sync()
        } else {
            Ok(())
        }
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.file
            .write_all(text.as_bytes())
            .map_err(|cause| unwritable(&self.path, &cause))
    }

    pub fn sync(&mut self) -> Result<()> {
        self.synced = Instant::now();
        self.file
            .sync_data()
            .map_err(|cause| unwritable(&self.path, &cause))?;
        // An editor saves by renaming, after which rows would go to a file without a name, and the lock guard nothing.
        let size = |metadata: io::Result<Metadata>| metadata.ok().map(|metadata| metadata.len());
        if size(self.path.metadata()) != size(self.file.metadata()) {
            return Err(Error::input(msg!(
                "{name} was moved or replaced during the sweep",
                name = self.path.display()
            ))
            .help(msg!(
                "run the sweep again, and it does the games that the file lacks"
            )));
        }
        Ok(())
    }
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::input(msg!(
        "cannot write {name}: {cause}",
        name = path.display(),
        cause
    ))
}
