package exec

import (
	"errors"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestCollectedCodeIsUnmapped(t *testing.T) {
	// No other mapping is as large, so none can cover all of this one once it has gone.
	const size = 8 << 20
	code, err := Load("test", make([]byte, size), 0)
	if err != nil {
		t.Fatal(err)
	}
	address := code.Address()
	mapped := func() bool {
		_, _, errno := unix.Syscall(unix.SYS_MSYNC, address, size, unix.MS_ASYNC)
		return !errors.Is(errno, unix.ENOMEM)
	}
	for deadline := time.Now().Add(10 * time.Second); mapped(); runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatal("the code is still mapped")
		}
	}
}
