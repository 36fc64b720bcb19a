from pathlib import Path


def test_an_example_is_copied_and_replaces_nothing(cli):
    assert cli("example ntt_core").stdout == "wrote ntt_core: bench.py, core.sv, writes.toml\n"
    Path("ntt_core/core.sv").write_text("mine")
    again = cli("example ntt_core")
    assert (again.exit_code, Path("ntt_core/core.sv").read_text()) == (2, "mine")
    assert "cannot make the folder ntt_core" in again.stderr
    assert cli("example own_model --out a/b").exit_code == 0
    assert Path("a/b/pyproject.toml").is_file()
