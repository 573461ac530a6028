//! The files that a build adds, under names that change with their content.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Read;

use flate2::{Compress, Compression, FlushCompress};
use sha2::{Digest, Sha256};
use toolpage_core::limits;
use toolpage_query::File;

use crate::parallel;

/// The folder that holds them.
pub const FOLDER: &str = "toolpage";
/// Less is compressed sooner than threads can be started for it.
const LEAST_SHARED_BYTES: usize = 256 << 10;

/// Content as a zlib stream.
pub struct Packed {
    bytes: Vec<u8>,
    /// Of the content, since a compressor's output may differ between processors.
    digest: [u8; 32],
    is_oversized: bool,
}

thread_local! {
    /// One is costly to make, and the allocator may never reuse its memory.
    static COMPRESSOR: RefCell<Compress> = RefCell::new(Compress::new(Compression::new(5), true));
}

impl Packed {
    pub fn new(content: &[u8]) -> Self {
        // Room for content that cannot be compressed, so that one call always finishes.
        let mut bytes = Vec::with_capacity(content.len() + content.len() / 8 + 64);
        COMPRESSOR.with_borrow_mut(|compressor| {
            compressor.reset();
            compressor
                .compress_vec(content, &mut bytes, FlushCompress::Finish)
                .expect("a fresh compressor takes any bytes");
        });
        bytes.shrink_to_fit();
        let is_oversized = content.len().max(bytes.len()) > limits::DATA_FILE_BYTES;
        Self { bytes, digest: Sha256::digest(content).into(), is_oversized }
    }
}

/// Files that belong together, and are replaced together.
pub struct Folder {
    pub files: Vec<(String, Packed)>,
}

impl Folder {
    pub fn pack(files: &[File]) -> Self {
        let pack = |(name, content): &File| (name.clone(), Packed::new(content));
        if files.iter().map(|(_, content)| content.len()).sum::<usize>() < LEAST_SHARED_BYTES {
            return Self { files: files.iter().map(pack).collect() };
        }
        let Ok((files, _)) = parallel::map_with(files, drop, |(), file| Ok::<_, !>(pack(file)));
        Self { files }
    }
}

fn short(digest: &[u8]) -> String {
    digest[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[derive(Default)]
pub struct Assets {
    /// By their paths from the site's root.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The paths of those that are too large to be read with no browser.
    pub oversized: Vec<String>,
}

impl Assets {
    /// Adds a file as it is, and returns its path.
    pub fn add(&mut self, name: &str, extension: &str, bytes: impl Into<Vec<u8>>) -> String {
        let bytes = bytes.into();
        let path = format!("{FOLDER}/{name}-{}.{extension}", short(&Sha256::digest(&bytes)));
        self.files.insert(path.clone(), bytes);
        path
    }

    /// Adds a folder, and returns its path.
    pub fn add_folder(&mut self, name: &str, folder: Folder) -> String {
        let mut digest = Sha256::new();
        for (name, packed) in &folder.files {
            digest.update(name);
            digest.update(packed.digest);
        }
        let path = format!("{FOLDER}/{name}-{}", short(&digest.finalize()));
        let oversized = folder.files.iter().filter(|(_, packed)| packed.is_oversized);
        self.oversized.extend(oversized.map(|(name, _)| format!("{path}/{name}")));
        self.files
            .extend(folder.files.into_iter().map(|(name, packed)| (format!("{path}/{name}"), packed.bytes)));
        path
    }
}

/// Whether two files are the same, or are zlib streams of the same.
pub fn have_same_content(ours: &[u8], found: &[u8]) -> bool {
    let inflated = |bytes, limit| {
        let mut content = Vec::new();
        flate2::bufread::ZlibDecoder::new(bytes).take(limit).read_to_end(&mut content).ok().map(|_| content)
    };
    ours == found
        || inflated(ours, u64::MAX).is_some_and(|ours| inflated(found, ours.len() as u64 + 1) == Some(ours))
}
