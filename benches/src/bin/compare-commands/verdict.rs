//! What a command must answer before its time counts.

use crate::expected::{Counted, Expected};
use crate::process::Script;
use anyhow::{Result, ensure};
use std::io::{self, Write};
use std::{fs, path::Path, process::Command};
use utf8scan_benches::table::figure;

#[derive(Clone, Copy)]
pub enum Verdict {
    /// Exit 0, and no output.
    Valid,
    /// A line from us, and from the rival, for each of these things. Our exit code is 1.
    Finds(Counted, Counted),
    /// Exit 0, and this encoding. A rival may be wrong, which the table then says.
    Names(&'static str),
    /// Exactly this text.
    Gives(Expected),
    /// The same of us. The rival drops what we mend, so any text will do from it, also with values
    /// past U+10FFFF, which glibc's iconv lets through.
    Mends(Expected),
}

/// What a command answered.
#[derive(Default)]
pub struct Output {
    pub codes: Vec<Option<i32>>,
    start: Vec<u8>,
    len: u64,
    lines: u64,
    crc: crc32fast::Hasher,
    validator: utf8scan::Validator,
    is_ill_formed: bool,
}

impl Verdict {
    /// Runs `script` once.
    pub fn check(self, script: &Script, input: &Path, is_rival: bool) -> Result<Output> {
        let mut output = Output::default();
        output.codes = script.capture(&mut output)?.codes;
        let allowed = match self {
            Self::Finds(..) if !is_rival => 1..=1,
            Self::Finds(..) | Self::Gives(Expected::GoodLines) => 0..=1,
            Self::Mends(_) if is_rival => 0..=1,
            _ => 0..=0,
        };
        let worst = output.codes.iter().try_fold(0, |worst, &code| Some(code?.max(worst)));
        ensure!(worst.is_some_and(|code| allowed.contains(&code)), "exit codes {:?}", output.codes);

        output.is_ill_formed |= output.validator.finish().is_err();
        let is_right = match self {
            Self::Valid => output.len == 0,
            Self::Finds(ours, rivals) => {
                // JSON ends with a summary.
                let mut expected = usize::from(!is_rival && output.start.starts_with(b"{"));
                for entry in walkdir::WalkDir::new(input) {
                    if let Some(file) = Some(entry?).filter(|entry| entry.file_type().is_file()) {
                        expected +=
                            if is_rival { rivals } else { ours }.in_file(&fs::read(file.path())?);
                    }
                }
                output.lines == expected as u64
            }
            Self::Names(encoding) => is_rival || output.names(encoding),
            Self::Mends(_) if is_rival => output.len > 0,
            Self::Gives(text) | Self::Mends(text) => {
                output.crc.clone().finalize() == text.checksum(&decompressed(input)?)
            }
        };
        ensure!(is_right, "wrong output");
        Ok(output)
    }

    /// What the table adds to a time.
    pub fn note(self, output: &Output, seconds: f64) -> String {
        match self {
            Self::Finds(Counted::Errors, _) => {
                format!("{} million findings/s", figure(output.lines as f64 / seconds / 1e6))
            }
            Self::Names(encoding) if !output.names(encoding) => {
                format!("it does not say {encoding}")
            }
            Self::Mends(_) if output.is_ill_formed => "its output is not UTF-8".into(),
            _ => String::new(),
        }
    }
}

fn decompressed(input: &Path) -> io::Result<Vec<u8>> {
    match input.extension().is_some_and(|extension| extension == "gz") {
        true => Command::new("gzip").arg("-dc").arg(input).output().map(|output| output.stdout),
        false => fs::read(input),
    }
}

impl Output {
    /// Whether its answer, which may follow the input's name, is `encoding`.
    fn names(&self, encoding: &str) -> bool {
        let start = String::from_utf8_lossy(&self.start).to_lowercase();
        start.split_once(": ").map_or(&*start, |(_, answer)| answer).starts_with(encoding)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const START_LEN: usize = 1024;
        self.start.extend(bytes.iter().take(START_LEN - self.start.len()));
        self.len += bytes.len() as u64;
        self.lines += bytes.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.crc.update(bytes);
        self.is_ill_formed |= self.validator.push(bytes).is_err();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
