// Waits in each of the ways that have a status, and prints how many nanoseconds each function took.
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

// The empty statement keeps the compiler from turning the call into a jump.
#define WAITS(name, call) __attribute__((noinline)) void name(void) { call; __asm__ volatile(""); }
#define TIMED(name) do { long from = now(); name(); printf(#name " %ld\n", now() - from); } while (0)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, queue = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t more = PTHREAD_COND_INITIALIZER;
static int closed, sockets[2], pipes[2];
static char byte;
static volatile long sink;

static long now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1000000000L + t.tv_nsec;
}

WAITS(compute, for (long i = 0; i < 20000000; i++) sink += i)
WAITS(nap, usleep(400000))
WAITS(dawdle, usleep(300000))
WAITS(acquire, pthread_mutex_lock(&lock))
WAITS(release, pthread_mutex_unlock(&lock))
WAITS(receive, recv(sockets[0], &byte, 1, 0))
WAITS(drain, sink += read(pipes[0], &byte, 1))
WAITS(take, while (!closed) pthread_cond_wait(&more, &queue))

static void *worker(void *unused) {
	pthread_mutex_lock(&queue);
	take();
	pthread_mutex_unlock(&queue);
	return unused;
}

static void *client(void *unused) {
	TIMED(acquire);
	TIMED(receive);
	TIMED(drain);
	return unused;
}

static void *server(void *unused) {
	pthread_t other;
	pthread_mutex_lock(&lock);
	pthread_create(&other, NULL, client, NULL);
	compute();
	TIMED(nap);
	release();
	dawdle();
	send(sockets[1], &byte, 1, 0);
	dawdle();
	sink += write(pipes[1], &byte, 1);
	pthread_detach(other);
	dawdle();
	return unused;
}

int main(void) {
	pthread_t threads[4];
	if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) || pipe(pipes)) return 1;
	for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, i ? worker : server, NULL);
	pthread_join(threads[0], NULL);
	pthread_mutex_lock(&queue);
	closed = 1;
	pthread_cond_broadcast(&more);
	pthread_mutex_unlock(&queue);
	for (int i = 1; i < 4; i++) pthread_join(threads[i], NULL);
}
