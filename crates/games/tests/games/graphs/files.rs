use grundy_base::{Budget, Result, Source};
use grundy_read::{GraphFile, Header, read_integers, read_rows};

fn read(text: &str, header: Header) -> Result<GraphFile> {
    GraphFile::read(
        &Source::new("file", text),
        header,
        &Budget::default().with_memory(1 << 24),
    )
}

/// The moves as `from>to` or `from>to:label`, and a vertex that no edge touches by its name.
fn moves(file: &GraphFile) -> String {
    let mut words = Vec::new();
    for from in file.graph().vertices() {
        words.extend(
            file.edges()
                .iter()
                .all(|edge| !edge.contains(&from))
                .then(|| file.name(from).to_owned()),
        );
        for &to in file.graph().options(from) {
            let label = file
                .label(from, to)
                .map_or(String::new(), |label| format!(":{label}"));
            words.push(format!("{}>{}{label}", file.name(from), file.name(to)));
        }
    }
    words.join(" ")
}

/// A file, its moves, and how many notices it earns.
const GOOD: &[(&str, &str, usize)] = &[
    ("1 2\n2 3\n", "1>2 2>3", 0),
    ("\n 1\t2 \n\n# note\n2\t3\t\n", "1>2 2>3", 0),
    ("```\n1E+00,1.0E+01\n#2,3\n```", "1>10", 0),
    ("#1,#2\n#REF!,#1", "#1>#2 #REF!>#1", 0),
    ("e\u{301} b\nb \u{e9}", "e\u{301}>b b>\u{e9}", 1),
    (
        "a_rather_long_name another_long_name\nanother_long_name a",
        "a_rather_long_name>another_long_name another_long_name>a",
        0,
    ),
    ("// note\n[[1,2]]", "1>2", 0),
    ("1;2\n;\n2;3;\n", "1>2 2>3", 0),
    ("1, 2\n2 3\n3,4.0\n", "1>2 2>3 3>4", 1),
    ("(1, 2),\n(2, 3)\n", "1>2 2>3", 0),
    ("\u{ff11}\u{ff0c}2\n2\u{ff0c}3", "1>2 2>3", 0),
    ("4 2\n1 2\n2 3\n", "1>2 2>3 4", 1),
    ("4 2\n0 1\n1 2\n", "0>1 1>2 3", 1),
    ("4 3\n1 2\n2 3\n", "1>2 2>3 4>3", 1),
    ("2 2\n1 2\n2 3\n", "1>2 2>2 2>3", 1),
    ("3\n1 2\n1 3\n", "1>2 1>3", 1),
    ("3 2\n1 2 7\n2 3 8\n", "1>2:7 2>3:8", 2),
    ("My little game\n3 2\n1 2\n2 3\n", "1>2 2>3", 2),
    ("x,y\n1,2\n2,3\n", "1>2 2>3", 1),
    (
        "A title,,\n,Target,Source,Move\n0,b,a,\"take, 1\"\n1,New York,b,\n",
        "a>b:take, 1 b>New York",
        2,
    ),
    ("| from | to |\n|---|---|\n| a | b |\n", "a>b", 1),
    (
        "\u{8d77}\u{70b9},\u{7ec8}\u{70b9}\n\u{7532},\u{4e59}\n",
        "\u{7532}>\u{4e59}",
        1,
    ),
    ("start end\nstart a\n", "start>end start>a", 0),
    ("von,nach\na,b\nb,c\n", "von>nach a>b b>c", 1),
    ("a,b\nb,c\nd,\n", "a>b b>c d", 1),
    ("(1,2) (1,1)\n(1,1) (0,1)\n", "(1,2)>(1,1) (1,1)>(0,1)", 0),
    ("a -> b -> c\nc -> d, e\n", "a>b b>c c>d c>e", 0),
    ("1: 2 3\n2: 3\n3:\n4:\n", "1>2 1>3 2>3 4", 0),
    ("0 1 1\n0 0 1\n0 0 0\n", "0>1 0>2 1>2", 1),
    ("c hi\np edge 3 1\ne 1 2\n", "1>2 2>1 3", 1),
    (
        "flowchart LR\n7(n=7):::N--\"-1\"-->6(n=6):::P\n7--\"-2\"-->5\n\nclassDef N fill:#67C23A\n",
        "7>6:-1 7>5:-2",
        0,
    ),
    (
        "graph TD; %% x; y\n 0_0:::P\n a[\"x]\"] & b -->|go| c-d -. no .-> e((e)) ==> f;f ~~~ a",
        "0_0 a>c-d:go b>c-d:go c-d>e:no e>f",
        0,
    ),
    (
        "Text\n```mermaid\nflowchart TD\nsubgraph s [S]\na --- b\nend\nb --> end\n```\nMore",
        "a>b b>end b>a",
        2,
    ),
    (
        "// c\nstrict digraph \"g\" { rankdir=LR; node [shape=box]\n a:n -> {b \"c d\"} [label=\"x\"]; a -> b; /* c */ e }",
        "a>b:x a>c d:x e",
        0,
    ),
    ("graph{1--2--3}", "1>2 2>3 2>1 3>2", 1),
    ("[[1,2],[2,3]]", "1>2 2>3", 0),
    ("[[1,2],[2],[]]", "0>1 0>2 1>2", 1),
    ("{\"a\": [\"b\"], \"c\": []}", "a>b c", 0),
    ("{\"from\":1,\"to\":2}\n{\"from\":2,\"to\":3}", "1>2 2>3", 0),
    (
        r#"{"nodes":[{"id":"a"},{"id":"b"},"c"],"edges":[{"from":"a","to":"b","label":"x"}]}"#,
        "a>b:x c",
        0,
    ),
    (
        r#"{"directed":false,"graph":{},"links":[{"source":0,"target":1}]}"#,
        "0>1 1>0",
        1,
    ),
];

