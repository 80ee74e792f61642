//! Runs a command line without a shell, whose start-up would be in every time.

use crate::inputs::Input;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use wait4::Wait4;

/// The word for the file in which a command leaves its output, and that file's name.
const OUT: &str = "OUT";

/// Where the programs and the inputs are.
pub struct Places {
    pub binary: PathBuf,
    pub this: PathBuf,
    pub inputs: PathBuf,
}

impl Places {
    /// The bytes on disk of a file, or of all the files in a folder.
    pub fn size_of(&self, input: Input) -> u64 {
        let entries = walkdir::WalkDir::new(self.inputs.join(input.file_name())).into_iter();
        let metadata = entries.filter_map(|entry| entry.ok()?.metadata().ok());
        metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()).sum()
    }
}

/// Pipelines that run one after another.
pub struct Script {
    pipelines: Vec<Vec<Stage>>,
    folder: PathBuf,
    writes_file: bool,
}

struct Stage {
    variable: Option<(String, String)>,
    /// A program and its arguments.
    words: Vec<OsString>,
}

#[derive(Default)]
pub struct Run {
    /// The exit code of each stage.
    pub codes: Vec<Option<i32>>,
    /// The resident memory of the largest stage, which counts the pages of a mapped file.
    pub peak_bytes: u64,
}

impl Script {
    /// Fails with a note for the table if a program or the input is missing.
    pub fn new(command: &str, input: Input, places: &Places) -> Result<Self, String> {
        let input = input.file_name();
        if !places.inputs.join(&input).exists() {
            return Err("the input could not be made".into());
        }
        let pipeline =
            |text: &str| text.split(" | ").map(|text| Stage::new(text, &input, places)).collect();
        Ok(Self {
            pipelines: command.split(" ; ").map(pipeline).collect::<Result<_, _>>()?,
            folder: places.inputs.clone(),
            writes_file: command.contains(OUT),
        })
    }

    /// Runs to the end, with standard output on the null device.
    pub fn run(&self) -> Result<Run> {
        self.run_into(None)
    }

    /// Runs to the end, and gives `output` what was printed, or else left in the output file.
    pub fn capture(&self, output: &mut dyn Write) -> Result<Run> {
        if !self.writes_file {
            return self.run_into(Some(output));
        }
        let (run, path) = (self.run()?, self.folder.join(OUT));
        io::copy(&mut File::open(&path).context("no output file")?, output)?;
        Ok(run)
    }

    fn run_into(&self, mut output: Option<&mut dyn Write>) -> Result<Run> {
        if self.writes_file {
            // An earlier command's file must not pass for this one's.
            let _ = fs::remove_file(self.folder.join(OUT));
        }
        let mut run = Run::default();
        for pipeline in &self.pipelines {
            let mut children = self.start(pipeline, output.is_some())?;
            let last = children.last_mut().and_then(|child| child.stdout.take());
            if let (Some(mut last), Some(output)) = (last, &mut output) {
                io::copy(&mut last, output)?;
            }
            for mut child in children {
                let usage = child.wait4()?;
                run.codes.push(usage.status.code());
                run.peak_bytes = run.peak_bytes.max(usage.rusage.maxrss);
            }
        }
        Ok(run)
    }

    fn start(&self, pipeline: &[Stage], is_captured: bool) -> Result<Vec<Child>> {
        let mut children: Vec<Child> = Vec::new();
        for Stage { variable, words } in pipeline {
            let is_read = is_captured || children.len() + 1 < pipeline.len();
            let before = children.last_mut().and_then(|child| child.stdout.take());
            let child = Command::new(&words[0])
                .args(&words[1..])
                // Cargo sets it, and every library would first be sought in its many folders.
                .env_remove("LD_LIBRARY_PATH")
                .envs(variable.clone())
                .current_dir(&self.folder)
                .stdin(before.map_or(Stdio::null(), Stdio::from))
                .stdout(if is_read { Stdio::piped() } else { Stdio::null() })
                .stderr(Stdio::null())
                .spawn();
            children.push(child.with_context(|| format!("cannot start {:?}", words[0]))?);
        }
        Ok(children)
    }
}

impl Stage {
    fn new(text: &str, input: &str, places: &Places) -> Result<Self, String> {
        let (mut variable, mut words) = (None, Vec::<OsString>::new());
        for word in text.split(' ') {
            match (word, word.split_once('=')) {
                (_, Some((name, value))) => variable = Some((name.into(), value.into())),
                ("IN", _) => words.push(input.into()),
                ("utf8scan", _) => words.push(places.binary.clone().into()),
                ("simdutf8-mmap", _) => {
                    words.extend([places.this.clone().into(), "--simdutf8".into()]);
                }
                // Found now, so that searching PATH is in nobody's time.
                _ if words.is_empty() || word == "isutf8" => {
                    let program = which::which(word);
                    words.push(program.map_err(|_| format!("{word} is not installed"))?.into());
                }
                _ => words.push(word.into()),
            }
        }
        Ok(Self { variable, words })
    }
}

/// `command` as code in a table's cell.
pub fn in_markdown(command: &str) -> String {
    format!("`{}`", command.replace('|', "\\|"))
}
