use grundy_base::Budget;
use grundy_games::boards::Entry;

use crate::boards::{open, solve};

#[test]
fn moves_are_drawn_on_the_board() {
    let cram = &solve(&*open("cram", &[]), &["....\n####"], false, 1).winning_moves[0];
    assert_eq!(
        (cram.picture.as_deref(), cram.to[0].to_string()),
        (Some(".OO.\n####"), ".##./####".into())
    );
    assert_eq!(cram.label.english(), "cover row 1, columns 2 and 3");
    let chomp = &solve(&*open("chomp", &[]), &["3,3"], false, 1).winning_moves[0];
    assert_eq!(
        (chomp.picture.as_deref(), chomp.to[0].to_string()),
        (Some("*..\n.Ox\n.xx"), "[3,1,1]".into())
    );
    let kayles = &solve(
        &*open("node-kayles", &[("edges", "path(3)")]),
        &[""],
        false,
        1,
    )
    .winning_moves[0];
    assert_eq!(
        (kayles.picture.as_deref(), kayles.label.english()),
        (Some("xOx"), "take 1".into())
    );
}

#[test]
fn names_in_any_script_read_back() {
    let edges = r#"[["a,(b)", "\u7532"], ["\u7532", 7], [7, "07"], ["07", -1]]"#;
    for (name, word) in [
        ("geography", "a,(b)"),
        ("geography", "07"),
        ("node-kayles", ""),
        ("arc-kayles", ""),
    ] {
        let board = open(name, &[("edges", edges)]);
        let mut position = board.position(word).unwrap();
        while let Some(option) = board.options(&position, &Budget::default()).unwrap().pop() {
            position = board.position(&option.to[0].to_string()).unwrap();
            assert_eq!(position, option.to[0]);
        }
    }
}

#[test]
fn bad_words_are_explained() {
    let cases = [
        ("cram", "", "../...", "this row has 3 cells"),
        ("cram", "", "5", "not a board"),
        ("cram", "", "", "needs a position"),
        ("cram", "", "99999999999,99999999999", "at most"),
        ("chomp", "", "0,3", "not a bar"),
        ("chomp", "", "[1,3,2]", "not a bar"),
        ("geography", "path(3)", "3", "no vertex 3"),
        ("hackenbush", "path(3)", "[2]", "not a list of edges"),
        ("node-kayles", "[[0,1,2]]", "", "not a pair"),
        ("node-kayles", "gird(3,4)", "", "grid(rows,columns)"),
        ("node-kayles", "petersen(4,2)", "", "k < n/2"),
        ("node-kayles", "queens(4000000000)", "", "at most"),
        ("node-kayles", "@no such file", "", "cannot read"),
        ("chomp", "[]", "1,1", "no param edges"),
    ];
    for (name, edges, word, cause) in cases {
        let params = if edges.is_empty() {
            vec![]
        } else {
            vec![("edges", edges)]
        };
        let board =
            Entry::named(name)
                .unwrap()
                .open(&params, Default::default(), &Budget::default());
        let error = board.and_then(|board| board.position(word)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
