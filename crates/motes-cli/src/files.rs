//! Reading the user's files within limits, and writing beside them without harm.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, bail};
use motes::Assets;
use motes_core::paths::{MAX_FILE_BYTES, explain_missing, is_within};

use crate::failure::usage;

/// If there are any, an effect or a script may name no file outside them.
static ROOTS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Keeps [`read_named`] within `folders`, for the rest of the process.
pub fn confine(folders: &[PathBuf]) -> Result<()> {
    let whole = |it: &PathBuf| {
        (it.canonicalize()).map_err(|cause| usage(format!("--root {}: {cause}", it.display())))
    };
    _ = ROOTS.set(folders.iter().map(whole).collect::<Result<_>>()?);
    Ok(())
}

thread_local! {
    /// The files that have been asked for, while [`noting_reads`] is under way.
    static ASKED_FOR: RefCell<Option<Vec<PathBuf>>> = const { RefCell::new(None) };
}

/// Runs `work`, and gives every file that it read or tried to, whichever loader asked for it.
pub fn noting_reads<T>(work: impl FnOnce() -> T) -> (T, Vec<PathBuf>) {
    let outer = ASKED_FOR.replace(Some(Vec::new()));
    let (result, paths) = (work(), ASKED_FOR.replace(outer).unwrap_or_default());
    paths.iter().for_each(|path| note(path));
    (result, paths)
}

fn note(path: &Path) {
    ASKED_FOR.with_borrow_mut(|asked| asked.as_mut().map(|paths| paths.push(path.to_owned())));
}

fn is_in_a_root(path: &Path) -> bool {
    (ROOTS.get().into_iter().flatten()).any(|root| is_within(path, root))
}

fn outside() -> io::Error {
    io::Error::new(
        io::ErrorKind::PermissionDenied,
        "it is outside every --root",
    )
}

/// Reads a file that the user named, which may be a pipe.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    note(path);
    // A stranger's folder may hold a link to one of the user's own files.
    let spelled = Path::new(".").join(path);
    let below = spelled
        .ancestors()
        .take_while(|it| it.file_name().is_some());
    if below.filter_map(Path::parent).any(is_in_a_root) && !is_in_a_root(path) {
        return Err(outside());
    }
    let file = File::open(path).map_err(|cause| explain_missing(cause, path))?;
    let mut bytes = Vec::new();
    if file.metadata()?.len() > MAX_FILE_BYTES
        || file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES
    {
        let message = format!(
            "it is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        );
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// Reads a file that an effect or a script named.
pub fn read_named(path: &Path) -> io::Result<Vec<u8>> {
    if ROOTS.get().is_some_and(|roots| !roots.is_empty()) && !is_in_a_root(path) {
        return Err(outside());
    }
    read_ordinary(path)
}

/// Reads a file that may be anything. A pipe or a device could keep us waiting, so is refused.
pub fn read_ordinary(path: &Path) -> io::Result<Vec<u8>> {
    note(path);
    if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    read(path)
}

/// Whether writing `output`, which may be a numbered sequence, would replace the file `input` or put one in
/// its place. Letter case does not count in the name, as it may not when the file is looked for.
pub fn would_replace(output: &Path, input: &Path) -> bool {
    let folder = |path: &Path| Path::new(".").join(path.parent()?).canonicalize().ok();
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    };
    let is_named = |input: &Path| {
        folder(input).is_some_and(|it| Some(it) == folder(output))
            && motes_export::is_among(&name(input), &name(output))
    };
    is_named(input) || input.canonicalize().is_ok_and(|target| is_named(&target))
}

/// Writes each file whole, in order. Unless `force` is set, it writes none if any would replace
/// other contents.
pub fn write_new(files: &[(PathBuf, &[u8])], force: bool) -> Result<()> {
    let missing: Vec<_> = (files.iter())
        .filter(|(path, bytes)| !read_ordinary(path).is_ok_and(|old| old == *bytes))
        .collect();
    if !force && let Some((path, _)) = missing.iter().find(|(path, _)| path.is_file()) {
        let path = path.display();
        bail!("{path} already exists; choose another name, or replace it with --force");
    }
    for (path, bytes) in missing {
        motes_export::write_whole(path, bytes)?;
    }
    Ok(())
}

/// Refuses a name for an effect's text that would later be taken for another format.
pub fn require_motes_name(path: &Path) -> Result<()> {
    if path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("motes"))
    {
        return Ok(());
    }
    let path = path.display();
    Err(usage(format!(
        "cannot write {path}: the name must end in .motes"
    )))
}

/// The file system.
pub struct Named;

impl Assets for Named {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        read_named(Path::new(name))
    }
}
