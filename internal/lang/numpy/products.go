package numpy

import (
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/algo/einsum"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

func defineProducts() {
	bind.Functions(numpy, func() []row {
		return []row{
			{"vdot(a, b, /)", np.VDot},
			{"inner(a, b, /)", np.Inner},
			{"outer(a, b, out=None)", np.Outer},
			{"tensordot(a, b, axes=2) -> array", np.TensorDot},
			{"kron(a, b)", np.Kron},
			{"cross(a, b, axisa=-1, axisb=-1, axisc=-1, axis=None)", np.Cross},
			{"einsum(*operands, out=None, dtype=None, order='K', casting='safe', optimize=False)", func(operands []any, opts ...np.Option) *np.Array {
				subscripts, rest := einsumArguments(operands, opts)
				return np.Einsum(subscripts, rest...)
			}},
			{"einsum_path(*operands, optimize='greedy')", einsumPath},
		}
	})
	both(func() []row {
		return []row{
			{"dot(a, b, out=None)", np.Dot},
			{"trace(a, offset=0, axis1=0, axis2=1, dtype=None, out=None)", np.Trace},
		}
	})
}

func einsumPath(operands []any, opts ...np.Option) value.Tuple {
	subscripts, rest := einsumArguments(operands, opts)
	path, report := np.EinsumPath(subscripts, rest...)
	steps := []any{"einsum_path"}
	for _, step := range path {
		steps = append(steps, value.TupleOf(step))
	}
	return value.Tuple{steps, report}
}

// einsumArguments takes subscripts before the operands, or a list of numbers after each and perhaps one for the result.
func einsumArguments(operands []any, opts []np.Option) (string, []any) {
	if len(operands) == 0 {
		value.Raise(value.ValueError, "einsum needs subscripts and at least one operand")
	}
	if ascii, ok := operands[0].(value.Bytes); ok {
		operands[0] = string(ascii)
	}
	subscripts, isText := operands[0].(string)
	arrays := slices.Clone(operands[1:])
	if !isText {
		var terms []string
		for arrays = nil; len(operands) >= 2; operands = operands[2:] {
			arrays, terms = append(arrays, operands[0]), append(terms, sublist(operands[1]))
		}
		subscripts = strings.Join(terms, ",")
		if len(operands) == 1 {
			subscripts += "->" + sublist(operands[0])
		}
	}
	return subscripts, append(arrays, opts)
}

// sublist spells a list of numbers and ellipses as subscripts.
func sublist(list any) string {
	var items []any
	switch list := list.(type) {
	case []any:
		items = list
	case core.Tuple:
		items = list
	case *np.Array:
		items, _ = list.ToList().([]any)
	default:
		value.Raise(value.TypeError, "einsum: the subscripts for each operand must be a list or a tuple")
	}
	var term strings.Builder
	for _, item := range items {
		if n, ok := core.AsInt(item); ok {
			term.WriteString(einsum.Letter(n))
		} else if item == value.Ellipsis {
			term.WriteString("...")
		} else {
			value.Raise(value.TypeError, "einsum: each subscript must be either an integer or an ellipsis")
		}
	}
	return term.String()
}
