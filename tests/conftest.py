import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, Phase, settings

from pqntt.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a slow failure can take minutes
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """Outputs of other people's code and cores, which are not ours to ship."""
    folder = os.environ.get("PQNTT_TEST_DATA")
    if not folder:
        pytest.skip("PQNTT_TEST_DATA does not name a folder of reference outputs")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def reference(outside_data):
    return lambda name: json.loads((outside_data / "reference" / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def need():
    """Skips unless these programs are installed. In CI a missing one fails the test instead."""

    def need(*programs):
        for program in programs:
            if not shutil.which(program) and not os.environ.get("PQNTT_REQUIRE_TOOLS"):
                pytest.skip(f"{program} is not installed")

    return need


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)
