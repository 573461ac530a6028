//! Has the linker put the code of the main job side by side. The kernel maps a program in large pieces, so
//! scattered code would make nearly all of the binary resident.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=hot-code.ld");
    let var = |name| env::var(name).unwrap_or_default();
    // Not every linker reads such a script, so one that the user has chosen is left alone.
    let flags = var("CARGO_ENCODED_RUSTFLAGS");
    let is_usual_linker = var("RUSTC_LINKER").is_empty() && !flags.contains("link");
    if var("CARGO_CFG_TARGET_OS") == "linux" && var("PROFILE") == "release" && is_usual_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/hot-code.ld", var("CARGO_MANIFEST_DIR"));
    }
}
