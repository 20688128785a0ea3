//! Strings, arrays, enums and growing structs, to and from C.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use bytemuck::CheckedBitPattern;

use crate::status::{Failure, Result, invalid};

/// Null, or a string that ends in 0. One from C is valid for the call that it is given to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub const NULL: Self = Self(ptr::null());

    pub fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    /// `what` is the argument's name, here and below.
    pub fn get(&self, what: &str) -> Result<&str> {
        self.optional(what)?.ok_or_else(|| null(what))
    }

    pub fn optional(&self, what: &str) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: only those from C are read, and only during their call.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map(Some)
            .map_err(|_| invalid(format!("`{what}` is not UTF-8")))
    }
}

pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("it has no 0 left")
}

/// Strings for C, each of which lives as long as this does.
#[derive(Default)]
pub struct Strings(HashMap<String, CString>);

impl Strings {
    pub fn keep(&mut self, text: &str) -> Text {
        if !self.0.contains_key(text) {
            self.0.insert(text.to_owned(), c_string(text));
        }
        Text::of(&self.0[text])
    }
}

fn null(what: &str) -> Failure {
    invalid(format!("`{what}` is null"))
}

pub fn needed<T>(what: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| null(what))
}

pub fn not_null<T>(what: &str, pointer: *const T) -> Result<*const T> {
    needed(what, (!pointer.is_null()).then_some(pointer))
}

/// Fills `out` with what `make` gives, which is not called if `out` is null.
pub fn give<T>(out: Option<&mut MaybeUninit<T>>, make: impl FnOnce() -> Result<T>) -> Result {
    needed("out", out)?.write(make()?);
    Ok(())
}

/// # Safety
/// `first` is null, or starts `count` items that do not change while the slice is used.
pub unsafe fn array<'a, T>(what: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(what)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(invalid(format!("`{what}` cannot be that long")))
        }
        // SAFETY: as the caller says.
        _ => Ok(unsafe { slice::from_raw_parts(first, count) }),
    }
}

/// Null if there are no items.
pub fn first_of<T, U>(items: &[T]) -> *const U {
    items.first().map_or(ptr::null(), |_| items.as_ptr().cast())
}

/// C lets an enum hold any number, and Rust does not.
pub fn variant<E: CheckedBitPattern>(what: &str, given: MaybeUninit<E>) -> Result<E> {
    // SAFETY: C has set it to some number, or `read_sized` to 0.
    let bytes = unsafe { slice::from_raw_parts(given.as_ptr().cast::<u8>(), size_of::<E>()) };
    bytemuck::checked::try_pod_read_unaligned(bytes)
        .map_err(|_| invalid(format!("`{what}` is none of its enum's values")))
}

/// A struct that may grow.
///
/// # Safety
/// It starts with its size as a `usize`, and may be all zeros.
pub unsafe trait Growing {}

/// Marks structs as [`Growing`]. Each ends in `reserved` until it has grown. None may end in padding, or a later
/// field could lie there, and not change its size.
macro_rules! growing {
    ($name:ident, ending in $last:ident: $ty:ty) => {
        // SAFETY: it starts with its size, and its zeros are numbers, nulls, falses and first variants.
        unsafe impl crate::pointers::Growing for $name {}
        const _: () = assert!(
            std::mem::offset_of!($name, size) == 0 && std::mem::offset_of!($name, $last) + size_of::<$ty>() == size_of::<$name>()
        );
    };
    ($($name:ident),*) => {
        $(crate::pointers::growing!($name, ending in reserved: u64);)*
    };
}
pub(crate) use growing;

/// The bytes that both the caller's version of a struct and ours have.
unsafe fn shared_size<T: Growing>(what: &str, theirs: *const T) -> Result<usize> {
    // SAFETY: every version starts with its size.
    match *needed(what, unsafe { theirs.cast::<usize>().as_ref() })? {
        size if size <= size_of::<usize>() => Err(invalid(format!(
            "`{what}` has no `size`; start it from MOTES_SIZED"
        ))),
        size => Ok(size.min(size_of::<T>())),
    }
}

/// Ours, with zeros for what an older caller lacks. Null gives all zeros.
///
/// # Safety
/// `theirs` is null, or as long as its size says.
pub unsafe fn read_sized<T: Growing>(what: &str, theirs: *const T) -> Result<T> {
    let mut ours = MaybeUninit::<T>::zeroed();
    // SAFETY: no more is copied than either has, over zeros, which are a valid `T`.
    unsafe {
        if !theirs.is_null() {
            let size = shared_size(what, theirs)?;
            ptr::copy_nonoverlapping(theirs.cast::<u8>(), ours.as_mut_ptr().cast(), size);
        }
        Ok(ours.assume_init())
    }
}

/// Fills as much as both have, apart from the size.
///
/// # Safety
/// `out` is null, or as long as its size says.
pub unsafe fn give_sized<T: Growing>(out: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    const SKIPPED: usize = size_of::<usize>();
    // SAFETY: no more is copied than either has.
    unsafe {
        let (size, ours) = (shared_size("out", out)?, make()?);
        let from = (&raw const ours).cast::<u8>();
        ptr::copy_nonoverlapping(
            from.add(SKIPPED),
            out.cast::<u8>().add(SKIPPED),
            size - SKIPPED,
        );
    }
    Ok(())
}
