package kernel

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/cpu"
)

// A signature is all that a plan depends on: the operations, each array's dtype and layout,
// and how the destinations overlap the rest. It holds no address of an element, and no value.
//
// The signature of flat work leaves the shapes out, so one plan serves many lengths.
type signature []uint64

// The low byte of a signature's first word says what kind of work it describes.
const (
	graphJob = iota
	callJob
	atJob
	reduceAtJob
)

// In a graph's signature each entry starts with a word whose low byte is a kind, or one of these.
const rootMark, endMark = 0xfe, 0xff

// withArray adds an array's dtype and layout. An address leaves the top 16 bits of a word free.
func (s signature) withArray(a *core.Array, flat bool) signature {
	const scalar, contiguous, strided = 1 << 56, 2 << 56, 3 << 56
	word := identityOf(a.DType()) | uint64(a.NDim())<<48
	switch {
	case flat && a.Size() == 1:
		return append(s, word|scalar)
	case flat && a.Is(core.CContiguous):
		return append(s, word|contiguous)
	case flat:
		return append(s, word|strided, uint64(a.Strides()[0]))
	}
	s = append(s, word)
	for axis, n := range a.Shape() {
		s = append(s, uint64(n), uint64(a.Strides()[axis]))
	}
	return s
}

// identityOf is a number that no other dtype has while a plan that uses dt keeps it alive.
func identityOf(dt dtype.DType) uint64 { return *(*uint64)(unsafe.Pointer(&dt)) }

// withOverlaps adds the distance of each destination from each array whose span meets its own.
// The destinations are the last of the arrays.
func (s signature) withOverlaps(arrays []*core.Array, destinations int) signature {
	for d := len(arrays) - destinations; d < len(arrays); d++ {
		start, end := arrays[d].Bounds()
		for i, a := range arrays[:d] {
			if from, to := a.Bounds(); max(start, from) < min(end, to) {
				s = append(s, uint64(d)<<32|uint64(i), uint64(uintptr(a.Data())-uintptr(arrays[d].Data())))
			}
		}
	}
	return s
}

// plans holds recent plans in sets, as the cache of kernels does.
var plans [cacheSets][cacheWays]atomic.Pointer[Plan]

func (s signature) hash() (hash uint64) {
	for _, word := range s {
		hash = bits.RotateLeft64(hash, 13) + word*golden
	}
	return scramble(hash)
}

// A flat plan that stretches is kept under the magnitude of its length, as that decides on
// threads and streaming. Any other is kept under the length itself.
func magnitude(length int) int { return -bits.Len(uint(length)) }

// findPlan returns the plan for work with the signature s and a length, which is 0 unless it is flat.
func findPlan(s signature, length int) *Plan {
	hash := s.hash()
	if p := probe(s, hash, magnitude(length)); p != nil || length == 0 {
		return p
	}
	return probe(s, hash, length)
}

func planSet(hash uint64, lengths int) *[cacheWays]atomic.Pointer[Plan] {
	return &plans[(hash+uint64(lengths)*golden)>>32%cacheSets]
}

func probe(s signature, hash uint64, lengths int) *Plan {
	set := planSet(hash, lengths)
	for way := range set {
		p := set[way].Load()
		if p == nil || p.hash == hash && p.lengths == lengths && p.level == cpu.Active && slices.Equal(p.signature, s) {
			return p
		}
	}
	return nil
}

// keep makes p the plan that findPlan returns for s and the length.
func (p *Plan) keep(s signature, length int) {
	p.signature, p.hash, p.lengths = slices.Clone(s), s.hash(), length
	if p.stretch(length) {
		p.lengths = magnitude(length)
	}
	set, way := planSet(p.hash, p.lengths), 0
	for way < cacheWays && set[way].Load() != nil {
		way++
	}
	if way == cacheWays {
		way = rand.IntN(cacheWays)
	}
	set[way].Store(p)
}

// ForgetPlans evicts every plan, which is due when the number of threads changes.
func ForgetPlans() {
	for i := range plans {
		for way := range plans[i] {
			plans[i][way].Store(nil)
		}
	}
}
