// Package exec holds generated machine code, in pages that are never both writable and
// executable, and enters it.
//
// The code gets four arguments, and uninitialised scratch memory that is aligned to 64
// bytes. It must not push, call, or store a Go pointer outside the scratch memory, and
// should return within about 100 µs. It may use every register but these:
//
//	        arguments         scratch  result                 leave alone
//	amd64   RDI, RSI, R8, R9  R15      RAX, after VZEROUPPER  RSP, RBP
//	arm64   X0 to X3          X26      X0                     SP, X18, X28 to X30, FPCR
//
// X18 belongs to macOS and Windows. X28 holds the goroutine, by which a signal handler finds
// its way. X29 is the frame pointer, and X30 is how the runtime unwinds from a fault.
package exec

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/numjit/numjit/internal/base/profile"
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
// The name is for profilers.
func Load(name string, code []byte, scratch int) (*Code, error) {
	if scratch > MaxScratch {
		return nil, fmt.Errorf("code needs %d bytes of scratch memory, and the limit is %d", scratch, MaxScratch)
	}
	pages, err := mapCode(code)
	if err != nil {
		return nil, fmt.Errorf("mapping executable memory: %w", err)
	}
	c := &Code{address: uintptr(unsafe.Pointer(&pages[0])), large: scratch > smallScratch}
	if profile.List(c.address, len(code), name); !profile.Mapping() {
		runtime.AddCleanup(c, unmap, pages)
	}
	return c, nil
}

// Address is where the code starts. Code that jumps there must keep c alive.
func (c *Code) Address() uintptr { return c.address }

// Call runs the code from the given offset.
func (c *Code) Call(offset int, first unsafe.Pointer, second, third, fourth int) (result uint64) {
	if c.large {
		result = enterLarge(c.address+uintptr(offset), first, second, third, fourth)
	} else {
		result = enter(c.address+uintptr(offset), first, second, third, fourth)
	}
	runtime.KeepAlive(c)
	return result
}
