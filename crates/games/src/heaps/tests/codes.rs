use super::*;
use crate::heaps::Digit;

#[test]
fn codes_have_one_canonical_form() {
    let forms = [
        (".77", "0.77"),
        (" 0.f80 ", "0.F8"),
        ("4?.", "4!.0"),
        ("0.33[33]", "0.[3]"),
        ("0.12[12]", "0.[12]"),
        ("0.7[0]", "0.7"),
        (".[30]", "0.[30]"),
        ("0.&7;{0,1}&60;", "0.73&60;"),
        ("{2+}=.{1,3+}?3!", "{2+}=.{1,3+}?3"),
        ("subtract{3, 1}", "0.303"),
        ("all-but{2}", "0.30[3]"),
        ("subtract{1000000000000,2}", "subtract{2,1000000000000}"),
        ("\u{ff10}\u{3002}\u{ff17}", "0.7"),
    ];
    for (text, canonical) in forms {
        assert_eq!(code(text).to_string(), canonical);
    }
    let mut rng = Rng::with_seed(4);
    for _ in 0..500 {
        let random = random_code(&mut rng, EXOTIC, 4, 3);
        assert_eq!(code(&random.to_string()), random);
    }
}

#[test]
fn errors_name_the_place() {
    let cases = [
        ("0.7z", 3),
        ("3.7", 0),
        ("0.[3", 4),
        ("0.[]", 3),
        ("0.[3]3", 5),
        ("10.7", 1),
        ("0.&;", 3),
        (".", 1),
    ];
    for (text, start) in cases.into_iter().chain([
        ("0.{99}", 3),
        ("all-but{0}", 8),
        ("0.7!!", 4),
        ("0.7\u{4e00}", 3),
    ]) {
        let error = Code::parse(text).unwrap_err();
        assert_eq!(error.place().unwrap().1.start, start, "{error}");
    }
}

#[test]
fn any_text_gives_a_code_or_an_error() {
    let (mut rng, symbols) = (
        Rng::with_seed(5),
        Vec::from_iter("0047Fv...[]{}&;,+!?= 99\u{3002}".chars()),
    );
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..9))
            .map(|_| symbols[rng.usize(..symbols.len())])
            .collect();
        match Code::parse(&text) {
            Ok(parsed) => assert_eq!(code(&parsed.to_string()), parsed),
            Err(error) => assert!(error.to_string().starts_with("error")),
        }
    }
}

#[test]
fn codes_are_told_from_names_and_paths() {
    for word in [
        "0.77",
        ".77",
        "4!.0",
        "0.[3]",
        "0.ff",
        "{2+}=.0",
        "0.7z",
        "all-but{1}",
        "c.8",
    ] {
        assert!(Code::looks_like(word), "{word}");
    }
    for word in [
        "nim",
        "a.game",
        "1.game",
        "0.game",
        "./0.7",
        "..",
        ".",
        "g.txt",
        "0.77.game",
        "77",
        "kayles.game",
    ] {
        assert!(!Code::looks_like(word), "{word}");
    }
}

#[test]
fn constructors_agree_with_the_parser() {
    let split = |restriction| Digit::new(4, restriction);
    let unequal = split(Restriction::PairwiseUnequal);
    assert_eq!(
        Code::finite([(1, Digit::TAKE), (1, unequal)]).unwrap(),
        code("0.7!")
    );
    assert!(Code::finite([(1, split(Restriction::None)), (1, unequal)]).is_err());
    assert_eq!(
        Code::repeating(&[split(Restriction::None)], &[Digit::TAKE]).unwrap(),
        code("4.[3]")
    );
    assert!(Code::subtraction([0]).is_err());
}

#[test]
fn options_are_listed_once_each() {
    let parts = |text, heap| Vec::from_iter(code(text).options(heap).map(|option| option.parts));
    assert_eq!(parts("0.77", 3), [vec![2], vec![1, 1], vec![1]]);
    assert_eq!(parts("8?.0", 6), [[1, 1, 4], [1, 2, 3]]);
    assert_eq!(parts("{2+}=.0", 4), [vec![2, 2], vec![1; 4]]);
    // There are 627 partitions of 20, and 64 into unequal parts.
    assert_eq!(
        (parts("{2+}.0", 20).len(), parts("{2+}!.0", 20).len()),
        (626, 63)
    );
}

#[test]
fn rules_read_as_a_person_would_write_them() {
    let lasker = "# The take-and-break game 4.[3]\nstate n\n\
        split [a, n - a] for a in 1..n / 2 as \"split off {a}\"\nmove n - k for k in 1..n as \"take {k}\"\n";
    assert_eq!(code("4.[3]").rules(), lasker);
}
