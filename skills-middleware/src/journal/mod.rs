//! Stores that record the text added to each user message.
//!
//! Clients send their whole history each time, without the text that was added to it. The injector
//! records that text in a journal and adds it again, whatever has happened to the library since.
//!
//! | Store | Feature | Lasts through |
//! |---|---|---|
//! | [`MemoryJournal`], the default | | Edits and reloads |
//! | `FileJournal` | `file-journal` | Restarts and deploys on one machine |
//! | `RedisJournal` | `redis` | Moves between replicas |
//!
//! A store only keeps bytes by key. No key or value holds a user's text. A store may lose an entry
//! or fail: the injector then warns, and routes the earlier turns again with the current library.
//!
//! Injectors that share a store must serve the same application, since a conversation may move
//! from one to another. Different [filters](crate::Filter) and [tenants](crate::Tenant) never share an entry.

#[cfg(feature = "file-journal")]
mod file;
mod memory;
#[cfg(feature = "redis")]
mod redis;
mod store;

#[cfg(feature = "file-journal")]
pub use file::FileJournal;
pub use memory::MemoryJournal;
#[cfg(feature = "redis")]
pub use redis::RedisJournal;
pub(crate) use store::Store;
pub use store::{AsyncJournal, Error, Journal, Key, Value};
