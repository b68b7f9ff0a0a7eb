//! Users' tables, as people and programs write them.

use grundy_base::{Error, Source};
use grundy_infer::find::{Data, Layout};

fn read(text: &str, layout: Layout) -> Result<Data, Error> {
    Data::read(&Source::new("table", text), layout, 0)
}

/// The entries as `position=answer`.
#[track_caller]
fn entries(text: &str, layout: Layout) -> String {
    let data = read(text, layout).unwrap_or_else(|error| panic!("{error}"));
    let entry = |(position, answer): (Vec<grundy_lang::Value>, i64)| {
        let answer = if data.has_values() {
            answer.to_string()
        } else {
            ["N", "P"][answer as usize].into()
        };
        format!(
            "{}={answer}",
            position
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(",")
        )
    };
    data.entries().map(entry).collect::<Vec<_>>().join(" ")
}

#[test]
fn one_sequence_in_many_forms() {
    for text in [
        "0 1 2 0 3",
        "[0, 1, 2, 0, 3]",
        "0, 1, 2,\n0, 3, ...",
        "0\n1\n2\n0\n3\n",
        "value\n0\n1\n2\n0\n3\n",
        "0\u{ff0c}1\u{ff0c}2\u{ff0c}0\u{ff0c}\u{ff13}",
        "# A b-file\n0 0\n1 1\n2 2\n\n3 0\n4 3\n",
        "sg[0] = 0\nsg[1] = 1\nsg[2] = 2\nsg[3] = 0\nsg[4] = 3",
        "0 -> 0\n1 -> 1\n2 -> 2\n3 -> 0\n4 -> 3",
        "n,value,outcome\n0,0,P\n1,1,N\n2,2,N\n3,0,P\n4,3,N",
        "My table\n\n\"SG\";\"n\"\n0.0;0\n1.0;1\n2.0;2\n0.0;3\n3.0;4\n",
        "| n | g(n) |\n|---|---|\n| 0 | *0 |\n| 1 | *1 |\n| 2 | *2 |\n| 3 | *0 |\n| 4 | *3 |",
        ",n,value\n0,0,0\n1,1,1\n2,2,2\n3,3,0\n4,4,3\n5,5,\n",
        "n 0 1 2 3 4\nsg 0 1 2 0 3",
    ] {
        assert_eq!(entries(text, Layout::Auto), "0=0 1=1 2=2 3=0 4=3", "{text}");
    }
}

#[test]
fn outcomes_in_many_forms() {
    for text in [
        "P N N P",
        "PNNP",
        "lose win win lose",
        "n,losing\n0,1\n1,0\n2,0\n3,1",
        "n\twin\n0\tfalse\n1\ttrue\n2\ttrue\n3\tfalse",
    ] {
        assert_eq!(entries(text, Layout::Auto), "0=P 1=N 2=N 3=P", "{text}");
    }
    assert_eq!(entries("0, 3", Layout::Losing), "0=P 1=N 2=N 3=P");
}

#[test]
fn grids_and_lists() {
    assert_eq!(
        entries("0 1 2 3\n1 0 3 2", Layout::Auto),
        "0,0=0 0,1=1 0,2=2 0,3=3 1,0=1 1,1=0 1,2=3 1,3=2"
    );
    for text in ["x\\y,1,2\n5,0,1\n6,-,2", "\t1\t2\n5\t0\t1\n6\t\t2"] {
        assert_eq!(entries(text, Layout::Auto), "5,1=0 5,2=1 6,2=2", "{text}");
    }
    assert_eq!(
        entries("h,k,value\n[],1,0\n\"[1, 2]\",1,3\n[4,5],2,1", Layout::Auto),
        "[],1=0 [1, 2],1=3 [4, 5],2=1"
    );
    assert_eq!(entries("0 1\n2 3", Layout::Sequence), "0=0 1=1 2=2 3=3");
}

#[test]
fn headings_name_the_axes_where_they_can() {
    assert_eq!(
        read("left,right,sg\n0,0,0\n0,1,1", Layout::Auto)
            .unwrap()
            .axes(),
        ["left", "right"]
    );
    assert_eq!(
        read("heap size,sg\n0,0\n1,1", Layout::Auto).unwrap().axes(),
        ["n"]
    );
    assert_eq!(
        read("if,in,sg\n0,0,0\n0,1,1", Layout::Auto).unwrap().axes(),
        ["a", "b"]
    );
}

#[test]
fn what_is_doubtful_is_an_error_at_its_line() {
    for (text, line, cause) in [
        ("n,value\n0,0\n1,1.5\n2,2", 3, "whole number"),
        ("n;value\n999;0\n1.000;1", 3, "whole number"),
        ("n,value\n0,0\n1,1\n0,2", 4, "another answer on line 2"),
        ("n,value\n0,0\n1,1\n2,2\n3,0\nTotal,3", 6, "`Total`"),
        ("n,value\n0,0\n1,P\n2,2", 3, "`P`"),
        ("n,value\n-1,0\n0,1", 2, "`-1`"),
        ("n,value\n0,0\n1,1,1\n2,0\n3,1", 3, "3 cells"),
        ("0 1 2 O 1", 1, "`O`"),
        ("n,value\nabout 0,0\n1,1\n2,2\n3,0", 2, "`about 0`"),
        ("a,b,value\n,0,0\n0,1,1\n1,0,1", 2, "missing"),
        ("n,value\n#REF!,0\n1,1\n2,2\n3,0", 2, "`#REF!`"),
        ("a/b,0,one,2\n0,0,1,2\n1,1,0,3", 1, "`one`"),
    ] {
        let error = read(text, Layout::Auto).expect_err(text);
        let (source, span) = error.place().unwrap();
        assert_eq!(source.line_and_column(span.start).0, line, "{error}");
        assert!(error.message().english().contains(cause), "{error}");
    }
    assert!(read("# nothing\n", Layout::Auto).is_err());
}

#[test]
fn any_text_is_read_or_refused() {
    let pieces = [
        "0", "1", "27", "-3", "P", "n", "sg", ",", ",", " ", "\t", "\n", "\n", "\"", "[", "]", ";",
        "#", ".", "e9", "\u{ff0c}",
    ];
    let (mut random, mut tables) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(..16))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let layout = [
            Layout::Auto,
            Layout::Sequence,
            Layout::Columns,
            Layout::Grid,
        ][random.usize(..4)];
        tables += read(&text, layout).map_or(0, |data| data.entries().len().min(1));
    }
    assert!(tables > 100);
}
