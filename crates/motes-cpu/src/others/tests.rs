//! Which tables are made, and how often. What is in them is tested through the library.

use std::sync::Arc;

use motes_core::OneThread;
use motes_ir::{Budget, Context, Firing, Pool, Rows};
use motes_simd::Simd;

use crate::CpuPool;

/// How often each survey of `source` is made in 5 steps, and how often its grid is. Its first emitter
/// has 3 particles, which are born at the end of the first.
fn makings(source: &str) -> (Vec<u64>, u64) {
    let options = motes_compile::Options {
        assets: None,
        keep: &[],
        images: &[],
        decodes_textures: false,
        interpolates: false,
        load: |_, _, _| Err(String::new()),
    };
    let program = Arc::new(motes_compile::compile("", source, options).program.unwrap());
    let (mut pool, mut rows) = (
        CpuPool::new(program.clone(), Simd::best(), false),
        Rows::new(program.first_row.len()),
    );
    rows.set(0, &program.first_row);
    pool.reset(0);
    let context = Context {
        slots: &[0],
        data: Default::default(),
        revisions: Default::default(),
        repetition: 0,
        budget: Budget {
            pool_particles: 9,
            instance_particles: 9,
            particle_turns: 99,
            block_turns: 999,
        },
        jobs: &OneThread,
    };
    let firing = Firing {
        count: 3,
        ..bytemuck::Zeroable::zeroed()
    };
    pool.fire(0, 0, bytemuck::cast_slice(&[firing]), 0);
    for _ in 0..5 {
        pool.run_rows(program.prepare_step, &mut rows, &context);
        (program.plan.iter()).for_each(|&pass| pool.run_pass(pass, &rows, &context));
    }
    let others = &pool.lookout.others[0];
    let surveys = others.surveys.iter().map(|table| table.stamp.version);
    (surveys.collect(), others.grids[0].0.stamp.version)
}

#[test]
fn only_what_is_read_of_others_is_copied_and_only_what_is_written_is_copied_again() {
    let effect = |moves: &str| {
        format!(
            "grid g of p {{ cell_size: 1 }}
            emitter p {{
                spawn burst(3) {{ position = in_sphere(); mass = random(); heat = random(); frame = random() }}
                repeat 2 {{ stage s {{
                    for other in g.within(position, 9) {{ heat += other.mass * other.heat; frame += 1 }}
                    {moves}
                }} }}
                draw sprite {{ size = heat }}
            }}"
        )
    };
    assert_eq!(makings(&effect("")), (vec![1, 10], 1));
    assert_eq!(makings(&effect("position.x += heat")), (vec![1, 10], 10));
}
