// Package memo keeps the last few results of a pure function.
package memo

import (
	"context"
	"slices"
	"sync"
)

// A Cache is safe for concurrent use. Its zero value keeps one result.
type Cache[K comparable, V any] struct {
	// Size is how many results to keep.
	Size int

	mu      sync.Mutex
	entries []*entry[K, V] // most recently used last
}

type entry[K comparable, V any] struct {
	key K
	// turn holds a token while a caller reads or computes the value. Unlike a
	// mutex, it can be waited for together with a context.
	turn  chan struct{}
	value V
	ready bool
}

// Get returns the result for key. Callers that want the same one wait for each
// other, so it is computed once; a caller stops waiting when its context ends.
// An error is not kept, so the next in line computes anew.
func (c *Cache[K, V]) Get(ctx context.Context, key K, compute func() (V, error)) (V, error) {
	e := c.touch(key)
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		var none V
		return none, ctx.Err()
	}
	if !e.ready {
		value, err := compute()
		if err != nil {
			return value, err
		}
		e.value, e.ready = value, true
	}
	return e.value, nil
}

// Quick is Get for a result that cannot fail, and is too quickly made to be worth cancelling.
func (c *Cache[K, V]) Quick(key K, compute func() V) V {
	value, _ := c.Get(context.Background(), key, func() (V, error) { return compute(), nil })
	return value
}

func (c *Cache[K, V]) touch(key K) *entry[K, V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry[K, V]{key: key, turn: make(chan struct{}, 1)}
	if i := slices.IndexFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if len(c.entries) >= max(1, c.Size) {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
	return e
}
