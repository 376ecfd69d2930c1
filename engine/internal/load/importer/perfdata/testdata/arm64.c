// Samples itself as perf would, for an emulator that perf cannot look into. Each sample
// is 64-bit words: 33 registers, the stack as libgcc unwinds it, and a copy of the stack.
#define _GNU_SOURCE
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

extern char *__libc_stack_end;
static volatile unsigned long sink, samples;

static void put(const void *words, unsigned long count) {
  if (write(1, &count, 8) < 0 || write(1, words, 8 * count) < 0) _exit(1);
}

static void sample(int number, siginfo_t *info, void *context) {
  mcontext_t *m = &((ucontext_t *)context)->uc_mcontext;
  void *frames[64];
  int depth = backtrace(frames, 64), first = 0;
  while (first < depth && frames[first] != (void *)m->pc) first++;
  put(m->regs, 33); // sp and pc follow the 31 others
  put(frames + first, depth - first);
  put((void *)m->sp, (__libc_stack_end - (char *)m->sp) / 8);
  samples++;
}

KEEP void leaf(int n) {
  for (int i = 0; i < n; i++) sink += i;
}

KEEP void descend(int depth) {
  volatile char room[depth + 1];
  room[0] = depth;
  if (depth > 0) descend(depth - 1); else leaf(300);
  sink += room[0];
}

KEEP int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  void *warm[1];
  backtrace(warm, 1);
  sigaction(SIGALRM, &(struct sigaction){.sa_sigaction = sample, .sa_flags = SA_SIGINFO}, NULL);
  while (samples < 300) {
    unsigned long before = samples;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300}}, NULL);
    while (samples == before) {
      int numbers[20];
      for (int i = 0; i < 20; i++) numbers[i] = (sink + i) * 7919 % 101;
      qsort(numbers, 20, sizeof(int), compare);
      descend(sink % 5);
    }
  }
  return 0;
}
