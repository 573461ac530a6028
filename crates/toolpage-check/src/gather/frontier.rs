//! The pages that are still to be visited.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use toolpage_core::address::names_loopback;
use toolpage_host::{Tour, Unread};
use url::{Position, Url};

use super::robots::Robots;
use super::sitemap::read_sitemap;
use crate::evidence::FailedPage;

const MOST_SITEMAPS: usize = 20;
const LARGEST_SITEMAP: usize = 50 << 20;
const LARGEST_ROBOTS: usize = 512 << 10;
/// Filters and calendars make addresses without end.
const QUERIES_PER_PATH: usize = 20;
const NOT_PAGES: &str = "7z apk atom avi avif bz2 css csv deb dmg doc docx epub exe gif gz ico ics iso jar jpeg jpg js json \
    m4a map md mjs mov mp3 mp4 msi odt ogg pdf png ppt pptx rar rpm rss svg tar tgz ttf txt wasm wav webm webp woff woff2 xls xlsx xml xz zip";
/// Links that do something although they are links, with `-` and `_` left out.
const ACTIONS: [&str; 8] =
    ["logout", "logoff", "signout", "signoff", "unsubscribe", "addtocart", "delete", "remove"];

pub struct Frontier {
    origin: url::Origin,
    robots: Robots,
    /// A `robots.txt` that could not be reached, and so forbids the crawl.
    pub unread_robots: Option<FailedPage>,
    waiting: VecDeque<Url>,
    known: HashSet<Url>,
    queries: HashMap<String, usize>,
    most: usize,
    /// How many pages it has taken in.
    pub count: usize,
    /// It has turned one away for lack of room.
    pub is_full: bool,
    /// It has turned one away for any reason but what it is.
    pub is_partial: bool,
}

fn is_page(url: &Url) -> bool {
    let path = url.path().to_ascii_lowercase();
    let extension = path.rsplit_once('.').map(|(_, extension)| extension);
    let words = url[Position::BeforePath..].to_ascii_lowercase().replace(['-', '_'], "");
    !NOT_PAGES.split(' ').any(|known| Some(known) == extension)
        && !words.split(['/', '.', '?', '&', '=']).any(|word| ACTIONS.contains(&word))
}

/// The address under which a page counts as the same one.
pub fn canonical(url: &Url) -> Url {
    let mut url = url.clone();
    url.set_fragment(None);
    if let Some(folder) = url.path().strip_suffix("/index.html").map(|folder| format!("{folder}/")) {
        url.set_path(&folder);
    }
    url
}

impl Frontier {
    /// For the origin of `first`, which has been visited.
    pub fn new(first: &Url, most: usize) -> Self {
        Self {
            origin: first.origin(),
            robots: Robots::default(),
            unread_robots: None,
            waiting: VecDeque::new(),
            known: HashSet::from([canonical(first)]),
            queries: HashMap::new(),
            most,
            count: 1,
            is_full: false,
            is_partial: false,
        }
    }

    pub fn next(&mut self) -> Option<Url> {
        self.waiting.pop_front()
    }

    /// Takes in a page, unless it is known or there is no room.
    pub fn add(&mut self, url: Url) {
        if self.known.contains(&canonical(&url)) {
            return;
        }
        if self.count >= self.most {
            (self.is_full, self.is_partial) = (true, true);
            return;
        }
        self.known.insert(canonical(&url));
        self.count += 1;
        self.waiting.push_back(url);
    }

    /// Takes in where a link leads, if a crawler should go there.
    pub fn follow(&mut self, link: &str) {
        let Ok(mut url) = Url::parse(link) else { return };
        url.set_fragment(None);
        if url.origin() != self.origin || self.known.contains(&canonical(&url)) || !is_page(&url) {
            return;
        }
        let queries = self.queries.entry(url.path().to_owned()).or_default();
        *queries += usize::from(url.query().is_some());
        if (url.query().is_some() && *queries > QUERIES_PER_PATH)
            || !self.robots.allows(&url[Position::BeforePath..])
        {
            self.is_partial = true;
        } else {
            self.add(url);
        }
    }

    /// Reads `robots.txt`, and gives the pages in the site's sitemaps. A developer's own server is not asked for leave.
    pub async fn prepare(&mut self, tour: &Tour, first: &Url, timeout: Duration) -> Vec<String> {
        let Ok(address) = first.join("/robots.txt") else { return Vec::new() };
        let file = tour.read(&address, LARGEST_ROBOTS, timeout).await;
        if matches!(file, Err(Unread::Unreachable)) && !names_loopback(first) {
            let reason =
                "the server failed to give it, and until it does no link may be followed.".to_owned();
            self.unread_robots =
                Some(FailedPage { url: address.into(), reason, is_missing: false, linked_from: None });
        }
        let robots = Robots::fetched(file);
        let usual = ["/sitemap.xml", "sitemap.xml"].map(str::to_owned);
        let mut waiting: VecDeque<_> = robots.sitemaps.iter().cloned().chain(usual).collect();
        if !names_loopback(first) {
            self.robots = robots;
        }
        let (mut read, mut pages) = (HashSet::new(), Vec::new());
        while let Some(address) =
            waiting.pop_front().filter(|_| read.len() < MOST_SITEMAPS && pages.len() < self.most)
        {
            let Some(url) = first
                .join(&address)
                .ok()
                .filter(|url| url.origin() == self.origin && read.insert(url.clone()))
            else {
                continue;
            };
            let (found, is_index) =
                read_sitemap(&tour.read(&url, LARGEST_SITEMAP, timeout).await.unwrap_or_default());
            if is_index { waiting.extend(found) } else { pages.extend(found) }
        }
        pages
    }
}

#[test]
fn tells_pages_from_files_and_actions() {
    for (path, expected) in [
        ("/v1.2/guide", true),
        ("/blog/how-to-log-out-safely", true),
        ("/a.PDF", false),
        ("/users/sign_out", false),
        ("/logout.php", false),
        ("/?action=delete&id=3", false),
    ] {
        assert_eq!(
            is_page(&Url::parse("https://a.example").unwrap().join(path).unwrap()),
            expected,
            "{path}"
        );
    }
}
