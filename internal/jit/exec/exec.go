// Package exec holds generated machine code, in pages that are never both writable and
// executable, and enters it.
//
// The code gets its arguments in RDI, RSI, R8 and R9, and uninitialised scratch memory
// at R15, aligned to 64 bytes. It returns its result in RAX, after VZEROUPPER. It may use
// every register but RSP and RBP. It must not push, call, or store a Go pointer outside
// the scratch memory, and should return within about 100 µs.
package exec

import (
	"fmt"
	"runtime"
	"unsafe"
)

// The scratch memory is the frame of one of two trampolines. Most code needs only the
// small one, which fits a new goroutine's stack.
const (
	smallScratch = 1920
	// MaxScratch is the most scratch memory that code can have.
	MaxScratch = 65408
)

// Code is executable memory. It is unmapped when it is collected.
type Code struct {
	address uintptr
	large   bool
}

// Load makes a copy of code executable. It will run with scratch bytes of scratch memory.
func Load(code []byte, scratch int) (*Code, error) {
	if scratch > MaxScratch {
		return nil, fmt.Errorf("code needs %d bytes of scratch memory, and the limit is %d", scratch, MaxScratch)
	}
	pages, err := mapCode(code)
	if err != nil {
		return nil, fmt.Errorf("mapping executable memory: %w", err)
	}
	c := &Code{address: uintptr(unsafe.Pointer(&pages[0])), large: scratch > smallScratch}
	runtime.AddCleanup(c, unmap, pages)
	return c, nil
}

// Address is where the code starts. Code that jumps there must keep c alive.
func (c *Code) Address() uintptr { return c.address }

// Call runs the code from the given offset.
func (c *Code) Call(offset int, rdi unsafe.Pointer, rsi, r8, r9 int) (rax uint64) {
	if c.large {
		rax = enterLarge(c.address+uintptr(offset), rdi, rsi, r8, r9)
	} else {
		rax = enter(c.address+uintptr(offset), rdi, rsi, r8, r9)
	}
	runtime.KeepAlive(c)
	return rax
}
