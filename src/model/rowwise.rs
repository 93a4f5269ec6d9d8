//! Models whose samples are too irregular for vectors, and are played out one at a time.

use super::request::Request;
use super::{Generator, Model};
use crate::base::block::{
    BLOCK, Block, Buffer, Column, ColumnId, Columns, Type, Values, insert_member,
};
use crate::base::bounds::Bounds;
use crate::base::error::Result;
use crate::expr::{Evaluator, Input};
use crate::random::{BlockId, Decision, Stream};

pub trait Simulation: Send + Sync + 'static {
    /// Working memory for one thread.
    type Memory: Default;

    /// Draws whatever is better drawn for a whole block at once.
    fn prepare(&self, _id: BlockId, _memory: &mut Self::Memory) -> Result<()> {
        Ok(())
    }

    fn play(&self, sample: &mut Sample, memory: &mut Self::Memory);
}

/// The numbers of a request, each of which may be drawn anew for every sample.
#[derive(Default)]
pub struct Numbers(Vec<Input>);

/// A handle to one of the [`Numbers`], with which a sample gets its own value.
#[derive(Clone, Copy)]
pub struct Number {
    index: usize,
    pub bounds: Bounds,
}

impl Numbers {
    /// Reads a key with the type and range that it declares.
    pub fn read(&mut self, request: &mut Request, key: &str) -> Result<Number> {
        Ok(self.add(request.get(key).drawn()?))
    }

    /// [`read`](Self::read), unless the key is absent or `word`.
    pub fn read_unless(
        &mut self,
        request: &mut Request,
        word: &str,
        key: &str,
    ) -> Result<Option<Number>> {
        request.unless(word, key, |number| Ok(self.add(number.drawn()?)))
    }

    pub fn real(
        &mut self,
        request: &mut Request,
        key: &str,
        low: f64,
        high: f64,
    ) -> Result<Number> {
        request.get(key).input(Type::Real, Bounds::new(low, high)).map(|input| self.add(input))
    }

    pub fn whole(
        &mut self,
        request: &mut Request,
        key: &str,
        low: i32,
        high: i32,
    ) -> Result<Number> {
        request.get(key).input(Type::Whole, Bounds::new(low, high)).map(|input| self.add(input))
    }

    /// `None` if the key is absent or `word`.
    pub fn unless(
        &mut self,
        request: &mut Request,
        word: &str,
        key: &str,
        ty: Type,
        allowed: Bounds,
    ) -> Result<Option<Number>> {
        request.unless(word, key, |number| number.input(ty, allowed).map(|input| self.add(input)))
    }

    fn add(&mut self, input: Input) -> Number {
        let number = Number { index: self.0.len(), bounds: input.bounds() };
        self.0.push(input);
        number
    }

    /// The model that plays `simulation` once for each sample.
    pub fn playing<S: Simulation>(self, simulation: S, columns: &Columns) -> Box<dyn Model> {
        // No sample passes even the likely bounds, so those are the ones to check.
        let narrowest =
            |(id, column): (ColumnId, &Column)| *columns.likely.get(id.0).unwrap_or(&column.bounds);
        let bounds = columns.iter().map(narrowest).collect();
        Box::new(Rowwise { simulation, numbers: self.0, bounds })
    }
}

/// One sample's request, rolls and columns.
pub struct Sample<'a> {
    pub row: usize,
    id: BlockId,
    numbers: &'a [Buffer<f64>],
    bounds: &'a [Bounds],
    block: &'a mut Block,
    story: Option<&'a mut Vec<String>>,
}

impl Sample<'_> {
    pub fn get(&self, number: Number) -> f64 {
        self.numbers[number.index][self.row]
    }

    pub fn wants(&self, column: ColumnId) -> bool {
        self.block.wants(column)
    }

    #[inline(always)]
    pub fn stream(&self, decision: Decision) -> Stream {
        self.id.key(decision, 0).stream(self.row)
    }

    #[inline]
    pub fn put(&mut self, column: ColumnId, value: impl Into<f64>) {
        let value = value.into();
        debug_assert!(self.bounds[column.0].contains(value), "{value} in column {}", column.0);
        match &mut self.block.columns[column.0] {
            Values::Whole(values) => values[self.row] = value as i32,
            Values::Real(values) => values[self.row] = value,
            _ => {}
        }
    }

    pub fn put_set(&mut self, column: ColumnId, members: impl IntoIterator<Item = usize>) {
        if let Values::Set { words, bits } = &mut self.block.columns[column.0] {
            let set = &mut bits[self.row * *words..][..*words];
            set.fill(0);
            members.into_iter().for_each(|member| insert_member(set, member));
        }
    }

    /// Adds a line to the sample's story, if that is being told.
    #[inline(always)]
    pub fn note(&mut self, line: impl FnOnce() -> String) {
        if let Some(story) = &mut self.story {
            story.push(line());
        }
    }

    /// The same for several lines.
    pub fn notes(&mut self, lines: impl FnOnce() -> Vec<String>) {
        if let Some(story) = &mut self.story {
            story.extend(lines());
        }
    }
}

struct Rowwise<S> {
    simulation: S,
    numbers: Vec<Input>,
    bounds: Vec<Bounds>,
}

struct RowGenerator<'a, S: Simulation> {
    model: &'a Rowwise<S>,
    evaluator: Evaluator,
    numbers: Vec<Buffer<f64>>,
    memory: S::Memory,
}

impl<S: Simulation> Model for Rowwise<S> {
    fn blocks_in_chunk(&self) -> u64 {
        2
    }

    fn generator(&self) -> Box<dyn Generator + '_> {
        let numbers = vec![Buffer::default(); self.numbers.len()];
        Box::new(RowGenerator {
            model: self,
            evaluator: Evaluator::default(),
            numbers,
            memory: S::Memory::default(),
        })
    }
}

impl<S: Simulation> Generator for RowGenerator<'_, S> {
    fn fill(&mut self, id: BlockId, block: &mut Block) -> Result<()> {
        let Rowwise { simulation, numbers, bounds } = self.model;
        for (input, values) in numbers.iter().zip(&mut self.numbers) {
            input.fill(&mut self.evaluator, id, 0, values)?;
        }
        for (values, bounds) in block.columns.iter_mut().zip(bounds) {
            if matches!(values, Values::Whole(_))
                && !bounds.is_within(Bounds::new(i32::MIN, i32::MAX))
            {
                *values = Values::zeroed(&Type::Real);
            }
        }
        simulation.prepare(id, &mut self.memory)?;
        let mut story = block.story.take();
        let played = BLOCK - block.spare_rows;
        for row in 0..played {
            let story =
                story.as_mut().filter(|story| story.row == row).map(|story| &mut story.lines);
            simulation.play(
                &mut Sample { row, id, numbers: &self.numbers, bounds, block, story },
                &mut self.memory,
            );
        }
        block.columns.iter_mut().for_each(|values| values.repeat_first_row(played));
        block.story = story;
        Ok(())
    }
}
