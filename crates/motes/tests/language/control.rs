//! Branches, loops, jumps and functions.

use motes::Limits;

use crate::run::Run;
use crate::tables::{ITEMS, UPDATE, assert_errors, assert_values};

const INPUTS: &[&str] = &["x = 2.5", "n: int = 4", "yes = true"];

#[test]
fn branches() {
    assert_values(
        INPUTS,
        "",
        cases![
            "if x < 1 { 1 } else if x < 3 { 2 } else { 3 }" => 2,
            "if yes { n } else { UP }" => [4.0; 3],
            "var a = 1; var b = 1; if yes { a = 2 } else { b = 2 }; vec2(a, b)" => [2.0, 1.0],
            "var a = 1; if yes { a += 1; if !yes { a = 0 }; a *= 3 }; a" => 6.0,
            "let a = 1; if yes { let a = 2 }; let a = a + 10; a" => 11,
            "if yes { return 1 }; 2" => 1,
            "if !yes { return 1 }; 2" => 2,
            "if yes { return 1 } else { return 2 }" => 1,
            "if yes { if x > 3 { return 1 }; return 2 }; 3" => 2,
            "let a = if yes { return 1 } else { 2 }; a + 10" => 1,
            "return if yes { return 1 } else { 2 }" => 1,
        ],
    );
}

#[test]
fn loops() {
    assert_values(
        INPUTS,
        "",
        cases![
            "var s = 0; for i in 0..n { s = s * 10 + i + 1 }; s" => 1234.0,
            "var s = 0; for i in -x..x { s += i }; s" => -5.0,
            "var s = 7; for i in n..n { s = 0 }; for i in n..0 { s = 0 }; s" => 7.0,
            "var end = n + 0; var s = 0; for i in 0..end { end = 0; s += 1 }; s" => 4.0,
            "var s = 0; for i in 0..9 { if i == n { break }; s += i }; s" => 6.0,
            "var s = 0; for i in 0..6 { if i == n { continue }; s += i }; s" => 11.0,
            "for i in 0..9 { if i * i > n { return i } }; -1" => 3,
            "for i in 0..2 { if i * i > n { return i } }; -1" => -1,
            "var s = 0; for i in 0..n { for j in 0..9 { if j > i { break }; s += 1 } }; s" => 10.0,
            "for i in 1..9 { for j in 1..9 { if i * j == 5 * n { return 10 * i + j } } }; 0" => 45,
            "var s = 0; for i in 0..n { var t = 1; t += i; s += t }; s" => 10.0,
            "var a = 0; var b = 1; for i in 0..n + 3 { let c = a + b; a = b; b = c }; a" => 13.0,
            "var a = 1; var b = 2; for i in 0..n - 1 { let c = a; a = b; b = c }; vec2(a, b)" => [2.0, 1.0],
            "var s = 5; if !yes { for i in 0..n { s += 1 } }; s" => 5.0,
            "var s = 0; for i in 0..n { s = if i == 2 { break } else { s + 10 } }; s" => 20.0,
            "var s = 0; for i in 0..n { s += if i == 2 { continue } else { 1 } }; s" => 3.0,
            "var s = 0; for i in 2147483644..2147483643 + n { s += 1 }; s" => 3.0,
        ],
    );
}

#[test]
fn functions() {
    let items = "
        fn digits(a: float, b = 2, c = a + b) -> float { 100 * a + 10 * b + c }
        fn next() -> float { attr count = 0; count += 1; count }
        fn bump() -> bool { next() > 0 }
        fn first_over(limit: int) -> int { for i in 0..99 { if i > limit { return i } }; 0 }
        fn set_unless(skip: bool) { if skip { return }; mass = 9 }
        fn reset() { attr count = 0; count = 0 }
        fn widen(v: vec2) -> vec2 { v }";
    assert_values(
        INPUTS,
        items,
        cases![
            "digits(1)" => 123.0,
            "digits(1, n)" => 145.0,
            "digits(c: 9, a: n)" => 429.0,
            "widen(n)" => [4.0; 2],
            "reset(); digits(next(), next(), next())" => 123.0,
            "reset(); digits(c: next(), a: next())" => 221.0,
            "reset(); digits(next(), 0)" => 101.0,
            "reset(); next() - next()" => -1.0,
            "reset(); let a = yes || bump(); let b = !yes && bump(); count" => 0.0,
            "reset(); let a = yes && bump(); let b = !yes || bump(); count" => 2.0,
            "var s = 0; for i in 0..n { s += first_over(i) }; s" => 10.0,
            "set_unless(yes); mass" => 1.0,
            "set_unless(!yes); mass" => 9.0,
        ],
    );
}

