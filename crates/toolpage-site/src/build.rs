//! The order of a build: read everything, work out the difference, and only then write.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use toolpage_query::language::primary;
use toolpage_query::manifest::{Entry, FORMAT, Header, LINKED, Manifest, Plan, WELL_KNOWN};
use toolpage_query::pages::url_of;

use crate::definition::{Definition, Form, Source};
use crate::index::{self, Indexer};
use crate::output::{Assets, Changes, Disk};
use crate::scan::{self, Scanned, Scanner};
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

fn form_tool(form: &Form, pages: &[(&String, Scanned)]) -> Result<Entry, BuildError> {
    let annotated = pages.iter().flat_map(|(file, page)| page.forms.iter().map(move |found| (file, found)));
    let own: Vec<_> = annotated.filter(|(_, found)| found.name == form.name).collect();
    let (file, _) =
        own.iter().min_by_key(|(file, _)| file.len()).ok_or_else(|| BuildError::NoForm(form.name.clone()))?;
    let controls: BTreeSet<_> =
        own.iter().flat_map(|(_, found)| &found.controls).map(String::as_str).collect();
    if let Some((param, _)) = form.params.iter().find(|(param, _)| !controls.contains(&**param)) {
        let controls = Vec::from_iter(controls).join(", ");
        return Err(BuildError::NoControl { name: form.name.clone(), param: param.clone(), controls });
    }
    Ok(Entry {
        name: form.name.clone(),
        title: String::new(),
        description: form.description.clone(),
        input_schema: Value::Null,
        annotations: Value::Null,
        plan: Plan::Form(url_of("", scan::path_of(file))),
    })
}

fn published(entry: &Entry, definition: &Definition) -> Published {
    let named = |source| Published { name: entry.name.clone(), source, ..Published::default() };
    match definition.tools.iter().find(|tool| tool.name == entry.name).map(|tool| &tool.source) {
        Some(Source::Collection(rows)) => Published {
            fields: rows.published.clone(),
            records: Some(rows.records),
            drafts: Some(rows.drafts),
            ..named("collection")
        },
        Some(Source::Document(value)) => Published {
            fields: value.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect(),
            ..named("document")
        },
        Some(Source::Script(_)) => named("script"),
        None => named(if entry.plan.is_data() { "pages" } else { "form" }),
    }
}

/// The manifest at each of its places.
fn copies(mut manifest: Manifest, aliases: &[String]) -> BTreeMap<String, Vec<u8>> {
    let copy = |name: &str| {
        manifest.toolpage.root =
            Some("../".repeat(name.matches('/').count())).filter(|up| !up.is_empty()).unwrap_or("./".into());
        (name.to_owned(), serde_json::to_vec(&manifest).unwrap_or_default())
    };
    [WELL_KNOWN, LINKED].into_iter().chain(aliases.iter().map(String::as_str)).map(copy).collect()
}

impl Build<'_> {
    /// Adds the tools to the site.
    pub fn run(&self) -> Result<Report, BuildError> {
        let definition = self.config.map(config::load).transpose()?.unwrap_or_default();
        let Definition { site, pages: settings, .. } = &definition;
        let disk = Disk { root: self.folder };
        // Two builds of one folder take turns, where the platform can lock a folder.
        let _turn = std::fs::File::open(self.folder).inspect(|folder| drop(folder.lock()));
        let found = scan::walk(self.folder)?;
        if found.files.is_empty() {
            return Err(BuildError::NoPages(self.folder.to_owned()));
        }
        let done = AtomicUsize::new(0);
        let step = || (self.progress)(done.fetch_add(1, Ordering::Relaxed) + 1, 2 * found.files.len());

        let (home_language, home_name) = scan::home(&disk, &found.files)?;
        let language = site.language.clone().or(home_language).unwrap_or_else(|| "en".to_owned());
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
        if settings.search || settings.read || settings.list {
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
            definition.forms.iter().map(|form| form_tool(form, &scanned)).collect::<Result<Vec<_>, _>>()?,
        );

        let mut report = Report {
            pages,
            left_out: BTreeMap::new(),
            tools: tools.iter().map(|entry| published(entry, &definition)).collect(),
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
        let name = site.name.clone().or(home_name).unwrap_or_default();
        let manifests =
            copies(Manifest { name, description: site.description.clone(), tools, toolpage }, &site.aliases);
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
