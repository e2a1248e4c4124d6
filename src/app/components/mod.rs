//! The kit that pages are built from. Its styles, and the layout classes, are in `style/`.

mod dialog;
mod field;
mod figure;
mod keys;
mod layout;
mod markdown;
mod states;
mod table;
mod toast;
mod transfer;
mod turns;

pub use dialog::{ConfirmButton, Dialog};
pub use field::{Control, Field, SearchBox, bound_field, options};
pub use figure::{Figure, Opens};
pub use keys::{ShortcutList, shortcut};
pub use layout::{Fold, PageHeader, Section, Tabs};
pub use markdown::{Markdown, markdown_of};
pub use states::{
    Chip, Empty, Loading, MarkChip, Mood, NoText, NotRecorded, Note, answered, recorded, refusal_note,
};
pub use table::{Column, Pager, Sort, Table, use_offset};
pub use toast::{Toast, toast};
pub use transfer::{Contents, CopyButton, ExportButton, HOLDS_TEXT, ImportButton, files_of, import};
pub use turns::{Behind, NoTurns, TurnsDrawer, turn_row};
