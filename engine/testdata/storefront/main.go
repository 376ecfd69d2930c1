// Storefront is an HTTP server whose requests are slow for one planted reason. It calls itself
// on loopback, writes an execution trace, and prints its own count, median and p99 in nanoseconds.
//
//	storefront gc|pause|cpu|rwlock|compute|upstream|none OUT
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/trace"
	"slices"
	"sync"
	"time"
)

const requests = 800

type product struct {
	Name    string
	Related []*product `json:"-"`
}

var (
	cause    string
	catalog  []*product
	prices   sync.RWMutex
	upstream *httptest.Server

	tookLock sync.Mutex
	took     []time.Duration
)

//go:noinline
func hashFor(d time.Duration) {
	block := make([]byte, 4096)
	for start := time.Now(); time.Since(start) < d; {
		sha256.Sum256(block)
	}
}

func lookUpPrice() {
	prices.RLock()
	defer prices.RUnlock()
	_, _ = json.Marshal(catalog[:20])
}

func fetchPrices() { time.Sleep(40 * time.Millisecond) }

func reloadPrices() {
	prices.Lock()
	defer prices.Unlock()
	fetchPrices()
}

func askWarehouse(slow bool) {
	reply, err := upstream.Client().Get(fmt.Sprint(upstream.URL, "/", slow))
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, reply.Body)
	_ = reply.Body.Close()
}

func warehouse(_ http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/true" {
		time.Sleep(35 * time.Millisecond)
	}
}

// queryDatabase takes the longest in every request, and is never the cause.
func queryDatabase() { time.Sleep(3 * time.Millisecond) }

var page []byte

func render() []byte { return slices.Repeat([]byte("row "), 16<<10) }

func show(w http.ResponseWriter, r *http.Request) {
	unlucky, start := rand.N(25) == 0, time.Now()
	ctx, task := trace.NewTask(r.Context(), "show")
	trace.Log(ctx, "path", r.URL.Path)
	trace.WithRegion(ctx, "price", lookUpPrice)
	askWarehouse(unlucky && cause == "upstream")
	queryDatabase()
	if unlucky && cause == "compute" {
		hashFor(40 * time.Millisecond)
	}
	body := render()
	task.End()
	length := time.Since(start)
	_, _ = w.Write(body[:4])
	tookLock.Lock()
	took = append(took, length)
	tookLock.Unlock()
}

func makeThumbnails() {
	var all sync.WaitGroup
	for range 3 * runtime.GOMAXPROCS(0) {
		all.Go(func() { hashFor(80 * time.Millisecond) })
	}
	all.Wait()
}

func every(d time.Duration, job func()) {
	for range time.Tick(d) {
		job()
	}
}

func stock(products int) {
	for i := range products {
		p := &product{Name: fmt.Sprint("product ", i)}
		if i > 0 {
			p.Related = []*product{catalog[rand.N(i)], catalog[rand.N(i)]}
		}
		catalog = append(catalog, p)
	}
}

func main() {
	cause = os.Args[1]
	runtime.GOMAXPROCS(2)
	switch cause {
	case "gc": // run with a low GOGC, so that requests must help to mark
		stock(600_000)
	case "pause": // run with GODEBUG=gcstoptheworld=1
		stock(300_000)
	default:
		stock(100)
		page = make([]byte, 256<<20) // never touched; it keeps collections away
	}
	runtime.GC()
	upstream = httptest.NewServer(http.HandlerFunc(warehouse))
	server := httptest.NewServer(http.HandlerFunc(show))
	out, err := os.Create(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	_ = trace.Start(out)
	switch cause {
	case "rwlock":
		go every(400*time.Millisecond, reloadPrices)
	case "cpu":
		go every(400*time.Millisecond, makeThumbnails)
	}
	var clients sync.WaitGroup
	for client := range 4 {
		clients.Go(func() {
			for i := range requests / 4 {
				if reply, err := server.Client().Get(fmt.Sprint(server.URL, "/", client, "/", i)); err == nil {
					_, _ = io.Copy(io.Discard, reply.Body)
					_ = reply.Body.Close()
				}
				time.Sleep(rand.N(8 * time.Millisecond))
			}
		})
	}
	clients.Wait()
	trace.Stop()
	slices.Sort(took)
	fmt.Println(len(took), took[len(took)/2].Nanoseconds(), took[len(took)*99/100].Nanoseconds())
}
