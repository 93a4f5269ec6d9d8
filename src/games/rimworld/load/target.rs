//! The patch operation that gives one element its text.

/// An element that is to hold a text, whether or not it exists yet.
pub struct Target {
    /// The XPath of its def.
    pub def: String,
    pub steps: Vec<String>,
    pub text: String,
    /// Whether some players lack the def.
    pub is_optional: bool,
    /// For an entry that is named for a def, the ids of the packs without which that does not exist.
    pub requires: Vec<String>,
}

impl Target {
    fn xpath(&self, depth: usize) -> String {
        self.steps[..depth].iter().fold(self.def.clone(), |path, step| format!("{path}/{step}"))
    }

    /// The elements from `depth` down, around the text.
    fn elements(&self, depth: usize) -> String {
        let steps = self.steps[depth..].iter().rev().enumerate();
        steps.fold(self.text.clone(), |inner, (height, step)| {
            let tag = step.split('[').next().unwrap_or(step);
            match height {
                0 if !self.requires.is_empty() => {
                    format!("<{tag} MayRequire=\"{}\">{inner}</{tag}>", self.requires.join(","))
                }
                _ => format!("<{tag}>{inner}</{tag}>"),
            }
        })
    }

    /// An entry of a list is never made up: a missing one is an error for the game to log.
    fn can_add(&self, depth: usize) -> bool {
        self.steps[depth..].iter().all(|step| !step.starts_with("li["))
    }

    pub fn operation(&self) -> String {
        let lines = match self.is_optional {
            true => conditional("Operation", self.def.clone(), self.set("match"), Vec::new()),
            false => self.set("Operation"),
        };
        indented(lines).into_iter().map(|line| line + "\n").collect()
    }

    fn set(&self, tag: &str) -> Vec<String> {
        let depth = self.steps.len();
        if self.can_add(depth - 1) {
            conditional(
                tag,
                self.xpath(depth),
                self.replace("match"),
                self.add("nomatch", depth - 1),
            )
        } else {
            self.replace(tag)
        }
    }

    fn replace(&self, tag: &str) -> Vec<String> {
        let depth = self.steps.len();
        // An entry that is named for a def may carry `MayRequire`, which has to stay.
        let (xpath, value) = if self.steps[depth - 1].starts_with(char::is_uppercase) {
            (self.xpath(depth) + "/text()", self.text.clone())
        } else {
            (self.xpath(depth), self.elements(depth - 1))
        };
        operation(tag, "Replace", xpath, vec![format!("<value>{value}</value>")])
    }

    /// Adds what is missing to the deepest element that exists, from `depth` upward.
    fn add(&self, tag: &str, depth: usize) -> Vec<String> {
        let here = |tag| {
            let value = format!("<value>{}</value>", self.elements(depth));
            operation(tag, "Add", self.xpath(depth), vec![value])
        };
        if depth > 0 && self.can_add(depth - 1) {
            conditional(tag, self.xpath(depth), here("match"), self.add("nomatch", depth - 1))
        } else {
            here(tag)
        }
    }
}

fn conditional(tag: &str, xpath: String, then: Vec<String>, otherwise: Vec<String>) -> Vec<String> {
    operation(tag, "Conditional", xpath, [then, otherwise].concat())
}

fn operation(tag: &str, class: &str, xpath: String, body: Vec<String>) -> Vec<String> {
    let inner = indented([vec![format!("<xpath>{xpath}</xpath>")], body].concat());
    [vec![format!("<{tag} Class=\"PatchOperation{class}\">")], inner, vec![format!("</{tag}>")]]
        .concat()
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}
