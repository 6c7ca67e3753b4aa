//! What becomes of the signals that no thread waits for.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

/// Makes a write past the limit on file size fail, as on a full disk, and not kill the process. It
/// is a handler because children would inherit the signal as ignored.
pub fn survive_file_size_limit() {
    let _ = signal_hook::flag::register(libc::SIGXFSZ, std::sync::Arc::default());
}

/// Whether the process that started this one has it ignore the signal.
pub fn is_ignored(signal: libc::c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action the call only fills in the old one, and zeros are a valid action.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
