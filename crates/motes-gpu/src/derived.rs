//! Kernels that this back end makes for itself, from those of a program.

use motes_ir::{Builder, Expr, Input, Kernel, Parent, Store, Type};

use crate::tools::AWAITED;

type Stores<'b> = Vec<(usize, Expr<'b>)>;

/// A kernel with the stores that `make` gives, which removes a particle if its second result holds.
fn build(make: impl for<'b> FnOnce(&'b Builder) -> (Stores<'b>, Expr<'b>)) -> Kernel {
    let builder = Builder::default();
    let (stores, removes) = make(&builder);
    let stores = stores.into_iter().map(|(word, value)| Store {
        word,
        value: value.value(),
    });
    let kernel = Kernel {
        stores: stores.collect(),
        removes: (!removes.is_never()).then(|| removes.value()),
        graph: builder.finish(),
        ..Kernel::default()
    };
    kernel.pruned()
}

/// What `kernel` outputs, and whether it removes the particle.
fn import<'b>(builder: &'b Builder, kernel: &Kernel) -> (Vec<Expr<'b>>, Expr<'b>) {
    let stored = kernel.stores.iter().map(|store| store.value);
    let roots = Vec::from_iter(stored.chain(kernel.removes));
    let mut copies = builder.import(&kernel.graph, &roots, |_| None);
    let removes = kernel.removes.and_then(|_| copies.pop());
    (copies, removes.unwrap_or(builder.of(false)))
}

/// The outputs of the surveys of one emitter, side by side.
pub fn surveys<'a>(kernels: impl Iterator<Item = &'a Kernel>) -> Kernel {
    build(|builder| {
        let (mut words, mut removes) = (Vec::new(), builder.of(false));
        for kernel in kernels {
            let (own, is_dead) = import(builder, kernel);
            words.extend(own);
            removes = removes | is_dead;
        }
        (words.into_iter().enumerate().collect(), removes)
    })
}

/// The columns of `cells.wgsl` for the particles that enter a grid, from its kernel.
pub fn entrants(kernel: &Kernel) -> Kernel {
    build(|builder| {
        let (entrant, is_dead) = import(builder, kernel);
        let cell = [2, 1, 0].map(|axis| entrant[axis] ^ i32::MIN);
        let (linear, position) = (entrant[3], &entrant[4..7]);
        let index = builder.input(Type::Int, Input::Index);
        let words = [&cell[..], &[index], position, &[linear]].concat();
        (
            words.into_iter().enumerate().collect(),
            is_dead | linear.lt(0),
        )
    })
}

/// Outputs nothing, and removes the dead.
pub fn living(parent: Parent) -> Kernel {
    build(|builder| {
        (
            Vec::new(),
            !builder.input(Type::Bool, Input::Column(parent.alive)),
        )
    })
}

/// Sets a parent's links to 0, before they are counted.
pub fn unlink(parent: Parent) -> Kernel {
    build(|builder| (vec![(parent.links, builder.of(0))], builder.of(false)))
}

/// After that, removes the dead that nothing needs.
pub fn release(parent: Parent) -> Kernel {
    build(|builder| {
        let links = builder.input(Type::Int, Input::Column(parent.links));
        let is_alive = builder.input(Type::Bool, Input::Column(parent.alive));
        let stores = vec![(parent.links, links & (!AWAITED).cast_signed())];
        (stores, !is_alive & links.equals(0))
    })
}
