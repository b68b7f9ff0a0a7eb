"""The methods of `Game`, against known results and the command line."""

import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from helpers import run

import grundy
from grundy import Game

PRIME_POWERS = "state n  move n - q for q in [1] + prime_powers(n)"
STRINGS = 'state s: string  move s[1:] if len(s) > 0  move s[2:] if len(s) > 1 and s[0] == "@"'


def test_a_game_is_rules_a_name_a_code_a_graph_or_a_file() -> None:
    Path("my rules.game").write_text("state n\nmove n - k for k in 1..3\n")
    Path("edges.txt").write_text("a -> b\nb -> c\n")
    assert Game("0.77").solve(27).value == 8
    assert Game("bash", m=4).solve(13).value == 3
    assert Game(PRIME_POWERS).solve(20).value == 2
    assert Game("a -> b\nb -> c").solve("b").value == Game("edges.txt").solve("b").value == 1
    assert Game(Path("my rules.game")).solve(7).value == Game("my rules.game").solve(7).value == 3
    assert all(Game(name).name == name for name in grundy.catalogue())


def test_a_game_describes_itself() -> None:
    game = Game("subtraction", S={4, 1, 3}, misere=True)
    assert (game.axes, game.params, game.misere) == (["n"], {"S": [1, 3, 4]}, True)
    assert repr(game) == "<Game subtraction (S = [1, 3, 4], misere)>"
    assert Game(str(Game("kayles").rules)).solve(27).value == 8
    assert Game("a -> b").rules is None


@pytest.mark.parametrize(
    ("game", "positions", "words"),
    [
        ("nim", (3, 4, 5), ["3", "4", "5"]),
        ("nim", (np.array([3, 4, 5]),), ["3", "4", "5"]),
        ("kayles", (np.int8(27), 4.0), ["27", "4"]),
        ("wythoff", ((4, 6),), ["4,6"]),
        ("wythoff", ("4,6",), ["4,6"]),
        ("chomp", ([4, 2],), ["[4,2]"]),
        ("staircase", ([0, 3, 1, 4],), ["0,3,1,4"]),
        ("staircase", ((0, 3),), ["0,3"]),
        ("staircase", ((),), ["[]"]),
        ("cram", ((3, 4),), ["3,4"]),
        ("cram", ("..#./....",), ["..#./...."]),
    ],
)
def test_solve_says_what_the_command_says(game: str, positions: tuple[Any, ...], words: list[str]) -> None:
    solution, theirs = Game(game).solve(*positions), json.loads(run("solve", game, *words, "--json").stdout)
    assert (solution.outcome, solution.value, solution.basis) == (theirs["outcome"], theirs["value"], theirs["basis"])
    assert json.loads(json.dumps([move.to for move in solution.winning_moves])) == [
        move["to"] for move in theirs["winning_moves"]
    ]
    assert f"{solution}\n" == run("solve", game, *words).stdout


def test_a_winning_move_leads_to_a_position_that_can_be_solved() -> None:
    for game, position in [(Game("wythoff"), (4, 6)), (Game("staircase"), [0, 3, 1]), (Game(STRINGS), "a @b ")]:
        moves = game.solve(position).winning_moves
        assert moves
        assert all(type(move.to[0]) is type(position) and game.solve(*move.to).outcome == "P" for move in moves)


def test_a_string_position_is_taken_as_it_is() -> None:
    assert [Game(STRINGS).solve(text).value for text in ["", " ", "@a", '"\\\n']] == [0, 1, 2, 1]


def test_integers_of_any_length_cross_exactly() -> None:
    huge = 7**6000
    solution = Game("nim").solve(huge, 1)
    assert (solution.value, solution.basis) == (huge ^ 1, "proved")
    assert Game("bash", m=2**70).params == {"m": 2**70}


def test_max_moves_cuts_the_list() -> None:
    solution = Game("nim").solve(1, 1, 1, max_moves=2)
    assert (len(solution.winning_moves), solution.winning_moves_complete) == (2, False)


