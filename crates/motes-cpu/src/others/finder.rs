//! Lists the particles that some requests find.
//!
//! Requests for the same cells share a shortlist: those in reach of the box around their points,
//! packed into one run. Each then takes its own from that, a vector of candidates at a time.

use std::ops::Range;

use motes_ir::Request;
use motes_simd::{Lanes, MAX_WIDTH, Simd, Task, prefetch};

use super::cells::Cells;
use crate::PREFETCH_FROM;

const FOURS_IN_A_LINE: usize = 4;

/// What came of a request.
#[derive(Clone)]
pub struct Finding {
    /// [`Node::Spent`](motes_ir::Node::Spent).
    pub spent: i32,
    /// A range of the finder's places.
    pub found: Range<usize>,
}

/// The particles that can be found.
#[derive(Clone, Copy)]
struct Source<'a> {
    cells: &'a Cells,
    records: &'a [[u32; 4]],
    /// How many of those each has.
    stride: u32,
}

#[derive(Default)]
pub struct Finder {
    /// One for each request.
    pub findings: Vec<Finding>,
    /// Where the record of each that was found starts, and then some words that mean nothing.
    places: Vec<u32>,
    /// The places in each row of the present cells.
    rows: Vec<Range<usize>>,
    /// The x, y, z and place of each on the shortlist.
    shortlist: [Vec<u32>; 4],
    /// For each vector of candidates, the first one's place and a bit for each that is kept. To find
    /// those in one loop and pack them in another lets the CPU overlap more vectors.
    vectors: Vec<(u32, u32)>,
}

impl Finder {
    /// `records` has as many fours for each place in `cells`.
    pub fn find(&mut self, cells: &Cells, requests: &[Request], records: &[[u32; 4]], simd: Simd) {
        assert!(u32::try_from(records.len()).is_ok());
        let stride = records.len().checked_div(cells.kept()).unwrap_or(0) as u32;
        simd.run(Find {
            finder: self,
            source: Source {
                cells,
                records,
                stride,
            },
            requests,
        });
    }

    /// Where the record of each that the requests found starts.
    pub fn places(&self) -> &[u32] {
        &self.places[..self.findings.last().map_or(0, |last| last.found.end)]
    }

    /// Lists the rows of the cells that `group` asks for, and returns their cost. If that is more
    /// than any of them allows, it may stop short.
    #[inline(always)]
    fn list_rows(&mut self, cells: &Cells, group: &[Request]) -> u64 {
        let region = group[0].cells.within(cells.bounds);
        let (rows, kept) = (region.rows(), cells.kept());
        self.rows.clear();
        if rows > kept as u64 {
            self.rows.push(0..kept);
            return kept as u64;
        }
        let mut cost = rows;
        if rows > 0
            && group
                .iter()
                .any(|request| request.spends(rows) != Request::REFUSED)
        {
            cells.for_each_row(region, |row| {
                cost += row.len() as u64;
                self.rows.push(row);
            });
        }
        cost
    }

