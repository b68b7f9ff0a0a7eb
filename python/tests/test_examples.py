"""The notebook, the manual's Python and the docstrings run as they are shown."""

import doctest
import re

import nbformat
import pytest
from helpers import PATIENCE, ROOT
from nbclient import NotebookClient

import grundy


def test_the_notebook_runs_from_top_to_bottom() -> None:
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=PATIENCE, resources={"metadata": {"path": "."}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert {kind for output in outputs for kind in output.get("data", {})} == {
        "text/plain",
        "text/html",
        "image/svg+xml",
    }
    # A picture that fails is only a traceback in the output.
    assert not [output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"]


@pytest.mark.parametrize("page", ["python.md", "sweeps.md"])
def test_the_manual(page: str) -> None:
    sessions = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    test = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, tried > 2) == (0, True)


def test_the_docstring() -> None:
    assert tuple(doctest.testmod(grundy)) == (0, 3)
