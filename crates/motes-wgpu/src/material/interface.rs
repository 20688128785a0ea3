//! What a material's WGSL asks for, and the code that calls it.
//!
//! Nothing of an effect goes into a shader. Its values are matched to the material's by name here,
//! and reach the shader by number.

use std::error::Error;
use std::fmt::Write;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Scalar, Span, TypeInner};

use super::values::{MOST_VALUES, Value};
use crate::pipelines::{PLAIN, library};

/// The group that has a material's textures, and the most that it has.
const TEXTURE_GROUP: u32 = 2;
const MOST_TEXTURES: u32 = 12;

const SIGNATURES: &str = "`fn material(particle: Particle) -> vec4f`, \
    which may take a structure of values too";

pub(super) struct Interface {
    /// The material's text, and what joins it to the library.
    pub wgsl: String,
    pub values: Vec<Value>,
    pub texture_count: usize,
    pub reads_scene_color: bool,
}

impl Interface {
    /// An error has the cause and the place.
    pub fn of(source: &str) -> Result<Self, String> {
        let text = Text(source);
        // The material comes first, so that lines keep their numbers and its `enable`s are allowed.
        let (module, info) = text.compile(&format!("{source}\n{PLAIN}"))?;
        text.refuse_captures(&module)?;
        let mut functions = module.functions.iter();
        let (handle, function) = functions
            .find(|(_, function)| function.name.as_deref() == Some("material"))
            .ok_or(format!("it must have {SIGNATURES}"))?;
        let at_function = |cause: &str| text.fault(cause, [module.functions.get_span(handle)]);

        let result = function.result.as_ref();
        let gives_color = result.and_then(|result| floats(&module, result.ty)) == Some(4);
        let types = function
            .arguments
            .iter()
            .map(|given| &module.types[given.ty]);
        let (structure, members) = match Vec::from_iter(types).as_slice() {
            [particle, rest @ ..]
                if gives_color && particle.name.as_deref() == Some("Particle") =>
            {
                match rest {
                    [] => Some((None, &[][..])),
                    [
                        naga::Type {
                            name: Some(name),
                            inner: TypeInner::Struct { members, .. },
                        },
                    ] => Some((Some(name), members.as_slice())),
                    _ => None,
                }
            }
            _ => None,
        }
        .ok_or_else(|| at_function(&format!("this must be {SIGNATURES}")))?;
        if members.len() > MOST_VALUES {
            return Err(at_function(&format!(
                "it may take at most {MOST_VALUES} values"
            )));
        }
        let values = members.iter().map(|member| {
            let name = member.name.clone().unwrap_or_default();
            match floats(&module, member.ty) {
                Some(floats) => Ok(Value { name, floats }),
                None => Err(at_function(&format!(
                    "`{name}` must be an `f32` or a vector of them"
                ))),
            }
        });
        let values: Vec<Value> = values.collect::<Result<_, _>>()?;

        let sent = include_str!("../shaders/sent.wgsl");
        let wgsl = format!(
            "{source}\n{}{sent}{}",
            varyings(),
            caller(structure, &values)
        );
        text.compile(&wgsl)?;
        let reads_scene_color = module.global_variables.iter().any(|(variable, global)| {
            global.name.as_deref() == Some("scene_colors") && !info[handle][variable].is_empty()
        });
        Ok(Self {
            wgsl,
            values,
            texture_count: text.texture_count(&module)?,
            reads_scene_color,
        })
    }
}

/// How many floats a type is, if it is one or a vector of them.
fn floats(module: &Module, ty: naga::Handle<naga::Type>) -> Option<usize> {
    match module.types[ty].inner {
        TypeInner::Scalar(Scalar::F32) => Some(1),
        TypeInner::Vector {
            size,
            scalar: Scalar::F32,
        } => Some(size as usize),
        _ => None,
    }
}

/// The structure of `varyings.wgsl`, with a field for each value after its own.
fn varyings() -> String {
    let own = include_str!("../shaders/varyings.wgsl").trim_end();
    let locations = own.matches("@location").count()..;
    let values = (0..MOST_VALUES).zip(locations).map(|(index, location)| {
        format!("@location({location}) @interpolate(perspective, centroid) value_{index}: vec4f,\n")
    });
    format!(
        "{}{}}}\n",
        own.trim_end_matches('}'),
        String::from_iter(values)
    )
}

