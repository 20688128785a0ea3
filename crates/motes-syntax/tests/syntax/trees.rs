//! The trees of correct text.

use motes_syntax::ast::{ExprKind, ItemKind, MemberKind, StatementKind};

use crate::{Parsed, SAMPLES};

#[track_caller]
fn assert_statements(text: &str, expected: &str) {
    assert_eq!(
        Parsed::clean(&format!("update {{ {text} }}")).outline(),
        format!("update {{{expected}}}")
    );
}

fn value(text: &str) -> ExprKind {
    match Parsed::clean(&format!("const A = {text}"))
        .tree
        .items
        .remove(0)
        .kind
    {
        ItemKind::Const(binding) => binding.value.kind,
        other => panic!("{other:?}"),
    }
}

#[test]
fn samples_parse_the_same_however_they_are_saved() {
    for (sample, items) in SAMPLES.into_iter().zip([7, 3, 6, 5, 3, 3, 3]) {
        let parsed = Parsed::clean(sample);
        assert_eq!(parsed.tree.items.len(), items);
        for saved in [
            format!("\u{feff}{}", sample.replace('\n', "\r\n")),
            sample.replace('\n', "\r"),
            sample.replace('\n', " \n\n"),
            sample.replace("    ", "\t"),
            sample.replace(' ', "\u{a0}"),
            parsed.outline(),
        ] {
            assert_eq!(Parsed::clean(&saved).outline(), parsed.outline());
        }
    }
}

#[test]
fn every_construct_has_its_node() {
    for text in [
        r#"format 1; use "a.motes"; const A: int = 1; var b = 2.0; update {stop()}"#,
        r#"param a = 1 in (-1)..5; param t: texture = "f.png"; param p: vec3[]"#,
        "fn f(a: float, b = 1.0, c: int = 2) -> vec3 {return a; return}",
        "fn f() {attr a = 0; private attr b: int = 0; private var c = 0; let d: int = 1; var e = d}",
        "grid g of big {cell_size: 1.5, where: (a > 1)}; effect {y_down: true}; view {}",
        "event shot {at = vec3(0), n: int = 1}; export a.hit {position, size}",
        "emitter a of b {capacity: 5; attr x = 0; spawn burst(1, at: 2) on b.death {kill}; spawn rate(1) on b {}}",
        "emitter a {update {signal s}; repeat 3 {stage s {}; repeat n {}}; draw sprite(send: [a, b]) {}}",
        "update {for i in 0..n {break}; for o in g.within(p, 1) {continue}; self.size = big[i].color.a}",
        "update {curve(t, 0: a, 0.3: b, KNEE: c, (-1): d, (1 / 3.0): e)}",
        "update {a += 1; a -= 1; a *= 1; a /= 1; a %= 1; a &= 1; a |= 1; a ^= 1; a <<= 1; a >>= 1}",
    ] {
        assert_eq!(Parsed::clean(text).outline(), text);
    }
}

#[test]
fn operators_have_rusts_precedence() {
    assert_statements(
        "a || b && c == d | e ^ f & g << h + i * -j.k",
        "(a || (b && (c == (d | (e ^ (f & (g << (h + (i * (-j.k))))))))))",
    );
    assert_statements(
        "!a % b - c >> d & e ^ f | g <= h && i || j",
        "((((((((((!a) % b) - c) >> d) & e) ^ f) | g) <= h) && i) || j)",
    );
    assert_statements("a - b - c / d / ~e", "((a - b) - ((c / d) / (~e)))");
    assert_statements("(a < b) != (c + d).x", "((a < b) != (c + d).x)");
    assert_statements("a--b", "(a - (-b))");
    assert_statements(
        "x = 1 + if a {1} else if b {2} else {3}",
        "x = (1 + if a {1} else {if b {2} else {3}})",
    );
}

#[test]
fn line_ends_close_statements() {
    assert_statements("a = b\n-c\n(d)\n[e]", "a = b; (-c); d; [e]");
    assert_statements("a =\nb +\n// why\nc.\nd", "a = (b + c.d)");
    assert_statements("f(a\n+ b,\nc[\n0\n],\n)", "f((a + b), c[0])");
    assert_statements(
        "f(if a { b\n-c } else { d }\n+ 1)",
        "f((if a {b; (-c)} else {d} + 1))",
    );
    assert_statements("if a { }\n\nelse { }", "if a {} else {}");
    assert_statements("return\na", "return; a");
    assert_statements("signal\na;;", "signal; a");
    assert_statements("if a\n{\n}", "if a {}");
}

