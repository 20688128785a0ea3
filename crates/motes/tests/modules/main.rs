//! Each standard module against its closed form or its statistics, on every back end.

mod balls;
mod carried;
mod cleaners;
mod collision;
mod conduction;
mod container;
mod flocking;
mod forces;
mod growth;
mod heat;
mod links;
mod liquid;
mod mechanics;
mod motion;
mod outline;
mod plexus;
mod run;
mod shapes;
mod solids;

use run::{DT, ORIGIN, Run, assert_near};
