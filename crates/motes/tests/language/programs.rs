//! Random programs of branches, loops, calls and jumps, against a plain interpreter.

use std::ops::ControlFlow::{self, Break, Continue};

use fastrand::Rng;

use crate::run::Run;

/// Attributes, which every function shares.
const VARIABLES: [&str; 3] = ["a", "b", "c"];

enum Statement {
    /// `x = x * 3 + y + k`
    Mix(usize, usize, i32),
    /// `x = if y is odd { …; x + 1 } else { 5 }`
    Choose(usize, usize, Vec<Self>),
    If(usize, Vec<Self>, Vec<Self>),
    /// Takes as many turns as a variable's last two bits say, and adds its counter to `a`.
    For(usize, Vec<Self>),
    Call(Vec<Self>),
    Jump(&'static str),
}

fn generate(rng: &mut Rng, depth: u32, in_loop: bool) -> Vec<Statement> {
    use Statement::*;
    let statement = |rng: &mut Rng| {
        let (x, y) = (rng.usize(..3), rng.usize(..3));
        let kind = rng.u8(..if depth == 0 { 5 } else { 12 });
        let jump = rng.choice([
            "kill", "return", "return", "break", "break", "continue", "continue",
        ]);
        let jump = jump.filter(|jump| in_loop || matches!(*jump, "kill" | "return"));
        let mut block = |in_loop| generate(rng, depth - 1, in_loop);
        match (kind, jump) {
            (0, Some(jump)) if depth < 3 => Jump(jump),
            (0..5, _) => Mix(x, y, kind.into()),
            (5, _) => Choose(x, y, block(in_loop)),
            (6..9, _) => If(x, block(in_loop), block(in_loop)),
            (9 | 10, _) => For(x, block(true)),
            _ => Call(block(false)),
        }
    };
    (0..rng.usize(1..5)).map(|_| statement(rng)).collect()
}

fn write(block: &[Statement], functions: &mut Vec<String>) -> String {
    let mut text = String::new();
    for statement in block {
        let mut inner = |block| write(block, functions);
        text += &match *statement {
            Statement::Mix(x, y, k) => {
                format!("{0} = {0} * 3 + {1} + {k}\n", VARIABLES[x], VARIABLES[y])
            }
            Statement::Choose(x, y, ref body) => {
                let (x, y, body) = (VARIABLES[x], VARIABLES[y], inner(body));
                format!("{x} = if {y} & 1 == 1 {{\n{body}{x} + 1 }} else {{ 5 }}\n")
            }
            Statement::If(x, ref yes, ref no) => {
                format!(
                    "if {} & 2 == 2 {{\n{}}} else {{\n{}}}\n",
                    VARIABLES[x],
                    inner(yes),
                    inner(no)
                )
            }
            Statement::For(x, ref body) => format!(
                "for i in 0..{} & 3 {{\na += i\n{}}}\n",
                VARIABLES[x],
                inner(body)
            ),
            Statement::Call(ref body) => {
                let body = inner(body);
                functions.push(format!("fn f{}() {{\n{body}}}\n", functions.len()));
                format!("f{}()\n", functions.len() - 1)
            }
            Statement::Jump(jump) => format!("{jump}\n"),
        };
    }
    text
}

/// Breaks with the jump that leaves `block`.
fn interpret(block: &[Statement], v: &mut [i32; 3]) -> ControlFlow<&'static str> {
    for statement in block {
        match *statement {
            Statement::Mix(x, y, k) => {
                v[x] = v[x].wrapping_mul(3).wrapping_add(v[y]).wrapping_add(k)
            }
            Statement::Choose(x, y, _) if v[y] & 1 == 0 => v[x] = 5,
            Statement::Choose(x, _, ref body) => {
                interpret(body, v)?;
                v[x] = v[x].wrapping_add(1);
            }
            Statement::If(x, ref yes, ref no) => {
                interpret(if v[x] & 2 == 2 { yes } else { no }, v)?
            }
            Statement::For(x, ref body) => {
                for i in 0..v[x] & 3 {
                    v[0] = v[0].wrapping_add(i);
                    match interpret(body, v) {
                        Break("break") => break,
                        Break("continue") | Continue(()) => {}
                        jump => return jump,
                    }
                }
            }
            Statement::Call(ref body) => {
                if interpret(body, v) == Break("kill") {
                    return Break("kill");
                }
            }
            Statement::Jump(jump) => return Break(jump),
        }
    }
    Continue(())
}

#[test]
fn random_programs_do_what_they_say() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let (program, mut functions) = (generate(&mut rng, 4, false), Vec::new());
        let (update, functions) = (write(&program, &mut functions), functions.concat());
        let source = format!(
            "{functions}
            emitter p {{ attr a = id; attr b = id / 4; attr c: int = 2; spawn burst(32)\nupdate {{\n{update}}} }}
            emitter dead {{
                attr a: int = 0; attr b: int = 0; attr c: int = 0
                spawn burst(1) on p.death {{ a = source.a; b = source.b; c = source.c }}
            }}"
        );
        let (mut alive, mut dead) = (Vec::new(), Vec::new());
        for id in 0..32 {
            let mut values = [id, id / 4, 2];
            match interpret(&program, &mut values) {
                Break("kill") => dead.push(values),
                _ => alive.push(values),
            }
        }
        let mut run = Run::new(&source);
        run.step(1, 0.1);
        for (emitter, expected) in [("p", alive), ("dead", dead)] {
            let [a, b, c] = VARIABLES.map(|name| run.ints(&format!("{emitter}.{name}")));
            let got: Vec<_> = (0..a.len()).map(|k| [a[k], b[k], c[k]]).collect();
            assert_eq!(got, expected, "{source}");
        }
    }
}
