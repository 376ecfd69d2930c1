// Does a known amount of work, and prints its own counters.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void *volatile kept;
volatile double sink;

static long cpu_nanos(void) {
  struct timespec t;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

__attribute__((noinline)) void spin(long nanos) {
  for (long end = cpu_nanos() + nanos; cpu_nanos() < end;)
    for (int i = 0; i < 200000; i++) sink += i;
}

__attribute__((noinline)) long fill(long count, long size) {
  for (long i = 0; i < count; i++) kept = malloc(size);
  return count * size;
}

int main(int argc, char **argv) {
  long bytes = fill(10000, 2048) + fill(16, 1 << 20);
  spin(argc > 1 ? atol(argv[1]) * 1000000 : 0);
  printf("bytes %ld\ncpu %ld\n", bytes, cpu_nanos());
  return 0;
}
