//! Values as the effect language writes them.

/// A finite float, in the fewest digits that read back to the same bits.
pub(crate) fn number(value: f32) -> String {
    let text = format!("{value:?}");
    // As an int, -0 would lose its sign and a large number might not fit.
    match text.strip_suffix(".0") {
        Some(whole) if whole != "-0" && value.abs() < 1e7 => whole.to_owned(),
        _ => text,
    }
}

/// A `vec2`, `vec3` or `vec4` of finite floats.
pub(crate) fn vector<const N: usize>(components: [f32; N]) -> String {
    format!("vec{N}({})", components.map(number).join(", "))
}

/// A file name in quotes, unless it is empty or holds a control character.
pub(crate) fn quoted(name: &str) -> Option<String> {
    let fits = !name.is_empty() && !name.contains(char::is_control);
    fits.then(|| format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\"")))
}
