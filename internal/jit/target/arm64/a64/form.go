package a64

import (
	"math/bits"
)

// An Op is a row of the table of instructions, and a width in bytes: that of a general
// register, of a float, of an access to memory, or of a vector's lanes. Where lanes widen
// or narrow, it is that of the wide ones. The width is 8 unless Of sets another.
type Op uint16

// Of returns op for the given width.
func (op Op) Of(width int) Op { return op&^7 | Op(bits.TrailingZeros(uint(width))) }

func (op Op) log() uint32 { return uint32(op & 7) }

func (op Op) form() *form { return &table[op>>3] }

// WritesFirst reports whether the first operand is a result.
func (op Op) WritesFirst() bool { return op.form().role != inspects }

// ReadsFirst reports whether the first operand is a source.
func (op Op) ReadsFirst() bool { return op.form().role != defines }

// A form is a row of the table. Its text is the instruction as GNU as takes it, with each
// operand in angle brackets. An immediate is given last, wherever it stands there.
//
// A register is a class, and then a field: d, n, a or m, at bit 0, 5, 10 or 16. The classes:
//
//	R     general, of the width      X     general, of 8 bytes
//	F     float, of the width        D, S, E  float, of 8, 4 and 2 bytes
//	V     vector, lanes of the width B     vector of bytes
//	N     lanes of half the width    H     the lower half of an N
//	L     one lane, of the width     T     a B and the next
//
// Memory is M for any mode, P for a pair of registers, and A for a base alone. An
// immediate is # and a letter; see immediateBits.
type form struct {
	text   string
	bits   uint32
	sizing sizing
	role   role
	params []param
}

type param struct{ class, field byte }

// A sizing says where an instruction holds its width.
type sizing uint8

const (
	fixed    sizing = iota
	lanes           // 1 to 8, in bits 22 and 23
	short           // 1 to 4, likewise
	halves          // 2 to 8, likewise but halved
	floats          // 4 or 8, in bit 22
	words           // 4 or 8, in bit 31
	extends         // 2 to 8, as a shift of the narrow lanes by 0
	element         // 1 to 8, as the lowest bit set from 16 up
	lane            // likewise, and bit 30 is set for 8
	copies          // 1 to 8, in bits 10 and 11
	shifts          // 1 to 8, within the immediate
	accesses        // 1 to 16, in bits 30 and 31, and 23
	pairs           // 8 or 16, in bits 30 and 31
)

// A role says what an instruction does with its first operand.
type role uint8

const (
	defines role = iota
	updates
	inspects
)

var table = make([]form, 1, 192)

func row(text string, bits uint32, s sizing, r role) Op {
	f := form{text: text, bits: bits, sizing: s, role: r, params: make([]param, 0, 4)}
	var last param
	for i := range len(text) {
		switch {
		case text[i] != '<' || text[i+1] == '.':
		case text[i+1] == '#':
			last = param{'#', text[i+2]}
		default:
			f.params = append(f.params, param{text[i+1], text[i+2]})
		}
	}
	if last.class != 0 {
		f.params = append(f.params, last)
	}
	table = append(table, f)
	return Op(len(table)-1)<<3 | 3
}

func (s sizing) bits(log uint32) uint32 {
	switch s {
	case lanes, short:
		return log << 22
	case halves:
		return (log - 1) << 22
	case floats:
		return (log - 2) << 22
	case words:
		return (log - 2) << 31
	case extends:
		return 4 << log << 16
	case element:
		return 1 << log << 16
	case lane:
		return 1<<log<<16 | log/3<<30
	case copies:
		return log << 10
	case accesses:
		return log&3<<30 | log>>2<<23
	case pairs:
		return (log - 2) << 30
	}
	return 0
}
