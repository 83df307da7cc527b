// Package x86 encodes x86-64 instructions from one table: legacy, VEX and EVEX forms,
// with labels and a constant pool. Operands are in Intel order. The code that it makes
// runs at any address that is a multiple of 64.
package x86

import (
	bin "encoding/binary"
	"fmt"
	"strings"
)

// An Assembler collects code. Its zero value is ready to use.
type Assembler struct {
	// Listing, if set, receives the code as source for GNU as, in Intel syntax.
	Listing *strings.Builder

	code, pool []byte
	labels     []int32
	fixups     []fixup
}

// A Label is a place in the code.
type Label = int32

// A fixup is a 32-bit field that is relative to the end of its instruction.
type fixup struct {
	at, end int32
	target  Label // or inPool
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

// Jump jumps to l if c holds. A forward jump ends in a 32-bit displacement.
func (a *Assembler) Jump(c Cond, l Label) {
	if a.Listing != nil {
		fmt.Fprintf(a.Listing, "\tj%s L%d\n", condNames[c], l)
	}
	back := int(a.labels[l]) - len(a.code) - 2
	short := a.labels[l] != unbound && back >= -128
	switch {
	case short && c == Always:
		a.code = append(a.code, 0xEB, byte(back))
		return
	case short:
		a.code = append(a.code, 0x70+byte(c), byte(back))
		return
	case c == Always:
		a.code = append(a.code, 0xE9, 0, 0, 0, 0)
	default:
		a.code = append(a.code, 0x0F, 0x80+byte(c), 0, 0, 0, 0)
	}
	a.fixups = append(a.fixups, fixup{int32(len(a.code) - 4), int32(len(a.code)), l})
}

// Const adds data to the pool, aligned to its length up to 64 bytes, and returns its place.
func (a *Assembler) Const(data []byte) Operand {
	align := 1
	for align < min(len(data), 64) {
		align *= 2
	}
	a.pool = append(a.pool, make([]byte, -len(a.pool)&(align-1))...)
	at := len(a.pool)
	a.pool = append(a.pool, data...)
	return Operand{kind: pooled, value: int32(at)}
}

// MovImm sets a general register to any 64-bit value, and leaves the flags alone.
func (a *Assembler) MovImm(r Operand, v uint64) {
	switch {
	case v>>32 == 0:
		a.Emit(Mov, 4, r, Imm(int32(v)))
	case int64(v) == int64(int32(v)):
		a.Emit(Mov, 8, r, Imm(int32(v)))
	default:
		a.code = bin.LittleEndian.AppendUint64(append(a.code, 0x48|r.reg>>3, 0xB8|r.reg&7), v)
		if a.Listing != nil {
			fmt.Fprintf(a.Listing, "\tmovabs %s, %#x\n", generalName(r.reg, 8), v)
		}
	}
}

// Bswap reverses the bytes of a general register of size 4 or 8.
func (a *Assembler) Bswap(size int, r Operand) {
	if rex := byte(size&8) | r.reg>>3; rex != 0 {
		a.code = append(a.code, 0x40|rex)
	}
	a.code = append(a.code, 0x0F, 0xC8|r.reg&7)
	if a.Listing != nil {
		fmt.Fprintf(a.Listing, "\tbswap %s\n", generalName(r.reg, size))
	}
}

var nops = [...]string{
	"\x90", "\x66\x90", "\x0F\x1F\x00", "\x0F\x1F\x40\x00", "\x0F\x1F\x44\x00\x00", "\x66\x0F\x1F\x44\x00\x00",
	"\x0F\x1F\x80\x00\x00\x00\x00", "\x0F\x1F\x84\x00\x00\x00\x00\x00", "\x66\x0F\x1F\x84\x00\x00\x00\x00\x00",
}

// Align pads the code with no-ops to a multiple of n, a power of two.
func (a *Assembler) Align(n int) {
	for len(a.code)%n != 0 {
		a.code = append(a.code, nops[min(n-len(a.code)%n, len(nops))-1]...)
	}
}

// Finish returns the code followed by its pool. The bytes last until Reset.
func (a *Assembler) Finish() []byte {
	for len(a.pool) > 0 && len(a.code)%64 != 0 {
		a.code = append(a.code, 0xCC)
	}
	for _, f := range a.fixups {
		target := int32(len(a.code)) + int32(bin.LittleEndian.Uint32(a.code[f.at:]))
		if f.target != inPool {
			if target = a.labels[f.target]; target == unbound {
				panic("x86: jump to a label that was never bound")
			}
		}
		bin.LittleEndian.PutUint32(a.code[f.at:], uint32(target-f.end))
	}
	a.code = append(a.code, a.pool...)
	return a.code
}
