#pragma once

namespace acme {

template <typename T>
__attribute__((always_inline)) inline T Rotate(T x) {
  return (x << 13) | (x >> 51);
}

struct Mixer {
  unsigned long state;

  __attribute__((always_inline)) void Add(unsigned long x) {
    state = Rotate(state * 31 + x);
  }
};

unsigned long Checksum(unsigned long rounds);

}  // namespace acme
