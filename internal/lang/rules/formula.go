package rules

import (
	"slices"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/jit/ir"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
	"github.com/numjit/numjit/internal/vm/tracer"
)

// An operation on rows of up to a few hundred elements gives a virtual array that is only
// a formula. Whatever uses it computes it in a loop of the trace's own, which is over
// before kernels would have been found. If a guard fails first, kernels build it.

const (
	maxFormulaSteps = 16
	// rowBudget is the cost of elements, as ops.Loop counts it, that the call of a kernel is worth.
	rowBudget      = 5120
	portableBudget = 120
	basicCost      = 10
	maxRow         = rowBudget / basicCost
)

// A formula is a ufunc of other formulas. Nil stands for the next field of the virtual,
// which is a number or a row.
type formula struct {
	u    *ops.Ufunc
	args []*formula
	temp bool // it goes straight into one operation, which takes a value.Virtual
}

func formulaOf(v val) (f *formula) {
	if v.Type != nil {
		f, _ = v.Type.Data.(*formula)
	}
	return f
}

// next removes the first of a list.
func next[T any](list *[]T) (first T) {
	first, *list = (*list)[0], (*list)[1:]
	return first
}

func (f *formula) build(run *value.Run, fields *[]jitcode.Value, temp value.Op) any {
	if f == nil {
		return next(fields).Ref
	}
	var args [3]any
	for i, arg := range f.args {
		args[i] = arg.build(run, fields, value.Temp)
	}
	return numpy.Apply(run, f.u, temp, args[:len(f.args)])
}

// newFormula returns u(args) as a virtual, unchecked.
func (r recorder) newFormula(u *ops.Ufunc, args []val) val {
	f, rt := &formula{u: u, temp: host.IsTemp(r.fn)}, r.Runtime
	var fields []val
	for _, v := range args {
		if isShort(v) {
			r.Force(v)
		}
		if f.args = append(f.args, formulaOf(v)); formulaOf(v) != nil {
			fields = append(fields, v.Fields...)
		} else {
			fields = append(fields, v)
		}
	}
	return tracer.Virtual(&tracer.VirtualType{
		Name: u.Name, Identity: true, Reads: 1<<ir.Headers | 1<<ir.Elements, Data: f,
		Make:   func(fields []jitcode.Value) any { return f.build(rt.run, &fields, 0) },
		Record: func(r *tracer.Recorder, v val) val { return recorder{Recorder: r, Runtime: rt}.compute(v) },
	}, fields...)
}

// handOver returns the arguments for a call that takes virtual arrays. Kernels compute a
// temporary formula into memory that they reuse, which beats a new array.
func (r recorder) handOver(args []val) []val {
	args, run := slices.Clone(args), r.run
	for i, v := range args {
		if f := formulaOf(v); f != nil && f.temp {
			build := func(fields []jitcode.Value) any { return f.build(run, &fields, value.Temp) }
			args[i] = tracer.Virtual(&tracer.VirtualType{Name: f.u.Name, Make: build}, v.Fields...)
		}
	}
	return args
}

// keepFormula lets a temporary formula become the value of a variable or an item.
func keepFormula(v val) {
	if f := formulaOf(v); f != nil && f.temp {
		shape := *v.Type
		shape.Data, v.Type = &formula{u: f.u, args: f.args}, &shape
	}
}

// compute returns a new array of the elements of a formula, or nil.
func (r recorder) compute(v val) val {
	x, ok := r.row(v)
	if !ok {
		return nil
	}
	result, size := r.New(host.NewRow, r.Ref(x.dt), tracer.Scalar(x.length)), x.dt.ItemSize()
	target := source{r.Read(ir.U64, tracer.Pointer{Base: result.Word}, core.DataOffset, ir.Headers), r.Int(size), size}
	r.Region(func() { r.fill(target, ir.Elements, x) })
	return result
}

// A row is a sequence of elements that a Region can compute.
type row struct {
	dt          dtype.DType
	length      ir.Ref
	at          func(i ir.Ref) ops.Val
	sources     []source // the memory that it reads
	steps, cost int
}

// A source is evenly spaced elements in memory.
type source struct {
	first, stride ir.Ref
	size          int
}

func (r recorder) place(s source, i ir.Ref) tracer.Pointer {
	return tracer.Pointer{Base: s.first, Index: r.Op(ir.Mul, i, s.stride)}
}

// row opens a formula or an array of one axis, under guards, if a loop here beats kernels.
func (r recorder) row(v val) (x row, ok bool) {
	fields := []val{v}
	if formulaOf(v) != nil {
		fields = v.Fields
	}
	if x, ok = r.formulaRow(formulaOf(v), &fields); !ok || x.steps > maxFormulaSteps {
		return x, false
	}
	budget := rowBudget
	if !r.Native() {
		budget = portableBudget
	}
	return x, r.Holds(r.Op(ir.Le, x.length, r.Int(min(budget*(x.steps+1)/(x.cost+basicCost), maxRow))))
}

func (r recorder) memoryRow(v val) (x row, ok bool) {
	a, ok := r.array(v)
	if !ok || len(a.shape) != 1 || !isPlain(a.dt) {
		return x, false
	}
	s := source{r.element(a, 0).Base, r.likelyStride(a, a.strides[0]), a.dt.ItemSize()}
	return row{dt: a.dt, length: a.shape[0], sources: []source{s}, at: r.reader(s, ir.Elements, a.dt)}, true
}

func (r recorder) reader(s source, memory ir.Memory, dt dtype.DType) func(i ir.Ref) ops.Val {
	return func(i ir.Ref) ops.Val {
		return ops.Val{DType: dt, Re: r.Read(ops.PartType(dt), r.place(s, i), 0, memory)}
	}
}

