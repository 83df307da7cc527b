package exec

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
)

// sum loads code that adds *RDI, RSI, R8 and R9, through the last word of its scratch memory.
func sum(t *testing.T, scratch int) *Code {
	var a x86.Assembler
	last := x86.Mem(x86.R15, int32(scratch-8))
	a.Emit(x86.Mov, 8, last, x86.RSI)
	a.Emit(x86.Mov, 8, x86.R14, x86.Mem(x86.RDI, 0))
	a.Emit(x86.Add, 8, last, x86.R14)
	a.Emit(x86.Lea, 8, x86.RAX, x86.Indexed(x86.R8, x86.R9, 1, 0))
	a.Emit(x86.Add, 8, x86.RAX, last)
	a.Emit(x86.Ret, 0)
	code, err := Load(a.Finish(), scratch)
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
	if _, err := Load([]byte{0xC3}, MaxScratch+1); err == nil {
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
