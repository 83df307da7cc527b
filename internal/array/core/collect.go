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
	slack           = 24 << 20 // takes about as long to fill as the least collection takes
	bytesPerScanned = 2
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
	if h := readHeap(); h.inUse > slack && h.isWorthFreeing(h.inUse-h.live+n) {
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
