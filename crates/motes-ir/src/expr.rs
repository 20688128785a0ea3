//! A value with operators, so that code which builds a graph reads like the formula.

use std::{fmt, ops};

use crate::{Builder, FALSE, Node, Op, Rate, TRUE, Type, Value};

/// A value in a [`Builder`]. Operators pick the float or the int operation by its type, and `==`
/// asks whether two are the same node.
#[derive(Clone, Copy)]
pub struct Expr<'b> {
    builder: &'b Builder,
    value: Value,
}

/// An [`Expr`], or a Rust constant that can stand for one.
pub trait IntoExpr<'b> {
    /// The expression in `builder`.
    fn into_expr(self, builder: &'b Builder) -> Expr<'b>;
}

impl<'b> IntoExpr<'b> for Expr<'b> {
    fn into_expr(self, _: &'b Builder) -> Self {
        self
    }
}

impl<'b> IntoExpr<'b> for f32 {
    fn into_expr(self, builder: &'b Builder) -> Expr<'b> {
        builder.constant(Type::Float, self.to_bits())
    }
}

impl<'b> IntoExpr<'b> for i32 {
    fn into_expr(self, builder: &'b Builder) -> Expr<'b> {
        builder.constant(Type::Int, self.cast_unsigned())
    }
}

impl<'b> IntoExpr<'b> for bool {
    fn into_expr(self, builder: &'b Builder) -> Expr<'b> {
        builder.constant(Type::Bool, if self { TRUE } else { FALSE })
    }
}

macro_rules! unary_methods {
    ($($name:ident: $op:ident),*) => {$(
        #[doc = concat!("[`Op::", stringify!($op), "`].")]
        pub fn $name(self) -> Self {
            self.builder.op(Op::$op, &[self])
        }
    )*};
}

macro_rules! binary_methods {
    ($($name:ident: $float:ident or $int:ident),*) => {$(
        #[doc = concat!("[`Op::", stringify!($float), "`] or [`Op::", stringify!($int), "`].")]
        pub fn $name(self, other: impl IntoExpr<'b>) -> Self {
            self.binary(Op::$float, Op::$int, other)
        }
    )*};
}

impl<'b> Expr<'b> {
    #[inline]
    pub(crate) fn new(builder: &'b Builder, value: Value) -> Self {
        Self { builder, value }
    }

    /// The builder that it is in.
    pub fn builder(self) -> &'b Builder {
        self.builder
    }

    /// Its node's id, which outlasts the builder.
    #[inline]
    pub fn value(self) -> Value {
        self.value
    }

