//! Recorded runs of HGE: counts exactly, and the rest to ten times the CPU's tolerances.

use std::env;
use std::path::PathBuf;

use crate::recorded::{check_folder, fixtures};

/// `MOTES_PSI_DIR` names a folder of further files.
#[test]
fn psi_files_match_their_reference_runs() {
    let others = env::var_os("MOTES_PSI_DIR").map(PathBuf::from);
    for folder in others.into_iter().chain([fixtures()]) {
        let world = || {
            let [gpu, _] = crate::backends();
            [gpu.build()]
        };
        check_folder(&folder, world, 10.0, |_, _, _| ());
    }
}
