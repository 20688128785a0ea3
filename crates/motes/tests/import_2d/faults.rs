//! Damaged files, and those that mean harm.

use crate::designer::Keys;
use crate::gdx_file::File;
use crate::rig::{Files, Run, load, png, try_load};

#[track_caller]
fn assert_refused(name: &str, file: impl AsRef<[u8]>, words: &[&str]) {
    let message = try_load(name, file).unwrap_err().to_string();
    assert!(
        [&[name], words]
            .concat()
            .iter()
            .all(|word| message.contains(word)),
        "{message}"
    );
}

#[test]
fn a_bad_value_is_named_with_its_line() {
    let gdx = File::with("").text();
    for (value, cause) in [
        ("1,5", "decimal comma"),
        ("fast", "not a number"),
        ("NaN", "finite"),
        ("1e39", "finite"),
    ] {
        let keys = Keys::with(&format!("angle={value}"));
        assert_refused(
            "a.plist",
            keys.plist(),
            &["line 6", "`angle`", value, cause],
        );
        assert_refused("a.pex", keys.pex(), &["line 2", "`angle`", value, cause]);
        assert_refused(
            "a.p",
            gdx.replace("700.0", value),
            &["line 5", "`lowMin`", value, cause],
        );
    }
    assert_refused(
        "a.plist",
        Keys::with("emitterType=2").plist(),
        &["emitterType", "radius mode"],
    );
    assert_refused(
        "a.plist",
        Keys::with("maxParticles=1e9").plist(),
        &["maxParticles", "limit"],
    );
    assert_refused(
        "a.pex",
        Keys::with("blendFuncSource=5").pex(),
        &["blendFuncSource", "blend factor"],
    );
    assert_refused(
        "a.plist",
        Keys::with("maxParticles=").plist(),
        &["not a particle system"],
    );
    assert_refused("a.pex", Keys::with("").plist(), &["particleEmitterConfig"]);
    assert_refused("a.p", "program Hello;", &["libGDX"]);
    assert_refused(
        "a.p",
        gdx.replace("shape: point", "shape: star"),
        &["`star`", "ellipse"],
    );
    assert_refused(
        "a.p",
        gdx.replace("lowMax: 900.0\n", ""),
        &["line 4", "`Duration`", "lowMax"],
    );
    assert_refused(
        "a.p",
        gdx.replace("timelineCount: 3", "timelineCount: 2000000000"),
        &["limit of 1024"],
    );
    assert_refused(
        "a.p",
        vec![gdx; 257].join("\n\n"),
        &["limit of 256 emitters"],
    );
    assert_refused("a.pex", vec![b' '; 33 << 20], &["limit of 32 MiB"]);
}

#[test]
fn a_file_cut_at_any_byte_is_refused_or_runs() {
    let keys = Keys::with(&format!(
        "textureFileName= textureImageData={}",
        crate::textures::embedded(&png([2, 2], [9; 4]), true)
    ));
    let gdx = File::with("").text();
    for (name, file) in [
        ("a.plist", keys.plist().into()),
        ("a.plist", keys.binary_plist()),
        ("a.pex", keys.pex().into()),
        ("a.p", gdx.into_bytes()),
    ] {
        let loads =
            |end: &usize| motes::Effect::load(name, &Files(&[(name, &file[..*end])])).is_ok();
        // Only options and paths can go from a `.p` unnoticed, and from the others, a last line end.
        let first = (0..=file.len()).find(loads).unwrap();
        assert!(
            file.len() - first < if name == "a.p" { 160 } else { 2 },
            "{name}: {first}"
        );
        (first..file.len()).for_each(|end| _ = loads(&end));
    }
}

