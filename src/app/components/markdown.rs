//! Markdown as nodes. Raw HTML stays text, images never load, and only web and mail links are links.

use leptos::html;
use leptos::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};

/// Deeper nesting is flattened, so that no text can overflow the stack.
const DEEPEST: usize = 24;
const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

#[component]
pub fn Markdown(#[prop(into)] text: String) -> impl IntoView {
    let mut events = Parser::new_ext(&text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    view! { <div class="markdown">{nodes(&mut events, 0, "td")}</div> }
}

/// Everything up to the end of the enclosing tag. `cell` is the element for table cells.
fn nodes(events: &mut Parser, depth: usize, cell: &'static str) -> Vec<AnyView> {
    let mut views = Vec::new();
    let mut flattened = 0;
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == DEEPEST => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Start(tag) => {
                let children = nodes(events, depth + 1, if tag == Tag::TableHead { "th" } else { cell });
                views.push(node(tag, cell, children));
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                views.push(text.to_string().into_any())
            }
            Event::Code(code) => views.push(view! { <code>{code.to_string()}</code> }.into_any()),
            // Agents write for a terminal, where a new line is a new line.
            Event::SoftBreak | Event::HardBreak => views.push(html::br().into_any()),
            Event::Rule => views.push(html::hr().into_any()),
            _ => {}
        }
    }
    views
}

fn node(tag: Tag, cell: &'static str, children: Vec<AnyView>) -> AnyView {
    let name = match tag {
        Tag::Link { dest_url, .. } if LINK_SCHEMES.iter().any(|scheme| dest_url.starts_with(scheme)) => {
            let address = dest_url.to_string();
            return view! { <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">{children}</a> }
                .into_any();
        }
        Tag::Image { .. } => return view! { <span class="muted">"[image: "{children}"]"</span> }.into_any(),
        // A reply's headings are not the page's.
        Tag::Heading { .. } => return view! { <p class="heading">{children}</p> }.into_any(),
        Tag::List(Some(start)) => return view! { <ol start=start>{children}</ol> }.into_any(),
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
    html::custom(name).child(children).into_any()
}
