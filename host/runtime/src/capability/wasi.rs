//! WASI 0.2 for components from other languages: clocks and random numbers, with no files, sockets or
//! variables. What a plugin prints goes to the log.

use wasmtime_wasi::p2::pipe::MemoryOutputPipe;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use crate::audit::Level;
use crate::sandbox::Guest;

const MAX_PRINTED_BYTES: usize = 1 << 20;
const MAX_RANDOM_BYTES: u64 = 1 << 20;

/// Made when a plugin first uses WASI.
pub(crate) struct Wasi {
    context: WasiCtx,
    printed: MemoryOutputPipe,
}

impl Wasi {
    fn new() -> Self {
        let printed = MemoryOutputPipe::new(MAX_PRINTED_BYTES);
        let mut builder = WasiCtx::builder();
        builder.stdout(printed.clone()).stderr(printed.clone()).max_random_size(MAX_RANDOM_BYTES);
        builder.allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false);
        Self { context: builder.build(), printed }
    }
}

impl WasiView for Guest {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView {
            ctx: &mut self.wasi.get_or_insert_with(|| Box::new(Wasi::new())).context,
            table: &mut self.resources,
        }
    }
}

/// On drop, so that a traceback is logged after a trap or a deadline too.
impl Drop for Guest {
    fn drop(&mut self) {
        let Some(wasi) = self.wasi.take() else { return };
        for line in String::from_utf8_lossy(&wasi.printed.contents()).lines() {
            self.write_log(Level::Info, line);
        }
    }
}
