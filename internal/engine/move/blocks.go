// Package move copies elements to and from positions that are given as data. It looks
// only at sizes, so it serves every dtype.
package move

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
)

const (
	batch      = 512     // how many offsets are worked out before they are used
	fewIndices = 1 << 14 // are followed before threads would gain
)

// A Pick is positions along one axis. Negative ones count from the end.
type Pick struct {
	Indices        []int
	Axis           int // for messages
	Length, Stride int
}

func (p Pick) outside(index int) error {
	return fault.New(fault.Index, "index %d is out of bounds for axis %d with size %d", index, p.Axis, p.Length)
}

// IsPlain reports whether the indices are all in range without counting from the end, as they mostly are.
func (p *Pick) IsPlain() bool {
	return len(p.Indices) == 0 || largest(unsafe.Slice((*uint)(unsafe.Pointer(&p.Indices[0])), len(p.Indices))) < uint(p.Length)
}

// largest returns the greatest of the words, or 0.
func largest(words []uint) uint {
	done, a := largestInBlocks(words)
	var b, c, d uint
	for words = words[done:]; len(words) >= 4; words = words[4:] {
		a, b, c, d = max(a, words[0]), max(b, words[1]), max(c, words[2]), max(d, words[3])
	}
	for _, word := range words {
		a = max(a, word)
	}
	return max(a, b, c, d)
}

// setOffsets sets each of offsets to the bytes that the picks' indices, from number first
// on, stand for. It fails for one out of range.
func setOffsets(offsets []int, picks []Pick, first int) {
	clear(offsets)
	for _, p := range picks {
		length, stride := p.Length, p.Stride
		for i, index := range p.Indices[first:][:len(offsets)] {
			at := index + length&(index>>63) // without a branch, as signs may be random
			if uint(at) >= uint(length) {
				panic(p.outside(index))
			}
			offsets[i] += at * stride
		}
	}
}

// AllOffsets sets offsets to the bytes that all the picks' indices stand for.
func AllOffsets(env *core.Env, offsets []int, picks []Pick) {
	parallel.For(env, len(offsets), float64(len(picks)), func(lo, hi int) {
		setOffsets(offsets[lo:hi], picks, lo)
	})
}

// Blocks are equal parts of an array, one for each position in Picks, which have one length.
type Blocks struct {
	Block *core.Array // the part at position 0
	Picks []Pick
}

// runs returns the size of the block's stretches of contiguous memory, and their offsets in C order.
func (b Blocks) runs(env *core.Env) (size int, offsets []int) {
	shape, strides := b.Block.Shape(), b.Block.Strides()
	size = b.Block.DType().ItemSize()
	for n := len(shape); n > 0 && (shape[n-1] == 1 || strides[n-1] == size); n-- {
		size, shape = size*shape[n-1], shape[:n-1]
	}
	return size, listOffsets(env, layout.Strided{Shape: shape, Strides: strides})
}

// batches calls f with the offsets of the blocks from lo to hi, some at a time.
func (b Blocks) batches(lo, hi int, f func(first int, offsets []int)) {
	space := make([]int, min(batch, hi-lo))
	for ; lo < hi; lo += batch {
		offsets := space[:min(batch, hi-lo)]
		setOffsets(offsets, b.Picks, lo)
		f(lo, offsets)
	}
}

// Gather copies the blocks, each in C order, one after another into dst's memory.
func (b Blocks) Gather(env *core.Env, dst *core.Array) {
	size, runs := b.runs(env)
	bytes, src := size*len(runs), b.Block.Data()
	core.Guard(func() {
		parallel.For(env, len(b.Picks[0].Indices), 2*float64(max(len(runs), 1))+0.05*float64(bytes), func(lo, hi int) {
			if p := b.Picks[0]; len(b.Picks) == 1 && len(runs) == 1 && bytes > 0 {
				if p.Indices = p.Indices[lo:hi]; p.IsPlain() { // the indices serve as offsets
					route{dst, b.Block}.gather(dst.At(lo*bytes), src, p.Indices, p.Stride, size)
					return
				}
			}
			b.batches(lo, hi, func(first int, offsets []int) {
				if bytes == 0 {
					return
				}
				if len(runs) == 1 {
					route{dst, b.Block}.gather(dst.At(first*bytes), src, offsets, 1, size)
					return
				}
				for i, offset := range offsets {
					route{dst, b.Block}.gather(dst.At((first+i)*bytes), unsafe.Add(src, offset), runs, 1, size)
				}
			})
		})
	}, b.Block)
}

