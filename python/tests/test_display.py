"""What a notebook shows."""

import html
from typing import Any
from xml.etree import ElementTree

from IPython.core.formatters import DisplayFormatter

import grundy
from grundy import Game

HOSTILE = '<script>alert("x")</script>'


def shown(thing: object) -> dict[str, Any]:
    formats: dict[str, Any] = DisplayFormatter().format(thing)[0]
    return formats


def test_graphs_and_plots_are_pictures() -> None:
    plot = Game("wythoff").plot()
    for thing in [Game("nim").graph(3), Game("0.77").plot(n=range(300)), plot]:
        assert ElementTree.fromstring(shown(thing)["image/svg+xml"]).tag.endswith("svg")
    assert plot.png().startswith(b"\x89PNG")
    assert "wythoff" in str(plot)


def test_a_graph_too_large_to_draw_says_its_size() -> None:
    assert shown(Game("bash", m=1).graph(999)) == {"text/plain": "<Graph of 1000 positions and 999 moves>"}


def test_a_table_is_a_grid_and_if_large_a_plot_too() -> None:
    small, large = shown(Game("wythoff").table()), shown(Game("0.77").table(n=range(10**6)))
    assert small["text/html"].count("<td") == 256
    assert "<svg" not in small["text/html"]
    assert small["text/plain"] == str(Game("wythoff").table())
    assert "<svg" in large["text/html"]
    assert large["text/plain"] == "<Table of 0.77, n=range(0, 1000000)>"
    assert "first of 4096" in shown(Game("state a, b, c").table(a=range(16), b=range(16), c=range(16)))["text/html"]


def test_an_analysis_is_its_report() -> None:
    analysis = Game("bash", m=3).analyze(lang="python")
    assert analysis.html() in html.unescape(shown(analysis)["text/html"])
    assert "[proved]" in shown(analysis)["text/plain"]
    assert "```python" in analysis.markdown()


def test_other_answers_are_the_commands_text() -> None:
    for answer in [Game("nim").solve(3, 4), Game("0.77").period(), grundy.sweep("bash", m=range(1, 3))]:
        assert shown(answer) == {"text/plain": str(answer)}


def test_a_states_name_stays_text() -> None:
    game = Game.from_function(lambda state: [0] if state else [])
    assert "<script" not in game.graph(HOSTILE).svg() + shown(game.table([HOSTILE] * 60))["text/html"]