#[test]
fn every_form_reads_as_its_author_meant() {
    for &(text, wanted, notices) in GOOD {
        let file = read(text, Header::Detect).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(
            (moves(&file).as_str(), file.notices().len()),
            (wanted, notices),
            "{text}\n{:?}",
            file.notices()
        );
    }
}

#[test]
fn a_fault_names_its_line_and_cause() {
    let bad = [
        ("1 2\n3\n2 4\n4 5\n", 2, "two vertices"),
        ("1 2\n2 3\n3 4 5\n4 5\n5 6\n", 3, "3 cells"),
        ("1 2 3\n2 3\n3 4 5\n4 5 6\n", 2, "2 cells"),
        ("a b c\nb c\nc a\n", 1, "two vertices"),
        ("1 2 3 4\n2 3 4 5\n", 2, "not clear"),
        ("3 5\n1 2 7\n2 3 8\n", 1, "5 edges"),
        ("a,b\n\"b,c\n", 2, "quote"),
        ("a -- b\n", 1, "name of a vertex"),
        ("a <-> b\n", 1, "name of a vertex"),
        ("1,2 1,1\n", 1, "name of a vertex"),
        ("flowchart LR\na --> b\nb -> c\n", 3, "link"),
        ("flowchart LR\na --> b(x\n", 2, "never closed"),
        ("flowchart LR\na --> b\nflowchart LR\n", 3, "second"),
        ("digraph {\na -- b }", 2, "->"),
        ("digraph {\na -> b", 1, "never closed"),
        ("[[1,2],\n[2,]]", 2, "JSON"),
        ("{\"nodes\":[1],\n\"edges\":[[1,2]]}", 2, "not in the list"),
    ];
    for (text, line, cause) in bad {
        let error = read(text, Header::Detect)
            .map(|file| moves(&file))
            .expect_err(text);
        let (source, span) = error.place().unwrap();
        assert!(
            source.line_and_column(span.start).0 == line && error.to_string().contains(cause),
            "{text}\n{error}"
        );
    }
    assert!(read(&format!("digraph {}", "{".repeat(100_000)), Header::Detect).is_err());
    assert!(
        read("99999999999 1\n1 2\n", Header::Detect)
            .unwrap_err()
            .is_limit()
    );
    assert!(read("\n", Header::Detect).is_err());
}

