package binning

import (
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
)

// Samples says into which slot each of Len samples falls.
type Samples struct {
	Len int

	nanos float64                         // for each
	open  func() func(start, n int) []int // returns one goroutine's source of slots
}

// Numbered returns the samples whose slots are the integers in a vector.
func Numbered(vector *core.Array) Samples {
	return Samples{vector.Size(), 0.6, func() func(start, n int) []int {
		r := newReader[int](vector)
		return r.read
	}}
}

// Ranked returns the samples whose coordinates are in vectors of one length. Their slots
// are the cells, in C order, of a grid that is one longer on each axis than its edges.
func Ranked(env *core.Env, coordinates []*core.Array, edges [][]float64) Samples {
	length := coordinates[0].Size()
	axes := make([]*Edges, len(edges))
	for i := range axes {
		axes[i] = newEdges(env, edges[i], length)
	}
	return Samples{length, 2.5 * float64(len(axes)), func() func(start, n int) []int {
		readers := make([]reader[float64], len(axes))
		for i := range readers {
			readers[i] = newReader[float64](coordinates[i])
		}
		slots, ranks := make([]int, min(block, length)), make([]int, min(block*(len(axes)-1), block, length))
		return func(start, n int) []int {
			axes[0].Rank(slots, readers[0].read(start, n))
			for i := 1; i < len(axes); i++ {
				axes[i].Rank(ranks, readers[i].read(start, n))
				width := len(edges[i]) + 1
				for j, rank := range ranks[:n] {
					slots[j] = slots[j]*width + rank
				}
			}
			return slots[:n]
		}
	}}
}

// Count adds to each of counts the number of samples in that slot.
func (s Samples) Count(env *core.Env, counts []int) {
	parts := max(1, min(parallel.Workers(float64(s.Len)*s.nanos), s.Len/(4*len(counts)+1)))
	inRuns(env, s, counts, arith.CeilDiv(s.Len, parts), func(counts []int) func(int, []int) {
		return func(_ int, slots []int) {
			for _, slot := range slots {
				counts[slot]++
			}
		}
	})
}

// Weigh adds each sample's weight to the sum of its slot. Each run of samples is added
// up in order, and then the runs are, so the sums do not depend on the threads.
func Weigh[T Number](env *core.Env, s Samples, sums []T, weights *core.Array, run int) {
	inRuns(env, s, sums, run, func(sums []T) func(int, []int) {
		r := newReader[T](weights)
		return func(start int, slots []int) {
			for i, weight := range r.read(start, len(slots))[:len(slots)] {
				sums[slots[i]] += weight
			}
		}
	})
}

// inRuns gives each run of samples sums of its own, which an adder fills, and adds them to total.
func inRuns[T Number](env *core.Env, s Samples, total []T, run int, adder func(sums []T) func(start int, slots []int)) {
	if s.Len == 0 {
		return
	}
	const padding = 16 // keeps the runs out of each other's cache lines
	runs, pitch := arith.CeilDiv(s.Len, run), len(total)+padding
	later := core.Scratch[T](env, (runs-1)*pitch)
	parallel.For(env, runs, float64(run)*s.nanos, func(lo, hi int) {
		slots := s.open()
		for i := lo; i < hi; i++ {
			sums := total
			if i > 0 {
				sums = later[(i-1)*pitch+padding : i*pitch]
			}
			add := adder(sums)
			for start, end := i*run, min((i+1)*run, s.Len); start < end; start += block {
				env.Poll()
				add(start, slots(start, min(block, end-start)))
			}
		}
	})
	for ; len(later) > 0; later = later[pitch:] {
		for slot, sum := range later[padding:pitch] {
			total[slot] += sum
		}
	}
}
