//! The reader on small invented files.
