//! Runs a kernel on a device and on the evaluator, with the hooks of `hooks.wgsl`.

use motes_ir::{Answer, Evaluator, Input, Kernel, Request};
use wgpu::util::DeviceExt;

/// A lane's columns.
pub type Inputs = [u32; 8];

/// Its stores, the words of two emits, whether it is removed, and a bit for an overrun and each emit.
pub type Outputs = [u32; 16];
const FIRST_EMITTED: usize = 8;
const FIRST_FLAG: usize = 14;

pub fn shader(kernel: &Kernel) -> String {
    let function = motes_wgsl::function("kernel", kernel, |input| input);
    [
        motes_wgsl::OPERATIONS,
        include_str!("hooks.wgsl"),
        &function,
    ]
    .concat()
}

/// Holds it to plain WGSL, with no extension.
pub fn validate(kernel: &Kernel) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let text = shader(kernel);
    let module = naga::front::wgsl::parse_str(&text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    // WGSL itself has `pack2x16float`, which naga counts as a capability.
    let mut validator = Validator::new(
        ValidationFlags::all(),
        Capabilities::SHADER_FLOAT16_IN_FLOAT32,
    );
    if let Err(error) = validator.validate(&module) {
        panic!("{}", error.emit_to_string(&text));
    }
}

pub fn evaluate(kernel: &Kernel, columns: &Inputs) -> Outputs {
    let input = |input| {
        (match input {
            Input::Column(column) => return columns[column],
            Input::Uniform(word) => 100 + word,
            Input::Field(word) => 200 + word,
            Input::Count(emitter) => 300 + emitter,
            Input::Survey(survey) => 400 + survey,
            Input::Roll(grid) => 500 + grid,
            Input::Ancestor { emitter, column } => 600 + 10 * emitter + column,
            Input::Copy => 1,
            Input::Id => 2,
            Input::Nth => 3,
            Input::Index => 4,
            Input::Repetition => 5,
            Input::TurnLimit => 6,
            Input::Symbol(_) => unreachable!(),
        }) as u32
    };
    let ask = |grid, request: Request| Answer {
        spent: request.allowance.wrapping_add(grid as i32),
        found: (1..=request.cells.low[0] as u32 & 3)
            .map(|k| request.reach.to_bits().wrapping_add(k))
            .collect(),
    };
    let data: [&[u32]; _] = [&[1, 2, 3], &[11, 12, 13], &[21, 22, 23], &[31, 32, 33]];
    let mut evaluator = Evaluator::default();
    evaluator.run_among(&kernel.graph, &data, input, &ask);

    let mut outputs = Outputs::default();
    (kernel.stores.iter()).for_each(|store| outputs[store.word] = evaluator.word(store.value));
    outputs[FIRST_FLAG] = evaluator.holds(kernel.removes).into();
    outputs[FIRST_FLAG + 1] = evaluator.holds(kernel.overrun).into();
    let mut first = FIRST_EMITTED;
    for (index, emit) in kernel.emits.iter().enumerate() {
        if evaluator.holds(emit.when) {
            outputs[FIRST_FLAG + 1] |= 2 << index;
            (outputs[first..].iter_mut().zip(&emit.record))
                .for_each(|(word, &value)| *word = evaluator.word(value));
        }
        first += emit.record.len();
    }
    outputs
}

#[derive(Clone)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    /// Any adapter, with WebGPU's default limits.
    pub fn find() -> Option<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Default::default())).ok()?;
        Some(Self { device, queue })
    }

    pub fn run(&self, kernel: &Kernel, lanes: &[Inputs]) -> Vec<Outputs> {
        use wgpu::BufferUsages as Usage;
        let device = &self.device;
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(shader(kernel).into()),
        });
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents,
                usage,
            })
        };
        let blank = vec![0; lanes.len() * size_of::<Outputs>()];
        let inputs = buffer(bytemuck::cast_slice(lanes), Usage::STORAGE);
        let outputs = buffer(&blank, Usage::STORAGE | Usage::COPY_SRC);
        let readable = buffer(&blank, Usage::MAP_READ | Usage::COPY_DST);
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[(0, &inputs), (1, &outputs)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });

        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(lanes.len().div_ceil(64) as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&outputs, 0, &readable, 0, None);
        self.queue.submit([encoder.finish()]);
        readable.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        bytemuck::pod_collect_to_vec(&readable.get_mapped_range(..).unwrap())
    }
}
