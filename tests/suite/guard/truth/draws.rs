//! The language's draws, as the manual gives them. A list is followed in every order.

use num_rational::BigRational;
use num_traits::{One, Signed};

use super::chances::Chances;
use super::value::Value::{self, List, Whole};
use crate::guard::term::Name;

pub const DRAWS: [Name; 10] = [
    "chance",
    "int",
    "pick",
    "weighted",
    "dice",
    "deal",
    "binomial",
    "geometric",
    "round_random",
    "uniform",
];

fn coin(p: BigRational) -> Chances<i64> {
    Chances::weighted(vec![(0, BigRational::one() - &p), (1, p)])
}

/// Pairs may be the arguments, or the entries of the only one.
fn pairs(arguments: &[Value]) -> Vec<(Value, BigRational)> {
    let all = if let [only] = arguments { only.entries() } else { arguments };
    all.iter().map(|pair| (pair.entries()[0].clone(), pair.entries()[1].fraction())).collect()
}

/// Each card with its weight.
fn deck(arguments: &[Value]) -> Vec<(Value, BigRational)> {
    let card = |value: &Value| (value.clone(), BigRational::one());
    if let [list] = arguments {
        return list.entries().iter().map(card).collect();
    }
    let pairs = pairs(arguments);
    if pairs.iter().any(|(_, amount)| !amount.is_integer()) {
        return pairs;
    }
    let copies = |(value, amount): (Value, BigRational)| {
        vec![card(&value); Value::from(amount).whole() as usize]
    };
    pairs.into_iter().flat_map(copies).collect()
}

fn deal(cards: i64, deck: &[(Value, BigRational)]) -> Chances<Vec<Value>> {
    if cards == 0 {
        return Chances::certain(Vec::new());
    }
    let weights = deck.iter().map(|(_, weight)| weight.clone());
    Chances::weighted(weights.enumerate().collect()).then(|&position| {
        let mut rest = deck.to_vec();
        let (card, _) = rest.remove(position);
        deal(cards - 1, &rest).map(|later| [std::slice::from_ref(&card), later].concat())
    })
}

pub fn draw(name: Name, arguments: &[Value]) -> Chances<Value> {
    match (name, arguments) {
        ("chance", [p]) => coin(p.fraction()).map(|&holds| Whole(holds)),
        ("int", [low, high]) => Chances::evenly((low.whole()..=high.whole()).map(Whole)),
        ("pick", [list]) => Chances::evenly(list.entries().to_vec()),
        ("weighted", _) => Chances::weighted(pairs(arguments)),
        ("dice", [count, faces]) => {
            let die = match faces {
                List(faces) => Chances::evenly(faces.clone()),
                sides => Chances::evenly((1..=sides.whole()).map(Whole)),
            };
            let add =
                |rolls: &Vec<Value>, roll: &Value| [rolls.clone(), vec![roll.clone()]].concat();
            (0..count.whole())
                .fold(Chances::certain(Vec::new()), |rolls, _| rolls.both(&die, add))
                .map(|rolls| List(rolls.clone()))
        }
        ("deal", [count, cards @ ..]) => {
            deal(count.whole(), &deck(cards)).map(|hand| List(hand.clone()))
        }
        ("binomial", [trials, p]) => {
            let coin = coin(p.fraction());
            (0..trials.whole())
                .fold(Chances::certain(0), |heads, _| heads.both(&coin, |a, b| a + b))
                .map(|&heads| Whole(heads))
        }
        ("geometric", [p]) => {
            let (coin, mut going, mut ended) =
                (coin(p.fraction()), Chances::certain(0), Vec::new());
            while !going.has_faded() {
                let tried = going.both(&coin, |tries, &hit| (tries + 1, hit == 1));
                ended.push(tried.keep(|&(tries, is_hit)| is_hit.then_some(Whole(tries))));
                going = tried.keep(|&(tries, is_hit)| (!is_hit).then_some(tries));
            }
            Chances::sum(ended)
        }
        ("round_random", [x]) => {
            let below = x.fraction().floor();
            let up = coin((x.fraction() - &below).abs());
            up.map(|&up| Value::from(&below + Whole(up).fraction()))
        }
        // Scripts cut it only at multiples of a half, so the middle of each half stands for all of it.
        ("uniform", [low, high]) => {
            let middle = |half: i64| BigRational::new((2 * half + 1).into(), 4.into()).into();
            Chances::evenly((2 * low.whole()..2 * high.whole()).map(middle))
        }
        _ => panic!("no draw {name} of {arguments:?}"),
    }
}
