use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::failure::usage;
use crate::source::{ImportOptions, Kind, Source};
use crate::{console, files};

#[derive(Args)]
pub struct Convert {
    /// A .psi file
    file: PathBuf,
    /// The .motes file to write
    #[arg(short, long, value_name = "OUT.motes")]
    output: PathBuf,
    /// Replace files that exist
    #[arg(short, long)]
    force: bool,
    #[command(flatten)]
    import: ImportOptions,
}

impl Convert {
    pub fn run(self) -> Result<()> {
        let name = self.file.display();
        match Kind::of(&self.file) {
            Kind::Preset(_) => return Err(usage(format!("to copy {name}, use `motes new`"))),
            Kind::Text => return Err(usage(format!("cannot convert {name}: it is not a .psi"))),
            _ => files::require_motes_name(&self.output)?,
        }
        self.import.check_against(&[&self.file])?;
        let source = Source::read(&self.file, &self.import)?;
        source.compile(&[])?;

        // The effect comes last, so that it never exists without its textures.
        let mut outputs: Vec<_> = (source.attachments.iter())
            .map(|(name, bytes)| (self.output.with_file_name(name), bytes.as_slice()))
            .collect();
        outputs.push((self.output, source.text.as_bytes()));
        files::write_new(&outputs, self.force)?;
        console::results(|out| {
            (outputs.iter()).try_for_each(|(path, _)| writeln!(out, "wrote {}", path.display()))
        })
    }
}
