//! Words, literals, types and operators.

use std::f32::consts::{PI, TAU};

use motes::{Effect, ValueType};

use crate::run::Run;
use crate::tables::{UPDATE, assert_errors, assert_values, assert_warnings};

const INPUTS: &[&str] = &[
    "x = 7.5",
    "zero = 0.0",
    "i: int = 7",
    "none: int = 0",
    "yes = true",
    "v = vec3(1, 2, 3)",
];

#[test]
fn statements_end_with_their_lines_unless_they_cannot() {
    assert_values(
        INPUTS,
        "",
        cases![
            "var a = 1; a += 2; a" => 3.0,
            "x +\n 1 *\n 2" => 9.5,
            "(x\n + 1)" => 8.5,
            "max(\n1,\nx\n,\n)" => 7.5,
            "v[\ni - 6\n]" => 2.0,
            "if !yes { 1 }\nelse { 2 }" => 2,
            "var a = 0\nif yes\n{ a = 1 } a += 1 // a comment\na" => 2.0,
            "abs(if yes {\nlet a = -x\na\n} else { 0 })" => 7.5,
            "let gr\u{f6}n = x; gro\u{308}n" => 7.5,
            "let 速度 = x; let größe = 2; 速度 * größe" => 15.0,
            "let emitter = 1; let signal = 2; let attr = 3; let var = 4; emitter + signal + attr + var" => 10,
        ],
    );
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = include_str!("../../presets/flame.motes");
    let hash = |text: &str| Run::new(text).step(30, 0.1).get(|instance| instance.hash());
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "  \n\n").replace("    ", "\t"),
        format!("format 1\n{}", clean.trim_end()),
    ] {
        assert_eq!(hash(&saved), hash(clean));
    }
}

#[test]
fn literals() {
    assert_values(
        &[],
        "",
        cases![
            "0xff" => 255,
            "0xffffffff" => -1,
            "-2147483648" => i32::MIN,
            "3000000000" => 3e9,
            "1.5e2" => 150.0,
            "90deg" => PI / 2.0,
            "vec2(PI, TAU)" => [PI, TAU],
            "FOREVER" => 1e30,
            "UP" => [0.0, 1.0, 0.0],
            "#ff8000" => [1.0, 0.215_860_5, 0.0, 1.0],
            "#0A0a0a80" => [0.003_035_27, 0.003_035_27, 0.003_035_27, 128.0 / 255.0],
        ],
    );
}

#[test]
fn a_first_value_gives_the_type() {
    use ValueType::*;
    let cases = [
        ("= 3", Float),
        ("= -3", Float),
        (": int = 3", Int),
        ("= 1 + 2", Int),
        ("= 1 + 2.0", Float),
        ("= 1e3", Float),
        ("= 1 < 2", Bool),
        ("= 2 * vec2(1)", Vec2),
        (": vec3 = 1", Vec3),
        ("= #ffffff", Vec4),
        ("= if true { 1 } else { 2.5 }", Float),
        ("= if true { 1 } else { UP }", Vec3),
        ("= abs(-1)", Int),
        ("= max(1, 2)", Int),
        ("= floor(1)", Float),
    ];
    for (first, ty) in cases {
        let source = format!("param a {first}\nemitter p {{ attr b {first} }}");
        let effect = Effect::parse(&source).unwrap();
        assert_eq!(effect.params()[0].ty(), ty, "{first}");
        assert_eq!(
            effect.emitters()[0].attribute("b").unwrap().ty(),
            ty,
            "{first}"
        );
    }
}

#[test]
fn arithmetic() {
    assert_values(
        INPUTS,
        "fn half(n = 1) -> float { n / 2 }",
        cases![
            "1 + x * 2 - 6 / x" => 15.2,
            "x - 2 - 3" => 2.5,
            "-x % 2" => -1.5,
            "i / 2" => 3,
            "-i / 2" => -3,
            "-i % 4" => -3,
            "i / 2.0" => 3.5,
            "float(i / 2)" => 3.0,
            "let n = i / 2; n * 1.5" => 4.5,
            "var n = 7; n / 2" => 3.5,
            "var n: int = 7; n /= 2; n" => 3,
            "half() + half(i)" => 4.0,
            "2147483647 + i" => i32::MIN + 6,
            "(-2147483648 + none) / -1" => i32::MIN,
            "vec4(x / zero, zero / zero, x % zero, 0)" => [0.0; 4],
            "i / none + i % none" => 0,
            "v * 2 + v / v - 1" => [2.0, 4.0, 6.0],
            "6 / v" => [6.0, 3.0, 2.0],
            "v % 2" => [1.0, 0.0, 1.0],
            "var a = x; a += 1; a -= 2; a *= 4; a /= 2; a %= 5; a" => 3.0,
            // Each operation rounds, in the written order.
            "x + 1e9 - 1e9" => 0.0,
        ],
    );
}

