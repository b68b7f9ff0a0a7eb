//! Keeps the files that a run writes apart from the others that it uses.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use grundy_base::{Error, Result, msg};

use crate::{Game, Setup};

/// A longer chain of symbolic links is a loop.
const MOST_LINKS: usize = 40;

/// Where a file is or would be made, with every symbolic link followed. It fails if the folder is missing.
fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else {
            break;
        };
        path = path.with_file_name(target);
    }
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => Ok(folder.canonicalize()?.join(name)),
        _ => Err(ErrorKind::IsADirectory.into()),
    }
}

/// Whether writing to one path would replace the file at the other, however they are spelt or linked, and whether
/// or not the file is there yet. A pipe or a device is never replaced.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let same_place =
        || matches!((destination(one), destination(other)), (Ok(one), Ok(other)) if one == other);
    match (one.metadata(), other.metadata()) {
        (Ok(first), Ok(second)) if first.is_file() && second.is_file() => {
            same_file::is_same_file(one, other).unwrap_or_else(|_| same_place())
        }
        (Err(_), Err(_)) => same_place(),
        _ => false,
    }
}

/// Fails if `output` is one of `inputs`, or can be no file. Call it before the work whose result goes there.
pub fn check_output(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let name = output.display();
    if let Some(input) = inputs
        .iter()
        .find(|input| input.exists() && is_same_file(output, input))
    {
        let message = msg!(
            "writing {name} would replace {input}, which this run reads",
            name,
            input = input.display()
        );
        return Err(Error::input(message).help(msg!("give the output another name")));
    }
    let place = match output.metadata() {
        Ok(existing) if existing.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(_) => Ok(()),
        Err(_) => destination(output).map(drop),
    };
    place.map_err(|cause| Error::input(msg!("cannot write {name}: {cause}", name, cause)))
}

impl Setup {
    /// The files of its `@FILE` settings.
    pub(crate) fn setting_files(&self) -> impl Iterator<Item = PathBuf> {
        self.settings
            .iter()
            .filter_map(|(_, value)| value.strip_prefix('@'))
            .map(PathBuf::from)
    }
}

impl Game {
    /// The files that it was read from: its own, and those of its `@FILE` settings.
    pub fn files(&self) -> Vec<PathBuf> {
        self.file
            .iter()
            .cloned()
            .chain(self.setup.setting_files())
            .collect()
    }
}
