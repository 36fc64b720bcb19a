/* The accelerator's driver. A loop's step and branch cost PicoRV32 as much as moving a coefficient
 * does, so the transfers are unrolled. */
#include "cru.h"

#define EIGHT(step) step(0), step(1), step(2), step(3), step(4), step(5), step(6), step(7)
#define PUT(i) CRU_DATA = from[i]
#define GET(i) to[i] = CRU_DATA

static inline __attribute__((always_inline)) void put(const uint32_t *from, uint32_t count) {
  for (const uint32_t *end = from + (count & ~7u); from != end; from += 8) EIGHT(PUT);
  for (uint32_t i = 0; i < (count & 7); i++) PUT(i);
}

void cru_write(uint32_t control, const uint32_t *from, uint32_t count) {
  CRU_CONTROL = control | CRU_WR_TRIG;
  put(from, count);
}

void cru_preload(uint32_t control, const uint32_t *from, uint32_t count) {
  CRU_CONTROL = control | CRU_WR_TRIG | CRU_RAM2;
  put(from, count);
}

void cru_execute(uint32_t control) {
  CRU_CONTROL = control | CRU_VALID;
  while (CRU_STATUS & CRU_BUSY) {
  }
}

void cru_read(uint32_t control, uint32_t *to, uint32_t count) {
  CRU_CONTROL = control | CRU_RD_TRIG;
  for (uint32_t *end = to + (count & ~7u); to != end; to += 8) EIGHT(GET);
  for (uint32_t i = 0; i < (count & 7); i++) GET(i);
}
