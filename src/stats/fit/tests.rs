use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Basis, Expectation, Forecast, Part, shares, spread};

fn exact(seen: &[u64], chances: &[f64], stopped: f64) -> Part {
    let model = Expectation { cells: chances.to_vec(), basis: Basis::Exact { stopped } };
    Part { seen: seen.to_vec(), observations: seen.iter().sum(), model, forecast: None }
}

fn sampled(seen: &[u64], counts: &[u64], capped: u64) -> Part {
    let samples = counts.iter().sum::<u64>() + capped;
    let cells = counts.iter().map(|&count| count as f64).collect();
    let shares = vec![1.0 / counts.len() as f64; counts.len()];
    Part {
        seen: seen.to_vec(),
        observations: seen.iter().sum(),
        model: Expectation { cells, basis: Basis::Samples { samples, capped } },
        forecast: Some(Forecast { shares, samples: samples as f64 }),
    }
}

/// Pooled, and for several parts also each by itself.
fn p_value(parts: &[&Part], alpha: f64) -> f64 {
    let mut ways = vec![vec![parts.to_vec()]];
    if parts.len() > 1 {
        ways.push(parts.iter().map(|&part| vec![part]).collect());
    }
    spread::test(&ways, alpha).unwrap().p_value
}

/// Every way for `trials` to fall in three cells, with its multinomial chance.
fn outcomes(trials: u64, chances: [f64; 3]) -> Vec<([u64; 3], f64)> {
    let factorial = |n: u64| (1..=n).map(|k| k as f64).product::<f64>();
    let counts = (0..=trials).flat_map(|a| (0..=trials - a).map(move |b| [a, b, trials - a - b]));
    let chance = |counts: [u64; 3]| {
        let each = counts.iter().zip(chances).map(|(&n, p)| p.powi(n as i32) / factorial(n));
        factorial(trials) * each.product::<f64>()
    };
    counts.map(|counts| (counts, chance(counts))).collect()
}

/// The mean of the payoff where it is above 1, which the whole mean of at most 1 must bound.
fn winnings(cases: impl Iterator<Item = (f64, f64)>) -> f64 {
    cases.filter(|(p_value, _)| *p_value < 1.0).map(|(p_value, chance)| chance / p_value).sum()
}

#[test]
fn the_payoff_has_a_mean_of_at_most_one_over_every_outcome() {
    let (chances, others) = ([0.6, 0.3, 0.1], [0.1, 0.2, 0.7]);
    let alone = outcomes(40, chances);
    let of_exact = |model: [f64; 3], stopped: f64| {
        let case = |(seen, chance): &([u64; 3], f64)| {
            (p_value(&[&exact(seen, &model, stopped)], 0.05), *chance)
        };
        winnings(alone.iter().map(case))
    };
    // The figure is from the same sum, written separately in Python.
    assert!((of_exact(chances, 0.0) - 0.232_859_112_8).abs() < 1e-9);
    // A fifth of the chance was stopped on its way to the first cell.
    assert!(of_exact([0.4, 0.3, 0.1], 0.2) <= 1.0 && of_exact([0.4, 0.3, 0.3], 0.0) > 10.0);

    let of_pairs = |second: [f64; 3], p_value: &dyn Fn(&[u64; 3], &[u64; 3]) -> f64| {
        let mut cases = Vec::new();
        for (first, chance) in outcomes(12, chances) {
            let seconds = outcomes(15, second).into_iter();
            cases.extend(seconds.map(|(second, other)| (p_value(&first, &second), chance * other)));
        }
        winnings(cases.into_iter())
    };
    let mixed = of_pairs(others, &|first, second| {
        p_value(&[&exact(first, &chances, 0.0), &exact(second, &others, 0.0)], 0.05)
    });
    let of_sampled = of_pairs(chances, &|seen, counts| p_value(&[&sampled(seen, counts, 0)], 0.05));
    let of_capped = of_pairs(chances, &|seen, &[a, b, c]| {
        let capped = a.min(3);
        p_value(&[&sampled(seen, &[a - capped, b, c], capped)], 0.05)
    });
    for mean in [mixed, of_sampled, of_capped] {
        assert!(mean <= 1.0, "{mean}");
    }
}

/// Counts of a die whose odd faces together have the chance `odd`.
fn roll(random: &mut Xoshiro256PlusPlus, faces: usize, odd: f64, rolls: usize) -> Vec<u64> {
    let mut counts = vec![0; faces];
    for _ in 0..rolls {
        let is_even = random.next_u64() as f64 / u64::MAX as f64 >= odd;
        counts[2 * (random.next_u64() as usize % (faces / 2)) + usize::from(is_even)] += 1;
    }
    counts
}

#[test]
fn a_fair_die_is_seldom_called_off_and_an_uneven_one_nearly_always() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // At 1%, the noncentral chi-square gives Pearson's test a power of over 99% in each row.
    for (faces, odd, rolls, samples) in [
        (20, 0.62, 1000, None),
        (100, 0.62, 2000, None),
        (20, 0.62, 1000, Some(20_000)),
        (20, 0.62, 20_000, Some(1000)),
    ] {
        let mut alarms = |odd: f64, alpha: f64| {
            let is_off = |_: &i32| {
                let seen = roll(&mut random, faces, odd, rolls);
                let part = match samples {
                    Some(samples) => sampled(&seen, &roll(&mut random, faces, 0.5, samples), 0),
                    None => exact(&seen, &vec![1.0 / faces as f64; faces], 0.0),
                };
                p_value(&[&part], alpha) <= alpha
            };
            (0..200).filter(is_off).count()
        };
        assert!(alarms(0.5, 0.1) <= 20, "{faces}, {rolls}");
        assert!(alarms(odd, 0.01) >= 180, "{faces}, {rolls}");
    }
}

#[test]
fn capped_samples_could_have_fallen_in_any_cell() {
    let gap = |seen: [u64; 2], capped| {
        shares::test(&[&sampled(&seen, &[5000, 5000 - capped], capped)], 0..1, 0.01).gap
    };
    assert!(gap([6000, 4000], 0) > 0.0 && gap([6000, 4000], 1000) < 0.0);
    // They can only add to a share.
    assert!(gap([4000, 6000], 1000) > 0.0);
    let all_capped = sampled(&[90, 5, 5], &[0, 0, 0], 30);
    assert_eq!(p_value(&[&all_capped], 0.01), 1.0);
}
