//! Frames from Motes as picture and video files (internal).
