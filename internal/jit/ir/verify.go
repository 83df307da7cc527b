package ir

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Verify reports the first instruction that breaks a rule of the IR.
func (t *Trace) Verify() error {
	v := verifier{Trace: t, visible: make([]bool, len(t.Insts))}
	for r := Ref(1); int(r) < len(t.Insts); r++ {
		if problem := v.check(r); problem != "" {
			return fmt.Errorf("%s: %s", t.Insts[r].text(r), problem)
		}
	}
	if len(v.open) > 0 || t.Insts[len(t.Insts)-1].Op == Phi {
		return errors.New("the trace ends inside a region")
	}
	return nil
}

type verifier struct {
	*Trace
	visible []bool
	open    []region
}

type region struct {
	firstPhi, start Ref
	needsWhile      bool
}

func (v *verifier) check(r Ref) string {
	in := v.Insts[r]
	if in.Op > End {
		return "belongs to a graph"
	}
	for i, x := range [...]Ref{in.A, in.B, in.C} {
		needed := in.Op.Info().Args
		switch {
		case x == 0 && i < needed, x != 0 && i >= needed && (i > needed || in.Op != Load && in.Op != Store):
			return "wrong number of arguments"
		case x != 0 && (x < 0 || x >= r || !v.visible[x]):
			return fmt.Sprintf("v%d is not in scope", x)
		}
	}
	if in.Op.Is(Void) != (in.Type == NoType) || !in.wellTyped(v.Insts[in.A].Type, v.Insts[in.B].Type, v.Insts[in.C].Type) {
		return "wrong types"
	}
	if in.Op == Table && (in.Imm >= uint64(len(v.Tables)) || bits.OnesCount(uint(len(v.Tables[in.Imm]))) != 1) {
		return "needs a table whose length is a power of two"
	}
	v.visible[r] = in.Type != NoType
	return v.nest(r)
}

func (in Inst) wellTyped(a, b, c Type) bool {
	t := in.Type
	same := a == t && (b == t || b == NoType) && (c == t || c == NoType)
	switch in.Op {
	case Const:
		return in.Imm == t.Cut(in.Imm) && (t != Bool || in.Imm < 2)
	case Index:
		return t.IsInt()
	case Load:
		return a == NoType || a == I64
	case Store:
		return b == NoType || b == I64
	case Table:
		return (a == I32 || a == I64) && t != Bool
	case Fail, If, While:
		return a == Bool
	case Add, Sub, Mul, Div, Neg, Min, Max:
		return same && t != Bool
	case MulHi:
		return same && t.IsInt() && t.Size() >= 2
	case Abs:
		return same && (t.IsFloat() || t.IsSigned())
	case Sqrt, FMA, Floor, Ceil, Trunc, Rint:
		return same && t.IsFloat()
	case And, Or, Xor, Phi:
		return same
	case Not:
		return same && !t.IsFloat()
	case Shl, Shr, PopCount, Bswap:
		return same && t.IsInt()
	case Eq, Ne, Lt, Le:
		return t == Bool && a == b && (a != Bool || in.Op <= Ne)
	case Select:
		return a == Bool && b == t && c == t
	case Convert:
		return t != Bool && (!a.IsFloat() || t.IsFloat() || t == I32 || t == I64)
	case Bitcast:
		return a.Size() == t.Size() && a != Bool && t != Bool
	case FromHalf:
		return a == U16 && t == F32
	case ToHalf:
		return a == F32 && t == U16
	case Next:
		return a == b
	}
	return true
}

// nest checks an instruction's place among the regions.
func (v *verifier) nest(r Ref) string {
	in, previous := v.Insts[r], v.Insts[r-1].Op
	switch {
	case previous == Phi && in.Op != Phi && in.Op != If && in.Op != Loop:
		return "comes between a phi and its region"
	case previous == Next && in.Op != Next && in.Op != End:
		return "comes between a next and its end"
	case in.Op == If || in.Op == Loop:
		first := r
		for v.Insts[first-1].Op == Phi {
			first--
		}
		v.open = append(v.open, region{first, r, in.Op == Loop})
		return ""
	case in.Op == Yield && len(v.open) > 0:
		return "is inside a region"
	case in.Op != While && in.Op != Next && in.Op != End:
		return ""
	case len(v.open) == 0:
		return "is outside any region"
	}
	top := &v.open[len(v.open)-1]
	switch {
	case top.needsWhile != (in.Op == While):
		return "a loop needs one while, and an if none"
	case in.Op == While:
		top.needsWhile = false
	case in.Op == Next && (in.A < top.firstPhi || in.A >= top.start):
		return "assigns no phi of its region"
	case in.Op == End:
		clear(v.visible[top.start:r])
		v.open = v.open[:len(v.open)-1]
	}
	return ""
}

// Verify checks the kernel's traces, and that they suit its mode and its operands.
func (k *Kernel) Verify() error {
	if len(k.Operands) > MaxOperands || k.Mode == Pairwise && k.Lanes != 4 && k.Lanes != 8 {
		return errors.New("too many operands, or a wrong number of lanes")
	}
	if err := k.verify("body", k.Body, nil); err != nil || k.Mode == Map || k.Mode == Serial {
		return err
	}
	values := k.Body.Yields()
	if err := k.verify("combine", k.Combine, slices.Concat(values, values)); err != nil {
		return err
	}
	if len(values) == 0 || slices.Contains(values, NoType) || !slices.Equal(values, k.Combine.Yields()) {
		return errors.New("body and combine must yield the same types")
	}
	return k.verify("finish", k.Finish, values)
}

// Yields returns the types of the trace's outputs.
func (t *Trace) Yields() (types []Type) {
	for _, in := range t.Insts {
		if in.Op == Yield {
			types = append(types, make([]Type, max(0, int(in.Imm)+1-len(types)))...)
			types[in.Imm] = t.Insts[in.A].Type
		}
	}
	return types
}

func (k *Kernel) verify(name string, t *Trace, params []Type) error {
	if err := t.Verify(); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	depth := 0
	for r, in := range t.Insts {
		ok := true
		switch in.Op {
		case If, Loop:
			depth++
		case End:
			depth--
		case Param:
			ok = in.Imm < uint64(len(params)) && params[in.Imm] == in.Type
		case Load:
			ok = k.reaches(t, in, in.Type)
		case Store:
			serial := k.Mode == Serial || t == k.Finish
			ok = k.reaches(t, in, t.Insts[in.A].Type) && (serial || k.Mode == Map && depth == 0 && in.B == 0)
		}
		if !ok {
			return fmt.Errorf("%s: %s: does not suit the kernel", name, in.text(Ref(r)))
		}
	}
	return nil
}

// reaches reports whether the trace t may make an access of a given type.
func (k *Kernel) reaches(t *Trace, in Inst, moved Type) bool {
	if int(in.Operand) >= len(k.Operands) {
		return false
	}
	operand := k.Operands[in.Operand]
	return in.Imm+uint64(moved.Size()) <= uint64(operand.Size) && (t == k.Body || t == k.Finish && operand.Step == 0)
}
