use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use motes_syntax::{Diagnostic, Sources, Style, format, parse};

use crate::console::{self, counted};
use crate::files;

#[derive(Args)]
pub struct Fmt {
    /// The .motes files to format
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if any file is not formatted
    #[arg(long)]
    check: bool,
}

impl Fmt {
    /// Goes on past a file that fails, so that one run reports them all.
    pub fn run(self) -> Result<()> {
        self.files
            .iter()
            .try_for_each(|it| files::require_motes_name(it))?;
        let (mut changed, mut failed) = (Vec::new(), 0);
        for file in &self.files {
            match self.format(file) {
                Ok(true) => changed.push(file.display()),
                Ok(false) => {}
                Err(error) => {
                    console::error(&error);
                    failed += 1;
                }
            }
        }
        let verb = if self.check {
            "not formatted:"
        } else {
            "formatted"
        };
        let told = console::results(|out| {
            (changed.iter()).try_for_each(|file| writeln!(out, "{verb} {file}"))
        });
        let all = counted(self.files.len(), "file");
        if failed > 0 {
            bail!("{failed} of {all} could not be formatted");
        }
        if self.check && !changed.is_empty() {
            bail!("`motes fmt` would change {} of {all}", changed.len());
        }
        told
    }

    /// Whether the file was not in the standard layout.
    fn format(&self, file: &Path) -> Result<bool> {
        let name = file.display().to_string();
        let failure = || format!("cannot format {name}");
        let bytes = files::read_ordinary(file).with_context(failure)?;
        let text =
            (motes_syntax::text_of(&bytes).map_err(anyhow::Error::msg)).with_context(failure)?;
        let (mut sources, mut diagnostics) = (Sources::new(), Vec::new());
        let id = sources.add(&name, text);
        let tree = parse(id, text, &mut diagnostics);
        diagnostics.retain(Diagnostic::is_error);
        for error in &diagnostics {
            console::remark(format_args!("{}\n", error.render(&sources, Style::Ansi)));
        }
        if !diagnostics.is_empty() {
            bail!("{}: it has errors, so it is left as it is", failure());
        }
        let formatted = format(text, &tree);
        if formatted != text && !self.check {
            motes_export::write_whole(file, formatted.as_bytes())?;
        }
        Ok(formatted != text)
    }
}
