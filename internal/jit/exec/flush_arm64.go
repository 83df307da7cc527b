//go:build unix

package exec

import (
	"runtime"
	"unsafe"
)

// flush makes new code visible to the instruction fetch of every core. Emulators need none
// of this, so it follows the Arm Architecture Reference Manual, "Concurrent modification
// and execution of instructions", and has not been tested by running.
//
// The writer cleans the data cache to the point of unification, waits, invalidates the
// instruction cache, and waits again. Both operations reach every core of the inner
// shareable domain. If the thread migrates half-way, the system's switch has a barrier too.
//
// The manual also asks each core that runs the code for an ISB, to drop instructions that it
// has fetched already. None can have been fetched from these pages, which become executable
// only after the flush and never change again. Earlier code at the same address was
// unreachable before it was unmapped, and that waited for every core to drop the mapping.
// A dynamic linker relies on the same.
//
// The sequence is that of LLVM's __clear_cache.
func flush(pages []byte) {
	const (
		dataIsCoherent          = 1 << 28 // IDC
		instructionsAreCoherent = 1 << 29 // DIC
	)
	// macOS does not let programs read the register. This is what its sys_icache_invalidate
	// does: it takes lines of 64 bytes, and leaves the data cache alone. For the sake of some
	// of Apple's processors, it also waits after every 20 lines.
	caches, batch := uint64(dataIsCoherent|4), uintptr(20*64)
	if runtime.GOOS != "darwin" {
		caches, batch = cacheType(), uintptr(len(pages))
	}
	start := uintptr(unsafe.Pointer(&pages[0]))
	end := start + uintptr(len(pages))
	if caches&dataIsCoherent == 0 {
		cleanData(start, end, 4<<(caches>>16&15))
	}
	barrier()
	for ; caches&instructionsAreCoherent == 0 && start < end; start += batch {
		invalidateInstructions(start, min(start+batch, end), 4<<(caches&15))
		barrier()
	}
}

func cacheType() uint64
func cleanData(start, end, line uintptr)
func invalidateInstructions(start, end, line uintptr)
func barrier()
