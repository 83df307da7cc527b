// Package a64 encodes ARMv8.0 instructions from one table, with labels and a constant pool.
// Operands are in the order of Arm's manual. The code that it makes runs at any address
// that is a multiple of 16.
package a64

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// An Assembler collects code. Its zero value is ready to use.
type Assembler struct {
	// Listing, if set, receives the code as source for GNU as, without the pool's data.
	Listing *strings.Builder
	// Far lets conditional jumps go further than 1 MB, at the cost of an instruction each.
	Far bool

	code, pool []byte
	labels     []int32
	fixups     []fixup
}

// A Label is a place in the code.
type Label = int32

// A fixup is an instruction that holds the distance to a label, or to an offset in the pool.
type fixup struct {
	at, offset int32
	target     Label
}

const (
	inPool  Label = -1
	unbound int32 = -1
)

// Reset empties the assembler and keeps its memory.
func (a *Assembler) Reset() {
	*a = Assembler{code: a.code[:0], pool: a.pool[:0], labels: a.labels[:0], fixups: a.fixups[:0]}
}

// Len is the offset of the next instruction.
func (a *Assembler) Len() int { return len(a.code) }

func (a *Assembler) put(word uint32) { a.code = binary.LittleEndian.AppendUint32(a.code, word) }

// raw adds an instruction that is not in the table.
func (a *Assembler) raw(word uint32, format string, numbers ...int64) {
	a.put(word)
	if a.Listing != nil {
		args := make([]any, len(numbers))
		for i, n := range numbers {
			args[i] = n
		}
		fmt.Fprintf(a.Listing, "\t"+format+"\n", args...)
	}
}

// refer notes that the next instruction holds a distance.
func (a *Assembler) refer(target Label, offset int32) {
	a.fixups = append(a.fixups, fixup{int32(len(a.code)), offset, target})
}

// NewLabel returns a label for Bind to place.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unbound)
	return Label(len(a.labels) - 1)
}

// Bind places l at the next instruction.
func (a *Assembler) Bind(l Label) {
	a.labels[l] = int32(len(a.code))
	if a.Listing != nil {
		fmt.Fprintf(a.Listing, "L%d:\n", l)
	}
}

const unconditional = 0x14000000

// Jump jumps to l if c holds.
func (a *Assembler) Jump(c Cond, l Label) {
	switch {
	case c == Always:
		a.refer(l, 0)
		a.raw(unconditional, "b L%d", int64(l))
	case a.Far:
		a.raw(0x54000040|uint32(c.Not()), "b."+condNames[c.Not()]+" .+8")
		a.Jump(Always, l)
	default:
		a.refer(l, 0)
		a.raw(0x54000000|uint32(c), "b."+condNames[c]+" L%d", int64(l))
	}
}

// JumpZero jumps to l if a general register is Equal to 0, or NotEqual.
func (a *Assembler) JumpZero(c Cond, r Operand, l Label) {
	if a.Far {
		a.raw(0xB4000040|uint32(c.Not())<<24|uint32(r.reg), [...]string{"cbnz x%d, .+8", "cbz x%d, .+8"}[c], int64(r.reg))
		a.Jump(Always, l)
		return
	}
	a.refer(l, 0)
	a.raw(0xB4000000|uint32(c)<<24|uint32(r.reg), [...]string{"cbz x%d, L%d", "cbnz x%d, L%d"}[c], int64(r.reg), int64(l))
}

// Const adds data to the pool, aligned to 16 bytes. Lea takes its place, and so does a Vldr of a whole vector.
func (a *Assembler) Const(data []byte) Operand {
	at := len(a.pool)
	a.pool = append(append(a.pool, data...), make([]byte, -len(data)&15)...)
	return Operand{kind: pooled, value: int64(at)}
}

// Align pads the code with no-ops to a multiple of n.
func (a *Assembler) Align(n int) {
	for len(a.code)%n != 0 {
		a.Emit(Nop)
	}
}

// Finish returns the code followed by its pool, or nil if a conditional jump or a constant
// is out of reach. The bytes last until Reset.
func (a *Assembler) Finish() []byte {
	if len(a.pool) > 0 {
		a.Align(16)
		if a.Listing != nil {
			a.Listing.WriteString("pool:\n")
		}
	}
	for _, f := range a.fixups {
		target := int32(len(a.code)) + f.offset
		if f.target != inPool {
			if target = a.labels[f.target]; target == unbound {
				panic("a64: jump to a label that was never bound")
			}
		}
		word, distance, size, low := binary.LittleEndian.Uint32(a.code[f.at:]), (target-f.at)/4, 19, 5
		if word == unconditional {
			size, low = 26, 0
		}
		if distance < -1<<(size-1) || distance >= 1<<(size-1) {
			return nil
		}
		binary.LittleEndian.PutUint32(a.code[f.at:], word|uint32(distance)&(1<<size-1)<<low)
	}
	a.code = append(a.code, a.pool...)
	return a.code
}