    /// How it is computed.
    #[inline]
    pub fn node(self) -> Node {
        self.builder.graph.borrow().node(self.value)
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type {
        self.builder.graph.borrow().ty(self.value)
    }

    /// How often it can change.
    pub fn rate(self) -> Rate {
        self.builder.graph.borrow().rate(self.value)
    }

    /// Its bits, if it is a constant.
    #[inline]
    pub fn constant(self) -> Option<u32> {
        self.builder.graph.borrow().constant(self.value)
    }

    /// Its value, if it is a constant float.
    #[inline]
    pub fn as_f32(self) -> Option<f32> {
        self.constant()
            .filter(|_| self.ty() == Type::Float)
            .map(f32::from_bits)
    }

    /// Whether it is the constant `false`.
    pub fn is_never(self) -> bool {
        self.node() == Node::Const(Type::Bool, FALSE)
    }

    /// Its operands, if it is an `op`.
    #[inline]
    pub fn operands_of(self, op: Op) -> Option<[Self; 3]> {
        match self.node() {
            Node::Op(own, [a, b, c]) if own == op => {
                let expr = |value| Self::new(self.builder, value);
                Some([expr(a), expr(b), expr(c)])
            }
            _ => None,
        }
    }

    unary_methods!(
        sqrt: Sqrt, floor: Floor, ceil: Ceil, trunc: Trunc, round: Round, hash: Hash,
        to_float: ToFloat, to_int: ToInt, bits: Bits, reinterpret: FromBits
    );

    binary_methods!(min: Min or IMin, max: Max or IMax, lt: Lt or ILt);

    /// Its magnitude. That of the least int wraps to itself.
    pub fn abs(self) -> Self {
        match self.ty() {
            Type::Float => self.builder.op(Op::Abs, &[self]),
            _ => self.max(-self),
        }
    }

    /// Raised to `low`, then lowered to `high`. NaN gives `low`.
    pub fn clamp(self, low: impl IntoExpr<'b>, high: impl IntoExpr<'b>) -> Self {
        self.max(low).min(high)
    }

    /// [`Graph::range`](crate::Graph::range) of it.
    pub fn range(self) -> Option<[f32; 2]> {
        self.builder.graph.borrow().range(self.value())
    }

    /// Clamped to 0..1.
    pub fn saturate(self) -> Self {
        self.clamp(0.0, 1.0)
    }

    /// Whether it is at most `other`.
    pub fn le(self, other: impl IntoExpr<'b>) -> Self {
        let other = self.builder.of(other);
        match self.ty() {
            Type::Float => self.builder.op(Op::Le, &[self, other]),
            _ => !other.lt(self),
        }
    }

    /// Whether it is greater than `other`.
    pub fn gt(self, other: impl IntoExpr<'b>) -> Self {
        self.builder.of(other).lt(self)
    }

    /// Whether it is at least `other`.
    pub fn ge(self, other: impl IntoExpr<'b>) -> Self {
        self.builder.of(other).le(self)
    }

    /// Whether it equals `other` when the program runs.
    pub fn equals(self, other: impl IntoExpr<'b>) -> Self {
        match self.ty() {
            Type::Bool => !(self ^ other),
            _ => self.binary(Op::Eq, Op::IEq, other),
        }
    }

    /// `yes` where this bool is true, else `no`.
    pub fn select(self, yes: impl IntoExpr<'b>, no: impl IntoExpr<'b>) -> Self {
        let builder = self.builder;
        builder.op(Op::Select, &[self, builder.of(yes), builder.of(no)])
    }

    /// [`Op::ShrLogical`].
    pub fn shr_logical(self, count: impl IntoExpr<'b>) -> Self {
        self.builder
            .op(Op::ShrLogical, &[self, self.builder.of(count)])
    }

    fn binary(self, float: Op, other_types: Op, other: impl IntoExpr<'b>) -> Self {
        let op = if self.ty() == Type::Float {
            float
        } else {
            other_types
        };
        self.builder.op(op, &[self, self.builder.of(other)])
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident: $float:ident or $int:ident),*) => {$(
        impl<'b, T: IntoExpr<'b>> ops::$trait<T> for Expr<'b> {
            type Output = Self;

            fn $name(self, other: T) -> Self {
                self.binary(Op::$float, Op::$int, other)
            }
        }
    )*};
}

operators!(
    Add::add: Add or IAdd, Sub::sub: Sub or ISub, Mul::mul: Mul or IMul, Div::div: Div or IDiv,
    BitAnd::bitand: And or And, BitOr::bitor: Or or Or, BitXor::bitxor: Xor or Xor,
    Shl::shl: Shl or Shl, Shr::shr: Shr or Shr
);

macro_rules! operators_on_f32 {
    ($($trait:ident::$name:ident),*) => {$(
        impl<'b> ops::$trait<Expr<'b>> for f32 {
            type Output = Expr<'b>;

            fn $name(self, other: Expr<'b>) -> Expr<'b> {
                other.builder.of(self).$name(other)
            }
        }
    )*};
}

operators_on_f32!(Add::add, Sub::sub, Mul::mul, Div::div);

impl<'b, T: IntoExpr<'b>> ops::Rem<T> for Expr<'b> {
    type Output = Self;

    /// The remainder with the dividend's sign, by WGSL's formula, and 0 for a divisor of 0.
    fn rem(self, divisor: T) -> Self {
        let divisor = self.builder.of(divisor);
        match self.ty() {
            Type::Float => divisor
                .equals(0.0)
                .select(0.0, self - divisor * (self / divisor).trunc()),
            _ => self.builder.op(Op::IRem, &[self, divisor]),
        }
    }
}

impl ops::Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        match self.ty() {
            Type::Float => self.builder.op(Op::Neg, &[self]),
            _ => self.builder.of(0) - self,
        }
    }
}

impl ops::Not for Expr<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.builder.op(Op::Not, &[self])
    }
}

impl PartialEq for Expr<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl fmt::Debug for Expr<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} = {:?}", self.value, self.node())
    }
}
