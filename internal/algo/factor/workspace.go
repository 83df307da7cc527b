package factor

import (
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
)

// A workspace cuts working memory from pooled blocks, which the next call finds in the cache.
// Fresh memory would cost a medium matrix a third of its time.
type workspace struct {
	env    *core.Env
	spare  []byte
	blocks []core.Block
	pooled int // bytes
	limit  int // of those
}

// maxPooledBytes bounds what a workspace holds on to. The collector has the rest, each part as soon as it is dead.
const maxPooledBytes = 8 << 20

// take returns so many zero bytes.
func (w *workspace) take(n int) unsafe.Pointer {
	const cacheLine, leastBlock = 64, 8 << 10
	if n = arith.RoundUp(max(n, 1), cacheLine); n > len(w.spare) {
		size := max(n, leastBlock, w.pooled)
		if w.pooled+size > w.limit {
			if n >= leastBlock {
				return unsafe.Pointer(&core.Scratch[uint64](w.env, n/8)[0])
			}
			w.spare = core.Make[byte](w.env, leastBlock)
		} else {
			block := core.TakeBlock(w.env, size)
			w.blocks, w.pooled, w.spare = append(w.blocks, block), w.pooled+size, unsafe.Slice((*byte)(block.Data), size)
		}
	}
	memory := w.spare[:n]
	w.spare = w.spare[n:]
	clear(memory)
	return unsafe.Pointer(&memory[0])
}

// Release lets others have the working memory. The solver, and whatever it has factorised, must not be used again.
func (w *workspace) Release() {
	for _, block := range w.blocks {
		core.ReturnBlock(w.env, block)
	}
	*w = workspace{}
}
