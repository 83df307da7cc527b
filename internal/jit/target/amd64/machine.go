package amd64

import (
	"encoding/binary"

	"github.com/numjit/numjit/internal/base/cpu"
	"github.com/numjit/numjit/internal/jit/target/amd64/x86"
	"github.com/numjit/numjit/internal/jit/vector"
)

type (
	reg     = vector.Reg
	value   = vector.Value
	routine = vector.Routine
	inst    = vector.Inst[x86.Op]
)

// The fixed registers. Spilled general registers pass through RCX and RDX, so code that
// names those two must not use virtual general registers at the same time.
const (
	rcx = vector.FirstOwn + iota
	rdx
	tailMask // holds the lanes of a masked tail
	k1       // these hold comparisons for a few instructions
	k2
	k3
	k4

	rax, scratch = vector.Temp, vector.Scratch
)

const (
	tailNumber = 7
	zeroing    = 8 // in an instruction's Mask: the other lanes are cleared
)

const (
	fma       = vector.FirstOwnKind + iota // Args[0] = Args[1]*Args[2] + Args[3], with the width plus the signs in Imm
	immediate                              // Args[0] = Imm
)

func traitsOf(vectorBytes, registers int) *vector.Traits {
	return &vector.Traits{
		VectorBytes: vectorBytes, Registers: registers, ShiftWidth: 4, BufferBytes: 2 * vectorBytes,
		// RAX; RDI, RSI, R8 and R9; R15.
		Fixed:    []int8{rax: 0, 7, 6, 8, 9, scratch: 15, rcx: 1, rdx: 2, tailMask: tailNumber, k1: 1, k2: 2, k3: 3, k4: 4},
		Generals: 1<<3 | 1<<6 | 1<<7 | 0x7F<<8, // RBX, RSI, RDI and R8 to R14
		Vectors:  uint32(1<<registers - 1<<len(vectorTemps)),
	}
}

var traits = map[cpu.Level]*vector.Traits{cpu.AVX2: traitsOf(32, 16), cpu.AVX512: traitsOf(64, 32)}

func (g *generator) avx512() bool { return g.VectorBytes == 64 }

func (g *generator) NewLabel() x86.Label { return g.asm.NewLabel() }

func (g *generator) Intern(data []byte) int32 {
	g.constants = append(g.constants, g.asm.Const(data))
	return int32(len(g.constants) - 1)
}

var scalarOps = [...]x86.Op{
	vector.Mov: x86.Mov, vector.MovIfLess: x86.Cmov[x86.Less], vector.Lea: x86.Lea,
	vector.Add: x86.Add, vector.Sub: x86.Sub, vector.And: x86.And, vector.Shr: x86.Shr, vector.Cmp: x86.Cmp,
}

func (g *generator) Scalar(op vector.ScalarOp, dst, src reg) { g.Emit(scalarOps[op], 8, dst, src) }

func (g *generator) ScalarImm(op vector.ScalarOp, dst reg, imm int) {
	g.EmitImm(scalarOps[op], 8, imm, dst)
}

func (g *generator) Multiply(dst, src reg, by int) { g.EmitImm(x86.ImulImm, 8, by, dst, src) }

func (g *generator) Scales(step int) bool {
	return step == 0 || step == 1 || step == 2 || step == 4 || step == 8
}

func (g *generator) Return(status, back reg) {
	if g.Streams() {
		g.Emit(x86.Sfence, 0)
	}
	g.Emit(x86.Mov, 8, rax, status)
	g.Emit(x86.Vzeroupper, 16)
	g.Emit(x86.Mov, 8, rdx, back)
	g.EmitImm(x86.Cmp, 8, 0, rdx)
	g.Unless(vector.Equal, func() { g.Emit(x86.JmpTo, 8, rdx) })
	g.Emit(x86.Ret, 0)
}

// dwords returns a vector that repeats the given 32-bit lanes.
func (g *generator) dwords(lanes ...uint32) reg {
	data := make([]byte, 0, 64)
	for _, lane := range lanes {
		data = binary.LittleEndian.AppendUint32(data, lane)
	}
	return g.Pattern(data)
}
