//! Stops a build for any system but Linux with one sentence, in place of hundreds of errors.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system != "linux") {
        println!(
            "cargo::error=tuplekit builds only for Linux, whose file locks, leases and renames its \
             guarantees rest on."
        );
    }
}
