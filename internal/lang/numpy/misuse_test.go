package numpy

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/builtin"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/np"
)

// everyKind returns fresh values of every kind, since calls may change them.
func everyKind(r *value.Run) []any {
	length, _ := builtin.Lookup("len")
	return []any{
		nil, true, 0, 1, 2, -1, uint(1 << 63), 0.5, 1i, "", "a", value.Bytes("a"), value.Ellipsis, value.FloatType, length,
		value.Tuple{}, value.Tuple{1, 0}, value.NewList(nil), value.NewList([]any{1, 2.0}), value.NewList([]any{nil}),
		value.NewDict(), value.NewSet(), value.Slice{}, value.Range{Stop: 2, Step: 1},
		value.Int64(1), value.Float64(2), value.Scalar{DType: dtype.Datetime64(dtype.Generic)}, scalarOf(r, np.NewArray("a")), dtype.Int8,
		np.NewArray(1), np.Arange(3), np.Ones(dtype.Float64, 2, 2), np.Zeros(dtype.Float32, 0), np.Zeros(dtype.Bool, 2, 0),
		np.NewArray([]string{"a", "b"}), np.Zeros(dtype.MustParse("i4,f4"), 2), np.Zeros(dtype.MustParse("m8[s]"), 2),
	}
}

// survives fails the test if f panics with anything but an exception.
func survives(t *testing.T, what string, operands []any, f func()) {
	defer func() {
		if p := recover(); p != nil && value.Caught(p) == nil {
			t.Errorf("%s %v: %v\n%s", what, operands, p, debug.Stack())
		}
	}()
	f()
}

func newRun(t *testing.T) *value.Run {
	r := &value.Run{Env: core.StartRun(t.Context(), 1<<26)}
	r.Env.Objects = Objects(r)
	r.Import = func(name string) any { return value.NewModule(name) }
	return r
}

func TestOperationsRefuseWrongOperandsCleanly(t *testing.T) {
	r := newRun(t)
	for i := range everyKind(r) {
		for j := range everyKind(r) {
			all := everyKind(r)
			x, y := all[i], all[j]
			for op := range value.Neg {
				survives(t, op.String(), []any{x, y}, func() { value.Binary(r, op, x, y) })
			}
			survives(t, "in", []any{x, y}, func() { value.Contains(r, x, y) })
			survives(t, "[]", []any{x, y}, func() { value.GetItem(r, x, y) })
			survives(t, "[]=", []any{x, y}, func() { value.SetItem(r, x, y, y) })
			survives(t, "+=", []any{x, y}, func() { value.InPlace(r, value.Add, x, y) })
		}
	}
}

// This also checks that every row's signature fits its Go function.
func TestFunctionsRefuseWrongArgumentsCleanly(t *testing.T) {
	r, random := newRun(t), rand.New(rand.NewPCG(1, 2))
	try := func(name string, lookup func() any) {
		for round := range 16 {
			all, args := everyKind(r), make([]any, round%4)
			for i := range args {
				args[i] = all[random.IntN(len(all))]
			}
			survives(t, name, args, func() { value.Repr(r, value.Call(r, lookup(), args, nil)) })
		}
	}
	for _, name := range builtin.Names() {
		try(name, func() any { v, _ := builtin.Lookup(name); return v })
	}
	for _, module := range bind.Modules() {
		for _, name := range bind.Lookup(module).Names() {
			if module != "time" {
				try(module+"."+name, func() any { return value.GetAttr(r, bind.Lookup(module), name) })
			}
		}
	}
	for i, x := range everyKind(r) {
		for _, name := range value.Dir(x) {
			try(fmt.Sprintf("(%v).%s", x, name), func() any { return value.GetAttr(r, everyKind(r)[i], name) })
		}
	}
}
