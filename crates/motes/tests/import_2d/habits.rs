//! Files as people really save them give the same effect.

use crate::designer::Keys;
use crate::gdx_file::File;
use crate::rig::{Run, load, warnings};

fn hash(name: &str, file: impl AsRef<[u8]>) -> u64 {
    let effect = load(name, file);
    assert_eq!(warnings(&effect), [""; 0]);
    Run::new(&effect, [0.0; 3]).steps(40).hash()
}

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn line_ends_marks_case_and_paths_change_nothing() {
    let keys = Keys::with("textureFileName=bar.png");
    let two = [
        "Image Paths = bar.png dot.png; Options = random",
        "Y Scale = 0 0 9 9 0:1; Image Paths = bar.png",
    ]
    .map(|it| File::with(it).text());
    for (name, text) in [
        ("a.plist", keys.plist()),
        ("a.pex", keys.pex()),
        ("a.p", two.join("\n\n")),
    ] {
        let expected = hash(name, &text);
        for variant in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', "\n\n"),
            text.replace('\n', " \t\n"),
            text.replace("\n\n\n", "\n"),
            format!("\u{feff}{text}"),
            text.trim_end().to_owned(),
            text.to_lowercase(),
            text.to_uppercase()
                .replace("BAR.PNG", "bar.png")
                .replace("DOT.PNG", "dot.png"),
            text.replace("bar.png", r"C:\Users\Zoë\効果/art\bar.png"),
            text.replace("bar.png", "../../bar.png"),
        ] {
            assert_eq!(hash(name, &variant), expected, "{variant}");
        }
        assert_eq!(hash(name, utf16(&text)), expected);
        assert_eq!(hash(&name.to_uppercase(), &text), expected);
    }
}

#[test]
fn keys_may_come_in_any_order_and_form() {
    let keys = Keys::with("");
    let (plist, pex) = (keys.plist(), keys.pex());
    assert_eq!(
        hash("a.plist", keys.binary_plist()),
        hash("a.plist", &plist)
    );
    let reversed = |text: &str, head: usize, tail: usize, together: usize| {
        let lines = Vec::from_iter(text.lines());
        let middle = lines[head..lines.len() - tail].rchunks(together).flatten();
        Vec::from_iter(
            lines[..head]
                .iter()
                .chain(middle)
                .chain(&lines[lines.len() - tail..])
                .copied(),
        )
        .join("\n")
    };
    for variant in [
        reversed(&plist, 4, 2, 2),
        plist.replace("integer>", "real>"),
        plist.replace("real>", "string>"),
        plist.clone() + "x",
    ] {
        assert_eq!(hash("a.plist", variant), hash("a.plist", &plist));
    }
    for variant in [
        reversed(&pex, 1, 1, 1),
        pex.replace("\"0.", "\"."),
        pex.replace("\"140\"/>", "\" 1.4e2\"></speed>"),
        Keys::with("duration= sourcePositionx=").pex(),
    ] {
        assert_eq!(hash("a.pex", variant), hash("a.pex", &pex));
    }
    let zeros =
        Keys::with("rotationStart=0 minRadiusVariance=-0.00 radialAcceleration=0 yCoordFlipped=1");
    let none = Keys::with("rotationStart= minRadiusVariance= radialAcceleration= emitterType=");
    assert_eq!(
        hash("a.plist", zeros.plist()),
        hash("a.plist", none.plist())
    );
}

#[test]
fn the_old_layout_of_libgdx_and_edited_ones_are_read() {
    let text = File::with("Life = 0 0 500 900 0:1").text();
    let is_new = |line: &&str| {
        ["independent", "premultipliedAlpha", "spriteMode"]
            .iter()
            .any(|key| line.starts_with(key))
    };
    let old = Vec::from_iter(text.lines().filter(|line| !is_new(line))).join("\n");
    let old = (old
        .replace("- Y Scale - \nactive: false\n", "")
        .replace("X Scale", "Scale"))
    .replace("Image Paths", "Image Path");
    let mut sections = Vec::from_iter(text.split("\n- ").map(str::trim));
    sections[1..].reverse();
    let swapped = text.replace("min: 0\nmax: 200", "max:200\nmin : 0");
    let lean = text
        .replace("- Delay - \nactive: false\n", "")
        .replace("relative: false\n", "");
    for variant in [old, sections.join("\n- "), swapped, lean] {
        assert_eq!(hash("a.p", &variant), hash("a.p", &text), "{variant}");
    }
}

#[test]
fn whatever_is_not_carried_over_is_named() {
    let keys = Keys::with("emissionRate=9 startSpin=1");
    let plist = keys.plist().replace(
        "<dict>",
        "<dict><key>extra</key><dict><key>a</key><array/></dict>",
    );
    let pex = keys.pex().replace(
        "  <angle ",
        "<animation><loops value=\"1\"/></animation><angle unit=\"rad\" ",
    );
    let gdx = File::with("")
        .text()
        .replace("- Wind", "- Drag -\nlowMin: 1\n- Wind")
        .replace("max: 200", "max: 200\nburst: 3");
    for (name, file, names) in [
        (
            "a.plist",
            plist,
            &["`emissionRate`", "`startSpin`", "`extra`"][..],
        ),
        (
            "a.pex",
            pex,
            &["`emissionRate`", "`animation`", "`angle unit`"],
        ),
        ("a.p", gdx, &["`Drag`", "`Count: burst`"]),
    ] {
        let effect = load(name, file);
        let [warning] = warnings(&effect)[..] else {
            panic!("{:?}", effect.warnings())
        };
        assert!(names.iter().all(|name| warning.contains(name)), "{warning}");
    }
}
