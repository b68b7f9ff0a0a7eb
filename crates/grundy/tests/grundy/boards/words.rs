use grundy::Budget;

use crate::boards::{open, position, solve, try_open};

#[test]
fn moves_are_drawn_on_the_board() {
    let cram = &solve(&open("cram", &[]), &["....\n####"], 1).winning_moves[0];
    assert_eq!(
        (cram.picture.as_deref(), cram.to[0].to_string()),
        (Some(".OO.\n####"), ".##./####".into())
    );
    assert_eq!(cram.label.english(), "cover row 1, columns 2 and 3");
    let chomp = &solve(&open("chomp", &[]), &["3,3"], 1).winning_moves[0];
    assert_eq!(
        (chomp.picture.as_deref(), chomp.to[0].to_string()),
        (Some("*..\n.Ox\n.xx"), "[3,1,1]".into())
    );
    let kayles = &solve(&open("node-kayles", &[("edges", "path(3)")]), &[""], 1).winning_moves[0];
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
        let mut at = position(&board, word);
        while let Some(option) = board.moves(&at, &Budget::default()).unwrap().pop() {
            at = position(&board, &option.to[0].to_string());
            assert_eq!(at, option.to[0]);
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
        let board = try_open(name, &params, false);
        let error = board
            .and_then(|board| board.state(word, &Budget::default()))
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_position_of_another_game_goes_by_its_word() {
    let budget = Budget::default();
    let on = |edges| open("geography", &[("edges", edges)]);
    let seven = position(&on("path(9)"), "7");
    let moves = on("[[7,20]]").moves(&seven, &budget).unwrap();
    assert_eq!(moves[0].to[0].to_string(), "20,[7]");
    for (other, cause) in [
        (on("path(3)"), "no vertex 7"),
        (open("cram", &[]), "another game"),
    ] {
        let error = other.moves(&seven, &budget).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn games_describe_their_params_and_axes() {
    let params = |game: &grundy::Game| -> Vec<String> {
        game.param_info()
            .iter()
            .map(|param| format!("{} = {}: {:?}", param.name, param.value, param.ty))
            .collect()
    };
    let board = open("geography", &[("edges", "path(3)")]);
    assert_eq!(
        params(&board),
        ["edges = path(3): None", "vertices = []: None"]
    );
    assert_eq!(
        board.axis_kinds(),
        [("v".into(), grundy_lang::Kind::Natural)]
    );
    let rules = open("param m = 3  param k = m + 1  state n  move n - k", &[]);
    assert_eq!(params(&rules), ["m = 3: Some(Int)", "k = m + 1: Some(Int)"]);
    assert!(board.has_own_solver() && !rules.has_own_solver());
    assert!(open("digraph { a -> b }", &[]).axis_kinds().is_empty());
    let start = open("cram", &[])
        .example_to_play(&Budget::default())
        .unwrap();
    assert_eq!(start[0].to_string(), "3,4");
}
