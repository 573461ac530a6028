//! What `js/site/runtime.ts` loads in a page. `scripts/build-wasm.mjs` builds it.
//!
//! An export is told only a length. It takes that many bytes with `receive`, and answers with `reply`.

#![allow(unsafe_code, reason = "this crate is the boundary with JavaScript")]

#[cfg(not(feature = "stemmer"))]
mod engine;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    fn receive(into: *mut u8);
    safe fn reply(start: *const u8, length: usize);
}

fn received(length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    // SAFETY: the page writes exactly the `length` bytes that it announced.
    unsafe { receive(bytes.as_mut_ptr()) };
    bytes
}

fn received_text(length: usize) -> String {
    String::from_utf8(received(length)).unwrap_or_default()
}

/// Replies with the stem of a word.
#[cfg(feature = "stemmer")]
#[unsafe(no_mangle)]
pub extern "C" fn stem(length: usize) {
    let algorithm = const { toolpage_query::language::algorithm(env!("STEMMER")).unwrap() };
    let word = received_text(length);
    let stem = pagefind_stem::Stemmer::create(algorithm).stem(&word);
    reply(stem.as_ptr(), stem.len());
}
