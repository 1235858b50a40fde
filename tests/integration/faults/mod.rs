//! Faults of the disk, of other processes and of the client.
