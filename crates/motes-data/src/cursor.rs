use std::array;

use motes_ir::{Buffer, Expr, IntoExpr, Type};

use crate::vector::Vector;

/// A place in a buffer. Its methods read the word that is `offset` further on.
#[derive(Clone, Copy)]
pub struct Cursor<'b> {
    buffer: Buffer,
    pub at: Expr<'b>,
}

impl<'b> Cursor<'b> {
    pub fn params(at: Expr<'b>) -> Self {
        let buffer = Buffer::Params;
        Self { buffer, at }
    }

    pub fn colliders(at: Expr<'b>) -> Self {
        let buffer = Buffer::Colliders;
        Self { buffer, at }
    }

    pub fn skip(self, words: impl IntoExpr<'b>) -> Self {
        let at = self.at + words;
        Self { at, ..self }
    }

    pub fn int(self, offset: usize) -> Expr<'b> {
        self.fetch(Type::Int, offset)
    }

    pub fn float(self, offset: usize) -> Expr<'b> {
        self.fetch(Type::Float, offset)
    }

    pub fn floats<const N: usize>(self, offset: usize) -> [Expr<'b>; N] {
        array::from_fn(|k| self.float(offset + k))
    }

    pub fn vector(self, offset: usize) -> Vector<'b> {
        Vector(self.floats(offset))
    }

    fn fetch(self, ty: Type, offset: usize) -> Expr<'b> {
        (self.at.builder()).fetch(ty, self.buffer, self.at + offset as i32)
    }
}

/// The place of a field in a `#[repr(C)]` record, in words.
macro_rules! word {
    ($record:ty, $($field:tt)+) => {
        std::mem::offset_of!($record, $($field)+) / 4
    };
}

pub(crate) use word;

/// The size of a record, in words.
pub const fn words_in<T>() -> i32 {
    size_of::<T>() as i32 / 4
}
