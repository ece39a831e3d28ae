//! The HTTP server: its thread, the request log, latency and injected faults.

use std::io::{self, Read};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::handler::Handler;
use axum::http::{StatusCode, request::Parts};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use flate2::read::GzDecoder;
use futures_util::stream;
use tokio::sync::oneshot;

use crate::fault::{Fault, FaultAction};
use crate::http::{Reply, Request, TEXT};
use crate::log::{Log, LoggedRequest};
use crate::system::System;

const LOG_PATH: &str = "/__sim/requests";
const MAX_REQUEST_BYTES: usize = 64 << 20;

pub struct Server {
    pub address: SocketAddr,
    pub shared: Arc<Shared>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

pub struct Shared {
    system: Mutex<System>,
    log: Mutex<Log>,
    faults: Mutex<Vec<Fault>>,
    latency: Duration,
}

impl Shared {
    pub fn system(&self) -> MutexGuard<'_, System> {
        self.system.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn faults(&self) -> MutexGuard<'_, Vec<Fault>> {
        self.faults.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    pub fn start(system: System, port: u16, latency: Duration) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        let address = listener.local_addr()?;
        let shared =
            Arc::new(Shared { system: Mutex::new(system), log: Mutex::default(), faults: Mutex::default(), latency });
        let service = receive.with_state(Arc::clone(&shared));
        let (stop, stopped) = oneshot::channel();
        let (report, started) = std::sync::mpsc::channel();
        // The runtime is made and dropped on its own thread, so callers may be async themselves.
        let thread = thread::Builder::new().name("adtbox-sim".into()).spawn(move || {
            let outcome = new_runtime().and_then(|runtime| {
                runtime.block_on(async {
                    let listener = tokio::net::TcpListener::from_std(listener)?
                        .tap_io(|connection| _ = connection.set_nodelay(true));
                    _ = report.send(Ok(()));
                    tokio::select! {
                        outcome = axum::serve(listener, service) => outcome,
                        _ = stopped => Ok(()),
                    }
                })
            });
            _ = report.send(outcome);
        })?;
        started.recv().map_err(io::Error::other)??;
        Ok(Self { address, shared, running: Some((stop, thread)) })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

fn new_runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_io().enable_time().build()
}

async fn receive(State(shared): State<Arc<Shared>>, request: axum::extract::Request) -> Response {
    let (head, body) = request.into_parts();
    if head.uri.path() == LOG_PATH {
        return serve_log(&shared, head.method.as_str());
    }
    let Ok(body) = axum::body::to_bytes(body, MAX_REQUEST_BYTES).await else {
        return StatusCode::PAYLOAD_TOO_LARGE.into_response();
    };
    let mut unpacked = Vec::new();
    let is_packed = head.headers.get("content-encoding").is_some_and(|coding| coding == "gzip");
    if is_packed && GzDecoder::new(&body[..]).take(MAX_REQUEST_BYTES as u64).read_to_end(&mut unpacked).is_err() {
        return StatusCode::BAD_REQUEST.into_response();
    }
    let request = to_request(&head, if is_packed { &unpacked } else { &body });
    let serial = shared.log().arrive(request.clone());
    let target = head.uri.to_string();
    let fault = shared.faults().iter_mut().find_map(|fault| fault.strike(&request.method, &target));
    // A task of its own, because SAP carries on when the client hangs up.
    let work = tokio::spawn(async move {
        let response = answer(&shared, &request, fault.as_ref()).await;
        let status = response.as_ref().map(|response| response.status().as_u16());
        shared.log().finish(serial, status);
        response.filter(|_| !matches!(fault, Some(FaultAction::DropReply)))
    });
    work.await.ok().flatten().unwrap_or_else(hang_up)
}

async fn answer(shared: &Shared, request: &Request, fault: Option<&FaultAction>) -> Option<Response> {
    let handle = || shared.system().handle(request);
    // Even a sleep of zero lasts until the timer's next millisecond.
    if !shared.latency.is_zero() {
        tokio::time::sleep(shared.latency).await;
    }
    let reply = match fault {
        None | Some(FaultAction::DropReply) => handle(),
        Some(FaultAction::Drop) => return None,
        Some(FaultAction::Oversize(length)) => return Some(filler(*length)),
        Some(FaultAction::LogonPage) => Reply::logon_page(200, "Log on to continue"),
        Some(FaultAction::Reply { status, headers, body }) => {
            Reply { status: *status, headers: headers.clone(), body: body.clone().into_bytes() }
        }
        Some(FaultAction::Delay(delay)) => {
            tokio::time::sleep(*delay).await;
            handle()
        }
        Some(FaultAction::DelayReply(delay)) => {
            let reply = handle();
            tokio::time::sleep(*delay).await;
            reply
        }
        Some(FaultAction::Truncate(length)) => {
            let mut reply = handle();
            reply.body.truncate(*length);
            reply
        }
    };
    Some(to_response(reply))
}

fn serve_log(shared: &Shared, method: &str) -> Response {
    to_response(match method {
        "GET" => {
            let entries = shared.log().entries().into_iter();
            let entries: Vec<_> = entries.map(LoggedRequest::without_secrets).collect();
            Reply::ok("application/json", serde_json::json!(entries))
        }
        "DELETE" => {
            shared.log().clear();
            Reply::empty(204)
        }
        _ => Reply::empty(405),
    })
}

fn to_request(head: &Parts, body: &[u8]) -> Request {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let query = head.uri.query().unwrap_or_default();
    let headers = head.headers.iter();
    Request {
        method: head.method.to_string(),
        path: head.uri.path().to_owned(),
        query: url::form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
        headers: headers.map(|(name, value)| (name.to_string(), text(value.as_bytes()))).collect(),
        body: text(body),
        status: None,
    }
}

fn to_response(reply: Reply) -> Response {
    let mut response = Response::builder().status(reply.status);
    for (name, value) in reply.headers {
        response = response.header(name, value);
    }
    response
        .body(Body::from(reply.body))
        .unwrap_or_else(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response())
}

/// A body that fails at once makes hyper close the connection before it has sent the head.
fn hang_up() -> Response {
    let failure = Err::<Bytes, _>(io::Error::from(io::ErrorKind::ConnectionAborted));
    Response::new(Body::from_stream(stream::iter([failure])))
}

fn filler(length: usize) -> Response {
    static CHUNK: [u8; 16 << 10] = [b'x'; 16 << 10];
    let chunks = (0..length)
        .step_by(CHUNK.len())
        .map(move |sent| Ok::<_, io::Error>(Bytes::from_static(&CHUNK[..CHUNK.len().min(length - sent)])));
    ([("content-type", TEXT)], Body::from_stream(stream::iter(chunks))).into_response()
}