def test_settings_of_one_call_replace_the_games_and_leave_it_alone() -> None:
    game = Game("bash", m=2)
    assert (game.solve(7, m=9).value, game.solve(7).value) == (7, 1)
    assert Game("param time = 1  state n  move n - time", {"time": 3}).solve(5).value == 1
    assert Game("subtraction", S=range(1, 4)).params == Game("subtraction", S="1..3").params == {"S": [1, 2, 3]}


def test_a_file_of_rules_is_read_once() -> None:
    path = Path("take.game")
    path.write_text("state n\nmove n - 1\n")
    game = Game(path)
    path.unlink()
    assert list(pickle.loads(pickle.dumps(game)).table(n=range(3)).values) == [0, 1, 0]


def test_analyze_proves_and_its_certificate_is_accepted() -> None:
    analysis = Game(PRIME_POWERS).analyze()
    assert analysis.p
    assert analysis.sg
    assert (analysis.p.formula, analysis.p.status, analysis.sg.formula) == ("n % 6 == 0", "proved", "n % 6")
    assert (analysis.check.finite, analysis.check.terminals) == (True, [(0, "P")])
    verdict = grundy.verify(str(analysis.sg.certificate))
    assert (bool(verdict), verdict.sg) == (True, "n % 6")
    Path("forged.json").write_text(str(analysis.sg.certificate).replace("n % 6", "n % 5"))
    assert not grundy.verify(Path("forged.json"))
    copy = pickle.loads(pickle.dumps(analysis))
    assert (copy, copy.html()) == (analysis, analysis.html())


def test_find_only_conjectures() -> None:
    found = Game("bash", any="m").find().sg
    assert found
    assert (found.formula, found.status, found.certificate) == ("n % (m + 1)", "conjectured", None)


def test_prove_gives_the_claim_that_fared_worst() -> None:
    game = Game("bash", m=3)
    assert game.prove(p="n % 4 == 0")
    proof = game.prove(p="n % 5 == 0", sg="n % 4")
    assert (bool(proof), proof.status, proof.about) == (False, "refuted", "p")
    assert [claim.status for claim in proof.claims] == ["proved", "refuted"]
    wrong = proof.counterexample
    assert wrong
    assert game.solve(wrong.position).outcome == wrong.actual != wrong.claimed


def test_check_shows_a_cycle() -> None:
    check = Game("state a, b  move (b, a) if a != b").check()
    assert check.finite is False
    assert sorted(check.cycle or []) == [(0, 1), (1, 0)]


def test_period_proves_certifies_and_resumes() -> None:
    period = Game("0.77").period(certificate=True)
    assert (period.status, period.preperiod, period.period, period.statistics["largest"]) == ("proved", 71, 12, 8)
    assert grundy.verify(str(period.certificate))
    short = Game("0.6").period(n=range(500), checkpoint=Path("officers.bin"))
    assert (short.status, short.period, short.heaps) == ("unknown", None, 500)
    assert (
        json.loads(run("period", "0.6", "n=0..900", "--checkpoint", "officers.bin", "--json").stdout)["resumed"] == 500
    )


def test_an_emitted_program_runs() -> None:
    source = Game("bash", any="m").emit("python", first_wins="yes", second_wins="no")
    done = subprocess.run(
        [sys.executable, "-c", source], input="2\n3 8\n3 9\n", capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["no", "yes"]


def test_count_agrees_with_the_table() -> None:
    game = Game("wythoff", a=range(50), b=range(70))
    assert game.count().losing == (game.table().values == 0).sum()


def test_quotient() -> None:
    quotient = Game("0.123").quotient()
    assert (quotient.status, quotient.order, len(quotient.elements), len(quotient.losing)) == ("proved", 20, 20, 5)
    assert quotient.pretending[1] in quotient.losing
    assert Game("0.07").quotient(n=range(5)).up_to == 4


def test_graph() -> None:
    graph = Game("wythoff").graph((1, 2))
    assert (graph.nodes[0].parts, graph.nodes[0].outcome) == ([(1, 2)], "P")
    outcomes = {node.id: node.outcome for node in graph.nodes}
    assert all(edge.winning == (outcomes[edge.target] == "P") for edge in graph.edges)
    assert len(Game("nim").graph(9, depth=0).nodes) == 1
    assert graph.mermaid() == run("graph", "wythoff", "1,2").stdout
    assert graph.dot().startswith("digraph")
