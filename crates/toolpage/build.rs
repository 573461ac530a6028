//! Has the linker put the code of the main job side by side. The kernel maps a program in large pieces, so
//! scattered code would make nearly all of the binary resident.

use std::env;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=hot-code.ld");
    let var = |name| env::var(name).unwrap_or_default();
    // Not every linker reads such a script, so one that the user has chosen is left alone.
    let flags = var("CARGO_ENCODED_RUSTFLAGS");
    let is_usual_linker = var("RUSTC_LINKER").is_empty() && !flags.contains("link");
    if var("CARGO_CFG_TARGET_OS") == "linux" && var("PROFILE") == "release" && is_usual_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/hot-code.ld", var("CARGO_MANIFEST_DIR"));
        // The loader reads every relocation at start-up, and unpacked they take over a megabyte.
        if var("HOST") == var("TARGET") && glibc_version() >= Some((2, 36)) {
            println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        }
    }
}

fn glibc_version() -> Option<(u32, u32)> {
    let answer =
        String::from_utf8(Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout).ok()?;
    let mut numbers = answer.trim().strip_prefix("glibc ")?.split('.').map(|number| number.parse().ok());
    numbers.next()?.zip(numbers.next()?)
}
