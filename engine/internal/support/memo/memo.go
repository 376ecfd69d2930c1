// Package memo keeps the last few results of a pure function.
package memo

import (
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
	key   K
	mu    sync.Mutex
	value V
	ready bool
}

// Get returns the result for key. Callers that want the same one wait for each
// other, so it is computed once. An error is not kept.
func (c *Cache[K, V]) Get(key K, compute func() (V, error)) (V, error) {
	e := c.touch(key)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.ready {
		value, err := compute()
		if err != nil {
			return value, err
		}
		e.value, e.ready = value, true
	}
	return e.value, nil
}

func (c *Cache[K, V]) touch(key K) *entry[K, V] {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry[K, V]{key: key}
	if i := slices.IndexFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if len(c.entries) >= max(1, c.Size) {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
	return e
}
