"""Cores with one fault each, in plain Python after FIPS 203 and 204. It imports nothing of pqntt.

Each function of `FAULTS` takes a job, draws the fault's parameters, and returns the dump with the
finding that would name it: a kind, and the details that must be there.
"""

import random
from dataclasses import dataclass, field

RINGS = {  # n, q, root, layers
    "ml-kem": (256, 3329, 17, 7),
    "ml-dsa": (256, 8380417, 1753, 8),
    "falcon-512": (512, 12289, 49, 9),
    "falcon-1024": (1024, 12289, 7, 10),
}


def reverse_bits(x, bits):
    return int(f"{x:0{bits}b}"[::-1], 2)


@dataclass
class Core:
    """One butterfly after another, in place. Its methods are replaced to make it faulty."""

    n: int
    q: int
    root: int
    layers: int
    halves: bool = False  # in each layer of the inverse, in place of a last scaling
    stop: int | None = None
    zetas: list = field(init=False)
    gammas: list = field(init=False)

    def __post_init__(self):
        exponents = [reverse_bits(k, self.layers) for k in range(1 << self.layers)]
        self.zetas = [pow(self.root, e, self.q) for e in exponents]
        self.gammas = [pow(self.root, 2 * e + 1, self.q) for e in exponents]
        self.bits = self.q.bit_length()

    def twiddle(self, layer, address):
        return self.zetas[address % len(self.zetas)]

    def partner(self, layer, j, length):
        return j + length

    def skips(self, layer, j):
        return False

    def add(self, u, v):
        return (u + v - self.q if u + v >= self.q else u + v) % (1 << self.bits)

    def subtract(self, u, v):
        return (u - v + self.q if u < v else u - v) % (1 << self.bits)

    def multiply(self, x, w):
        return x * w % self.q

    def half(self, x):
        return (x + self.q * (x % 2)) // 2 if self.halves else x

    def ntt(self, a):
        f, k = list(a), 0
        for layer in range(self.layers)[: self.stop]:
            length = self.n >> layer + 1
            for start in range(0, self.n, 2 * length):
                k += 1
                for j in range(start, start + length):
                    w, other = self.twiddle(layer, k), self.partner(layer, j, length) % self.n
                    if not self.skips(layer, j):
                        u, t = f[j], self.multiply(f[other], w)
                        f[j], f[other] = self.add(u, t), self.subtract(u, t)
        return f

    def intt(self, a_hat):
        f, k = list(a_hat), len(self.zetas)
        for layer in range(self.layers)[::-1][: self.stop]:
            length = self.n >> layer + 1
            for start in range(0, self.n, 2 * length):
                k -= 1
                for j in range(start, start + length):
                    w, other = self.twiddle(layer, k), self.partner(layer, j, length) % self.n
                    if not self.skips(layer, j):
                        u, v = f[j], f[other]
                        f[j] = self.half(self.add(u, v))
                        f[other] = self.half(self.multiply(self.subtract(v, u), w))
        if self.halves or self.stop:
            return f
        return [self.multiply(x, pow(2, -self.layers, self.q)) for x in f]

    def pwm(self, a, b):
        if self.n == 1 << self.layers:
            return list(map(self.multiply, a, b))
        c, times = [], self.multiply
        for i, gamma in enumerate(self.gammas):
            (a0, a1), (b0, b1) = a[2 * i : 2 * i + 2], b[2 * i : 2 * i + 2]
            c.append(self.add(times(a0, b0), times(times(a1, b1), gamma)))
            c.append(self.add(times(a0, b1), times(a1, b0)))
        return c


@dataclass
class Job:
    ring: str
    op: str
    rng: random.Random

    def __post_init__(self):
        self.n, self.q, _, self.layers = RINGS[self.ring]
        count = 2 if self.op in ("pwm", "polymul") else 1
        self.operands = [[self.rng.randrange(self.q) for _ in range(self.n)] for _ in range(count)]
        self.faulty = Core(*RINGS[self.ring], halves=self.rng.random() < 0.5)
        self.layer = self.rng.randrange(self.layers)
        self.part = self.rng.choice(["ntt", "intt"]) if self.op == "polymul" else self.op

    def run(self, operands=None, right=False):
        """In polymul, the fault is in `part` alone."""
        good = Core(*RINGS[self.ring])
        ntt, pwm, intt = (
            getattr(self.faulty if name == self.part and not right else good, name)
            for name in ("ntt", "pwm", "intt")
        )
        a, *b = operands or self.operands
        if self.op == "polymul":
            return intt(pwm(ntt(a), *b))
        return {"ntt": ntt, "intt": intt, "pwm": pwm}[self.op](a, *b)


