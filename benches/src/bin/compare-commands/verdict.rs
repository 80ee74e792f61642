//! What a command must answer before its time counts.

use crate::expected::Expected;
use crate::process::Script;
use anyhow::{Result, ensure};
use std::io::{self, Write};
use std::{fs, path::Path};
use utf8scan_benches::table::figure;

#[derive(Clone, Copy)]
pub enum Verdict {
    /// Exit 0, and no output unless it says "utf-8".
    Valid,
    /// Exit 1, and some output.
    Invalid,
    /// The same, with a line for each finding. A rival's exit code may say that it found some.
    Findings,
    /// Exit 0, whatever the output.
    Passed,
    /// Some output. Which encoding made-up text is taken for is not judged here.
    Answered,
    /// Exit 0, and exactly this text.
    Gives(Expected),
    /// The same of us. The rival drops what we mend, so any text will do from it, also with values
    /// past U+10FFFF, which glibc's iconv lets through. Its exit code differs between systems.
    Mends(Expected),
    /// The same lines as every other contender.
    SameLines,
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
    /// Runs `script` once. `reference` carries the checksum of our output to the rivals.
    pub fn check(
        self,
        script: &Script,
        input: &Path,
        reference: &mut Option<u32>,
    ) -> Result<Output> {
        let mut output = Output::default();
        output.codes = script.capture(&mut output)?.codes;
        let is_rival = reference.is_some();
        let crc = output.crc.clone().finalize();
        let is_same = *reference.get_or_insert(crc) == crc;

        let allowed = match self {
            Self::Valid | Self::Passed | Self::Gives(_) => 0..=0,
            Self::Mends(_) if !is_rival => 0..=0,
            Self::Invalid => 1..=1,
            Self::Findings if !is_rival => 1..=1,
            _ => 0..=1,
        };
        let worst = output.codes.iter().try_fold(0, |worst, &code| Some(code?.max(worst)));
        ensure!(worst.is_some_and(|code| allowed.contains(&code)), "exit codes {:?}", output.codes);

        output.is_ill_formed |= output.validator.finish().is_err();
        let is_excused = is_rival && matches!(self, Self::Mends(_) | Self::Findings);
        ensure!(!output.is_ill_formed || is_excused, "output is not UTF-8");
        let is_right = match self {
            Self::Valid => {
                let start = String::from_utf8_lossy(&output.start).to_lowercase();
                start.is_empty() || start.contains("utf-8")
            }
            Self::Invalid | Self::Findings => output.lines > 0,
            Self::Answered => output.len > 0,
            Self::Mends(_) if is_rival => output.len > 0,
            Self::Gives(text) | Self::Mends(text) => crc == text.checksum(&fs::read(input)?),
            Self::SameLines => is_same,
            Self::Passed => true,
        };
        ensure!(is_right, "wrong output");
        Ok(output)
    }

    /// What the table adds to a time.
    pub fn note(self, output: &Output, seconds: f64) -> String {
        match self {
            // The last line is the summary.
            Self::Findings => {
                format!("{} million findings/s", figure((output.lines - 1) as f64 / seconds / 1e6))
            }
            _ if output.is_ill_formed => "its output is not UTF-8".into(),
            _ => String::new(),
        }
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
