//! The header is what the source gives. `scripts/check-bindings` tests the library itself, from C and C++.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_header_is_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut header = Vec::new();
    builder
        .with_src(root.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut header);
    // The type that stands for a string is only a name to the generator, which puts a space after it.
    let header = String::from_utf8(header)
        .unwrap()
        .replace("char * ", "char *");

    let path = root.join("include/motes.h");
    if env::var_os("MOTES_BLESS").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == header,
        "motes.h is stale; run this with MOTES_BLESS=1"
    );
}
