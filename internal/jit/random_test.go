package jit

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/numjit/numjit/internal/jit/ir"
)

// offsetReach bounds the run-time offsets of the random kernels.
const offsetReach = 7

var (
	intTypes   = []ir.Type{ir.I8, ir.I16, ir.I32, ir.I64, ir.U8, ir.U16, ir.U32, ir.U64}
	floatTypes = []ir.Type{ir.F32, ir.F64}
	allTypes   = slices.Concat([]ir.Type{ir.Bool}, intTypes, floatTypes, floatTypes)
)

// An author writes a random kernel whose results are fully defined.
type author struct {
	*rand.Rand
	*ir.Builder
	kernel *ir.Kernel
	types  []ir.Type // those that this kernel favours
	values []ir.Ref  // in scope
	reach  []int     // for each operand, how far past an element its accesses go
	twins  [][2]int  // pairs of operands that are the same memory
	depth  int
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomBits favours the values at which operations change their behaviour.
func randomBits(r *rand.Rand, t ir.Type) uint64 {
	if t == ir.Bool {
		return r.Uint64N(2)
	}
	if !t.IsFloat() || r.IntN(8) == 0 {
		edge := uint64(1)<<r.IntN(8*t.Size()) + pick[uint64](r, 0, 1<<r.IntN(8*t.Size())) + r.Uint64N(3) - 1
		return t.Cut(pick(r, r.Uint64(), r.Uint64()>>r.IntN(64), r.Uint64N(5), edge, -edge))
	}
	special := pick(r, 0, 1, 2, 0.5, 1.5, 2.5, 1<<31, 1<<31-0.5, 1<<63, 65520, 0x1p-25, 1e-40, 1e-310, math.Inf(1), math.NaN())
	v := pick(r, special, r.Float64(), 100*r.Float64(), math.Ldexp(r.Float64(), r.IntN(100)-30)) * pick(r, 1.0, -1)
	if t == ir.F32 {
		return uint64(math.Float32bits(float32(v)))
	}
	return math.Float64bits(v)
}

func newAuthor(r *rand.Rand) *author {
	a := &author{Rand: r, Builder: ir.NewBuilder(), kernel: &ir.Kernel{Mode: pick(r, ir.Map, ir.Map, ir.Map, ir.Serial, ir.Fold, ir.Pairwise)}}
	for range pick(r, 1, 1, 2, 4) {
		a.types = append(a.types, pick(r, allTypes...))
	}
	dense := r.IntN(3) == 0
	for range pick(r, 1, 2, 3, 12) {
		a.input(dense)
	}
	a.grow(pick(r, 0, 1, 2, 4, 10, 40, 40))
	a.kernel.Body = a.Trace()
	if a.kernel.Mode >= ir.Fold {
		a.reduction()
		return a
	}
	if a.kernel.Mode == ir.Serial {
		a.accumulator()
	}
	for i := range min(len(a.values), pick(r, 1, 2, 12)) {
		a.output(a.values[len(a.values)-1-i], dense)
	}
	return a
}

func (a *author) operand(size, step int) uint8 {
	a.kernel.Operands = append(a.kernel.Operands, ir.Operand{Size: size, Step: step, Stream: a.IntN(4) == 0})
	a.reach = append(a.reach, 0)
	return uint8(len(a.reach) - 1)
}

func (a *author) step(size int, dense bool) int {
	if dense {
		return size
	}
	return pick(a.Rand, size, size, size, -size, 2*size, 3*size, 4*size, -2*size, size+1, 100*size, ir.AnyStep)
}

func (a *author) input(dense bool) {
	t, parts := pick(a.Rand, a.types...), pick(a.Rand, 1, 1, 1, 1, 2)
	if dense {
		parts = 1
	}
	in := ir.Inst{Op: ir.Load, Type: t, Operand: a.operand(parts*t.Size(), a.step(parts*t.Size(), dense)*min(1, a.IntN(6)))}
	if !dense && a.IntN(10) == 0 {
		in.A = a.offset(in.Operand)
	}
	for i := range parts {
		in.Imm = uint64(i * t.Size())
		a.values = append(a.values, a.Emit(in))
	}
}

func (a *author) offset(operand uint8) ir.Ref {
	a.reach[operand] = offsetReach
	return a.Op(ir.And, a.value(ir.I64), a.Builder.Int(ir.I64, offsetReach))
}

func (a *author) output(x ir.Ref, dense bool) {
	t, parts := a.TypeOf(x), []ir.Ref{x}
	if !dense && a.IntN(4) == 0 {
		parts = append(parts, a.value(t))
	}
	size := len(parts) * t.Size()
	o := a.operand(size, a.step(size, dense))
	if first := a.kernel.Operands[0]; len(a.twins) == 0 && first.Size == size && first.Step != 0 && a.reach[0] == 0 && a.IntN(2) == 0 {
		a.kernel.Operands[o].Step, a.twins = first.Step, [][2]int{{0, int(o)}}
	}
	for i, part := range parts {
		a.Emit(ir.Inst{Op: ir.Store, Operand: o, A: a.canonical(part), Imm: uint64(i * t.Size())})
	}
}

// accumulator updates an operand that every column shares, or scatters into it.
func (a *author) accumulator() {
	t := pick(a.Rand, a.types...)
	o, offset := a.operand(t.Size(), 0), ir.Ref(0)
	if a.IntN(3) == 0 {
		offset = a.offset(o)
	}
	old := a.Emit(ir.Inst{Op: ir.Load, Type: t, Operand: o, A: offset})
	update := func() []ir.Ref {
		a.Emit(ir.Inst{Op: ir.Store, Operand: o, A: a.Op(ir.Xor, old, a.canonical(a.value(t))), B: offset})
		return nil
	}
	if a.IntN(3) == 0 {
		a.If(a.value(ir.Bool), nil, update)
	} else {
		update()
	}
	a.values = append(a.values, old)
}

func (a *author) reduction() {
	k := a.kernel
	k.Lanes = pick(a.Rand, 4, 8, 8)
	for i := range pick(a.Rand, 1, 1, 2) {
		x := a.values[max(0, len(a.values)-1-i)]
		if t := a.TypeOf(x); k.Mode == ir.Fold && t.IsFloat() {
			x = a.Bitcast(a.canonical(x), bitsOf(t))
		}
		a.Yield(i, x)
	}
	types := k.Body.Yields()
	a.Builder, a.values = ir.NewBuilder(), nil
	for i, t := range types {
		op := pick(a.Rand, ir.Add, ir.Add, ir.Mul, ir.Min, ir.Max)
		switch {
		case t == ir.Bool:
			op = pick(a.Rand, ir.And, ir.Or, ir.Xor)
		case k.Mode == ir.Pairwise && a.IntN(2) == 0:
			op = ir.Sub // shows any change in the order
		}
		x := a.Op(op, a.Param(t, i), a.Param(t, len(types)+i))
		if k.Mode == ir.Pairwise && a.IntN(4) == 0 {
			a.Fail(a.Op(ir.Eq, x, a.Builder.Int(t, 0)), 1<<40)
		}
		a.Yield(i, x)
	}
	k.Combine, a.Builder = a.Trace(), ir.NewBuilder()
	for i, t := range types {
		o := a.operand(t.Size(), 0)
		old := a.Emit(ir.Inst{Op: ir.Load, Type: t, Operand: o})
		a.Emit(ir.Inst{Op: ir.Store, Operand: o, A: a.Op(ir.Xor, old, a.canonical(a.Param(t, i)))})
	}
	k.Finish = a.Trace()
}

func bitsOf(t ir.Type) ir.Type {
	return [...]ir.Type{1: ir.U8, 2: ir.I16, 4: ir.U32, 8: ir.I64}[t.Size()]
}

// canonical hides the payload of a NaN, which back ends need not agree on.
func (a *author) canonical(x ir.Ref) ir.Ref {
	if t := a.TypeOf(x); t.IsFloat() {
		return a.Op(ir.Select, a.Op(ir.Ne, x, x), a.Float(t, 77), x)
	}
	return x
}

// value returns a value of type t: mostly a recent one, converted if need be.
func (a *author) value(t ir.Type) ir.Ref {
	if len(a.values) == 0 || a.IntN(7) == 0 {
		return a.Bits(t, randomBits(a.Rand, t))
	}
	x := a.values[len(a.values)-1-a.IntN(min(len(a.values), pick(a.Rand, 1, 3, 100)))]
	switch from := a.TypeOf(x); {
	case from == t:
		return x
	case t == ir.Bool:
		return a.Op(pick(a.Rand, ir.Eq, ir.Ne, ir.Lt, ir.Le), x, a.value(from))
	case from != ir.Bool && from.Size() == t.Size() && a.IntN(2) == 0:
		return a.Bitcast(a.canonical(x), t)
	case from.IsFloat() && t.IsInt():
		x = a.Convert(x, pick(a.Rand, ir.I32, ir.I64))
	}
	return a.Convert(x, t)
}

func (a *author) grow(n int) {
	for range n {
		a.values = append(a.values, a.operation(pick(a.Rand, a.types...)))
	}
}

func (a *author) operation(t ir.Type) ir.Ref {
	switch a.IntN(24) {
	case 0, 1, 2:
		return a.value(pick(a.Rand, allTypes...))
	case 3, 4:
		return a.Op(ir.Select, a.value(ir.Bool), a.value(t), a.value(t))
	case 5:
		return a.value(ir.Bool)
	case 6:
		return a.Op(ir.FromHalf, a.value(ir.U16))
	case 7:
		return a.Op(ir.ToHalf, a.canonical(a.value(ir.F32)))
	case 8:
		return a.lookUp(pick(a.Rand, allTypes[1:]...))
	case 9:
		if a.IntN(4) == 0 {
			return a.Emit(ir.Inst{Op: ir.Index, Type: pick(a.Rand, intTypes...)})
		}
	case 10:
		a.Fail(a.Op(ir.And, a.value(ir.Bool), a.Op(ir.Eq, a.value(t), a.value(t))), 1<<a.IntN(64))
	case 14:
		if t.IsInt() && len(a.reach) < 14 { // as NumPy shifts by a scalar
			count := a.Emit(ir.Inst{Op: ir.Load, Type: t, Operand: a.operand(t.Size(), 0)})
			kept := a.Op(ir.Select, a.Op(ir.Lt, count, a.Bits(t, randomBits(a.Rand, t))), a.Builder.Int(t, -1), a.Builder.Int(t, 0))
			return a.Op(ir.And, a.Op(pick(a.Rand, ir.Shl, ir.Shr), a.value(t), pick(a.Rand, count, a.value(t))), kept)
		}
	case 13:
		return a.logic(t, []ir.Ref{a.canonical(a.value(t)), a.canonical(a.value(t)), a.canonical(a.value(t)), a.canonical(a.value(t))}[a.IntN(3):], 3)
	case 11, 12:
		if a.depth < 2 {
			return a.region(t)
		}
	}
	return a.arithmetic(t)
}

// logic returns a tree of bitwise operations on a few leaves.
func (a *author) logic(t ir.Type, leaves []ir.Ref, depth int) ir.Ref {
	if depth == 0 {
		return pick(a.Rand, leaves...)
	}
	x := a.logic(t, leaves, depth-1)
	if !t.IsFloat() && a.IntN(4) == 0 {
		return a.Op(ir.Not, x)
	}
	return a.Op(pick(a.Rand, ir.And, ir.Or, ir.Xor), x, a.logic(t, leaves, a.IntN(depth)))
}

func (a *author) lookUp(t ir.Type) ir.Ref {
	table := make([]uint64, 1<<a.IntN(8))
	for i := range table {
		table[i] = randomBits(a.Rand, t)
	}
	return a.Table(t, table, a.value(pick(a.Rand, ir.I32, ir.I64)))
}

func (a *author) arithmetic(t ir.Type) ir.Ref {
	ops := []ir.Op{ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Neg, ir.Min, ir.Max, ir.And, ir.Or, ir.Xor}
	switch {
	case t == ir.Bool:
		ops = []ir.Op{ir.And, ir.Or, ir.Xor, ir.Not, ir.Eq, ir.Ne}
	case t.IsFloat():
		ops = append(ops, ir.Abs, ir.Sqrt, ir.FMA, ir.FMA, ir.FMA, ir.Floor, ir.Ceil, ir.Trunc, ir.Rint)
	default:
		ops = append(ops, ir.Not, ir.Shl, ir.Shr, ir.Shr, ir.PopCount, ir.Bswap)
		if t.IsSigned() {
			ops = append(ops, ir.Abs)
		}
		if t.Size() >= 2 {
			ops = append(ops, ir.MulHi)
		}
	}
	op := pick(a.Rand, ops...)
	args := make([]ir.Ref, op.Info().Args)
	for i := range args {
		args[i] = a.value(t)
		switch {
		case op == ir.And || op == ir.Or || op == ir.Xor:
			args[i] = a.canonical(args[i])
		case op == ir.FMA && a.IntN(3) == 0:
			args[i] = a.Op(ir.Neg, args[i])
		}
	}
	x := a.Op(op, args...)
	if op == ir.Div && t.IsInt() {
		overflow := a.Op(ir.And, a.Op(ir.Eq, args[0], a.Bits(t, 1<<(8*t.Size()-1))), a.Op(ir.Eq, args[1], a.Builder.Int(t, -1)))
		return a.Op(ir.Select, a.Op(ir.Or, overflow, a.Op(ir.Eq, args[1], a.Builder.Int(t, 0))), args[0], x)
	}
	return x
}

func (a *author) region(t ir.Type) ir.Ref {
	outer := len(a.values)
	inside := func() []ir.Ref {
		a.depth++
		a.grow(a.IntN(6))
		a.depth--
		results := []ir.Ref{a.value(t), a.value(t)}
		a.values = a.values[:outer]
		return results
	}
	state := []ir.Ref{a.value(t), a.value(t)}
	if a.IntN(2) == 0 {
		state = a.If(a.value(ir.Bool), state, inside)
	} else {
		turns := a.Op(ir.And, a.value(ir.U8), a.Builder.Int(ir.U8, 3))
		state = a.While(append(state, turns),
			func(s []ir.Ref) ir.Ref { return a.Op(ir.Ne, s[2], a.Builder.Int(ir.U8, 0)) },
			func(s []ir.Ref) []ir.Ref {
				a.values = append(a.values, s...)
				return append(inside(), a.Op(ir.Sub, s[2], a.Builder.Int(ir.U8, 1)))
			})
	}
	a.values = append(a.values, state[0])
	return state[1]
}
