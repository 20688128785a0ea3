//! Hands what a pool has drawn to a renderer, on the device.

mod read_back;
mod resident;
mod source;

use std::ptr;

pub use resident::{Kind, Resident};
pub use source::Source;

use crate::{Gpu, GpuError, Result};
use source::Delivery;

/// The words of an indexed indirect draw.
const ARGUMENT_WORDS: u32 = 5;

/// Asks for the records of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Order<'a> {
    /// The batch.
    pub resident: Resident<'a>,
    /// The vertices, or indices, that draw one record.
    pub vertices: u32,
}

/// Some of a batch's records, in the order to draw them. They fit in one storage binding.
#[derive(Clone, Debug)]
pub struct Part {
    /// A vertex and storage buffer.
    pub records: wgpu::Buffer,
    /// The byte where they start.
    pub offset: u64,
    /// How many there are at most. The buffer has room for that many.
    pub bound: u32,
    /// An indirect and storage buffer.
    pub arguments: wgpu::Buffer,
    /// The byte where it has the order's `vertices`, how many records there are, and three zeros:
    /// the arguments of an indirect draw, indexed or not.
    pub arguments_offset: u64,
}

/// The buffers that a renderer draws from. It keeps them from frame to frame.
#[derive(Debug, Default)]
pub struct Depot {
    /// Each holds the records of some parts.
    shelves: Vec<Option<Shelf>>,
    arguments: Option<Shelf>,
}

/// A buffer, and the group that binds it for writing.
#[derive(Debug)]
struct Shelf {
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl Shelf {
    /// `kept`, or one that takes its place to have room for `words`.
    fn with_room<'a>(
        kept: &'a mut Option<Self>,
        gpu: &Gpu,
        words: u32,
        usage: wgpu::BufferUsages,
    ) -> Result<&'a Self> {
        if let Some(shelf) = kept
            .take()
            .filter(|shelf| shelf.buffer.size() >= 4 * u64::from(words))
        {
            return Ok(kept.insert(shelf));
        }
        let ample = (words + words / 2).clamp(1, gpu.layouts().bank_words());
        let shelf = gpu.guard(|| {
            let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
                label: Some("motes depot"),
                size: 4 * u64::from(ample),
                usage: usage | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            let group = gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("motes depot"),
                layout: &gpu.layouts().outside,
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: buffer.as_entire_binding(),
                }],
            });
            Self { buffer, group }
        })?;
        Ok(kept.insert(shelf))
    }
}

impl Depot {
    /// Has the device copy the records of each order into its buffers, and gives each one's parts.
    /// That work is submitted before it returns. The parts hold until its next call.
    ///
    /// # Errors
    /// If the device fails, or the orders are not all on one.
    pub fn fill(&mut self, orders: &[Order]) -> Result<Vec<Vec<Part>>> {
        let Some(gpu) = orders.first().map(|order| order.resident.gpu()) else {
            return Ok(Vec::new());
        };
        if (orders.iter()).any(|order| order.resident.gpu().device() != gpu.device()) {
            return Err(GpuError::Unsupported(
                "the batches are on different devices".into(),
            ));
        }
        let (mut deliveries, used) = plan(orders, gpu.layouts().bank_words());
        let words = deliveries.len() as u32 * ARGUMENT_WORDS;
        let arguments = Shelf::with_room(
            &mut self.arguments,
            gpu,
            words,
            wgpu::BufferUsages::INDIRECT,
        )?;
        self.shelves.resize_with(used.len(), || None);
        let shelves = (self.shelves.iter_mut().zip(used))
            .map(|(kept, words)| Shelf::with_room(kept, gpu, words, wgpu::BufferUsages::VERTEX));
        let shelves: Vec<_> = shelves.collect::<Result<_>>()?;

        let mut parts = vec![Vec::new(); orders.len()];
        for delivery in &deliveries {
            parts[delivery.order].push(Part {
                records: shelves[delivery.shelf].buffer.clone(),
                offset: 4 * u64::from(delivery.first_word),
                bound: delivery.room,
                arguments: arguments.buffer.clone(),
                arguments_offset: 4 * u64::from(delivery.first_argument),
            });
        }
        let source = |delivery: &Delivery| orders[delivery.order].resident.source;
        deliveries.sort_by_key(|delivery| ptr::from_ref(source(delivery)));
        let mut runs = deliveries.chunk_by(|a, b| ptr::eq(source(a), source(b)));
        for run in runs.clone() {
            source(&run[0]).deliver(orders, run, &shelves, arguments)?;
        }
        // The drawings of one pool go in one submission.
        runs.try_for_each(|run| source(&run[0]).submit())?;
        Ok(parts)
    }
}

/// Lays the orders' records end to end on shelves of `shelf_words`. Also gives the words used of each.
fn plan(orders: &[Order], shelf_words: u32) -> (Vec<Delivery>, Vec<u32>) {
    let (mut deliveries, mut used) = (Vec::new(), vec![0]);
    for (order, Order { resident, .. }) in orders.iter().enumerate() {
        let (bound, words) = (
            resident.source.bound(resident.instances()),
            resident.record_words() as u32,
        );
        let mut skipped = 0;
        while skipped < bound {
            // A batch is cut only if no shelf can hold it.
            let room = (bound - skipped).min(shelf_words / words);
            if room * words > shelf_words - used[used.len() - 1] {
                used.push(0);
            }
            let shelf = used.len() - 1;
            deliveries.push(Delivery {
                order,
                skipped,
                room,
                shelf,
                first_word: used[shelf],
                first_argument: deliveries.len() as u32 * ARGUMENT_WORDS,
            });
            used[shelf] += room * words;
            skipped += room;
        }
    }
    (deliveries, used)
}
