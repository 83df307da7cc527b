//go:build !amd64

package fourier

func prefetch(uintptr, int) {}
