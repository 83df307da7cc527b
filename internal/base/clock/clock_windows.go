package clock

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32  = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter")
	frequency = query(kernel32.NewProc("QueryPerformanceFrequency"))
	start     = query(counter)
)

func query(proc *windows.LazyProc) (n int64) {
	_, _, _ = proc.Call(uintptr(unsafe.Pointer(&n))) // neither has failed since Windows XP
	return n
}

func monotonic() time.Duration {
	ticks := query(counter) - start
	return time.Duration(ticks/frequency*int64(time.Second) + ticks%frequency*int64(time.Second)/frequency)
}

func wall() time.Time {
	var now windows.Filetime
	windows.GetSystemTimePreciseAsFileTime(&now)
	return time.Unix(0, now.Nanoseconds())
}
