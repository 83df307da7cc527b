//go:build !amd64 && !arm64

package fourier

func prefetch(uintptr, int) {}