#[test]
fn each_particle_takes_its_own_turns() {
    let mut run = Run::new(
        "emitter p { attr sum: int = 0; spawn burst(40) {
            for i in 0..nth { if i == 30 { break }; if i % 2 == 1 { sum += i } }
        } }",
    );
    let expected: Vec<_> = (0..40).map(|n: i32| (n.min(30) / 2).pow(2)).collect();
    assert_eq!(run.step(1, 0.1).ints("p.sum"), expected);
}

#[test]
fn kill_ends_the_block_wherever_it_is() {
    for update in [
        "size = 2; kill; size = 3",
        "size = 2; for i in 0..3 { for j in 0..3 { if j == 1 { kill } }; size = 3 }; size = 4",
        "size = 2; size = doom(); size = 4",
        "size = 2; size = if age > 0 { kill } else { 3 }",
        "size = 2; let a = doom() + grow()",
        "size = 2; if doom() < 9 { size = 3 }",
        "size = 2; for i in 0..doom() + 2 { size = 3 }",
    ] {
        let mut run = Run::new(&format!(
            "fn doom() -> float {{ if age > 0 {{ kill }}; 5 }}
            fn grow() -> float {{ size = 6; 0 }}
            emitter p {{ spawn burst(1) {{ velocity = UP }}; update {{ {update} }} }}
            emitter q {{ spawn burst(1) on p.death {{ size = source.size }} }}"
        ));
        run.step(1, 0.1);
        assert_eq!(run.alive("p"), 0, "{update}");
        assert_eq!(run.floats("q.size"), [2.0], "{update}");
        assert_eq!(run.vectors("q.position"), [[0.0; 3]], "{update}");
    }
}

#[test]
fn loops_are_cut_short_at_the_limit_and_counted() {
    let turns = |count: u32, end: i32, particle_turns, block_turns| {
        let mut run = Run::new(&format!(
            "emitter p {{ attr turns: int = 0; spawn burst({count}, at: 0.1)
                update {{ for i in 0..{end} {{ turns += 1 }}; for i in 0..{end} {{ turns += 1 }} }} }}"
        ));
        let mut limits = Limits::default();
        (limits.particle_turns, limits.block_turns) = (particle_turns, block_turns);
        run.worlds(|world| world.set_limits(limits)).step(2, 0.1);
        (
            run.ints("p.turns"),
            run.get(|instance| instance.overruns() > 0),
        )
    };
    assert_eq!(turns(1, 50, 100, 1000), (vec![100], false));
    assert_eq!(turns(1, 51, 100, 1000), (vec![100], true));
    assert_eq!(turns(4, 50, 100, 120), (vec![30; 4], true));

    let mut endless = Run::new(
        "var n = 0
        update { for i in 0..FOREVER { for j in 0..FOREVER { n += 1 } } }
        emitter p { spawn burst(1) { size = n } }",
    );
    assert_eq!(endless.step(1, 0.1).floats("p.size"), [59_999.0]);
    assert_eq!(endless.get(|instance| instance.overruns()), 1);
}

#[test]
fn misplaced_jumps_and_missing_values() {
    assert_errors(
        UPDATE,
        &[
            ("§break", "`break` is outside any loop"),
            ("return §1", "nothing takes this value"),
            ("size = §if life > 0.5 { 1 }", "it needs an `else`"),
            (
                "size = if life > 0.5 { 1 } else { §mass = 2 }",
                "this block must end with a value",
            ),
            ("for i in §10 { size += i }", "for i in 0..10"),
            ("for i in 0..3 { §i += 1 }", "cannot assign to `i`"),
            ("§while size > 1 { size /= 2 }", "there is no `while` loop"),
        ],
    );
    assert_errors(
        ITEMS,
        &[
            (
                "fn f() { §continue }\nupdate { for i in 0..2 { f() } }",
                "outside any loop",
            ),
            (
                "fn f() -> float { §return }",
                "`return` must give a `float` here",
            ),
            (
                "fn f() -> int { §1.5 }",
                "expected an `int`, found a `float`",
            ),
            ("fn f() -> float §{}", "this block must end with a value"),
            ("fn f(a = 1) { §a = 2 }", "cannot assign to `a`"),
            ("fn f(a = 1, §a = 2) {}", "`a` is given twice"),
            ("fn f() { §f() }", "`f` calls itself"),
            ("fn f() { §g() }\nfn g() { f() }", "there is no recursion"),
        ],
    );
}
