"""Rebuild the images in pqntt/riscv/firmware/images, with Debian 12's gcc-riscv64-unknown-elf.

python tools/build_kernels.py [FOLDER]
"""

import shutil
import subprocess
import sys
from pathlib import Path

FIRMWARE = Path(__file__).resolve().parent.parent / "pqntt" / "riscv" / "firmware"
COMPILER = "riscv64-unknown-elf-gcc"
RV32, RV64 = "-march=rv32im -mabi=ilp32", "-march=rv64im -mabi=lp64"
COMMON = "-Wall -Wextra -Werror -ffreestanding -nostdlib -T link.ld"
COMMON += " -Wl,-n,-e,0"  # no padding, and no entry point

IMAGES = {"cru": f"cru.c {RV32} -O2"}
for bits in 16, 32:
    IMAGES[f"generic{bits}-rv64"] = f"generic.c {RV64} -O3 -DR_BITS={bits}"
    for level in "O0", "O1", "O2", "O3", "Os":
        IMAGES[f"generic{bits}-{level}"] = f"generic.c {RV32} -{level} -DR_BITS={bits}"
for scheme in "kyber", "dilithium":
    for number, level in enumerate(("none", "fqmul", "butterfly")):
        IMAGES[f"{scheme}-{level}"] = f"crystals.c {RV64} -O3 -D{scheme.upper()} -DLEVEL={number}"


def build(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, arguments in IMAGES.items():
        image = folder.resolve() / f"{name}.elf"
        command = [COMPILER, *arguments.split(), *COMMON.split(), "-o", str(image)]
        subprocess.run(command, cwd=FIRMWARE, check=True)
        image.chmod(0o644)


if __name__ == "__main__":
    if not shutil.which(COMPILER):
        sys.exit(f"{COMPILER} is not installed; Debian's package is gcc-riscv64-unknown-elf")
    build(Path(sys.argv[1]) if sys.argv[1:] else FIRMWARE / "images")
