//! Names of members that are listed as valid only once the archive around them has proved sound.

use std::io::{self, BufRead, BufReader, BufWriter, Write};

use utf8scan_engine::{Event, Failure, Name, archive::Spool};

use crate::{escape, report::Report};

/// Lists the valid texts.
#[derive(Default)]
pub struct ValidNames(Option<Held>);

/// The names from one archive, whose checksums are yet to come.
struct Held {
    archive: Name,
    lines: BufWriter<Spool>,
    error: Option<io::Error>,
    /// The members that lead to the last line, and where the lines from inside each start.
    starts: Vec<(Vec<u8>, u64)>,
}

impl ValidNames {
    pub fn take<T>(&mut self, event: &Event<T>, report: &mut Report) {
        if self.0.as_ref().is_some_and(|held| held.archive.path() != event.name().path()) {
            self.release(report);
        }
        match (event, &mut self.0) {
            (Event::Judged(name, verdict), held) if verdict.is_valid => match name.members() {
                [] => report.line(escape::name(name)),
                _ => held.get_or_insert_with(|| Held::new(name)).add(name),
            },
            (Event::Failed(name, Failure::Archive(error)), Some(held)) => {
                held.withdraw(&name.members()[..error.level()]);
            }
            _ => {}
        }
    }

    /// Prints the names that are waiting, now that their archive has been read.
    pub fn release(&mut self, report: &mut Report) {
        let Some(Held { archive, lines, error, .. }) = self.0.take() else { return };
        let printed = error.map_or(Ok(()), Err).and_then(|()| {
            let mut lines = BufReader::new(lines.into_inner()?.finish().reader_from(0)).lines();
            lines.try_for_each(|line| line.map(|line| report.line(line)))
        });
        printed.unwrap_or_else(|why| report.account_for(&Event::<()>::Failed(archive, why.into())));
    }
}

impl Held {
    fn new(member: &Name) -> Self {
        let lines = BufWriter::new(Spool::default());
        Self { archive: Name::of(member.path()), lines, error: None, starts: Vec::new() }
    }

    fn shared_with(&self, members: &[Vec<u8>]) -> usize {
        self.starts.iter().zip(members).take_while(|((last, _), name)| last == *name).count()
    }

    fn add(&mut self, name: &Name) {
        let size = self.lines.get_ref().size() + self.lines.buffer().len() as u64;
        let shared = self.shared_with(name.members());
        self.starts.truncate(shared);
        self.starts.extend(name.members()[shared..].iter().map(|member| (member.clone(), size)));
        let written = writeln!(self.lines, "{}", escape::name(name));
        self.error = self.error.take().or(written.err());
    }

    /// Forgets the names from inside the archive that `members` lead to.
    fn withdraw(&mut self, members: &[Vec<u8>]) {
        if self.shared_with(members) == members.len() {
            self.starts.truncate(members.len());
            let size = self.starts.last().map_or(0, |&(_, start)| start);
            let cut = self.lines.flush().and_then(|()| self.lines.get_mut().truncate(size));
            self.error = self.error.take().or(cut.err());
        }
    }
}
