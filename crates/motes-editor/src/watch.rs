//! Notices that files have been saved.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

/// Calls `on_change` whenever one of `files` may have changed, until the result is dropped.
///
/// It watches their folders, since many editors save a file by putting another in its place.
pub(crate) fn watch(
    files: &[PathBuf],
    on_change: impl Fn() + Send + 'static,
) -> notify::Result<RecommendedWatcher> {
    let places: BTreeSet<_> = files.iter().flat_map(|file| places_of(file)).collect();
    let folders = places.iter().filter_map(|place| place.parent());
    let folders: BTreeSet<_> = folders.map(Path::to_owned).collect();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        let concerns = |event: Event| event.paths.iter().any(|path| places.contains(path));
        if event.is_ok_and(|event| event.need_rescan() || is_change(&event) && concerns(event)) {
            on_change();
        }
    })?;
    for folder in folders {
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}

/// Reading the files raises events too.
fn is_change(event: &Event) -> bool {
    match event.kind {
        EventKind::Access(kind) => kind == AccessKind::Close(AccessMode::Write),
        _ => true,
    }
}

/// The entries of folders that a change of `file` shows in: its own, or else that of its first
/// missing folder; and if it is a link, that of its target. A pipe has none.
fn places_of(file: &Path) -> Vec<PathBuf> {
    let Some(file) = path::absolute(file)
        .ok()
        .filter(|it| it.is_file() || !it.exists())
    else {
        return Vec::new();
    };
    let entry = |path: &Path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    let own = file.ancestors().find_map(entry);
    own.into_iter().chain(file.canonicalize()).collect()
}
