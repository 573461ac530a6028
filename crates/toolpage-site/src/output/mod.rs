//! What differs between a site's folder and its build, and making up the difference.

mod assets;
mod disk;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde::{Deserialize, Serialize};
use toolpage_query::File;
use toolpage_query::manifest::{FORMAT, format_of};

pub use assets::{Assets, FOLDER, Folder, Packed};
pub use disk::{Disk, TEMPORARY};

use crate::scan::Rewrite;
use crate::{BuildError, Error, parallel};

const LEDGER: &str = "toolpage/files.json";

/// The files that we wrote, and so may remove.
#[derive(Serialize, Deserialize)]
struct Ledger {
    format: u64,
    written: BTreeSet<String>,
}

/// All that a build has to do. Working it out changes nothing.
pub struct Changes {
    assets: Vec<File>,
    manifests: Vec<File>,
    pages: Vec<Rewrite>,
    stale: BTreeSet<String>,
    wanted: BTreeSet<String>,
    listed: BTreeSet<String>,
}

fn is_our_manifest(bytes: &[u8]) -> bool {
    serde_json::from_slice(bytes).is_ok_and(|json| format_of(&json).is_some())
}

fn read_ledger(disk: &Disk<'_>) -> Result<BTreeSet<String>, BuildError> {
    disk.refuse_link(FOLDER)?;
    let Some(bytes) = disk.read(LEDGER)? else { return Ok(BTreeSet::new()) };
    let ledger: Ledger =
        serde_json::from_slice(&bytes).map_err(|_| BuildError::NotOurs(disk.path(LEDGER)))?;
    if ledger.format > FORMAT {
        return Err(BuildError::NewerFormat(disk.root.to_owned()));
    }
    Ok(ledger.written.into_iter().filter(|name| Disk::is_within(name)).collect())
}

fn not_on_disk(disk: &Disk<'_>, assets: Assets) -> Result<Vec<File>, BuildError> {
    // Thousands of files may be in a folder that does not exist yet, and one look tells that of them all.
    let mut absent = Disk::folders(assets.files.keys());
    absent.retain(|folder| !disk.path(folder).exists());
    let is_fresh = parallel::map_files(&Vec::from_iter(&assets.files), |(name, bytes)| {
        let found = if absent.contains(Disk::folder_of(name)) { None } else { disk.read(name)? };
        Ok::<_, BuildError>(found.is_some_and(|found| assets::have_same_content(bytes, &found)))
    })?;
    Ok(assets
        .files
        .into_iter()
        .zip(is_fresh)
        .filter_map(|(asset, is_fresh)| (!is_fresh).then_some(asset))
        .collect())
}

impl Changes {
    pub fn find(
        disk: &Disk<'_>,
        assets: Assets,
        manifests: BTreeMap<String, Vec<u8>>,
        pages: Vec<Rewrite>,
    ) -> Result<Self, BuildError> {
        let listed = read_ledger(disk)?;
        let wanted: BTreeSet<_> = assets.files.keys().chain(manifests.keys()).cloned().collect();
        Disk::folders(wanted.union(&listed)).into_iter().try_for_each(|folder| disk.refuse_link(folder))?;

        let mut changes =
            Self { assets: Vec::new(), manifests: Vec::new(), pages, stale: BTreeSet::new(), wanted, listed };
        for (name, bytes) in manifests {
            match disk.read(&name)? {
                Some(found) if found == bytes => {}
                Some(found) if !is_our_manifest(&found) => return Err(BuildError::NotOurs(disk.path(&name))),
                _ => changes.manifests.push((name, bytes)),
            }
        }
        changes.assets = not_on_disk(disk, assets)?;
        for name in changes.listed.difference(&changes.wanted) {
            // Someone may have put a file of their own in the place of an alias.
            let is_ours = match [".bin", ".js", ".txt"].iter().any(|ending| name.ends_with(ending)) {
                true => name.starts_with(&format!("{FOLDER}/")),
                false => disk.read(name)?.is_some_and(|found| is_our_manifest(&found)),
            };
            changes.stale.extend(is_ours.then(|| name.clone()));
        }
        Ok(changes)
    }

    /// The files that would be written or removed.
    pub fn names(&self) -> Vec<String> {
        let written = self.manifests.iter().chain(&self.assets).map(|(name, _)| name);
        let names = self.pages.iter().map(|page| &page.file).chain(written).chain(&self.stale).cloned();
        names.chain((self.listed != self.wanted).then(|| LEDGER.to_owned())).collect()
    }

    /// Each step leaves a site that works: nothing is named before it exists, or removed while it is named.
    pub fn apply(self, disk: &Disk<'_>, on_page: &(dyn Fn() + Sync)) -> Result<(), BuildError> {
        let note = |written: BTreeSet<String>| {
            let json = serde_json::to_vec(&Ledger { format: FORMAT, written }).unwrap_or_default();
            disk.replace(LEDGER, &[&json], None)
        };
        for folder in Disk::folders(&self.wanted) {
            fs::create_dir_all(disk.path(folder)).map_err(Error::file(disk.path(folder)))?;
        }
        if !self.wanted.is_subset(&self.listed) {
            note(&self.listed | &self.wanted)?;
        }
        parallel::map_files(&self.assets, |(name, bytes)| disk.create(name, bytes))?;
        self.manifests.iter().try_for_each(|(name, bytes)| disk.replace(name, &[bytes], None))?;
        // Neighbours share a folder, whose lock threads would otherwise queue for.
        let batches: Vec<_> = self.pages.chunks(64).collect();
        parallel::map_files(&batches, |pages| {
            pages.iter().try_for_each(|page| page.apply(disk).inspect(|()| on_page()))
        })?;

        self.stale.iter().try_for_each(|name| disk.remove(name))?;
        for folder in Disk::folders(&self.stale).into_iter().rev() {
            // This fails, as it should, for one that still holds something.
            let _ = fs::remove_dir(disk.path(folder));
        }
        if !self.listed.is_subset(&self.wanted) {
            note(self.wanted)?;
        }
        Ok(())
    }
}
