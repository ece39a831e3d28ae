//! Accepts connections, and bounds their number, their headers and the time that they may waste.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use adtbox_adt::{Error, Result};
use adtbox_runtime::audit::Level;
use axum::Router;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use secrecy::ExposeSecret;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::limits::{ClientAddress, Shares, network_of};
use super::patience::Impatient;
use super::{HttpSettings, Server, ServerCertificate, routes};

const MAX_CONNECTIONS: usize = 4096;
/// Unless a proxy is in front, through which everybody comes.
const MAX_CONNECTIONS_PER_ADDRESS: usize = 1024;
const BACKLOG: u32 = 1024;
/// A token with many groups takes some 16 KiB.
const MAX_HEADER_BYTES: usize = 32 << 10;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

pub(super) struct Listener {
    socket: TcpListener,
    tls: Option<TlsAcceptor>,
    pub address: SocketAddr,
}

struct Connection {
    server: Arc<Server>,
    router: Router,
    peer: IpAddr,
    stop: CancellationToken,
}

impl Listener {
    pub async fn bind(settings: &HttpSettings) -> Result<Self> {
        let tls = settings.certificate.as_ref().map(acceptor).transpose()?;
        let (host, port) = &settings.address;
        let (socket, address) = listen(host, *port).await.map_err(|error| {
            Error::config(format!("adtbox cannot listen on {host}:{port}: {error}"))
                .with_hint("choose another address in ARC1_HTTP_ADDR, or another port in ARC1_PORT")
        })?;
        Ok(Self { socket, tls, address })
    }

    /// Closes the port when `stop` is cancelled. The connections then end after their current request.
    pub async fn accept(self, server: &Arc<Server>, router: Router, stop: &CancellationToken) -> TaskTracker {
        let (connections, room) = (TaskTracker::new(), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        let is_behind_proxy = server.settings.trusted_proxies > 0;
        let shares = Shares::new(if is_behind_proxy { MAX_CONNECTIONS } else { MAX_CONNECTIONS_PER_ADDRESS });
        while let Some(accepted) = stop.run_until_cancelled(self.socket.accept()).await {
            let (stream, peer) = match accepted {
                Ok((stream, peer)) => (stream, peer.ip().to_canonical()),
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => continue,
                // Most likely the process is out of file descriptors.
                Err(error) => {
                    server.audit.remark(Level::Warn, &format!("a connection cannot be accepted: {error}"));
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                    continue;
                }
            };
            let places =
                room.clone().try_acquire_owned().ok().zip(shares.of(&network_of(peer)).try_acquire_owned().ok());
            let Some(places) = places else { continue };
            let connection = Connection { server: server.clone(), router: router.clone(), peer, stop: stop.clone() };
            let tls = self.tls.clone();
            connections.spawn(async move {
                connection.open(stream, tls).await;
                drop(places);
            });
        }
        connections.close();
        connections
    }
}

async fn listen(host: &str, port: u16) -> std::io::Result<(TcpListener, SocketAddr)> {
    let address = lookup_host((host, port)).await?.next().ok_or(std::io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows the option would let another process take the port over.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, address))
}

impl Connection {
    async fn open(self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let _counted = self.server.metrics.connection();
        let patience = self.server.settings.limits.client_timeout;
        _ = stream.set_nodelay(true);
        let stream = Impatient::new(stream, patience);
        let Some(tls) = tls else { return Box::pin(self.serve(stream)).await };
        if let Ok(Ok(stream)) = Box::pin(timeout(patience, tls.accept(stream))).await {
            Box::pin(self.serve(stream)).await;
        }
    }

    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let Self { server, router, peer, stop } = self;
        let (router, patience) = (TowerToHyperService::new(router), server.settings.limits.client_timeout);
        let service = service_fn(move |mut request: Request<Incoming>| {
            let address = ClientAddress::of(peer, request.headers(), server.settings.trusted_proxies);
            request.extensions_mut().insert(address);
            routes::resolve_alias(&server, &mut request);
            router.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .max_header_size(MAX_HEADER_BYTES)
            .max_buf_size(2 * MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        tokio::pin!(connection);
        // An error is the client's: it hung up, was too slow, or does not speak HTTP.
        tokio::select! {
            _ = connection.as_mut() => return,
            () = stop.cancelled() => {}
        }
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

fn acceptor(certificate: &ServerCertificate) -> Result<TlsAcceptor> {
    adtbox_sap::install_cryptography();
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(certificate.chain.as_bytes()).collect();
    let chain = chain.ok().filter(|chain| !chain.is_empty());
    let chain = chain.ok_or_else(|| Error::config("ADTBOX_TLS_CERT holds no PEM certificate, or a damaged one"))?;
    let key = PrivateKeyDer::from_pem_slice(certificate.key.expose_secret().as_bytes())
        .map_err(|_| Error::config("ADTBOX_TLS_KEY holds no unencrypted PEM key"))?;
    #[expect(deprecated, reason = "it takes the provider that was just installed")]
    let config = ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).map_err(|error| {
        Error::config(format!("ADTBOX_TLS_CERT and ADTBOX_TLS_KEY cannot be used: {error}"))
            .with_hint("the key must be that of the first certificate in the file")
    })?;
    Ok(TlsAcceptor::from(Arc::new(config)))
}
