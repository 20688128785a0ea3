//! Draws pages as an update finishes with them.

use std::sync::Mutex;
use std::thread;

use motes_ir::{Buffers, Input, Layout};

use crate::draw::{complete, streams};
use crate::page::Page;
use crate::records::Stream;
use crate::sheet::{Room, Sheet};
use crate::vm::{Code, Machine, Processor, Reach};

/// A turn that never comes, since a thread has panicked.
const ABANDONED: usize = usize::MAX;

/// A sheet that the parts of an update draw on. Where a part's sprites go depends on how many
/// particles survive before it, so the parts take their room in turn.
pub struct Easel<'a> {
    code: &'a Code,
    layout: Layout,
    row: &'a [u32],
    streams: bool,
    /// Whose turn it is, and the room that is left.
    rest: Mutex<(usize, Room<'a>)>,
}

impl<'a> Easel<'a> {
    /// For at most `lanes` particles of the instance that has `row`.
    pub fn new(
        sheet: &'a mut Sheet,
        code: &'a Code,
        layout: Layout,
        row: &'a [u32],
        lanes: usize,
    ) -> Self {
        Self {
            code,
            layout,
            row,
            streams: streams(lanes, code, sheet),
            rest: Mutex::new((0, sheet.blank(lanes))),
        }
    }

    /// The means to draw a part. Each part must be begun before the next, and must claim its room.
    pub fn brush<'b>(&'b self, part: usize, machine: &'b mut Machine) -> Brush<'b, 'a> {
        let mut processor = machine.load(self.code, Buffers::default());
        processor.set_shared_for(0, |input| match input {
            Input::Uniform(word) => self.row[word],
            _ => unreachable!("what is drawn ahead is not given {input:?}"),
        });
        Brush {
            easel: self,
            part,
            processor,
            room: Room::default(),
            stream: self.streams.then(Stream::default),
        }
    }
}

pub struct Brush<'b, 'a> {
    easel: &'b Easel<'a>,
    part: usize,
    processor: Processor<'b>,
    room: Room<'a>,
    stream: Option<Stream>,
}

impl Brush<'_, '_> {
    /// Takes the room for `count` sprites, once the parts before have theirs. Those began earlier and
    /// are as long, so there is seldom a wait.
    pub fn claim(&mut self, count: usize) {
        loop {
            let mut rest = self
                .easel
                .rest
                .lock()
                .expect("no thread panics in its turn");
            assert_ne!(rest.0, ABANDONED, "another thread has panicked");
            if rest.0 == self.part {
                rest.0 += 1;
                self.room = rest.1.split_off(count);
                return;
            }
            drop(rest);
            thread::yield_now();
        }
    }

    /// Draws a page, and meanwhile fetches the `next` one for its update.
    #[inline]
    pub fn draw(&mut self, page: &Page, next: Option<&Page>) {
        if page.len() == 0 {
            return;
        }
        if let Some(next) = next {
            self.processor.expect(next, Reach::All);
        }
        let results = (self.processor).draw(page, self.room.sprites(), self.stream.as_ref());
        let room = self.room.split_off(page.len());
        complete(&results, self.easel.code, self.easel.layout, room);
    }
}

impl Drop for Brush<'_, '_> {
    fn drop(&mut self) {
        if thread::panicking()
            && let Ok(mut rest) = self.easel.rest.lock()
        {
            rest.0 = ABANDONED;
        }
    }
}
