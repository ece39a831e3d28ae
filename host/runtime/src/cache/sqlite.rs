//! Sources kept in a file that several processes may share.

use std::fs::OpenOptions;
use std::path::PathBuf;
use std::time::Duration;

use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Result, SqlitePool};
use tokio::sync::OnceCell;

use super::{Key, Source};
use crate::private_dir::require_own;

const OPEN_TO_OTHERS: u32 = 0o077;
const MAX_SOURCES: i64 = 10_000;
/// The name holds the format's version, and leaves alone the tables that ARC-1 has in the same file.
const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS adtbox_sources_v1
        (request TEXT PRIMARY KEY, owner TEXT NOT NULL, etag TEXT NOT NULL, body BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS adtbox_sources_v1_owner ON adtbox_sources_v1 (owner);";

pub(super) struct Sources {
    path: PathBuf,
    pool: OnceCell<SqlitePool>,
}

impl Sources {
    pub fn new(path: PathBuf) -> Self {
        Self { path, pool: OnceCell::new() }
    }

    pub async fn count(&self) -> Result<u64> {
        sqlx::query_scalar("SELECT count(*) FROM adtbox_sources_v1").fetch_one(self.pool().await?).await
    }

    pub async fn get(&self, key: &Key) -> Result<Option<Source>> {
        let query = sqlx::query_as("SELECT etag, body FROM adtbox_sources_v1 WHERE request = ?").bind(&key.request);
        Ok(query.fetch_optional(self.pool().await?).await?.map(|(etag, body)| Source { etag, body }))
    }

    pub async fn set(&self, key: Key, source: Option<Source>) -> Result<()> {
        let pool = self.pool().await?;
        let query = match source {
            Some(Source { etag, body }) => {
                let insert = sqlx::query("INSERT OR REPLACE INTO adtbox_sources_v1 VALUES (?, ?, ?, ?)");
                let row = insert.bind(key.request).bind(key.owner).bind(etag).bind(body).execute(pool).await?;
                sqlx::query("DELETE FROM adtbox_sources_v1 WHERE rowid <= ?")
                    .bind(row.last_insert_rowid() - MAX_SOURCES)
            }
            None => sqlx::query("DELETE FROM adtbox_sources_v1 WHERE request = ?").bind(key.request),
        };
        query.execute(pool).await.map(drop)
    }

    pub async fn forget(&self, owner: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM adtbox_sources_v1 WHERE owner = ?").bind(owner);
        query.execute(self.pool().await?).await.map(drop)
    }

    async fn pool(&self) -> Result<&SqlitePool> {
        self.pool.get_or_try_init(|| self.open()).await
    }

    async fn open(&self) -> Result<SqlitePool> {
        let mut file = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut file, 0o600);
        // Whoever could write the file could put text of their own under a true ETag.
        require_own(&file.append(true).create(true).open(&self.path)?.metadata()?, OPEN_TO_OTHERS)?;
        let options = SqliteConnectOptions::new().filename(&self.path).synchronous(SqliteSynchronous::Normal);
        let options = options.busy_timeout(Duration::from_secs(2));
        let pool = SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_with(options).await?;
        sqlx::raw_sql(SCHEMA).execute(&pool).await?;
        Ok(pool)
    }
}
