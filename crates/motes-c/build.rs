//! Names the shared library, so that a program finds it by that name and not by the path that it was linked from.

fn main() {
    match &*std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default() {
        "macos" | "ios" => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libmotes_c.dylib")
        }
        "linux" | "android" | "freebsd" => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libmotes_c.so")
        }
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
