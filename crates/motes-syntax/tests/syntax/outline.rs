//! Prints a tree on one line, with every operation in parentheses.

use motes_syntax::ast::*;

pub fn file(file: &File) -> String {
    join(&file.items, "; ", item)
}

fn join<T>(list: &[T], separator: &str, print: impl Fn(&T) -> String) -> String {
    list.iter().map(print).collect::<Vec<_>>().join(separator)
}

fn after<T>(prefix: &str, part: &Option<T>, print: impl Fn(&T) -> String) -> String {
    part.as_ref()
        .map_or(String::new(), |part| format!("{prefix}{}", print(part)))
}

fn name(name: &Name) -> String {
    name.text.clone()
}

fn ty(ty: &Type) -> String {
    name(&ty.name) + if ty.is_array { "[]" } else { "" }
}

fn declared(n: &Name, t: &Option<Type>, value: Option<&Expr>) -> String {
    name(n) + &after(": ", t, ty) + &after(" = ", &value, |value| expr(value))
}

fn binding(b: &Binding) -> String {
    declared(&b.name, &b.ty, Some(&b.value))
}

fn setting(s: &Setting) -> String {
    format!("{}: {}", s.name.text, expr(&s.value))
}

fn range(r: &Range) -> String {
    format!("{}..{}", expr(&r.start), expr(&r.end))
}

fn call(n: &Name, arguments: &[Argument]) -> String {
    let argument = |a: &Argument| after("", &a.label, |label| expr(label) + ": ") + &expr(&a.value);
    format!("{}({})", n.text, join(arguments, ", ", argument))
}

fn item(item: &Item) -> String {
    match &item.kind {
        ItemKind::Format(n) => format!("format {n}"),
        ItemKind::Use(file) => format!("use {:?}", file.text),
        ItemKind::Const(b) => format!("const {}", binding(b)),
        ItemKind::Var(b) => format!("var {}", binding(b)),
        ItemKind::Param(p) => format!(
            "param {}{}",
            declared(&p.name, &p.ty, p.value.as_ref()),
            after(" in ", &p.range, |r| range(r))
        ),
        ItemKind::Update(body) => format!("update {}", block(body)),
        ItemKind::Function(f) => {
            let inputs = join(&f.inputs, ", ", |i| {
                declared(&i.name, &i.ty, i.default.as_ref())
            });
            format!(
                "fn {}({inputs}){} {}",
                f.name.text,
                after(" -> ", &f.returns, ty),
                block(&f.body)
            )
        }
        ItemKind::Emitter(e) => format!(
            "emitter {}{} {{{}}}",
            e.name.text,
            after(" of ", &e.parent, name),
            join(&e.members, "; ", member)
        ),
        ItemKind::Grid(g) => format!(
            "grid {} of {} {{{}}}",
            g.name.text,
            g.emitter.text,
            join(&g.settings, ", ", setting)
        ),
        ItemKind::Event(e) => format!(
            "event {} {{{}}}",
            e.name.text,
            join(&e.fields, ", ", |f| binding(&f.binding))
        ),
        ItemKind::Export(e) => format!(
            "export {}.{} {{{}}}",
            e.emitter.text,
            e.event.text,
            join(&e.attributes, ", ", name)
        ),
        ItemKind::Effect(list) => format!("effect {{{}}}", join(list, ", ", setting)),
        ItemKind::View(list) => format!("view {{{}}}", join(list, ", ", setting)),
        ItemKind::Error(declared) => format!("ERROR{}", after(" ", declared, name)),
    }
}

fn member(m: &Member) -> String {
    match &m.kind {
        MemberKind::Setting(s) => setting(s),
        MemberKind::Attr(b) => format!("attr {}", binding(b)),
        MemberKind::Spawn(s) => {
            let source = after(" on ", &s.source, |s| {
                name(&s.name) + &after(".", &s.event, name)
            });
            format!(
                "spawn {}{source} {}",
                call(&s.generator, &s.arguments),
                block(&s.body)
            )
        }
        MemberKind::Update(body) => format!("update {}", block(body)),
        MemberKind::Stage(s) => format!("stage {} {}", s.name.text, block(&s.body)),
        MemberKind::Repeat(r) => format!(
            "repeat {} {{{}}}",
            expr(&r.count),
            join(&r.members, "; ", member)
        ),
        MemberKind::Draw(d) => format!("draw {} {}", call(&d.kind, &d.settings), block(&d.body)),
        MemberKind::Error => "ERROR".into(),
    }
}

fn block(block: &Block) -> String {
    format!("{{{}}}", join(&block.statements, "; ", statement))
}

fn statement(statement: &Statement) -> String {
    match &statement.kind {
        StatementKind::Let(b) => format!("let {}", binding(b)),
        StatementKind::Var(b) => format!("var {}", binding(b)),
        StatementKind::PrivateVar(b) => format!("private var {}", binding(b)),
        StatementKind::Attr {
            private: true,
            binding: b,
            ..
        } => format!("private attr {}", binding(b)),
        StatementKind::Attr { binding: b, .. } => format!("attr {}", binding(b)),
        StatementKind::Assign {
            target, op, value, ..
        } => format!(
            "{} {}= {}",
            expr(target),
            op.map_or("", BinaryOp::symbol),
            expr(value)
        ),
        StatementKind::For {
            variable,
            over,
            body,
        } => {
            let over = match &**over {
                Iterable::Range(r) => range(r),
                Iterable::Query(query) => expr(query),
            };
            format!("for {} in {over} {}", variable.text, block(body))
        }
        StatementKind::Break => "break".into(),
        StatementKind::Continue => "continue".into(),
        StatementKind::Kill => "kill".into(),
        StatementKind::Return(value) => format!("return{}", after(" ", value, expr)),
        StatementKind::Signal(event) => format!("signal {}", event.text),
        StatementKind::Expr(e) => expr(e),
        StatementKind::Error => "ERROR".into(),
    }
}

fn expr(e: &Expr) -> String {
    match &e.kind {
        ExprKind::Int(value) => value.to_string(),
        ExprKind::Float(value) => format!("{value:?}"),
        ExprKind::Bool(value) => value.to_string(),
        ExprKind::Color(bytes) => format!("#{:08x}", u32::from_be_bytes(*bytes)),
        ExprKind::String(text) => format!("{text:?}"),
        ExprKind::Name(n) => name(n),
        ExprKind::List(list) => format!("[{}]", join(list, ", ", expr)),
        ExprKind::Unary { op, operand } => format!("({}{})", op.symbol(), expr(operand)),
        ExprKind::Binary {
            op, left, right, ..
        } => format!("({} {} {})", expr(left), op.symbol(), expr(right)),
        ExprKind::Call {
            function,
            arguments,
        } => call(function, arguments),
        ExprKind::MethodCall {
            receiver,
            method,
            arguments,
        } => format!("{}.{}", expr(receiver), call(method, arguments)),
        ExprKind::Member { base, member } => format!("{}.{}", expr(base), member.text),
        ExprKind::Index { base, index } => format!("{}[{}]", expr(base), expr(index)),
        ExprKind::If(i) => format!(
            "if {} {}{}",
            expr(&i.condition),
            block(&i.then),
            after(" else ", &i.otherwise, block)
        ),
        ExprKind::Error => "ERROR".into(),
    }
}
