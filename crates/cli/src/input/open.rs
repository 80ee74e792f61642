//! Opens an input, within the limits that the flags set.

use std::{fs::File, io};

use utf8scan_archive::{Buffer, Error, Limit, Limits, Opened, Opener, Source, refuse_stub};

use super::Input;
use crate::stdio;

/// The flags that raise the limits on archives.
#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Limits on archives")]
pub struct LimitArgs {
    /// Open at most N layers of compression and archives inside one another
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: u32,

    /// Refuse a tar name or PAX record longer than this
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().tar_header)]
    max_tar_header: u64,

    /// Past 1 GiB, refuse an archive that expands to more than N times its size
    #[arg(long, value_name = "N", default_value_t = Limits::default().expansion)]
    max_expansion: u64,

    /// Memory that the threads share for decompression windows; larger ones take turns
    #[arg(long, value_name = "BYTES", default_value_t = Limits::default().window_budget)]
    window_budget: u64,
}

impl LimitArgs {
    /// What opens the archives of a run.
    pub fn opener(&self) -> Opener {
        let limits = Limits {
            depth: self.max_depth,
            tar_header: self.max_tar_header,
            expansion: self.max_expansion,
            window_budget: self.window_budget,
        };
        Opener::new(limits)
    }
}

/// What is wrong with an archive, and which flag would let it through.
pub fn describe(error: &Error) -> String {
    let flag = match error.limit() {
        None => return error.to_string(),
        Some(Limit::Depth) => "--max-depth",
        Some(Limit::TarHeader) => "--max-tar-header",
        Some(Limit::Expansion) => "--max-expansion",
    };
    format!("{error} ({flag} raises the limit)")
}

impl Input {
    /// Opens it as a file. Standard input is one too, though it may be a pipe.
    pub fn open(&self) -> io::Result<File> {
        if !self.is_stdin() {
            return File::open(&self.path);
        }
        #[cfg(unix)]
        let stdin = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
        #[cfg(windows)]
        let stdin = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
        let stdin = File::from(stdin?);
        stdio::widen_pipe(&stdin);
        Ok(stdin)
    }

    /// Reads the start of its `file`, and tells text from archives and binary formats.
    pub fn sort<'b>(
        &self,
        file: File,
        opener: &Opener,
        buffer: &'b mut Buffer,
    ) -> io::Result<Opened<'b>> {
        let mut opened = match self.is_piped(&file) {
            true => opener.open_reader(file, buffer)?,
            false => opener.open(file, buffer)?,
        };
        if let Opened::Plain(source) = &mut opened {
            refuse_stub(self.name().path_bytes(), &mut source.reader()?)?;
        }
        Ok(opened)
    }

    /// Takes its `file` as the bytes that it is.
    pub fn raw<'b>(&self, file: File, buffer: &'b mut Buffer) -> io::Result<Source<'b>> {
        match self.is_piped(&file) {
            true => Source::from_reader(file, buffer),
            false => Source::from_file(file, buffer),
        }
    }

    /// For a pipe or terminal on standard input, work starts after fewer bytes.
    fn is_piped(&self, file: &File) -> bool {
        self.is_stdin() && !file.metadata().is_ok_and(|file| file.is_file())
    }
}
