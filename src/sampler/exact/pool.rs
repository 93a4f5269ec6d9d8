//! Drawing a pool's entries in sorted order, one rank after another.
//!
//! All that the next depends on is the last value and how often that has come up, so the states stay
//! few however many orders the pool has.

use std::cell::RefCell;
use std::collections::HashMap;

use super::branches::{self, Branches, Cases, by_case};
use super::circuit::{Circuit, Operation, Value};
use super::effort::Effort;
use super::states::{CASE, States};
use crate::base::error::Result;
use crate::base::rational::{Rational, Tracked};

pub struct Pool {
    is_descending: bool,
    /// What one entry can be, in each case of what the entries depend on.
    tables: RefCell<Vec<Table>>,
}

struct Table {
    /// The values in the pool's order, each with its chance and that of all which come after it.
    faces: Vec<(Tracked, Rational, Rational)>,
    /// The results of [`leading`](Self::leading) by face and number of entries.
    known: HashMap<(usize, usize), Vec<Rational>>,
}

impl Pool {
    pub fn new(is_descending: bool) -> Self {
        Self { is_descending, tables: RefCell::default() }
    }

    /// Gives each state the number of its table. The operation's first argument is the pool's size.
    pub fn tabulate(
        &self,
        (circuit, entry): (&Circuit, Value),
        states: &mut States,
        Operation { arguments, outputs, place, .. }: &Operation,
        effort: &mut Effort,
    ) -> Result<()> {
        let cases = Cases::of(states, arguments, effort)?;
        let mut outcomes = cases.states.clone();
        let schedule = circuit.keeping([CASE].into_iter().chain(entry.slot()));
        effort.nested(|effort| schedule.run(&mut outcomes, effort))?;

        let (order, spans) = by_case(&outcomes, cases.states.len());
        let mut tables = Vec::new();
        let mut branches = Branches::of(outputs);
        for (case, span) in spans.into_iter().enumerate() {
            let rows = order[span].iter().map(|&row| row as usize);
            let (stopped, ended): (Vec<_>, Vec<_>) =
                rows.partition(|&row| outcomes.is_stopped(row));
            let total =
                |rows: &[usize]| rows.iter().map(|&row| outcomes.chances[row]).sum::<Rational>();
            let number = [Tracked::typed(case as f64)];
            branches.case = case;
            if stopped.is_empty() {
                branches.add(&number, Rational::ONE);
            } else {
                // The pool is stopped if any of its entries is.
                let size = cases.states.read(arguments[0]).get(case).value as u32;
                let first_stopped =
                    (0..size).map(|before| total(&ended).pow(before) * total(&stopped));
                branches.add_stopped(&number, first_stopped.sum());
                branches.add(&number, total(&ended).pow(size));
            }
            let rows = if ended.is_empty() { stopped } else { ended };
            let faces =
                rows.iter().map(|&row| (outcomes.read(entry).get(row), outcomes.chances[row]));
            tables.push(Table::new(faces.collect(), self.is_descending));
        }
        self.tables.replace(tables);
        cases.join(states, branches.into_states(effort), place, effort)
    }

    /// Draws the entry at `rank`. The operation's arguments are the table, the size, and the last
    /// face with its ties. Its outputs are the value, and the new face with its ties.
    pub fn split(
        &self,
        rank: usize,
        states: &mut States,
        operation: &Operation,
        effort: &mut Effort,
    ) -> Result<()> {
        let mut tables = self.tables.borrow_mut();
        branches::split(states, operation, effort, |arguments, branches, _| {
            let [table, size, last, ties] =
                std::array::from_fn(|index| arguments[index].value as usize);
            let table = &mut tables[table];
            let mut add = |table: &Table, face: usize, ties: usize, chance| {
                let [position, ties] = [face, ties].map(|own| Tracked::typed(own as f64));
                branches.add(&[table.faces[face].0, position, ties], chance);
            };
            let left = size.saturating_sub(rank);
            // One entry that is no number leaves none in its place, as it does in a sample.
            if left == 0 || (rank > 0 && table.faces[last].0.value.is_nan()) {
                add(table, 0, 0, Rational::ONE);
                return Ok(());
            }
            let (mut moves_on, mut next) = (Rational::ONE, 0);
            if rank > 0 {
                let [so_far, again] =
                    [ties, ties + 1].map(|least| table.leading(last, left + ties)[least]);
                add(table, last, ties + 1, again / so_far);
                let tied = choose(left + ties, ties) * table.faces[last].1.pow(ties as u32);
                (moves_on, next) = (tied / so_far, last + 1);
            }
            for face in next..table.faces.len() {
                let chance = moves_on * table.leading(face, left)[1];
                add(table, face, 1, chance);
            }
            Ok(())
        })
    }
}

impl Table {
    fn new(mut faces: Vec<(Tracked, Rational)>, is_descending: bool) -> Self {
        let key = |face: &Tracked| match face.value {
            value if value.is_nan() => f64::NEG_INFINITY,
            value => {
                if is_descending {
                    -value
                } else {
                    value
                }
            }
        };
        faces.sort_by(|a, b| key(&a.0).total_cmp(&key(&b.0)));
        let total: Rational = faces.iter().map(|(_, chance)| *chance).sum();
        let mut after = Rational::ZERO;
        let with_rest = faces.into_iter().rev().map(|(value, chance)| {
            let (chance, rest) = (chance / total, after);
            after = after + chance;
            (value, chance, rest)
        });
        let mut faces: Vec<_> = with_rest.collect();
        faces.reverse();
        Self { faces, known: HashMap::new() }
    }

    /// For each `least`, the chance that of `entries` entries none comes before a face, and at least
    /// that many have it.
    fn leading(&mut self, face: usize, entries: usize) -> &[Rational] {
        let (_, chance, after) = self.faces[face];
        self.known.entry((face, entries)).or_insert_with(|| {
            let (mut ways, mut sum) = (Rational::ONE, Rational::ZERO);
            let from_most = (0..=entries).rev().map(|have| {
                sum = sum + ways * chance.pow(have as u32) * after.pow((entries - have) as u32);
                ways = ways * Rational::ratio(have as i64, (entries - have + 1) as i64);
                sum
            });
            let mut chances: Vec<Rational> = from_most.collect();
            chances.reverse();
            chances
        })
    }
}

fn choose(all: usize, some: usize) -> Rational {
    let factors = (0..some).map(|taken| Rational::ratio((all - taken) as i64, taken as i64 + 1));
    factors.fold(Rational::ONE, |ways, factor| ways * factor)
}
