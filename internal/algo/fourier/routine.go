package fourier

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/engine/parallel"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

const (
	cacheLine = 64
	maxArgs   = 10 // of a kernel: four grids in two parts, and a scale
)

// A routine transforms one tile. It is safe for concurrent use.
type routine struct {
	steps        []step
	nanos        float64 // about how long a run takes
	scratchBytes int
	tableBytes   int
	workspaces   sync.Pool
}

// A step is a kernel over rows × cols elements, or else a batch of smaller transforms.
type step struct {
	kernel     *jit.Program
	rows, cols int
	args       []argument // of a batch: its source, target and factors
	batch      *batch
	// Its place in the routine's time, out of 1024.
	starts, ends int
}

type argument struct {
	address
	row, step int
}

// columns returns the part of a kernel's step from column lo to hi.
func (s step) columns(lo, hi int) step {
	s.cols, s.args = hi-lo, slices.Clone(s.args)
	for i, a := range s.args {
		s.args[i].offset += lo * a.step
	}
	return s
}

// A workspace is what one thread needs to run a routine.
type workspace struct {
	scratch unsafe.Pointer
	args    [maxArgs]ir.Arg
}

func (r *routine) acquire(env *core.Env) *workspace {
	env.Reserve(r.scratchBytes)
	if w, ok := r.workspaces.Get().(*workspace); ok {
		return w
	}
	// It outlives the run, so it must not come from the run's own pool.
	memory := core.Uninitialised(nil, dtype.Uint8, []int{r.scratchBytes + cacheLine}, nil).Data()
	return &workspace{scratch: unsafe.Add(memory, -uintptr(memory)%cacheLine)}
}

func (r *routine) release(w *workspace) {
	clear(w.args[:])
	r.workspaces.Put(w)
}

// run also fetches the tile that lies the given bytes ahead, a part with each step, so that
// the memory is not idle while the passes work in the cache.
func (r *routine) run(env *core.Env, f *frame, w *workspace, ahead *[scratch]int) {
	f[scratch] = w.scratch
	for i := range r.steps {
		s := &r.steps[i]
		for m := source; ahead != nil && m <= target; m++ {
			if from, to := ahead[m]*s.starts>>10, ahead[m]*s.ends>>10; from < to {
				prefetch(uintptr(f[m])+uintptr(ahead[m]+from), to-from)
			}
		}
		switch {
		case s.batch != nil:
			s.batch.run(env, frame{source: f.at(&s.args[0].address), target: f.at(&s.args[1].address), factors: f.at(&s.args[2].address)})
		case s.rows == 1 && s.cols > maxTile*maxLanes/2:
			s.runLong(env, *f)
		default:
			s.call(f, &w.args, 0, s.cols)
		}
	}
}

// call runs the kernel on the columns from lo to hi.
func (s *step) call(f *frame, args *[maxArgs]ir.Arg, lo, hi int) {
	for i := range s.args {
		a := &s.args[i]
		args[i] = ir.Arg{Ptr: unsafe.Add(f.at(&a.address), lo*a.step), Row: a.row, Step: a.step}
	}
	s.kernel.Run(args[:], s.rows, hi-lo)
}

func (s *step) runLong(env *core.Env, f frame) {
	const block = 1 << 10
	parallel.For(env, arith.CeilDiv(s.cols, block), 2*block, func(lo, hi int) {
		s.call(&f, new([maxArgs]ir.Arg), lo*block, min(hi*block, s.cols))
	})
}

// A batch is lines that lie evenly apart, cut into tiles.
type batch struct {
	full, tail *routine // the tail has the lanes that are left over, if any
	fullTiles  int
	advance    [scratch]int // bytes from one tile to the next, by memory
	dense      bool         // there are many tiles, small and one after another
}

func (b *batch) count() int {
	if b.tail != nil {
		return b.fullTiles + 1
	}
	return b.fullTiles
}

func (b *batch) run(env *core.Env, f frame) {
	if b.count() == 1 {
		env.Poll()
		b.runRange(env, f, 0, 1)
		return
	}
	b.runInParallel(env, f)
}

func (b batch) runInParallel(env *core.Env, f frame) {
	parallel.For(env, b.count(), b.full.nanos, func(lo, hi int) { b.runRange(env, f, lo, hi) })
}

// runRange runs the tiles from lo to hi.
func (b *batch) runRange(env *core.Env, f frame, lo, hi int) {
	b.runEach(env, b.full, &f, lo, min(hi, b.fullTiles))
	b.runEach(env, b.tail, &f, max(lo, b.fullTiles), hi)
}

func (b *batch) runEach(env *core.Env, r *routine, first *frame, lo, hi int) {
	if lo >= hi {
		return
	}
	w := r.acquire(env)
	var ahead *[scratch]int
	if b.dense {
		ahead = &b.advance
	}
	for i := lo; i < hi; i++ {
		var f frame
		for m, bytes := range b.advance {
			f[m] = unsafe.Add(first[m], i*bytes)
		}
		r.run(env, &f, w, ahead)
	}
	r.release(w)
}
