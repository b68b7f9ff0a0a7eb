//! Saves a table so that a run can resume. `docs/heaps.md` gives the format.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::Duration;

use crc32fast::Hasher;
use grundy_base::{Error, Instant, Result, msg, replace_file};

use crate::heaps::audit::Wrong;
use crate::heaps::values::Cell;
use crate::heaps::{Cells, Code, Values};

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

/// The size and the last bytes of a file. Those of a checkpoint are its checksum, so they tell it from any other.
#[derive(Default, PartialEq)]
struct Seal(u64, Vec<u8>);

impl Seal {
    fn of(mut file: &File) -> io::Result<Self> {
        let (size, mut end) = (file.metadata()?.len(), Vec::new());
        file.seek(SeekFrom::Start(size.saturating_sub(CHECKSUM)))?;
        file.take(CHECKSUM).read_to_end(&mut end)?;
        file.rewind()?;
        Ok(Self(size, end))
    }
}

/// A checkpoint file that this run has to itself, and when to write it.
pub(crate) struct Checkpoint<'a> {
    path: &'a Path,
    code: &'a Code,
    /// The file as this run last read or wrote it. It holds the lock, which ends with the process.
    file: File,
    seal: Seal,
    /// How many values the file holds.
    saved: usize,
    wait: Duration,
    due: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Locks the file and reads it into the empty `values`. If there is none it writes one, so that a bad path shows at once.
    pub fn open(path: &'a Path, code: &'a Code, values: &mut Values) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true);
        let (file, is_new) = match fs::metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => (
                options
                    .create(true)
                    .open(path)
                    .map_err(|cause| unwritable(path, &cause))?,
                true,
            ),
            Err(cause) => return Err(unreadable(path, &cause)),
            Ok(metadata) if !metadata.is_file() => return Err(foreign(path)),
            // A lock over a network needs the right to write, but a finished checkpoint may well be read-only.
            Ok(_) => (
                options
                    .open(path)
                    .or_else(|_| File::open(path))
                    .map_err(|cause| unreadable(path, &cause))?,
                false,
            ),
        };
        // Some cluster file systems have no locks. There the seal keeps one run from replacing another's work.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(busy(path));
        }
        let due = Instant::now() + FIRST_WAIT;
        let mut checkpoint = Self {
            path,
            code,
            file,
            seal: Seal::default(),
            saved: 0,
            wait: FIRST_WAIT,
            due,
        };
        if is_new
            && checkpoint
                .file
                .metadata()
                .is_ok_and(|metadata| metadata.len() == 0)
        {
            // In place, since two runs that each renamed a first file into place would each hold a lock.
            if let Err(cause) = checkpoint
                .write(&checkpoint.file, values)
                .and_then(|()| checkpoint.file.sync_all())
            {
                let _ = fs::remove_file(path);
                return Err(unwritable(path, &cause));
            }
        }
        checkpoint.seal = Seal::of(&checkpoint.file).map_err(|cause| unreadable(path, &cause))?;
        // Another run may have saved between the opening and the lock, which is then on a file without a name.
        if checkpoint
            .is_displaced()
            .map_err(|cause| unreadable(path, &cause))?
        {
            return Err(busy(path));
        }
        checkpoint.load(values)?;
        checkpoint.saved = values.len();
        Ok(checkpoint)
    }

    /// Whether the path has come to name something other than what this run read or wrote.
    fn is_displaced(&self) -> io::Result<bool> {
        match fs::metadata(self.path) {
            Ok(metadata) => {
                Ok(!metadata.is_file() || Seal::of(&File::open(self.path)?)? != self.seal)
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(cause) => Err(cause),
        }
    }

    fn load(&self, values: &mut Values) -> Result<()> {
        let (name, Seal(size, _)) = (self.path.display(), &self.seal);
        let mut checksum = Hasher::new();
        let mut read = |length: u64| {
            let mut bytes = Vec::new();
            Read::take(&self.file, length)
                .read_to_end(&mut bytes)
                .map_err(|cause| unreadable(self.path, &cause))?;
            let before = checksum.clone().finalize();
            checksum.update(&bytes);
            Ok((bytes, before))
        };
        let (header, _) = read(HEADER as u64)?;
        if !header.starts_with(MAGIC) {
            return Err(foreign(self.path));
        }
        let field = |from: usize, to: usize| {
            header
                .get(from..to)
                .map(little_endian)
                .ok_or_else(|| self.damaged())
        };
        let version = field(8, 12)?;
        let width = field(12, 16)?;
        let code_length = field(16, 24)?;
        let count = field(24, 32)?;
        if version != u64::from(VERSION) {
            let message = msg!(
                "the checkpoint {name} has format {version}, which this program does not read",
                name,
                version
            );
            return Err(refusal(Error::input(message)));
        }
        let expected =
            u128::from(count) * u128::from(width) + u128::from(code_length) + HEADER as u128;
        if !matches!(width, 1 | 2 | 4)
            || expected + u128::from(CHECKSUM) != u128::from(*size)
            || code_length > 1 << 28
        {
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
                _ => values.extend(&Vec::from_iter(
                    bytes
                        .chunks(width as usize)
                        .map(|cell| little_endian(cell) as u32),
                ))?,
            }
        }
        let (stored, computed): (_, u32) = read(CHECKSUM)?;
        if stored != computed.to_le_bytes() {
            return Err(self.damaged());
        }
        if !ours {
            let message = msg!(
                "the checkpoint {name} is for the game {written}, not {code}",
                name,
                written,
                code = self.code
            );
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
        if self.saved >= values.len() {
            return Ok(());
        }
        if self
            .is_displaced()
            .map_err(|cause| unreadable(self.path, &cause))?
        {
            return Err(self.displaced());
        }
        let (mut written, mut displaced) = (None, false);
        let outcome = replace_file(self.path, |draft| {
            // The new file is locked before it gets the name, and the old one until after it has lost it.
            let _ = draft.try_lock();
            self.write(draft, values)?;
            // The slow part comes first, so that the rename follows a second look at once.
            draft.sync_all()?;
            displaced = self.is_displaced()?;
            if displaced {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            written = Some((draft.try_clone()?, Seal::of(draft)?));
            Ok(())
        });
        match outcome {
            Ok(()) => (self.file, self.seal) = written.expect("the draft was written"),
            Err(_) if displaced => return Err(self.displaced()),
            Err(cause) => {
                let intact = msg!(
                    "the last one, with {count} heaps, is intact",
                    count = self.saved
                );
                return Err(unwritable(self.path, &cause).note(intact));
            }
        }
        self.saved = values.len();
        // Not every system can sync a folder. At worst a power cut brings back the checkpoint before.
        if let Ok(path) = fs::canonicalize(self.path)
            && let Some(Ok(folder)) = path.parent().map(File::open)
        {
            let _ = folder.sync_all();
        }
        Ok(())
    }

    fn write(&self, file: &File, values: &Values) -> io::Result<()> {
        let mut file = BufWriter::new(file);
        let (code, width, mut checksum) = (self.code.to_string(), values.width(), Hasher::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        put(MAGIC)?;
        put([VERSION, width as u32].map(u32::to_le_bytes).as_flattened())?;
        put([code.len() as u64, values.len() as u64]
            .map(u64::to_le_bytes)
            .as_flattened())?;
        put(code.as_bytes())?;
        match values.cells() {
            Cells::U8(cells) => put(cells)?,
            Cells::U16(cells) => cells
                .chunks(BLOCK)
                .try_for_each(|block| put(encoded::<_, 2>(block).as_flattened()))?,
            Cells::U32(cells) => cells
                .chunks(BLOCK)
                .try_for_each(|block| put(encoded::<_, 4>(block).as_flattened()))?,
        }
        file.write_all(&checksum.finalize().to_le_bytes())?;
        file.flush()
    }

    fn damaged(&self) -> Error {
        refusal(Error::input(msg!(
            "the checkpoint {name} is damaged",
            name = self.path.display()
        )))
    }

    fn displaced(&self) -> Error {
        let name = self.path.display();
        refusal(Error::input(msg!(
            "something else has changed {name} during this run, so it is not replaced",
            name
        )))
    }

    /// The error for values that fail a test.
    pub fn wrong(&self, Wrong(heap): Wrong) -> Error {
        let name = self.path.display();
        Error::input(msg!(
            "the checkpoint {name} has a wrong value at or before heap {heap}",
            name,
            heap
        ))
        .help(msg!(
            "to start afresh, name another file or remove this one"
        ))
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::input(msg!(
        "cannot read {name}: {cause}",
        name = path.display(),
        cause
    ))
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::input(msg!(
        "cannot write the checkpoint {name}: {cause}",
        name = path.display(),
        cause
    ))
}

fn foreign(path: &Path) -> Error {
    refusal(Error::input(msg!(
        "{name} is not a checkpoint",
        name = path.display()
    )))
}

fn busy(path: &Path) -> Error {
    Error::input(msg!(
        "another run is using the checkpoint {name}",
        name = path.display()
    ))
    .help(msg!("wait for it to end, or name another file"))
}

fn refusal(error: Error) -> Error {
    error.help(msg!(
        "the file is untouched; to start afresh, name another file or remove this one"
    ))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .rev()
        .fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn encoded<T: Cell, const WIDTH: usize>(cells: &[T]) -> Vec<[u8; WIDTH]> {
    cells
        .iter()
        .map(|cell| std::array::from_fn(|byte| cell.wide().to_le_bytes()[byte]))
        .collect()
}
