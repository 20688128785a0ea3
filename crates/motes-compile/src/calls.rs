//! What a piece of text holds and calls, found without inlining it.

use motes_syntax::ast::*;

/// The calls and shared attributes in a function or an emitter, and its size.
#[derive(Default)]
pub struct Contents<'a> {
    /// How many expressions and statements it has.
    pub size: usize,
    pub calls: Vec<&'a Name>,
    /// Its `attr` statements that are not private.
    pub attributes: Vec<&'a Binding>,
    /// The names that it assigns to.
    pub assigned: Vec<&'a str>,
}

impl<'a> Contents<'a> {
    pub fn of_function(function: &'a Function) -> Self {
        let mut contents = Self::default();
        // Each inlining reads the names again, so very long ones count for more.
        let bytes = function.name.span.to(function.body.span).range().len();
        contents.size += function.inputs.len() + bytes / 256;
        function
            .inputs
            .iter()
            .flat_map(|input| &input.default)
            .for_each(|default| contents.expr(default));
        contents.block(&function.body);
        contents
    }

    pub fn of_emitter(emitter: &'a Emitter) -> Self {
        let mut contents = Self::default();
        contents.members(&emitter.members);
        contents
    }

    fn members(&mut self, members: &'a [Member]) {
        for member in members {
            match &member.kind {
                MemberKind::Attr(binding) => self.attributes.push(binding),
                MemberKind::Spawn(Spawn { body, .. })
                | MemberKind::Update(body)
                | MemberKind::Stage(Stage { body, .. }) => self.block(body),
                MemberKind::Repeat(repeat) => self.members(&repeat.members),
                MemberKind::Draw(draw) => {
                    self.arguments(&draw.settings);
                    self.block(&draw.body);
                }
                _ => {}
            }
        }
    }

    fn block(&mut self, block: &'a Block) {
        for statement in &block.statements {
            self.size += 1;
            match &statement.kind {
                StatementKind::Let(binding)
                | StatementKind::Var(binding)
                | StatementKind::PrivateVar(binding) => {
                    self.expr(&binding.value);
                }
                StatementKind::Attr {
                    private, binding, ..
                } => {
                    self.attributes.extend((!private).then_some(binding));
                    self.expr(&binding.value);
                }
                StatementKind::Assign { target, value, .. } => {
                    self.assigned.extend(target.as_name());
                    self.exprs([target, value]);
                }
                StatementKind::For { over, body, .. } => {
                    match &**over {
                        Iterable::Range(range) => self.exprs([&range.start, &range.end]),
                        Iterable::Query(query) => self.expr(query),
                    }
                    self.block(body);
                }
                StatementKind::Return(value) => self.exprs(value),
                StatementKind::Expr(expr) => self.expr(expr),
                StatementKind::Break
                | StatementKind::Continue
                | StatementKind::Kill
                | StatementKind::Signal(_)
                | StatementKind::Error => {}
            }
        }
    }

    fn arguments(&mut self, arguments: &'a [Argument]) {
        for argument in arguments {
            self.exprs(&argument.label);
            self.expr(&argument.value);
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.size += 1;
        match &expr.kind {
            ExprKind::List(items) => self.exprs(items),
            ExprKind::Unary { operand: inner, .. } | ExprKind::Member { base: inner, .. } => {
                self.expr(inner)
            }
            ExprKind::Binary { left, right, .. }
            | ExprKind::Index {
                base: left,
                index: right,
            } => {
                self.expr(left);
                self.expr(right);
            }
            ExprKind::Call {
                function,
                arguments,
            } => {
                self.calls.push(function);
                self.arguments(arguments);
            }
            ExprKind::MethodCall {
                receiver,
                arguments,
                ..
            } => {
                self.expr(receiver);
                self.arguments(arguments);
            }
            ExprKind::If(choice) => {
                self.expr(&choice.condition);
                self.block(&choice.then);
                choice.otherwise.iter().for_each(|block| self.block(block));
            }
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::Color(_)
            | ExprKind::String(_)
            | ExprKind::Name(_)
            | ExprKind::Error => {}
        }
    }
}
