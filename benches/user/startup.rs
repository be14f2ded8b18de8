use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Instant, UNIX_EPOCH};

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Prints the nanoseconds and the heap bytes that the first selection takes, and the time of day at
/// which it is there, in nanoseconds. Without a message it does nothing, which shows what any
/// process costs.
fn main() {
    let Some(message) = std::env::args().nth(1) else {
        return;
    };
    let (start, before) = (Instant::now(), ALLOCATED.load(Relaxed));
    let selection = skills_middleware::skills!("skills").route(&message);
    let (time, heap) = (start.elapsed(), ALLOCATED.load(Relaxed) - before);
    let now = UNIX_EPOCH.elapsed().unwrap().as_nanos();
    println!("{} {heap} {now} {}", time.as_nanos(), selection.names().len());
}
