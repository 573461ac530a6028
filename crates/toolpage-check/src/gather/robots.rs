//! What a site's `robots.txt` asks of a crawler, by RFC 9309.

#[derive(Debug, Default)]
pub struct Robots {
    /// Patterns, and whether each allows.
    rules: Vec<(String, bool)>,
    pub sitemaps: Vec<String>,
}

/// `*` stands for anything, and a last `$` for the end.
fn matches(pattern: &str, path: &str) -> bool {
    let (pattern, is_anchored) = pattern.strip_suffix('$').map_or((pattern, false), |rest| (rest, true));
    let mut parts = pattern.split('*');
    let Some(rest) = path.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let last = if is_anchored { parts.next_back() } else { None };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| last.map_or(!is_anchored || rest.is_empty(), |last| rest.ends_with(last)))
}

impl Robots {
    pub fn read(text: &str) -> Self {
        let (mut ours, mut anyones, mut sitemaps) = (None::<Vec<_>>, Vec::new(), Vec::new());
        let (mut agents, mut has_rules) = (Vec::new(), false);
        for (key, value) in text.lines().filter_map(|line| line.split('#').next()?.split_once(':')) {
            match (&*key.trim().to_ascii_lowercase(), value.trim()) {
                ("sitemap", url) => sitemaps.push(url.to_owned()),
                ("user-agent", agent) => {
                    if std::mem::take(&mut has_rules) {
                        agents.clear();
                    }
                    agents.push(agent.to_ascii_lowercase());
                    agents.retain(|agent| matches!(&**agent, "*" | "toolpage"));
                    agents.dedup();
                }
                (verb @ ("allow" | "disallow"), pattern) => {
                    has_rules = true;
                    for agent in &agents {
                        let rules = if agent == "*" { &mut anyones } else { ours.get_or_insert_default() };
                        rules.extend((!pattern.is_empty()).then(|| (pattern.to_owned(), verb == "allow")));
                    }
                }
                _ => {}
            }
        }
        Self { rules: ours.unwrap_or(anyones), sitemaps }
    }

    /// The longest pattern that matches decides, and in a tie the one that allows.
    pub fn allows(&self, path_and_query: &str) -> bool {
        let matching = self.rules.iter().filter(|(pattern, _)| matches(pattern, path_and_query));
        matching.map(|(pattern, allows)| (pattern.len(), *allows)).max().is_none_or(|(_, allows)| allows)
    }
}

#[test]
fn follows_the_most_exact_rule_of_the_most_exact_group() {
    let anyone = "User-agent: other\nDisallow: /\n\nUser-agent: a\nUSER-AGENT: *\nDisallow: /in # no\nAllow: /in/open\nDisallow: /*.cgi$\nDisallow: /x$\n";
    for (text, path, expected) in [
        (anyone, "/", true),
        (anyone, "/in/a", false),
        (anyone, "/in/open/a", true),
        (anyone, "/a.cgi/b.cgi", false),
        (anyone, "/a.cgi?b", true),
        (anyone, "/x", false),
        (anyone, "/xy", true),
        ("User-agent: *\nDisallow: /\nUser-agent: Toolpage\nDisallow:", "/a", true),
    ] {
        assert_eq!(Robots::read(text).allows(path), expected, "{path}");
    }
}
