// Package stress holds only tests. They run native code from 16 goroutines at once, while
// the collector, the CPU profiler and the eviction of kernels never rest, and compare
// each answer with one computed in peace. They are meant for the race detector:
//
//	GOAMD64=v3 go test -race ./internal/testing/stress -rounds 50
//
// With -short, each goroutine does one round.
package stress
