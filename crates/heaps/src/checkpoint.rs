//! Saves a table so that a run can resume. `docs/heaps.md` gives the format.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crc32fast::Hasher;
use grundy_base::{Error, Result, msg};

use crate::values::Cell;
use crate::{Cells, Code, Values};

const MAGIC: &[u8; 8] = b"GRUNDYHP";
const VERSION: u32 = 1;
/// The magic, the version, the width, the length of the code and the number of values.
const HEADER: usize = 32;
const CHECKSUM: u64 = 4;
/// Values read or written at a time.
const BLOCK: usize = 1 << 18;
/// The wait between saves doubles from the first of these to the second.
const FIRST_WAIT: Duration = Duration::from_millis(500);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// A checkpoint file, and when to write it.
pub(crate) struct Checkpoint<'a> {
    path: &'a Path,
    code: &'a Code,
    /// How many values the file holds, if it exists.
    saved: Option<usize>,
    wait: Duration,
    due: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Reads the file into the empty `values`. If there is none it writes one, so that a bad path shows at once.
    pub fn open(path: &'a Path, code: &'a Code, values: &mut Values) -> Result<Self> {
        let mut checkpoint = Self { path, code, saved: None, wait: FIRST_WAIT, due: Instant::now() + FIRST_WAIT };
        match fs::metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => checkpoint.save(values)?,
            Err(cause) => return Err(checkpoint.unreadable(&cause)),
            Ok(metadata) if !metadata.is_file() => return Err(checkpoint.foreign()),
            Ok(metadata) => checkpoint.load(metadata.len(), values)?,
        }
        checkpoint.saved = Some(values.len());
        Ok(checkpoint)
    }

    fn load(&self, size: u64, values: &mut Values) -> Result<()> {
        let name = self.path.display();
        let mut file = File::open(self.path).map_err(|cause| self.unreadable(&cause))?;
        let mut checksum = Hasher::new();
        let mut read = |length: u64| {
            let mut bytes = Vec::new();
            Read::take(&mut file, length).read_to_end(&mut bytes).map_err(|cause| self.unreadable(&cause))?;
            let before = checksum.clone().finalize();
            checksum.update(&bytes);
            Ok((bytes, before))
        };
        let (header, _) = read(HEADER as u64)?;
        if !header.starts_with(MAGIC) {
            return Err(self.foreign());
        }
        let field = |from: usize, to: usize| header.get(from..to).map(little_endian).ok_or_else(|| self.damaged());
        let (version, width, code_length, count) = (field(8, 12)?, field(12, 16)?, field(16, 24)?, field(24, 32)?);
        if version != u64::from(VERSION) {
            let message =
                msg!("the checkpoint {name} has format {version}, which this program does not read", name, version);
            return Err(refusal(Error::input(message)));
        }
        let expected = u128::from(count) * u128::from(width) + u128::from(code_length) + HEADER as u128;
        if !matches!(width, 1 | 2 | 4) || expected + u128::from(CHECKSUM) != size.into() || code_length > 1 << 28 {
            return Err(self.damaged());
        }
        let written = String::from_utf8_lossy(&read(code_length)?.0).into_owned();
        let ours = Code::parse(&written).is_ok_and(|code| code == *self.code);
        if ours {
            values.admit(1 << (8 * width - 1))?;
            values.reserve(usize::try_from(count).unwrap_or(usize::MAX))?;
        }
        for first in (0..count).step_by(BLOCK) {
            let (bytes, _) = read((count - first).min(BLOCK as u64) * width)?;
            match width {
                _ if !ours => {}
                1 => values.extend(&bytes)?,
                _ => values
                    .extend(&Vec::from_iter(bytes.chunks(width as usize).map(|cell| little_endian(cell) as u32)))?,
            }
        }
        let (stored, computed): (_, u32) = read(CHECKSUM)?;
        if stored != computed.to_le_bytes() {
            return Err(self.damaged());
        }
        if !ours {
            let message =
                msg!("the checkpoint {name} is for the game {written}, not {code}", name, written, code = self.code);
            return Err(refusal(Error::input(message)));
        }
        Ok(())
    }

    /// Saves if it is time. Saving takes a twentieth of a long run at most.
    pub fn save_if_due(&mut self, values: &Values) -> Result<()> {
        let started = Instant::now();
        if started >= self.due {
            self.save(values)?;
            self.wait = (2 * self.wait).min(LONGEST_WAIT);
            self.due = Instant::now() + self.wait.max(20 * started.elapsed());
        }
        Ok(())
    }

    /// Replaces the file in one step, so that it is never seen half written.
    pub fn save(&mut self, values: &Values) -> Result<()> {
        if self.saved.is_some_and(|saved| saved >= values.len()) {
            return Ok(());
        }
        // Follow a link, so that the file stays on the disk that the user chose.
        let path = fs::canonicalize(self.path).unwrap_or_else(|_| self.path.into());
        let mut draft = path.clone().into_os_string();
        draft.push(".partial");
        let draft = PathBuf::from(draft);
        self.write_draft(&draft, &path, values).map_err(|cause| {
            let error =
                Error::input(msg!("cannot write the checkpoint {name}: {cause}", name = self.path.display(), cause));
            match self.saved {
                Some(count) => error.note(msg!("the last one, with {count} heaps, is intact", count)),
                None => error,
            }
        })?;
        self.saved = Some(values.len());
        Ok(())
    }

    fn write_draft(&self, draft: &Path, path: &Path, values: &Values) -> io::Result<()> {
        let file = File::options().write(true).create(true).truncate(false).open(draft)?;
        // Two runs must not write one draft. Where files cannot be locked, the checksum is the guard.
        if let Err(busy @ fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(busy.into());
        }
        let written = file.set_len(0).and_then(|()| self.write(&file, values)).and_then(|()| fs::rename(draft, path));
        if written.is_err() {
            let _ = fs::remove_file(draft);
        } else if let Some(Ok(folder)) = path.parent().map(File::open) {
            // Not every system can sync a folder. At worst a power cut brings back the checkpoint before.
            let _ = folder.sync_all();
        }
        written
    }

    fn write(&self, mut file: &File, values: &Values) -> io::Result<()> {
        let (code, width, mut checksum) = (self.code.to_string(), values.width(), Hasher::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        put(MAGIC)?;
        put([VERSION, width as u32].map(u32::to_le_bytes).as_flattened())?;
        put([code.len() as u64, values.len() as u64].map(u64::to_le_bytes).as_flattened())?;
        put(code.as_bytes())?;
        match values.cells() {
            Cells::U8(cells) => put(cells)?,
            Cells::U16(cells) => {
                cells.chunks(BLOCK).try_for_each(|block| put(encoded::<_, 2>(block).as_flattened()))?
            }
            Cells::U32(cells) => {
                cells.chunks(BLOCK).try_for_each(|block| put(encoded::<_, 4>(block).as_flattened()))?
            }
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.sync_all()
    }

    fn unreadable(&self, cause: &io::Error) -> Error {
        Error::input(msg!("cannot read {name}: {cause}", name = self.path.display(), cause))
    }

    fn foreign(&self) -> Error {
        refusal(Error::input(msg!("{name} is not a checkpoint", name = self.path.display())))
    }

    fn damaged(&self) -> Error {
        refusal(Error::input(msg!("the checkpoint {name} is damaged", name = self.path.display())))
    }
}

fn refusal(error: Error) -> Error {
    error.help(msg!("the file is untouched; to start afresh, name another file or remove this one"))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn encoded<T: Cell, const WIDTH: usize>(cells: &[T]) -> Vec<[u8; WIDTH]> {
    cells.iter().map(|cell| std::array::from_fn(|byte| cell.wide().to_le_bytes()[byte])).collect()
}