    /// Makes the shortlist for `requests` from the rows, and returns its length.
    #[inline(always)]
    fn make_shortlist<'a, V: Lanes>(
        &mut self,
        Source {
            cells,
            records,
            stride,
        }: Source,
        requests: impl Iterator<Item = &'a Request>,
        most: usize,
    ) -> usize {
        let (mut low, mut high) = (
            [V::splat_f32(f32::INFINITY); 3],
            [V::splat_f32(f32::NEG_INFINITY); 3],
        );
        let mut reach = V::splat(0);
        for request in requests {
            for axis in 0..3 {
                let part = V::splat_f32(request.point[axis]);
                (low[axis], high[axis]) = (low[axis].fmin(part), high[axis].fmax(part));
            }
            reach = reach.fmax(V::splat_f32(request.reach));
        }

        let positions = (cells.positions.each_ref()).map(|axis| &axis[..cells.kept() + MAX_WIDTH]);
        lengthen(&mut self.vectors, most);
        let (vectors, mut used) = (&mut self.vectors[..], 0);
        for row in &self.rows {
            let mut place = row.start;
            while place < row.end {
                let p = read::<V>(positions, place);
                let mut nearest = p;
                for axis in 0..3 {
                    nearest[axis] = p[axis].fmax(low[axis]).fmin(high[axis]);
                }
                let in_row = (1 << (row.end - place).min(V::WIDTH)) - 1;
                let kept = square_between(p, nearest).fle(reach).bitmask() & in_row;
                vectors[used] = (place as u32, kept);
                (place, used) = (place + V::WIDTH, used + usize::from(kept != 0));
            }
        }

        (self.shortlist.iter_mut()).for_each(|list| lengthen(list, most));
        let [xs, ys, zs, places] = self
            .shortlist
            .each_mut()
            .map(|list| &mut list[..most + MAX_WIDTH]);
        let (steps, mut count) = (V::lane_numbers().imul(V::splat(stride)), 0);
        let lines = match cells.kept() {
            ..PREFETCH_FROM => 0,
            _ => (V::WIDTH * stride as usize).div_ceil(FOURS_IN_A_LINE),
        };
        for &(place, kept) in &vectors[..used] {
            let first = records.as_ptr().wrapping_add((place * stride) as usize);
            for line in 0..lines {
                prefetch(first.wrapping_add(line * FOURS_IN_A_LINE).cast());
            }
            let [x, y, z] = read::<V>(positions, place as usize);
            x.write_compressed(kept, &mut xs[count..]);
            y.write_compressed(kept, &mut ys[count..]);
            z.write_compressed(kept, &mut zs[count..]);
            (V::splat(place * stride).iadd(steps)).write_compressed(kept, &mut places[count..]);
            count += kept.count_ones() as usize;
        }
        // Nothing reaches this padding, so the last vector needs no mask.
        V::splat_f32(f32::NAN).write(&mut xs[count..]);
        count
    }

    /// Puts the places of those among the first `count` of the shortlist that `request` reaches from
    /// `start` on, and returns where they end.
    #[inline(always)]
    fn sift<V: Lanes>(&mut self, request: &Request, count: usize, start: usize) -> usize {
        lengthen(&mut self.places, start + count);
        let [x, y, z] = request.point;
        let (point, reach) = (
            [V::splat_f32(x), V::splat_f32(y), V::splat_f32(z)],
            V::splat_f32(request.reach),
        );
        let [xs, ys, zs, places] = (self.shortlist.each_ref())
            .map(|list| list[..count.next_multiple_of(V::WIDTH)].chunks_exact(V::WIDTH));
        let vectors = &mut self.vectors[..places.len()];
        for (((x, y), z), (_, kept)) in xs.zip(ys).zip(zs).zip(&mut *vectors) {
            let square = square_between([V::read(x), V::read(y), V::read(z)], point);
            *kept = square.fle(reach).bitmask();
        }
        let (to, mut end) = (&mut self.places[..], start);
        for (places, &(_, kept)) in places.zip(&*vectors) {
            V::read(places).write_compressed(kept, &mut to[end..]);
            end += kept.count_ones() as usize;
        }
        end
    }
}

/// Makes room for `len` items, and for a vector that is written after them.
#[inline(always)]
fn lengthen<T: Clone + Default>(list: &mut Vec<T>, len: usize) {
    if list.len() < len + MAX_WIDTH {
        list.resize(len + len / 4 + MAX_WIDTH, T::default());
    }
}

#[inline(always)]
fn read<V: Lanes>([xs, ys, zs]: [&[u32]; 3], at: usize) -> [V; 3] {
    [V::read(&xs[at..]), V::read(&ys[at..]), V::read(&zs[at..])]
}

/// In the order of [`Request::reaches`].
#[inline(always)]
fn square_between<V: Lanes>(a: [V; 3], b: [V; 3]) -> V {
    let (x, y, z) = (a[0].fsub(b[0]), a[1].fsub(b[1]), a[2].fsub(b[2]));
    x.fmul(x).fadd(y.fmul(y)).fadd(z.fmul(z))
}

struct Find<'a> {
    finder: &'a mut Finder,
    source: Source<'a>,
    requests: &'a [Request],
}

impl Task for Find<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        let (finder, mut end) = (self.finder, 0);
        finder.findings.clear();
        for group in self.requests.chunk_by(|a, b| a.cells == b.cells) {
            let cost = finder.list_rows(self.source.cells, group);
            let is_served = |request: &&Request| request.spends(cost) != Request::REFUSED;
            let mut served = group.iter().filter(is_served).peekable();
            let count = match served.peek() {
                Some(_) => finder.make_shortlist::<V>(self.source, served, cost as usize),
                None => 0,
            };
            for request in group {
                let start = end;
                if is_served(&request) {
                    end = finder.sift::<V>(request, count, start);
                }
                finder.findings.push(Finding {
                    spent: request.spends(cost),
                    found: start..end,
                });
            }
        }
    }
}
