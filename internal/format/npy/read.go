package npy

import (
	"errors"
	"io"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/parallel"
)

const (
	// chunkSize is how many bytes move between looks at the context.
	chunkSize = 1 << 20
	// trust is how many times more memory a stream gets than it has filled so far.
	trust = 8

	readNanosPerByte = 0.25
)

// Read reads one array from a stream, and nothing after it. size is the most bytes
// that the stream holds, or -1 if that is not known.
func Read(env *core.Env, r io.Reader, size, headerLimit int) *core.Array {
	return ReadWith(env, r, size, headerLimit, nil)
}

// ReadAt reads the array that starts a file of the given size.
func ReadAt(env *core.Env, r io.ReaderAt, size, headerLimit int) *core.Array {
	h, start := ReadHeader(io.NewSectionReader(r, 0, int64(size)), headerLimit)
	h.CheckFits(size - start)
	return h.ReadAt(env, r, start)
}

// CheckFits fails unless the elements fit in so many bytes.
func (h Header) CheckFits(available int) {
	if h.CheckPlain(); h.Bytes() > available {
		fault.Raise(fault.Format, "the file is truncated: its header promises %d bytes of data, but only %d follow", h.Bytes(), available)
	}
}

// ReadAt reads elements that are known to lie at offset, on several threads.
func (h Header) ReadAt(env *core.Env, r io.ReaderAt, offset int) *core.Array {
	h.CheckPlain()
	a := core.Uninitialised(env, h.DType, h.Shape, h.Order())
	memory := core.Elements[byte](a)
	parallel.For(env, arith.CeilDiv(len(memory), chunkSize), chunkSize*readNanosPerByte, func(lo, hi int) {
		lo, hi = lo*chunkSize, min(hi*chunkSize, len(memory))
		h.fill(env, io.NewSectionReader(r, int64(offset+lo), int64(hi-lo)), memory[:hi], lo)
	})
	return a
}

// Read reads the elements from a stream. Memory grows in steps as they arrive, since
// the header may be lying.
func (h Header) Read(env *core.Env, r io.Reader) *core.Array {
	h.CheckPlain()
	return h.readStart(env, r, h)
}

// readStart reads as many of h's first bytes as fill an array described by part.
func (h Header) readStart(env *core.Env, r io.Reader, part Header) *core.Array {
	var start []byte
	if n := part.Bytes(); n > chunkSize {
		start = core.Elements[byte](h.readStart(env, r, Header{DType: dtype.Uint8, Shape: []int{n / trust}}))
	}
	a := core.Zeros(env, part.DType, part.Shape, part.Order()) // the reader sees this memory
	memory := core.Elements[byte](a)
	h.fill(env, r, memory, copy(memory, start))
	return a
}

// fill reads memory[filled:].
func (h Header) fill(env *core.Env, r io.Reader, memory []byte, filled int) {
	for filled < len(memory) {
		env.Poll()
		n, err := io.ReadFull(r, memory[filled:min(filled+chunkSize, len(memory))])
		filled += n
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			h.CheckFits(filled)
		}
		fault.Check(err)
	}
}
