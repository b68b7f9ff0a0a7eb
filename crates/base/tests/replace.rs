//! Replacing a file loses neither its contents nor its protection.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use grundy_base::replace_file;

fn put(path: &Path, text: &str) -> io::Result<()> {
    replace_file(path, |file| file.write_all(text.as_bytes()))
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn permissions_and_links_stay() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link, plain] = ["file", "link", "plain"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    put(&link, "old").unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&path), mode(&plain));
    fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
    replace_file(&link, |draft| {
        assert_eq!(draft.metadata()?.permissions().mode() & 0o777, 0o640);
        draft.write_all(b"new")
    })
    .unwrap();
    assert_eq!(
        (
            &*fs::read_to_string(&path).unwrap(),
            mode(&path),
            link.is_symlink()
        ),
        ("new", 0o640, true)
    );
}

#[test]
fn a_failure_or_a_read_only_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    put(&path, "old").unwrap();
    assert!(
        replace_file(&path, |draft| draft
            .write_all(b"half")
            .and(Err(io::Error::other("full"))))
        .is_err()
    );
    fs::set_permissions(&path, Permissions::from_mode(0o444)).unwrap();
    assert_eq!(
        put(&path, "new").unwrap_err().kind(),
        io::ErrorKind::PermissionDenied
    );
    assert_eq!(
        (
            &*fs::read_to_string(&path).unwrap(),
            fs::read_dir(&folder).unwrap().count()
        ),
        ("old", 1)
    );
}

#[test]
fn an_open_stream_is_written_to_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    fs::write(&path, "old ").unwrap();
    let log = File::options().append(true).open(&path).unwrap();
    put(Path::new(&format!("/dev/fd/{}", log.as_raw_fd())), "new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "old new");
}
