//! Messages for names that stand for nothing, and guesses at what their author meant.

use motes_syntax::ast::{self, ItemKind, Name};
use motes_syntax::{Diagnostic, FileId, RESERVED_WORDS, Severity, Span};

use super::items::Item;
use super::object::Object;
use super::run::Stage;
use super::{Checker, builtins, environment};
use crate::attributes::Attributes;
use crate::report::Reported;

/// What other languages and engines call our functions.
const FOREIGN_FUNCTIONS: &[(&str, &str)] = &[
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("lerp", "mix"),
    ("magnitude", "length"),
    ("rand", "random"),
    ("random_range", "random"),
    ("raycast", "sweep"),
    ("rsqrt", "inverseSqrt"),
    ("tex2d", "sample"),
    ("texture", "sample"),
    ("texturesample", "sample"),
    ("vector2", "vec2"),
    ("vector3", "vec3"),
    ("vector4", "vec4"),
];

/// The same for attributes and other values.
const FOREIGN_VALUES: &[(&str, &str)] = &[
    ("alpha", "color.a"),
    ("angle", "rotation"),
    ("delta_time", "dt"),
    ("deltatime", "dt"),
    ("lifespan", "lifetime"),
    ("opacity", "color.a"),
    ("no", "false"),
    ("particle", "self"),
    ("pos", "position"),
    ("scale", "size"),
    ("this", "self"),
    ("vel", "velocity"),
    ("yes", "true"),
];

const COLORS: [&str; 8] = [
    "black", "blue", "green", "orange", "purple", "red", "white", "yellow",
];
const HOW_TO_WRITE_A_COLOR: &str =
    "a colour is written `#ff8000`, or `vec4(red, green, blue, alpha)`";

/// How many names are compared with an unknown one. It bounds the time that a huge file takes.
const MOST_COMPARED: usize = 2000;

/// What is done with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Read,
    Assigned,
}

impl<'a> Checker<'a> {
    /// Reports a name whose item has no value, or cannot be called.
    pub(super) fn unusable(&self, item: Item, name: &Name) -> Reported {
        let Item::Ambiguous(one, other) = item else {
            return Reported;
        };
        self.fail(
            Diagnostic::error(format!("two used files define `{}`", name.text), name.span)
                .secondary(one, "one is here")
                .secondary(other, "the other is here"),
        )
    }

    pub(super) fn unknown_attribute(&self, attributes: &Attributes, name: &Name) -> Reported {
        if self.broken_attributes.contains(&*name.text) {
            return Reported;
        }
        let error = Diagnostic::error(
            format!("the particle has no attribute `{}`", name.text),
            name.span,
        );
        let known = attributes.visible().map(|attribute| &*attribute.name);
        self.fail(guess(error, name, FOREIGN_VALUES, known))
    }

    pub(super) fn unknown_function(&mut self, name: &'a Name) -> Reported {
        let (text, span) = (&*name.text, name.span);
        if !self.should_know(name, Severity::Error) {
            return Reported;
        }
        let error = not_found("function", name);
        let is_value =
            (self.value_names(span.file).chain(environment::NAMES)).any(|value| value == text);
        self.fail(match text {
            "rgb" | "rgba" | "Color" => error.help(HOW_TO_WRITE_A_COLOR),
            "mod" | "fmod" => error.help("write `a % b`"),
            "signal" => error.help("`signal` is a statement, as in `signal popped`"),
            _ if is_value => Diagnostic::error(format!("`{text}` is not a function"), span)
                .help(format!("read it as `{text}`, or set it with `{text} = …`")),
            _ => match self.elsewhere(|file| self.items.function_span(file, text)) {
                Some(definition) => self.point_elsewhere(error, definition),
                None => {
                    let known = self
                        .items
                        .function_names(span.file)
                        .chain(builtins::names());
                    guess(error, name, FOREIGN_FUNCTIONS, known)
                }
            },
        })
    }

    pub(super) fn unknown_name(&self, name: &Name, usage: Usage) -> Reported {
        let (text, span) = (&*name.text, name.span);
        let has_attribute = |emitter: usize| self.attributes[emitter].named(text).is_some();
        let is_attribute = Attributes::builtin_names().any(|builtin| builtin == text)
            || self.run.emitter.is_some_and(has_attribute);
        if is_attribute && let Err(reported) = self.require_particle(name) {
            return reported;
        }
        let severity = match self.run.stage {
            Stage::Uncalled => Severity::Warning,
            _ => Severity::Error,
        };
        if !self.should_know(name, severity) || self.broken_attributes.contains(text) {
            return Reported;
        }
        let owner = self.attribute_owners.get(text);
        let owner = owner.and_then(|&owner| self.items.emitters.get(owner));
        let mut error = match (text, owner) {
            ("links" | "alive", None) if usage == Usage::Read => not_found("name", name)
                .note("only a particle whose emitter has flyweights has it; they read `parent.links` and `parent.alive`"),
            ("self" | "source" | "parent" | "camera", None) => {
                return self.error(
                    format!("`{text}` needs a member, as in `{text}.position`"),
                    span,
                );
            }
            (_, Some(_)) if self.run.stage == Stage::Uncalled => return Reported,
            (_, Some(owner)) => self.attribute_of_another(name, owner),
            _ => match self.items.emitter(name) {
                Some(Item::Emitter(emitter)) => return self.not_a_value(Object::Emitter(emitter), span),
                _ => self.stranger(name, usage),
            },
        };
        if self.run.stage == Stage::Uncalled {
            error.severity = severity;
            error = error.note(
                "nothing calls this function, so it may be an attribute of a caller elsewhere",
            );
        }
        self.fail(error)
    }

