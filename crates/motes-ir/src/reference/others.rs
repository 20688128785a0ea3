//! What the reference pool's particles see of each other, by brute force.

use crate::{Answer, Entrant, FALSE, Input, Region, Request, TRUE};

/// An instance's particles as a kernel finds them.
#[derive(Default)]
pub struct Others {
    /// [`Buffer::Others`](crate::Buffer::Others).
    pub words: Vec<u32>,
    pub counts: Vec<usize>,
    surveys: Vec<usize>,
    grids: Vec<Sorted>,
}

struct Sorted {
    roll: usize,
    bounds: Region,
    /// Each with its index.
    kept: Vec<(u32, Entrant)>,
}

impl Others {
    pub fn add_survey(&mut self, words: &[u32]) {
        self.surveys.push(self.words.len());
        self.words.extend(words);
    }

    pub fn add_grid(&mut self, entrants: &[Entrant], cap: usize) {
        let mut fell: Vec<_> = (0..).zip(entrants.iter().copied()).collect();
        fell.retain(|(_, entrant)| entrant.linear >= 0);
        fell.sort_by_key(
            |&(
                _,
                Entrant {
                    cell: [x, y, z], ..
                },
            )| [z, y, x],
        );
        let cells = fell.chunk_by(|a, b| a.1.cell == b.1.cell);
        let kept: Vec<_> = cells
            .flat_map(|cell| cell.iter().take(cap))
            .copied()
            .collect();

        let mut roll = [i32::MAX as u32, 0, FALSE].map(|blank| vec![blank; entrants.len()]);
        for (place, &(index, entrant)) in fell.iter().enumerate() {
            (roll[0][place], roll[1][place]) = (entrant.linear as u32, index);
        }
        (kept.iter()).for_each(|&(index, _)| roll[2][index as usize] = TRUE);
        self.grids.push(Sorted {
            roll: self.words.len(),
            bounds: (fell.iter()).fold(Region::EMPTY, |all, (_, entrant)| all.with(entrant.cell)),
            kept,
        });
        self.words.extend(roll.concat());
    }

    pub fn word(&self, input: Input) -> u32 {
        (match input {
            Input::Count(emitter) => self.counts[emitter],
            Input::Survey(survey) => self.surveys[survey],
            Input::Roll(grid) => self.grids[grid].roll,
            _ => unreachable!("{input:?} is not of other particles"),
        }) as u32
    }

    pub fn answer(&self, grid: usize, request: Request) -> Answer {
        let Sorted { bounds, kept, .. } = &self.grids[grid];
        let cells = request.cells.within(*bounds);
        let mut candidates = kept.clone();
        let mut rows = cells.rows();
        if rows > kept.len() as u64 {
            rows = 0;
        } else {
            candidates.retain(|(_, entrant)| cells.with(entrant.cell) == cells);
        }
        let spent = request.spends(rows + candidates.len() as u64);
        candidates
            .retain(|(_, entrant)| spent != Request::REFUSED && request.reaches(entrant.position));
        Answer {
            spent,
            found: candidates.iter().map(|&(index, _)| index).collect(),
        }
    }
}
