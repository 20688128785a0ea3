//! Compiling an effect, and what it says of itself.

use motes::{BlendSpace, Effect, ErrorKind, Severity, Value, ValueType};

use crate::assert_fails;

#[test]
fn it_lists_its_parameters() {
    let effect = Effect::parse(
        "/// Births a second.
        param flow = 20 in 0..100
        param sides: int = 3
        param lit = true
        param wind = vec3(1, 2, 3)",
    )
    .unwrap();
    let listed = effect.params().iter();
    let listed = listed.map(|param| (param.name(), param.ty(), param.default(), param.range()));
    assert_eq!(
        Vec::from_iter(listed),
        [
            (
                "flow",
                ValueType::Float,
                Value::Float(20.0),
                Some(0.0..=100.0)
            ),
            ("sides", ValueType::Int, Value::Int(3), None),
            ("lit", ValueType::Bool, Value::Bool(true), None),
            ("wind", ValueType::Vec3, Value::Vec3([1.0, 2.0, 3.0]), None),
        ]
    );
    assert_eq!(effect.param("flow").unwrap().doc(), "Births a second.");
    let known = "no parameter `flw`; it has `flow`, `sides`, `lit`, `wind`";
    assert_fails(effect.param("flw"), ErrorKind::UnknownName, known);
}

#[test]
fn it_lists_its_emitters_and_their_attributes() {
    let source = "emitter a { attr charge = vec2(0) }\n emitter b {}";
    let effect = Effect::builder().keep(["charge"]).parse(source).unwrap();
    assert!(effect.emitters().iter().map(|e| e.name()).eq(["a", "b"]));
    let [a, b] = ["a", "b"].map(|name| effect.emitter(name).unwrap());
    let listed = ["charge", "color"].map(|name| a.attribute(name).unwrap());
    assert_eq!(
        listed.map(|attribute| (attribute.ty(), attribute.is_kept())),
        [(ValueType::Vec2, true), (ValueType::Vec4, false)]
    );
    assert_eq!(a.attributes().len(), b.attributes().len() + 1);
    assert_fails(b.attribute("charge"), ErrorKind::UnknownName, "`position`");
    assert_fails(effect.emitter("c"), ErrorKind::UnknownName, "`a`, `b`");
}

#[test]
fn it_gives_its_settings_and_its_text() {
    let source = "effect { y_down: true, blend_space: srgb }\n view { seconds: 3 }";
    let effect = Effect::builder().name("fx/a.motes").parse(source).unwrap();
    assert_eq!((effect.name(), effect.source()), ("fx/a.motes", source));
    assert_eq!(
        (effect.y_down(), effect.blend_space()),
        (true, BlendSpace::Srgb)
    );
    assert_eq!(
        (effect.preview().seconds, effect.preview().eye),
        (Some(3.0), None)
    );
}

#[test]
fn an_effect_equals_only_its_clones() {
    let [effect, other] = [""; 2].map(|source| Effect::parse(source).unwrap());
    assert!(effect == effect.clone() && effect != other);
}

#[test]
fn an_error_shows_each_place_with_its_line_and_a_caret() {
    let source = "emitter p {\n  spawn rate(1) { size = lief }\n  update { gravty() }\n}";
    let error = Effect::builder()
        .name("fire.motes")
        .parse(source)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Compile);
    let places = error.diagnostics().iter();
    let places = places.map(|found| (found.severity(), found.file(), found.line(), found.column()));
    assert_eq!(
        Vec::from_iter(places),
        [(2, 26), (3, 12)].map(|(line, column)| (
            Severity::Error,
            "fire.motes",
            Some(line),
            Some(column)
        ))
    );
    assert!(error.diagnostics()[0].message().contains("`lief`"));
    for text in [error.to_string(), format!("{error:?}")] {
        for part in [
            "fire.motes:2:26",
            "update { gravty() }",
            "^^^^^^",
            "gravity",
        ] {
            assert!(text.contains(part) && !text.contains('\x1b'), "{text}");
        }
    }
    assert!(error.to_colored_string().contains('\x1b'));
}

#[test]
fn warnings_come_with_the_effect() {
    let effect =
        Effect::parse("param size = 1\n emitter p { spawn rate(size) {}\n draw sprite() {} }")
            .unwrap();
    let [warning] = effect.warnings() else {
        panic!("{:?}", effect.warnings());
    };
    assert_eq!(warning.severity(), Severity::Warning);
    assert!(
        warning.to_string().contains("effect.motes:1:7"),
        "{warning}"
    );
}
