//! What the library's `Folder` and the command share about the file system.

use std::path::Path;
use std::{fs, io};

/// The size of the largest file that is read, unless a host says otherwise.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// Whether `path` lies in the canonical `root` once its links are followed. A file that is missing
/// is judged by its nearest folder, so the answer does not tell whether it exists.
pub fn is_within(path: &Path, root: &Path) -> bool {
    let path = Path::new(".").join(path);
    let nearest = path.ancestors().find_map(|it| it.canonicalize().ok());
    nearest.is_some_and(|it| it.starts_with(root))
}

/// If `error` says that `path` is missing, one that says where it was looked for, and names a file
/// there that differs only in letter case, as one of a mod that was made on Windows may.
pub fn explain_missing(error: io::Error, path: &Path) -> io::Error {
    let (io::ErrorKind::NotFound, Some(folder), Some(name)) =
        (error.kind(), path.parent(), path.file_name())
    else {
        return error;
    };
    let folder = if folder == "" { ".".as_ref() } else { folder };
    let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
    let names = fs::read_dir(folder).into_iter().flatten().flatten();
    let alike = (names.map(|entry| entry.file_name()))
        .filter(|other| other != name && lower(other) == lower(name));
    let hint = (alike.min()).map(|it| format!(", but there is `{}`", it.display()));
    let (folder, hint) = (folder.display(), hint.unwrap_or_default());
    io::Error::new(
        error.kind(),
        format!("there is no such file in `{folder}`{hint}"),
    )
}
