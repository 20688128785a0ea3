//! Three expressions with the operators of a vector.

use std::{array, ops};

use motes_ir::Expr;

#[derive(Clone, Copy)]
pub struct Vector<'b>(pub [Expr<'b>; 3]);

impl<'b> Vector<'b> {
    pub fn map(self, f: impl Fn(Expr<'b>) -> Expr<'b>) -> Self {
        Self(self.0.map(f))
    }

    pub fn zip(self, other: Self, f: impl Fn(Expr<'b>, Expr<'b>) -> Expr<'b>) -> Self {
        Self(array::from_fn(|k| f(self.0[k], other.0[k])))
    }

    pub fn fold(self, f: impl Fn(Expr<'b>, Expr<'b>) -> Expr<'b>) -> Expr<'b> {
        let [x, y, z] = self.0;
        f(f(x, y), z)
    }

    /// Itself where `condition` holds, and `other` elsewhere.
    pub fn or_else(self, condition: Expr<'b>, other: Self) -> Self {
        self.zip(other, |own, other| condition.select(own, other))
    }

    pub fn dot(self, other: Self) -> Expr<'b> {
        (self * other).fold(|a, b| a + b)
    }

    pub fn cross(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]))
    }

    pub fn length(self) -> Expr<'b> {
        self.dot(self).sqrt()
    }

    /// Zero stays zero.
    pub fn normalize(self) -> Self {
        self / self.length()
    }

    /// The sum of its magnitudes, which bounds its length.
    pub fn reach(self) -> Expr<'b> {
        self.map(Expr::abs).fold(|a, b| a + b)
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident),*) => {$(
        impl ops::$trait for Vector<'_> {
            type Output = Self;

            fn $name(self, other: Self) -> Self {
                self.zip(other, ops::$trait::$name)
            }
        }

        impl<'b> ops::$trait<Expr<'b>> for Vector<'b> {
            type Output = Self;

            fn $name(self, other: Expr<'b>) -> Self {
                self.map(|part| part.$name(other))
            }
        }
    )*};
}

operators!(Add::add, Sub::sub, Mul::mul, Div::div);
