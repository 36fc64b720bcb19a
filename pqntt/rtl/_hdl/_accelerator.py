"""The top level (dam2024, Fig. 4): the registers, the host's port, and the blocks on one clock."""

from typing import Any

from amaranth.back import verilog as backend
from amaranth.hdl import Cat, Const, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import data

from pqntt.models._data import counter_bits
from pqntt.models.cru._registers import (
    BUSY_BIT,
    CONTROL_FIELDS,
    DONE_BIT,
    ERROR_BIT,
    RESET_BIT,
    VALID_BIT,
    Mode,
    selectors,
)
from pqntt.rtl._circuit import TOP, Circuit
from pqntt.rtl._hdl._block import Block
from pqntt.rtl._hdl._control_unit import control_unit
from pqntt.rtl._hdl._memory import HostPort, memory, ram_ports
from pqntt.rtl._hdl._processing_element import processing_element
from pqntt.rtl._hdl._reordering_unit import reordering_unit
from pqntt.rtl._hdl._signals import Operands
from pqntt.rtl._hdl._twiddles import twiddle_rom


def verilog(circuit: Circuit) -> str:
    module, ports = accelerator(circuit)
    return str(backend.convert(module, name=TOP, ports=ports, emit_src=False))


def accelerator(circuit: Circuit) -> tuple[Module, list[Signal]]:
    """The top module and its ports, less `clk` and `rst`."""
    control_we, written = Signal(name="control_we"), Signal(32, name="control_wdata")
    status = Signal(32, name="status")
    host = HostPort(
        select=Signal(2, name="mem_select"),
        address=Signal(circuit.address_bits + 1, name="mem_addr"),
        write=Signal(name="mem_we"),
        data=Signal(circuit.word_bits, name="mem_wdata"),
    )
    widths = {name: width for name, (_, width) in CONTROL_FIELDS.items()}
    widths["l_sel"] = counter_bits(max(d.capacity for d in circuit.designs))
    control = Signal(data.StructLayout(widths), name="control")
    new = {name: written[low : low + width] for name, (low, width) in CONTROL_FIELDS.items()}
    top, cu, mem, cpe, cru = (Block(circuit, control.n_sel) for _ in range(5))

    running, finished, error = (Signal(name=name) for name in ("running", "finished", "error"))
    reset = top.wire("soft_reset", control_we & written[RESET_BIT])
    asked = control_we & written[VALID_BIT] & ~running
    start = top.wire("start", asked & _is_legal(circuit, new))

    rams = ram_ports(circuit)
    schedule = control_unit(cu, control, start, new["mode"])
    twiddles = twiddle_rom(mem, schedule)
    operands = Operands(*(ram.rdata for ram in rams), twiddles)
    pair, product = processing_element(cpe, schedule.step, operands)
    result = reordering_unit(cru, running, pair, product)
    rdata = top.wire("mem_rdata", memory(mem, rams, running, host, schedule.step, result))

    # done rises in the clock of the last write. From the next one, the host has the RAMs.
    ending = result.step.valid & result.step.tag.last
    busy, done = running & ~ending, finished | ending
    top.m.d.sync += [
        control.eq(Mux(start, Cat(new[name][:bits] for name, bits in widths.items()), control)),
        running.eq(start | busy),
        finished.eq(done & ~asked),
        error.eq(Mux(asked, ~start, error)),
    ]
    top.m.d.comb += [
        status[bit].eq(flag)
        for bit, flag in ((BUSY_BIT, busy), (DONE_BIT, done), (ERROR_BIT, error))
    ]

    # The signals of the model's trace, under its names. They add no logic that synthesis keeps.
    probes: dict[str, Any] = {f"control_{name}": control[name] for name in widths}
    probes |= {"status_busy": busy, "status_done": done}
    probes |= {"cu_issue": schedule.issue, "cu_stall": schedule.stall}
    probes |= {"cu_kind": schedule.step.tag.kind, "cu_stage": schedule.stage}
    for name, field in (("cpe_swap", "swap"), ("cru_m", "tap"), ("cru_sw", "sw")):
        probes[name] = Mux(pair.step.valid, pair.step.tag[field], Const(0, 1))
    probes |= {"cru_upper": result.upper, "cru_lower": result.lower}
    for name, value in probes.items():
        top.wire(name, value, max(len(value), 1))

    for name, block in (("control_unit", cu), ("memory", mem), ("cpe", cpe), ("cru", cru)):
        top.m.submodules[name] = block.m
    ports = [control_we, written, status, *vars(host).values(), rdata]
    return ResetInserter(reset)(top.m), ports


def _is_legal(circuit: Circuit, new: dict[str, Value]) -> Value:
    """Whether a control word names a mode, a parameter set, and polynomials that fit."""
    sets = [
        (new["n_sel"] == n_sel) & (new["q_sel"] == q_sel) & (new["l_sel"] < d.capacity)
        for d in circuit.designs
        for n_sel, q_sel in [selectors(d.ring)]
    ]
    return new["mode"].matches(*Mode) & Cat(sets).any()