// Scatter is the reverse of Gather, in order. If src has no axes, it fills blocks of
// one element. Nothing is written if an index is out of range.
func (b Blocks) Scatter(env *core.Env, src *core.Array) {
	count := len(b.Picks[0].Indices)
	plain := !slices.ContainsFunc(b.Picks, func(p Pick) bool { return !p.IsPlain() })
	if !plain {
		parallel.For(env, count, float64(len(b.Picks)), func(lo, hi int) { b.batches(lo, hi, func(int, []int) {}) })
	}
	size, runs := b.runs(env)
	bytes, dst := size*len(runs), b.Block.Data()
	if bytes == 0 {
		return
	}
	if src.NDim() == 0 {
		bytes = 0
	}
	core.Guard(func() {
		if plain && len(b.Picks) == 1 && len(runs) == 1 {
			b.Picks[0].scatter(env, b.Block, src, size, bytes)
			return
		}
		b.batches(0, count, func(first int, offsets []int) {
			env.Poll()
			if len(runs) == 1 {
				route{b.Block, src}.scatter(dst, src.At(first*bytes), offsets, 1, size, bytes)
				return
			}
			for i, offset := range offsets {
				route{b.Block, src}.scatter(unsafe.Add(dst, offset), src.At((first+i)*bytes), runs, 1, size, size)
			}
		})
	}, b.Block)
}

// Put is Scatter for the elements of the vector dst. It does nothing, and reports false, unless p is plain and dst cannot fault.
func (p *Pick) Put(env *core.Env, dst, src *core.Array) bool {
	if dst.Is(core.Mapped) || !p.IsPlain() {
		return false
	}
	size := dst.DType().ItemSize()
	p.scatter(env, dst, src, size, size*min(src.NDim(), 1))
	return true
}

// scatter copies items of a size that lie step bytes apart in src to the plain p's places from dst.
func (p *Pick) scatter(env *core.Env, dst, src *core.Array, size, step int) {
	between := max(1<<18/max(size, 8), 1) // indices between polls
	for first := 0; first < len(p.Indices); first += between {
		env.Poll()
		route{dst, src}.scatter(dst.Data(), src.At(first*step), p.Indices[first:min(first+between, len(p.Indices))], p.Stride, size, step)
	}
}

// Take copies src's entries at the indices along an axis into dst, in C order.
func Take(env *core.Env, dst, src *core.Array, axis int, indices []int) {
	shape, strides := src.Shape(), src.Strides()
	if len(shape) == 1 && len(indices) <= fewIndices && !src.Is(core.Mapped) {
		p := Pick{Indices: indices, Length: shape[0], Stride: strides[0]}
		if p.IsPlain() {
			route{dst, src}.gather(dst.Data(), src.Data(), indices, p.Stride, src.DType().ItemSize())
			return
		}
	}
	b := Blocks{
		Block: src.View(src.DType(), 0, shape[axis+1:], strides[axis+1:]),
		Picks: []Pick{{Indices: indices, Axis: axis, Length: shape[axis], Stride: strides[axis]}},
	}
	outer := layout.Strided{Shape: shape[:axis], Strides: strides[:axis]}
	if layout.Size(outer.Shape) <= 1 || dst.Size() == 0 {
		if layout.Size(outer.Shape) == 0 {
			b.Block = src // empty, so that only the indices are checked
		}
		b.Gather(env, dst)
		return
	}
	// Every entry of the axes before takes the same runs.
	size, runs := b.runs(env)
	offsets := core.Scratch[int](env, len(indices)*len(runs))[:0]
	b.batches(0, len(indices), func(_ int, blocks []int) {
		for _, block := range blocks {
			for _, run := range runs {
				offsets = append(offsets, block+run)
			}
		}
	})
	starts, bytes := listOffsets(env, outer), len(offsets)*size
	core.Guard(func() {
		parallel.For(env, len(starts), 5+float64(len(offsets))+0.05*float64(bytes), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				route{dst, src}.gather(dst.At(i*bytes), src.At(starts[i]), offsets, 1, size)
			}
		})
	}, src)
}

func listOffsets(env *core.Env, s layout.Strided) []int {
	offsets := core.Scratch[int](env, layout.Size(s.Shape))[:0]
	for offset := range s.Offsets {
		offsets = append(offsets, offset)
	}
	return offsets
}
