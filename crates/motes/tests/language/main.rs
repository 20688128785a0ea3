//! The effect language, as `docs/language.md` describes it, through the library and on every back
//! end.

#[macro_use]
mod tables;

mod attributes;
mod builtins;
mod control;
mod docs;
mod drawing;
mod flyweights;
mod generators;
mod instance;
mod limits;
mod links;
mod messages;
mod modules;
mod mutations;
mod names;
mod others;
mod programs;
mod random;
mod run;
mod samples;
mod sources;
mod spaces;
mod values;
