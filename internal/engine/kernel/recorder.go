package kernel

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
)

// A recorder collects the stages of a plan, while they are worked out on placeholders.
type recorder struct {
	plan         *Plan
	inputs       int
	placeholders []*placeholder // the inputs, and then the arrays that stages compute
	next         int            // the address of the next placeholder
}

// A placeholder stands for an input, or for an array that a stage computes.
type placeholder struct {
	core.Array
	number      int
	first, last int      // the stages that touch it
	home        location // where it lies at run time
	kept        bool     // it is an input or a result, and so no part of the scratch memory
}

// Placeholders that overlap nothing lie between these addresses, above all real ones.
const firstPlaceholder, lastPlaceholder = 1 << 58, 1 << 61

// begin starts a plan, and returns a placeholder for each input. The destinations are the
// last of those. Placeholders overlap a destination's just as the arrays do, and no other.
func (r *recorder) begin(inputs []*core.Array, destinations int) []*core.Array {
	prepared.Add(1)
	r.plan, r.inputs, r.next = &Plan{level: cpu.Active}, len(inputs), firstPlaceholder
	all, headers := make([]placeholder, len(inputs)), make([]*core.Array, len(inputs))
	for i, a := range inputs {
		start, end := a.Bounds()
		address := int(uintptr(a.Data()))
		if !slices.ContainsFunc(inputs[len(inputs)-destinations:], func(dst *core.Array) bool { return core.MayOverlap(a, dst) }) {
			address += r.reserve(end-start) - start
		}
		p := &all[i]
		p.DescribePlaceholder(a, address)
		p.number, p.home.slot, p.kept = i, i, true
		r.placeholders, headers[i] = append(r.placeholders, p), &p.Array
	}
	return headers
}

func (r *recorder) reserve(bytes int) (address int) {
	if bytes > lastPlaceholder-r.next {
		fault.Raise(fault.Memory, "unable to allocate %d bytes for an intermediate result", bytes)
	}
	address, r.next = r.next, r.next+bytes+1
	return address
}

// temporary returns a placeholder for a dense array that a stage will compute.
func (r *recorder) temporary(dt dtype.DType, shape []int, order layout.Order) *core.Array {
	p := &placeholder{number: len(r.placeholders), first: none}
	address := r.reserve(layout.Bytes(shape, dt.ItemSize()))
	p.Describe(nil, dt, shape, order)
	p.PlaceAt(address)
	r.placeholders = append(r.placeholders, p)
	return &p.Array
}

func placeholderOf(a *core.Array) (_ *placeholder, offset int) {
	root, offset := a.Origin()
	return (*placeholder)(unsafe.Pointer(root)), offset
}

// record appends a stage on the operands, which are placeholders or views of them.
func (r *recorder) record(s stage, operands ...*core.Array) {
	s.operands = make([]location, len(operands))
	for i, a := range operands {
		p, offset := placeholderOf(a)
		if p.last = len(r.plan.stages); p.first == none {
			p.first = p.last
		}
		s.operands[i] = location{p.number, offset} // until finish knows its slot
	}
	r.plan.stages = append(r.plan.stages, s)
	r.plan.checked = r.plan.checked || s.code != nil && operationsOf(s.code.terms) != nil
}

// yield makes a the plan's next result.
func (r *recorder) yield(a *core.Array) {
	p, offset := placeholderOf(a)
	if !p.kept {
		p.kept, p.home.slot = true, r.inputs+len(r.plan.fresh)
		r.plan.fresh = append(r.plan.fresh, &p.Array)
	}
	result := outcome{location: location{p.home.slot, offset}}
	if a != &p.Array {
		result.view = a
	}
	r.plan.results = append(r.plan.results, result)
}

// finish returns the plan, and leaves r ready for another.
func (r *recorder) finish() *Plan {
	r.layOutScratch()
	plan := r.plan
	for _, s := range plan.stages {
		for i, operand := range s.operands {
			home := r.placeholders[operand.slot].home
			s.operands[i] = location{home.slot, home.offset + operand.offset}
		}
	}
	clear(r.placeholders)
	*r = recorder{placeholders: r.placeholders[:0]}
	return plan
}

// layOutScratch gives each temporary the first gap among those that are in use while it is.
func (r *recorder) layOutScratch() {
	temporaries := slices.DeleteFunc(slices.Clone(r.placeholders[r.inputs:]), func(p *placeholder) bool { return p.kept || p.first == none })
	slices.SortStableFunc(temporaries, func(p, q *placeholder) int { return p.first - q.first })
	size := func(p *placeholder) int { return arith.RoundUp(max(p.Size()*p.DType().ItemSize(), 1), cacheLine) }
	var live []*placeholder // by offset
	for _, p := range temporaries {
		live = slices.DeleteFunc(live, func(q *placeholder) bool { return q.last < p.first })
		offset, i := 0, 0
		for ; i < len(live) && offset+size(p) > live[i].home.offset; i++ {
			offset = live[i].home.offset + size(live[i])
		}
		p.home = location{r.inputs + len(r.plan.fresh), offset}
		live = slices.Insert(live, i, p)
		r.plan.scratch, r.plan.longest = max(r.plan.scratch, offset+size(p)), max(r.plan.longest, p.Size())
	}
}
