package numpy

import (
	"math/big"
	"reflect"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/ma"
	"github.com/numjit/numjit/np"
)

// operand converts a script's value to what package np takes as an any.
func operand(r *value.Run, x any) any {
	if isOperand(x) {
		return x
	}
	return (&operandWalk{r: r}).convert(x, 0)
}

// keywordValue is operand for a keyword or the spelling of a dtype. There a dict is a
// map[string]any, a class is a dtype and a function is one of Go's, where among data they are objects.
func keywordValue(r *value.Run, x any) any {
	if isOperand(x) {
		return x
	}
	return (&operandWalk{r: r, isKeyword: true}).convert(x, 0)
}

// ToGo converts a script's value for the host: a list becomes a []any, a dict a
// map[string]any, and a NumPy scalar a 0-d array.
func ToGo(r *value.Run, x any) any {
	return (&operandWalk{r: r, forHost: true, isKeyword: true}).convert(x, 0)
}

// ToSaved is ToGo for a file, which may be written once the run has ended. So objects
// that only the run can spell become their text.
func ToSaved(r *value.Run, x any) any {
	return (&operandWalk{r: r, forHost: true, forFile: true, isKeyword: true}).convert(x, 0)
}

func spelledObjects(r *value.Run, a *np.Array) *np.Array {
	a = a.Copy(env(r))
	element.EachObject(header(a), func(slot *any) {
		if _, isArray := (*slot).(*np.Array); isArray || !isOperand(*slot) {
			*slot = r.Env.Objects.Str(*slot)
		}
	})
	return (*np.Array)(header(a).In(nil))
}

// isOperand reports whether x is the same in scripts and in Go.
func isOperand(x any) bool {
	switch x.(type) {
	case *np.Array, float64, int, bool, nil, string, uint, *big.Int, complex128, value.Bytes:
		return true
	}
	return false
}

// An operandWalk counts what it copies, since lists that share their items can
// describe far more than memory holds.
type operandWalk struct {
	r         *value.Run
	copied    int
	forHost   bool
	forFile   bool
	isKeyword bool
	isDType   bool
}

// openSequence returns the []any, tuple or array that NumPy sees in x, with its items as they are, or else x.
func openSequence(r *value.Run, x any) any {
	x = value.ArrayLike(r, x)
	if a, ok := scalarArray(r, x); ok {
		return a
	}
	switch x := x.(type) {
	case *value.List:
		return x.Items
	case *value.NamedTuple:
		return x.Items
	case value.Range, *value.LongRange:
		return value.Collect(r, x)
	case value.Exporter:
		return x.Export(r)
	case bind.ArrayHolder:
		return x.AsArray()
	case *flatIter:
		return x.array.Flatten()
	}
	return x
}

func (w *operandWalk) convert(x any, depth int) any {
	if w.forHost {
		if m := ToMasked(w.r, x); m != nil && ma.IsMasked(m) {
			value.Raise(value.TypeError, "the result has masked elements, for which a file has no place; use its method filled")
		}
		x = goTime(w.r, x)
	} else if w.isDType {
		x = spelling(w.r, x)
	} else if w.isKeyword { // among data, dates are objects
		x = numpyTime(w.r, x)
	} else if depth > 0 {
		x = asElement(w.r, x)
	}
	if list, ok := x.(*value.List); ok { // opening it would box the items once more
		return w.items(list.Items, depth)
	}
	opened := openSequence(w.r, x)
	switch v := opened.(type) {
	case []any:
		return w.items(v, depth)
	case value.Tuple:
		return value.Tuple(w.items(v, depth))
	case *value.DType:
		return v.DType
	case *np.Array:
		if w.forFile && v.DType().HasObject() {
			return spelledObjects(w.r, v)
		}
	}
	switch {
	case isOperand(opened):
		return opened
	case w.isKeyword:
		return w.keyword(opened, depth)
	}
	return x
}

func (w *operandWalk) keyword(x any, depth int) any {
	switch x := x.(type) {
	case *value.Dict:
		return w.mapping(x, depth)
	case *value.Instance:
		if n, ok := value.AsIndex(x); ok && !w.forHost {
			return n
		}
	case *value.Type:
		if _, ok := x.Data.(dtype.DType); ok || x.Module == "" {
			return toDType(w.r, x)
		}
	}
	if value.IsCallable(x) {
		return bind.Callback(w.r, x, reflect.TypeFor[func(...any) any]())
	}
	return x
}

// items returns the items themselves if none of them needs converting.
func (w *operandWalk) items(items []any, depth int) []any {
	const deepest = 2 * layout.MaxAxes
	if depth > deepest {
		value.Raise(value.ValueError, "the sequence is nested more than %d deep", deepest)
	}
	var converted []any
	for i, item := range items {
		w.r.Tick()
		if _, isArray := item.(*np.Array); isOperand(item) && (!isArray || !w.isDType && !w.forFile) {
			continue
		}
		if converted == nil {
			w.count(len(items))
			converted = append(converted, items...)
		}
		converted[i] = w.convert(item, depth+1)
	}
	if converted == nil {
		return items
	}
	return converted
}

func (w *operandWalk) count(n int) {
	const step = 1 << 16
	if w.copied += n; w.copied/step != (w.copied-n)/step {
		w.r.Reserve(w.copied, 2*value.ItemSize)
	}
}

func (w *operandWalk) mapping(d *value.Dict, depth int) map[string]any {
	m := make(map[string]any, d.Len())
	for key, v := range d.All() {
		m[value.Str(w.r, key)] = w.items([]any{v}, depth)[0]
	}
	return m
}
