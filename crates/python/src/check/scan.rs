//! A job on other threads, which a Python thread drives.
//!
//! The job's threads never touch the interpreter, so they can outlive it. They send their output,
//! and their requests for bytes that only Python can read, to the thread that calls `next`.

use std::ffi::OsString;
use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;
use std::{mem, process, thread};

use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use utf8scan_engine::{Control, ReadAt};

use super::range::RangeSummary;
use crate::{buffer::with_bytes, support::pool};

/// When so many messages wait, the job does too, which keeps memory flat.
const MAX_WAITING: usize = 16;
/// How long Ctrl-C can go unnoticed.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(IntoPyObject)]
pub enum Output {
    /// Records, as JSON.
    Lines(Vec<u8>),
    /// A file for the caller to deal with.
    Name(OsString),
    Range(RangeSummary),
}

enum Message {
    Output(Output),
    Read { file: usize, offset: u64, len: usize, reply: SyncSender<io::Result<Vec<u8>>> },
    End(thread::Result<()>),
}

/// A running job. It stops when it is closed or dropped.
#[pyclass(module = "utf8scan._native")]
pub struct Scan {
    /// The lock only makes it `Sync`.
    messages: Option<Mutex<Receiver<Message>>>,
    control: Control,
    process: u32,
}

impl Scan {
    pub fn start(threads: usize, job: impl FnOnce(&Caller) + Send + 'static) -> PyResult<Self> {
        let ((sender, messages), control) = (mpsc::sync_channel(MAX_WAITING), Control::default());
        let caller = Caller { sender, control: control.clone() };
        // The pool's threads end with the job.
        pool(threads)?.spawn(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| job(&caller)));
            let _ = caller.sender.send(Message::End(outcome));
        });
        Ok(Self { messages: Some(messages.into()), control, process: process::id() })
    }
}

#[pymethods]
impl Scan {
    /// The next output, or None at the end.
    ///
    /// Meanwhile it calls `read(file, offset, length)` for up to so many bytes of the file with
    /// that index. An `OSError` from there becomes that file's failure.
    fn next(&mut self, read: &Bound<'_, PyAny>) -> PyResult<Option<Output>> {
        let py = read.py();
        if self.process != process::id() {
            return Err(PyRuntimeError::new_err("a check cannot go on in a forked process"));
        }
        while let Some(messages) = self.messages.as_mut().and_then(|it| it.get_mut().ok()) {
            py.check_signals()?;
            let message = match messages.try_recv() {
                Ok(message) => Ok(message),
                Err(_) => py.detach(move || Receiver::recv_timeout(&*{ messages }, PATIENCE)),
            };
            match message {
                Ok(Message::Output(output)) => return Ok(Some(output)),
                Ok(Message::Read { file, offset, len, reply }) => {
                    let _ = reply.send(match read.call1((file, offset, len)) {
                        Ok(data) => Ok(with_bytes(&data, <[u8]>::to_vec)?),
                        Err(error) if error.is_instance_of::<PyOSError>(py) => {
                            Err(io::Error::other(error.value(py).to_string()))
                        }
                        Err(error) => return Err(error),
                    });
                }
                Ok(Message::End(outcome)) => {
                    self.close();
                    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => unreachable!("a job says when it ends"),
            }
        }
        Ok(None)
    }

    /// Ends the job at its next read.
    fn close(&mut self) {
        self.control.cancel();
        let messages = self.messages.take();
        if self.process != process::id() {
            // A thread that the fork left behind may hold the channel's lock.
            mem::forget(messages);
        }
    }
}

impl Drop for Scan {
    fn drop(&mut self) {
        self.close();
    }
}

/// The job's line to the thread that drives it.
pub struct Caller {
    sender: SyncSender<Message>,
    pub control: Control,
}

impl Caller {
    pub fn send(&self, output: Output) -> ControlFlow<()> {
        if self.sender.send(Message::Output(output)).is_ok() { Continue(()) } else { Break(()) }
    }

    /// The file that the caller knows by this `index`.
    pub fn file(&self, index: usize) -> CallersFile {
        CallersFile(self.sender.clone(), index)
    }
}

pub struct CallersFile(SyncSender<Message>, usize);

impl ReadAt for CallersFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let (reply, answer) = mpsc::sync_channel(1);
        let _ = self.0.send(Message::Read { file: self.1, offset, len: buffer.len(), reply });
        let bytes = answer.recv().map_err(io::Error::other)??;
        let room = buffer.get_mut(..bytes.len());
        room.ok_or_else(|| io::Error::other("a read gave more bytes than it was asked for"))?
            .copy_from_slice(&bytes);
        Ok(bytes.len())
    }
}

/// For a stream, where the caller ignores the offset.
impl Read for CallersFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_at(buffer, 0)
    }
}