#[test]
fn bits_and_comparisons_have_rusts_precedence() {
    assert_values(
        INPUTS,
        "",
        cases![
            "1 << i - 5" => 4,
            "-i >> 1" => -4,
            "1 << i + 26" => 2,
            "8 | i ^ 3 & 6" => 8 | (7 ^ (3 & 6)),
            "~i" => -8,
            "i & 1 == 1" => true,
            "var n = i + 0; n <<= 2; n |= 1; n &= 0x1d; n ^= 4; n >>= 1; n" => 12,
            "x > i && i >= 7 && i <= 7 && !(i < 7) && i != x" => true,
            "yes || yes && !yes" => true,
            "yes == (x > 0)" => true,
            "yes ^ yes" => false,
            "v == vec3(1, 2, 3) && v != vec3(1, 2, 4) && v != 1" => true,
        ],
    );
}

#[test]
fn vectors_and_conversions() {
    assert_values(
        INPUTS,
        "",
        cases![
            "vec3()" => [0.0; 3],
            "vec2(i)" => [7.0; 2],
            "vec4(v, 1)" => [1.0, 2.0, 3.0, 1.0],
            "vec4(0, v.xy, x)" => [0.0, 1.0, 2.0, 7.5],
            "v.zzyx" => [3.0, 3.0, 2.0, 1.0],
            "v.bg.y" => 2.0,
            "vec3(v[0], v[i - 5], v[i])" => [1.0, 3.0, 0.0],
            "var a = v; a.zx = a.xz; a.g += 5; a" => [3.0, 7.0, 1.0],
            "var a = vec4(0); a.rgb = 2; a.wz.x = 5; a" => [2.0, 2.0, 2.0, 5.0],
            "int(-x)" => -7,
            "int(x * 1e20)" => i32::MAX,
            "float(yes) + int(yes)" => 2.0,
            "bool(x) && !bool(none)" => true,
            "float_bits(x)" => 0x40f0_0000,
            "from_bits(0x40f00000 + none)" => 7.5,
        ],
    );
}

#[test]
fn a_quotient_of_ints_is_no_float() {
    assert_errors(
        UPDATE,
        &[
            ("size = §1 / 3", "size = 1.0 / 3"),
            ("size = §id / 10 * 0.5", "size = float(id) / 10 * 0.5"),
            ("size = §-(id / 2)", "a quotient of ints is used as a float"),
            ("size = sin(§id / 2 / 2)", "float(id) / 2 / 2"),
            ("position = vec3(0, §id / 2, 0)", "float(id) / 2"),
            ("size = §if age > 1 { id / 2 } else { 1 }", "float(id) / 2"),
        ],
    );
    assert_warnings(
        UPDATE,
        &[(
            "let third = §1 / 3; size = third",
            "this quotient of ints is 0",
        )],
    );
}

#[test]
fn types_that_do_not_fit() {
    assert_errors(
        UPDATE,
        &[
            ("size = §velocity", "expected a `float`, found a `vec3`"),
            ("color = §position", "color = vec4(position, 1)"),
            ("position = §uv_scale", "position = vec3(uv_scale, 0)"),
            ("let n: int = §age", "let n: int = int(age)"),
            ("size = §age > 1", "size = float(age > 1)"),
            ("if §size { kill }", "expected a `bool`, found a `float`"),
            (
                "position = position + §color",
                "a `vec3` and a `vec4` do not go together",
            ),
            (
                "size = if age > 1 { 1 } else { §true }",
                "do not go together",
            ),
            ("size += §velocity", "expected a `float`, found a `vec3`"),
            (
                "if position §> 0 { kill }",
                "`>` does not apply to a `vec3`",
            ),
            ("size = size §^ 2", "pow(x, y)"),
            ("var n = 0; n §<<= 1", "var n: int = 0"),
            (
                "position = §vec3(1, 2)",
                "has 3 components, but 2 are given",
            ),
            ("position = vec3(§x: 1)", "components go by position"),
            ("position.§w = 1", "a `vec3` has no `.w`"),
            ("size = color.§rx", "a `vec4` has no `.rx`"),
            ("position.§xx = 1", "one component twice"),
            ("size = position[§3]", "has components 0 to 2"),
            ("size = §size[0]", "a `float` cannot be indexed"),
            ("§size + 1 = 2", "this cannot be assigned to"),
            ("position = §[1, 2, 3]", "vec3(x, y, z)"),
            ("lifetime = §\"2\"", "text is not a value"),
            ("let a: §Float = 1", "did you mean `float`?"),
            ("size = §.5", "size = 0.5"),
            ("size = §1.", "size = 1.0"),
        ],
    );
}
