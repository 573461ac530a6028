//! The order of a build: read everything, work out the difference, and only then write.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use toolpage_query::language::primary;
use toolpage_query::manifest::{FORMAT, Header, Manifest};

use crate::index::{self, Indexer};
use crate::output::{Assets, Changes, Disk};
use crate::scan::{self, Home, Scanner};
use crate::{BuildError, Error, Published, Report, config, parallel, publish, warnings};

/// How many neighbouring pages a thread takes at a time.
const BATCH: usize = 32;

/// What to build.
pub struct Build<'a> {
    /// The built site.
    pub folder: &'a Path,
    /// Its `toolpage.toml`, if it has one.
    pub config: Option<&'a Path>,
    /// Change nothing, and only report what would change.
    pub is_check: bool,
    /// The polyfill as an ES module, for a site that asks for it.
    pub polyfill: &'a str,
    /// Told how many steps are done, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl Build<'_> {
    /// Adds the tools to the site.
    pub fn run(&self) -> Result<Report, BuildError> {
        let definition = self.config.map(config::load).transpose()?.unwrap_or_default();
        let (site, settings) = (&definition.site, &definition.pages);
        let disk = Disk::new(self.folder);
        // Two builds of one folder take turns, where the platform can lock a folder.
        let _turn = std::fs::File::open(self.folder).inspect(|folder| drop(folder.lock()));
        let found = scan::walk(self.folder)?;
        if found.files.is_empty() {
            return Err(BuildError::NoPages(self.folder.to_owned()));
        }
        let done = AtomicUsize::new(0);
        let step = || (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, 2 * found.files.len());

        let home = Home::find(&disk, &found.files)?;
        let language = site.language.clone().or(home.language).unwrap_or_else(|| "en".to_owned());
        let mut assets = Assets::default();
        let loader = publish::loader(&definition, self.polyfill, &mut assets);
        let scanner = Scanner::new(&disk, &definition, &loader, &language);
        let read = |indexer: &mut Indexer<'_>, files: &&[String]| {
            let scanned = files.iter().map(|file| scanner.scan(file, indexer).inspect(|_| step()));
            Ok::<_, BuildError>((scanned.collect::<Result<Vec<_>, _>>()?, indexer.finish_batch()))
        };
        let jobs: Vec<_> = found.files.chunks(BATCH).collect();
        let (results, indexers) = parallel::map_with(&jobs, |thread| Indexer::new(settings, thread), read)?;
        let (scanned, batches): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let scanned: Vec<_> = found.files.iter().zip(scanned.into_iter().flatten()).collect();
        let batches: Vec<_> = batches.into_iter().flatten().collect();

        let pages = index::languages(&batches);
        let mut tools = Vec::new();
        if settings.has_tools() {
            let mut languages: Vec<_> =
                pages.keys().cloned().chain(pages.is_empty().then(|| primary(&language))).collect();
            languages.sort_by_key(|tag| std::cmp::Reverse(pages.get(tag)));
            publish::put_first(&mut languages, &language, |tag| tag);
            let folder =
                assets.add_folder("pages", index::assemble(batches, &indexers, &languages, settings));
            tools = publish::page_tools(settings, &folder, &languages, &mut assets);
        }
        tools.extend(definition.tools.iter().map(|tool| publish::defined_tool(tool, &language, &mut assets)));
        tools.extend(
            definition
                .forms
                .iter()
                .map(|form| publish::form_tool(form, &scanned))
                .collect::<Result<Vec<_>, _>>()?,
        );

        let mut report = Report {
            pages,
            left_out: BTreeMap::new(),
            tools: Published::all(&tools, &definition.tools),
            changed: Vec::new(),
            warnings: [&definition.warnings[..], &warnings::of_pages(&disk, &scanned, &found.passed_over)]
                .concat(),
        };
        scanned
            .iter()
            .filter_map(|(_, page)| page.left_out)
            .for_each(|why| *report.left_out.entry(why).or_default() += 1);
        report.warnings.extend(self.config.and_then(|config| warnings::of_config(config, self.folder)));
        let toolpage = Header {
            format: FORMAT,
            root: String::new(),
            base: site.base.clone(),
            runtime: assets.add("runtime", "js", publish::RUNTIME),
            engine: assets.add("engine", "bin", publish::ENGINE),
        };
        assets.add("notices", "txt", publish::NOTICES);
        let name = site.name.clone().or(home.name).unwrap_or_default();
        let mut manifest = Manifest { name, description: site.description.clone(), tools, toolpage };
        let manifests = publish::manifest_copies(&mut manifest, &site.aliases);
        report.warnings.extend(warnings::of_manifest(&manifests, &manifest.tools));
        report.warnings.extend(warnings::of_data(&assets.oversized, &manifest.tools));
        let rewrites = scanned.into_iter().filter_map(|(_, page)| page.rewrite).collect();
        let changes = Changes::find(&disk, assets, manifests, rewrites)?;
        report.changed = changes.names();
        if !self.is_check {
            found
                .leftovers
                .iter()
                .try_for_each(|path| std::fs::remove_file(path).map_err(Error::file(path)))?;
            changes.apply(&disk, &step)?;
        }
        Ok(report)
    }
}