func (r recorder) formulaRow(f *formula, fields *[]val) (x row, ok bool) {
	if f == nil {
		return r.memoryRow(next(fields))
	}
	operands, rows := make([]number, len(f.args)), make([]row, len(f.args))
	for k, arg := range f.args {
		if arg == nil && r.isNumber((*fields)[0]) {
			operands[k], _ = r.number(next(fields))
			continue
		}
		if rows[k], ok = r.formulaRow(arg, fields); !ok || !r.join(&x, rows[k]) {
			return x, false
		}
		operands[k].DType = rows[k].dt
	}
	loop, numbers := r.rowLoop(f.u, operands)
	if loop == nil {
		return x, false
	}
	x.dt, x.steps, x.cost = loop.Out[0], x.steps+1, x.cost+loop.Cost
	x.at = func(i ir.Ref) ops.Val {
		in := slices.Clone(numbers)
		for k := range in {
			if rows[k].at != nil {
				in[k] = rows[k].at(i)
			}
		}
		return r.emit(loop, in...)[0]
	}
	return x, true
}

// join adds what part reads and costs to x, if their lengths are equal.
func (r recorder) join(x *row, part row) bool {
	if x.length == 0 {
		x.length = part.length
	}
	x.sources, x.steps, x.cost = slices.Concat(x.sources, part.sources), x.steps+part.steps, x.cost+part.cost
	return r.Holds(r.Op(ir.Eq, x.length, part.length))
}

// rowLoop returns a loop that cannot fail, and those of its inputs that are numbers.
func (r recorder) rowLoop(u *ops.Ufunc, operands []number) (*ops.Loop, []ops.Val) {
	loop := resolve(u, operands)
	if loop == nil || !isPlain(loop.Out[0]) {
		return nil, nil
	}
	in, ok := r.inputs(loop, operands)
	if !ok {
		return nil, nil
	}
	if u == ops.Power {
		if special := r.fixedPower(loop, in[1]); special != nil {
			return special, in[:1]
		} else if loop.Out[0].IsInteger() {
			return nil, nil
		}
	}
	return loop, in
}

// storeRow assigns x, which has its dtype, to the array v.
func (r recorder) storeRow(v val, x row) bool {
	to, ok := r.row(v)
	if !ok || !r.Holds(r.Op(ir.Eq, to.length, x.length)) {
		return false
	}
	a, _ := r.array(v)
	target := to.sources[0]
	if r.has(a, core.ReadOnly) || !r.Holds(r.Op(ir.Le, r.Int(target.size), r.Op(ir.Abs, target.stride))) {
		return false
	}
	safe := r.Bool(true)
	for _, s := range x.sources {
		safe = r.Op(ir.And, safe, r.Op(ir.Or, r.coincide(target, s), r.apart(target, s, x.length)))
	}
	overlaps := !r.Holds(safe)
	r.Region(func() {
		if overlaps {
			if r.spare == nil {
				r.spare = new([maxRow]uint64)
			}
			spare := source{r.Address(unsafe.Pointer(r.spare)), r.Int(target.size), target.size}
			r.fill(spare, scratchMemory, x)
			x.at = r.reader(spare, scratchMemory, to.dt)
		}
		r.fill(target, ir.Elements, x)
	})
	return true
}

func (r recorder) fill(target source, memory ir.Memory, x row) {
	r.count(r.Int(0), x.length, nil, func(i ir.Ref, _ []ir.Ref) []ir.Ref {
		r.Write(r.place(target, i), 0, x.at(i).Re, memory)
		return nil
	})
}

func (r recorder) coincide(a, b source) ir.Ref {
	return r.Op(ir.And, r.Bool(a.size == b.size), r.Op(ir.And, r.Op(ir.Eq, a.first, b.first), r.Op(ir.Eq, a.stride, b.stride)))
}

// apart records whether n elements of each source lie in ranges that do not meet.
func (r recorder) apart(a, b source, n ir.Ref) ir.Ref {
	extent := func(s source) (low, high ir.Ref) {
		first, span := r.Bitcast(s.first, ir.I64), r.Op(ir.Mul, r.Op(ir.Sub, n, r.Int(1)), s.stride)
		low = r.Op(ir.Add, first, r.Op(ir.Min, span, r.Int(0)))
		return low, r.Op(ir.Add, r.Op(ir.Add, first, r.Op(ir.Max, span, r.Int(0))), r.Int(s.size))
	}
	aLow, aHigh := extent(a)
	bLow, bHigh := extent(b)
	return r.Op(ir.Or, r.Op(ir.Le, aHigh, bLow), r.Op(ir.Le, bHigh, aLow))
}

// count records a loop for i from first up to end, and returns the last values of its variables.
func (r recorder) count(first, end ir.Ref, vars []ir.Ref, turn func(i ir.Ref, vars []ir.Ref) []ir.Ref) []ir.Ref {
	return r.countBy(1, first, end, vars, turn)
}

func (r recorder) countBy(step int, first, end ir.Ref, vars []ir.Ref, turn func(i ir.Ref, vars []ir.Ref) []ir.Ref) []ir.Ref {
	test := func(v []ir.Ref) ir.Ref { return r.Op(ir.Lt, v[0], end) }
	return r.While(append([]ir.Ref{first}, vars...), test, func(v []ir.Ref) []ir.Ref {
		if !r.IsConst(v[0]) {
			r.Poll()
		}
		after := turn(v[0], v[1:])
		return append([]ir.Ref{r.Op(ir.Add, v[0], r.Int(step))}, after...)
	})[1:]
}
