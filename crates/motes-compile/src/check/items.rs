//! The top-level names of each file.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use motes_ir::ValueType;
use motes_syntax::ast::{self, ItemKind, Name};
use motes_syntax::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use super::value::Val;
use crate::attributes::Attributes;
use crate::calls::Contents;
use crate::files::Files;
use crate::report::{Report, Result, duplicate};

/// What a top-level name stands for. The indices are into the lists of [`Items`].
#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Constant(usize),
    Function(usize),
    Emitter(usize),
    /// A `param` or a `var`.
    Shared(usize),
    /// Something that has been reported.
    Broken,
}

/// Something that is worked out on first use, and so could depend on itself.
#[derive(Clone, Copy)]
pub enum Lazy<T> {
    Unknown,
    Open,
    Known(Result<T>),
}

pub struct Constant<'a> {
    pub binding: &'a ast::Binding,
    pub value: Lazy<Val<'a>>,
}

pub struct Function<'a> {
    pub tree: &'a ast::Function,
    pub contents: Rc<Contents<'a>>,
    /// Its size once its calls are inlined.
    pub size: Lazy<usize>,
    pub is_called: bool,
}

/// A `param` or a `var`: words of the instance's row.
pub struct Shared {
    pub is_param: bool,
    /// Its type and first word, once its declaration has been checked.
    pub place: Option<Result<(ValueType, usize)>>,
}

type Names<'a> = FxHashMap<&'a str, (Item, Span)>;

/// Functions have names of their own, apart from values, so `param gravity` leaves `gravity()` be.
#[derive(Default)]
struct Scope<'a> {
    values: Names<'a>,
    functions: Names<'a>,
    emitters: Names<'a>,
}

#[derive(Default)]
pub struct Items<'a> {
    pub constants: Vec<Constant<'a>>,
    pub functions: Vec<Function<'a>>,
    pub emitters: Vec<&'a ast::Emitter>,
    pub shared: Vec<Shared>,
    standard: Scope<'a>,
    scopes: FxHashMap<FileId, Scope<'a>>,
}

impl<'a> Items<'a> {
    pub fn collect(files: &'a Files, report: &Report) -> Self {
        let mut items = Self::default();
        let mut standard = Scope::default();
        for item in Files::standard().flat_map(|file| &file.items) {
            items.declare(item, &mut standard, false, report);
        }
        items.standard = standard;

        for file in &files.user {
            let mut scope = Scope::default();
            for item in &file.tree.items {
                items.declare(item, &mut scope, file.id == files.main().id, report);
            }
            for &(used, span) in &file.uses {
                let used = files.user[used].id;
                let theirs = &items.scopes[&used];
                bring_in(&mut scope.values, &theirs.values, used, span, report);
                bring_in(&mut scope.functions, &theirs.functions, used, span, report);
            }
            items.scopes.insert(file.id, scope);
        }
        items
    }

    fn declare(
        &mut self,
        item: &'a ast::Item,
        scope: &mut Scope<'a>,
        is_effect: bool,
        report: &Report,
    ) {
        let mut share = |is_param| {
            push(
                &mut self.shared,
                Shared {
                    is_param,
                    place: None,
                },
            )
        };
        let (name, item) = match &item.kind {
            ItemKind::Const(binding) => {
                let constant = Constant {
                    binding,
                    value: Lazy::Unknown,
                };
                (
                    &binding.name,
                    Item::Constant(push(&mut self.constants, constant)),
                )
            }
            ItemKind::Function(tree) => {
                let contents = Rc::new(Contents::of_function(tree));
                let function = Function {
                    tree,
                    contents,
                    size: Lazy::Unknown,
                    is_called: false,
                };
                let item = Item::Function(push(&mut self.functions, function));
                return define(&mut scope.functions, &tree.name, item, report);
            }
            ItemKind::Error(Some(name))
            | ItemKind::Grid(ast::Grid { name, .. })
            | ItemKind::Event(ast::Event { name, .. }) => {
                for names in [&mut scope.values, &mut scope.functions, &mut scope.emitters] {
                    names.entry(&name.text).or_insert((Item::Broken, name.span));
                }
                return;
            }
            ItemKind::Param(param) if is_effect => (&param.name, Item::Shared(share(true))),
            ItemKind::Var(binding) if is_effect => (&binding.name, Item::Shared(share(false))),
            ItemKind::Emitter(emitter) if is_effect => {
                let item = Item::Emitter(push(&mut self.emitters, emitter));
                return define(&mut scope.emitters, &emitter.name, item, report);
            }
            _ => return,
        };
        if Attributes::builtin_names().any(|attribute| attribute == name.text) {
            let warning = Diagnostic::warning(
                format!("`{}` hides the attribute of that name", name.text),
                name.span,
            );
            report.add(warning.help(format!(
                "rename it, or write `self.{}` for the attribute",
                name.text
            )));
        }
        define(&mut scope.values, name, item, report);
    }

    /// The value of the file's own, or that it uses, called `name`.
    pub fn value_in_file(&self, name: &Name) -> Option<Item> {
        Some(self.scope(name.span.file).values.get(&*name.text)?.0)
    }

    pub fn standard_value(&self, name: &Name) -> Option<Item> {
        let found = self
            .standard
            .values
            .get(&*name.text)
            .filter(|_| !name.text.starts_with('_'));
        Some(found?.0)
    }

    pub fn function(&self, name: &Name) -> Option<Item> {
        let standard = || {
            self.standard
                .functions
                .get(&*name.text)
                .filter(|_| !name.text.starts_with('_'))
        };
        Some(
            self.scope(name.span.file)
                .functions
                .get(&*name.text)
                .or_else(standard)?
                .0,
        )
    }

    pub fn emitter(&self, name: &Name) -> Option<Item> {
        Some(self.scope(name.span.file).emitters.get(&*name.text)?.0)
    }

    /// The values that a file can name, for suggestions.
    pub fn value_names(&self, file: FileId) -> impl Iterator<Item = &'a str> {
        self.scope(file).values.keys().copied()
    }

    /// The functions that a file can name, for suggestions.
    pub fn function_names(&self, file: FileId) -> impl Iterator<Item = &'a str> {
        let standard = self
            .standard
            .functions
            .keys()
            .filter(|name| !name.starts_with('_'));
        self.scope(file).functions.keys().chain(standard).copied()
    }

    fn scope(&self, file: FileId) -> &Scope<'a> {
        self.scopes.get(&file).unwrap_or(&self.standard)
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

fn define<'a>(names: &mut Names<'a>, name: &'a Name, item: Item, report: &Report) {
    match names.get(&*name.text) {
        Some(&(first, span)) if first != Item::Broken => {
            report.add(duplicate(&name.text, name.span, span));
        }
        _ => {
            names.insert(&name.text, (item, name.span));
        }
    }
}

/// Adds what the file `used` itself defines. The using file's own names win.
fn bring_in<'a>(
    names: &mut Names<'a>,
    theirs: &Names<'a>,
    used: FileId,
    at: Span,
    report: &Report,
) {
    for (&name, &(item, span)) in theirs.iter().filter(|(_, (_, span))| span.file == used) {
        match names.entry(name) {
            Entry::Vacant(vacant) => drop(vacant.insert((item, span))),
            Entry::Occupied(known) if known.get().1.file != at.file => {
                let error = Diagnostic::error(format!("two used files define `{name}`"), at);
                report.add(
                    error
                        .secondary(known.get().1, "one is here")
                        .secondary(span, "the other is here"),
                );
            }
            Entry::Occupied(_) => {}
        }
    }
}