#[test]
fn settings_are_separated_by_commas_or_line_ends() {
    let text = "view { a: 1\nb: 2,\n}\nemitter e { c: 1, loop: true\ndraw point\ndraw sprite(\nd: 1\ne: 2,\n) }";
    assert_eq!(
        Parsed::clean(text).outline(),
        "view {a: 1, b: 2}; emitter e {c: 1; loop: true; draw point() {}; draw sprite(d: 1, e: 2) {}}"
    );
}

#[test]
fn keywords_and_other_scripts_can_be_names() {
    let words = "attr const draw effect emitter event export fn format grid in of on param private repeat \
        self signal spawn stage update use var view while not and deg _ größe 速度 скорость गति";
    for w in words.split_whitespace() {
        let text = format!(
            "param {w} = {w} in 0..1; fn {w}({w} = 1) {{var {w} = {w}; {w} = {w}.{w}; {w}({w}: 1); {w}}}; \
             emitter {w} of {w} {{{w}: 1; spawn {w}() on {w}.{w} {{}}}}"
        );
        assert_eq!(Parsed::clean(&text).outline(), text);
    }
}

#[test]
fn literals_have_their_values() {
    use ExprKind::{Color, Float, Int};
    for (text, expected) in [
        ("2147483648", Int(1 << 31)),
        ("0xffffffff", Int(-1)),
        ("0x1E5", Int(0x1e5)),
        ("100000000000000000000", Float(1e20)),
        ("1e3", Float(1000.0)),
        ("2.5E-1", Float(0.25)),
        // Just over a tie, which rounding by way of `f64` would take downwards.
        ("1.00000005960464477539062501", Float(1.0 + f32::EPSILON)),
        ("180deg", Float(std::f32::consts::PI)),
        ("22.5deg", Float(std::f32::consts::FRAC_PI_8)),
        ("#FF8001", Color([255, 128, 1, 255])),
        ("#01020304", Color([1, 2, 3, 4])),
        (
            r#""C:\new\\\"//""#,
            ExprKind::String(r#"C:\new\"//"#.into()),
        ),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn docs_go_to_what_follows() {
    let text = "/// One.\r\n///\n///  Two.\n//// Ruler.\nfn f(\n/// In.\na = 1) {\n/// Attr.\nprivate attr b = 0 }\n\
        emitter e {\n/// Member.\nattr c = 0 }";
    let items = Parsed::clean(text).tree.items;
    assert_eq!(items[0].docs.as_deref(), Some("One.\n\n Two."));
    assert_eq!(items[1].docs, None);
    let (ItemKind::Function(f), ItemKind::Emitter(e)) = (&items[0].kind, &items[1].kind) else {
        panic!()
    };
    assert_eq!(f.inputs[0].docs.as_deref(), Some("In."));
    assert!(
        matches!(&f.body.statements[0].kind, StatementKind::Attr { docs: Some(d), .. } if d == "Attr.")
    );
    assert_eq!(e.members[0].docs.as_deref(), Some("Member."));
}

#[test]
fn spans_cover_their_text() {
    let parsed = Parsed::clean("\u{feff}emitter é { update { x += (a + b) * -f(c).y; } } // end");
    let text = |span| parsed.sources.snippet(span);
    let ItemKind::Emitter(emitter) = &parsed.tree.items[0].kind else {
        panic!()
    };
    let MemberKind::Update(body) = &emitter.members[0].kind else {
        panic!()
    };
    let StatementKind::Assign { op_span, value, .. } = &body.statements[0].kind else {
        panic!()
    };
    let ExprKind::Binary { left, right, .. } = &value.kind else {
        panic!()
    };
    assert_eq!(
        text(parsed.tree.items[0].span),
        "emitter é { update { x += (a + b) * -f(c).y; } }"
    );
    assert_eq!(text(body.span), "{ x += (a + b) * -f(c).y; }");
    assert_eq!(
        [*op_span, value.span, left.span, right.span].map(text),
        ["+=", "(a + b) * -f(c).y", "(a + b)", "-f(c).y"]
    );
    assert_eq!(parsed.sources.location(body.span).column, 20);
}
