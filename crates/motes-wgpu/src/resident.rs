//! Batches whose particles are on the device.

use motes_core::Style;
use motes_gpu::{Depot, Gpu, Kind, Order, Part, Resident};
use motes_render::shared::{View, require};

use crate::bands::{Bands, Request};
use crate::context::Context;
use crate::draw_list::Draw;
use crate::error::Result;
use crate::stream::Call;

/// A batch on the device, whose draw has no calls yet.
pub(crate) struct Waiting<'a> {
    /// The index of that draw.
    pub draw: usize,
    pub resident: Resident<'a>,
    pub style: &'a Style,
}

/// One list's copies of such batches.
#[derive(Default)]
pub(crate) struct Residents {
    /// That of the last batch, which need not be checked again.
    checked: Option<Gpu>,
    depot: Depot,
    bands: Bands,
}

impl Residents {
    /// Has the device gather the records of each batch, and gives its draw the calls for them.
    pub fn fill(
        &mut self,
        context: &Context,
        view: &View,
        waiting: &[Waiting],
        draws: &mut [Draw],
    ) -> Result<()> {
        if waiting.is_empty() {
            return Ok(());
        }
        for gpu in waiting.iter().map(|batch| batch.resident.gpu()) {
            let is_checked = |own: &Gpu| std::ptr::eq(own.device(), gpu.device());
            let is_here = self.checked.as_ref().is_some_and(is_checked) || context.is(gpu.device());
            require(
                is_here,
                "particles",
                "on the renderer's device, or read back from their own",
            )?;
            self.checked = Some(gpu.clone());
        }
        let orders = waiting.iter().map(|batch| Order {
            resident: batch.resident,
            vertices: draws[batch.draw].vertices(),
        });
        let filled = self.depot.fill(&Vec::from_iter(orders))?;
        let (mut requests, mut strip_draws) = (Vec::new(), Vec::new());
        for (batch, parts) in waiting.iter().zip(&filled) {
            let Kind::Strips(joining) = batch.resident.kind() else {
                let draw = &mut draws[batch.draw];
                let stride = draw.records.stride() as u64;
                let parts = parts.iter().filter(|part| part.bound > 0);
                draw.calls = parts.map(|part| instanced_call(part, stride)).collect();
                continue;
            };
            strip_draws.push(batch.draw);
            requests.push(Request {
                parts,
                style: batch.style,
                joining,
                shape_words: batch.resident.shape_words(),
                record_words: batch.resident.record_words(),
            });
        }
        if requests.is_empty() {
            return Ok(());
        }
        context.submit(|encoder| {
            let (gpu, height) = ((&context.device, &context.queue), view.size.y as u32);
            let made = (self.bands).stitch(gpu, encoder, &view.camera, height, &requests)?;
            for (draw, bands) in strip_draws.into_iter().zip(made) {
                draws[draw].calls = bands.into_iter().map(Call::Band).collect();
            }
            Ok(())
        })
    }
}

fn instanced_call(part: &Part, stride: u64) -> Call {
    Call::Indirect {
        records: part.records.clone(),
        bytes: part.offset..part.offset + u64::from(part.bound) * stride,
        arguments: part.arguments.clone(),
        arguments_offset: part.arguments_offset,
    }
}
