//! What a CDS view reads. The requests for rows are built by [`crate::DataRequest`].

use super::{Route, get};

pub const ROUTES: &[Route] = &[get("ddic/ddl/dependencies/graphdata").parameters(&["ddlsourceName", "addMetrics"])];
