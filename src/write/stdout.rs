//! Standard output as a stream of bytes.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::sys::pipe;
use crate::tuple::{Error, Result};

/// Standard output, with no buffer of its own.
pub struct Stdout;

static WRITTEN: AtomicBool = AtomicBool::new(false);

impl Stdout {
    pub fn write(mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            WRITTEN.store(true, Ordering::Relaxed);
            match rustix::io::write(io::stdout(), bytes) {
                Ok(written) => bytes = &bytes[written..],
                Err(rustix::io::Errno::INTR) => {}
                // Another user of the descriptor has made it non-blocking.
                Err(rustix::io::Errno::AGAIN) => std::thread::sleep(Duration::from_millis(1)),
                Err(rustix::io::Errno::PIPE) => return Err(Error::Closed),
                Err(error) => {
                    return Err(Error::stopped(format!("cannot write the output: {error}")));
                }
            }
        }
        Ok(())
    }

    pub fn is_untouched() -> bool {
        !WRITTEN.load(Ordering::Relaxed)
    }

    /// Makes what was written durable, if it went to a file.
    pub fn sync() -> Result<()> {
        if !pipe::is_file(io::stdout()) {
            return Ok(());
        }
        rustix::fs::fdatasync(io::stdout())
            .map_err(|error| Error::stopped(format!("cannot sync the output: {error}")))
    }

    /// Notices a reader that has gone while there was nothing to write.
    pub fn check_reader() -> Result<Duration> {
        let gone = pipe::is_pipe(io::stdout()) && pipe::hangs_up(io::stdout(), Duration::ZERO);
        if gone { Err(Error::Closed) } else { Ok(Duration::from_millis(200)) }
    }
}
