// Pipeline takes uploads through workers, and a few are slow for one planted reason. One goroutine begins each
// task and another ends it. It writes an execution trace, and prints its own count, median and p99 in nanoseconds.
//
//	pipeline worker|replica|connection|none OUT
package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime/trace"
	"slices"
	"sync"
	"time"
)

const uploads = 800

var cause string

// A pool hands out its connections under a condition.
type pool struct {
	lock  sync.Mutex
	freed sync.Cond
	free  int
}

func (p *pool) acquire() {
	p.lock.Lock()
	defer p.lock.Unlock()
	for p.free == 0 {
		p.freed.Wait()
	}
	p.free--
}

func (p *pool) release() {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.free++
	p.freed.Signal()
}

var connections = &pool{free: 1}

func record() {
	connections.acquire()
	connections.release()
}

func rewriteTables() { time.Sleep(40 * time.Millisecond) }

func vacuum() {
	connections.acquire()
	defer connections.release()
	rewriteTables()
}

// A job is done by the one scanner, and a nil answer asks it to update itself.
var scans = make(chan chan struct{}, uploads)

func updateSignatures() { time.Sleep(40 * time.Millisecond) }

func scanner() {
	for answer := range scans {
		if answer == nil {
			updateSignatures()
		} else {
			close(answer)
		}
	}
}

func scan() {
	answer := make(chan struct{})
	scans <- answer
	<-answer
}

func backOff() { time.Sleep(30 * time.Millisecond) }

// store takes a time that varies a little in every upload, and is never the cause.
func store(fails bool) {
	if fails {
		backOff()
	}
	time.Sleep(2*time.Millisecond + rand.N(2*time.Millisecond))
}

func replicate(ctx context.Context, unlucky bool) {
	done, failing := make(chan struct{}), rand.N(3)
	for replica := range 3 {
		go func() {
			trace.WithRegion(ctx, "replica", func() { store(unlucky && replica == failing) })
			done <- struct{}{}
		}()
	}
	for range 3 {
		<-done
	}
}

func every(d time.Duration, job func()) {
	for range time.Tick(d) {
		job()
	}
}

func main() {
	cause = os.Args[1]
	connections.freed.L = &connections.lock
	out, err := os.Create(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	go scanner()
	_ = trace.Start(out)
	if os.Getenv("PAD") != "" { // so that the trace is large enough to be cached
		for i := range 9000 {
			trace.Logf(context.Background(), "padding", "%1000d", i)
		}
	}
	switch cause {
	case "worker":
		go every(400*time.Millisecond, func() { scans <- nil })
	case "connection":
		go every(400*time.Millisecond, vacuum)
	}
	took := make([]time.Duration, uploads)
	var all sync.WaitGroup
	for id := range uploads {
		start := time.Now()
		ctx, task := trace.NewTask(context.Background(), "upload")
		all.Go(func() {
			scan()
			replicate(ctx, cause == "replica" && rand.N(25) == 0)
			record()
			task.End()
			took[id] = time.Since(start)
		})
		time.Sleep(2 * time.Millisecond)
	}
	all.Wait()
	trace.Stop()
	slices.Sort(took)
	fmt.Println(uploads, took[uploads/2].Nanoseconds(), took[uploads*99/100].Nanoseconds())
}
