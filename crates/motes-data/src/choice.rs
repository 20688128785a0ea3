//! A weighted choice in constant time, by Walker's alias method.

use bytemuck::{Pod, Zeroable};
use motes_ir::Expr;

use crate::cursor::{Cursor, word};

/// The random draws that make one choice.
#[derive(Clone, Copy)]
pub struct Chance<'b> {
    /// 32 random bits. A float has too few to reach each of many millions of items.
    pub bits: Expr<'b>,
    /// A float in [0, 1).
    pub coin: Expr<'b>,
}

/// What begins each item of a table. A draw that lands on it goes to `other` unless the coin is
/// below `share`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Odds {
    share: f32,
    other: u32,
}

/// The odds that choose each item in proportion to its weight; evenly, if all are 0.
pub fn odds(mut weights: Vec<f64>) -> Vec<Odds> {
    let count = weights.len() as u32;
    let mut odds: Vec<_> = ((0..count).map(|other| Odds { share: 1.0, other })).collect();
    let mean = weights.iter().sum::<f64>() / f64::from(count);
    let (mut light, mut heavy): (Vec<u32>, Vec<u32>) =
        (0..count).partition(|&item| weights[item as usize] < mean);
    while let (Some(item), Some(&other)) = (light.pop(), heavy.last()) {
        let weight = weights[item as usize];
        let share = (weight / mean) as f32;
        odds[item as usize] = Odds { share, other };
        weights[other as usize] -= mean - weight;
        if weights[other as usize] < mean {
            light.extend(heavy.pop());
        }
    }
    odds
}

/// The index of one of `count` items of `stride` words.
pub fn choose<'b>(items: Cursor<'b>, stride: i32, count: Expr<'b>, chance: Chance<'b>) -> Expr<'b> {
    let index = chance.bits.shr_logical(1) % count;
    let odds = items.skip(index * stride);
    let stays = chance.coin.lt(odds.float(word!(Odds, share)));
    stays.select(index, odds.int(word!(Odds, other)))
}
