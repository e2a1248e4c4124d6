//! Small SVG charts. They draw the numbers that the engine gives, and open the turns behind each mark.

mod bars;
mod columns;
mod drawing;
mod histogram;
mod line;
mod plot;
mod ribbon;
mod scale;
mod tone;

pub use bars::{Bar, Bars};
pub use columns::{Stack, StackedColumns};
pub use histogram::{Bin, Histogram};
pub use line::{Level, LineChart, Point};
pub use ribbon::Ribbon;
pub use scale::Unit;
pub use tone::{Legend, Tone};
