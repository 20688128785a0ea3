//! Single values as WGSL.

use motes_ir::{FALSE, Input, Op, Type};

pub fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Float => "f32",
        Type::Int => "i32",
        Type::Bool => "bool",
    }
}

pub fn constant(ty: Type, bits: u32) -> String {
    match ty {
        Type::Float => format!("op_float({bits:#x}u)"),
        Type::Int => format!("i32({})", bits.cast_signed()),
        Type::Bool => (bits != FALSE).to_string(),
    }
}

/// The `u32` `word` as a value of type `ty`.
pub fn from_word(ty: Type, word: &str) -> String {
    match ty {
        Type::Bool => format!("{word} != 0u"),
        _ => format!("bitcast<{}>({word})", type_name(ty)),
    }
}

/// The inverse of [`from_word`].
pub fn to_word(ty: Type, value: &str) -> String {
    match ty {
        Type::Bool => format!("select(0u, 0xffffffffu, {value})"),
        _ => format!("bitcast<u32>({value})"),
    }
}

/// The call that gives the word of `input`.
pub fn read(input: Input) -> String {
    match input {
        Input::Uniform(word) => format!("read_uniform({word}u)"),
        Input::Column(column) => format!("read_column({column}u)"),
        Input::Ancestor { emitter, column } => format!("read_ancestor({emitter}u, {column}u)"),
        Input::Field(word) => format!("read_field({word}u)"),
        Input::Count(emitter) => format!("read_count({emitter}u)"),
        Input::Survey(survey) => format!("read_survey({survey}u)"),
        Input::Roll(grid) => format!("read_roll({grid}u)"),
        Input::Copy => "read_copy()".into(),
        Input::Id => "read_id()".into(),
        Input::Nth => "read_nth()".into(),
        Input::Index => "read_index()".into(),
        Input::Repetition => "read_repetition()".into(),
        Input::TurnLimit => "read_turn_limit()".into(),
        Input::Symbol(_) => unreachable!("the compiler replaces every symbol"),
    }
}

/// `op` of named operands, the first of which has type `ty`.
pub fn operation(op: Op, ty: Type, [a, b, c]: &[String; 3]) -> String {
    let infix = |operator| format!("{a} {operator} {b}");
    let unary = |function| format!("{function}({a})");
    let binary = |function| format!("{function}({a}, {b})");
    // A constant count of 32 or more would be refused.
    let count = || format!("(bitcast<u32>({b}) & 31u)");
    match op {
        Op::Add | Op::IAdd => infix("+"),
        Op::Sub | Op::ISub => infix("-"),
        Op::Mul | Op::IMul => infix("*"),
        Op::Eq | Op::IEq => infix("=="),
        Op::Lt | Op::ILt => infix("<"),
        Op::Le => infix("<="),
        Op::And => infix("&"),
        Op::Or => infix("|"),
        Op::Xor if ty == Type::Bool => infix("!="),
        Op::Xor => infix("^"),
        Op::Not if ty == Type::Bool => unary("!"),
        Op::Not => unary("~"),
        Op::Neg => unary("-"),
        Op::Abs => unary("abs"),
        Op::Floor => unary("floor"),
        Op::Ceil => unary("ceil"),
        Op::Trunc => unary("trunc"),
        Op::Round => unary("round"),
        Op::ToFloat => unary("f32"),
        Op::FromBits => unary("bitcast<f32>"),
        Op::Sqrt => unary("op_sqrt"),
        Op::Hash => unary("op_hash"),
        Op::ToInt => unary("op_to_int"),
        Op::Bits => unary("op_bits"),
        Op::IMin => binary("min"),
        Op::IMax => binary("max"),
        Op::Div => binary("op_div"),
        Op::IDiv => binary("op_idiv"),
        Op::IRem => binary("op_irem"),
        Op::PackHalves => binary("op_pack_halves"),
        // WGSL's own may give either of a NaN and a number.
        Op::Min => format!("select({b}, {a}, ({a} < {b}))"),
        Op::Max => format!("select({b}, {a}, ({a} > {b}))"),
        Op::Shl => format!("{a} << {}", count()),
        Op::Shr => format!("{a} >> {}", count()),
        Op::ShrLogical => format!("bitcast<i32>(bitcast<u32>({a}) >> {})", count()),
        Op::Select => format!("select({c}, {b}, {a})"),
    }
}
