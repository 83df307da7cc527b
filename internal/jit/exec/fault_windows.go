package exec

import (
	"sync"

	"golang.org/x/sys/windows"
)

// On Windows, Go turns a fault into a panic only if it happened in Go's own code; any other ends
// the process. So a handler that runs before Go's moves a fault in generated code to the
// trampoline that called it, which is easy as that code leaves the stack alone.

// faultHandler returns the address of that handler, which is in assembly.
func faultHandler() uintptr

var catchFaults = sync.OnceValue(func() error {
	const first = 1
	add := windows.NewLazySystemDLL("kernel32.dll").NewProc("AddVectoredExceptionHandler")
	if handle, _, err := add.Call(first, faultHandler()); handle == 0 {
		return err
	}
	return nil
})
