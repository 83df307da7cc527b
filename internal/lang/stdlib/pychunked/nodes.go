// Package pychunked is the Go half of the module numjit.chunked: package chunked's arrays, as
// nodes that the module's class wraps, and their evaluation within a run's grants and limits.
package pychunked

import (
	"slices"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/numpy"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

type (
	node = *chunked.Array
	row  = bind.Row
)

const (
	module     = "numjit.chunked"
	smallBytes = 32 << 20 // as _SMALL in the module
)

func init() {
	bind.ScriptedModule(module)
	bind.Functions(bind.Module("numjit._chunked"), func() []row { return append(functions(), runners()...) })
	t := bind.Class[node]("numjit._chunked", "Node")
	bind.Properties(t, func() []row {
		return []row{{"shape", node.Shape}, {"dtype", node.DType}, {"chunks", node.Chunks}, {"real", node.Real}, {"imag", node.Imag}}
	})
	bind.Methods(t, methods)
}

// Wrap returns a chunked array as a script sees it.
func Wrap(r *value.Run, a *chunked.Array) any { return send(r, "Array", a) }

// Unwrap returns the chunked array that x is, or nil.
func Unwrap(r *value.Run, x any) *chunked.Array {
	if _, imported := r.Modules.Get(r, module); !imported {
		return nil
	}
	a, _ := send(r, "_unwrapped", x).(node)
	return a
}

// Computed returns x with its chunked arrays, also those in tuples, lists and dicts, replaced by their values.
func Computed(r *value.Run, x any) any {
	if !Holds(r, x) {
		return x
	}
	return send(r, "_computed", x)
}

// Printable is Computed that leaves large arrays as they are. One on its own computes no more than it prints.
func Printable(r *value.Run, x any) any {
	if !Holds(r, x) || Unwrap(r, x) != nil {
		return x
	}
	return send(r, "_printable", x)
}

// Holds reports whether x has any such arrays.
func Holds(r *value.Run, x any) bool {
	_, imported := r.Modules.Get(r, module)
	return imported && value.Truth(r, send(r, "_found", x))
}

func send(r *value.Run, name string, x any) any {
	return value.CallWith(r, value.GetAttr(r, r.Import(module), name), x)
}

func methods() []row {
	return []row{
		{"index(self, index)", func(r *value.Run, a node, index bind.Raw) node { return a.Index(numpy.Indices(r, index)...) }},
		{"transpose(self, axes)", func(a node, axes []int) node { return a.Transpose(axes...) }},
		{"reshape(self, shape)", func(a node, shape []int) node { return a.Reshape(shape...) }},
		{"rechunk(self, chunks)", func(a node, chunks []int) node { return a.Rechunk(chunks...) }},
		{"broadcast_to(self, shape)", chunked.BroadcastTo},
		{"astype(self, dtype, casting='unsafe')", node.AsType},
		{"clip(self, low, high)", node.Clip},
		{"round(self, decimals=0)", node.Round},
		{"matmul(self, other, **keywords)", node.MatMul},
		{"histogram(self, **keywords)", chunked.Histogram},
		{"sum(self, **keywords)", node.Sum},
		{"prod(self, **keywords)", node.Prod},
		{"max(self, **keywords)", node.Max},
		{"min(self, **keywords)", node.Min},
		{"any(self, **keywords)", node.Any},
		{"all(self, **keywords)", node.All},
		{"mean(self, **keywords)", node.Mean},
		{"var(self, **keywords)", node.Var},
		{"std(self, **keywords)", node.Std},
		{"argmax(self, **keywords)", node.ArgMax},
		{"argmin(self, **keywords)", node.ArgMin},
		{"nansum(self, **keywords)", chunked.NanSum},
		{"nanprod(self, **keywords)", chunked.NanProd},
		{"nanmax(self, **keywords)", chunked.NanMax},
		{"nanmin(self, **keywords)", chunked.NanMin},
		{"nanmean(self, **keywords)", chunked.NanMean},
		{"nanvar(self, **keywords)", chunked.NanVar},
		{"nanstd(self, **keywords)", chunked.NanStd},
		{"nanargmax(self, **keywords)", chunked.NanArgMax},
		{"nanargmin(self, **keywords)", chunked.NanArgMin},
	}
}

func functions() []row {
	return []row{
		{"from_array(a)", func(a *np.Array) node { return chunked.FromArray(a) }},
		{"snapshot(a)", snapshot},
		{"is_compiled(ufunc)", func(ufunc bind.Raw) bool { return rowOf(ufunc) != nil }},
		{"apply(ufunc, operands, **keywords)", apply},
		{"reduce(ufunc, a, **keywords)", func(ufunc bind.Raw, a node, opts ...np.Option) node { return chunked.Reduce(opOf(ufunc), a, opts...) }},
		{"where(condition, x, y)", chunked.Where},
		{"concatenate(arrays, axis=0, **keywords)", chunked.Concatenate},
		{"stack(arrays, axis=0, **keywords)", chunked.Stack},
		{"map_blocks(f, arrays, **keywords)", mapBlocks},
	}
}

// snapshot returns the node of a copy, as a script may change its operand before anything is
// computed. A mapped file may not fit in memory, so like any other file it is read when needed.
func snapshot(r *value.Run, a *np.Array) node {
	if h := npcall.Header(a); !h.Is(core.Mapped) || a.NBytes() <= smallBytes {
		a = a.Copy(np.Option(core.WithEnv(r.Env)))
	}
	return chunked.FromArray(a)
}

func rowOf(ufunc any) (row *ops.Ufunc) {
	if b, ok := ufunc.(*value.Builtin); ok {
		row, _ = b.Data.(*ops.Ufunc)
	}
	return row
}

func opOf(ufunc any) (op np.Op) {
	if row := rowOf(ufunc); row != nil {
		op, _ = np.LookupOp(row.Name)
	}
	return op
}

// apply returns both results of a ufunc, of which the second may be None.
func apply(ufunc bind.Raw, operands []any, opts ...np.Option) (first, second bind.Raw) {
	a, b := chunked.ApplyPair(opOf(ufunc), withOptions(operands, opts)...)
	if b == nil {
		return a, nil
	}
	return a, b
}

func withOptions(operands []any, opts []np.Option) []any {
	args := slices.Clone(operands)
	for _, option := range opts {
		args = append(args, option)
	}
	return args
}
