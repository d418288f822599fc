//! Make ear signals: binaural rendering, noise, rooms, moving sources and simulated heads.
