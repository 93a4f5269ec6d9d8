//! A race's body, as a list of parts, with those that each capacity rests on.

use std::ops::Range;

use super::defs::{BodyNode, BodyPart, Defs, Depth};

const MOST_PARTS: usize = 1_000;

/// Each part comes before those below it, and the first is the core.
pub struct Body {
    pub parts: Vec<Part>,
    pub organs: Organs,
    pub legs: Vec<Limb>,
}

pub struct Part {
    pub def_name: String,
    pub def: BodyPart,
    pub label: String,
    pub groups: Vec<String>,
    pub parent: Option<usize>,
    /// This part and all those below it.
    pub reach: Range<usize>,
    /// The share of the body that it covers and its own parts do not.
    pub weight: f64,
    pub is_outside: bool,
}

/// The parts that have each of the game's tags.
#[derive(Default)]
pub struct Organs {
    pub brains: Vec<usize>,
    pub hearts: Vec<usize>,
    pub lungs: Vec<usize>,
    pub airways: Vec<usize>,
    pub cages: Vec<usize>,
    pub kidneys: Vec<usize>,
    /// The livers, or in a body with no kidneys whatever filters the blood.
    pub filters: Vec<usize>,
    pub stomachs: Vec<usize>,
    pub pelvises: Vec<usize>,
    pub spines: Vec<usize>,
}

pub struct Limb {
    /// Its core and its segments.
    pub bones: Vec<usize>,
    pub digits: Vec<usize>,
}

impl Body {
    /// The error is a clause that says what is wrong.
    pub fn new(defs: &Defs, name: &str) -> Result<Self, String> {
        let plan = defs.bodies.get(name).ok_or_else(|| match name {
            "" => "its race has no <body>".to_owned(),
            _ => format!("the BodyDef {name} is not loaded"),
        })?;
        let core = plan.core_part.as_ref().ok_or(format!("{name} has no <corePart>"))?;
        let mut body = Self { parts: Vec::new(), organs: Organs::default(), legs: Vec::new() };
        body.add(defs, core, None, 1.0).map_err(|fault| format!("{name} has {fault}"))?;

        let tagged = |tag| body.tagged(0, tag);
        let kidneys = tagged("BloodFiltrationKidney");
        let filter =
            if kidneys.is_empty() { "BloodFiltrationSource" } else { "BloodFiltrationLiver" };
        let organs = Organs {
            brains: tagged("ConsciousnessSource"),
            hearts: tagged("BloodPumpingSource"),
            lungs: tagged("BreathingSource"),
            airways: tagged("BreathingPathway"),
            cages: tagged("BreathingSourceCage"),
            kidneys,
            filters: tagged(filter),
            stomachs: tagged("MetabolismSource"),
            pelvises: tagged("Pelvis"),
            spines: tagged("Spine"),
        };
        let legs: Vec<Limb> =
            tagged("MovingLimbCore").into_iter().map(|own| body.leg(own)).collect();
        if legs.is_empty() {
            Err(format!("{name} has no part with the tag MovingLimbCore, and so cannot stand"))
        } else if body.parts.iter().all(|part| part.weight == 0.0) {
            Err(format!("no part of {name} has any <coverage>"))
        } else {
            Ok(Self { organs, legs, ..body })
        }
    }

    fn add(
        &mut self,
        defs: &Defs,
        node: &BodyNode,
        parent: Option<usize>,
        above: f64,
    ) -> Result<(), String> {
        let def = defs.body_parts.get(&node.def).ok_or_else(|| match node.def.as_str() {
            "" => "a part with no <def>".to_owned(),
            name => format!("the part {name}, which is no BodyPartDef that is loaded"),
        })?;
        let (index, covered) = (self.parts.len(), above * node.coverage);
        if index == MOST_PARTS {
            return Err(format!("more parts than the limit of {MOST_PARTS}"));
        } else if covered > 1e9 {
            return Err(format!("far too much <coverage> in its {}", node.def));
        }
        let of_children: f64 = node.parts.iter().map(|child| child.coverage).sum();
        let labels = [&node.custom_label, &def.label];
        self.parts.push(Part {
            def_name: node.def.clone(),
            def: def.clone(),
            label: labels.into_iter().find(|own| !own.is_empty()).unwrap_or(&node.def).clone(),
            groups: node.groups.to_vec(),
            parent,
            reach: index..index + 1,
            weight: covered * (1.0 - of_children).max(0.0),
            is_outside: match node.depth {
                Depth::Undefined => parent.is_none_or(|parent| self.parts[parent].is_outside),
                own => own == Depth::Outside,
            },
        });
        for child in &node.parts {
            self.add(defs, child, Some(index), covered)?;
        }
        self.parts[index].reach.end = self.parts.len();
        Ok(())
    }

    /// The parts with a tag, from `top` down.
    fn tagged(&self, top: usize, tag: &str) -> Vec<usize> {
        self.parts[top].reach.clone().filter(|&part| self.has_tag(part, tag)).collect()
    }

    fn has_tag(&self, part: usize, tag: &str) -> bool {
        self.parts[part].def.tags.iter().any(|own| own == tag)
    }

    fn leg(&self, core: usize) -> Limb {
        const SEGMENT: &str = "MovingLimbSegment";
        let above =
            |&part: &usize| self.parts[part].parent.filter(|&own| self.has_tag(own, SEGMENT));
        let top = std::iter::successors(Some(core), above).last().unwrap_or(core);
        Limb {
            bones: [vec![core], self.tagged(top, SEGMENT)].concat(),
            digits: self.tagged(core, "MovingLimbDigit"),
        }
    }

    pub fn parts_where(&self, test: impl Fn(&Part) -> bool) -> Vec<usize> {
        (0..self.parts.len()).filter(|&part| test(&self.parts[part])).collect()
    }
}