#[test]
fn a_file_with_any_bytes_changed_gives_no_panic() {
    let (mut rng, keys) = (fastrand::Rng::with_seed(1), Keys::with(""));
    let gdx = File::with("Spawn Shape = ellipse edges; Life Offset = 0 9 9 99 0:1").text();
    for (name, file) in [
        ("a.plist", keys.plist().into()),
        ("a.plist", keys.binary_plist()),
        ("a.pex", keys.pex().into()),
        ("a.p", gdx.into_bytes()),
    ] {
        for _ in 0..300 {
            let mut file = file.clone();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..file.len());
                file[at] = if rng.bool() {
                    rng.u8(..)
                } else {
                    *rng.choice(b"09-e.\n:<").unwrap()
                };
            }
            match motes::Effect::load(name, &Files(&[(name, &file)])) {
                Ok(effect) => drop(Run::new(&effect, [0.0; 3]).steps(2)),
                // What it refuses, it refuses by the file's own lines, and not by those of the effect.
                Err(error) => assert!(error.diagnostics().is_empty(), "{error}"),
            }
        }
    }
}

#[test]
fn a_binary_list_that_unfolds_without_end_is_refused() {
    // A dictionary of one key, whose value is 60 arrays deep. Each holds the next one twice.
    let mut objects = vec![vec![0xd1, 1, 2], vec![0x51, b'a']];
    objects.extend((3..63).map(|next| vec![0xa2, next, next]));
    objects.push(vec![0x09]);
    let (mut file, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in &objects {
        offsets.push(file.len() as u8);
        file.extend(object);
    }
    let trailer = [0x0101, objects.len() as u64, 0, file.len() as u64].map(u64::to_be_bytes);
    file.extend(offsets.iter().chain(trailer.as_flattened()));
    assert_refused("a.plist", file, &["limit"]);
}

#[test]
fn any_name_stays_a_name() {
    let words = "if kill let var signal self camera source parent position size time dt PI random gravity fn emitter \
        speed width births clock motion look heading area edge image gdx_clock vec3 int param in on of";
    let others = [
        "",
        "1st",
        "- Fire -",
        "a: b",
        "} emitter x { spawn rate(1e9) //",
        "\"\\",
        "炎 の 粉",
        "ﬁ²½",
        "İ",
        "_gdx",
        "a\u{1b}[2J",
    ];
    for name in words.split_whitespace().chain(others) {
        let mut file = File::with(
            "Spawn Shape = ellipse edges; Angle = off; Image Paths = dot.png bar.png; Options = random",
        );
        file.name = name.to_owned();
        for count in [1, 3] {
            let effect = load("a.p", vec![file.text(); count].join("\n\n"));
            assert_eq!(
                (effect.emitters().len(), effect.warnings()),
                (count, &[][..]),
                "{name}"
            );
            assert!(
                Run::new(&effect, [0.0; 3]).steps(9).seen().len() >= count,
                "{name}"
            );
        }
    }
}

#[test]
fn a_textures_name_cannot_leave_its_quotes_or_its_folder() {
    let image = png([2, 2], [255; 4]);
    for (written, name) in [
        ("a&quot;){}}param b=1//.png", ".png"),
        ("a&quot;){}}param b=1;.png", "a\"){}}param b=1;.png"),
        ("../../etc/x.png", "x.png"),
        ("C:x.png", "x.png"),
    ] {
        let plist = Keys::with("textureFileName=NAME")
            .plist()
            .replace("NAME", written);
        let asset = format!("fx/{name}");
        let effect = motes::Effect::load(
            "fx/a.plist",
            &Files(&[("fx/a.plist", plist.as_bytes()), (&asset, &image)]),
        )
        .unwrap();
        assert!(
            effect.asset_names().eq([&*asset]) && effect.param("b").is_err(),
            "{written}"
        );
    }
    for written in ["..", "a&#10;param b = 1", "art/"] {
        let effect = load(
            "a.plist",
            Keys::with("textureFileName=NAME")
                .plist()
                .replace("NAME", written),
        );
        assert!(
            effect.asset_names().len() == 0
                && effect.warnings()[0]
                    .message()
                    .contains("not the name of a file")
        );
    }
}
