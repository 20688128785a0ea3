//! The top-level names of each file.

use std::cell::OnceCell;
use std::rc::Rc;

use motes_ir::ValueType;
use motes_syntax::ast::{self, ItemKind, Name};
use motes_syntax::{Diagnostic, FileId, Span};
use rustc_hash::FxHashMap;

use super::budget::Extent;
use super::data::{DataItem, data_type};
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
    Event(usize),
    /// A `param` or a `var`.
    Shared(usize),
    /// A `param` that is a texture, a mesh or a list.
    Data(usize),
    Grid(usize),
    /// A name that two used files define, in these places.
    Ambiguous(Span, Span),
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
    /// Most standard modules are never called, and need none.
    contents: OnceCell<Rc<Contents<'a>>>,
    pub extent: Lazy<Extent>,
    pub is_called: bool,
}

impl<'a> Function<'a> {
    pub fn contents(&self) -> &Rc<Contents<'a>> {
        (self.contents).get_or_init(|| Rc::new(Contents::of_function(self.tree)))
    }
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
    /// The files whose values and functions it can also name.
    uses: &'a [FileId],
}

/// Picks one kind of name from a scope.
type Kind<'a> = for<'s> fn(&'s Scope<'a>) -> &'s Names<'a>;

impl<'a> Scope<'a> {
    /// Keeps the uses of an item that has been reported from being reported too.
    fn reserve(&mut self, name: &'a Name) {
        for names in [&mut self.values, &mut self.functions, &mut self.emitters] {
            names.entry(&name.text).or_insert((Item::Broken, name.span));
        }
    }
}

#[derive(Default)]
pub struct Items<'a> {
    pub constants: Vec<Constant<'a>>,
    pub functions: Vec<Function<'a>>,
    pub emitters: Vec<&'a ast::Emitter>,
    pub grids: Vec<&'a ast::Grid>,
    pub events: Vec<&'a Name>,
    pub shared: Vec<Shared>,
    pub data: Vec<DataItem<'a>>,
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
            let mut scope = Scope {
                uses: &file.uses,
                ..Scope::default()
            };
            for item in &file.tree.items {
                items.declare(item, &mut scope, file.id == files.main().id, report);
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
                let function = Function {
                    tree,
                    contents: OnceCell::new(),
                    extent: Lazy::Unknown,
                    is_called: false,
                };
                let item = Item::Function(push(&mut self.functions, function));
                return define(&mut scope.functions, &tree.name, item, report);
            }
            ItemKind::Error(Some(name)) => return scope.reserve(name),
            ItemKind::Grid(grid) if is_effect => {
                (&grid.name, Item::Grid(push(&mut self.grids, grid)))
            }
            // Both can follow `on`, so an event has its name among the emitters'.
            ItemKind::Event(event) if is_effect => {
                let item = Item::Event(push(&mut self.events, &event.name));
                return define(&mut scope.emitters, &event.name, item, report);
            }
            ItemKind::Param(param) if is_effect => match param.ty.as_ref().and_then(data_type) {
                Some(ty) => {
                    let data = DataItem::new(param, ty, item.docs.clone().unwrap_or_default());
                    (&param.name, Item::Data(push(&mut self.data, data)))
                }
                None => (&param.name, Item::Shared(share(true))),
            },
            ItemKind::Var(binding) if is_effect => (&binding.name, Item::Shared(share(false))),
            ItemKind::Emitter(emitter) if is_effect => {
                let item = Item::Emitter(push(&mut self.emitters, emitter));
                return define(&mut scope.emitters, &emitter.name, item, report);
            }
            _ => return,
        };
        if Attributes::builtin_names().any(|attribute| attribute == name.text) {
            report.add(hides_attribute(&name.text, name.span));
        }
        define(&mut scope.values, name, item, report);
    }

    /// The value of the file's own, or that it uses, called `name`.
    pub fn value_in_file(&self, name: &Name) -> Option<Item> {
        self.in_file(name, |scope| &scope.values)
    }

    pub fn standard_value(&self, name: &Name) -> Option<Item> {
        public(&self.standard.values, name)
    }

    pub fn function(&self, name: &Name) -> Option<Item> {
        self.in_file(name, |scope| &scope.functions)
            .or_else(|| public(&self.standard.functions, name))
    }

    pub fn is_users_function(&self, name: &Name) -> bool {
        self.in_file(name, |scope| &scope.functions).is_some()
    }

    pub fn emitter(&self, name: &Name) -> Option<Item> {
        Some(self.scope(name.span.file).emitters.get(&*name.text)?.0)
    }

    /// A file's own names win over those that it uses.
    fn in_file(&self, name: &Name, kind: Kind<'a>) -> Option<Item> {
        let scope = self.scope(name.span.file);
        if let Some(&(item, _)) = kind(scope).get(&*name.text) {
            return Some(item);
        }
        let used = scope.uses.iter().map(|&used| kind(self.scope(used)));
        let mut found = used.filter_map(|names| names.get(&*name.text));
        let &(item, span) = found.next()?;
        Some(
            found
                .next()
                .map_or(item, |&(_, other)| Item::Ambiguous(span, other)),
        )
    }

    /// Where a value of `file` itself is defined.
    pub fn value_span(&self, file: FileId, name: &str) -> Option<Span> {
        Some(self.scope(file).values.get(name)?.1)
    }

    /// Where a function of `file` itself is defined.
    pub fn function_span(&self, file: FileId, name: &str) -> Option<Span> {
        Some(self.scope(file).functions.get(name)?.1)
    }

    /// The values that a file can name, for suggestions.
    pub fn value_names(&self, file: FileId) -> impl Iterator<Item = &'a str> {
        self.names(file, |scope| &scope.values)
    }

    /// The functions that a file can name, for suggestions.
    pub fn function_names(&self, file: FileId) -> impl Iterator<Item = &'a str> {
        self.names(file, |scope| &scope.functions)
    }

    fn names(&self, file: FileId, kind: Kind<'a>) -> impl Iterator<Item = &'a str> {
        let files = [file]
            .into_iter()
            .chain(self.scope(file).uses.iter().copied());
        let standard = kind(&self.standard).keys();
        files
            .flat_map(move |file| kind(self.scope(file)).keys())
            .chain(standard.filter(|name| !name.starts_with('_')))
            .copied()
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

/// A standard item. Those whose names start with `_` are private.
fn public(names: &Names, name: &Name) -> Option<Item> {
    let found = names
        .get(&*name.text)
        .filter(|_| !name.text.starts_with('_'));
    Some(found?.0)
}

/// The warning for an item at `span` that has the name of an attribute.
pub fn hides_attribute(name: &str, span: Span) -> Diagnostic {
    Diagnostic::warning(format!("`{name}` hides the attribute of that name"), span).help(format!(
        "rename it, or write `self.{name}` for the attribute"
    ))
}
