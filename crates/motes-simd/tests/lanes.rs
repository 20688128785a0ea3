//! Every method, at every level that this CPU has, against plain Rust.

#![allow(unsafe_code)]

use std::cell::Cell;

use half::f16;
use motes_simd::{Lanes, MAX_WIDTH, Routine, Simd, Task, prefetch, stream_fence};

/// Defines a test whose body runs with `V` as each level's lanes.
macro_rules! at_each_level {
    ($name:ident, $body:block) => {
        #[test]
        fn $name() {
            struct Check;
            impl Task for Check {
                type Output = ();
                fn run<V: Lanes>(self) $body
            }
            for simd in Simd::available() {
                println!("at {}", simd.name());
                simd.run(Check);
            }
        }
    };
}

/// Each pair of edge values, then seeded random pairs.
fn pairs() -> (Vec<u32>, Vec<u32>) {
    let floats = [
        0.0,
        0.49999997,
        0.5,
        1.0,
        1.5,
        2.5,
        65504.0,
        65520.0,
        8388607.5,
        8388609.0,
        2147483520.0,
        2147483648.0,
        4294967296.0,
        f32::MIN_POSITIVE,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ];
    let words = [
        1,
        16,
        31,
        32,
        33,
        255,
        256,
        0x0100_0001,
        0x7f80_0001,
        0x7fff_ffff,
    ];
    let edges = floats.map(f32::to_bits).into_iter().chain(words);
    let edges: Vec<u32> = edges.flat_map(|word| [word, word ^ 1 << 31]).collect();
    let crossed = edges
        .iter()
        .flat_map(|&a| edges.iter().map(move |&b| (a, b)));
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = || match rng.bool() {
        true => rng.u32(..),
        false => (rng.i32(-4000..4000) as f32 / 8.0).to_bits(),
    };
    let random = std::iter::repeat_with(|| (word(), word()));
    crossed.chain(random).take(16384).unzip()
}

fn lanes<V: Lanes>(vector: V) -> Vec<u32> {
    let mut words = vec![0; V::WIDTH];
    vector.write(&mut words);
    words
}

/// Checks `operation` on all the pairs, with `accepts(a, b, result)`.
fn check<V: Lanes>(name: &str, operation: fn(V, V) -> V, accepts: &dyn Fn(u32, u32, u32) -> bool) {
    let (left, right) = pairs();
    for (a, b) in left.chunks(V::WIDTH).zip(right.chunks(V::WIDTH)) {
        let results = lanes(operation(V::read(a), V::read(b)));
        for ((&a, &b), result) in a.iter().zip(b).zip(results) {
            assert!(
                accepts(a, b, result),
                "{name}({a:#x}, {b:#x}) gave {result:#x}"
            );
        }
    }
}

fn as_floats<V: Lanes>(name: &str, operation: fn(V, V) -> V, plain: fn(f32, f32) -> f32) {
    check(name, operation, &|a, b, result| {
        let expected = plain(f32::from_bits(a), f32::from_bits(b));
        result == expected.to_bits() || expected.is_nan() && f32::from_bits(result).is_nan()
    });
}

fn floats_to_ints<V: Lanes>(name: &str, operation: fn(V, V) -> V, plain: fn(f32, f32) -> i32) {
    check(name, operation, &|a, b, result| {
        result as i32 == plain(f32::from_bits(a), f32::from_bits(b))
    });
}

fn as_ints<V: Lanes>(name: &str, operation: fn(V, V) -> V, plain: impl Fn(i32, i32) -> i32) {
    check(name, operation, &|a, b, result| {
        result as i32 == plain(a as i32, b as i32)
    });
}

fn mask(set: bool) -> i32 {
    -i32::from(set)
}

fn half_bits(value: f32) -> u32 {
    let clamped = if value > 0.0 { value.min(65504.0) } else { 0.0 };
    f16::from_f32(clamped).to_bits().into()
}

at_each_level!(float_arithmetic, {
    as_floats("fadd", V::fadd, |a, b| a + b);
    as_floats("fsub", V::fsub, |a, b| a - b);
    as_floats("fmul", V::fmul, |a, b| a * b);
    as_floats("fdiv", V::fdiv, |a, b| a / b);
    as_floats("fmin", V::fmin, |a, b| if a < b { a } else { b });
    as_floats("fmax", V::fmax, |a, b| if a > b { a } else { b });
    as_floats::<V>("fsqrt", |a, _| a.fsqrt(), |a, _| a.sqrt());
    as_floats::<V>("unfused", |a, b| a.fmul(b).fadd(a), |a, b| a * b + a);
});

