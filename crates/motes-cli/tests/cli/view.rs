//! What `motes view` does when it cannot open its window. The suite `window` opens it.

use crate::sandbox::Sandbox;

#[test]
fn a_bad_effect_or_option_is_refused_before_any_window_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.motes", "emitter dot { spawn rate(flw) }");
    sandbox.fails("view bad.motes", 1, &["bad.motes:1:26", "`flw`"]);
    sandbox.fails("view none.motes", 1, &["cannot load none.motes"]);
    sandbox.fails("view preset:none", 2, &["fountain"]);
    sandbox.fails("view dots.motes --set flw=1", 2, &["`flw`"]);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so() {
    let sandbox = Sandbox::new();
    for effect in ["dots.motes", "torch.psi", "preset:sparks"] {
        let mut command = sandbox.command(&format!("view {effect}"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(name);
        }
        let output = command.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(message.contains("error: there is no display"), "{message}");
        assert!(!message.contains(".rs:"), "{message}");
    }
}
