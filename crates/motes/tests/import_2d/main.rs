//! Imported `.plist`, `.pex` and `.p` files, against the rules of their players.
#![cfg(feature = "import-2d")]

mod cocos;
mod designer;
mod faults;
mod gdx;
mod gdx_file;
mod gdx_player;
mod habits;
mod rig;
mod textures;
