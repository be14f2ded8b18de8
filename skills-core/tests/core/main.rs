//! The index and the router, through their public interface.

mod confidence;
mod conversations;
mod index;
mod languages;
mod large;
mod library;
mod mentions;
mod postings;
mod restraint;
mod scores;
