//! One budget for all of an instance's memories and tables, and for what the host keeps for it.

use adtbox_adt::Result;
use wasmtime::ResourceLimiter;

use crate::call::limit_exceeded;

/// Each reserves gigabytes of address space, however little it holds.
const MAX_MEMORIES: usize = 16;

pub(crate) struct Memory {
    used: usize,
    limit: usize,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self { used: 0, limit }
    }

    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    pub fn check_room(&self, bytes: usize) -> Result<()> {
        if bytes <= self.room() {
            return Ok(());
        }
        Err(limit_exceeded(&format!("needs more than {} bytes of memory", self.limit), "ADTBOX_MAX_MEMORY_BYTES"))
    }

    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.check_room(bytes)?;
        self.used += bytes;
        Ok(())
    }

    pub fn refund(&mut self, bytes: usize) {
        self.used = self.used.saturating_sub(bytes);
    }
}

impl ResourceLimiter for Memory {
    fn memory_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.charge(desired.saturating_sub(current))?;
        Ok(true)
    }

    fn table_growing(&mut self, current: usize, desired: usize, _maximum: Option<usize>) -> wasmtime::Result<bool> {
        self.charge(desired.saturating_sub(current).saturating_mul(size_of::<usize>()))?;
        Ok(true)
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES
    }
}
