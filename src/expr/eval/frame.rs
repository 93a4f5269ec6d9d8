//! The registers of one routine, and the rows of the block that they hold.

use num_traits::{AsPrimitive, Float};

use super::routine::{Register, Routine};
use crate::base::block::Buffer;

/// A float that a register can hold.
pub(super) trait Width: Float + Default + AsPrimitive<f32> + AsPrimitive<f64> {
    fn of<F: Width>(value: F) -> Self;
    fn bank(frame: &Frame) -> &Vec<Option<Buffer<Self>>>;
    fn bank_mut(frame: &mut Frame) -> &mut Vec<Option<Buffer<Self>>>;
}

macro_rules! width {
    ($float:ty, $bank:ident) => {
        impl Width for $float {
            #[inline(always)]
            fn of<F: Width>(value: F) -> Self {
                value.as_()
            }

            fn bank(frame: &Frame) -> &Vec<Option<Buffer<Self>>> {
                &frame.$bank
            }

            fn bank_mut(frame: &mut Frame) -> &mut Vec<Option<Buffer<Self>>> {
                &mut frame.$bank
            }
        }
    };
}
width!(f32, narrow);
width!(f64, wide);

/// Calls a function that is generic over [`Width`] with that of a register.
macro_rules! in_width {
    ($register:expr, $function:ident($($argument:expr),*)) => {
        if $register.is_narrow {
            $function::<f32>($($argument),*)
        } else {
            $function::<f64>($($argument),*)
        }
    };
}
pub(super) use in_width;

#[derive(Default)]
pub(super) struct Frame {
    narrow: Vec<Option<Buffer<f32>>>,
    wide: Vec<Option<Buffer<f64>>>,
    /// How many rows the registers hold.
    pub len: usize,
    /// Which rows of the block those are. It is empty as long as they are its first.
    pub rows: Vec<u16>,
    /// One for a row that is being worked out, and zero for one that has finished or takes no part.
    pub going: Vec<f32>,
    /// In how many rows the loop had not ended at its last test.
    pub left: usize,
    pub is_of_loop: bool,
}

impl Frame {
    pub fn make_room(&mut self, routine: &Routine, len: usize) {
        fn grow<F: Width>(bank: &mut Vec<Option<Buffer<F>>>, count: usize) {
            bank.resize_with(count.max(bank.len()), || Some(Buffer::default()));
        }
        grow(&mut self.wide, routine.registers[0]);
        grow(&mut self.narrow, routine.registers[1]);
        self.len = len;
    }

    #[inline]
    pub fn get<F: Width>(&self, register: Register) -> &[F] {
        &F::bank(self)[register.index].as_ref().expect("no operation reads its output")[..self.len]
    }

    /// Lets `write` fill a register while it reads the others.
    #[inline]
    pub fn write<F: Width>(&mut self, register: Register, write: impl FnOnce(&Self, &mut [F])) {
        let mut out = F::bank_mut(self)[register.index].take().expect("it was put back");
        write(self, &mut out[..self.len]);
        F::bank_mut(self)[register.index] = Some(out);
    }

    /// The row of the block that stands at a position in the registers.
    #[inline(always)]
    pub fn row(&self, position: usize) -> usize {
        self.rows.get(position).map_or(position, |&row| row.into())
    }
}
