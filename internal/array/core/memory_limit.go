package core

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/numjit/numjit/internal/base/fault"
)

// heapCheckInterval is how many bytes may be reserved between looks at the heap.
const heapCheckInterval = 4 << 20

var (
	memoryLimit atomic.Int64 // 0 stands for the default
	sinceCheck  atomic.Int64
)

// DefaultMemoryLimit returns the memory of the machine or the container, less room for what Go
// does not count: the program's code, page tables, and all that arrives between two checks.
var DefaultMemoryLimit = sync.OnceValue(func() int {
	total := machineMemory()
	return total - min(32<<20+total/32, total/3)
})

// SetMemoryLimit sets how large the process's heap may grow through arrays, and
// returns the limit before. Zero restores the default.
func SetMemoryLimit(bytes int) int {
	if before := memoryLimit.Swap(int64(max(bytes, 0))); before > 0 {
		return int(before)
	}
	return DefaultMemoryLimit()
}

// checkHeap fails unless n more bytes fit the limit. A limit that was set is on the heap's objects.
// The default is on all of Go's memory, since the system ends a process that passes it.
func checkHeap(n int) {
	limit := int(memoryLimit.Load())
	isDefault := limit == 0
	if isDefault || n <= limit {
		if n < heapCheckInterval && sinceCheck.Add(int64(n)) < heapCheckInterval {
			return
		}
		sinceCheck.Store(0)
	}
	if isDefault {
		limit = DefaultMemoryLimit()
	}
	m := readMemory(isDefault)
	if n > limit-m.used && n <= limit {
		runtime.GC()
		m = readMemory(isDefault)
	}
	if n > limit-m.used {
		fault.Raise(fault.Memory, "unable to allocate %d bytes: %d of the memory limit of %d are in use", n, m.used, limit)
	}
	// Free pages stay resident, and the new bytes may fit none of them. Under a soft limit of its
	// own, the runtime gives back just enough.
	if isDefault && n > limit-m.used-m.free && m.softLimit > limit {
		debug.FreeOSMemory()
	}
}

// overLimit says that WatchMemory has seen the default limit passed.
var overLimit atomic.Bool

// WatchMemory makes runs fail at their next poll once the process passes the default limit,
// however it got there: small objects are too many to check one by one. It then calls wake, to bring
// that poll about. It never returns, so it is for a command and not for a library. It looks less often
// the more room there is.
func WatchMemory(wake func()) {
	const bytesPerMillisecond = 2 << 20 // more than small objects can fill
	for {
		room := DefaultMemoryLimit() - readMemory(true).used
		if overLimit.Store(room < 0 && memoryLimit.Load() == 0); overLimit.Load() {
			wake()
		}
		time.Sleep(time.Duration(min(max(room/bytesPerMillisecond, 2), 1000)) * time.Millisecond)
	}
}

// relieveMemory fails unless a collection leaves some room, without which collections would follow
// each other with little done in between.
func relieveMemory() {
	runtime.GC()
	overLimit.Store(false)
	if limit, used := DefaultMemoryLimit(), readMemory(true).used; used > limit-limit/64 {
		fault.Raise(fault.Memory, "out of memory: %d bytes of the memory limit of %d are in use", used, limit)
	}
}

type memoryUse struct{ used, free, softLimit int }

func readMemory(withOverhead bool) memoryUse {
	samples := [...]metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/gc/gomemlimit:bytes"},
	}
	metrics.Read(samples[:])
	bytes := func(i int) int { return int(samples[i].Value.Uint64()) }
	m := memoryUse{used: bytes(0), free: bytes(3), softLimit: bytes(4)}
	if withOverhead {
		m.used = bytes(1) - bytes(2) - m.free
	}
	return m
}
