//! Lists the particles that some requests find, or counts them if nothing of them is read.
//!
//! Requests for the same cells share their candidates. If they are several, they also share a
//! shortlist: the candidates in reach of the box around their points.
#![allow(unsafe_code)]

use motes_ir::Request;
use motes_simd::Simd;

use super::candidates::{Candidates, Finds, Reader, Shortlist, Source, Vicinity};
use super::requests::{Change, Requests};
use super::sieve::{self, Search, Sieve};
use crate::scatter::Upcoming;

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
    /// It is left empty if the source's records are.
    pub finds: Finds,
    candidates: Candidates,
    shortlist: Shortlist,
}

impl Finder {
    /// Meanwhile it fetches the `next` batch's records.
    pub fn find(&mut self, source: Source, requests: Requests, next: Upcoming, simd: Simd) {
        assert_eq!(source.records.len(), source.cells.kept() * source.width);
        assert!(u32::try_from(source.records.len() / 2).is_ok());
        self.findings.resize(requests.len(), Finding::REFUSED);
        self.finds.clear();
        match source.width {
            0 => sieve::run(Find::<false>(self, source, requests, next), simd),
            _ => sieve::run(Find::<true>(self, source, requests, next), simd),
        }
        assert!(u32::try_from(self.finds.len()).is_ok());
    }
}

/// Some requests in a row that are for the same cells.
struct Group {
    end: usize,
    /// How many differ from the one before, as those of a particle's copies do not.
    distinct: usize,
    /// The greatest of their allowances.
    allowance: i32,
    vicinity: Vicinity,
}

impl Group {
    #[inline(always)]
    fn new(start: usize, requests: Requests, changes: &[Change]) -> Self {
        let mut group = Self {
            end: start,
            distinct: 0,
            allowance: i32::MIN,
            vicinity: Vicinity::NOWHERE,
        };
        loop {
            group.distinct += usize::from(changes[group.end] != Change::Nothing);
            group.allowance = group.allowance.max(requests.allowance(group.end));
            group.vicinity.widen(requests.ball(group.end));
            group.end += 1;
            if group.end == requests.len() || changes[group.end] == Change::Cells {
                return group;
            }
        }
    }
}

struct Find<'a, const LISTS: bool>(&'a mut Finder, Source<'a>, Requests<'a>, Upcoming<'a>);

impl<const LISTS: bool> Search for Find<'_, LISTS> {
    #[inline(always)]
    fn run<V: Sieve>(self) {
        let Self(finder, source, requests, mut next) = self;
        let Finder {
            findings,
            finds,
            candidates,
            shortlist,
        } = finder;
        let (reader, changes) = (Reader::<V>::new(source), requests.changes());
        let (findings, mut first) = (&mut findings[..], 0);
        while first < requests.len() {
            let group = Group::new(first, requests, &changes);
            next.fetch_up_to(group.end);
            let cost = candidates.list::<V>(source, requests.cells(first), group.allowance);
            let shares = cost.is_some() && group.distinct >= LEAST_SHARING;
            if shares {
                // SAFETY: they have just been listed.
                unsafe { candidates.narrow::<V, LISTS>(&reader, group.vicinity, shortlist) };
            }
            for index in first..group.end {
                findings[index] = match cost {
                    _ if changes[index] == Change::Nothing => findings[index - 1],
                    Some(spent) if spent <= requests.allowance(index) => {
                        let (start, ball) = (finds.len() as u32, requests.ball(index));
                        let count = if shares {
                            shortlist.sift::<V, LISTS>(ball, finds)
                        } else {
                            // SAFETY: they have been listed, since they have a cost.
                            unsafe { candidates.sift::<V, LISTS>(&reader, ball, finds) }
                        };
                        Finding {
                            spent,
                            start,
                            count: count as u32,
                        }
                    }
                    _ => Finding::REFUSED,
                };
            }
            first = group.end;
        }
    }
}
