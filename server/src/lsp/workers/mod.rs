//! The threads that read and watch the disk. None of them sees the state.

mod load;
mod roots;
mod watch;

pub use load::run_job;
pub use watch::WatchThread;
