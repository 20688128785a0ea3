//! Lists the particles that some requests find.
//!
//! Requests for the same cells share their candidates. If they are several, they also share a
//! shortlist: the candidates in reach of the box around their points.
#![allow(unsafe_code)]

use std::slice::ChunksExact;

use motes_ir::Request;
use motes_simd::{Lanes, Simd, Task};

use super::candidates::{Candidates, Finds, Shortlist, Source, Vicinity};
use super::errand::request_in;

/// For fewer requests than this, a shortlist costs more than it saves.
const LEAST_SHARING: usize = 3;

/// What came of a request.
#[derive(Clone, Copy)]
pub struct Finding {
    /// [`Node::Spent`](motes_ir::Node::Spent).
    pub spent: i32,
    /// Where its finds start among all, and how many they are.
    pub start: u32,
    pub count: u32,
}

impl Finding {
    const REFUSED: Self = Self {
        spent: Request::REFUSED,
        start: 0,
        count: 0,
    };
}

#[derive(Default)]
pub struct Finder {
    /// One for each request.
    pub findings: Vec<Finding>,
    pub finds: Finds,
    candidates: Candidates,
    shortlist: Shortlist,
}

impl Finder {
    /// Answers the request that each of `records` starts with, and calls `meanwhile` for each.
    pub fn find(
        &mut self,
        source: Source,
        records: ChunksExact<u32>,
        meanwhile: impl FnMut(),
        simd: Simd,
    ) {
        assert_eq!(source.records.len(), source.cells.kept() * source.width);
        assert!(u32::try_from(source.records.len() / 2).is_ok());
        self.findings.clear();
        self.finds.clear();
        simd.run(Find {
            finder: self,
            source,
            records,
            meanwhile,
        });
        assert!(u32::try_from(self.finds.len()).is_ok());
    }
}

/// Some requests in a row that are for the same cells.
struct Group<V> {
    len: usize,
    /// How many differ from the one before, as those of a particle's copies do not.
    distinct: usize,
    /// The greatest of their allowances.
    allowance: i32,
    vicinity: Vicinity<V>,
}

impl<V: Lanes> Group<V> {
    /// The one that starts with `first`.
    #[inline(always)]
    fn new<'a>(first: &'a Request, rest: impl Iterator<Item = &'a Request>) -> Self {
        let mut group = Self {
            len: 1,
            distinct: 1,
            allowance: first.allowance,
            vicinity: Vicinity::nowhere(),
        };
        group.vicinity.widen(first);
        let mut last = first;
        for request in rest {
            if request.cells != first.cells {
                break;
            }
            group.len += 1;
            group.distinct += usize::from(!reach_alike(request, last));
            group.allowance = group.allowance.max(request.allowance);
            group.vicinity.widen(request);
            last = request;
        }
        group
    }
}

#[inline(always)]
fn reach_alike(a: &Request, b: &Request) -> bool {
    a.point == b.point && a.reach == b.reach
}

struct Find<'a, F> {
    finder: &'a mut Finder,
    source: Source<'a>,
    records: ChunksExact<'a, u32>,
    meanwhile: F,
}

impl<F: FnMut()> Task for Find<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(mut self) {
        let Finder {
            findings,
            finds,
            candidates,
            shortlist,
        } = self.finder;
        let (source, mut requests) = (self.source, self.records.map(request_in));
        loop {
            let mut ahead = requests.clone();
            let Some(first) = ahead.next() else { return };
            let group = Group::<V>::new(first, ahead);
            let cost = candidates.list::<V>(source, first.cells, group.allowance);
            let shares = cost.is_some() && group.distinct >= LEAST_SHARING;
            if shares {
                // SAFETY: they have just been listed.
                unsafe { candidates.narrow(source, &group.vicinity, shortlist) };
            }

            let mut last = None;
            for request in requests.by_ref().take(group.len) {
                (self.meanwhile)();
                findings.push(match (cost, last) {
                    (None, _) => Finding::REFUSED,
                    (Some(cost), _) if cost > request.allowance => Finding::REFUSED,
                    (_, Some((last, finding))) if reach_alike(request, last) => finding,
                    (Some(spent), _) => {
                        let start = finds.len();
                        if shares {
                            shortlist.sift::<V>(request, finds);
                        } else {
                            // SAFETY: they have been listed, since they have a cost.
                            unsafe { candidates.sift::<V>(source, request, finds) };
                        }
                        let finding = Finding {
                            spent,
                            start: start as u32,
                            count: (finds.len() - start) as u32,
                        };
                        last = Some((request, finding));
                        finding
                    }
                });
            }
        }
    }
}