    fn attribute_of_another(&self, name: &Name, owner: &ast::Emitter) -> Diagnostic {
        let error =
            not_found("name", name).note(format!("it is an attribute of `{}`", owner.name.text));
        match self.run.source {
            Some(Ok(Item::Emitter(source)))
                if self.attributes[source].named(&name.text).is_some() =>
            {
                error.fix("for the source's, say so", name.span.before(), "source.")
            }
            _ => error,
        }
    }

    /// The message for a name that no particle has.
    fn stranger(&self, name: &Name, usage: Usage) -> Diagnostic {
        let (text, span) = (&*name.text, name.span);
        let error = not_found("name", name);
        let elsewhere = |file| {
            self.items
                .value_span(file, text)
                .or_else(|| self.shared_in(file, text))
        };
        let is_function =
            self.items.function(name).is_some() || builtins::names().any(|builtin| builtin == text);
        let known = self.value_names(span.file);
        if let Some(definition) = self.elsewhere(elsewhere) {
            self.point_elsewhere(error, definition)
        } else if is_function && usage == Usage::Assigned {
            error.help(format!(
                "`{text}` is a function: call it, as in `{text}(…)`"
            ))
        } else if is_function {
            error.fix("there is such a function: call it", span.after(), "()")
        } else if COLORS.iter().any(|color| color.eq_ignore_ascii_case(text)) {
            error.help(HOW_TO_WRITE_A_COLOR)
        } else if matches!(self.run.stage, Stage::FirstValue | Stage::FirstState) {
            guess(error, name, &[], known.chain(environment::NAMES))
                .note("a first value cannot read the arguments, locals or attributes around it")
        } else if usage == Usage::Read {
            let words = environment::NAMES.iter().chain(RESERVED_WORDS).copied();
            guess(error, name, FOREIGN_VALUES, known.chain(words))
        } else {
            match guess(error, name, FOREIGN_VALUES, known) {
                error if error.fixes.is_empty() => error.help(format!(
                    "declare it first: `var {text} = …` lasts for this block, \
                     and `attr {text} = …` in the emitter stays with the particle"
                )),
                error => error,
            }
        }
    }

    /// The locals, attributes and items that can be named at this point of `file`.
    fn value_names(&self, file: FileId) -> impl Iterator<Item = &str> {
        let frame = self.run.frames.last().into_iter();
        let attributes = self
            .own_attributes()
            .into_iter()
            .flat_map(Attributes::visible);
        (frame.flat_map(|frame| frame.locals.keys().copied()))
            .chain(attributes.map(|attribute| &*attribute.name))
            .chain(self.items.value_names(file).map(|name| -> &str { name }))
    }

    /// Where `file` declares a `param` or a `var` called `name`.
    fn shared_in(&self, file: FileId, name: &str) -> Option<Span> {
        let file = self.files.user.iter().find(|user| user.id == file)?;
        let mut names = file.tree.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Param(ast::Param { name, .. }) | ItemKind::Var(ast::Binding { name, .. }) => {
                Some(name)
            }
            _ => None,
        });
        Some(names.find(|found| found.text == name)?.span)
    }

    fn elsewhere(&self, find: impl Fn(FileId) -> Option<Span>) -> Option<Span> {
        self.files.user.iter().find_map(|file| find(file.id))
    }

    fn point_elsewhere(&self, error: Diagnostic, definition: Span) -> Diagnostic {
        error.secondary(definition, "it is defined here").note(
            "a file sees its own items, and the `fn` and `const` items of the files that it names in `use`",
        )
    }

    /// Whether a name that is not found is worth a message: a `use` that failed may have held it.
    fn should_know(&self, name: &Name, severity: Severity) -> bool {
        let mut files = self.files.user.iter();
        self.report.would_add(severity, name.span)
            && !files.any(|file| file.id == name.span.file && file.is_incomplete)
    }
}

fn not_found(what: &str, name: &Name) -> Diagnostic {
    Diagnostic::error(format!("unknown {what} `{}`", name.text), name.span).label("not found here")
}

/// Suggests our word for a `foreign` name, or else one like it among `known`.
fn guess<'k>(
    error: Diagnostic,
    name: &Name,
    foreign: &[(&str, &str)],
    known: impl IntoIterator<Item = &'k str>,
) -> Diagnostic {
    match foreign
        .iter()
        .find(|word| word.0.eq_ignore_ascii_case(&name.text))
    {
        Some(&(_, ours)) => error.fix(format!("did you mean `{ours}`?"), name.span, ours),
        None => error.suggest(&name.text, name.span, known.into_iter().take(MOST_COMPARED)),
    }
}
