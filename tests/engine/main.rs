//! Tests of the library as a host uses it. They pass with any features, so they also hold the build
//! that has neither polars nor threads.

mod files;
mod hooks;
mod layers;
mod redraw;
mod support;
mod tasks;
