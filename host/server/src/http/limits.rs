//! Counts what each address and caller takes, in this process.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use adtbox_sap::locked;
use axum::http::HeaderMap;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

/// After so many uses, the keys that hold nothing are forgotten.
const SWEEP_INTERVAL: usize = 4096;

/// Where a request comes from, as far as the trusted proxies tell.
#[derive(Clone, Copy)]
pub(crate) struct ClientAddress(pub IpAddr);

impl ClientAddress {
    /// Each proxy appends its own peer. What stands before those entries is the client's invention.
    pub(super) fn of(peer: IpAddr, headers: &HeaderMap, trusted_proxies: u32) -> Self {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let entries = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','));
        let forwarded = entries.take(trusted_proxies as usize).last().and_then(|entry| {
            let entry = str::from_utf8(entry).ok()?.trim();
            entry.parse::<IpAddr>().ok().or_else(|| Some(entry.parse::<SocketAddr>().ok()?.ip()))
        });
        Self(forwarded.unwrap_or(peer).to_canonical())
    }
}

/// One IPv6 subscriber has a whole /56 to choose from.
pub(super) fn network_of(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V4(_) => address,
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & (u128::MAX << 72)).into(),
    }
}

/// A minute's allowance for each key. It can be spent at once, and comes back evenly.
pub(super) struct Rate<K: Hash + Eq + Clone> {
    limiter: Option<(NonZeroU32, DefaultKeyedRateLimiter<K>)>,
    uses: AtomicUsize,
}

pub(super) struct Exceeded {
    pub per_minute: u32,
    pub wait: Duration,
}

impl Exceeded {
    pub fn seconds(&self) -> u64 {
        self.wait.as_secs() + 1
    }
}

impl<K: Hash + Eq + Clone> Rate<K> {
    pub fn new(per_minute: Option<NonZeroU32>) -> Self {
        let limiter = per_minute.map(|limit| (limit, RateLimiter::keyed(Quota::per_minute(limit))));
        Self { limiter, uses: AtomicUsize::new(0) }
    }

    pub fn spend(&self, key: &K) -> Result<(), Exceeded> {
        let Some((limit, limiter)) = &self.limiter else { return Ok(()) };
        if is_due(&self.uses) {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
        let checked = limiter.check_key(key);
        checked.map_err(|until| Exceeded { per_minute: limit.get(), wait: until.wait_time_from(limiter.clock().now()) })
    }
}

/// The same number of permits for each key.
pub(super) struct Shares<K> {
    each: usize,
    held: Mutex<HashMap<K, Arc<Semaphore>>>,
    uses: AtomicUsize,
}

impl<K: Hash + Eq + Clone> Shares<K> {
    pub fn new(each: usize) -> Self {
        Self { each: each.min(Semaphore::MAX_PERMITS), held: Mutex::default(), uses: AtomicUsize::new(0) }
    }

    pub fn of(&self, key: &K) -> Arc<Semaphore> {
        let mut held = locked(&self.held);
        if is_due(&self.uses) {
            held.retain(|_, share| Arc::strong_count(share) > 1);
        }
        held.entry(key.clone()).or_insert_with(|| Arc::new(Semaphore::new(self.each))).clone()
    }
}

fn is_due(uses: &AtomicUsize) -> bool {
    uses.fetch_add(1, Ordering::Relaxed).is_multiple_of(SWEEP_INTERVAL)
}
