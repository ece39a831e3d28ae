//! `adt`: plain requests.

use adtbox_adt::{AdtPath, Request, Response};
use futures_util::{StreamExt, stream};

use super::Answer;
use super::wit::adt;
use crate::sandbox::Guest;

impl adt::Host for Guest {
    async fn send(&mut self, request: adt::Request) -> Answer<adt::Response> {
        let response = self.call.read(from_wire(request)).await;
        self.answer(response.map(to_wire))
    }

    async fn send_all(
        &mut self,
        requests: Vec<adt::Request>,
    ) -> wasmtime::Result<Vec<Result<adt::Response, adt::Error>>> {
        let call = self.call.clone();
        let at_once = call.connection().map_or(1, |connection| connection.settings().max_concurrent);
        let mut responses = stream::iter(requests).map(|request| call.read(from_wire(request))).buffered(at_once);
        let (mut answers, mut held_bytes) = (Vec::new(), 0);
        while let Some(response) = responses.next().await {
            // The host holds them all until the plugin takes them, so they must fit its memory.
            held_bytes += response.as_ref().map_or(0, |response| response.body.len());
            self.memory.check_room(held_bytes)?;
            answers.push(self.answer(response.map(to_wire))?);
        }
        Ok(answers)
    }
}

fn from_wire(adt::Request { method, path, query, headers, body }: adt::Request) -> Request {
    Request { method, path: AdtPath::from_segments(path), query, headers, body }
}

fn to_wire(Response { status, headers, body }: Response) -> adt::Response {
    adt::Response { status, headers, body }
}
