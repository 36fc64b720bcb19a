/* The ten PQ-ALU instructions of nannipieri2021, Table 5, for RV64. They need no change to the
 * compiler. All are R-type in custom-0: funct3 is 0 for Kyber (_k) and 1 for Dilithium (_d).
 *
 * An operand is the low W bits of its register, signed: W is 16 for Kyber and 32 for Dilithium.
 * Sums wrap at W bits, and a single result is sign-extended.
 *
 *   fqmul(a, b)      a b / 2^W mod q, in (-q, q) if |a b| < q 2^(W - 1)
 *   reduce(a)        a mod q: in [0, q] for Kyber, in [-6283009, 6283008] for Dilithium
 *   set_twiddle(i)   w = entry i of the standard's zetas, times 2^W
 *   ntt(u, v)        u + t and u - t, with t = fqmul(w, v)
 *   intt(u, v)       u + v, reduced for Kyber, and fqmul(w, v - u)
 *
 * A butterfly's first result is in the low W bits and its second in the W bits above them.
 */
#ifndef PQNTT_PQALU_H
#define PQNTT_PQALU_H

#include <stdint.h>

/* Butterflies depend on the twiddle, so they are volatile: they stay behind their set_twiddle. */
#define PQALU_DEFINE(s, funct3)                                                                  \
  static inline int64_t fqmul_##s(int64_t a, int64_t b) {                                        \
    int64_t r;                                                                                   \
    __asm__(".insn r 0x0b, " #funct3 ", 0, %0, %1, %2" : "=r"(r) : "r"(a), "r"(b));              \
    return r;                                                                                    \
  }                                                                                              \
  static inline int64_t reduce_##s(int64_t a) {                                                  \
    int64_t r;                                                                                   \
    __asm__(".insn r 0x0b, " #funct3 ", 1, %0, %1, x0" : "=r"(r) : "r"(a));                      \
    return r;                                                                                    \
  }                                                                                              \
  static inline void set_twiddle_##s(uint64_t i) {                                               \
    __asm__ volatile(".insn r 0x0b, " #funct3 ", 2, x0, %0, x0" : : "r"(i));                     \
  }                                                                                              \
  static inline uint64_t ntt_##s(int64_t u, int64_t v) {                                         \
    uint64_t r;                                                                                  \
    __asm__ volatile(".insn r 0x0b, " #funct3 ", 3, %0, %1, %2" : "=r"(r) : "r"(u), "r"(v));     \
    return r;                                                                                    \
  }                                                                                              \
  static inline uint64_t intt_##s(int64_t u, int64_t v) {                                        \
    uint64_t r;                                                                                  \
    __asm__ volatile(".insn r 0x0b, " #funct3 ", 4, %0, %1, %2" : "=r"(r) : "r"(u), "r"(v));     \
    return r;                                                                                    \
  }

PQALU_DEFINE(k, 0)
PQALU_DEFINE(d, 1)
#undef PQALU_DEFINE

#endif
