//! What the renderer asks of a device.

use motes::World;
use motes_wgpu::{Offscreen, Renderer};
use wgpu::{Backends, Limits};

use crate::example::screen::texture;
use crate::picture::{AGREEMENT, keep, similarity};
use crate::settings::{SPRITES, TRIANGLES, effect, stage};
use crate::stage::{Stage, quilt};

struct Device {
    instance: wgpu::Instance,
    device: wgpu::Device,
    offscreen: Offscreen,
}

/// A device of its own, if one of the `backends` has an adapter.
fn open(backends: Backends, required_limits: Limits) -> Option<Device> {
    let mut wanted = wgpu::InstanceDescriptor::new_without_display_handle();
    wanted.backends = backends;
    let instance = wgpu::Instance::new(wanted);
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).ok()?;
    let wanted = wgpu::DeviceDescriptor {
        required_limits,
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
    let mut renderer = Renderer::new(&device, &queue).unwrap();
    renderer.add_texture("quilt.png", &quilt());
    Some(Device {
        instance,
        device,
        offscreen: Offscreen::new(renderer).unwrap(),
    })
}

/// On OpenGL, if the system has it.
#[test]
fn webgl2s_limits_are_enough_for_all_that_the_cpu_simulates() {
    let open = |backends| open(backends, Limits::downlevel_webgl2_defaults());
    let mut small = open(Backends::GL)
        .or_else(|| open(Backends::all()))
        .unwrap();
    println!("on {}", small.device.adapter_info().backend);
    // On OpenGL, a frame in which particles fade into meshes has one sample in a pixel.
    let cases = SPRITES
        .iter()
        .chain(TRIANGLES)
        .filter(|(name, ..)| *name != "soft");
    for (name, drawing, _) in cases {
        let mut stage = stage(World::new(), drawing);
        let (drawn, blank) = (stage.drawn_by(&mut small.offscreen), stage.blank());
        assert_eq!(stage.fault(&format!("{name}-webgl2"), &drawn, &blank), None);
    }
    let [mut soft, mut hard] = [3, 0].map(|soft| {
        let wall = "mesh(where: id == 0) { position = vec3(0, 0, -4); size = 8; orientation = axis_angle(UP, 0) }";
        stage(World::new(), &format!("{wall}; draw sprite(QUILT, soft: {soft}) {{ size *= 3 }}"))
    });
    let [drawn, other] = [&mut soft, &mut hard].map(|stage| stage.drawn_by(&mut small.offscreen));
    assert_eq!(soft.fault("soft-webgl2", &drawn, &other), None);

    let materials = "attr burn = 0.4; attr glow = vec4(2); attr pattern = 0.0; attr haze = 0.1
        draw sprite(texture: smoke, material: lit_smoke) { size *= 2 }
        draw mesh(blend: alpha, material: dissolve, send: [burn, glow, pattern])
        draw ribbon(material: heat_haze, send: [haze, age])";
    let mut stage = Stage::new(&effect("", materials));
    let (drawn, wanted) = (stage.drawn_by(&mut small.offscreen), stage.wgpu());
    let path = keep("materials-webgl2", &[&wanted, &drawn]);
    assert!(
        similarity(&wanted, &drawn, &stage.blank()) >= AGREEMENT,
        "see {}",
        path.display()
    );
}

#[test]
fn a_batch_that_no_buffer_can_hold_is_drawn_from_several() {
    let limits = Limits {
        max_buffer_size: 1 << 20,
        ..Limits::downlevel_webgl2_defaults()
    };
    let mut small = open(Backends::all(), limits).unwrap();
    let mut stage = Stage::new(
        "emitter e {
            spawn burst(40000) { position = vec3(nth / 10000.0 - 2, random(-1, 1), 0); size = 0.02 }
            draw sprite(blend: add) { color = vec4(id / 40000.0, 0.5, 0.2, 1) }
            draw ribbon(where: id % 8 == 0, group: id / 80) { position.y += 1; size = 0.01 }
        }",
    );
    assert!(stage.drawn_by(&mut small.offscreen) == stage.wgpu());
}

/// wgpu numbers each kind of object, and never gives a number twice. So the next of each kind tells
/// how many there have been.
#[test]
fn a_steady_frame_makes_no_objects() {
    let drawings = "attr haze = 0.1
        draw mesh; draw sprite(QUILT, soft: 1); draw ribbon; draw point(material: heat_haze, send: [haze, age])";
    let next_objects = |sizes: &[u32]| {
        let Device {
            instance,
            device,
            mut offscreen,
        } = open(Backends::all(), Limits::default())?;
        let mut stage = Stage::new(&effect("", drawings));
        for &side in sizes {
            stage.world.update(0.01).unwrap();
            let (camera, settings) = (stage.camera, motes_render::Settings::new(side, side));
            offscreen
                .render(stage.batches(), &camera, &settings)
                .unwrap();
        }
        let hub = instance.generate_report()?.hub;
        let kept =
            [hub.render_pipelines, hub.shader_modules, hub.samplers].map(|kind| kind.num_allocated);
        let texture = texture(&device, [1; 2], wgpu::TextureFormat::R8Unorm, 1);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[],
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &[],
        });
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage: wgpu::BufferUsages::VERTEX,
            mapped_at_creation: false,
        });
        Some((
            kept,
            texture.create_view(&Default::default()),
            texture,
            group,
            buffer,
        ))
    };
    let first = next_objects(&[32]);
    assert!(next_objects(&[32; 5]) == first);
    assert!(next_objects(&[32, 33, 32]) != first);
}
