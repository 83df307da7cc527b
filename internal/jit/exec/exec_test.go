//go:build amd64 || arm64

package exec

import (
	"runtime"
	"testing"
	"unsafe"
)

func sum(t *testing.T, scratch int) *Code {
	code, err := Load("test", sumCode(scratch), scratch)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestCall(t *testing.T) {
	for _, scratch := range []int{8, smallScratch, smallScratch + 8, MaxScratch} {
		x := 1000
		if got := sum(t, scratch).Call(0, unsafe.Pointer(&x), 200, 30, 4); got != 1234 {
			t.Errorf("scratch %d: got %d", scratch, got)
		}
	}
	if _, err := Load("test", []byte{0xC3}, MaxScratch+1); err == nil {
		t.Error("loaded code that needs too much scratch memory")
	}
}

func TestFaultBecomesPanic(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go handles only faults in Go code on Windows")
	}
	defer func() {
		if _, ok := recover().(runtime.Error); !ok {
			t.Error("no runtime error")
		}
	}()
	sum(t, 8).Call(0, nil, 0, 0, 0)
}
