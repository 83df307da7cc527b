package core

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Left alone, Go's heap grows to twice what is live. A Recycler that Collects keeps the
// excess to a fifth of that and some slack, whenever a collection costs little beside the
// filling of that much memory.
const (
	slack           = 8 << 20
	bytesPerScanned = 2

	// Small arrays in a small heap are left to Go's own pace, at which the script need not wait.
	smallBytes, smallHeap = 32 << 10, 64 << 20
)

type heapState struct{ live, scanned, inUse, idle int }

func readHeap() heapState {
	s := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(s)
	return heapState{int(s[0].Value.Uint64()), int(s[1].Value.Uint64()), int(s[2].Value.Uint64()), int(s[3].Value.Uint64())}
}

func (h heapState) isWorthFreeing(bytes int) bool {
	return bytes > h.live/5+slack && bytes > bytesPerScanned*h.scanned
}

// makeRoom may start a collection before n new bytes are taken.
func (r *Recycler) makeRoom(n int) {
	if r == nil || !r.Collects || n < minWatchedBytes || r.fresh.Add(int64(n)) < slack/8 {
		return
	}
	r.fresh.Store(0)
	least := slack
	if n < smallBytes {
		least = smallHeap
	}
	if h := readHeap(); h.inUse > least && h.isWorthFreeing(h.inUse-h.live+n) {
		runtime.GC()
	}
}

// dropIdlePages follows the allocation of n bytes, which are untouched as yet. If they did not
// fit the gaps that dead arrays have left, it may give those back to the system.
func (r *Recycler) dropIdlePages(n int) {
	if r == nil || !r.Collects || n < slack {
		return
	}
	if h := readHeap(); h.isWorthFreeing(h.idle) {
		debug.FreeOSMemory()
	}
}
