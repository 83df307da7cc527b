package graph

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/chunks/dataset"
	"github.com/numjit/numjit/internal/engine/kernel"
	"github.com/numjit/numjit/np"
)

// A Weak is a Go number that stands for a Python scalar, and so takes its dtype from the other operands.
type Weak struct{ Value any }

// MarshalText writes the number's type and value.
func (w *Weak) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%T %[1]v", w.Value), nil }

// UnmarshalText reads what MarshalText wrote.
func (w *Weak) UnmarshalText(text []byte) (err error) {
	switch kind, digits, _ := strings.Cut(string(text), " "); kind {
	case "int":
		w.Value, err = strconv.Atoi(digits)
	case "uint":
		var n uint64
		n, err = strconv.ParseUint(digits, 10, 64)
		w.Value = uint(n)
	case "float64":
		w.Value, err = strconv.ParseFloat(digits, 64)
	case "complex128":
		w.Value, err = strconv.ParseComplex(digits, 128)
	default:
		n := new(big.Int)
		w.Value, err = n, n.UnmarshalText([]byte(digits))
	}
	return err
}

// Of returns x, which is a node or whatever np takes for an array, as a node.
func Of(x any) *Node {
	if n, ok := x.(*Node); ok {
		return n
	}
	return ofArray(np.AsArray(x))
}

// operand is Of that leaves a Go number weak.
func operand(x any) *Node {
	switch x.(type) {
	case int, uint, float64, complex128, *big.Int:
		return &Node{Kind: Scalar, DType: dataset.DType{DType: dtype.Bool}, Weak: &Weak{x}}
	}
	return Of(x).Computable()
}

// Computable returns n, unless it holds what chunked arrays can only move.
func (n *Node) Computable() *Node {
	if !kernel.Handles(n.Type()) {
		fault.Raise(fault.Unsupported, "chunked arrays of %s can be sliced, joined and saved, but have no chunked form of arithmetic", n.Type().Repr())
	}
	return n
}

// Apply returns the results of a ufunc.
func Apply(op np.Op, operands ...any) []*Node {
	args, standIns := make([]*Node, len(operands)), make([]any, len(operands))
	for i, x := range operands {
		if args[i] = operand(x); args[i].Kind == Scalar {
			standIns[i] = x
		} else {
			standIns[i] = args[i].standIn()
		}
	}
	first, second := op.Call(standIns)
	constant := !slices.ContainsFunc(args, func(arg *Node) bool { return arg.Kind != Scalar })
	var results []*Node
	for i, result := range []*np.Array{first, second} {
		if result != nil && constant {
			results = append(results, ofArray(result))
		} else if result != nil {
			n := newNode(Ufunc, result.DType(), result.Shape(), args...)
			n.Op, n.Result = op.String(), i
			results = append(results, n.adoptChunks())
		}
	}
	return results
}

// CastOperands replaces each operand of a ufunc by its cast to the loop that the options choose.
func CastOperands(op np.Op, operands []any, opts []np.Option) {
	types := slices.Clone(operands)
	for i, x := range operands {
		if n := operand(x); n.Kind != Scalar {
			types[i] = n.Type()
		}
	}
	in, _ := op.Loop(types, opts...)
	for i, x := range operands {
		if _, isArray := types[i].(dtype.DType); isArray {
			operands[i] = Of(x).AsType(in[i])
		} else {
			operands[i] = np.Full(nil, x, np.WithDType(in[i]))
		}
	}
}

// Op returns the ufunc of that name.
func Op(name string) np.Op {
	op, ok := np.LookupOp(name)
	if !ok {
		fault.Raise(fault.Value, "there is no ufunc %q", name)
	}
	return op
}

// AsType returns n cast to dt in any way.
func (n *Node) AsType(dt dtype.DType) *Node {
	if dt == n.Type() {
		return n
	}
	return newNode(Cast, dt, n.Shape, n.Computable()).Computable().adoptChunks()
}

// Function returns a Call of one of the functions above.
func Function(op string, parameter int, dt dtype.DType, shape []int, args ...*Node) *Node {
	n := newNode(Call, dt, shape, args...)
	n.Op, n.N = op, parameter
	return n.adoptChunks()
}
