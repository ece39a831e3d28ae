//! A TLS front and a proxy on loopback. Each connects to nothing but the address that it was given.

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use rcgen::{BasicConstraints, Certificate, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{Builder, Runtime};
use tokio_rustls::TlsAcceptor;

use crate::support::Env;

/// A host that exists only behind the proxy.
pub const HIDDEN_HOST: &str = "sap.invalid";

pub struct CertificateAuthority {
    certificate: Certificate,
    issuer: Issuer<'static, KeyPair>,
}

impl CertificateAuthority {
    pub fn new(name: &str) -> Self {
        let (mut params, key) = (CertificateParams::default(), KeyPair::generate().unwrap());
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, name);
        Self { certificate: params.self_signed(&key).unwrap(), issuer: Issuer::new(params, key) }
    }

    pub fn pem(&self) -> String {
        self.certificate.pem()
    }

    pub fn issue(&self, name: &str) -> (Certificate, KeyPair) {
        self.issue_with(name, |_| {})
    }

    pub fn issue_with(&self, name: &str, adjust: fn(&mut CertificateParams)) -> (Certificate, KeyPair) {
        let (mut params, key) = (CertificateParams::new([name.to_owned()]).unwrap(), KeyPair::generate().unwrap());
        adjust(&mut params);
        (params.signed_by(&key, &self.issuer).unwrap(), key)
    }
}

/// It stops when dropped.
pub struct Relay {
    pub address: SocketAddr,
    _runtime: Runtime,
}

impl Relay {
    fn start<F>(serve: impl Fn(TcpStream) -> F + Send + 'static) -> Self
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_io().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let address = listener.local_addr().unwrap();
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(serve(client));
            }
        });
        Self { address, _runtime: runtime }
    }

    /// With `clients`, it demands a client certificate from that authority.
    pub fn tls(
        upstream: SocketAddr,
        (certificate, key): (Certificate, KeyPair),
        clients: Option<&CertificateAuthority>,
    ) -> Self {
        #[expect(deprecated, reason = "the provider that adtbox itself uses")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = clients.map_or_else(WebPkiClientVerifier::no_client_auth, |clients| {
            let mut roots = RootCertStore::empty();
            roots.add(clients.certificate.der().clone()).unwrap();
            WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone()).build().unwrap()
        });
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(verifier)
            .with_single_cert(vec![certificate.der().clone()], PrivatePkcs8KeyDer::from(key.serialize_der()).into());
        let acceptor = TlsAcceptor::from(Arc::new(config.unwrap()));
        Self::start(move |client| {
            let handshake = acceptor.accept(client).into_fallible();
            async move {
                match handshake.await {
                    Ok(mut client) => copy_bidirectional(&mut client, &mut TcpStream::connect(upstream).await?).await,
                    // Closing with unread data would reset the connection, and the client could miss the alert.
                    Err((_, mut client)) => tokio::io::copy(&mut client, &mut tokio::io::sink()).await.map(|_| (0, 0)),
                }
                .map(drop)
            }
        })
    }

    /// Points `env` at this TLS front, on a machine whose own store trusts only a stranger.
    pub fn before(&self, env: Env) -> Env {
        let store = env.write("system.pem", CertificateAuthority::new("Stranger").pem());
        env.set("SAP_URL", format!("https://{}", self.address)).set("SSL_CERT_FILE", store)
    }
}

pub struct Proxy {
    pub relay: Relay,
    /// The head of each connection's first request.
    heads: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    /// Forwards to `upstream` whichever host is asked for, or else answers with the status `refusal`.
    pub fn start(upstream: SocketAddr, refusal: Option<u16>) -> Self {
        let heads = Arc::<Mutex<Vec<String>>>::default();
        let seen = heads.clone();
        let relay = Relay::start(move |client| {
            let seen = seen.clone();
            async move {
                let (mut client, mut head) = (BufReader::new(client), String::new());
                while client.read_line(&mut head).await? > "\r\n".len() {}
                seen.lock().unwrap().push(head.clone());
                if let Some(status) = refusal {
                    let reply = format!("HTTP/1.1 {status} No\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
                    return client.write_all(reply.as_bytes()).await;
                }
                let mut server = TcpStream::connect(upstream).await?;
                if head.starts_with("CONNECT") {
                    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
                } else {
                    server.write_all(head.as_bytes()).await?;
                }
                copy_bidirectional(&mut client, &mut server).await.map(drop)
            }
        });
        Self { relay, heads }
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.relay.address)
    }

    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}
