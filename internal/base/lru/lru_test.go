package lru

import "testing"

func TestCacheIsBounded(t *testing.T) {
	var c Cache[int, int]
	builds := 0
	get := func(key, bytes int) { c.Get(key, func() (int, int) { builds++; return key, bytes }) }
	for key := range 2 * maxEntries {
		get(key, 1)
		get(0, 1)
	}
	if builds != 2*maxEntries || len(c.entries) != maxEntries {
		t.Errorf("%d builds left %d entries", builds, len(c.entries))
	}
	get(-1, maxBytes)
	get(-2, maxBytes+1)
	if len(c.entries) != 1 || c.bytes != maxBytes {
		t.Errorf("%d entries hold %d bytes", len(c.entries), c.bytes)
	}
}