FAULTS = {}  # name -> (function, the operations that it fits)
ALL, TRANSFORMS = ("ntt", "intt", "pwm", "polymul"), ("ntt", "intt", "polymul")


def fault(ops):
    return lambda function: FAULTS.setdefault(function.__name__.replace("_", " "), (function, ops))


# In the stream


@fault(ALL)
def late(job):
    by = job.rng.choice([1, 1, 2, 3, 7])
    return [0] * by + job.run()[:-by], "shift", {"by": by}


@fault(ALL)
def early(job):
    by = job.rng.choice([1, 1, 2, 5])
    return job.run()[by:] + [job.rng.randrange(job.q)] * by, "shift", {"by": -by}


@fault(ALL)
def rotated(job):
    by, right = job.rng.choice([-1, 1]) * job.rng.randrange(1, 100), job.run()
    return right[-by:] + right[:-by], "shift", {"by": by}


@fault(ALL)
def lost_word(job):
    at, right = job.rng.randrange(1, job.n - 8), job.run()
    return right[:at] + right[at + 1 :] + [0] * job.rng.randrange(2), "shift", {"at": at}


@fault(ALL)
def doubled_word(job):
    at, right = job.rng.randrange(job.n - 8), job.run()
    return (right[: at + 1] + right[at:])[: job.n + job.rng.randrange(2)], "shift", {"at": at}


@fault(ALL)
def swapped_words(job):
    order, right = list(range(job.n)), job.run()
    i = job.rng.randrange(job.n)
    j = job.rng.choice([i ^ 1, i ^ 2, job.rng.randrange(job.n)])
    order[i], order[j] = j, i
    return [right[k] for k in order], "order", {"indices": order}


@fault(ALL)
def stuck_bit(job):
    bit, value = job.rng.randrange(job.faulty.bits), job.rng.randrange(2)
    dump = [x & ~(1 << bit) | value << bit for x in job.run()]
    return dump, "stuck-bit", {"bit": bit, "value": value}


@fault(TRANSFORMS)
def bad_input_word(job):
    index, (a, *b) = job.rng.randrange(job.n), job.operands
    loaded = [*a[:index], job.rng.choice([0, job.rng.randrange(job.q)]), *a[index + 1 :]]
    return job.run([loaded, *b]), "input", {"index": index}


@fault(ALL)
def negative_inputs_cut(job):
    bits = job.rng.choice([job.faulty.bits, 16 if job.q < 2**15 else 32])
    job.operands[0] = [job.rng.randint(-3, 3) for _ in range(job.n)]
    cut = [x % (1 << bits) % job.q for x in job.operands[0]]
    job.operands[0] = [x % job.q for x in job.operands[0]]
    return job.run([cut, *job.operands[1:]]), "input", {"bits": bits}


@fault(ALL)
def all_in_reverse(job):
    operands = [x[::-1] for x in job.operands] if job.rng.random() < 0.5 else None
    return job.run(operands)[::-1], "order", {}


@fault(("ntt", "intt"))
def other_direction(job):
    other = job.faulty.intt if job.op == "ntt" else job.faulty.ntt
    return other(job.operands[0]), "operation", {}


@fault(("ntt", "intt"))
def stops_early(job):
    job.faulty.stop = job.rng.randrange(1, job.layers)
    return job.run(), "layers", {"layers": job.faulty.stop}


# In a stage


def in_layer(job, wrong_twiddle):
    right = job.faulty.twiddle
    job.faulty.twiddle = lambda s, k: wrong_twiddle(right, k) if s == job.layer else right(s, k)
    return job.run(), "stage" if job.layer else "twiddle", {"layer": job.layer}


@fault(TRANSFORMS)
def bad_entry(job):
    entry = job.rng.randrange(1 << job.layer, 2 << job.layer)
    job.faulty.zetas[entry] = job.rng.randrange(1, job.q)
    return job.run(), "twiddle", {"layer": job.layer}


@fault(TRANSFORMS)
def layer_index_off(job):
    by = job.rng.choice([1, -1, 2, 3])
    return in_layer(job, lambda right, k: right(0, k + by))


@fault(TRANSFORMS)
def layer_scaled(job):
    factor = job.rng.choice([-1, 2**16, job.rng.randrange(2, job.q)])
    return in_layer(job, lambda right, k: right(0, k) * factor % job.q)


@fault(TRANSFORMS)
def layer_counter_stuck(job):
    job.layer = max(job.layer, 2)
    return in_layer(job, lambda right, k: right(0, 1 << job.layer))


@fault(TRANSFORMS)
def layer_partner_off(job):
    by = job.rng.choice([1, 1, -1, 2]) if job.n >> job.layer > 4 else 1
    job.faulty.partner = lambda s, j, length: j + length + by * (s == job.layer)
    return job.run(), "stage", {"layer": job.layer}


