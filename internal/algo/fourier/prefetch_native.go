//go:build amd64 || arm64

package fourier

// prefetch starts to load bytes > 0 into the cache. The address need not be valid.
func prefetch(address uintptr, bytes int)
