//! A page's tools, for a person.

use toolpage_core::schema::Parameter;
use toolpage_core::text::{counted, printable};
use toolpage_core::{Listing, Runtime, Tool};

use super::{Output, indented};

const WIDEST_COLUMN: usize = 28;

impl Output {
    pub fn listing(&self, listing: &Listing) {
        self.print(listing, || {
            let handle =
                listing.page.as_ref().map(|page| format!("{}  ", self.bold(page))).unwrap_or_default();
            let runtime = match listing.runtime {
                Runtime::Native => "",
                Runtime::Polyfill => ", by polyfill",
                Runtime::Static => ", with no browser",
            };
            let head = format!(
                "{handle}{}  {}{runtime}",
                printable(&listing.url),
                counted(listing.tools.len(), "tool")
            );
            let notes = listing.notes.iter().map(|note| format!("note: {}", printable(note)));
            Some(
                [head]
                    .into_iter()
                    .chain(listing.tools.iter().map(|tool| self.tool(tool)))
                    .chain(notes)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
        });
    }

    fn tool(&self, tool: &Tool) -> String {
        let mut traits = tool.traits();
        traits.extend(tool.name.contains('~').then_some(&*tool.origin));
        let head = format!("{}  {}", self.bold(&tool.name), self.styled("33", &traits.join(", ")));
        let mut lines = vec![head.trim_end().to_owned()];
        let words = [&tool.title, &tool.description]
            .into_iter()
            .map(|text| text.trim())
            .filter(|text| !text.is_empty());
        lines.extend(words.map(|text| indented(text, "  ")));
        let signature = tool.input_schema.signature();
        let width = |cell: fn(&Parameter) -> &String| {
            signature
                .parameters
                .iter()
                .map(|each| cell(each).chars().count())
                .filter(|width| *width <= WIDEST_COLUMN)
                .max()
                .unwrap_or(0)
        };
        let (name_width, type_width) = (width(|each| &each.name), width(|each| &each.allowed));
        for Parameter { name, allowed, description } in &signature.parameters {
            let description = indented(description.as_deref().unwrap_or_default(), "      ");
            let allowed =
                if description.is_empty() { allowed.clone() } else { format!("{allowed:type_width$}") };
            let row = format!(
                "  {}  {}  {description}",
                self.styled("36", &format!("{name:name_width$}")),
                self.styled("2", &allowed)
            );
            lines.push(row.trim_end().to_owned());
        }
        lines.extend(
            Some(&signature.rest)
                .filter(|rest| !rest.is_empty())
                .map(|rest| format!("  {}", self.styled("2", rest))),
        );
        lines.extend(
            tool.output_schema
                .iter()
                .map(|schema| format!("  returns {}", self.styled("2", &schema.summary()))),
        );
        lines.join("\n  ")
    }
}
