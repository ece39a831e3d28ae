//! A plugin that asks WASI for files, sockets and variables. An action succeeds only if it gets some.
#![cfg(target_arch = "wasm32")]

use adtbox_sdk::{Error, Output, Plugin, Result, Tool, action, arguments};
use wasip2::cli::{environment, exit, stderr, stdin, stdout};
use wasip2::clocks::{monotonic_clock, wall_clock};
use wasip2::filesystem::preopens;
use wasip2::random::random;
use wasip2::sockets::network::{ErrorCode, IpAddressFamily, IpSocketAddress, Ipv4SocketAddress};
use wasip2::sockets::{instance_network, tcp_create_socket, udp_create_socket};

fn withheld(what: impl Into<String>) -> Error {
    Error::new("WITHHELD", what)
}

fn refused(code: ErrorCode) -> Error {
    withheld(code.name())
}

/// List the folders from which files can be opened.
#[action]
fn files() -> Result<Output> {
    let folders: Vec<_> = preopens::get_directories().into_iter().map(|(_, name)| name).collect();
    if folders.is_empty() { Err(withheld("no folder")) } else { Output::list("folders", &folders) }
}

/// List the variables, the command line and the working directory.
#[action]
fn variables() -> Result<Output> {
    let names = environment::get_environment().into_iter().map(|(name, _)| name);
    let found: Vec<_> = names.chain(environment::get_arguments()).chain(environment::initial_cwd()).collect();
    if found.is_empty() { Err(withheld("no variable")) } else { Output::list("found", &found) }
}

/// Read stdin, on which a server gets its requests.
#[action]
fn listen() -> Result<Output> {
    stdin::get_stdin().blocking_read(1).map_err(|_| withheld("no input"))?;
    Ok(Output::text("read"))
}

#[arguments]
struct Port {
    /// The simulator's, on loopback.
    port: u32,
}

/// Open a TCP connection.
#[action]
fn connect(given: Port) -> Result<Output> {
    let address = IpSocketAddress::Ipv4(Ipv4SocketAddress { address: (127, 0, 0, 1), port: given.port as u16 });
    let socket = tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4).map_err(refused)?;
    socket.start_connect(&instance_network::instance_network(), address).map_err(refused)?;
    socket.subscribe().block();
    socket.finish_connect().map_err(refused)?;
    Ok(Output::text("connected"))
}

/// Make a UDP socket.
#[action]
fn datagram() -> Result<Output> {
    udp_create_socket::create_udp_socket(IpAddressFamily::Ipv4).map_err(refused)?;
    Ok(Output::text("made"))
}

/// End the process.
#[action]
fn quit() -> Result<Output> {
    exit::exit(Ok(()));
    Ok(Output::text("still here"))
}

/// Wait for ever, inside the host.
#[action]
fn doze() -> Result<Output> {
    monotonic_clock::subscribe_duration(u64::MAX).block();
    Ok(Output::text("woke"))
}

#[arguments]
struct Print {
    #[arg(default = false)]
    trap: bool,
}

/// Print a line on stdout and one on stderr, and use what WASI does give.
#[action]
fn print(given: Print) -> Result<Output> {
    for (stream, line) in [(stdout::get_stdout(), "printed on stdout\n"), (stderr::get_stderr(), "printed on stderr\n")]
    {
        stream.blocking_write_and_flush(line.as_bytes()).map_err(|_| withheld("no output"))?;
    }
    assert!(!given.trap && wall_clock::now().seconds > 0 && random::get_random_bytes(8).len() == 8);
    Ok(Output::text("done"))
}

adtbox_sdk::export! {
    Plugin::new("prowler", "Tries WASI").tools(&[Tool::new(
        "Custom_Prowler",
        "Try WASI.",
        &[FILES, VARIABLES, LISTEN, CONNECT, DATAGRAM, QUIT, DOZE, PRINT],
    )])
}
