//! Sources kept for as long as the process runs.

use std::sync::Mutex;

use adtbox_sap::locked;
use lru::LruCache;

use super::{Key, Source};

const MAX_BYTES: usize = 16 << 20;
/// About what a key and an ETag take, so that empty sources count too.
const ENTRY_BYTES: usize = 256;

pub(super) struct Sources(Mutex<Kept>);

struct Kept {
    sources: LruCache<Key, Source>,
    bytes: usize,
}

impl Default for Sources {
    fn default() -> Self {
        Self(Mutex::new(Kept { sources: LruCache::unbounded(), bytes: 0 }))
    }
}

impl Sources {
    pub fn count(&self) -> u64 {
        locked(&self.0).sources.len() as u64
    }

    pub fn get(&self, key: &Key) -> Option<Source> {
        locked(&self.0).sources.get(key).cloned()
    }

    pub fn set(&self, key: Key, source: Option<Source>) {
        let mut kept = locked(&self.0);
        kept.remove(&key);
        if let Some(source) = source {
            kept.bytes += size(&source);
            kept.sources.put(key, source);
        }
        while kept.bytes > MAX_BYTES
            && let Some((_, oldest)) = kept.sources.pop_lru()
        {
            kept.bytes -= size(&oldest);
        }
    }

    pub fn forget(&self, owner: &str) {
        let mut kept = locked(&self.0);
        let keys: Vec<_> = kept.sources.iter().map(|(key, _)| key).filter(|key| key.owner == owner).cloned().collect();
        keys.iter().for_each(|key| kept.remove(key));
    }
}

impl Kept {
    fn remove(&mut self, key: &Key) {
        self.bytes -= self.sources.pop(key).as_ref().map_or(0, size);
    }
}

fn size(source: &Source) -> usize {
    ENTRY_BYTES + source.body.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn past_the_limit_the_source_that_was_used_longest_ago_goes() {
        let key = |name: &str| Key { request: name.to_owned(), owner: name.to_owned() };
        let large = || Some(Source { etag: "1".to_owned(), body: vec![0; MAX_BYTES / 3] });
        let sources = Sources::default();
        for name in ["used", "idle", "idle"] {
            sources.set(key(name), large());
        }
        assert!(sources.get(&key("used")).is_some());
        sources.set(key("new"), large());
        assert_eq!(["used", "idle", "new"].map(|name| sources.get(&key(name)).is_some()), [true, false, true]);
    }
}
