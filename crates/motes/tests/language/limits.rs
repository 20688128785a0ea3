//! Text just under each of the compiler's limits, and far past it.

use motes::Effect;

use crate::run::{Files, Run};

/// Compiles on a stack of 1 MiB, beside files that each use all those before them.
fn compile(source: String) -> motes::Result<Effect> {
    let compile = move || {
        let texts = (0..70).map(|k| (format!("{k}.motes"), each(k, "use \"#.motes\"\n")));
        let large = (0..5).map(|k| (format!("large{k}.motes"), " ".repeat(1_000_000)));
        let texts: Vec<_> = texts.chain(large).collect();
        let files: Vec<_> = texts
            .iter()
            .map(|(name, text)| (&**name, &**text))
            .collect();
        Effect::builder().assets(&Files(&files)).parse(&source)
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(compile).unwrap().join().unwrap()
}

/// `count` copies of `text`, with `#` as the number of the copy and `$` as the next one.
fn each(count: usize, text: &str) -> String {
    let copy = |k: usize| {
        text.replace('#', &k.to_string())
            .replace('$', &(k + 1).to_string())
    };
    (0..count).map(copy).collect()
}

fn update(body: &str) -> String {
    format!("emitter p {{ spawn burst(1); draw sprite; update {{ {body} }} }}\n")
}

#[track_caller]
fn assert_refused(source: String, limit: &str) {
    let error = compile(source).map(drop).unwrap_err();
    let is_right = |message: &str| message.contains("limit") && message.contains(limit);
    assert!(
        matches!(error.diagnostics(), [only] if is_right(only.message())),
        "{error}"
    );
}

/// `text(most)` compiles, and any more is refused.
#[track_caller]
fn assert_limit(most: usize, limit: &str, text: impl Fn(usize) -> String) {
    compile(text(most)).unwrap();
    assert_refused(text(most + 1), limit);
    assert_refused(text(3 * most), limit);
}

#[test]
fn counts() {
    assert_limit(256, "256 emitters", |n| {
        each(n, "emitter e# { spawn rate(1) }\n")
    });
    assert_limit(1024, "1024 `spawn`, `stage` and `draw`", |n| {
        format!("emitter p {{ {} }}", each(n, "draw sprite\n"))
    });
    assert_limit(256, "256 declared", |n| update(&each(n, "attr a# = 0\n")));
    assert_limit(256, "256 declared", |n| {
        update(&each(n, "private attr a = 0\n"))
    });
    assert_limit(64, "64 signals", |n| update(&each(n, "signal s#\n")));
    assert_limit(1024, "1024 keys", |n| {
        update(&format!(
            "size = smooth_curve(age, {})",
            each(n, "#: size * #,")
        ))
    });
    assert_limit(256, "65536 frames", |n| {
        format!("emitter p {{ draw sprite(frames: {n}) }}")
    });
    assert_limit(8192, "8192 texels", |n| {
        format!("emitter p {{ draw sprite(region: vec4(0, 0, 1, {n})) }}")
    });
}

#[test]
fn grids_and_stages() {
    let grid = "grid g of p { cell_size: 1 }\n";
    assert_limit(64, "64 grids", |n| {
        each(n, "grid g# of p { cell_size: 1 }\n") + &update("size = g0.nearest(position, 1).size")
    });
    assert_limit(256, "16777216 cells", |n| {
        format!("grid g of p {{ size: 1, cells: {n} }}\n") + &update("size = g.count(0)")
    });
    let query = "for other in g.in_cell(position) { size += other.size }\n";
    assert_limit(256, "256 queries", |n| update(&query.repeat(n)) + grid);
    assert_limit(256, "256 queries", |n| {
        update(&"ask()\n".repeat(n)) + grid + "fn ask() { size += g.nearest(position, 1).size }"
    });

    let stages = |members: String| format!("emitter p {{ spawn rate(1); {members} }}");
    assert_limit(1024, "1024 runs", |n| {
        stages(format!("repeat {n} {{ stage s {{ }} }}"))
    });
    assert_limit(32, "1024 runs", |n| {
        stages(format!(
            "repeat {n} {{ repeat 31 {{ stage s {{ }} }}; stage t {{ }} }}"
        ))
    });
    assert_limit(24, "1024 runs", |n| {
        stages("repeat 1000 { stage s { } }\n".to_owned() + &each(n, "stage s# { }\n"))
    });
    assert_limit(1023, "1024 `spawn`, `stage`", |n| {
        stages(each(n, "repeat 1 { stage s# { } }\n"))
    });
    let nest = |n| stages("repeat 1000 { ".repeat(n) + "stage s { }" + &" }".repeat(n));
    assert_refused(nest(60), "1024 runs");
    assert_refused(nest(9000), "nesting");
}

#[test]
fn queries_nested_to_the_limit_run() {
    let nest = |n| {
        let loops = each(n, "for o$ in g.within(o#.position, 1) { size += 1\n") + &"}".repeat(n);
        format!(
            "grid g of p {{ cell_size: 1 }}
             emitter p {{ spawn burst(1); draw sprite; stage s {{ let o0 = p[0]\n{loops} }} }}"
        )
    };
    let effect = compile(nest(4)).unwrap();
    assert_eq!(Run::of(&effect, [0.0; 3]).step(1, 0.1).draw_sizes(), [5.0]);
    assert_limit(4, "4 queries inside each other", nest);

    let chain = |n| {
        let nearest = "g.nearest(".repeat(n) + "position" + &", 1).position".repeat(n);
        update(&format!("position = {nearest}")) + "grid g of p { cell_size: 1 }"
    };
    compile(chain(30)).unwrap();
    assert_refused(chain(200), "nesting");
}

#[test]
fn used_files() {
    compile("use \"63.motes\"".into()).unwrap();
    assert_refused("use \"64.motes\"".into(), "64 used files");
    assert_limit(4, "bytes in an effect", |n| {
        each(n, "use \"large#.motes\"\n")
    });
    assert_refused(" ".repeat((1 << 20) + 1), "size");
}

#[test]
fn calls_inside_calls_in_either_order() {
    let chain = |n| each(n - 1, "fn f#() { f$() }\n") + &format!("fn f{}() {{}}\n", n - 1);
    assert_limit(32, "32 calls", |n| chain(n) + &update("f0()"));
    assert_limit(32, "32 calls", |n| {
        chain(n) + &update(&format!("f{}(); f0()", n - 20))
    });
    assert_limit(32, "32 calls", chain);
}

#[test]
fn exponential_inlining() {
    let doubling =
        |n| each(n, "fn f#() { f$(); f$() }\n") + &format!("fn f{n}() {{ size += 1 }}\n");
    let effect = compile(doubling(15) + &update("f0()")).unwrap();
    assert_eq!(
        Run::of(&effect, [0.0; 3]).step(1, 0.1).draw_sizes(),
        [32_769.0]
    );
    for user in [
        update("f0()"),
        update("f16()") + "const A = g()\nfn g() -> float { f0(); 1 }",
        String::new(),
    ] {
        assert_refused(doubling(30) + &user, "250000 expressions");
    }
    let long = "a".repeat(100_000);
    assert_refused(
        format!("fn f() {{ let {long} = 1 }}\n") + &update(&each(9000, "f()\n")),
        "250000 expressions",
    );
}

#[test]
fn nesting_through_calls() {
    for (open, close) in [
        ("abs(", ")"),
        ("-(", ")"),
        ("1 + (", ")"),
        ("random(1, ", ")"),
        ("curve(age, 0: 1, 1: ", ")"),
        ("vec3(", ").x"),
        ("float(camera.sees(", "))"),
        ("float(age > 1 && 1 < ", ")"),
        ("pass(", ")"),
        ("if age > 1 { ", " } else { 2 }"),
        ("if age > 1 { size = ", " }; 1"),
        ("for i in 0..2 { size = ", " }; 1"),
    ] {
        let is_statement = close.ends_with("; 1");
        let (open, close) = match is_statement {
            true => (
                format!("if true {{ {open}"),
                format!("{close} }} else {{ 1 }}"),
            ),
            false => (open.to_owned(), close.to_owned()),
        };
        let text = |n| {
            let link = format!(
                "fn f#() -> float {{ {}f$(){} }}\n",
                open.repeat(10),
                close.repeat(10)
            );
            each(n, &link)
                + &format!("fn f{n}() -> float {{ age }}\nfn pass(x: float) -> float {{ x }}\n")
                + &update("size = f0()")
        };
        compile(text(2)).unwrap();
        assert_refused(text(20), "120 levels");
    }
}

#[test]
fn chains() {
    compile(update(&format!("size = age{}", " + age".repeat(250)))).unwrap();
    assert_refused(
        update(&format!("size = age{}", " + age".repeat(9000))),
        "depth",
    );
    assert_refused(
        update(&format!("size = {}1{}", "(".repeat(9000), ")".repeat(9000))),
        "nesting",
    );
    assert_limit(59, "120 levels", |n| {
        update(&(each(n, "if age > # { size = # } else ") + "{}"))
    });
    compile("const C0 = 0\n".to_owned() + &each(5000, "const C$ = C# + 1\n")).unwrap();
    assert_refused(
        each(5000, "const C# = C$ + 1\n") + "const C5000 = 0",
        "120 levels",
    );
}

#[test]
fn operations() {
    let noise = "position += curl_noise(position)\n";
    compile(update(&noise.repeat(50))).unwrap();
    assert_refused(update(&noise.repeat(5000)), "500000 operations");
    // Every generator has the whole of `update` in its kernel.
    let generators = format!(
        "emitter p {{ {} update {{ {} }} }}",
        each(1000, "spawn rate(1)\n"),
        noise.repeat(50)
    );
    assert_refused(generators, "500000 operations");
    // Every variable is joined at every jump before it.
    assert_refused(
        update(&(each(5000, "var v# = 0\n") + &each(5000, "if age > 1 { return }; v# = 1\n"))),
        "500000 operations",
    );
}

#[test]
fn a_long_run_of_jumps_compiles_and_runs() {
    let effect = compile(update(&each(
        3000,
        "if size > 1000.5 { return }; size += sign(age)\n",
    )))
    .unwrap();
    assert_eq!(
        Run::of(&effect, [0.0; 3]).step(1, 0.1).draw_sizes(),
        [1001.0]
    );
}

#[test]
fn the_words_of_records_count_as_operations() {
    let (attributes, generators) = (
        each(250, "attr a# = vec4(0)\n"),
        each(300, "spawn burst(1) on p.birth\n"),
    );
    assert_refused(
        format!("emitter p {{\n{attributes}{generators}}}"),
        "operations",
    );
}

#[test]
fn much_work_that_waits_under_one_condition_is_scheduled_once() {
    let chain =
        each(10_000, "x = x * x + 0.1\n") + &each(10_000, "y = if c { y + 1 } else { y * 3 }\n");
    let source = update(&format!(
        "var x = age; var y = age; let c = id == 0\n{chain}
         position.z = if c {{ 1 + if age > 1 {{ x }} else {{ 0.0 }} + y }} else {{ y }}"
    ));
    let mut world = motes::World::new();
    let handle = world.spawn(&compile(source).unwrap(), [0.0; 3]).unwrap();
    world.update(0.0625).unwrap();
    let bounds = world.get(handle).unwrap().bounds().unwrap();
    assert!(
        (bounds.min[2]..bounds.max[2]).contains(&10001.0625),
        "{bounds:?}"
    );
}
