//! The elements that matter to reading a page, in groups that are treated alike.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Text,
    /// `html`, `head` and `body`.
    Frame,
    Title,
    Meta,
    Link,
    Base,
    Script,
    /// Shows nothing, and may stand in the head.
    Inert,
    /// Shows something other than the page's text.
    Widget,
    Foreign,
    Main,
    Article,
    Nav,
    Header,
    Footer,
    Aside,
    Heading(u8),
    Paragraph,
    Block,
    Quote,
    Pre,
    List {
        is_ordered: bool,
    },
    Item,
    /// `dt` and `dd`.
    Term,
    Table,
    Row,
    Cell,
    Form,
    Rule,
    Break,
    Image,
    Input,
    /// `select` and `textarea`.
    Control,
    Button,
    /// Any other element without an end tag.
    Void,
    Anchor,
    Strong,
    Emphasis,
    Struck,
    Superscript,
    Code,
    Inline,
}

impl Tag {
    pub fn named(name: &[u8]) -> Self {
        match name {
            b"a" => Self::Anchor,
            b"html" | b"head" | b"body" => Self::Frame,
            b"title" => Self::Title,
            b"meta" => Self::Meta,
            b"link" => Self::Link,
            b"base" => Self::Base,
            b"script" => Self::Script,
            b"style" | b"noscript" | b"template" | b"noframes" => Self::Inert,
            b"iframe" | b"canvas" | b"video" | b"audio" | b"object" | b"dialog" | b"datalist" | b"rt"
            | b"rp" | b"annotation" | b"noembed" => Self::Widget,
            b"svg" => Self::Foreign,
            b"main" => Self::Main,
            b"article" => Self::Article,
            b"nav" => Self::Nav,
            b"header" => Self::Header,
            b"footer" => Self::Footer,
            b"aside" => Self::Aside,
            [b'h', level @ b'1'..=b'6'] => Self::Heading(level - b'0'),
            b"p" => Self::Paragraph,
            b"div" | b"section" | b"figure" | b"figcaption" | b"details" | b"summary" | b"dl"
            | b"address" | b"fieldset" | b"legend" | b"caption" | b"center" | b"hgroup" | b"search" => {
                Self::Block
            }
            b"blockquote" => Self::Quote,
            b"pre" | b"xmp" => Self::Pre,
            b"ul" | b"menu" => Self::List { is_ordered: false },
            b"ol" => Self::List { is_ordered: true },
            b"li" => Self::Item,
            b"dt" | b"dd" => Self::Term,
            b"table" => Self::Table,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
            b"form" => Self::Form,
            b"hr" => Self::Rule,
            b"br" => Self::Break,
            b"img" => Self::Image,
            b"input" => Self::Input,
            b"select" | b"textarea" => Self::Control,
            b"button" => Self::Button,
            b"area" | b"col" | b"embed" | b"param" | b"source" | b"track" | b"wbr" | b"frame" => Self::Void,
            b"strong" | b"b" => Self::Strong,
            b"em" | b"i" => Self::Emphasis,
            b"del" | b"s" | b"strike" => Self::Struck,
            b"sup" => Self::Superscript,
            b"code" | b"kbd" | b"samp" | b"tt" => Self::Code,
            _ => Self::Inline,
        }
    }

    pub fn is_void(self) -> bool {
        use Tag::*;
        matches!(self, Meta | Link | Base | Rule | Break | Image | Input | Void)
    }

    pub fn is_for_head(self) -> bool {
        use Tag::*;
        matches!(self, Title | Meta | Link | Base | Script | Inert)
    }

    pub fn is_block(self) -> bool {
        use Tag::*;
        matches!(
            self,
            Main | Article | Nav | Header | Footer | Aside | Heading(_) | Paragraph | Block | Quote
        ) || matches!(self, Pre | List { .. } | Item | Term | Table | Row | Cell | Form | Rule)
    }

    /// Whether this start tag ends the element `open`, whose end tag may be left out.
    pub fn ends(self, open: Self) -> bool {
        match open {
            Self::Paragraph => self.is_block(),
            Self::Heading(_) => matches!(self, Self::Heading(_)),
            Self::Item | Self::Term | Self::Row | Self::Anchor => self == open,
            Self::Cell => matches!(self, Self::Cell | Self::Row),
            _ => false,
        }
    }

    /// Whether the search for an element that this start tag ends goes on past `open`.
    pub fn reaches_past(self, open: Self) -> bool {
        match self {
            _ if matches!(open, Self::Table | Self::Inert | Self::Widget | Self::Button) => false,
            Self::Row | Self::Cell => true,
            _ => !open.is_block() || open == Self::Paragraph,
        }
    }
}
