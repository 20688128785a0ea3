//! Lists of points: the count, then three floats for each.

use motes_ir::Expr;

use crate::cursor::Cursor;

pub(crate) fn length(points: &[[f32; 3]]) -> usize {
    1 + 3 * points.len()
}

pub(crate) fn flatten(points: &[[f32; 3]]) -> Vec<u32> {
    [&[points.len() as u32], bytemuck::cast_slice(points)].concat()
}

/// How many points the list at `table` has.
pub fn count(table: Expr) -> Expr {
    Cursor::params(table).int(0)
}

/// The point at `index`, or zeros if there is none.
pub fn item<'b>(table: Expr<'b>, index: Expr<'b>) -> [Expr<'b>; 3] {
    let exists = index.ge(0) & index.lt(count(table));
    let point = Cursor::params(table + index * 3).floats(1);
    point.map(|part| exists.select(part, 0.0))
}
