use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use motes_core::paths::{MAX_FILE_BYTES, explain_missing, is_within};

use crate::Assets;

/// The files in a folder and below it, as [`Assets`].
///
/// A name that leads out of the folder, by `..`, from the root or through a link, is an error.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    max_file_bytes: u64,
}

impl Folder {
    /// The folder at `path`. An empty path is the current folder.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            root: Path::new(".").join(path),
            max_file_bytes: MAX_FILE_BYTES,
        }
    }

    /// Sets the size of the largest file that it reads: 256 MiB by default.
    #[must_use]
    pub fn max_file_bytes(mut self, bytes: u64) -> Self {
        self.max_file_bytes = bytes;
        self
    }

    fn open(&self, name: &str) -> io::Result<File> {
        let root = (self.root.canonicalize()).map_err(|cause| {
            let folder = self.root.strip_prefix(".").unwrap_or(&self.root).display();
            io::Error::new(
                cause.kind(),
                format!("cannot open the folder {folder}: {cause}"),
            )
        })?;
        let path = root.join(name);
        // Merely looking at a name that starts with two slashes may reach the network.
        if name.replace('\\', "/").starts_with("//") || !is_within(&path, &root) {
            let message = format!("it is outside the folder {}", root.display());
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }
        let path = (path.canonicalize()).map_err(|cause| explain_missing(cause, &path))?;
        // Before opening it, since opening a pipe waits for a writer.
        let metadata = fs::metadata(&path)?;
        if !metadata.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a file"));
        }
        self.check_size(metadata.len())?;
        File::open(path)
    }

    fn check_size(&self, bytes: u64) -> io::Result<()> {
        let limit = self.max_file_bytes;
        if bytes > limit {
            let message = format!("it is larger than the limit of {limit} bytes");
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        Ok(())
    }
}

impl Assets for Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        // The file may grow while it is read.
        let mut file = self.open(name)?.take(self.max_file_bytes.saturating_add(1));
        let mut bytes = Vec::new();
        self.check_size(file.read_to_end(&mut bytes)? as u64)?;
        Ok(bytes)
    }

    /// Reads the size from the image's header. A missing file is an error; a format that it does
    /// not know gives `None`.
    fn texture_size(&self, name: &str) -> io::Result<Option<[u32; 2]>> {
        let size = imagesize::reader_size(BufReader::new(self.open(name)?)).ok();
        let side = |texels| u32::try_from(texels).ok().filter(|&texels| texels > 0);
        Ok(size.and_then(|size| Some([side(size.width)?, side(size.height)?])))
    }
}
