//! A scheduled kernel as the statements of a function.

use motes_ir::schedule::{Step, schedule};
use motes_ir::{Input, Kernel, LoopId, Node, Value};

use crate::expression::{constant, from_word, operation, read, to_word, type_name};

/// The text of `fn name()`, which runs `kernel`. Its hooks are asked for each input by the numbers
/// that `renumber` gives it.
pub fn function(name: &str, kernel: &Kernel, renumber: impl Fn(Input) -> Input) -> String {
    let mut writer = Writer {
        kernel,
        variables: String::new(),
        statements: String::new(),
        depth: 1,
        guards: 0,
    };
    writer.given_values(renumber);
    schedule(kernel)
        .into_iter()
        .for_each(|step| writer.step(step));
    writer.results();
    format!(
        "fn {name}() {{\n{}{}}}\n",
        writer.variables, writer.statements
    )
}

struct Writer<'a> {
    kernel: &'a Kernel,
    /// The declarations of what outlasts the block that sets it.
    variables: String,
    statements: String,
    /// How many blocks are open, and how many of those are guards.
    depth: usize,
    guards: usize,
}

impl Writer<'_> {
    fn name(&self, value: Value) -> String {
        let graph = &self.kernel.graph;
        match graph.node(value) {
            Node::Exit(id, variable) => self.name(graph.loop_of(id).carried[variable].current),
            Node::Found(id) => format!("{}.found", self.search(id)),
            Node::Spent(id) => format!("{}.spent", self.search(id)),
            _ => format!("v{}", value.index()),
        }
    }

    fn search(&self, id: LoopId) -> String {
        format!("search{}", self.kernel.graph.loop_of(id).node.index())
    }

    fn word(&self, value: Value) -> String {
        to_word(self.kernel.graph.ty(value), &self.name(value))
    }

    fn line(&mut self, text: &str) {
        self.statements += &format!("{:1$}{text}\n", "", 4 * self.depth);
    }

    fn open(&mut self, heading: &str) {
        self.line(&format!("{heading} {{"));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// Declares a variable for the whole function, and sets it here.
    fn set(&mut self, name: &str, ty: &str, expression: &str) {
        self.variables += &format!("    var {name}: {ty};\n");
        self.line(&format!("{name} = {expression};"));
    }

    fn define(&mut self, value: Value, expression: &str) {
        let name = self.name(value);
        // The select that reads a guarded value comes after its guard.
        if self.guards > 0 {
            self.set(&name, type_name(self.kernel.graph.ty(value)), expression);
        } else {
            self.line(&format!("let {name} = {expression};"));
        }
    }

    fn given_values(&mut self, renumber: impl Fn(Input) -> Input) {
        let graph = &self.kernel.graph;
        for value in graph.values() {
            match graph.node(value) {
                Node::Const(ty, bits) => self.define(value, &constant(ty, bits)),
                Node::Input(ty, input) => {
                    self.define(value, &from_word(ty, &read(renumber(input))))
                }
                _ => {}
            }
        }
    }

    fn step(&mut self, step: Step) {
        match step {
            Step::Compute(value) => self.define(value, &self.expression(value)),
            Step::Guard(condition, side) => {
                self.open(&format!(
                    "if {}{}",
                    if side { "" } else { "!" },
                    self.name(condition)
                ));
                self.guards += 1;
            }
            Step::EndGuard => {
                self.guards -= 1;
                self.close();
            }
            Step::Loop(id) => self.begin_loop(id),
            Step::EndLoop(id) => self.end_loop(id),
            Step::Emit(index) => self.emit(index),
        }
    }

    fn expression(&self, value: Value) -> String {
        let graph = &self.kernel.graph;
        match graph.node(value) {
            Node::Op(op, operands) => operation(
                op,
                graph.ty(operands[0]),
                &operands.map(|operand| self.name(operand)),
            ),
            Node::Fetch(ty, buffer, index) => from_word(
                ty,
                &format!("fetch({}u, {})", buffer as usize, self.word(index)),
            ),
            node => unreachable!("{node:?} takes no step"),
        }
    }

    fn begin_loop(&mut self, id: LoopId) {
        let graph = &self.kernel.graph;
        let definition = graph.loop_of(id);
        for variable in &definition.carried {
            let ty = type_name(graph.ty(variable.current));
            self.set(&self.name(variable.current), ty, &self.name(variable.first));
        }
        let mut goes_on = self.name(definition.carried[0].current);
        if let Some(query) = definition.query {
            let (search, request) = (
                self.search(id),
                query.request.map(|word| self.word(word)).join(", "),
            );
            self.set(
                &search,
                "Search",
                &format!("start_search({}u, array({request}))", query.grid),
            );
            goes_on += &format!(" && find_next(&{search})");
        }
        self.open(&format!("while {goes_on}"));
    }

    /// All variables change at once, and one may become another's value.
    fn end_loop(&mut self, id: LoopId) {
        let carried = &self.kernel.graph.loop_of(id).carried;
        for variable in carried {
            self.line(&format!(
                "let next_{} = {};",
                self.name(variable.current),
                self.name(variable.next)
            ));
        }
        for variable in carried {
            self.line(&format!("{0} = next_{0};", self.name(variable.current)));
        }
        self.close();
    }

    fn emit(&mut self, index: usize) {
        let emit = &self.kernel.emits[index];
        self.open(&format!("if {}", self.name(emit.when)));
        self.line(&format!("raise({index}u);"));
        let earlier = self.kernel.emits[..index].iter();
        let first: usize = earlier.map(|emit| emit.record.len()).sum();
        for (word, &value) in (first..).zip(&emit.record) {
            self.line(&format!("emit({word}u, {});", self.word(value)));
        }
        self.close();
    }

    fn results(&mut self) {
        let kernel = self.kernel;
        for store in &kernel.stores {
            self.line(&format!(
                "store({}u, {});",
                store.word,
                self.word(store.value)
            ));
        }
        let [removes, overrun] = [kernel.removes, kernel.overrun]
            .map(|flag| flag.map_or("false".into(), |flag| self.name(flag)));
        self.line(&format!("report({removes}, {overrun});"));
    }
}
