"""Public cores. Every parameter is read from the RTL, in the file that is named beside it.

`pqntt reproduce` sets their counts beside those that were measured on the cores themselves.
"""

from typing import NamedTuple


class Preset(NamedTuple):
    ring: str
    options: dict[str, int | str]
    pauses: tuple[tuple[int, ...], ...] = ()  # after each pass, forward and inverse


def _kyber_polmul_hw(lanes: int, *pauses: tuple[int, ...]) -> Preset:
    """github.com/acmert/kyber-polmul-hw at fc98b6a. `pauses` are the states STL0 to STL2."""
    options: dict[str, int | str] = {
        "butterflies": lanes,
        "latency": 5,  # addressgenerator.v: the shift registers of waddr0 and wen0
        "stagger": "both",  # the same: those of waddr1 and wen1 have one stage more
        "wait": "listed" if pauses else "hazards",
        "memory": "ping-pong",  # the same: the top address bit turns after each stage
        "base_multiplication": "five",  # the same: c_pwm counts to 4
        "start_latency": 2,  # the same: raddr and raddr0 are registers
        "done_latency": 1,  # KyberHPM*PE.v: done is a register
    }
    return Preset("ml-kem", options, pauses)


PRESETS = {
    "kyber-polmul-hw-pe1": _kyber_polmul_hw(1),
    "kyber-polmul-hw-pe4": _kyber_polmul_hw(4, (0, 0, 0, 0, 1, 0), (1, 0, 0, 0, 0, 0)),
    "kyber-polmul-hw-pe16": _kyber_polmul_hw(16, (2, 2, 2, 0, 0, 0), (1, 1, 1, 0, 2, 2)),
    # github.com/xiang-rc/cfntt_ref at d4448e3, hardware_code_radix-4
    "cfntt": Preset(
        "falcon-1024",
        {
            "butterflies": 4,  # compact_bf.v
            "merge": "radix-4",
            "latency": 13,  # top_poly_mul.v: shift_13 on the banks' addresses
        },
    ),
    # github.com/GMUCERG/Dilithium at f929599, rtl_src
    "gmu-dilithium": Preset(
        "ml-dsa",
        {
            "butterflies": 4,  # butterfly2x2.v
            "merge": "2x2",
            "latency": 22,  # operation_module.v: the write address is addr1_sr[21]
            "inverse_latency": 20,  # the same: addr1_sr[22], for the last of ntt_fifo's 4 words
            "stagger": "inverse",
            "pause": 8,  # the same: ntt_round_done, then pause_ctr from 0 to 6
            "inverse_pause": 5,  # the same: pause_ctr from 0 to 4
            "done_latency": 2,  # the same: done is a register, set once no write is valid
        },
    ),
    # github.com/chipsalliance/adams-bridge at c4a921c, src/ntt_top/rtl; no shuffling or masking
    "adams-bridge": Preset(
        "ml-dsa",
        {
            "butterflies": 4,  # ntt_hybrid_butterfly_2x2.sv
            "merge": "2x2",
            "latency": 12,  # ntt_defines_pkg.sv: as below, and the buffer's 3 words more
            "inverse_latency": 9,  # the same: INTT_WRBUF_LATENCY
            "stagger": "inverse",  # ntt_buffer.sv
            "wait": "drain",  # ntt_ctrl.sv: RD_STAGE waits for WR_STAGE
            "inverse_pause": 1,  # the same: the inverse goes through WR_WAIT
            "memory": "ping-pong",  # the same: interim_base_addr and dest_base_addr
            "start_latency": 1,  # the same: RD_STAGE
            "done_latency": 1,  # the same: rounds_count is a register
        },
    ),
}
