package bind

import (
	"slices"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// A vectorized function calls a script's function once for each element of its arguments.
type vectorized struct {
	fn       any
	types    []dtype.DType // of the results; nil leaves that to the first call
	excluded []any         // positions and keywords that are passed whole
}

func init() {
	t := class[*vectorized]("numpy", "vectorize")
	constructor(t, row{"vectorize(pyfunc, otypes=None, doc=None, excluded=None)", newVectorized})
	t.Call = func(r *value.Run, x any, args []any, kw []value.Keyword) any {
		return x.(*vectorized).call(r, args, kw)
	}
}

func newVectorized(r *value.Run, fn, types, _, excluded raw) *vectorized {
	v := &vectorized{fn: fn}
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
	w := broadcastWalk(operands)
	if w.size() == 0 && v.types == nil {
		value.Raise(value.ValueError, "cannot call `vectorize` on size 0 inputs unless `otypes` is set")
	}
	r.Reserve(w.size(), 2*value.ItemSize)
	columns := make([][]any, len(v.types))
	for items := range value.Each(r, broadcast{w}) {
		for i, item := range items.(value.Tuple) {
			*slots[i] = value.Plain(r, item)
		}
		columns = appendResults(r, columns, value.Call(r, v.fn, args, kw))
	}
	return v.arrays(r, columns, w.shape)
}

// appendResults adds what one call returned, a value or a tuple of them, to a column each.
func appendResults(r *value.Run, columns [][]any, returned any) [][]any {
	results, several := returned.(value.Tuple)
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
		arrays[i] = np.NewArray(column, np.WithDType(dt), env(r)).Reshape(shape...)
	}
	if len(arrays) == 1 {
		return arrays[0]
	}
	return arrays
}
