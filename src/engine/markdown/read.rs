//! Markdown as nodes that are safe to draw. Raw HTML is text, an image has no address, and only web and mail
//! links are links.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::{Deserialize, Serialize};

/// Deeper nesting is flattened, so that no text can overflow the stack.
const DEEPEST: usize = 24;
const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Element(Element, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Element {
    /// The name of an HTML element that needs no attribute.
    Plain(String),
    Link(String),
    /// Its children describe it.
    Image,
    Heading,
    NumberedFrom(u64),
}

pub fn read(text: &str) -> Vec<Node> {
    nodes(&mut Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH), 0, "td")
}

/// Everything up to the end of the enclosing tag. `cell` is the element for table cells.
fn nodes(events: &mut Parser, depth: usize, cell: &'static str) -> Vec<Node> {
    let plain = |name: &str, children| Node::Element(Element::Plain(name.to_owned()), children);
    let (mut found, mut flattened) = (Vec::new(), 0);
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == DEEPEST => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Start(tag) => {
                let children = nodes(events, depth + 1, if tag == Tag::TableHead { "th" } else { cell });
                found.push(Node::Element(element(tag, cell), children));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                found.push(Node::Text(text.into_string()))
            }
            Event::Code(code) => found.push(plain("code", vec![Node::Text(code.into_string())])),
            // Agents write for a terminal, where a new line is a new line.
            Event::SoftBreak | Event::HardBreak => found.push(plain("br", Vec::new())),
            Event::Rule => found.push(plain("hr", Vec::new())),
            _ => {}
        }
    }
    found
}

fn element(tag: Tag, cell: &'static str) -> Element {
    let name = match tag {
        Tag::Link { dest_url, .. } if LINK_SCHEMES.iter().any(|scheme| dest_url.starts_with(scheme)) => {
            return Element::Link(dest_url.into_string());
        }
        Tag::Image { .. } => return Element::Image,
        Tag::Heading { .. } => return Element::Heading,
        Tag::List(Some(start)) => return Element::NumberedFrom(start),
        Tag::Paragraph => "p",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) | Tag::HtmlBlock => "pre",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => cell,
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        _ => "span",
    };
    Element::Plain(name.to_owned())
}
