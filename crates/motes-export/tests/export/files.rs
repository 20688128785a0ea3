use std::fs;

use motes_export::{Format, write_whole};
use tempfile::tempdir;

use super::*;

#[test]
fn the_name_picks_the_format() {
    for (name, expected) in [
        ("a.PNG", (60.0, false, false, true)),
        ("a%04d.png", (60.0, true, false, true)),
        ("100%done/50%.png", (60.0, false, false, true)),
        ("a.exr", (60.0, false, true, true)),
        ("%d.Exr", (60.0, true, true, true)),
        ("a.Gif", (50.0, true, false, true)),
        ("a.apng", (60.0, true, false, true)),
        ("a.mp4", (60.0, true, false, false)),
        ("a.webm", (60.0, true, false, true)),
    ] {
        let f = Format::of(Path::new(name)).unwrap();
        assert_eq!(
            (
                f.default_fps(),
                f.wants_every_frame(),
                f.wants_linear(),
                f.supports_alpha()
            ),
            expected,
            "{name}"
        );
    }
    assert_eq!(
        Format::of(Path::new("a.jpg")).unwrap_err().to_string(),
        "cannot write a.jpg: the name must end in .png, .exr, .gif, .apng, .mp4 or .webm"
    );
}

#[test]
fn what_cannot_be_written_is_refused_before_any_frame() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.png")).unwrap();
    let good = options([2, 2], 1);
    for (name, options, reason) in [
        ("missing/a%d.png", good, "its folder does not exist"),
        ("missing/a.mp4", good, "its folder does not exist"),
        ("folder.png", good, "it is a folder"),
        (
            "a.gif",
            Options { fps: 60.0, ..good },
            "at most 50 frames a second",
        ),
        (
            "a.apng",
            Options {
                fps: f64::NAN,
                ..good
            },
            "the rate",
        ),
        (
            "a.gif",
            Options {
                size: [65_536, 1],
                ..good
            },
            "width and height",
        ),
        (
            "a.png",
            Options {
                size: [1, 0],
                ..good
            },
            "width and height",
        ),
        ("a.gif", Options { frames: 0, ..good }, "no frames"),
        (
            "a.mp4",
            Options {
                transparent: true,
                ..good
            },
            "cannot be transparent",
        ),
    ] {
        let message = Writer::create(&folder.path().join(name), options)
            .err()
            .unwrap()
            .to_string();
        assert!(
            message.contains(name) && message.contains(reason),
            "{message}"
        );
    }
    assert_eq!(names(&folder), ["folder.png"]);
}

#[test]
fn an_unfinished_output_leaves_the_old_file_and_nothing_else() {
    for name in ["a.png", "a.gif", "a.apng"] {
        let folder = tempdir().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let mut writer = Writer::create(&path, options([2, 2], 2)).unwrap();
        writer.push(0, Pixels::Srgb(&pattern([2, 2], 0))).unwrap();
        assert!(writer.push(1, Pixels::Srgb(&pattern([2, 3], 0))).is_err());
        assert!(writer.push(1, Pixels::Linear(&[[0.0; 4]; 4])).is_err());
        drop(writer);
        let error = Writer::create(&path, options([2, 2], 2))
            .unwrap()
            .finish()
            .unwrap_err();
        assert!(error.to_string().ends_with("0 of 2 frames"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names(&folder), [name]);
    }
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_as_after_an_ordinary_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempdir().unwrap();
    let [ours, plain, link] = ["ours", "plain", "link"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    write_whole(&ours, b"first").unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&ours), mode(&plain));

    fs::set_permissions(&ours, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&ours, &link).unwrap();
    write_whole(&link, b"second").unwrap();
    assert_eq!(mode(&ours), 0o640);

    fs::set_permissions(&ours, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(write_whole(&ours, b"third").is_err());
    assert_eq!(fs::read(&ours).unwrap(), b"second");
}
