// Works for a moment, then prints its own stack and mappings as a heap profile.
#include <execinfo.h>
#include <stdio.h>
#include <time.h>

#include "mix.h"

volatile unsigned long sink = 1000000;

__attribute__((noinline)) void Record() {
  void* stack[3];
  backtrace(stack, 3);
  printf("heap profile: 1: 8 [1: 8] @ heapprofile\n1: 8 [1: 8] @ %p %p %p\n", stack[0], stack[1], stack[2]);
  puts("\nMAPPED_LIBRARIES:");
  FILE* maps = fopen("/proc/self/maps", "r");
  for (int c; (c = getc(maps)) != EOF;) fputc(c, stdout);
}

// The call comes last, so the address that it returns to is outside Finish.
__attribute__((always_inline)) inline void Finish() {
  Record();
}

__attribute__((noinline)) void Serve(bool work) {
  acme::Mixer mixer{sink};
  while (work && clock() < CLOCKS_PER_SEC / 5) {
    for (unsigned long i = 0; i < 1000000; i++) mixer.Add(i);
    mixer.Add(acme::Checksum(sink));
  }
  Finish();
  sink = mixer.state;
}

int main(int argc, char**) {
  Serve(argc > 1);
  return 0;
}
