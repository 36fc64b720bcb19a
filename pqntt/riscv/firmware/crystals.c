/* NTT, INTT and point-wise product of ML-KEM (-DKYBER) and ML-DSA (-DDILITHIUM) for RV64, in
 * constant time, with the signed, lazily reduced arithmetic that the PQ-ALU is made for.
 *
 * -DLEVEL is the level of nannipieri2021's Tables 8 and 9: 0 is plain software, 1 uses fqmul and
 * reduce, and 2 the butterflies too. All three give the same values after every step.
 *
 * Values are in [0, q), going in and coming out. The functions are those of generic.c, less the
 * arguments that are constants here. Twiddles are signed, and as wide as a coefficient.
 */
#include "pqalu.h"
#include "rantt.h"

#define N 256

#if defined(KYBER)
typedef int16_t coefficient;
enum { Q = 3329, QINV = 62209, W = 16, DEGREE = 2 };
#define PQ(instruction) instruction##_k
#elif defined(DILITHIUM)
typedef int32_t coefficient;
enum { Q = 8380417, QINV = 58728449, W = 32, DEGREE = 1 };
#define PQ(instruction) instruction##_d
#else
#error "compile with -DKYBER or -DDILITHIUM"
#endif

#define R ((1LL << W) % Q)
#define SQUARE (R * R % Q)
#define SCALE (R * (Q - (Q - 1) / (N / DEGREE)) % Q) /* R degree / n */
#define TWIDDLES ((const coefficient *)RANTT_TWIDDLES)

#if LEVEL >= 1
#define fqmul PQ(fqmul)
#define reduce PQ(reduce)
#else
/* Algorithms 1 and 3 of the paper, with the truncation that it leaves out. */
static inline int64_t fqmul(int64_t a, int64_t b) {
  int64_t product = a * b;
  return (product - (int64_t)(coefficient)((uint64_t)product * QINV) * Q) >> W;
}

/* Algorithms 2 and 4. */
static inline int64_t reduce(int64_t a) {
  return a - Q * (W == 16 ? a * 20159 >> 26 : (a + (1 << 22)) >> 23);
}
#endif

/* [-q, q) -> [0, q) */
static inline coefficient caddq(int64_t a) { return a + (Q & a >> 63); }

/* Any coefficient -> [0, q). Kyber's reduce can give q itself. */
static inline coefficient canonical(int64_t a) { return caddq(reduce(a) - (W == 16 ? Q : 0)); }

/* Each layer adds less than q to a magnitude: 8 q fits Kyber's 16 bits. */
void ntt(coefficient *a) {
  uint64_t k = 1;
  for (uint64_t distance = N / 2; distance >= DEGREE; distance /= 2) {
    for (coefficient *p = a; p != a + N; p += distance) {
#if LEVEL == 2
      PQ(set_twiddle)(k++);
#else
      int64_t w = TWIDDLES[k++];
#endif
      coefficient *end = p + distance;
      do {
#if LEVEL == 2
        uint64_t pair = PQ(ntt)(p[0], p[distance]);
        p[0] = pair;
        p[distance] = pair >> W;
#else
        int64_t u = p[0], t = fqmul(w, p[distance]);
        p[0] = u + t;
        p[distance] = u - t;
#endif
      } while (++p != end);
    }
  }
  for (coefficient *p = a; p != a + N; p++) *p = canonical(*p);
}

/* Each layer doubles the sums. Kyber's are reduced; Dilithium's reach 256 q, just below 2^31. */
void intt(coefficient *a) {
  uint64_t k = N / DEGREE;
  for (uint64_t distance = DEGREE; distance < N; distance *= 2) {
    for (coefficient *p = a; p != a + N; p += distance) {
#if LEVEL == 2
      PQ(set_twiddle)(--k);
#else
      int64_t w = TWIDDLES[--k];
#endif
      coefficient *end = p + distance;
      do {
        int64_t u = p[0], v = p[distance];
#if LEVEL == 2
        uint64_t pair = PQ(intt)(u, v);
        p[0] = pair;
        p[distance] = pair >> W;
#else
        p[0] = W == 16 ? reduce(u + v) : u + v;
        p[distance] = fqmul(w, v - u);
#endif
      } while (++p != end);
    }
  }
  for (coefficient *p = a; p != a + N; p++) *p = caddq(fqmul(*p, SCALE));
}

/* a = a b modulo x^2 - gamma: FIPS 203 Algorithm 12. */
static inline void base_multiply(coefficient *a, const coefficient *b, int64_t gamma) {
  int64_t c0 = fqmul(fqmul(a[1], b[1]), gamma) + fqmul(a[0], b[0]);
  int64_t c1 = fqmul(a[0], b[1]) + fqmul(a[1], b[0]);
  a[0] = caddq(fqmul(c0, SQUARE));
  a[1] = caddq(fqmul(c1, SQUARE));
}

/* a = a b in the NTT domain. */
void pwm(coefficient *a, const coefficient *b) {
  if (DEGREE == 1) {
    for (int i = 0; i < N; i++) a[i] = caddq(fqmul(fqmul(a[i], b[i]), SQUARE));
    return;
  }
  for (int i = 0; i < N; i += 4) {
    int64_t gamma = TWIDDLES[(N + i) / 4];
    base_multiply(a + i, b + i, gamma);
    base_multiply(a + i + 2, b + i + 2, -gamma);
  }
}

/* a = a + b */
void add(coefficient *a, const coefficient *b) {
  for (int i = 0; i < N; i++) a[i] = caddq((int64_t)a[i] + b[i] - Q);
}
