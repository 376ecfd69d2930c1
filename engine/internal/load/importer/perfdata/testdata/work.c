// A program to record: "work MILLISECONDS" spends that much processor time in each of
// a renamed thread, a forked child, a second program and its own main thread.
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEEP __attribute__((noipa))

static volatile unsigned long sink;
static long budget;
static char *self;

static inline __attribute__((always_inline)) unsigned long mix(unsigned long x) {
  return (x ^ x >> 7) * 0x9e3779b97f4a7c15ul % 1000003;
}

KEEP void spin(int n) {
  for (int i = 0; i < n; i++) sink = mix(sink + i);
}

KEEP void descend(int depth) {
  if (depth > 0) descend(depth - 1); else spin(20000);
  sink++;
}

KEEP int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

KEEP void sort(void) {
  int numbers[200];
  for (int i = 0; i < 200; i++) numbers[i] = mix(sink + i);
  qsort(numbers, 200, sizeof(int), compare);
}

// Its frame is larger than the part of the stack that perf copies.
KEEP void wide(void) {
  volatile char room[20000];
  room[0] = 1;
  spin(20000);
  sink += room[0];
}

KEEP void handler(int number) {
  spin(20000);
  sink += number;
}

KEEP void touch(void) {
  char *pages = mmap(0, 1 << 15, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(pages, 1, 1 << 15);
  munmap(pages, 1 << 15);
}

KEEP long used(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec * 1000 + t.tv_nsec / 1000000;
}

KEEP void work(long milliseconds) {
  long end = used() + milliseconds;
  for (int round = 0; used() < end; round++) {
    descend(round % 12);
    sort();
    touch();
    raise(SIGUSR1);
    if (round % 4 == 0) wide();
  }
}

KEEP void *worker(void *unused) {
  pthread_setname_np(pthread_self(), "early");
  work(budget / 2);
  pthread_setname_np(pthread_self(), "late");
  work(budget / 2);
  return unused;
}

// Runs a loop of generated x86-64 code with a frame pointer, which a perf map in the current folder names.
KEEP void generated(const char *name) {
  static const unsigned char loop[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0xff, 0xcf, 0x75, 0xfb, 0x5d, 0xc3};
  void *code = mmap((void *)0x10000000, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy(code, loop, sizeof loop);
  char path[32];
  sprintf(path, "perf-%d.map", getpid());
  FILE *map = fopen(path, "w");
  fprintf(map, "%lx %zx %s\n", (unsigned long)code, sizeof loop, name);
  fclose(map);
  for (long end = used() + budget; used() < end;) ((void (*)(long))code)(1000000);
}

int main(int argc, char **argv) {
  self = argv[0];
  budget = atol(argv[1]);
  signal(SIGUSR1, handler);
  if (argc > 2 && strcmp(argv[2], "generated") == 0) {
    generated(fork() ? "in_parent" : "in_child");
  } else if (argc > 2 && strcmp(argv[2], "alone") == 0) {
    work(budget);
  } else {
    if (fork() == 0) {
      work(budget);
      if (argc > 2) return 0; // "stay": no second program
      execl(self, self, argv[1], "alone", NULL);
      return 1;
    }
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    work(budget);
    pthread_join(thread, NULL);
  }
  wait(NULL);
  return 0;
}
