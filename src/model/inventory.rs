//! What can be known of a model without a request that it can meet.

use std::sync::Arc;

use indexmap::IndexMap;

use super::edit::Sources;
use super::request::Offer;
use super::{Catalogue, Data, Edit, Figure};
use crate::base::bounds::Bounds;
use crate::base::error::{Error, Result};
use crate::base::names::Names;

/// A model's figures, the files that they stand in, and what they let its request keys be.
pub struct Inventory {
    pub catalogue: Catalogue,
    pub data: Data,
    pub(super) offers: IndexMap<String, Offer>,
    /// What stopped the model from being built, after it had its figures.
    pub(super) failure: Option<Error>,
    pub(super) sources: Arc<dyn Sources>,
}

impl Inventory {
    /// The names that the model offered for a key.
    pub fn offered_names(&self, key: &str) -> Result<&Names> {
        self.offers[key].names.as_ref().ok_or_else(|| self.lack_of_offer())
    }

    /// The range that the model offered for a key.
    pub fn offered_range(&self, key: &str) -> Result<Bounds> {
        self.offers[key].range.ok_or_else(|| self.lack_of_offer())
    }

    /// The default that the model put in place of the one that a key declares.
    pub fn offered_default(&self, key: &str) -> Option<&serde_json::Value> {
        self.offers[key].default.as_ref()
    }

    fn lack_of_offer(&self) -> Error {
        self.failure.clone().expect("a model that is built has made all its offers")
    }

    pub fn edit(&self, figure: &Figure) -> Edit {
        self.sources.edit(figure).unwrap_or_else(|| Edit::in_code(figure))
    }

    pub fn patch(&self, figures: &[Figure]) -> Result<String> {
        self.sources.patch(figures, &self.catalogue)
    }

    pub fn as_mod(&self, patch: &str) -> Vec<(&'static str, String)> {
        self.sources.as_mod(patch)
    }
}
