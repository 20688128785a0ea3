//! Random kernels give the same bits on the machine, and as native code, as on the evaluator.

mod kernels;

use fastrand::Rng;
use motes_ir::{Buffers, Evaluator, Input, Kernel, Op, SPRITE_WORDS, Type, Value};
use motes_simd::Simd;

use super::{Code, Machine, Role, Sharing, Target};
use crate::BLOCK;
use crate::page::{Aligned, Page, Spares};
use crate::records::Stream;
use kernels::{COLUMNS, random_kernel, type_of, word};

const DATA: Buffers = [&[7, 0, 3, u32::MAX, 1 << 31], &[], &[2, 9], &[5]];

/// A page with rubbish past its end. With few kinds of particle, whole blocks take one side of a branch.
fn random_page(rng: &mut Rng) -> Page {
    let longest = [3, 40, 100, BLOCK][rng.usize(..4)];
    let mut page = Spares::new(COLUMNS).take(longest);
    page.words_mut().fill_with(|| rng.u32(..));
    page.set_len(rng.usize(1..=longest));
    let kinds = [1, 2, BLOCK][rng.usize(..3)];
    for column in 0..COLUMNS {
        let words: Vec<_> = (0..kinds).map(|_| word(rng, type_of(column))).collect();
        (page.column_mut(column).iter_mut())
            .zip(words.iter().cycle())
            .for_each(|(to, from)| *to = *from);
    }
    page
}

/// What a kernel gave for one lane.
#[derive(Debug, PartialEq)]
struct Outcome {
    stored: Vec<u32>,
    record: Option<Vec<u32>>,
    removed: bool,
    overrun: bool,
}

/// Makes all NaNs one.
fn canonical(kernel: &Kernel, value: Value, word: u32) -> u32 {
    match kernel.graph.ty(value) {
        Type::Float => Op::Bits.apply([word; 3]),
        _ => word,
    }
}

fn evaluate(kernel: &Kernel, page: &Page, uniforms: &[u32], lane: usize) -> Outcome {
    let mut evaluator = Evaluator::default();
    evaluator.run(&kernel.graph, &DATA, |input| match input {
        Input::Column(column) => page.column(column)[lane],
        _ => uniform(input, uniforms),
    });
    let word = |value| canonical(kernel, value, evaluator.word(value));
    let emit = &kernel.emits[0];
    Outcome {
        stored: kernel
            .stores
            .iter()
            .map(|store| word(store.value))
            .collect(),
        record: (evaluator.holds(emit.when))
            .then(|| emit.record.iter().copied().map(word).collect()),
        removed: evaluator.holds(kernel.removes),
        overrun: evaluator.holds(kernel.overrun),
    }
}

fn uniform(input: Input, uniforms: &[u32]) -> u32 {
    let Input::Uniform(index) = input else {
        panic!("no kernel here reads {input:?}");
    };
    uniforms[index]
}

fn run(
    kernel: &Kernel,
    code: &Code,
    machine: &mut Machine,
    page: &mut Page,
    uniforms: &[u32],
) -> Vec<Outcome> {
    let mut processor = machine.load(code, DATA);
    processor.set_shared_for(0, |input| uniform(input, uniforms));
    processor.fill_lanes(|input, lanes| lanes.fill(uniform(input, uniforms)));
    let results = match code.role {
        Role::Writes => processor.write(page),
        Role::Reads => processor.read(page),
    };
    let mut outcomes: Vec<_> = (0..results.count())
        .map(|lane| Outcome {
            stored: (0..code.outputs.len())
                .map(|store| results.output(store)[lane])
                .collect(),
            record: results.emitting(0).any(|own| own == lane).then(|| {
                let words = kernel.emits[0].record.iter().zip(results.record(0, lane));
                words
                    .map(|(&value, word)| canonical(kernel, value, word))
                    .collect()
            }),
            removed: results
                .removed()
                .is_some_and(|set| set.lanes().any(|own| own == lane)),
            overrun: results.overruns().any(|own| own == lane),
        })
        .collect();
    for (lane, Outcome { stored, .. }) in outcomes.iter_mut().enumerate() {
        if code.role == Role::Writes {
            stored.extend(
                kernel
                    .stores
                    .iter()
                    .map(|store| page.column(store.word)[lane]),
            );
        }
        for (word, store) in stored.iter_mut().zip(&kernel.stores) {
            *word = canonical(kernel, store.value, *word);
        }
    }
    outcomes
}

