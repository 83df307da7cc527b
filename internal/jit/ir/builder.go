package ir

import (
	"math"
	"slices"
)

const hashBits = 9

// A Builder appends instructions to a trace, sharing equal pure ones.
type Builder struct {
	trace Trace
	// The pure instructions in scope form chains by their hash, newest first.
	newest  [1 << hashBits]Ref
	older   []Ref
	regions []Ref // the open ones
}

// NewBuilder returns a builder of an empty trace.
func NewBuilder() *Builder {
	return &Builder{trace: Trace{Insts: make([]Inst, 1, 32)}, older: make([]Ref, 1, 32)}
}

// Grow makes room for n more instructions.
func (b *Builder) Grow(n int) {
	b.trace.Insts, b.older = slices.Grow(b.trace.Insts, n), slices.Grow(b.older, n)
}

// Trace returns the instructions so far.
func (b *Builder) Trace() *Trace { return &b.trace }

// TypeOf returns the type of x.
func (b *Builder) TypeOf(x Ref) Type { return b.trace.Insts[x].Type }

// Emit appends in, or returns an earlier instruction with the same value.
func (b *Builder) Emit(in Inst) Ref {
	r, older := Ref(len(b.trace.Insts)), Ref(0)
	switch {
	case in.Op.Is(Pure):
		chain := b.chain(&in)
		for earlier := *chain; earlier != 0; earlier = b.older[earlier] {
			if b.trace.Insts[earlier] == in {
				return earlier
			}
		}
		older, *chain = *chain, r
	case in.Op == If || in.Op == Loop:
		b.regions = append(b.regions, r)
	case in.Op == End:
		b.closeRegion()
	}
	b.trace.Insts, b.older = append(b.trace.Insts, in), append(b.older, older)
	return r
}

func (b *Builder) chain(in *Inst) *Ref {
	h := in.Imm ^ in.Imm>>32 ^ uint64(in.Op)<<8 ^ uint64(in.Type)<<16 ^ uint64(in.A)<<20 ^ uint64(in.B)<<32 ^ uint64(in.C)<<44
	return &b.newest[h*0x9E3779B97F4A7C15>>(64-hashBits)]
}

// closeRegion takes the values of the innermost region out of scope.
func (b *Builder) closeRegion() {
	start := b.regions[len(b.regions)-1]
	b.regions = b.regions[:len(b.regions)-1]
	for r := Ref(len(b.trace.Insts)) - 1; r > start; r-- {
		if chain := b.chain(&b.trace.Insts[r]); *chain == r {
			*chain = b.older[r]
		}
	}
}

// Op emits an operation whose result type follows from its arguments.
func (b *Builder) Op(op Op, args ...Ref) Ref {
	var a [3]Ref
	copy(a[:], args)
	t := b.TypeOf(args[len(args)-1])
	switch op {
	case Eq, Ne, Lt, Le:
		t = Bool
	case FromHalf:
		t = F32
	case ToHalf:
		t = U16
	}
	return b.Emit(Inst{Op: op, Type: t, A: a[0], B: a[1], C: a[2]})
}

// Bits emits the constant of type t that has the given low bits.
func (b *Builder) Bits(t Type, bits uint64) Ref {
	return b.Emit(Inst{Op: Const, Type: t, Imm: t.Cut(bits)})
}

// Float emits v as a constant of the float type t.
func (b *Builder) Float(t Type, v float64) Ref {
	if t == F32 {
		return b.Bits(t, uint64(math.Float32bits(float32(v))))
	}
	return b.Bits(t, math.Float64bits(v))
}

// Int emits v as a constant of any type.
func (b *Builder) Int(t Type, v int64) Ref {
	if t.IsFloat() {
		return b.Float(t, float64(v))
	}
	return b.Bits(t, uint64(v))
}

// Convert emits x converted to t.
func (b *Builder) Convert(x Ref, t Type) Ref { return b.retype(Convert, x, t) }

// Bitcast emits the bits of x as t.
func (b *Builder) Bitcast(x Ref, t Type) Ref { return b.retype(Bitcast, x, t) }

func (b *Builder) retype(op Op, x Ref, t Type) Ref {
	if b.TypeOf(x) == t {
		return x
	}
	return b.Emit(Inst{Op: op, Type: t, A: x})
}

// Param emits input n.
func (b *Builder) Param(t Type, n int) Ref { return b.Emit(Inst{Op: Param, Type: t, Imm: uint64(n)}) }

// Yield makes x output n.
func (b *Builder) Yield(n int, x Ref) { b.Emit(Inst{Op: Yield, A: x, Imm: uint64(n)}) }

// Fail sets bits in the status word where cond holds.
func (b *Builder) Fail(cond Ref, bits uint64) { b.Emit(Inst{Op: Fail, A: cond, Imm: bits}) }

// Table emits a look-up in a table whose length is a power of two.
func (b *Builder) Table(t Type, table []uint64, index Ref) Ref {
	n := 0
	for n < len(b.trace.Tables) && &b.trace.Tables[n][0] != &table[0] {
		n++
	}
	if n == len(b.trace.Tables) {
		b.trace.Tables = append(b.trace.Tables, table)
	}
	return b.Emit(Inst{Op: Table, Type: t, A: index, Imm: uint64(n)})
}

// If returns the values of rare where cond holds, and usual elsewhere.
func (b *Builder) If(cond Ref, usual []Ref, rare func() []Ref) []Ref {
	phis := b.phis(usual)
	b.Emit(Inst{Op: If, A: cond})
	b.end(phis, rare())
	return phis
}

// While replaces state with step(state) for as long as cond(state) holds. It must
// end for every input, as a vector's unused lanes hold arbitrary values.
func (b *Builder) While(state []Ref, cond func([]Ref) Ref, step func([]Ref) []Ref) []Ref {
	phis := b.phis(state)
	b.Emit(Inst{Op: Loop})
	b.Emit(Inst{Op: While, A: cond(phis)})
	b.end(phis, step(phis))
	return phis
}

func (b *Builder) phis(initial []Ref) []Ref {
	phis := make([]Ref, len(initial))
	for i, x := range initial {
		phis[i] = b.Op(Phi, x)
	}
	return phis
}

func (b *Builder) end(phis, next []Ref) {
	for i, phi := range phis {
		b.Emit(Inst{Op: Next, A: phi, B: next[i]})
	}
	b.Emit(Inst{Op: End})
}
