// Package task computes one block of a stage. It pulls the block through the graph down to what
// is stored, reads that, and gives the engine one fused expression. Folds, joins and maps go
// through their arguments a part at a time, each part in a frame whose memory the next reuses.
//
// Measure runs the same code on placeholders, so a plan's figures are those of the real work.
package task

import (
	"context"
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/grid"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/np"
)

// A Stage stores some nodes of one shape, a block for each task. A block is whole chunks of each one's Data.
type Stage struct {
	Roots []*graph.Node `json:"-"`
	Block []int         `json:"block"`
}

// Tasks returns the grid of blocks.
func (s *Stage) Tasks() grid.Grid { return grid.Grid{Shape: s.Roots[0].Shape, Cell: s.Block} }

// Reads reports whether the stage reads n, where another may compute it.
func (s *Stage) Reads(n *graph.Node) bool { return n.Data != nil && !slices.Contains(s.Roots, n) }

// Walk visits the nodes that the stage computes or reads, arguments first.
func (s *Stage) Walk(visit func(*graph.Node)) {
	graph.Walk(s.Roots, func(n *graph.Node) bool { return !s.Reads(n) }, visit)
}

// A Worker runs tasks, one at a time.
type Worker struct {
	Stage   *Stage
	Storage *dataset.Storage
	Arena   []byte // as much as Measure says
	Limit   int    // on all other memory
	Tidy    func() // called between reads, which may leave garbage

	env  *core.Env
	used int   // of the arena
	cost *Cost // set in a dry run
}

// Run computes a block and stores it. Doing so again stores the same bytes.
func (w *Worker) Run(ctx context.Context, task int) {
	scope := core.NewScope(&core.Env{Context: ctx}, w.Limit)
	defer scope.Release()
	w.env = scope.Env()
	w.env.Context = ctx // for the stores, which wait and do not poll
	w.run(task)
}

// moving makes each span of a cell follow a loop of its own. It returns the turns of those
// loops, after those of the outer ones.
func moving(cell grid.Box, g grid.Grid, outer []int) (turns []int) {
	turns = slices.Clone(outer)
	for axis := range cell {
		if n := g.Along(axis); n > 1 {
			turns = append(turns, n)
			cell[axis].Loop, cell[axis].Advance = len(turns), g.Cell[axis]
		}
	}
	return turns
}

func (w *Worker) run(task int) {
	tasks := w.Stage.Tasks()
	box := tasks.At(task)
	w.used = 0
	f := &frame{Worker: w, turns: moving(box, tasks, nil)}
	requests := make([]request, len(w.Stage.Roots))
	for i, root := range w.Stage.Roots {
		requests[i] = request{root, box}
	}
	for i, block := range w.inMemory(f.evaluate(requests)...) {
		w.write(w.Stage.Roots[i].Data, box, npcall.Header(block))
	}
}

func (w *Worker) write(d *dataset.Dataset, box grid.Box, block *core.Array) {
	if w.dry() {
		w.cost.Writing = max(w.cost.Writing, d.WriteMemory())
	}
	if d.Format == dataset.Zarr {
		if !w.dry() {
			w.Storage.Write(w.env, d, box, block)
		}
		return
	}
	for part := range (grid.Grid{Shape: d.Shape, Cell: d.Chunks}).Parts(box) {
		mark := w.used
		chunk := w.dense(array(part.InBox.Of(block)))
		if w.used = mark; w.dry() {
			return
		}
		w.Storage.Write(w.env, d, part.Cell, npcall.Header(chunk))
	}
}

func array(h *core.Array) *np.Array { return (*np.Array)(h) }

func (w *Worker) dry() bool { return w.cost != nil }

// alloc returns an array in C order from the arena, as it is.
func (w *Worker) alloc(dt dtype.DType, shape []int) *np.Array {
	const cacheLine = 64
	start, size := w.used, arith.RoundUp(layout.Bytes(shape, dt.ItemSize()), cacheLine)
	switch w.used += size; {
	case w.dry():
		w.cost.Arena = max(w.cost.Arena, w.used)
		h := new(core.Array)
		h.Describe(nil, dt, shape, nil)
		h.PlaceAt(start)
		return array(h)
	case w.used > len(w.Arena):
		Overflows.Add(1)
		return array(core.Uninitialised(w.env, dt, shape, nil))
	}
	return array(core.Foreign(w.Arena[start:w.used], 0).View(dt, 0, shape, nil))
}

// inMemory evaluates those of the arrays that are lazy, together.
func (w *Worker) inMemory(arrays ...*np.Array) []*np.Array {
	var dsts, srcs []*np.Array
	for i, a := range arrays {
		if a.IsLazy() {
			arrays[i] = w.alloc(a.DType(), a.Shape())
			dsts, srcs = append(dsts, arrays[i]), append(srcs, a)
		}
	}
	w.store(dsts, srcs)
	return arrays
}

// dense returns a in memory and in C order.
func (w *Worker) dense(a *np.Array) *np.Array {
	if npcall.Header(a).IsPlain() {
		return a
	}
	copied := w.alloc(a.DType(), a.Shape())
	w.assign(copied, a)
	return copied
}

func (w *Worker) assign(dst, src *np.Array) {
	if kernel.Handles(src.DType()) {
		w.store([]*np.Array{dst}, []*np.Array{src})
	} else if !w.dry() {
		kernel.Copy(w.env, npcall.Header(dst), npcall.Header(src))
	}
}

// store runs the engine: one plan for all the sources.
func (w *Worker) store(dsts, srcs []*np.Array) {
	if len(srcs) == 0 {
		return
	}
	to, from := make([]*core.Array, len(dsts)), make([]*core.Array, len(srcs))
	for i := range srcs {
		to[i], from[i] = npcall.Header(dsts[i]), npcall.Header(srcs[i])
	}
	if w.dry() {
		w.cost.Working = max(w.cost.Working, kernel.Footprint(to, from))
	} else {
		kernel.Eval(w.env, to, from)
	}
}

// eagerly calls f, which computes at once and takes so many bytes from its scope. A dry run only counts those.
func (w *Worker) eagerly(bytes int, f func(s *np.Scope)) {
	if w.dry() {
		w.cost.Eager = max(w.cost.Eager, bytes)
		return
	}
	s := core.NewScope(w.env, 0)
	defer s.Release()
	f((*np.Scope)(s))
}

func unknown(n *graph.Node) *np.Array {
	panic(fault.New(fault.Value, "the plan has an unknown operation: %s %q", n.Kind, n.Op))
}
