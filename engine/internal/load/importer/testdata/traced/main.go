// Command traced writes an execution trace of a small server, and prints its own counters:
//
//	traced FILE ROUNDS REQUESTS
package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"sync"
	"time"
)

var sink int

//go:noinline
func spin(n int) {
	for i := range n {
		sink += i * i
	}
}

func echo(l net.Listener) {
	c, _ := l.Accept()
	_, _ = io.Copy(c, struct{ io.Reader }{c})
}

func client(address string, rounds int, wg *sync.WaitGroup) {
	defer wg.Done()
	c, _ := net.Dial("tcp", address)
	for range rounds/100 + 10 {
		_, _ = c.Write([]byte{1})
		_, _ = c.Read([]byte{1})
	}
}

func worker(jobs chan int, done chan struct{}) {
	for n := range jobs {
		spin(n)
		done <- struct{}{}
	}
}

func handle(wg *sync.WaitGroup, turn chan struct{}) {
	defer wg.Done()
	<-turn
}

// contend starves the others, so that Unlock hands them the mutex and yields.
func contend(wg *sync.WaitGroup, lock *sync.Mutex) {
	defer wg.Done()
	for range 10 {
		lock.Lock()
		time.Sleep(2 * time.Millisecond)
		lock.Unlock()
	}
}

func checkout(wg *sync.WaitGroup) {
	defer wg.Done()
	ctx, task := trace.NewTask(context.Background(), "checkout")
	trace.WithRegion(ctx, "price", func() {
		spin(200_000_000)
		trace.WithRegion(ctx, "rest", func() { time.Sleep(50 * time.Millisecond) })
	})
	trace.Log(ctx, "order", "1")
	task.End()
	time.Sleep(time.Millisecond)
}

func main() {
	rounds, _ := strconv.Atoi(os.Args[2])
	requests, _ := strconv.Atoi(os.Args[3])
	out, _ := os.Create(os.Args[1])
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	go echo(l)
	_ = pprof.StartCPUProfile(io.Discard)
	_ = trace.Start(out)
	began := time.Now()

	var wg sync.WaitGroup
	var lock sync.Mutex
	wg.Add(5)
	for range 3 {
		go contend(&wg, &lock)
	}
	go client(l.Addr().String(), rounds, &wg)
	go checkout(&wg)
	jobs, done := make(chan int), make(chan struct{})
	for range 4 {
		go worker(jobs, done)
	}
	for range rounds {
		jobs <- 100
		<-done
	}
	turn := make(chan struct{})
	for range requests {
		wg.Add(1)
		go handle(&wg, turn)
		turn <- struct{}{}
	}
	wg.Wait()
	// This starts a new generation, so that a short trace has several.
	recorder := trace.NewFlightRecorder(trace.FlightRecorderConfig{})
	_ = recorder.Start()
	recorder.Stop()
	fmt.Println("length", time.Since(began).Nanoseconds())
	trace.Stop()
}
