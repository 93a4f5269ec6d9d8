//! Tests of the library as a host uses it. They pass with any features, so they also hold the build
//! that has neither polars nor threads.

mod cache;
mod files;
mod hooks;
mod installs;
mod layers;
mod redraw;
mod support;
mod tasks;
