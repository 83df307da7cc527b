// Package plan cuts chunked expressions into stages of tasks that fit a given memory.
//
// Everything fuses unless there is a reason to store it. The planner copies the graph (copy.go),
// and cuts each long reduction into a tree (trees.go). Then, from the outputs down, it measures
// a task of each stage on placeholders and chooses its block (blocks.go). That may show that a
// node is better stored by a stage of its own (stages.go), or copied to other chunks
// (rechunk.go), and the planner goes round until nothing changes. No step looks at the number of
// workers, so they do not change the bits.
package plan

import (
	"slices"
	"strconv"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/chunks/graph"
	"github.com/numjit/numjit/internal/chunks/task"
	"github.com/numjit/numjit/internal/format/zarr"
)

// An Output is an array to compute, and where it goes: to a Store, to a File, or else to memory.
type Output struct {
	Node      *graph.Node
	Store     zarr.Store
	Spec      zarr.Spec // the planner fills in the dtype, the shape, and any chunks that are left open
	Overwrite bool
	File      dataset.File

	Data *dataset.Dataset // set by New
}

// inMemory reports whether the output is an ordinary array.
func (o *Output) inMemory() bool { return o.Store == nil && o.File == nil }

// A Stage is tasks that may run at once, when the stages before it have.
type Stage struct {
	task.Stage
	Arena int `json:"arena"` // bytes, for each task that is running
	Peak  int `json:"peak"`  // the same, with all else that it takes

	Read, Written int `json:"-"` // by all tasks, before compression
}

// A Plan is the stages that give some outputs. It never changes.
type Plan struct {
	Stages  []*Stage
	Outputs []Output
	Memory  int
	Held    []*dataset.Dataset // those that a run keeps in memory
	Work    zarr.Store         // for the others that have no store; nil for a temporary folder

	nodes []*graph.Node // arguments first
}

// WorkFolder is where a plan keeps its work within its first output, unless it is told otherwise.
const WorkFolder = ".numjit-work"

// New returns the plan of some outputs, or fails if they cannot be computed within memory bytes.
func New(outputs []Output, memory int, work zarr.Store) *Plan {
	plan := &Plan{Outputs: slices.Clone(outputs), Memory: memory, Work: work}
	results := 0
	for _, o := range outputs {
		if o.inMemory() {
			results += min(o.Node.NBytes(), 1<<56)
		} else if plan.Work == nil && o.Store != nil {
			plan.Work = zarr.Sub(o.Store, WorkFolder)
		}
	}
	if results >= memory {
		fault.Raise(fault.Memory, "the result takes %s, and the memory given is %s: save it to Zarr, take a slice, or give more memory", size(results), size(memory))
	}
	p := newPlanner(plan.Outputs, memory-results)
	p.reserved = results
	plan.Stages, plan.nodes = p.plan()
	plan.checkStores()
	plan.hold(results)
	return plan
}

func size(bytes int) string { return progress.Bytes(int64(bytes)) }

// Datasets returns the inputs, the outputs and what passes between stages.
func (p *Plan) Datasets() (all []*dataset.Dataset) {
	for _, n := range p.nodes {
		if n.Data != nil {
			all = append(all, n.Data)
		}
	}
	return all
}

// Inputs returns the datasets that no stage computes.
func (p *Plan) Inputs() (inputs []*dataset.Dataset) {
	for _, n := range p.nodes {
		if n.Kind == graph.Source {
			inputs = append(inputs, n.Data)
		}
	}
	return inputs
}

// checkStores refuses an output that would be cleared with an input or another output in it, and
// work that would change an input.
func (p *Plan) checkStores() {
	for _, o := range p.Outputs {
		for _, d := range p.Datasets() {
			if o.Store != nil && d != o.Data && d.Location() != nil && dataset.Overlap(o.Data, d) {
				fault.Raise(fault.Value, "cannot save to %s, as the same plan uses %s; save to another place", o.Store, d.Name())
			}
		}
	}
	for _, d := range p.Inputs() {
		if p.Work != nil && d.Location() != nil && d.Contains(p.Work) {
			fault.Raise(fault.Value, "the work folder cannot lie within the input %s", d.Name())
		}
	}
}

// hold names the datasets of the work, and chooses those that stay in memory: the results, and
// as many small ones as there is room for. A plan with a work store keeps them there, so that it can resume.
func (p *Plan) hold(results int) {
	room := p.Memory / 4
	for _, s := range p.Stages {
		room = min(room, p.Memory-results-s.Peak)
	}
	var work []*dataset.Dataset
	for i, d := range p.Datasets() {
		if d.Format == dataset.Work || d.Format == dataset.Memory {
			d.Key = "a" + strconv.Itoa(i)
		}
		if i := slices.IndexFunc(p.Outputs, func(o Output) bool { return o.Data == d }); i >= 0 && p.Outputs[i].inMemory() {
			p.Held = append(p.Held, d)
		} else if i < 0 && d.Format == dataset.Work && p.Work == nil {
			work = append(work, d)
		}
	}
	slices.SortStableFunc(work, func(a, b *dataset.Dataset) int { return a.NBytes() - b.NBytes() })
	for _, d := range work {
		if room -= d.NBytes(); room >= 0 {
			p.Held = append(p.Held, d)
		}
	}
}

// heldBytes returns the size of what a run keeps in memory throughout.
func (p *Plan) heldBytes() (bytes int) {
	for _, d := range p.Held {
		bytes += d.NBytes()
	}
	return bytes
}

// Workers returns how many tasks of a stage may run at once, of those wanted.
func (p *Plan) Workers(s *Stage, wanted int) int {
	return max(min(wanted, s.Tasks().Len(), (p.Memory-p.heldBytes())/max(s.Peak, 1)), 1)
}

// Peak returns the most memory that a run takes with up to so many workers.
func (p *Plan) Peak(workers int) (peak int) {
	for _, s := range p.Stages {
		peak = max(peak, p.Workers(s, workers)*s.Peak)
	}
	return peak + p.heldBytes()
}

// Spent returns the datasets of the work that nothing reads after stage i.
func (p *Plan) Spent(i int) (spent []*dataset.Dataset) {
	for k, s := range p.Stages[i:] {
		s.Walk(func(n *graph.Node) {
			if !s.Reads(n) || n.Data.Format != dataset.Work {
				return
			}
			if spent = slices.DeleteFunc(spent, func(d *dataset.Dataset) bool { return d == n.Data }); k == 0 {
				spent = append(spent, n.Data)
			}
		})
	}
	return spent
}

// Consumed returns those of the Spent datasets whose chunks in a task's block no other task reads.
// That is sure where the stage only goes element by element, and its blocks are whole chunks.
func (p *Plan) Consumed(i int) []*dataset.Dataset {
	s, inPlace := p.Stages[i], true
	s.Walk(func(n *graph.Node) {
		inPlace = inPlace && (s.Reads(n) || n.Kind == graph.Scalar || n.Kind == graph.Ufunc || n.Kind == graph.Cast || n.IsRechunk())
	})
	return slices.DeleteFunc(p.Spent(i), func(d *dataset.Dataset) bool {
		return !inPlace || slices.Contains(p.Held, d) || !slices.Equal(d.Shape, s.Roots[0].Shape) || !slices.Equal(wholeCells(s.Block, d.Chunks, d.Shape), s.Block)
	})
}
