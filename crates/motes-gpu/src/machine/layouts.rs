//! The bindings that every shader has, and the WGSL that reaches the heap through them.

use std::fmt::Write;

/// With the tasks and a renderer's buffer, this many make WebGPU's 8 storage buffers.
pub const MOST_BANKS: usize = 6;

const FIRST_BANK: u32 = 1;

pub struct Layouts {
    /// For each number of banks, from 1: the task, and the banks.
    heaps: Vec<wgpu::BindGroupLayout>,
    /// One buffer of a renderer's.
    pub outside: wgpu::BindGroupLayout,
    /// The words that a task's place is a multiple of.
    pub task_alignment: usize,
    /// The log of [`bank_words`](Self::bank_words).
    bank_shift: u32,
}

impl Layouts {
    /// `None` if the device has too few storage buffers.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let limits = device.limits();
        let spare = (limits.max_storage_buffers_per_shader_stage as usize).saturating_sub(2);
        let bytes = (limits.max_storage_buffer_binding_size).min(limits.max_buffer_size);
        let bank_shift = (bytes / 4).checked_ilog2().filter(|_| spare > 0)?.min(29);

        let storage = |binding, is_task| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: is_task },
                has_dynamic_offset: is_task,
                min_binding_size: None,
            },
            count: None,
        };
        let layout = |entries: &[_]| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: Some("motes"),
                entries,
            })
        };
        let mut entries = vec![storage(0, true)];
        let heaps = (FIRST_BANK..).take(spare.min(MOST_BANKS)).map(|binding| {
            entries.push(storage(binding, false));
            layout(&entries)
        });
        Some(Self {
            heaps: heaps.collect(),
            outside: layout(&[storage(0, false)]),
            task_alignment: limits.min_storage_buffer_offset_alignment as usize / 4,
            bank_shift,
        })
    }

    pub fn most_banks(&self) -> usize {
        self.heaps.len()
    }

    /// The words of a whole bank, which are as many as one binding is sure to hold.
    pub fn bank_words(&self) -> u32 {
        1 << self.bank_shift
    }

    pub fn heap(&self, banks: usize) -> &wgpu::BindGroupLayout {
        &self.heaps[banks - 1]
    }

    /// Declares the banks, with `load` and `save`; and if they are atomic, ways to change a word.
    pub fn heap_source(&self, banks: usize, is_atomic: bool) -> String {
        let word = if is_atomic { "atomic<u32>" } else { "u32" };
        let mut text = String::new();
        for (bank, binding) in (0..banks).zip(FIRST_BANK..) {
            let place = format!("@group(0) @binding({binding})");
            _ = writeln!(
                text,
                "{place} var<storage, read_write> bank{bank}: array<{word}>;"
            );
        }
        let mut function = |heading: &str, access: &dyn Fn(&str) -> String| {
            _ = writeln!(text, "fn {heading} {{");
            if banks == 1 {
                _ = writeln!(text, "    {}\n}}", access("bank0[address]"));
                return;
            }
            _ = writeln!(text, "    let index = address % {}u;", self.bank_words());
            _ = writeln!(text, "    switch address >> {}u {{", self.bank_shift);
            for bank in 0..banks {
                let default = if bank == 0 { ", default" } else { "" };
                let statement = access(&format!("bank{bank}[index]"));
                _ = writeln!(text, "        case {bank}u{default}: {{ {statement} }}");
            }
            _ = writeln!(text, "    }}\n}}");
        };
        let load = "load(address: u32) -> u32";
        let change = |name| format!("{name}(address: u32, value: u32)");
        if !is_atomic {
            function(load, &|word| format!("return {word};"));
            function(&change("save"), &|word| format!("{word} = value;"));
            return text;
        }
        function(load, &|word| format!("return atomicLoad(&{word});"));
        for (name, operation) in [
            ("save", "atomicStore"),
            ("add_to", "atomicAdd"),
            ("set_bits", "atomicOr"),
            ("lift_to", "atomicMax"),
        ] {
            function(&change(name), &|word| {
                format!("{operation}(&{word}, value);")
            });
        }
        text
    }
}