/// The function through which the library calls a material, whose values are a `structure`.
fn caller(structure: Option<&String>, values: &[Value]) -> String {
    let members = values.iter().enumerate();
    let members =
        members.map(|(slot, value)| format!("in.value_{slot}.{}", &"xyzw"[..value.floats]));
    let members = Vec::from_iter(members).join(", ");
    let values = structure.map_or(String::new(), |name| format!(", {name}({members})"));
    format!(
        "fn shade_particle(particle: Particle, in: Varyings) -> vec4f {{
            return material(particle{values});
        }}\n"
    )
}

/// A material's own text.
struct Text<'a>(&'a str);

impl Text<'_> {
    /// `wgsl` starts with this text.
    fn compile(&self, wgsl: &str) -> Result<(Module, ModuleInfo), String> {
        let whole = format!("{wgsl}{}", library(false));
        let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
            let labels = error.labels().map(|(_, label)| label).take(1);
            let details = labels.chain(error.notes()).filter(|text| !text.is_empty());
            let cause = Vec::from_iter([error.message()].into_iter().chain(details)).join(": ");
            self.fault(&cause, error.labels().map(|(span, _)| span))
        })?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
        let info = validator.validate(&module).map_err(|error| {
            let first: &dyn Error = error.as_inner();
            let causes = std::iter::successors(Some(first), |&cause| cause.source());
            let cause = Vec::from_iter(causes.map(ToString::to_string)).join(": ");
            // The narrowest place comes last.
            let spans = Vec::from_iter(error.spans().map(|&(span, _)| span));
            self.fault(&cause, spans.into_iter().rev())
        })?;
        Ok((module, info))
    }

    /// A function with the name of one of WGSL's would take the library's calls to that.
    fn refuse_captures(&self, module: &Module) -> Result<(), String> {
        let library = library(false);
        let calls = library
            .split_inclusive('(')
            .filter_map(|text| text.strip_suffix('('));
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let called = Vec::from_iter(calls.filter_map(|text| text.rsplit(is_gap).next()));
        for (handle, function) in module.functions.iter() {
            let (span, name) = (module.functions.get_span(handle), function.name.as_deref());
            if let Some(name) = name.filter(|name| self.holds(span) && called.contains(name)) {
                let cause = format!("`{name}` is a function of WGSL's that the renderer calls");
                return Err(self.fault(&cause, [span]));
            }
        }
        Ok(())
    }

    fn holds(&self, span: Span) -> bool {
        span.to_range()
            .is_some_and(|range| range.start < self.0.len())
    }

    /// `cause`, at the first of `spans` that is in this text, or else at its end.
    fn fault(&self, cause: &str, spans: impl IntoIterator<Item = Span>) -> String {
        let mut spans = spans.into_iter().filter(|&span| self.holds(span));
        let Some(range) = spans.next().and_then(Span::to_range) else {
            return format!("at its end: {cause}");
        };
        let before = &self.0[..self.0.floor_char_boundary(range.start)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = before.matches('\n').count() + 1;
        let column = before[line_start..].chars().count() + 1;
        let mut message = format!("line {line}, column {column}: {cause}");
        if let Some(line) = self.0[line_start..].lines().next() {
            _ = write!(message, "\n    {}", line.trim());
        }
        message
    }

    /// One more than the last binding of a texture.
    fn texture_count(&self, module: &Module) -> Result<usize, String> {
        let mut count = 0;
        for (handle, global) in module.global_variables.iter() {
            let span = module.global_variables.get_span(handle);
            let Some(place) = global.binding.filter(|_| self.holds(span)) else {
                continue;
            };
            let texture = TypeInner::Image {
                dim: naga::ImageDimension::D2,
                arrayed: false,
                class: naga::ImageClass::Sampled {
                    kind: naga::ScalarKind::Float,
                    multi: false,
                },
            };
            let is_placed = place.group == TEXTURE_GROUP && place.binding < MOST_TEXTURES;
            if !is_placed || module.types[global.ty].inner != texture {
                let cause = format!(
                    "it may bind only `texture_2d<f32>`, in group {TEXTURE_GROUP}, \
                     at bindings below {MOST_TEXTURES}"
                );
                return Err(self.fault(&cause, [span]));
            }
            count = count.max(place.binding as usize + 1);
        }
        Ok(count)
    }
}