@fault(TRANSFORMS)
def layer_skipped(job):
    job.faulty.skips = lambda s, j: s == job.layer
    return job.run(), "stage", {"layer": job.layer}


@fault(TRANSFORMS)
def butterfly_skipped(job):
    upper = job.rng.randrange(job.n) & ~(job.n >> job.layer + 1)
    job.faulty.skips = lambda s, j: (s, j) == (job.layer, upper)
    return job.run(), "twiddle", {"butterfly": [upper, upper + (job.n >> job.layer + 1)]}


# Everywhere


@fault(TRANSFORMS)
def table_scaled(job):
    factor = job.rng.choice([-1, 2 ** (16 if job.q < 2**15 else 32), job.rng.randrange(2, job.q)])
    job.faulty.zetas = [w * factor % job.q for w in job.faulty.zetas]
    return job.run(), "table", {"scale": factor % job.q}


@fault(TRANSFORMS)
def table_shifted(job):
    by, zetas = job.rng.choice([1, -1, 2, -2]), job.faulty.zetas
    job.faulty.zetas = zetas[by:] + zetas[:by]
    return job.run(), "table", {}


@fault(TRANSFORMS)
def table_reordered(job):
    zetas = job.faulty.zetas
    natural = [zetas[reverse_bits(k, job.layers)] for k in range(len(zetas))]
    job.faulty.zetas = job.rng.choice([natural, job.rng.sample(zetas, len(zetas))])
    return job.run(), "table", {}


@fault(TRANSFORMS)
def stale_twiddle(job):
    right = job.faulty.twiddle
    registers = [job.rng.choice([0, job.faulty.zetas[1 if job.part == "ntt" else -1]])]
    registers *= job.rng.choice([1, 1, 2])

    def twiddle(layer, address):
        registers.append(right(layer, address))
        return registers.pop(0)

    job.faulty.twiddle = twiddle
    return job.run(), "table", {"stale": len(registers)}


@fault(("pwm", "polymul"))
def bad_gammas(job):
    gammas, job.part = job.faulty.gammas, "pwm"
    factor = job.rng.choice([-1, 2**16, job.rng.randrange(2, job.q)])
    job.faulty.gammas = job.rng.choice(
        [
            [gamma * factor % job.q for gamma in gammas],
            [gammas[k & ~1] for k in range(len(gammas))],
            gammas[1:] + gammas[:1],
            job.rng.sample(gammas, len(gammas)),
        ]
    )
    return job.run(), "table", {"table": "gammas"}


@fault(ALL)
def dropped_carry(job):
    right = job.faulty.add
    job.faulty.add = lambda u, v: right((u + v) % (1 << job.faulty.bits), 0)
    return job.run(), "arithmetic", {"fault": "carry"}


@fault(TRANSFORMS)
def wrapping_subtraction(job):
    modulus = job.rng.choice([job.q, 1 << job.faulty.bits])
    job.faulty.subtract = lambda u, v: (u - v) % (1 << job.faulty.bits) % modulus
    return job.run(), "arithmetic", {"fault": "wrap"}


@fault(ALL)
def missing_correction(job):
    shift, words = 2 * job.faulty.bits, 1 << job.faulty.bits
    multiplier = (1 << shift) // job.q
    job.faulty.multiply = lambda x, w: (x * w - (x * w * multiplier >> shift) * job.q) % words
    return job.run(), "arithmetic", {"fault": "correction"}


@fault(TRANSFORMS)
def lazy_overflow(job):
    core, bits = job.faulty, job.faulty.bits + job.rng.choice([1, 2])
    half = job.rng.randrange(2) << bits - 1  # of the word, if it is signed
    core.halves = False
    core.add = lambda u, v: (u + v + half) % (1 << bits) - half
    if half:
        core.subtract = lambda u, v: core.add(u, -v)
    else:
        core.subtract = lambda u, v: (u - v) % job.q
    return [x % job.q for x in job.run()], "arithmetic", {"fault": "overflow"}


def injected(count, seed, rings=tuple(RINGS)):
    """(name, job, dump, kind, details), the kinds in turn. One in 8 has a stray value too."""
    rng, names = random.Random(seed), list(FAULTS)
    for number in range(count):
        name = names[number % len(names)]
        function, ops = FAULTS[name]
        while True:  # until the fault changes some residue
            job = Job(rng.choice(rings), rng.choice([*ops, *ops[:2]]), rng)
            dump, kind, details = function(job)
            if [x % job.q for x in dump] != job.run(right=True):
                break
        if rng.random() < 1 / 8 and name != "swapped words":
            dump[rng.randrange(len(dump))] = rng.randrange(job.q)
        yield name, job, dump, kind, details
