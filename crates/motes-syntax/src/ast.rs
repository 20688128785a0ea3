//! The tree of an effect file, as it was written: no name is resolved and no type is checked.
//!
//! A tree from [`parse`](crate::parse) is at most about [`MAX_TREE_DEPTH`](crate::MAX_TREE_DEPTH)
//! expressions deep, so it is safe to walk by recursion. An `Error` node stands for text that has
//! been reported already, and deserves no further message.

use crate::Span;

/// A parsed file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct File {
    /// The top-level items, in file order.
    pub items: Vec<Item>,
}

/// An identifier.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// Its spelling, in Unicode's NFC form.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// A quoted string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Quoted {
    /// Its value, without the quotes and with escapes resolved.
    pub text: String,
    /// Where it stands, quotes included.
    pub span: Span,
}

/// The `///` lines before something, without the slashes and one space, joined by `\n`.
pub type Docs = Option<String>;

/// Something at the top level of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// Its documentation.
    pub docs: Docs,
    /// What it is.
    pub kind: ItemKind,
    /// From its keyword to its end.
    pub span: Span,
}

/// The kinds of [`Item`].
#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    /// `format N`. The parser checks that it comes first, but not the number.
    Format(u64),
    /// `use "file.motes"`
    Use(Quoted),
    /// `const NAME [: type] = value`
    Const(Binding),
    /// `param NAME [: type] [= value] [in lo..hi]`
    Param(Param),
    /// `var NAME [: type] = value`
    Var(Binding),
    /// `update { }`, for the instance.
    Update(Block),
    /// `fn NAME(…) [-> type] { }`
    Function(Function),
    /// `emitter NAME [of PARENT] { }`
    Emitter(Emitter),
    /// `grid NAME of EMITTER { key: value … }`
    Grid(Grid),
    /// `event NAME { field = default … }`
    Event(Event),
    /// `export EMITTER.EVENT { attribute, … }`
    Export(Export),
    /// `effect { key: value … }`
    Effect(Vec<Setting>),
    /// `view { key: value … }`
    View(Vec<Setting>),
    /// An item that could not be parsed, with the name that it declares if that could be read.
    Error(Option<Name>),
}

/// `NAME [: type] = value`
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The name that it declares.
    pub name: Name,
    /// The type, if it is written.
    pub ty: Option<Type>,
    /// The first value.
    pub value: Expr,
}

/// `NAME` or `NAME[]`, in the place of a type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type {
    /// The type's name, or that of its elements.
    pub name: Name,
    /// Whether `[]` follows.
    pub is_array: bool,
    /// Where it stands, `[]` included.
    pub span: Span,
}

/// A parameter of the effect. It has a type, a value or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// The name that it declares.
    pub name: Name,
    /// The type, if it is written.
    pub ty: Option<Type>,
    /// The default.
    pub value: Option<Expr>,
    /// The range for sliders.
    pub range: Option<Box<Range>>,
}

/// `start..end`
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    /// Before the dots.
    pub start: Expr,
    /// After the dots.
    pub end: Expr,
    /// Both ends and the dots.
    pub span: Span,
}

/// A `fn` item.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// The name that it declares.
    pub name: Name,
    /// What it takes.
    pub inputs: Vec<Input>,
    /// The type after `->`.
    pub returns: Option<Type>,
    /// What it does.
    pub body: Block,
}

/// An argument that a [`Function`] declares. It has a type, a default or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Its documentation.
    pub docs: Docs,
    /// The name that it declares.
    pub name: Name,
    /// The type, if it is written.
    pub ty: Option<Type>,
    /// The value when a call gives none.
    pub default: Option<Expr>,
    /// From its name to its end.
    pub span: Span,
}

/// An `emitter` item.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// The name that it declares.
    pub name: Name,
    /// The emitter after `of`.
    pub parent: Option<Name>,
    /// What its braces hold, in file order.
    pub members: Vec<Member>,
}

/// Something directly inside an [`Emitter`].
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Its documentation.
    pub docs: Docs,
    /// What it is.
    pub kind: MemberKind,
    /// From its first word to its end.
    pub span: Span,
}

