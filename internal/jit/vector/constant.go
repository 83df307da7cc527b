package vector

import (
	"encoding/binary"
	"math"

	"github.com/numjit/numjit/internal/jit/ir"
)

// Splat returns a vector that has bits in each lane of the given width.
func (m *Machine[Op]) Splat(bits uint64, width int) Reg {
	bits &= Ones(width)
	for ; width < 8; width *= 2 {
		bits |= bits << (8 * width)
	}
	r, ok := m.splats[bits]
	if !ok {
		r = m.repeated(binary.LittleEndian.AppendUint64(make([]byte, 0, 8), bits))
		m.splats[bits] = r
	}
	return m.hoist(r)
}

// Pattern returns a vector that repeats data.
func (m *Machine[Op]) Pattern(data []byte) Reg {
	r, ok := m.patterns[string(data)]
	if !ok {
		r = m.repeated(data)
		m.patterns[string(data)] = r
	}
	return m.hoist(r)
}

func (m *Machine[Op]) repeated(data []byte) Reg {
	var vector [64]byte
	for i := 0; i < m.VectorBytes; i += len(data) {
		copy(vector[i:], data)
	}
	return m.Pool(vector[:m.VectorBytes])
}

// Pool returns data as a memory operand.
func (m *Machine[Op]) Pool(data []byte) Reg {
	m.Regs = append(m.Regs, Virtual{Size: uint8(m.VectorBytes), Number: Spilled, Constant: true, At: m.isa.Intern(data)})
	return Reg(len(m.Regs) - 1)
}

// Unhoisted returns the pool's copy of a constant, for a target that would rather load it.
func (m *Machine[Op]) Unhoisted(bits uint64, width int) Reg {
	defer func(hoisting bool) { m.hoisting = hoisting }(m.hoisting)
	m.hoisting = false
	return m.Splat(bits, width)
}

// hoist returns a twin of a constant that is loaded before the current loop, if that
// is the main one. Should the twin be spilled, it is read from the pool after all.
func (m *Machine[Op]) hoist(constant Reg) Reg {
	if !m.hoisting {
		return constant
	}
	twin, ok := m.hoisted[constant]
	if !ok {
		twin = m.NewReg(m.VectorBytes)
		m.Regs[twin].Constant, m.Regs[twin].At, m.hoisted[constant] = true, m.Regs[constant].At, twin
		m.preloads = append(m.preloads, Inst[Op]{Kind: Move, Size: uint8(m.VectorBytes), Args: [4]Reg{twin, constant}})
	}
	return twin
}

// Ones is the lane of the given width with every bit set.
func Ones(width int) uint64 { return ^uint64(0) >> (64 - 8*width) }

// SignBit is the top bit of a lane.
func SignBit(width int) uint64 { return 1 << (8*width - 1) }

type tableKey struct {
	first *uint64
	width int
}

// TableBytes returns the entries of a table, cut to a width.
func TableBytes(table []uint64, width int) []byte {
	data := make([]byte, len(table)*width+8)
	for i, entry := range table {
		binary.LittleEndian.PutUint64(data[i*width:], entry)
	}
	return data[:len(table)*width]
}

// PooledTable returns those as a memory operand.
func (g *Generator[Op]) PooledTable(table []uint64, width int) Reg {
	key := tableKey{&table[0], width}
	if g.tables[key] == 0 {
		g.tables[key] = g.Pool(TableBytes(table, width))
	}
	return g.tables[key]
}

// LaneNumbers returns the vector that numbers the lanes of one part of a value.
func (g *Generator[Op]) LaneNumbers(part, width int) Reg {
	n, offsets := g.Size(width)/width, make([]byte, 0, 64+8)
	for i := range n {
		offsets = binary.LittleEndian.AppendUint64(offsets, uint64(part*n+i))[:(i+1)*width]
	}
	return g.Pattern(offsets)
}

// ByteOrder returns the control of a shuffle in which byte i comes from source(i), or is
// zero if that is negative.
func (g *Generator[Op]) ByteOrder(source func(i int) int) Reg {
	var order [16]byte
	for i := range order {
		order[i] = byte(source(i))
	}
	return g.Pattern(order[:])
}

// One returns the bits of the number 1.
func One(t ir.Type) uint64 {
	switch t {
	case ir.F32:
		return uint64(math.Float32bits(1))
	case ir.F64:
		return math.Float64bits(1)
	}
	return 1
}
