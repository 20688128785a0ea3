//! The CPU against recorded runs of HGE.

use std::env;
use std::path::Path;

use motes::{Effect, Folder, World};

use crate::recorded::{check_folder, fixtures, replay};
use crate::worlds;

#[test]
fn our_files_match_their_reference_runs() {
    check(&fixtures());
}

#[test]
#[ignore = "needs a folder of .psi files and their runs in MOTES_PSI_DIR"]
fn other_files_match_their_reference_runs() {
    check(
        env::var_os("MOTES_PSI_DIR")
            .expect("MOTES_PSI_DIR is not set")
            .as_ref(),
    );
}

/// A file that is loaded directly has the same hashes as its converted text.
fn check(folder: &Path) {
    check_folder(folder, worlds, 1.0, |file, run, hashes| {
        let name = file.file_name().unwrap().to_str().unwrap();
        let loaded = Effect::load(name, &Folder::new(file.parent().unwrap())).unwrap();
        assert_eq!(
            hashes,
            [replay(World::new(), &loaded, run, |_, _, _| ()); 2]
        );
    });
}