/// The kinds of [`Member`].
#[derive(Clone, Debug, PartialEq)]
pub enum MemberKind {
    /// `capacity: N` and the like. The parser accepts any name.
    Setting(Setting),
    /// `attr NAME [: type] = value`
    Attr(Binding),
    /// `spawn WHEN(…) [on SOURCE] { }`
    Spawn(Spawn),
    /// `update { }`
    Update(Block),
    /// `stage NAME { }`
    Stage(Stage),
    /// `repeat N { stage … }`
    Repeat(Repeat),
    /// `draw KIND(…) { }`
    Draw(Draw),
    /// A member that could not be parsed.
    Error,
}

/// A generator and the first values of its particles.
#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    /// `rate`, `burst` and so on. The parser accepts any name.
    pub generator: Name,
    /// The generator's arguments.
    pub arguments: Vec<Argument>,
    /// What follows `on`.
    pub source: Option<Source>,
    /// Empty if the braces are left out.
    pub body: Block,
}

/// `NAME` or `NAME.EVENT`, after `on`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// An emitter, or an `event` item.
    pub name: Name,
    /// The name after the dot.
    pub event: Option<Name>,
    /// Both names.
    pub span: Span,
}

/// A further pass over an emitter's particles.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// Its name.
    pub name: Name,
    /// What it does.
    pub body: Block,
}

/// A group of stages that runs several times.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    /// How often.
    pub count: Expr,
    /// Only [`MemberKind::Stage`], [`MemberKind::Repeat`] and [`MemberKind::Error`].
    pub members: Vec<Member>,
}

/// A renderer.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// `sprite`, `ribbon` and so on. The parser accepts any name.
    pub kind: Name,
    /// Empty if the parentheses are left out.
    pub settings: Vec<Argument>,
    /// Empty if the braces are left out.
    pub body: Block,
}

/// A `grid` item.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    /// The name that it declares.
    pub name: Name,
    /// The emitter after `of`.
    pub emitter: Name,
    /// What its braces hold.
    pub settings: Vec<Setting>,
}

/// An `event` item.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// The name that it declares.
    pub name: Name,
    /// What its braces hold.
    pub fields: Vec<Field>,
}

/// A field of an [`Event`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its documentation.
    pub docs: Docs,
    /// Its name and default.
    pub binding: Binding,
}

/// An `export` item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    /// Before the dot.
    pub emitter: Name,
    /// After the dot.
    pub event: Name,
    /// What its braces hold.
    pub attributes: Vec<Name>,
}

/// `name: value`
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Before the colon.
    pub name: Name,
    /// After the colon.
    pub value: Expr,
}

/// `[label:] value`, between parentheses. The parser does not check the order of labelled and
/// unlabelled arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    /// The name of the argument, or the key of a curve.
    pub label: Option<Expr>,
    /// What is passed.
    pub value: Expr,
    /// Label and value.
    pub span: Span,
}

/// Statements between braces.
#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    /// In file order. Where a value is wanted, it is that of a last [`StatementKind::Expr`].
    pub statements: Vec<Statement>,
    /// From brace to brace.
    pub span: Span,
}

/// One statement of a [`Block`].
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// What it is.
    pub kind: StatementKind,
    /// Where it stands, without a closing `;`.
    pub span: Span,
}

/// The kinds of [`Statement`].
#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    /// `let NAME [: type] = value`
    Let(Binding),
    /// `var NAME [: type] = value`
    Var(Binding),
    /// `private var NAME [: type] = value`
    PrivateVar(Binding),
    /// `[private] attr NAME [: type] = value`
    Attr {
        /// Its documentation.
        docs: Docs,
        /// Whether `private` comes first.
        private: bool,
        /// Its name and value at birth.
        binding: Binding,
    },
    /// `target = value`, or `target += value` and its kin.
    Assign {
        /// Any expression: the parser does not check that it can be assigned to.
        target: Expr,
        /// The operator before `=`, if any.
        op: Option<BinaryOp>,
        /// Where `=` or `+=` stands.
        op_span: Span,
        /// The right side.
        value: Expr,
    },
    /// `for variable in over { }`
    For {
        /// The name that it declares.
        variable: Name,
        /// What it runs through.
        over: Box<Iterable>,
        /// What each turn does.
        body: Block,
    },
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `return [value]`
    Return(Option<Expr>),
    /// `kill`
    Kill,
    /// `signal NAME`
    Signal(Name),
    /// Any expression: a call, an `if`, or the value of the block.
    Expr(Expr),
    /// A statement that could not be parsed.
    Error,
}

