//go:build unix && !arm64

package exec

// flush has nothing to do on x86, whose caches are coherent.
func flush([]byte) {}
