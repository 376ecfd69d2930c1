// Package parallel splits work across cores, and turns a panic in it into an error.
package parallel

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"

	"proflens/engine/internal/support/memory"
	"proflens/engine/internal/support/pages"
)

// ErrPanic is wrapped by an error that was a panic: a bug, or a read of mapped
// memory whose file has gone from under it.
var ErrPanic = errors.New("internal error")

// maxParts bounds the memory of per-part tables on machines with many cores.
const maxParts = 8

// Parts returns how many ways to split n items, each part worth at least grain of them.
func Parts(n, grain int) int {
	return max(1, min(runtime.GOMAXPROCS(0), maxParts, n/grain))
}

// Do runs work(0) to work(n-1) at once, and returns the first of their errors.
func Do(n int, work func(i int) error) error {
	errs := make([]error, n)
	var wg sync.WaitGroup
	for i := 1; i < n; i++ {
		wg.Go(func() { errs[i] = Guard(func() error { return work(i) }) })
	}
	if n > 0 {
		errs[0] = Guard(func() error { return work(0) })
	}
	wg.Wait()
	return cmp.Or(errs...)
}

// Range runs work on consecutive parts of 0 to n.
func Range(n, grain int, work func(from, to int)) error {
	parts := Parts(n, grain)
	return Do(parts, func(i int) error {
		work(i*n/parts, (i+1)*n/parts)
		return nil
	})
}

// Map returns the results of result(0) to result(n-1), which are worked out as by Range.
func Map[T any](n, grain int, result func(i int) T) ([]T, error) {
	results := memory.Make[T](n)
	return results, Range(n, grain, func(from, to int) {
		pages.Prefault(results[from:to])
		for i := from; i < to; i++ {
			results[i] = result(i)
		}
	})
}

// Must takes the result of parallel work that returns no error. An error can then only
// have been a panic, which it raises again where the caller can recover it.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Guard runs work, and returns a panic in it as an error. The refusal of memory.Make is no ErrPanic.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case memory.Error:
			err = cause
		default:
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return work()
}