/// What a `for` runs through.
#[derive(Clone, Debug, PartialEq)]
pub enum Iterable {
    /// `a..b`
    Range(Range),
    /// Any other expression, such as `g.within(p, r)`.
    Query(Expr),
}

/// An expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// What it is.
    pub kind: ExprKind,
    /// Where it stands. Parentheses have no node, but count towards the span of what they hold.
    pub span: Span,
}

impl Expr {
    /// The name, if the expression is nothing more.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(&name.text),
            _ => None,
        }
    }
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A literal with no point or exponent. A decimal one is never negative and may exceed
    /// `i32::MAX`; a hexadecimal one has wrapped to 32 bits, so `0xffffffff` is -1.
    Int(i64),
    /// A finite literal with a point or an exponent, or an angle such as `20deg` in radians.
    Float(f32),
    /// `true` or `false`
    Bool(bool),
    /// `#rrggbbaa` as sRGB bytes. Alpha is 255 if it is left out.
    Color([u8; 4]),
    /// A quoted string, with escapes resolved.
    String(String),
    /// A name, `self` included.
    Name(Name),
    /// `[a, b]`
    List(Vec<Expr>),
    /// `-operand` and its kin.
    Unary {
        /// The operator.
        op: UnaryOp,
        /// What it applies to.
        operand: Box<Expr>,
    },
    /// `left + right` and its kin.
    Binary {
        /// The operator.
        op: BinaryOp,
        /// Where the operator stands.
        op_span: Span,
        /// Before the operator.
        left: Box<Expr>,
        /// After the operator.
        right: Box<Expr>,
    },
    /// `function(arguments)`
    Call {
        /// What is called.
        function: Name,
        /// What is passed.
        arguments: Vec<Argument>,
    },
    /// `receiver.method(arguments)`
    MethodCall {
        /// Before the dot.
        receiver: Box<Expr>,
        /// After the dot.
        method: Name,
        /// What is passed.
        arguments: Vec<Argument>,
    },
    /// `base.member`
    Member {
        /// Before the dot.
        base: Box<Expr>,
        /// After the dot.
        member: Name,
    },
    /// `base[index]`
    Index {
        /// Before the brackets.
        base: Box<Expr>,
        /// Between the brackets.
        index: Box<Expr>,
    },
    /// `if condition { } [else { }]`
    If(Box<If>),
    /// An expression that could not be parsed.
    Error,
}

/// A choice between two blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct If {
    /// What decides.
    pub condition: Expr,
    /// Runs if the condition holds.
    pub then: Block,
    /// Runs if it does not. `else if …` is a block whose only statement is that `if`.
    pub otherwise: Option<Block>,
}

/// An operator before its operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-`
    Neg,
    /// `!`
    Not,
    /// `~`
    BitNot,
}

impl UnaryOp {
    /// How it is written.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Neg => "-",
            Self::Not => "!",
            Self::BitNot => "~",
        }
    }
}

macro_rules! binary_ops {
    ($($op:ident $symbol:literal,)*) => {
        /// An operator between its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryOp {
            $(#[doc = concat!("`", $symbol, "`")] $op,)*
        }

        impl BinaryOp {
            /// How it is written.
            pub fn symbol(self) -> &'static str {
                match self {
                    $(Self::$op => $symbol,)*
                }
            }
        }
    };
}

binary_ops! {
    Mul "*", Div "/", Rem "%",
    Add "+", Sub "-",
    Shl "<<", Shr ">>",
    BitAnd "&", BitXor "^", BitOr "|",
    Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=",
    And "&&", Or "||",
}