fn check(kernel: &Kernel, code: &Code, machine: &mut Machine, rng: &mut Rng, case: &str) {
    let uniforms: Vec<_> = (0..COLUMNS)
        .map(|index| word(rng, type_of(index)))
        .collect();
    let (before, mut page) = (random_page(&mut rng.clone()), random_page(rng));
    let outcomes = run(kernel, code, machine, &mut page, &uniforms);
    for (lane, outcome) in outcomes.iter().enumerate() {
        assert_eq!(
            *outcome,
            evaluate(kernel, &before, &uniforms, lane),
            "{case}"
        );
    }
    for column in 0..COLUMNS {
        if code.role == Role::Reads || kernel.stores.iter().all(|store| store.word != column) {
            assert_eq!(page.column(column), before.column(column), "{case}");
        }
    }
}

/// Checks what `lower` makes of each random kernel. `MOTES_SEEDS` asks for more of them.
fn check_all(lower: impl Fn(&Kernel, Sharing) -> Vec<Code>) {
    let seeds = std::env::var("MOTES_SEEDS").map_or(400, |seeds| seeds.parse().unwrap());
    // One machine for all, so that a skipped instruction leaves rubbish behind.
    let mut machine = Machine::default();
    for seed in 0..seeds {
        let (kernel, mut rng) = (random_kernel(seed), Rng::with_seed(!seed));
        for sharing in [Sharing::OneInstance, Sharing::Mixed] {
            for code in lower(&kernel, sharing) {
                let case = format!(
                    "seed {seed}, {:?}, {:?}, {sharing:?}",
                    code.target, code.role
                );
                check(&kernel, &code, &mut machine, &mut rng, &case);
            }
        }
    }
}

#[test]
fn the_machine_agrees_with_the_evaluator() {
    check_all(|kernel, sharing| {
        let in_each_role = |simd| {
            [Role::Writes, Role::Reads]
                .map(|role| Code::new(kernel, COLUMNS, role, sharing, Target { simd, jit: false }))
        };
        Simd::available().flat_map(in_each_role).collect()
    });
}

#[test]
#[cfg_attr(
    not(all(feature = "jit", target_arch = "x86_64")),
    ignore = "needs the JIT"
)]
fn native_code_agrees_with_the_evaluator() {
    check_all(|kernel, sharing| {
        let compile = |simd| {
            let code = Code::new(
                kernel,
                COLUMNS,
                Role::Writes,
                sharing,
                Target { simd, jit: true },
            );
            assert!(code.native(&Page::bare(1)).is_some());
            code
        };
        Simd::from_name("avx2").map(compile).into_iter().collect()
    });
}

#[test]
fn sprites_are_the_first_outputs_with_or_without_a_stream_or_spare_room() {
    const UNTOUCHED: u32 = 0xdead_beef;
    let (mut machine, mut words) = (Machine::default(), Aligned::default());
    words.grow_to(2 * BLOCK * SPRITE_WORDS);
    let kernels = (0..400).map(|seed| (random_kernel(seed), Rng::with_seed(seed)));
    for (kernel, mut rng) in kernels.filter(|(kernel, _)| kernel.stores.len() >= SPRITE_WORDS) {
        let uniforms: Vec<_> = (0..COLUMNS)
            .map(|index| word(&mut rng, type_of(index)))
            .collect();
        let page = random_page(&mut rng);
        for simd in Simd::available() {
            let target = Target {
                simd,
                jit: rng.bool(),
            };
            let code = Code::new(&kernel, COLUMNS, Role::Reads, Sharing::OneInstance, target);
            let room = (page.len() + rng.usize(..10)) * SPRITE_WORDS;
            words.fill(UNTOUCHED);

            let (mut processor, stream) =
                (machine.load(&code, DATA), rng.bool().then(Stream::default));
            processor.set_shared_for(0, |input| uniform(input, &uniforms));
            processor.draw(&page, &mut words[..room], stream.as_ref());
            drop(stream);
            for (lane, sprite) in words.chunks(SPRITE_WORDS).take(page.len()).enumerate() {
                let stores = kernel.stores.iter().zip(sprite);
                let got: Vec<_> = stores
                    .map(|(store, &word)| canonical(&kernel, store.value, word))
                    .collect();
                let expected = evaluate(&kernel, &page, &uniforms, lane).stored;
                assert_eq!(got, expected[..SPRITE_WORDS], "{target:?}");
            }
            assert!(words[room..].iter().all(|&word| word == UNTOUCHED));
        }
    }
}
