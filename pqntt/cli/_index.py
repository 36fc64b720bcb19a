"""The subcommands. Each one's module loads when it is run, so `--help` needs none of them."""

from collections.abc import Iterator, MutableMapping
from importlib import import_module

import click

SUMMARIES = {
    "bounds": "How large a lazy transform's values can get.",
    "check": "Compare a dump with the library, and name the cause of a mismatch.",
    "estimate": "Cycles, time, area and ATP of a design point.",
    "example": "Copy an example that the guides use.",
    "explore": "Sweep design points, and name the best for a job and a budget.",
    "models": "The models and their options.",
    "reducers": "Audit modular reducers for a modulus.",
    "reproduce": "The papers' results beside ours.",
    "rings": "The named rings, or a search for NTT-friendly primes.",
    "rtl": "Our cores as Verilog: write, co-simulate, synthesize.",
    "simulate": "One run on your coefficients, or on random ones.",
    "vectors": "Write test vectors, or a twiddle ROM.",
}
# The module and the name of a command that is not `NAME` in `_NAME`. `_synth` completes `rtl`.
_HOMES = {"models": ("_models", "list_models"), "rtl": ("_synth", "rtl_commands")}


class Index(MutableMapping[str, click.Command]):
    def __init__(self) -> None:
        self._commands: dict[str, click.Command | None] = dict.fromkeys(SUMMARIES)

    def __getitem__(self, name: str) -> click.Command:
        command = self._commands[name]
        if command is None:
            module, function = _HOMES.get(name, (f"_{name}", name))
            command = self._commands[name] = getattr(import_module(f"pqntt.cli.{module}"), function)
        return command

    def __setitem__(self, name: str, command: click.Command) -> None:
        self._commands[name] = command

    def __delitem__(self, name: str) -> None:
        del self._commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._commands)

    def __len__(self) -> int:
        return len(self._commands)
