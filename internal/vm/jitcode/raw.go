package jitcode

import "encoding/binary"

// OffsetBits is how many low bits of a raw address are an offset. The bits above
// them index Machine.Buffers, so no address can reach memory that is not a known buffer.
const OffsetBits = 40

// Map makes buffer known to the machine, and returns its raw address.
func (m *Machine) Map(buffer []byte) int64 {
	if len(m.Buffers) == 0 {
		m.Buffers = append(m.Buffers, nil) // so that no small number is an address
	}
	m.Buffers = append(m.Buffers, buffer)
	return int64(len(m.Buffers)-1) << OffsetBits
}

// Unmap forgets the buffer that holds address.
func (m *Machine) Unmap(address int64) {
	m.Bytes(address, 0)
	m.Buffers[address>>OffsetBits] = nil
}

// Bytes returns the n bytes at a raw address.
func (m *Machine) Bytes(address int64, n int) []byte {
	index, offset := uint64(address)>>OffsetBits, int(address&(1<<OffsetBits-1))
	if index >= uint64(len(m.Buffers)) || n < 0 || n > len(m.Buffers[index])-offset {
		Faultf("%d bytes at raw address %#x are outside every known buffer", n, address)
	}
	return m.Buffers[index][offset:][:n]
}

func load(from []byte) uint64 {
	var w [8]byte
	copy(w[:], from)
	return binary.LittleEndian.Uint64(w[:])
}

func store(to []byte, value uint64) {
	var w [8]byte
	binary.LittleEndian.PutUint64(w[:], value)
	copy(to, w[:])
}
