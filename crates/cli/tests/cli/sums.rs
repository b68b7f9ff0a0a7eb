//! A position is never taken for another that is typed alike.

use crate::{json, run};

#[test]
fn a_sum_in_one_word_is_refused_with_both_spellings() {
    let text = "-e 'state s: string  move s[1:] if len(s) > 0'";
    for (line, sum, one) in [
        ("solve nim 3+3".into(), "3 + 3", "write 6"),
        ("solve nim '3 + 3'".into(), "3 + 3", "write 6"),
        ("solve nim 3\u{ff0b}3".into(), "3 + 3", "write 6"),
        ("solve nim '2**4 + 1'".into(), "'2**4' + 1", "write 17"),
        ("graph nim 1+2+3".into(), "1 + 2 + 3", "write 6"),
        ("play nim 3+3".into(), "3 + 3", "write 6"),
        (
            "solve staircase 1,2+3,4".into(),
            "1,2 + 3,4",
            "write '[1, 5, 4]'",
        ),
        (
            "solve staircase [1]+[2]".into(),
            "'[1]' + '[2]'",
            "write '[1, 2]'",
        ),
        (
            format!(r#"solve {text} "a"+"b""#),
            r#"'"a"' + '"b"'"#,
            r#"write '"ab"'"#,
        ),
        ("solve wythoff 1,2+3,4".into(), "1,2 + 3,4", "is a sum"),
        (
            "solve wythoff '(1, 2) + (3, 4)'".into(),
            "'(1, 2)' + '(3, 4)'",
            "is a sum",
        ),
        ("solve cram 2,3+2,3".into(), "2,3 + 2,3", "is a sum"),
    ] {
        let line: String = line;
        let run = run(&line);
        assert!(
            run.code == 2 && run.err.contains(sum) && run.err.contains(one),
            "{line}: {}",
            run.err
        );
    }
}

#[test]
fn what_can_mean_only_one_thing_is_read() {
    let length = "-e 'state s: string  move s[k:] for k in 1..len(s)'";
    for (line, value) in [
        ("nim 3 + 3", 0_u64),
        ("nim (3+3)", 6),
        ("nim 2**4+1", 17),
        ("nim 1e3+7", 1007),
        ("nim 10**18+3", 10_u64.pow(18) + 3),
        ("nim n=3+3", 6),
        ("nim-heaps [1,2+2]", 5),
        ("wythoff 0,2+3", 5),
        (&format!("{length} a+b"), 3),
        (&format!(r#"{length} "a+b""#), 3),
    ] {
        assert_eq!(json(&format!("solve {line}"))["value"], value, "{line}");
    }
    assert!(
        run("solve nim 2**4+1")
            .err
            .contains("is read as one position")
    );
    assert_eq!(run("solve nim (3+3)").err, "");
}

#[test]
fn a_power_is_not_taken_for_a_xor_in_a_setting() {
    for (line, form) in [
        ("solve bash m=10^9 5", "10**9"),
        ("count bash n=0..10^3", "10**3"),
    ] {
        let run = run(line);
        assert!(
            run.code == 2 && run.err.contains(form),
            "{line}: {}",
            run.err
        );
    }
    assert_eq!(json("solve bash 'm=6 ^ 5' 7")["value"], 3);
}
