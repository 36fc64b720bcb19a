import json
import re
import runpy
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "notebooks"

each_notebook = pytest.mark.parametrize(
    "path", sorted(FOLDER.glob("*.ipynb")), ids=lambda p: p.stem
)


def outputs(notebook):
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    assert [cell["execution_count"] for cell in cells] == list(range(1, len(cells) + 1))
    found = [output for cell in cells for output in cell["outputs"]]
    assert not [x for x in found if x["output_type"] == "error" or x.get("name") == "stderr"]
    return found


@each_notebook
def test_it_is_saved_with_clean_outputs(path):
    saved = outputs(json.loads(path.read_text(encoding="utf-8")))
    assert len(saved) >= 5
    assert path.stat().st_size < 600_000
    text = re.sub(r'"image/png": "[^"]*"', "", json.dumps(saved))
    assert not re.search(r"/(tmp|home|Users)/|site-packages| at 0x", text)


@pytest.mark.slow
@each_notebook
def test_it_runs(path):
    pytest.importorskip("nbclient")
    fresh = outputs(runpy.run_path(str(FOLDER / "refresh.py"))["executed"](path))
    saved = outputs(json.loads(path.read_text(encoding="utf-8")))
    assert [output["output_type"] for output in fresh] == [x["output_type"] for x in saved]