at_each_level!(rounding_and_conversion, {
    as_floats::<V>("floor", |a, _| a.floor(), |a, _| a.floor());
    as_floats::<V>("ceil", |a, _| a.ceil(), |a, _| a.ceil());
    as_floats::<V>("trunc", |a, _| a.trunc(), |a, _| a.trunc());
    as_floats::<V>("round", |a, _| a.round(), |a, _| a.round_ties_even());
    floats_to_ints::<V>("to_int", |a, _| a.to_int(), |a, _| a as i32);
    as_ints::<V>(
        "to_float",
        |a, _| a.to_float(),
        |a, _| (a as f32).to_bits() as i32,
    );
});

at_each_level!(comparisons_and_masks, {
    floats_to_ints("feq", V::feq, |a, b| mask(a == b));
    floats_to_ints("flt", V::flt, |a, b| mask(a < b));
    floats_to_ints("fle", V::fle, |a, b| mask(a <= b));
    as_ints("ieq", V::ieq, |a, b| mask(a == b));
    as_ints("ilt", V::ilt, |a, b| mask(a < b));
    as_ints::<V>("select", |a, b| V::select(a.ilt(b), a, b), i32::min);
    for bits in 0..1 << V::WIDTH {
        let words: Vec<u32> = (0..V::WIDTH)
            .map(|lane| mask(bits >> lane & 1 == 1) as u32)
            .collect();
        assert_eq!(V::read(&words).bitmask(), bits);
    }
});

at_each_level!(integer_arithmetic, {
    as_ints("iadd", V::iadd, i32::wrapping_add);
    as_ints("isub", V::isub, i32::wrapping_sub);
    as_ints("imul", V::imul, i32::wrapping_mul);
    as_ints("imin", V::imin, i32::min);
    as_ints("imax", V::imax, i32::max);
    as_ints("and", V::and, |a, b| a & b);
    as_ints("or", V::or, |a, b| a | b);
    as_ints("xor", V::xor, |a, b| a ^ b);
    as_ints("and_not", V::and_not, |a, b| a & !b);
});

at_each_level!(shifts_count_modulo_32, {
    as_ints("shl", V::shl, |a, b| a << (b & 31));
    as_ints("shr", V::shr, |a, b| (a as u32 >> (b & 31)) as i32);
    as_ints("sar", V::sar, |a, b| a >> (b & 31));
    let words = V::read(&[
        0x8765_4321,
        1,
        u32::MAX,
        0x7fff_ffff,
        0,
        1 << 31,
        77,
        0xf0f0,
    ]);
    for count in (0..70).chain([256, 1 << 31, u32::MAX]) {
        let counts = V::splat(count);
        assert_eq!(lanes(words.shl_by(count)), lanes(words.shl(counts)));
        assert_eq!(lanes(words.shr_by(count)), lanes(words.shr(counts)));
        assert_eq!(lanes(words.sar_by(count)), lanes(words.sar(counts)));
    }
});

at_each_level!(halves_are_clamped_and_round_to_even, {
    floats_to_ints("pack_halves", V::pack_halves, |a, b| {
        (half_bits(a) | half_bits(b) << 16) as i32
    });
    // Every finite half, and the floats at and around each tie.
    for bits in 0..f16::MAX.to_bits() {
        let [low, high] = [bits, bits + 1].map(|bits| f16::from_bits(bits).to_f32());
        let tie = (low + high) / 2.0;
        for [a, b] in [[low, tie], [tie.next_down(), tie.next_up()]] {
            let packed = V::pack_halves(V::splat_f32(a), V::splat_f32(b));
            assert_eq!(
                lanes(packed)[0],
                half_bits(a) | half_bits(b) << 16,
                "{a} and {b}"
            );
        }
    }
});

at_each_level!(slices_are_read_and_written_at_any_offset, {
    let numbers: Vec<u32> = (0..V::WIDTH as u32).collect();
    assert_eq!(lanes(V::lane_numbers()), numbers);
    let from: [f32; 16] = std::array::from_fn(|at| at as f32 + 1.0);
    for start in 0..8 {
        let (mut to, mut expected, span) = ([0.0; 16], [0.0; 16], start..start + V::WIDTH);
        V::read_f32(&from[start..]).write_f32(&mut to[start..]);
        expected[span.clone()].copy_from_slice(&from[span]);
        assert_eq!(to, expected);
    }
});

