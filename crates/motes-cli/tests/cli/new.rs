use motes::Preset;

use crate::sandbox::Sandbox;

#[test]
fn lists_and_copies_every_preset() {
    let sandbox = Sandbox::empty();
    let list = sandbox.ok("new").stdout;
    assert_eq!(list.lines().count(), Preset::all().len());
    for (line, preset) in list.lines().zip(Preset::all()) {
        let name = preset.name();
        assert!(line.starts_with(name) && line.ends_with(preset.description()));
        sandbox.ok(&format!("new {name}"));
        assert_eq!(
            sandbox.read(&format!("{name}.motes")),
            preset.source().as_bytes()
        );
        assert_eq!(
            sandbox.ok(&format!("new preset:{name} -o -")).stdout,
            preset.source()
        );
        sandbox.ok(&format!("check {name}.motes --deny-warnings"));
    }
}

#[test]
fn replaces_the_users_work_only_by_force() {
    let sandbox = Sandbox::empty();
    sandbox.write("mine.motes", "// my work");
    sandbox.fails(
        "new snow -o mine.motes",
        1,
        &["mine.motes already exists", "--force"],
    );
    assert_eq!(sandbox.read("mine.motes"), b"// my work");
    sandbox.ok("new snow -o mine.motes --force");
    assert_eq!(
        sandbox.read("mine.motes"),
        Preset::named("snow").unwrap().source().as_bytes()
    );
    // The same text again loses nothing.
    sandbox.ok("new snow -o mine.motes");
}

#[test]
fn refuses_bad_names() {
    let sandbox = Sandbox::empty();
    sandbox.fails("new sleet", 2, &["`sleet`", "`fountain`"]);
    sandbox.fails("new snow -o snow.psi", 2, &["snow.psi", ".motes"]);
    sandbox.fails(
        "new snow -o none/snow.motes",
        1,
        &["none/snow.motes", "folder does not exist"],
    );
}
