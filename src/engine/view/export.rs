//! Downloads.

use serde::{Deserialize, Serialize};

use super::Query;
use crate::analyse::Filter;
use crate::export::Export;
use crate::workspace::Workspace;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetExport {
    pub export: Export,
    pub filter: Filter,
}

impl Query for GetExport {
    type Answer = String;

    fn answer(self, workspace: &mut Workspace) -> String {
        self.export.write(workspace, &self.filter)
    }
}
