//! Replacing a file in one step, so that a crash or a full disk leaves either the old contents or the new.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// Gives the file at `path` the contents that `write` produces, or leaves it as it was.
///
/// The file keeps its permissions, a symbolic link is followed, and a read-only file is refused.
/// What is no regular file, such as a pipe or `/dev/stdout`, is written to directly.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let old = match fs::metadata(path) {
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = follow_links(path)?;
    if is_descriptor(&target) || old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut OpenOptions::new().append(true).open(path)?);
    }

    let mut options = OpenOptions::new();
    options.read(true).write(true).create_new(true);
    if let Some(old) = &old {
        // A rename asks only the folder for permission, so the file is asked here.
        if old.permissions().readonly() {
            return Err(ErrorKind::PermissionDenied.into());
        }
        OpenOptions::new().write(true).open(&target)?;
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0);
    }
    let mut draft = tempfile::Builder::new()
        .prefix(".grundy")
        .make_in(folder(&target), |name| options.open(name))?;
    if let Some(old) = &old {
        inherit_access(draft.as_file(), old)?;
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}

fn folder(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there yet. The chain must have no loop.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    while path.is_symlink() && !is_descriptor(&path) {
        path = folder(&path).join(fs::read_link(&path)?);
    }
    Ok(path)
}

/// Whether the path names an open stream. `/dev/stdout` leads to one, and a log that it is appended to must stay.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder(path))
        .is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
}

#[cfg(unix)]
fn inherit_access(draft: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let mut mode = old.mode() & 0o777;
    if draft.metadata()?.gid() != old.gid() && fchown(draft, None, Some(old.gid())).is_err() {
        // What the old group could do must not pass to ours, which gets what everyone has.
        mode = (mode & 0o707) | ((mode & 0o007) << 3);
    }
    draft.set_permissions(fs::Permissions::from_mode(mode))?;
    // Only root can give a file away. Anyone else who may write to it becomes its owner.
    let _ = fchown(draft, Some(old.uid()), None);
    Ok(())
}

#[cfg(not(unix))]
fn inherit_access(draft: &File, old: &Metadata) -> io::Result<()> {
    draft.set_permissions(old.permissions())
}
