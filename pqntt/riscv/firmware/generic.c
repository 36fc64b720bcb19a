/* NTT, INTT and point-wise product for any negacyclic ring with an odd q below 2^31, in constant
 * time. Compile with -DR_BITS=16 for a q below 2^15, and -DR_BITS=32 for a larger one.
 *
 * Values are in [0, q), going in and coming out. RANTT_TWIDDLES[2^s + g] serves group g of layer s.
 * `degree` is 1 for a full transform, and 2 for one that stops a layer short, as ML-KEM's does.
 */
#include "rantt.h"

typedef volatile uint32_t *poly;

#if R_BITS == 16
typedef uint32_t wide;
#elif R_BITS == 32
typedef uint64_t wide;
#else
#error "compile with -DR_BITS=16 or -DR_BITS=32"
#endif

/* [-q, q) -> [0, q) */
static inline uint32_t caddq(uint32_t x, uint32_t q) { return x + (q & ((int32_t)x >> 31)); }

/* x y / R for x y < q R, by Algorithm 2 of karabulut2020. */
static inline uint32_t montgomery(uint32_t x, uint32_t y, uint32_t q, uint32_t qinv) {
  wide product = (wide)x * y;
  uint32_t multiple = (uint32_t)product * qinv & (uint32_t)(((uint64_t)1 << R_BITS) - 1);
  return caddq((uint32_t)((product + (wide)multiple * q) >> R_BITS) - q, q);
}

/* Cooley-Tukey butterflies: FIPS 203 Algorithm 9, FIPS 204 Algorithm 41. */
void ntt(poly a, uint32_t n, uint32_t degree) {
  poly twiddle = RANTT_TWIDDLES + 1;
  for (uint32_t distance = n / 2; distance >= degree; distance /= 2) {
    poly upper = a, lower = a + distance;
    do {
      uint32_t w = *twiddle++;
      poly end = lower;
      do {
        uint32_t v = *lower, qinv = RANTT_QINV, q = RANTT_Q;
        uint32_t t = montgomery(v, w, q, qinv), u = *upper;
        *upper++ = caddq(u + t - q, q);
        *lower++ = caddq(u - t, q);
      } while (upper != end);
      upper = lower;
      lower += distance;
    } while (upper != a + n);
  }
}

/* Gentleman-Sande butterflies: FIPS 203 Algorithm 10, FIPS 204 Algorithm 42.
 * `scale` is R degree / n mod q. */
void intt(poly a, uint32_t n, uint32_t degree, uint32_t scale) {
  poly twiddle = RANTT_TWIDDLES + (n >> (degree - 1));
  for (uint32_t distance = degree; distance < n; distance *= 2) {
    poly upper = a, lower = a + distance;
    do {
      uint32_t w = *--twiddle;
      poly end = lower;
      do {
        uint32_t v = *lower, u = *upper, q = RANTT_Q;
        *upper++ = caddq(u + v - q, q);
        *lower++ = montgomery(v - u + q, w, q, RANTT_QINV);
      } while (upper != end);
      upper = lower;
      lower += distance;
    } while (upper != a + n);
  }
  uint32_t q = RANTT_Q, qinv = RANTT_QINV;
  for (poly p = a; p != a + n; p++) *p = montgomery(*p, scale, q, qinv);
}

/* a = a b in the NTT domain. `square` is R^2 mod q, which cancels the products' 1 / R. */
void pwm(poly a, poly b, uint32_t n, uint32_t degree, uint32_t square) {
  uint32_t q = RANTT_Q, qinv = RANTT_QINV;
  if (degree == 1) {
    for (poly end = a + n; a != end; a++, b++)
      *a = montgomery(montgomery(*a, square, q, qinv), *b, q, qinv);
    return;
  }
  /* FIPS 203 Algorithm 12. A twiddle of the last layer serves one pair, its negative the next. */
  for (uint32_t i = 0; i < n; i += 2) {
    uint32_t gamma = RANTT_TWIDDLES[(n + i) / 4];
    if (i & 2) gamma = q - gamma;
    uint32_t a0 = montgomery(a[i], square, q, qinv), a1 = montgomery(a[i + 1], square, q, qinv);
    uint32_t b0 = b[i], b1 = b[i + 1];
    uint32_t wrapped = montgomery(montgomery(a1, b1, q, qinv), gamma, q, qinv);
    a[i] = caddq(montgomery(a0, b0, q, qinv) + wrapped - q, q);
    a[i + 1] = caddq(montgomery(a0, b1, q, qinv) + montgomery(a1, b0, q, qinv) - q, q);
  }
}

/* a = a + b */
void add(poly a, poly b, uint32_t n) {
  uint32_t q = RANTT_Q;
  for (poly end = a + n; a != end; a++, b++) *a = caddq(*a + *b - q, q);
}
