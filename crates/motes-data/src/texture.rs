//! Textures: all their texels, or a list of those that can be seen. Both begin with a [`Header`].

use std::array;

use bytemuck::{Pod, Zeroable};
use motes_core::{BlendSpace, Image};
use motes_ir::Expr;

use crate::choice::{self, Chance, Odds};
use crate::cursor::{Cursor, word, words_in};
use crate::tables::EMPTY_WORDS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    count: u32,
    size: [u32; 2],
}

const _: () = assert!(words_in::<Header>() as usize <= EMPTY_WORDS);

/// A texel with some alpha.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visible {
    odds: Odds,
    /// Its column, with its row in the upper half.
    place: u32,
}

fn header(image: &Image, count: usize) -> Vec<u32> {
    let (count, size) = (count as u32, image.size());
    bytemuck::cast_slice(&[Header { count, size }]).to_vec()
}

pub(crate) fn flatten(image: &Image) -> Vec<u32> {
    let texels = image.rgba().as_chunks().0;
    let mut words = header(image, texels.len());
    words.extend(texels.iter().copied().map(u32::from_le_bytes));
    words
}

pub(crate) fn flatten_visible(image: &Image) -> Vec<u32> {
    let alphas = image
        .rgba()
        .as_chunks()
        .0
        .iter()
        .map(|&[.., alpha]: &[u8; 4]| alpha);
    let visible = alphas.zip(0u32..).filter(|&(alpha, _)| alpha > 0);
    let odds = choice::odds(visible.clone().map(|(alpha, _)| alpha.into()).collect());
    let (mut words, width) = (header(image, odds.len()), image.width());
    for (odds, (_, index)) in odds.into_iter().zip(visible) {
        let place = (index % width) | ((index / width) << 16);
        words.extend_from_slice(bytemuck::cast_slice(&[Visible { odds, place }]));
    }
    words
}

/// The linear value of each sRGB byte. They follow the empty table.
pub(crate) fn decoded_bytes() -> impl Iterator<Item = u32> {
    (0..=255).map(|byte| {
        let linear = match f64::from(byte) / 255.0 {
            x @ ..=0.04045 => x / 12.92,
            x => libm::pow((x + 0.055) / 1.055, 2.4),
        };
        (linear as f32).to_bits()
    })
}

fn size(table: Cursor) -> [Expr; 2] {
    [0, 1].map(|k| table.int(word!(Header, size) + k))
}

/// The colour at `uv`, with straight alpha, blended from the four nearest texels. The edges go on
/// for ever. An empty texture gives zeros.
pub fn sample<'b>(table: Expr<'b>, uv: [Expr<'b>; 2], space: BlendSpace) -> [Expr<'b>; 4] {
    let table = Cursor::params(table);
    let size = size(table);
    let [(columns, across), (rows, down)] = [0, 1].map(|k| {
        let place = (uv[k] * size[k].to_float() - 0.5).clamp(0.0, (size[k] - 1).to_float());
        let first = place.floor().to_int();
        let pair = [first, (first + 1).min(size[k] - 1)];
        (pair, place - place.floor())
    });
    let texel = |row, column| {
        table
            .skip(row * size[0] + column)
            .int(words_in::<Header>() as usize)
    };
    let texels = rows.map(|row: Expr<'b>| columns.map(|column: Expr<'b>| texel(row, column)));
    let mix = |[a, b]: [Expr<'b>; 2], share| a + (b - a) * share;
    array::from_fn(|channel| {
        let decode = |texel: Expr<'b>| match (texel >> (8 * channel as i32)) & 0xff {
            byte if channel == 3 || space == BlendSpace::Srgb => byte.to_float() / 255.0,
            byte => Cursor::params(byte).float(EMPTY_WORDS),
        };
        let value = mix(texels.map(|row| mix(row.map(decode), across)), down);
        size[0].gt(0).select(value, 0.0)
    })
}

/// How many texels the list of visible ones at `table` has.
pub fn count(table: Expr) -> Expr {
    Cursor::params(table).int(word!(Header, count))
}

/// The uv of the middle of a visible texel, in reading order; zeros if there is none at `index`.
pub fn visible<'b>(table: Expr<'b>, index: Expr<'b>) -> [Expr<'b>; 2] {
    let exists = index.ge(0) & index.lt(count(table));
    let size = size(Cursor::params(table));
    let item = items(table).skip(index * words_in::<Visible>());
    let place = item.int(word!(Visible, place));
    let place = [place & 0xffff, place >> 16];
    [0, 1].map(|k| exists.select((place[k].to_float() + 0.5) / size[k].to_float(), 0.0))
}

/// The uv of the middle of a visible texel, chosen in proportion to its alpha.
pub fn random_visible<'b>(table: Expr<'b>, chance: Chance<'b>) -> [Expr<'b>; 2] {
    let index = choice::choose(items(table), words_in::<Visible>(), count(table), chance);
    visible(table, index)
}

fn items(table: Expr) -> Cursor {
    Cursor::params(table).skip(words_in::<Header>())
}
