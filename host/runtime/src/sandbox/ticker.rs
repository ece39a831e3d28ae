//! Makes running plugins yield every few milliseconds, so that deadlines and other calls get their turn.

use std::sync::Arc;
use std::thread::{self, Thread};
use std::time::Duration;

use wasmtime::Engine;

const TICK: Duration = Duration::from_millis(10);

pub(super) struct Ticker {
    thread: Thread,
    /// Each running call holds a clone.
    running: Arc<()>,
}

impl Ticker {
    pub fn start(engine: &Engine) -> std::io::Result<Self> {
        let running = Arc::new(());
        let (engine, holders) = (engine.weak(), Arc::downgrade(&running));
        let ticking = thread::Builder::new().name("epoch".into()).spawn(move || {
            while holders.strong_count() > 0 {
                // An idle server does not wake up.
                if holders.strong_count() == 1 {
                    thread::park();
                }
                thread::sleep(TICK);
                engine.upgrade().inspect(Engine::increment_epoch);
            }
        })?;
        Ok(Self { thread: ticking.thread().clone(), running })
    }

    /// It ticks for as long as the result is kept.
    pub fn keep_ticking(&self) -> Arc<()> {
        let running = self.running.clone();
        self.thread.unpark();
        running
    }
}

impl Drop for Ticker {
    fn drop(&mut self) {
        self.running = Arc::default();
        self.thread.unpark();
    }
}
