//! Draws the nodes that the engine has made of Markdown.

use debrief::markdown::{Element, Node};
use debrief::view::session::ReadMarkdown;
use leptos::html;
use leptos::prelude::*;

use crate::client::use_answer;

#[component]
pub fn Markdown(nodes: Vec<Node>) -> impl IntoView {
    view! { <div class="markdown">{draw(nodes)}</div> }
}

/// For text that came without its nodes. It shows a moment after what is around it.
pub fn markdown_of(text: String) -> AnyView {
    super::answered(
        use_answer(move || ReadMarkdown(text.clone())),
        |nodes: &Vec<Node>| view! { <Markdown nodes=nodes.clone() /> },
    )
}

fn draw(nodes: Vec<Node>) -> Vec<AnyView> {
    let node = |node| match node {
        Node::Text(text) => text.into_any(),
        Node::Element(kind, children) => element(kind, draw(children)),
    };
    nodes.into_iter().map(node).collect()
}

fn element(element: Element, children: Vec<AnyView>) -> AnyView {
    match element {
        Element::Plain(name) => html::custom(name).child(children).into_any(),
        Element::Link(address) => {
            view! { <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">{children}</a> }.into_any()
        }
        Element::Image => view! { <span class="muted">"[image: "{children}"]"</span> }.into_any(),
        // A reply's headings are not the page's.
        Element::Heading => view! { <p class="heading">{children}</p> }.into_any(),
        Element::NumberedFrom(start) => view! { <ol start=start>{children}</ol> }.into_any(),
    }
}
