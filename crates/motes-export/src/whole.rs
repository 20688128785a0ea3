//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Cause, Error};

/// Writes `bytes` to `path`. On failure, whatever was at `path` is as it was.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    (Draft::holding(path, bytes).and_then(Draft::publish))
        .map_err(|error| Cause::Io(error).at(path))
}

/// A hidden file beside its destination, removed if it is dropped before it is published.
pub(crate) struct Draft {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub fn create(path: &Path) -> io::Result<Self> {
        let (destination, permissions) = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // Replace what a link points to, rather than the link.
            Ok(old) => (fs::canonicalize(path)?, Some(old.permissions())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (std::path::absolute(path)?, None)
            }
            Err(error) => return Err(error),
        };
        let folder = destination.parent().filter(|folder| folder.is_dir());
        let folder = folder
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "its folder does not exist"))?;
        // Unlike the default of `tempfile`, `create_new` follows the umask.
        let temporary = tempfile::Builder::new()
            .prefix(".motes-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        Ok(Self {
            temporary,
            destination,
        })
    }

    /// Checks that one could be made for `path`.
    pub fn check(path: &Path) -> Result<(), Error> {
        Self::create(path)
            .map(drop)
            .map_err(|error| Cause::Io(error).at(path))
    }

    pub fn holding(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        let draft = Self::create(path)?;
        draft.file()?.write_all(bytes)?;
        Ok(draft)
    }

    /// A handle to write through.
    pub fn file(&self) -> io::Result<File> {
        self.temporary.as_file().try_clone()
    }

    /// An absolute path for another program to write to.
    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn publish(self) -> io::Result<()> {
        self.temporary.persist(self.destination)?;
        Ok(())
    }
}
