use glam::Vec3;
use motes_core::{Mesh, Vertex};

use crate::{areas, corners, load};

const TRIANGLE: &str = "# a comment
mtllib missing.mtl
o thing
v 0 0 0
v 1 0 0 1
v 0 2.5e0 0 0.5 0.5 0.5
vt 0.25 0.125
vn 0 0 1
s off
f 1/1/1 2//1 3/1
";

fn obj(text: &str) -> Result<Mesh, String> {
    load(&[("a.OBJ", text.as_bytes())])
}

#[test]
fn a_face_gets_its_positions_normals_and_top_left_uvs() {
    let vertex = |position, normal, uv| Vertex {
        position,
        normal,
        uv,
    };
    let expected = [
        vertex([0.0; 3], [0.0, 0.0, 1.0], [0.25, 0.875]),
        vertex([1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0; 2]),
        vertex([0.0, 2.5, 0.0], [0.0; 3], [0.25, 0.875]),
    ];
    let mesh = obj(TRIANGLE).unwrap();
    assert_eq!(mesh.vertices(), expected);
    assert_eq!(mesh.triangles(), [[0, 1, 2]]);
}

#[test]
fn the_way_it_is_saved_changes_nothing() {
    let clean = obj(TRIANGLE).unwrap();
    for text in [
        TRIANGLE.replace('\n', "\r\n"),
        TRIANGLE.replace('\n', "\r"),
        TRIANGLE.replace(' ', "\t "),
        TRIANGLE.replace('\n', " # Größe\n\n  "),
        TRIANGLE.replace('\n', "#tight\n"),
        TRIANGLE.replace("2//1", "\\\r\n2//1"),
        TRIANGLE.replace("1/1/1 2//1 3/1", "-3/-1/-1 -2//-1 -1/-1"),
        TRIANGLE.to_uppercase(),
        format!("\u{feff}{}", &TRIANGLE[TRIANGLE.find("v 0").unwrap()..]),
    ] {
        assert_eq!(obj(&text).unwrap().vertices(), clean.vertices(), "{text}");
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_its_side() {
    // An L, starting where a fan would cross the notch.
    let outline = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)];
    for (axis, normal) in [Vec3::Z, Vec3::X, Vec3::Y].into_iter().enumerate() {
        for (face, side) in [("f 1 2 3 4 5 6", 1.0), ("f 6 5 4 3 2 1", -1.0)] {
            let line = |(a, b)| {
                let mut point = [a, b, 0];
                point.rotate_right(axis);
                format!("v {} {} {}\n", point[0], point[1], point[2])
            };
            let areas = areas(&obj(&(outline.map(line).concat() + face)).unwrap());
            assert!(areas.iter().all(|area| area.dot(normal * side) > 0.0));
            assert_eq!(areas.iter().sum::<Vec3>(), normal * side * 3.0);
        }
    }
}

#[test]
fn faces_share_their_vertices() {
    let mesh = obj("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4").unwrap();
    assert_eq!(mesh.vertices().len(), 4);
    assert_eq!(corners(&mesh)[1][2], [0.0, 1.0, 0.0]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let many = format!("f{}", " 1".repeat(5000));
    for (line, cause) in [
        ("v 1,5 0 0", "`1,5` is not a finite number"),
        ("v 1e60 0 0", "`1e60` is not a finite number"),
        ("v 0 0 -1.#IND00", "`-1.#IND00` is not a finite number"),
        ("vn 1.#INF 0 0 # far", "`1.#INF` is not a finite number"),
        ("v 1 2", "it has 2 of the 3 numbers it needs"),
        ("f 1 2", "a face needs 3 corners or more, but has 2"),
        ("f 0 1 2", "an index is 0, but they count from 1"),
        ("f 1 2 x", "`x` is not an index"),
        ("f 1 2 4", "a face names `v` number 4, but only 3 come"),
        ("f 1 2 -4", "a face names `v` number -4, but only 3 come"),
        ("f 1/2 2 3", "a face names `vt` number 2, but only 1 come"),
        (&many, "a face is past the limit of 4096 corners"),
    ] {
        let error = obj(&format!("{TRIANGLE}{line}")).unwrap_err();
        assert!(error.starts_with(&format!("line 11: {cause}")), "{error}");
    }
    let error = obj("v 0 0 0").unwrap_err();
    assert!(error.contains("no line starts with `f`"), "{error}");
}

#[test]
fn a_file_cut_short_is_an_error_until_it_has_its_face() {
    let whole = TRIANGLE.find("3/1").unwrap();
    for length in 0..=whole {
        assert!(obj(&TRIANGLE[..length]).is_err(), "{length}");
    }
}
