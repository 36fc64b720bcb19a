/* The addresses that RANTT's tracker watches (karabulut2020, II-D). On every other core they are
 * plain memory. All words are 32 bits wide, and volatile so that the compiler keeps each access.
 *
 * The tracker locks on to an in-place transform whose butterflies
 *   - keep their values in [0, q), and multiply by Montgomery's method with R = 2^16 for a q below
 *     2^15 and R = 2^32 for a larger one;
 *   - read RANTT_QINV before their first store (Cooley-Tukey), or between storing the sum and
 *     storing the product (Gentleman-Sande);
 *   - take no branch that depends on a coefficient.
 */
#ifndef PQNTT_RANTT_H
#define PQNTT_RANTT_H

#include <stdint.h>

#define RANTT_COEFFICIENTS ((volatile uint32_t *)0x50000000) /* 16384 words */
#define RANTT_TWIDDLES ((volatile uint32_t *)0x50010000)     /* 8192 words, each times R */
#define RANTT_Q (*(volatile uint32_t *)0x50018000)
#define RANTT_QINV (*(volatile uint32_t *)0x50018004) /* -1 / q mod R */

#endif
