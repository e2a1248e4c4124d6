//! The questions that a page asks of the [`Workspace`], each with an answer small enough to draw at once.
//!
//! Both cross a worker's boundary as postcard, so they hold no untagged enums, `flatten` or `Value`.

pub mod load;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::workspace::Workspace;

/// A question, or an order that changes the workspace.
pub trait Query: Routed + Serialize + DeserializeOwned {
    type Answer: Serialize + DeserializeOwned;

    fn answer(self, workspace: &mut Workspace) -> Self::Answer;
}

/// Implemented by listing the query below, so that one which the worker cannot answer does not compile.
pub trait Routed {
    const NAME: &'static str;
}

/// The bytes that [`answer`] takes.
pub fn encode<Q: Query>(query: &Q) -> postcard::Result<Vec<u8>> {
    postcard::to_stdvec(&(Q::NAME, query))
}

macro_rules! queries {
    ($($query:ty,)*) => {
        $(impl Routed for $query {
            const NAME: &'static str = stringify!($query);
        })*

        /// Answers an encoded query with its encoded answer.
        pub fn answer(workspace: &mut Workspace, request: &[u8]) -> postcard::Result<Vec<u8>> {
            let (name, query) = postcard::take_from_bytes::<&str>(request)?;
            match name {
                $(<$query>::NAME => postcard::to_stdvec(&postcard::from_bytes::<$query>(query)?.answer(workspace)),)*
                _ => Err(postcard::Error::DeserializeBadEnum),
            }
        }
    };
}

queries! {
    load::Clear,
    load::GetTotals,
}
