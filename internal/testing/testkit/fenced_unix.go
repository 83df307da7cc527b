//go:build unix

package testkit

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/numjit/numjit/internal/base/arith"
)

// Fenced returns whole pages, at least size bytes, between two that fault when touched.
func Fenced(t testing.TB, size int) []byte {
	t.Helper()
	page := os.Getpagesize()
	size = arith.RoundUp(size, page)
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	inside := memory[page : page+size]
	if err := unix.Mprotect(inside, unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return inside
}
