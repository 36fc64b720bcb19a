"""The public functions. Each finds a model's core, and hands it to the flow."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeAlias

from pqntt import cost
from pqntt._checks import flag, path_of
from pqntt.errors import InputError
from pqntt.rtl._cores import Circuit, core_of
from pqntt.rtl._flow import _design, _emit, _synthesis, _tools, _verify
from pqntt.rtl._flow._cases import choose_cases, workload_cases
from pqntt.rtl._flow._core import Case, Core
from pqntt.rtl._flow._lockstep import Verification

Job: TypeAlias = str | os.PathLike[str] | cost.Workload


def emit(
    model: Circuit,
    folder: str | os.PathLike[str],
    ops: str | Iterable[str] | None = None,
    *,
    polynomials: int | None = None,
    seed: int = 0,
    force: bool = False,
    name: str | None = None,
    bus: str | None = None,
    workloads: Job | Iterable[Job] = (),
) -> list[Path]:
    """Write the Verilog of a `cru`, `lean` or `banked` model, or for None of cru's configurable
    design, with vectors and a self-checking testbench. `ops`, `polynomials` and `seed` choose the
    vectors alone. `name` is the top module's, and starts the name of every other.

    What `pqntt.models.unified` returns is one circuit. `bus="axi"` adds the wrapper,
    whose top module is NAME_axi, and its driver. `lean` then takes `workloads` in place of `ops`.

    Returns the files. They appear all together, and replace others only with `force`.
    """
    core, path = core_of(model, bus), path_of("folder", folder)
    cases = _cases(core, ops, polynomials, workloads, seed)
    return _emit.emit(core, cases, path, flag("force", force), name)


def verify(
    model: Circuit = None,
    ops: str | Iterable[str] | None = None,
    *,
    polynomials: int | None = None,
    seed: int = 0,
    simulator: str | None = None,
    timeout: float = 1800,
    bus: str | None = None,
    workloads: Job | Iterable[Job] = (),
) -> Verification:
    """Simulate the Verilog of a model, or for None of cru's configurable design, and compare
    its signals with the model's on every clock, and its results with the library's.

    All runs follow one reset. `simulator` is "icarus" or "verilator"; by default, whichever is
    installed. `timeout` is in seconds, for each call of a tool. `bus` and `workloads` are as in
    `emit`; of `lean` behind its bus, the signals are those of the streams and the queue.
    """
    core = core_of(model, bus)
    cases = _cases(core, ops, polynomials, workloads, seed)
    return _verify.verify(core, cases, simulator, _tools.seconds(timeout))


def _cases(
    core: Core,
    ops: str | Iterable[str] | None,
    polynomials: int | None,
    workloads: Job | Iterable[Job],
    seed: int,
) -> list[Case]:
    several = isinstance(workloads, Iterable) and not isinstance(workloads, str)
    jobs = [*map(cost.workload, workloads if several else [workloads])]  # type: ignore[arg-type]
    if not jobs:
        return choose_cases(core, ops, polynomials, seed)
    if ops is not None or polynomials is not None:
        raise InputError("a workload has its own operations and polynomials; leave those out")
    return workload_cases(core, jobs, seed)


def synthesize(
    model: Circuit = None,
    *,
    device: str = "7-series",
    timeout: float = 1800,
    bus: str | None = None,
) -> _synthesis.Synthesis:
    """The area and clock of a model's RTL, or for None of cru's configurable design.

    For the "7-series" the clock is the netlist's longest path; an "ecp5" is placed and routed.
    It takes from seconds to minutes; `timeout` is in seconds, for each call of a tool.
    """
    prepare = partial(_design.core_design, core_of(model, bus))
    return _synthesis.synthesize(prepare, device, _tools.seconds(timeout))


def synthesize_verilog(
    files: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    top: str,
    *,
    parameters: Mapping[str, int | str] | None = None,
    includes: Iterable[str | os.PathLike[str]] = (),
    device: str = "7-series",
    timeout: float = 1800,
) -> _synthesis.Synthesis:
    """As `synthesize`, for your own design with one clock. Files named *.sv are SystemVerilog.

    A parameter of `top` is an integer or, as Verilog writes it, "12'hd01" or '"a string"'.
    """
    prepare = partial(_design.user_design, files, top, parameters or {}, includes)
    return _synthesis.synthesize(prepare, device, _tools.seconds(timeout))
