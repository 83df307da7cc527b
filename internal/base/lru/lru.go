// Package lru is a bounded cache for plans, tables and kernels.
package lru

import "sync"

const (
	maxEntries = 512
	maxBytes   = 128 << 20
)

// A Cache keeps what was used last, within both limits. Two goroutines that miss at once both build.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
	bytes   int
	clock   int
}

type entry[V any] struct {
	value       V
	bytes, used int
}

// Get returns the value of key, which it builds if need be.
func (c *Cache[K, V]) Get(key K, build func() (value V, bytes int)) V {
	c.mu.Lock()
	c.clock++
	if e := c.entries[key]; e != nil {
		e.used = c.clock
		c.mu.Unlock()
		return e.value
	}
	c.mu.Unlock()
	value, bytes := build()
	if bytes <= maxBytes {
		c.put(key, &entry[V]{value: value, bytes: bytes})
	}
	return value
}

func (c *Cache[K, V]) put(key K, e *entry[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[K]*entry[V]{}
	} else if c.entries[key] != nil {
		return
	}
	for len(c.entries) >= maxEntries || c.bytes+e.bytes > maxBytes {
		c.evict()
	}
	e.used = c.clock
	c.entries[key], c.bytes = e, c.bytes+e.bytes
}

func (c *Cache[K, V]) evict() {
	var oldest K
	used := c.clock + 1
	for key, e := range c.entries {
		if e.used < used {
			oldest, used = key, e.used
		}
	}
	c.bytes -= c.entries[oldest].bytes
	delete(c.entries, oldest)
}
