//! Textures, surfaces and lists.

use fastrand::Rng;
use glam::Vec3;
use motes_core::{BlendSpace, Image, Mesh, Vertex};
use motes_data::{Chance, Tables, points, surface, texture};
use motes_ir::{Buffer, Buffers, Builder, Data, Evaluator, Expr, Input, Table, Type};

/// Runs `query` on a table of `data`, or on the empty one, `times` times with fresh draws.
fn run<const N: usize>(
    data: Option<(Table, Data)>,
    times: usize,
    query: impl for<'b> Fn(Expr<'b>, Chance<'b>, [Expr<'b>; 2]) -> [Expr<'b>; N],
) -> Vec<[f32; N]> {
    let mut tables = Tables::default();
    // A neighbour on each side shows a read that strays.
    let [before, after] = [(); 2].map(|()| Data::from(vec![[7.0; 3]; 9]));
    tables.acquire(Table::Points, &before).unwrap();
    let at = (data.as_ref()).map_or(0, |(table, data)| tables.acquire(*table, data).unwrap());
    tables.acquire(Table::Points, &after).unwrap();

    let builder = Builder::default();
    let [coin, s, t] = [0, 1, 2].map(|k| builder.input(Type::Float, Input::Column(k)));
    let bits = builder.input(Type::Int, Input::Id);
    let outputs = query(builder.of(at as i32), Chance { bits, coin }, [s, t]);
    let (graph, mut evaluator) = (builder.finish(), Evaluator::default());
    let (mut buffers, mut random) = (Buffers::default(), Rng::with_seed(1));
    buffers[Buffer::Params as usize] = tables.words();
    let once = |_| {
        let (bits, draws) = (random.u32(..), [(); 3].map(|()| random.f32()));
        evaluator.run(&graph, &buffers, |input| match input {
            Input::Column(k) => draws[k].to_bits(),
            _ => bits,
        });
        outputs.map(|output| f32::from_bits(evaluator.word(output.value())))
    };
    (0..times).map(once).collect()
}

fn picture() -> Data {
    let top = [[255, 0, 0, 255], [0, 255, 0, 0], [0, 0, 255, 51]];
    let bottom = [[188, 188, 188, 102], [0; 4], [0, 0, 0, 102]];
    let image = Image::new(3, 2, [top, bottom].concat().concat());
    image.unwrap().into()
}

/// Whether `found` of `total` draws is within four standard deviations of a share.
fn is_likely(found: usize, total: usize, share: f32) -> bool {
    let mean = total as f32 * share;
    (found as f32 - mean).abs() <= 4.0 * (mean * (1.0 - share)).sqrt()
}

#[test]
fn sampling_blends_decoded_texels_and_clamps() {
    let grey = ((188.0 / 255.0 + 0.055) / 1.055f32).powf(2.4);
    let (linear, srgb) = (BlendSpace::Linear, BlendSpace::Srgb);
    for (uv, space, expected) in [
        ([-5.0, f32::NAN], linear, [1.0, 0.0, 0.0, 1.0]),
        ([9.0, 0.25], linear, [0.0, 0.0, 1.0, 0.2]),
        ([1.0 / 3.0, 0.25], linear, [0.5, 0.5, 0.0, 0.5]),
        ([0.0, 1.0], linear, [grey, grey, grey, 0.4]),
        (
            [0.0, 1.0],
            srgb,
            [188.0, 188.0, 188.0, 102.0].map(|x| x / 255.0),
        ),
        ([1.0, 0.375], linear, [0.0, 0.0, 0.75, 0.25]),
    ] {
        let [found] = run(Some((Table::Texels, picture())), 1, |table, _, _| {
            texture::sample(table, uv.map(|x| table.builder().of(x)), space)
        })[..] else {
            unreachable!()
        };
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 1e-6),
            "{uv:?}: {found:?}"
        );
    }
}

/// The uv of the middle of a visible texel.
fn middle<'b>(table: Expr<'b>, index: Expr<'b>) -> [Expr<'b>; 2] {
    texture::point(
        table,
        index,
        [table.builder().of(0.5); 2],
        BlendSpace::Linear,
    )
    .uv
}

