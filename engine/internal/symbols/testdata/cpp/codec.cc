#include "mix.h"

namespace acme {

__attribute__((noinline)) static unsigned long Scramble(unsigned long rounds) {
  Mixer mixer{1};
  for (unsigned long i = 0; i < rounds; i++) mixer.Add(i);
  return mixer.state;
}

unsigned long Checksum(unsigned long rounds) { return Scramble(rounds) + 1; }

}  // namespace acme
