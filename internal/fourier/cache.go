package fourier

import "sync"

const (
	maxCachedEntries = 512
	maxCachedBytes   = 128 << 20
)

// A cache keeps what was used last, within both limits. Two goroutines that miss at once both build.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
	bytes   int
	clock   int
}

type entry[V any] struct {
	value       V
	bytes, used int
}

func (c *cache[K, V]) get(key K, build func() (value V, bytes int)) V {
	c.mu.Lock()
	c.clock++
	if e := c.entries[key]; e != nil {
		e.used = c.clock
		c.mu.Unlock()
		return e.value
	}
	c.mu.Unlock()
	value, bytes := build()
	if bytes <= maxCachedBytes {
		c.put(key, &entry[V]{value: value, bytes: bytes})
	}
	return value
}

func (c *cache[K, V]) put(key K, e *entry[V]) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[K]*entry[V]{}
	} else if c.entries[key] != nil {
		return
	}
	for len(c.entries) >= maxCachedEntries || c.bytes+e.bytes > maxCachedBytes {
		c.evict()
	}
	e.used = c.clock
	c.entries[key], c.bytes = e, c.bytes+e.bytes
}

func (c *cache[K, V]) evict() {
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
