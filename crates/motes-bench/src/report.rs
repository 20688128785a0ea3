//! What a load found.

use std::fmt;

use crate::chart::Panel;
use crate::table::{NOT_RUN, Table, figure};

/// What a load found.
pub struct Report {
    /// Its measurements.
    pub table: Table,
    /// How they stand to its targets.
    pub verdicts: Vec<Verdict>,
    /// The names and versions of the peers that took part.
    pub peers: Vec<String>,
    /// Its sentence for the README.
    pub headline: Option<String>,
    /// Its part of the README's chart.
    pub panels: Vec<Panel>,
}

impl Report {
    /// One whose table has this header.
    pub fn new(header: impl IntoIterator<Item: ToString>) -> Self {
        Self {
            table: Table::new(header),
            verdicts: Vec::new(),
            peers: Vec::new(),
            headline: None,
            panels: Vec::new(),
        }
    }

    /// Holds `measured` to `target`. The unit is written straight after each number.
    pub fn judge(&mut self, what: impl Into<String>, measured: f64, unit: &str, target: Target) {
        self.verdicts
            .push(Verdict::new(what, measured, unit, target));
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.table)?;
        if !self.peers.is_empty() {
            writeln!(f, "\nMeasured with {}.", self.peers.join(" and "))?;
        }
        Ok(())
    }
}

/// A bound on a figure.
#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// A figure beside its target.
pub struct Verdict {
    what: String,
    measured: String,
    target: String,
    pub met: bool,
}

impl Verdict {
    pub fn new(what: impl Into<String>, measured: f64, unit: &str, target: Target) -> Self {
        let (target, met) = match target {
            Target::AtMost(most) => (format!("at most {most}{unit}"), measured <= most),
            Target::AtLeast(least) => (format!("at least {least}{unit}"), measured >= least),
        };
        Self {
            what: what.into(),
            measured: match measured.is_nan() {
                true => NOT_RUN.to_owned(),
                false => figure(measured) + unit,
            },
            target,
            met,
        }
    }

    /// A target that either of two figures may meet.
    pub fn or(self, other: Self) -> Self {
        Self {
            what: format!("{}; {}", self.what, other.what),
            measured: format!("{}; {}", self.measured, other.measured),
            target: format!("{}, or {}", self.target, other.target),
            met: self.met || other.met,
        }
    }
}

/// The table of targets.
pub fn targets<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Table {
    let mut table = Table::new(["figure", "measured", "target", "met"]);
    for verdict in verdicts {
        let met = if verdict.met { "yes" } else { "**no**" };
        table.row([&verdict.what, &verdict.measured, &verdict.target, met]);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::Target::{AtLeast, AtMost};
    use super::*;

    #[test]
    fn a_target_is_met_by_the_figure_and_not_by_its_rounding() {
        let verdict = |measured, target| Verdict::new("", measured, "×", target);
        assert!(verdict(1.15, AtMost(1.15)).met && !verdict(1.151, AtMost(1.15)).met);
        assert!(verdict(3.0, AtLeast(3.0)).met && !verdict(2.999, AtLeast(3.0)).met);
        assert!(!verdict(f64::NAN, AtMost(1.0)).met && !verdict(f64::NAN, AtLeast(1.0)).met);
        assert!(verdict(1.0, AtLeast(2.0)).or(verdict(1.0, AtMost(2.0))).met);
        assert!(!verdict(1.0, AtLeast(2.0)).or(verdict(3.0, AtMost(2.0))).met);
    }
}
