//! The one way to table rows: switches, then the lists of data sources, then a slot and a budget of bytes.

mod decision;
mod lineage;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use adtbox_adt::reply::data::Table;
use adtbox_adt::{Error, Response, Result, code};
use adtbox_policy::{Approved, Classified, DataRequest, Lineage};
use tokio::sync::{OnceCell, OwnedSemaphorePermit};

pub use self::decision::Decision;
use crate::audit::{Event, Level};
use crate::call::Call;

/// What a call and the tools that it calls have used together.
#[derive(Default)]
pub(crate) struct DataBudget {
    bytes: AtomicUsize,
    /// Kept until the call ends, as its rows are, with the time that it waited.
    slot: OnceCell<(Option<OwnedSemaphorePermit>, Duration)>,
}

impl Call {
    pub async fn read_rows(&self, request: Result<DataRequest>) -> Result<Table> {
        self.count_request()?;
        let request = request.map_err(|error| self.refuse_statement(error))?;
        request.table(self.send_screened(&request).await?)
    }

    /// A plugin's plain request to the data preview.
    pub async fn send_for_rows(&self, classified: Classified) -> Result<Response> {
        let request = DataRequest::plain(&classified).map_err(|error| self.refuse_statement(error))?;
        self.send_screened(&request).await
    }

    async fn send_screened(&self, request: &DataRequest) -> Result<Response> {
        self.gated(self.authority.admit_data(request))?;
        let lineage = if self.authority.lists_sources() { self.decide(request).await? } else { Lineage::new() };
        self.send_within_budget(&self.gated(self.authority.approve_data(request, &lineage))?).await
    }

    async fn send_within_budget(&self, approved: &Approved) -> Result<Response> {
        let (system, budget) = (self.system()?, &self.scope.data);
        let queue = || async {
            let arrived = Instant::now();
            (system.data_slots.clone().acquire_owned().await.ok(), arrived.elapsed())
        };
        let (_, waited) = budget.slot.get_or_init(queue).await;
        let settings = system.connection.settings();
        let limit = settings.data.max_bytes;
        let mut used = budget.bytes.load(Ordering::Relaxed);
        if used <= limit {
            let reply = self.send(approved).await;
            let size = match &reply {
                // The connection stops reading at the lower of the two limits.
                Err(error) if error.is(code::RESPONSE_TOO_LARGE) && limit <= settings.max_response_bytes => limit + 1,
                reply => reply.as_ref().map_or(0, |response| response.body.len()),
            };
            used = budget.bytes.fetch_add(size, Ordering::Relaxed) + size;
            if used <= limit {
                return reply;
            }
        }
        let event = Event::DataResponseLimited {
            tool: self.operation.split('.').next().unwrap_or_default(),
            limit_bytes: limit,
            observed_bytes: used,
            endpoint_family: "data-preview",
            queue_wait_ms: waited.as_millis(),
        };
        self.scope.audit.emit(Level::Warn, &event);
        let message = format!("{}: SAP's rows for this call exceed {limit} bytes", code::DATA_RESPONSE_TOO_LARGE);
        Err(Error::new(code::DATA_RESPONSE_TOO_LARGE, message)
            .with_hint("ask for fewer rows or columns, or raise ARC1_MAX_DATAPREVIEW_RESPONSE_BYTES"))
    }
}
