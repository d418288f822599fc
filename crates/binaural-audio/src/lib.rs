//! Read, write and resample ear signals, keeping their interaural delay.
