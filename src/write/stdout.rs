//! Standard output as a stream of bytes.

use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use crate::base::{Error, Result};
use crate::sys::pipe;

/// Standard output, with no buffer of its own.
pub struct Stdout;

/// Keeps its first error.
struct StdoutWriter(Result<()>);

impl Write for StdoutWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.clone().and_then(|()| Stdout::write(bytes));
        self.0.as_ref().map(|()| bytes.len()).map_err(|_| io::ErrorKind::Other.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

static WRITTEN: AtomicU64 = AtomicU64::new(0);

impl Stdout {
    /// How long a silent reader is waited for, where input is at stake. There must be a limit,
    /// since a parent may wait for the whole pipeline before it reads.
    pub const PATIENCE: Duration = Duration::from_secs(60);
    /// The longest write that a pipe keeps in one piece.
    pub const ATOMIC: usize = rustix::pipe::PIPE_BUF;

    /// Writes all of `bytes`, with no buffer, and waits if the reader is slow.
    pub fn write(mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            match rustix::io::write(io::stdout(), bytes) {
                Ok(written) => {
                    WRITTEN.fetch_add(written as u64, Ordering::Relaxed);
                    bytes = &bytes[written..];
                }
                Err(rustix::io::Errno::INTR) => {}
                // Another user of the descriptor has made it non-blocking.
                Err(rustix::io::Errno::AGAIN) => std::thread::sleep(Duration::from_millis(1)),
                Err(rustix::io::Errno::PIPE | rustix::io::Errno::CONNRESET) => {
                    return Err(Error::Closed);
                }
                Err(error) => {
                    return Err(Error::stopped(format!("cannot write the output: {error}")));
                }
            }
        }
        Ok(())
    }

    /// Lets `write` use it as a library expects to. An error of the output outranks that of `write`,
    /// which will only have passed it on.
    pub fn write_with(write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(64 << 10, StdoutWriter(Ok(())));
        let written = write(&mut out).map(|()| drop(out.flush()));
        out.into_parts().0.0.and(written)
    }

    /// Writes text so that a message in the same pipe falls between two of its lines.
    pub fn write_lines(mut text: &[u8]) -> Result<()> {
        while Self::has_messages() && text.len() > Self::ATOMIC {
            let last_end = memchr::memrchr(b'\n', &text[..Self::ATOMIC]);
            let Some(end) = last_end.or_else(|| memchr::memchr(b'\n', text)) else { break };
            Self::write(&text[..=end])?;
            text = &text[end + 1..];
        }
        Self::write(text)
    }

    /// Whether it is a pipe that standard error shares.
    pub fn has_messages() -> bool {
        static IS_SHARED: LazyLock<bool> = LazyLock::new(|| {
            pipe::is_same(io::stdout(), io::stderr()) && pipe::is_channel(io::stdout())
        });
        *IS_SHARED
    }

    /// Ends the row that a full disk or a kill has cut short in a file that is appended to.
    pub fn begin_line() -> Result<()> {
        let is_cut = pipe::follows_content(io::stdout())
            && pipe::ends_within_a_line(io::stdout()).unwrap_or(false);
        if is_cut { Self::write(b"\n") } else { Ok(()) }
    }

    /// The lines and columns of the terminal, if it is one that knows them.
    pub fn size() -> Option<(usize, usize)> {
        let size = rustix::termios::tcgetwinsize(io::stdout()).ok()?;
        (size.ws_row > 1 && size.ws_col > 0).then(|| (size.ws_row.into(), size.ws_col.into()))
    }

    /// The bytes that this process has written.
    pub fn written() -> u64 {
        WRITTEN.load(Ordering::Relaxed)
    }

    /// Whether this process has yet to write a byte to it.
    pub fn is_untouched() -> bool {
        Self::written() == 0
    }

    /// How long to leave a reader, for which the wait began at `since`, before the next look.
    pub fn pause(since: Instant) -> Duration {
        (since.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(20))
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
        let gone = pipe::hangs_up(io::stdout(), Duration::ZERO) && pipe::is_channel(io::stdout());
        if gone { Err(Error::Closed) } else { Ok(Duration::from_millis(200)) }
    }
}
