//! A report as one page, with no script and no other file. `maud` escapes every value.

#[cfg(test)]
mod properties;
mod trial;

use maud::{DOCTYPE, Html, html};
use toolpage_core::text::{counted, printable};

use super::report::readable_time;
use super::{CaseReport, Change, Grade, Report, Tally, percent};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/// Beyond this many, a case's trials do not fit in its row.
const MOST_DOTS: usize = 20;

/// A count with its thousands set apart.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

/// A file with only its own folder, since many a suite is called `evals.json`.
fn shortened(path: &str) -> String {
    path.rmatch_indices(['/', '\\']).nth(1).map_or(path, |(at, _)| &path[at + 1..]).to_owned()
}

fn mark(grade: Option<Grade>) -> Html {
    let name = grade.map_or("waiting", Grade::name);
    html! { span.mark.(name) role="img" aria-label=(name) {} }
}

/// The interval as a band on a scale from none to all, with the rate as a point in it.
fn band(tally: &Tally, threshold: Option<f64>) -> Html {
    let at = |share: f64| format!("{:.1}%", share * 100.0);
    html! {
        span.band aria-hidden="true" {
            @if let (Some(rate), Some([low, high])) = (tally.rate, tally.interval) {
                i style={"left:" (at(low)) ";width:" (at(high - low))} {}
                b style={"left:" (at(rate))} {}
            }
            @if let Some(threshold) = threshold { u style={"left:" (at(threshold))} {} }
        }
    }
}

fn overview(report: &Report) -> Html {
    let tally = &report.summary;
    let figures = [
        ("Passed", grouped(tally.passed as u64)),
        ("Failed", grouped(tally.failed as u64)),
        ("Errors", grouped(tally.errors as u64)),
        ("Steps a trial", format!("{:.1}", tally.mean_steps())),
        ("Tokens in", grouped(tally.tokens.input)),
        ("Tokens out", grouped(tally.tokens.output)),
    ];
    let grade = match (report.complete, report.passed) {
        (false, _) => Grade::Error,
        (true, false) => Grade::Fail,
        (true, true) => Grade::Pass,
    };
    html! {
        section.overview {
            div.rate {
                p { strong { (tally.rate.map_or("–".to_owned(), percent)) } " pass rate" }
                (band(tally, Some(report.setting.threshold)))
                p.quiet {
                    @if let Some(range) = tally.range() { "95% interval " (range) ", over " }
                    (counted(tally.judged(), "judged trial"))
                }
            }
            dl.figures { @for (name, figure) in figures { div { dt { (name) } dd { (figure) } } } }
            div.verdict {
                (mark(Some(grade)))
                div {
                    p { (report.verdict()) }
                    @if let Some(error) = &report.error { p.quiet { (printable(error)) } }
                    @if let Some(baseline) = &report.baseline {
                        p.quiet { (printable(&baseline.words())) }
                        @if !baseline.missing.is_empty() {
                            p.quiet { "Only in the baseline: " (printable(&baseline.missing.join("; "))) }
                        }
                    }
                }
            }
        }
    }
}

fn case(case: &CaseReport, is_open: bool) -> Html {
    let tally = &case.summary;
    let worst = case.trials.iter().position(|trial| Some(trial.grade) == tally.grade());
    html! {
        details.case open[is_open] {
            summary {
                (mark(tally.grade()))
                span.name {
                    (printable(&case.name))
                    @if let Some(difference) = case.baseline.filter(|it| it.change != Change::Same) {
                        " " span.tag.pass[difference.change == Change::Better].fail[difference.change == Change::Worse] {
                            (difference.words())
                        }
                    }
                }
                span.dots aria-hidden="true" {
                    @if case.trials.len() <= MOST_DOTS { @for trial in &case.trials { i.(trial.grade.name()) {} } }
                }
                span.count { @if tally.judged() > 0 { (tally.passed) "/" (tally.judged()) } @else { "–" } }
                (band(tally, None))
                span.range { (tally.range().unwrap_or_default()) }
            }
            div.inside {
                (trial::conversation(&case.messages))
                @for (index, each) in case.trials.iter().enumerate() { (trial::trial(each, worst == Some(index))) }
            }
        }
    }
}

pub(super) fn page(report: &Report) -> String {
    let setting = &report.setting;
    // What needs attention comes first.
    let mut cases: Vec<_> = report.cases.iter().collect();
    let order = [Some(Grade::Fail), Some(Grade::Error), Some(Grade::Pass), None];
    cases.sort_by_key(|case| order.iter().position(|grade| *grade == case.summary.grade()));
    let suite = shortened(&setting.suite);
    let facts = [
        ("Model", setting.model.clone()),
        if setting.mocked {
            ("Mocked tools", shortened(&setting.page))
        } else {
            ("Page", setting.page.clone())
        },
        ("Trials", format!("{} of {}", counted(setting.runs, "run"), counted(cases.len(), "case"))),
        ("Started", readable_time(&report.started)),
    ];
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (printable(&suite)) " · Toolpage eval" }
                style { (Html::from_already_escaped(include_str!("style.css").into())) }
            }
            body {
                header {
                    p.label { "Toolpage eval" }
                    h1 title=(setting.suite) { (printable(&suite)) }
                    dl.setting {
                        @for (name, text) in facts { div { dt { (name) } dd { (printable(&text)) } } }
                    }
                }
                main {
                    (overview(report))
                    h2 { "Cases" }
                    section.cases {
                        @for (index, each) in cases.iter().enumerate() {
                            (case(each, index == 0 && each.summary.passed < each.summary.trials()))
                        }
                    }
                }
                footer.quiet {
                    "A trial is one run of one case. It passes if the model makes the expected calls and no others. "
                    "An error is a trial that could not be judged: it is left out of rates, and counts against the "
                    "threshold. Bands are 95% Wilson intervals. A change is beyond noise where Fisher’s exact test "
                    "gives p < 0.05."
                }
            }
        }
    };
    page.into_string()
}
