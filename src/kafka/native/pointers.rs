//! librdkafka's pointers, as Rust's owners, strings and slices.

use std::ffi::{CStr, c_char};

/// Owns a pointer of librdkafka's, which may be null, and frees it with the function given.
pub struct Owned<T>(pub *mut T, pub unsafe extern "C" fn(*mut T));

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: each is made from a new object and the function that destroys its type.
            unsafe { (self.1)(self.0) }
        }
    }
}

/// # Safety
/// `start` is null, or a C string that lasts for `'a`.
pub unsafe fn text<'a>(start: *const c_char) -> std::borrow::Cow<'a, str> {
    if start.is_null() { "".into() } else { unsafe { CStr::from_ptr(start) }.to_string_lossy() }
}

/// # Safety
/// `start` is null, or points to `length` items that last for `'a`.
pub unsafe fn items<'a, T>(start: *const T, length: usize) -> Option<&'a [T]> {
    (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start, length) })
}
