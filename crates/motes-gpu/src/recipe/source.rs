//! The WGSL around a kernel.
//!
//! A job's record has, in this order: three lists and a word, which `work` in `kernel.wgsl` reads; a list
//! and two columns for each ancestor; the words `LIVING_WORD` and `BUNDLES_WORD`; a word for each of
//! [`Needs::inputs`]; and a `Grid` for each of the program's, if it queries any.

use motes_ir::{Buffer, Input, Kernel, Program};

use super::{Channel, Needs, Role};
use crate::machine::{Access, NONE, Shader, Spread};
use crate::tools::{BUNDLE, constant, wgsl};

const HEAD_WORDS: usize = 10;
const ANCESTOR_WORDS: usize = 5;
const GRID_WORDS: usize = 5;

pub fn shader(program: &Program, kernel: &Kernel, needs: &Needs) -> Shader {
    let living_word = HEAD_WORDS + ANCESTOR_WORDS * needs.ancestors.len();
    let first_input = living_word + 2;
    let function = motes_wgsl::function("kernel", kernel, |input| {
        let noted = needs.inputs.iter().position(|&own| own == input);
        match (input, noted.map(|place| first_input + place)) {
            (Input::Uniform(_), Some(word)) => Input::Uniform(word),
            (Input::Count(_), Some(word)) => Input::Count(word),
            (Input::Survey(_), Some(word)) => Input::Survey(word),
            (Input::Roll(_), Some(word)) => Input::Roll(word),
            (Input::Ancestor { emitter, column }, _) => Input::Ancestor {
                emitter: needs
                    .ancestors
                    .iter()
                    .take_while(|&&own| own != emitter)
                    .count(),
                column,
            },
            _ => input,
        }
    });

    let emitter = &program.emitters[needs.emitter];
    let channel = |wanted| needs.channels.iter().position(|&own| own == wanted);
    let is_staged = channel(Channel::Kept).is_some();
    let link = match needs.role {
        Role::Birth(generator) => program.generators[generator].link,
        _ => emitter.link.map(|link| link.column),
    };
    let constants = [
        ("ALIVE_COLUMN", emitter.parent.map(|parent| parent.alive)),
        ("ANCESTORS", Some(needs.ancestors.len())),
        ("BUNDLE", Some(BUNDLE as usize)),
        ("BUNDLES_WORD", Some(living_word + 1)),
        ("CHANNELS", Some(needs.channels.len())),
        ("COPIES", Some(needs.copies() as usize)),
        ("GRID_WORDS", Some(GRID_WORDS)),
        ("GRIDS_WORD", Some(first_input + needs.inputs.len())),
        ("KEPT", channel(Channel::Kept)),
        ("LINK", link),
        ("LIVING", channel(Channel::Living)),
        ("LIVING_WORD", Some(living_word)),
        ("OTHERS", Some(Buffer::Others as usize)),
        ("OVERRUN", channel(Channel::Overrun)),
        (
            "STAGED_STORES",
            Some(if is_staged { needs.columns } else { 0 }),
        ),
    ];
    let mut constants = String::from_iter(
        constants.map(|(name, value)| constant(name, value.map_or(NONE, |value| value as u32))),
    );
    constants += &format!(
        "const IS_BIRTH = {};\nconst IS_OUTPUT = {};\n",
        matches!(needs.role, Role::Birth(_)),
        matches!(needs.role, Role::Output(_)),
    );

    // A particle that moves takes along the columns that the kernel leaves alone.
    let is_carried = |column: &usize| {
        let is_stored = kernel.stores.iter().any(|store| store.word == *column);
        needs.role == Role::Update && is_staged && !is_stored
    };
    let carried = (0..needs.columns).filter(is_carried);
    let carried = carried.map(|column| format!("    store({column}u, read_column({column}u));\n"));
    let carry = format!("fn carry() {{\n{}}}\n", String::from_iter(carried));

    let mut parts = vec![
        &*constants,
        wgsl!("kernel"),
        motes_wgsl::OPERATIONS,
        &carry,
        &function,
    ];
    match needs.channels.is_empty() {
        true => parts.extend([wgsl!("each_lane"), "fn raise(channel: u32) {}"]),
        false => parts.push(wgsl!("sieve")),
    }
    if !needs.searched.is_empty() {
        parts.extend([wgsl!("cells"), wgsl!("search")]);
    }
    let name = format!("motes {:?} of emitter {}", needs.role, needs.emitter);
    Shader::new(name, Spread::Tiles, Access::Heap, &parts)
}
