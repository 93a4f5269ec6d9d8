use super::*;

fn parse(is: &str, within: Option<&str>, statistic: Statistic) -> Result<ClaimedRange> {
    let text = |text| Text::standalone("test", text);
    ClaimedRange::parse(&text(is), within.map(text).as_ref(), statistic.into())
}

#[test]
fn each_wording_has_its_band() {
    for (is, low, high) in [
        ("25%", 0.245, 0.255),
        ("25.0%", 0.2495, 0.2505),
        ("17", 16.5, 17.5),
        ("about 17", 16.5, 17.5),
        ("-3.0", -3.05, -2.95),
        ("1,930", 1929.5, 1930.5),
        ("9.8e-14", 9.75e-14, 9.85e-14),
        ("1 in 20", 1.0 / 20.5, 1.0 / 19.5),
        ("1/20", 1.0 / 20.5, 1.0 / 19.5),
        ("1 in 2", 0.495, 0.505),
        ("exactly 5%", 0.04995, 0.05005),
        ("20 to 60", 20.0, 60.0),
        ("20 to 30%", 0.2, 0.3),
        (">= 18", 18.0, f64::INFINITY),
        ("< 1 in 100", f64::NEG_INFINITY, 0.01),
    ] {
        assert_eq!(
            parse(is, None, Statistic::Mean).unwrap().span(),
            Bounds::new(low, high),
            "{is}"
        );
    }
    let widened = parse("20%", Some("0.1%"), Statistic::Chance).unwrap();
    assert_eq!(widened.span(), Bounds::new(0.199, 0.201));
}

#[test]
fn a_strict_limit_leaves_out_its_end() {
    let holds_at_18 = |is| {
        let claimed = parse(is, None, Statistic::Min);
        matches!(claimed, Ok(ClaimedRange::Band(band)) if band.contains(18.0))
    };
    assert_eq!([">= 18", "> 18", "<= 18", "< 18"].map(holds_at_18), [true, false, true, false]);
}

#[test]
fn a_bare_zero_or_hundred_percent_is_absolute() {
    let claimed = |is| parse(is, None, Statistic::Chance).unwrap();
    assert_eq!(["never", "0%", "0", "exactly 0%", "<= 0%"].map(claimed), [ClaimedRange::Never; 5]);
    assert_eq!(["Always", "100%", "1"].map(claimed), [ClaimedRange::Always; 3]);
    assert_eq!(claimed("0.0%").span().high, 0.0005);
}

#[test]
fn about_is_never_absolute() {
    for (is, band) in [
        ("about 100%", "99.5% to 100%"),
        ("About  0 %", "0% to 0.5%"),
        ("about 0.0%", "0% to 0.05%"),
        ("about 100 in 100", "99.502% to 100%"),
    ] {
        assert_eq!(
            parse(is, None, Statistic::Chance).unwrap().describe(Scale::Chance, false),
            band
        );
    }
    for is in ["never", "always", "0", "1", "0 in 100", "at most 0%", ">= 100%"] {
        let error = parse(&format!("about {is}"), None, Statistic::Chance).unwrap_err();
        assert!(error.to_string().contains("a few exceptions, or none"), "{is}: {error}");
    }
    assert_eq!(parse("about 0", None, Statistic::Mean).unwrap().span(), Bounds::new(-0.5, 0.5));
}

#[test]
fn a_margin_in_other_units_is_refused_with_both_readings() {
    use Statistic::{Chance, Mean};
    for (is, within, statistic, readings) in [
        ("30%", "0.1", Chance, ["29.9% to 30.1%", "20% to 40%"]),
        ("30%", "0.1", Mean, ["29.9% to 30.1%", "20% to 40%"]),
        ("exactly 30%", "0.02", Chance, ["29.98% to 30.02%", "28% to 32%"]),
        ("1 in 20", "0.01", Chance, ["4.99% to 5.01%", "4% to 6%"]),
        ("1/4", "0.25", Chance, ["24.75% to 25.25%", "0% to 50%"]),
        ("1 in 10", "10%", Chance, ["9% to 11%", "0% to 20%"]),
        ("0.3", "10%", Chance, ["27% to 33%", "20% to 40%"]),
        ("20", "5%", Mean, ["19 to 21", "19.95 to 20.05"]),
    ] {
        let error = parse(is, Some(within), statistic).unwrap_err().to_string();
        assert!(readings.iter().all(|reading| error.contains(reading)), "{error}");
    }
    for (is, within, statistic, low, high) in [
        ("0.3", "0.1", Chance, 0.2, 0.4),
        ("20", "0.1", Mean, 19.9, 20.1),
        ("1 in 20", "1%", Chance, 0.04, 0.06),
        ("1/4", "0.01", Chance, 0.24, 0.26),
        ("7/2", "0.1", Mean, 3.4, 3.6),
        ("30%", "0", Chance, 0.3, 0.3),
    ] {
        assert_eq!(parse(is, Some(within), statistic).unwrap().span(), Bounds::new(low, high));
    }
}

#[test]
fn nonsense_is_refused() {
    for is in
        ["", "25,5%", "25", "120%", "1 in 0", "3 in 2", "60% to 20%", "lots", "> 5", "--1", "1e999"]
    {
        assert!(parse(is, None, Statistic::Chance).is_err(), "{is}");
    }
    assert!(parse("10%", Some("1"), Statistic::Chance).is_err());
    assert!(parse("20", Some("5%"), Statistic::Mean).is_err());
    assert!(parse("never", None, Statistic::Mean).is_err());
    assert!(parse("40", None, Statistic::Range).is_err());
    assert!(parse(">= 3", Some("1"), Statistic::Mean).is_err());
}
