//! pi and OpenClaw sessions.