#[test]
fn the_header_can_be_forced_either_way() {
    assert_eq!(
        moves(&read("3 1\n1 2\n", Header::Absent).unwrap()),
        "1>2 3>1"
    );
    assert_eq!(
        moves(&read("3 1\n1 2\n", Header::Present).unwrap()),
        "1>2 3"
    );
    assert_eq!(
        moves(&read("von,nach\na,b\n", Header::Present).unwrap()),
        "a>b"
    );
    assert!(read("3 2\n1 2\n", Header::Present).is_err());
}

#[test]
fn vertices_are_found_by_name_or_caption() {
    let file = read("flowchart LR\nA[n=7] --> B", Header::Detect).unwrap();
    assert_eq!(
        [file.vertex("n=7").unwrap(), file.vertex("\"B\"").unwrap()],
        [0, 1]
    );
    assert!(
        file.vertex("b")
            .unwrap_err()
            .to_string()
            .contains("did you mean B")
    );
}

#[test]
fn lists_and_rows_are_read() {
    let integers = |text: &str| {
        read_integers(&Source::new("file", text), Header::Detect).map(|list| list.items)
    };
    for text in [
        "1 3 4",
        "1,3,4,\n",
        "S\n1\n3\n\n4",
        "[1, 3, 4]",
        "[\n1,\n3,\n4\n]",
        "3\n1 3 4",
        "{1;3;4}",
        "\"1\",\"3\",\"4\"",
    ] {
        assert_eq!(integers(text).unwrap(), [1, 3, 4], "{text}");
    }
    for text in [
        "1 x 4",
        "",
        "n\nNaN\n3",
        "about 1\n3",
        "1;1 500",
        "1,000",
        "1.5",
        "1,,3",
        "99999999999999999999",
        "hello",
        "i,n\n0,5\n1,7",
    ] {
        assert!(integers(text).is_err(), "{text}");
    }
    for text in [
        "0 1\n1 2",
        "3 2\n0 1\n1 2",
        "u;v\n0;1\n1;2",
        "[[0,1],\n[1,2]]",
        "digraph { 0 -> 1 -> 2 }",
    ] {
        let rows = read_rows(
            &Source::new("file", text),
            Header::Detect,
            &Budget::default(),
        )
        .unwrap();
        assert_eq!(rows.items, [[0, 1], [1, 2]], "{text}");
    }
}

#[test]
fn damaged_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let letters: Vec<char> = GOOD
        .iter()
        .flat_map(|good| good.0.chars())
        .chain("\\'<\u{3000}\u{feff}".chars())
        .collect();
    let budget = Budget::default().with_memory(1 << 20);
    let (mut read_well, mut refused) = (0, 0);
    for _ in 0..100_000 {
        let mut text: Vec<char> = GOOD[rng.usize(..GOOD.len())].0.chars().collect();
        for _ in 0..rng.usize(1..5) {
            let start = rng.usize(..=text.len());
            let end = (start + rng.usize(..4)).min(text.len());
            text.splice(
                start..end,
                (0..rng.usize(..3)).map(|_| letters[rng.usize(..letters.len())]),
            );
        }
        let source = Source::new("file", String::from_iter(text));
        let header = [Header::Detect, Header::Present, Header::Absent][rng.usize(..3)];
        let results = [
            GraphFile::read(&source, header, &budget).err(),
            read_integers(&source, header).err(),
            read_rows(&source, header, &budget).err(),
        ];
        for result in results {
            refused += usize::from(
                result
                    .as_ref()
                    .is_some_and(|error| !error.to_string().is_empty()),
            );
            read_well += usize::from(result.is_none());
        }
    }
    assert!(read_well > 10_000 && refused > 10_000);
}
