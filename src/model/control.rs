//! How a form or a caption shows a request key.

/// A key that has none gets its name in words, its `about`, and a place among the first.
#[derive(Clone, Copy)]
pub struct Control {
    pub key: &'static str,
    /// What a player calls it.
    pub label: &'static str,
    /// What stands in place of the key's `about`, where that speaks of quotes and lists.
    pub hint: Option<&'static str>,
    pub unit: Option<&'static str>,
    /// Whether 1 is 100% of it.
    pub is_share: bool,
    /// The values that come up in play, where the key allows many more.
    pub slider: Option<[f64; 2]>,
    /// Whether few questions need it, so that it is folded away.
    pub is_rare: bool,
    /// Whether a result means little without its value, so that captions state even its default.
    pub is_stated: bool,
}

pub const fn control(key: &'static str, label: &'static str) -> Control {
    Control {
        key,
        label,
        hint: None,
        unit: None,
        is_share: false,
        slider: None,
        is_rare: false,
        is_stated: false,
    }
}

pub const fn rare(key: &'static str, label: &'static str) -> Control {
    Control { is_rare: true, ..control(key, label) }
}

impl Control {
    pub const fn hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// The label says it all.
    pub const fn bare(self) -> Self {
        self.hint("")
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit: Some(unit), ..self }
    }

    pub const fn share(self) -> Self {
        Self { is_share: true, ..self.unit("%") }
    }

    pub const fn stated(self) -> Self {
        Self { is_stated: true, ..self }
    }

    pub const fn slider(self, low: i32, high: i32) -> Self {
        Self { slider: Some([low as f64, high as f64]), ..self }
    }
}
