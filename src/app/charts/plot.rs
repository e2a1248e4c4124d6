//! Puts a [`Drawing`] on the page at the width it is given, with hover values, arrow keys and click-through.

use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use super::drawing::{Drawing, Hit};

const HEIGHT: f64 = 220.0;

pub fn plot(label: String, draw: Box<dyn Fn(&mut Drawing) + Send + Sync>) -> AnyView {
    let node = NodeRef::<Div>::new();
    let width = use_width(node);
    let drawing = Memo::new_with_compare(
        move |_| {
            let mut drawing = Drawing::new(width.get(), HEIGHT);
            if width.get() > 0.0 {
                draw(&mut drawing);
            }
            drawing
        },
        |_, _| true,
    );
    let active = RwSignal::new(None::<usize>);
    let hit = move || -> Option<Hit> { drawing.read().hits.get(active.get()?).cloned() };

    // The drawing ignores the pointer, so offsets are always from the frame's own corner.
    let point = move |event: &MouseEvent| {
        let x = f64::from(event.offset_x());
        active.set(drawing.read().hits.iter().position(|hit| (hit.left..hit.right).contains(&x)));
    };
    let open = move |y: f64| {
        let Some(hit) = hit() else { return };
        let part = hit.parts.into_iter().find(|(top, bottom, _)| (*top..*bottom).contains(&y));
        if let Some(behind) = part.map(|part| part.2).or(hit.behind) {
            behind.open();
        }
    };
    let press = move |event: KeyboardEvent| {
        let last = drawing.read().hits.len().saturating_sub(1);
        match event.key().as_str() {
            "ArrowRight" => active.set(Some(active.get().map_or(0, |index| (index + 1).min(last)))),
            "ArrowLeft" => active.set(Some(active.get().map_or(last, |index| index.saturating_sub(1)))),
            "Enter" | " " => open(-1.0),
            _ => return,
        }
        event.prevent_default();
    };

    let cursor = move || {
        let area = drawing.read().area;
        hit().map(|hit| format!("M{} {}H{}V{}H{0}", hit.left, area.top, hit.right, area.bottom))
    };
    let tip = move || {
        hit().map(|hit| {
            let (x, shift) =
                if hit.left > width.get() / 2.0 { (hit.left - 6.0, "-100%") } else { (hit.right + 6.0, "0") };
            view! { <div class="tip" style:left=format!("{x}px") style:translate=shift>{hit.tip}</div> }
        })
    };
    view! {
        <div
            node_ref=node
            class="plot"
            class:opens-turns=move || hit().is_some_and(|hit| hit.behind.is_some())
            style:height=format!("{HEIGHT}px")
            tabindex="0"
            role="group"
            aria-label=format!("{label}. Arrow keys read the values, and Enter opens the turns.")
            on:mousemove=move |event| point(&event)
            on:mouseleave=move |_| active.set(None)
            on:blur=move |_| active.set(None)
            on:click=move |event| {
                point(&event);
                open(f64::from(event.offset_y()));
            }
            on:keydown=press
        >
            <svg aria-hidden="true" pointer-events="none">
                <path class="cursor" d=cursor />
                {move || marks(&drawing.read())}
            </svg>
            <div aria-live="polite">{tip}</div>
        </div>
    }
    .into_any()
}

fn marks(drawing: &Drawing) -> AnyView {
    let paths = drawing.paths.iter().cloned().map(|(class, d)| view! { <path class=class d=d /> });
    let labels = drawing.labels.iter().map(|label| {
        view! { <text class=label.class x=label.x y=label.y>{label.text.clone()}</text> }
    });
    view! { <g>{paths.collect_view()}{labels.collect_view()}</g> }.into_any()
}

fn use_width(node: NodeRef<Div>) -> RwSignal<f64> {
    let width = RwSignal::new(0.0);
    let watching = StoredValue::new_local(None::<(ResizeObserver, Closure<dyn Fn()>)>);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            width.try_set(f64::from(measured.client_width()));
        });
        if let Ok(observer) = ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            watching.set_value(Some((observer, measure)));
        }
    });
    on_cleanup(move || {
        watching.try_with_value(|watching| watching.as_ref().map(|(observer, _)| observer.disconnect()));
    });
    width
}