#[test]
#[should_panic(expected = "out of range")]
fn a_short_slice_is_refused() {
    struct Short;
    impl Task for Short {
        type Output = ();
        fn run<V: Lanes>(self) {
            V::read(&[0; MAX_WIDTH][..V::WIDTH - 1]);
        }
    }
    Simd::best().run(Short);
}

at_each_level!(gather_gives_zero_out_of_range, {
    let table: Vec<u32> = (100..110).collect();
    let indices = [3, 0, 9, 10, u32::MAX, 1 << 31, 1 << 30, 5];
    for indices in indices.chunks(V::WIDTH) {
        let expected = indices.iter().map(|&at| if at < 10 { at + 100 } else { 0 });
        assert_eq!(
            lanes(V::gather(&table, V::read(indices))),
            expected.collect::<Vec<_>>()
        );
        assert_eq!(lanes(V::gather(&[], V::read(indices))), vec![0; V::WIDTH]);
    }
});

at_each_level!(compress_store_packs_the_kept_lanes, {
    let words: [u32; MAX_WIDTH] = std::array::from_fn(|lane| 0x0403_0201 * (lane as u32 + 1));
    for keep in 0..512 {
        let mut to = [0; MAX_WIDTH + 2];
        // SAFETY: there is room for any level's lanes.
        unsafe { V::read(&words).compress_store(keep, to[1..].as_mut_ptr()) };
        let kept = (0..V::WIDTH).filter(|lane| keep >> lane & 1 == 1);
        let kept: Vec<u32> = kept.map(|lane| words[lane]).collect();
        assert_eq!(to[1..=kept.len()], kept);
        assert_eq!([to[0], to[V::WIDTH + 1]], [0, 0]);
    }
});

at_each_level!(records_are_transposed, {
    #[repr(align(32))]
    struct Aligned([u32; 128]);

    fn fields<V: Lanes, const N: usize>() -> [V; N] {
        std::array::from_fn(|field| V::lane_numbers().iadd(V::splat(100 * (field as u32 + 1))))
    }
    let expected = |fields: usize, stride: usize| -> [u32; 128] {
        std::array::from_fn(|at| match (at / stride, at % stride) {
            (lane, field) if lane < V::WIDTH && field < fields => (100 * (field + 1) + lane) as u32,
            _ => 0,
        })
    };
    let (mut stored, mut streamed, mut strided) = ([0; 129], Aligned([0; 128]), [0; 128]);
    // SAFETY: each has room for eight records, and `streamed` is aligned and fenced.
    unsafe {
        V::store_records8(fields(), stored[1..].as_mut_ptr());
        V::store_records4(fields(), strided.as_mut_ptr(), 13);
        V::stream_records8(fields(), streamed.0.as_mut_ptr());
        stream_fence();
    }
    prefetch(std::ptr::null());
    assert_eq!(stored[1..], expected(8, 8));
    assert_eq!(streamed.0, expected(8, 8));
    assert_eq!(strided, expected(4, 13));

    let loaded = V::from_records4(|lane| strided[13 * lane..].first_chunk().unwrap());
    for (loaded, field) in loaded.into_iter().zip(fields::<V, 4>()) {
        assert_eq!(loaded.ieq(field).bitmask().count_ones() as usize, V::WIDTH);
    }
});

#[test]
fn each_level_is_reached_by_name_task_and_entry() {
    struct Width;
    impl Task for Width {
        type Output = usize;
        fn run<V: Lanes>(self) -> usize {
            V::WIDTH
        }
    }
    impl Routine<Cell<usize>> for Width {
        unsafe fn run<V: Lanes>(width: &Cell<usize>) {
            width.set(V::WIDTH);
        }
    }
    for simd in Simd::available() {
        let expected = match simd.name() {
            "scalar" => 1,
            "avx2" => 8,
            _ => 4,
        };
        let width = Cell::new(0);
        // SAFETY: this routine asks nothing of its caller.
        unsafe { simd.entry::<_, Width>()(&width) };
        assert_eq!([width.get(), simd.run(Width)], [expected; 2]);
        assert!(expected <= Simd::best().run(Width));
        assert_eq!(Simd::from_name(simd.name()), Some(simd));
    }
    assert_eq!(Simd::from_name("mmx"), None);
    if cfg!(any(target_arch = "aarch64", target_feature = "simd128")) {
        assert_ne!(Simd::best(), Simd::SCALAR);
    }
}