#[test]
fn visible_texels_come_in_reading_order_or_by_their_alpha() {
    let [left, right] = [0.5 / 3.0, 2.5 / 3.0];
    let texels = [[left, 0.25], [right, 0.25], [left, 0.75], [right, 0.75]];
    let data = Some((Table::Visible, picture()));
    for index in -1..5 {
        let found = run(data.clone(), 1, |table, _, _| {
            middle(table, table.builder().of(index))
        });
        assert_eq!(found[0], *texels.get(index as usize).unwrap_or(&[0.0; 2]));
    }
    let drawn = run(data, 20_000, |table, chance, _| {
        middle(table, texture::choose(table, chance))
    });
    let counts = texels.map(|texel| drawn.iter().filter(|&&uv| uv == texel).count());
    assert_eq!(counts.iter().sum::<usize>(), drawn.len());
    for (count, share) in counts.into_iter().zip([0.5, 0.1, 0.2, 0.2]) {
        assert!(is_likely(count, drawn.len(), share), "{counts:?}");
    }
}

fn surface_points(data: Option<(Table, Data)>, times: usize) -> Vec<[f32; 8]> {
    run(data, times, |table, chance, within| {
        let point = surface::random_point(table, chance, within);
        let parts = [&point.position[..], &point.normal, &point.uv].concat();
        parts.try_into().unwrap()
    })
}

#[test]
fn points_are_uniform_by_area_with_their_normals_and_uvs() {
    // A triangle at each whole z, with legs of z. The last has normals of its own.
    let vertices = (0..12).map(|index| {
        let (z, uv) = (
            (index / 3) as f32,
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]][index % 3],
        );
        let normal = [if z == 3.0 { 5.0 } else { 0.0 }, 0.0, 0.0];
        let position = [uv[0] * z, uv[1] * z, z];
        Vertex {
            position,
            normal,
            uv,
        }
    });
    let mesh = Mesh::new(vertices, (0..4).map(|t| [3 * t, 3 * t + 1, 3 * t + 2])).unwrap();
    let drawn = surface_points(Some((Table::Surface, mesh.into())), 20_000);
    for &[x, y, z, nx, ny, nz, u, v] in &drawn {
        assert!(u >= 0.0 && v >= 0.0 && u + v <= 1.0 && [x, y] == [u * z, v * z]);
        assert_eq!(
            Vec3::new(nx, ny, nz),
            if z == 3.0 { Vec3::X } else { Vec3::Z }
        );
    }
    for z in [0.0, 1.0, 2.0, 3.0] {
        let count = drawn.iter().filter(|point| point[2] == z).count();
        assert!(is_likely(count, drawn.len(), z * z / 14.0), "{z}: {count}");
    }
    for corner in [|u, v| u + v < 0.5, |u, _| u > 0.5, |_, v| v > 0.5] {
        let count = drawn.iter().filter(|p| corner(p[6], p[7])).count();
        assert!(is_likely(count, drawn.len(), 0.25));
    }
}

#[test]
fn a_list_is_zero_out_of_range() {
    let list = vec![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    for index in [i32::MIN, -1, 0, 1, 2, 0x5555_5556] {
        let found = run(Some((Table::Points, (&list).into())), 1, |table, _, _| {
            points::item(table, table.builder().of(index))
        });
        assert_eq!(found[0], *list.get(index as usize).unwrap_or(&[0.0; 3]));
    }
}

#[test]
fn the_empty_table_has_no_points_and_is_white() {
    assert_eq!(surface_points(None, 20), [[0.0; 8]; 20]);
    let colors = run(None, 20, |table, _, uv| {
        texture::sample(table, uv, BlendSpace::Linear)
    });
    assert_eq!(colors, [[1.0; 4]; 20]);
    let texels = run(None, 20, |table, chance, _| {
        middle(table, texture::choose(table, chance))
    });
    assert_eq!(texels, [[0.0; 2]; 20]);
}
