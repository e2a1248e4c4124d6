//! The page. It asks the corpus worker small questions, and draws the answers.

mod charts;
mod client;
mod components;
mod download;
mod format;
mod intake;
mod kept;
mod labels;
mod line;
mod local_model;
mod pages;
mod panel;
mod route;
mod scratch;
mod settings;
mod shell;
mod storage;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(|| {
        client::provide();
        intake::provide();
        settings::restore();
        route::follow();
        kept::provide();
        labels::restore();
        local_model::follow();
        shell::Shell()
    });
}
