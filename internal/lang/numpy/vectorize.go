package numpy

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A vectorized function calls a script's function once for each element of its arguments.
type vectorized struct {
	fn       any
	types    []dtype.DType // of the results; nil leaves that to the first call
	excluded []any         // positions and keywords that are passed whole
	inputs   []int         // with a signature, the number of core axes of each argument
}

func defineVectorized() {
	t := &value.Type{Name: "ufunc", Module: "numpy"}
	value.Register[*vectorized](t)
	t.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any {
		return x.(*vectorized).call(r, args, kw)
	}
}

func newVectorized(r *value.Run, fn, types, _, excluded, _, signature raw) *vectorized {
	v := &vectorized{fn: fn}
	if signature != nil {
		v.inputs = coreRanks(value.String(r, signature))
	}
	if types != nil {
		for t := range value.Each(r, types) {
			v.types = append(v.types, toDType(r, t))
		}
	}
	if excluded != nil {
		v.excluded = value.Collect(r, excluded)
	}
	return v
}

// coreRanks counts the axes of each input of a signature such as "(m,n),(n)->(m)".
func coreRanks(signature string) (ranks []int) {
	inputs, _, ok := strings.Cut(strings.Join(strings.Fields(signature), ""), "->")
	if !ok || !strings.HasPrefix(inputs, "(") || !strings.HasSuffix(inputs, ")") {
		value.Raise(value.ValueError, "not a valid gufunc signature: %s", signature)
	}
	for axes := range strings.SplitSeq(inputs[1:len(inputs)-1], "),(") {
		ranks = append(ranks, len(strings.FieldsFunc(axes, func(c rune) bool { return c == ',' })))
	}
	return ranks
}

// stack broadcasts the operands along all but their core axes.
func (v *vectorized) stack(operands []any) *walk {
	if len(operands) != len(v.inputs) {
		value.Raise(value.TypeError, "wrong number of positional arguments: expected %d, got %d", len(v.inputs), len(operands))
	}
	outer, cores := make([]any, len(operands)), make([][]int, len(operands))
	for i, x := range operands {
		shape := x.(*np.Array).Shape()
		split := len(shape) - v.inputs[i]
		if split < 0 {
			value.Raise(value.ValueError, "%d-dimensional argument does not have enough dimensions for its %d core dimensions", len(shape), v.inputs[i])
		}
		outer[i], cores[i] = np.BroadcastTo(false, shape[:split]), shape[split:]
	}
	w := broadcastWalk(outer)
	for i, x := range operands {
		w.arrays[i] = np.BroadcastTo(x, slices.Concat(w.shape, cores[i]))
	}
	return w
}

func (v *vectorized) call(r *value.Run, args []any, kw []value.Keyword) any {
	r.Enter()
	defer r.Leave()
	args, kw = slices.Clone(args), slices.Clone(kw)
	value.ForceAll(r, args)
	var slots []*any // the arguments that take each element in turn
	var operands []any
	add := func(name any, slot *any) {
		if !slices.ContainsFunc(v.excluded, func(x any) bool { return value.Equal(r, x, name) }) {
			slots, operands = append(slots, slot), append(operands, toArray(r, *slot))
		}
	}
	for i := range args {
		add(i, &args[i])
	}
	for i := range kw {
		add(kw[i].Name, &kw[i].Value)
	}
	var w *walk
	if v.inputs == nil {
		w = broadcastWalk(operands)
	} else {
		w = v.stack(operands)
	}
	if w.size() == 0 && v.types == nil {
		value.Raise(value.ValueError, "cannot call `vectorize` on size 0 inputs unless `otypes` is set")
	}
	r.Reserve(w.size(), 2*value.ItemSize)
	columns := make([][]any, len(v.types))
	sources := make([]func(n int) any, len(slots))
	for i, a := range w.arrays {
		sources[i] = v.source(r, w, a)
	}
	for n := range w.size() {
		r.Tick()
		for i, source := range sources {
			*slots[i] = source(n)
		}
		columns = appendResults(r, columns, value.Call(r, v.fn, args, kw))
	}
	return v.arrays(r, columns, w.shape)
}

// source returns what gives the argument of each call, from an array that w has broadcast.
func (v *vectorized) source(r *value.Run, w *walk, a *np.Array) func(n int) any {
	switch {
	case v.inputs != nil:
		return func(n int) any { return getItem(r, a, w.index(n)) }
	case a.DType() == dtype.Float64:
		return sourceOf[float64](r, a)
	case a.DType() == dtype.Int64:
		return sourceOf[int](r, a)
	}
	return func(n int) any { return value.Plain(r, getItem(r, a, w.index(n))) }
}

func sourceOf[T int | float64](r *value.Run, a *np.Array) func(n int) any {
	items := core.Elements[T](header(np.NewArray(a, np.WithOrder("C"), env(r))))
	return func(n int) any { return items[n] }
}

// appendResults adds what one call returned, a value or a tuple of them, to a column each.
func appendResults(r *value.Run, columns [][]any, returned any) [][]any {
	results, several := returned.(value.Tuple)
	if !several && len(columns) == 1 {
		columns[0] = append(columns[0], operand(r, returned))
		return columns
	}
	if !several {
		results = value.Tuple{returned}
	}
	if len(columns) == 0 {
		columns = make([][]any, len(results))
	}
	for i, x := range value.Unpack(r, results, len(columns)) {
		columns[i] = append(columns[i], operand(r, x))
	}
	return columns
}

func (v *vectorized) arrays(r *value.Run, columns [][]any, shape []int) any {
	arrays := make(value.Tuple, len(columns))
	for i, column := range columns {
		var dt dtype.DType
		if v.types != nil {
			dt = v.types[i]
		} else if dt = np.AsArray(column[0], env(r)).DType(); dt.IsText() {
			dt = dt.WithLength(0)
		}
		all := np.NewArray(column, np.WithDType(dt), env(r))
		if v.inputs == nil && all.NDim() > 1 {
			value.Raise(value.ValueError, "setting an array element with a sequence; give vectorize a signature")
		}
		arrays[i] = all.Reshape(slices.Concat(shape, all.Shape()[1:])...)
	}
	if len(arrays) == 1 {
		return arrays[0]
	}
	return arrays
}
