#include <stdio.h>

#ifndef FACTOR
#define FACTOR 7
#endif

long walk(long depth) __asm__("_ZN4acme4walkEl"); // as C++ would name acme::walk
volatile long sink;

static inline __attribute__((always_inline)) long scale(long x) {
  return x * FACTOR / sink;
}

__attribute__((noipa)) long walk(long depth) {
  for (long i = 0; i < depth; i++) sink = scale(i);
  if (depth > 0) sink = walk(depth - 1);
  puts("done");
  return sink;
}

int main(int argc, char **argv) { return walk(argc) + scale(argc); }
