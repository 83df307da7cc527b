package numpy

import (
	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/engine/ops"
	"github.com/numjit/numjit/internal/engine/ops/scalar"
	"github.com/numjit/numjit/internal/lang/value"
)

// applyToNumbers calls a ufunc whose operands are all numbers, without making arrays of them.
func applyToNumbers(r *value.Run, u *ops.Ufunc, operands []any) (result any, ok bool) {
	return applyChecked(r, u, operands, ops.Check{Kinds: r.Env.Checked(), Operation: u.Name})
}

// checkOperator is applyToNumbers for an operator, while floating-point errors are looked for.
func checkOperator(r *value.Run, op value.Op, operands ...any) (result any, ok bool) {
	if Operators[op] == nil || r.Env.Checked() == 0 {
		return nil, false
	}
	return applyChecked(r, Operators[op], operands, ops.Check{Kinds: r.Env.Checked(), Operation: "scalar " + Operators[op].Name, Wrapping: true})
}

func applyChecked(r *value.Run, u *ops.Ufunc, operands []any, check ops.Check) (result any, ok bool) {
	var in [3]ops.Operand
	for i, x := range operands {
		if in[i], ok = numberOperand(x); !ok {
			return nil, false
		}
	}
	if u.Out > 1 || r.Env.PromotesByValue() {
		return nil, false
	}
	loop := u.Resolve(in[:len(operands)], dtype.DType{}, dtype.SameKind).Checked(check)
	var args [3]scalar.Element
	for i, x := range operands {
		if mayNotFit(x, loop, i) {
			return nil, false
		}
		s := convertScalar(x, loop.In[i])
		args[i] = scalar.Element{s.Bits, s.Imag}
	}
	if u == ops.Power {
		loop = scalar.PowerLoop(loop, args[1])
	}
	results, raised := scalar.ApplyChecked(loop, args[:len(loop.In)]...)
	if raised != 0 {
		r.Env.Report(raised, check.Operation)
	}
	bits := results[0]
	if loop.Out[0] == dtype.Bool {
		return boolScalar(bits[0] != 0), true
	}
	return value.Scalar{DType: loop.Out[0], Bits: bits[0], Imag: bits[1]}, true
}
