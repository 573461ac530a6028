//! What can be wrong with a source file.

use toolpage_core::limits::{DEPTH, size};

use super::{ALIAS_BYTES, FILE_BYTES};
use crate::error::Quoted;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("there is no {0}. Paths start at the config's folder. {1}")]
    NoSuchPath(Quoted, String),
    #[error("no source file matches {0}. {1}")]
    NoMatch(Quoted, String),
    #[error("{0}. Correct the pattern.")]
    Pattern(globset::Error),
    #[error("{0} is a link that leads out of the project. Name its target instead, or narrow the pattern.")]
    LinkOut(Quoted),
    #[error("this is not an ordinary file. Name one file.")]
    NotAFile,
    #[error("this kind of file cannot be read. Save it as .md, .json, .jsonl, .yaml, .toml, .csv or .tsv.")]
    UnknownFormat,
    #[error("the file is larger than {}. Split it, and name the parts with a pattern.", size(FILE_BYTES))]
    TooLarge,
    #[error("this is not UTF-8 text. Save the file as UTF-8; a spreadsheet calls that \"CSV UTF-8\".")]
    NotUtf8,
    #[error("this line has a NUL character. Remove it, or save the file as UTF-8 if it is UTF-16.")]
    Nul,
    #[error("this is not valid {0}: {1}.")]
    Syntax(&'static str, String),
    #[error(
        "this is a Markdown code fence, which was pasted with the data. Remove it, and the one at the end."
    )]
    CodeFence,
    #[error("this line has a no-break space where a plain one belongs. Type its spaces again.")]
    NoBreakSpace,
    #[error("values nest more than {DEPTH} deep. Flatten them.")]
    TooDeep,
    #[error("aliases add more than {} to this file. Use a join for what records share.", size(ALIAS_BYTES))]
    TooManyAliases,
    #[error("the tag {0} has no meaning here. Write the value itself, in quotes if it starts with \"!\".")]
    Tag(Quoted),
    #[error("a key has to be plain text. Put a value that starts with a brace or a bracket in quotes.")]
    ComplexKey,
    #[error("\"<<\" takes a mapping, or a list of them. Check what the alias stands for.")]
    Merge,
    #[error("{0} is already a key, on line {1}. Remove or rename one of them.")]
    DuplicateKey(Quoted, usize),
    #[error("the front matter never ends. Close it with a line that holds only {0}.")]
    OpenFrontMatter(&'static str),
    #[error("this looks like front matter, but does not start the file. Put it first, between lines of ---.")]
    LateFrontMatter,
    #[error("this is not a record, which has named fields. Write it as keys with values.")]
    NotARecord,
    #[error(
        "the file has several lists of records: {0}. Name one with `records = \"...\"` in the collection."
    )]
    SeveralLists(String),
    #[error("the file has no {0}, which `records` names. {1}")]
    NoSuchList(Quoted, String),
    #[error("draft is {0}, so it is not clear whether to publish this. Write true or false.")]
    UnclearDraft(Quoted),
    #[error("this document is a draft, so no tool can return it. Remove the mark, or the tool.")]
    DraftDocument,
    #[error("this document is empty. Fill it in, or remove its tool.")]
    EmptyDocument,
    #[error("a quote in this row is not closed. Close it, and write a quote inside a cell as two.")]
    OpenQuote,
    #[error("no header was found here. Add a row of column names, or set `csv.header_line`.")]
    NoHeader,
    #[error("the columns {0} and {1} have the same name. Rename one of them.")]
    DuplicateColumn(Quoted, Quoted),
    #[error("there is no column {0}, which the `csv` options name. {1}")]
    NoSuchColumn(Quoted, String),
    #[error(
        "this row has {cells} where the header on line {header} has {columns}. Put quotes around a cell that \
         holds {delimiter:?}, and give every row every cell. If that is not the header, set `csv.header_line`."
    )]
    Ragged { cells: String, columns: usize, header: usize, delimiter: char },
    #[error(
        "{value} in the column {column} can be read in two ways. Set `csv.decimal` to \".\" or \",\", \
         or keep it as written with `csv.text = [{column}]`."
    )]
    AmbiguousNumber { value: Quoted, column: Quoted },
    #[error(
        "this row looks like a spreadsheet's totals. Remove it, or set `csv.totals` to true to leave such rows \
         out, or to false if they are records."
    )]
    MaybeTotals,
}
