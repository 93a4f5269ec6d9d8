//! Columns: how they are declared, and how a block of samples holds them.

mod columns;
mod named;
mod types;
mod values;

pub use columns::{Column, ColumnId, Columns, Constant, MODEL_PREFIX, UNLIKELY};
pub use named::{Assignments, Body, Compound, Function, WrittenLoop};
pub use types::{Support, Type};
pub use values::{
    Aligned, BLOCK, Block, Buffer, Story, Values, for_each_member, has_member, insert_member,
    words_for,
};
