//! The colours of findings.

use std::io;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

#[derive(Default)]
pub struct Palette {
    pub name: Style,
    pub place: Style,
    pub bad: Style,
}

impl Palette {
    /// Plain, unless standard output takes colour.
    pub fn of_stdout() -> Self {
        if AutoStream::auto(io::stdout()).current_choice() != ColorChoice::AlwaysAnsi {
            return Self::default();
        }
        Self {
            name: AnsiColor::Magenta.on_default(),
            place: AnsiColor::Green.on_default(),
            bad: AnsiColor::Red.on_default().bold(),
        }
    }
}
