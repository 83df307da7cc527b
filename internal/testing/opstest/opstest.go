// Package opstest runs ufuncs over Go slices, for the tests of the table and its maths.
package opstest

import (
	"fmt"
	"reflect"
	"sync"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/jit"
	"github.com/numjit/numjit/internal/jit/ir"
)

var programs sync.Map // *ops.Loop to *jit.Program

// Call applies u to slices of one length, whose element types are those of one of
// its loops, and returns its first result.
func Call[T any](u *ops.Ufunc, slices ...any) []T {
	var in []ops.Operand
	var args []ir.Arg
	for _, s := range slices {
		v := reflect.ValueOf(s)
		in = append(in, ops.Operand{DType: fault.Must(dtype.ForType(v.Type().Elem()))})
		args = append(args, ir.Arg{Ptr: v.UnsafePointer()})
	}
	l := u.Resolve(in, dtype.DType{}, dtype.No)
	n := reflect.ValueOf(slices[0]).Len()
	first, second := make([]T, n), make([]complex128, n)
	args = append(args, ir.Arg{Ptr: reflect.ValueOf(first).UnsafePointer()}, ir.Arg{Ptr: reflect.ValueOf(second).UnsafePointer()})
	if l.Out[0] != dtype.Of[T]() {
		fault.Raise(fault.Type, "%s returns %s", u.Name, l.Out[0])
	}

	p, ok := programs.Load(l)
	if !ok {
		p = jit.Compile(scalar.Kernel(l, ir.Map), cpu.Active)
		programs.Store(l, p)
	}
	if status := p.(*jit.Program).Run(args[:u.In+u.Out], 1, n); status != 0 {
		panic(ops.StatusError(status))
	}
	return first
}

// Check fails the test unless u gives want. Zeros must agree in sign, and all NaNs are alike.
func Check[R, T any](t *testing.T, u *ops.Ufunc, want R, args ...T) {
	t.Helper()
	slices := make([]any, len(args))
	for i := range args {
		slices[i] = args[i : i+1]
	}
	if got := Call[R](u, slices...)[0]; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s%v = %v, want %v", u.Name, args, got, want)
	}
}
