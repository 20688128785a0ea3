//! Particles for other tools.

mod ply;
mod usd;

pub use ply::Ply;
pub use usd::Usd;

/// One emitter's particles in one frame. All its lists have the same length.
#[derive(Clone, Debug, Default)]
pub struct Cloud {
    /// Each stays with its particle.
    pub ids: Vec<i32>,
    /// In the effect's units.
    pub positions: Vec<[f32; 3]>,
    /// In units a second.
    pub velocities: Vec<[f32; 3]>,
    /// In units.
    pub widths: Vec<f32>,
    /// Linear red, green and blue, which may exceed 1.
    pub colors: Vec<[f32; 3]>,
    /// From 0 to 1.
    pub opacities: Vec<f32>,
}

/// A different name of ASCII letters, digits and `_` for each of `names`, which any reader takes.
fn plain_names(names: &[&str]) -> Vec<String> {
    let mut plain = Vec::<String>::new();
    for (index, &name) in names.iter().enumerate() {
        let is_plain = name
            .chars()
            .all(|it| it == '_' || it.is_ascii_alphanumeric());
        let mut name = if is_plain {
            name.to_owned()
        } else {
            format!("emitter_{index}")
        };
        while plain.contains(&name) {
            name.insert(0, '_');
        }
        plain.push(name);
    }
    plain
}
