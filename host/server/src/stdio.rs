//! MCP over stdin and stdout. Nothing else is ever written to stdout.

use std::sync::Arc;

use adtbox_adt::{Error, Result, code};
use adtbox_runtime::Dispatcher;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use tokio_util::sync::CancellationToken;

use crate::Identity;
use crate::handler::Handler;

/// Serves until the client closes stdin or `stop` is cancelled. No lock is left when it returns.
pub async fn serve_stdio(dispatcher: Arc<Dispatcher>, identity: Identity, stop: CancellationToken) -> Result<()> {
    let handler = Handler { dispatcher: dispatcher.clone(), identity };
    let serving = async {
        match handler.serve(rmcp::transport::stdio()).await {
            Ok(running) => _ = running.waiting().await,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => {
                return Err(Error::new(
                    code::USAGE_ERROR,
                    format!("the MCP handshake failed: {:.200}", error.to_string()),
                )
                .with_hint("with no command, adtbox is a server for an MCP client to start; see `adtbox --help`"));
            }
        }
        Ok(())
    };
    let served = stop.run_until_cancelled(serving).await;
    dispatcher.shut_down().await;
    served.unwrap_or(Ok(()))
}
