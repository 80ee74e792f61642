//! Standard output and standard error.

use std::{
    io::{self, ErrorKind, Write},
    ops::ControlFlow,
};

use super::{
    Sink,
    output::{Output, Stream},
    progress,
};
use crate::stdio;

pub struct Console {
    /// `None` until there is a result to print.
    stdout: Option<Box<dyn Write + Send>>,
    flow: ControlFlow<()>,
}

impl Console {
    pub fn new() -> Self {
        Self { stdout: None, flow: ControlFlow::Continue(()) }
    }

    fn print(&mut self, output: &Output) -> io::Result<()> {
        for (stream, lines) in output.runs() {
            match stream {
                Stream::Out => self.stdout()?.write_all(lines)?,
                Stream::Err => warn(lines),
            }
        }
        self.stdout.as_mut().map_or(Ok(()), Write::flush)
    }

    fn stdout(&mut self) -> io::Result<&mut dyn Write> {
        Ok(match &mut self.stdout {
            Some(stdout) => stdout,
            none => none.insert(Box::new(stdio::stdout()?)),
        })
    }
}

impl Sink for Console {
    fn accept(&mut self, output: &mut Output) -> ControlFlow<()> {
        if self.flow.is_continue()
            && output.len() > 0
            && let Err(error) = progress::suspend(|| self.print(output))
        {
            self.flow = ControlFlow::Break(());
            // A reader that has seen enough, such as `head`, is no cause for a message.
            if error.kind() != ErrorKind::BrokenPipe {
                output.tally.failed += 1;
                warn(format!("utf8scan: standard output: {error}\n").as_bytes());
            }
        }
        output.clear_lines();
        self.flow
    }
}

/// If standard error fails there is nowhere left to say so, and the status still tells the outcome.
fn warn(lines: &[u8]) {
    let _ = io::stderr().write_all(lines);
}
