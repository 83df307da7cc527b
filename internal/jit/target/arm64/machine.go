package arm64

import (
	"github.com/numjit/numjit/internal/jit/target/arm64/a64"
	"github.com/numjit/numjit/internal/jit/vector"
)

type (
	reg     = vector.Reg
	value   = vector.Value
	routine = vector.Routine
	inst    = vector.Inst[a64.Op]
)

// The sizes of registers, by which the allocator tells them apart.
const (
	wordBytes   = 8
	vectorBytes = 16
)

const result = vector.FirstOwn

const (
	immediate = vector.FirstOwnKind + iota // Args[0] = Imm
	lea                                    // Args[0] = the address Args[1]
	selection                              // Args[0] = Args[1] ? Args[2] : Args[3], bit by bit
)

// X18 and X28 to X30 are not ours: see package exec. X15 to X17, X27 and V0 to V2 are the assembler's.
var traits = vector.Traits{
	VectorBytes: vectorBytes, Registers: 32, ShiftWidth: 1, Narrow: true, Coalesces: true,
	Fixed:    []int8{vector.Temp: 4, 0, 1, 2, 3, vector.Scratch: 26, result: 0},
	Generals: 0xF | 0x3FF<<5 | 0x7F<<19, // X0 to X3, X5 to X14 and X19 to X25
	Vectors:  1<<32 - 1<<3,
}

// word and vec emit an instruction whose result is a new general register, or a new vector.
func (g *generator) word(op a64.Op, sources ...reg) reg { return g.Def(op, wordBytes, sources...) }
func (g *generator) vec(op a64.Op, sources ...reg) reg  { return g.Def(op, vectorBytes, sources...) }

// do and doImm emit an instruction on registers that exist.
func (g *generator) do(op a64.Op, args ...reg)             { g.Emit(op, 0, args...) }
func (g *generator) doImm(op a64.Op, imm int, args ...reg) { g.EmitImm(op, 0, imm, args...) }

func (g *generator) number(n uint64) reg { return g.DefPseudo(immediate, wordBytes, int(n)) }

func (g *generator) NewLabel() a64.Label { return g.asm.NewLabel() }

func (g *generator) Intern(data []byte) int32 {
	g.constants = append(g.constants, g.asm.Const(data))
	return int32(len(g.constants) - 1)
}

func (g *generator) Scalar(op vector.ScalarOp, dst, src reg) {
	switch {
	case op == vector.Lea:
		g.Pseudo(lea, 0, 0, dst, src)
	case op == vector.Mov && dst < 0:
		g.do(a64.Str, src, dst)
	case op == vector.Mov && src < 0:
		g.do(a64.Ldr, dst, src)
	case op == vector.Mov:
		g.do(a64.Mov, dst, src)
	case op == vector.MovIfLess:
		g.doImm(a64.Csel, int(a64.Less), dst, src, dst)
	case op == vector.Cmp:
		g.do(a64.Cmp, dst, src)
	case src < 0:
		g.Scalar(op, dst, g.word(a64.Ldr, src))
	default:
		g.do([...]a64.Op{vector.Add: a64.Add, vector.Sub: a64.Subs}[op], dst, dst, src)
	}
}

func (g *generator) ScalarImm(op vector.ScalarOp, dst reg, imm int) {
	switch {
	case op == vector.Mov && dst < 0:
		g.do(a64.Str, g.number(uint64(imm)), dst)
	case op == vector.Mov:
		g.Pseudo(immediate, 0, int64(imm), dst)
	case op == vector.Add:
		g.Pseudo(lea, 0, 0, dst, g.Mem(dst, imm))
	case op == vector.Cmp:
		g.doImm(a64.CmpImm, imm, dst)
	default:
		g.doImm([...]a64.Op{vector.Sub: a64.SubsImm, vector.And: a64.AndImm, vector.Shr: a64.LsrImm}[op], imm, dst, dst)
	}
}

func (g *generator) Multiply(dst, src reg, by int) { g.doImm(a64.LslImm, vector.Log2(by), dst, src) }

// Scales holds for the steps that one addition of a shifted column serves.
func (g *generator) Scales(step int) bool { return step >= 0 && step <= 128 && step&(step-1) == 0 }

func (g *generator) Fail(status reg, bits uint64) {
	g.do(a64.Str, g.word(a64.Orr, g.word(a64.Ldr, status), g.number(bits)), status)
}

func (g *generator) Return(status, back reg) {
	g.do(a64.Ldr, vector.Temp, back)
	g.do(a64.Ldr, result, status)
	g.doImm(a64.CmpImm, 0, vector.Temp)
	g.Unless(vector.Equal, func() { g.do(a64.Br, vector.Temp) })
	g.do(a64.Ret)
}
