package npio

import (
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/np"
)

var (
	fromFile   = format{"fromfile", []string{"dtype", "count", "sep", "offset"}}
	fromString = format{"fromstring", []string{"dtype", "count", "sep"}}
	toFile     = format{"tofile", []string{"sep", "format"}}
)

// WithSep makes [FromFile] and [ToFile] use text, with this between the elements. When
// reading, white space may surround it, and " " stands for any white space.
func WithSep(text string) np.Option { return npcall.Keyword("sep", text) }

// WithFormat sets the format, of Python's % operator, in which [ToFile] writes text.
func WithFormat(format string) np.Option { return npcall.Keyword("format", format) }

// FromFile reads bare elements into a 1-d array, as NumPy's fromfile does. Bytes that are
// left over are ignored. Options: np.WithDType (float64 by default), np.WithCount for the
// most to read, np.WithOffset in bytes, WithSep.
func FromFile(path string, opts ...np.Option) (*np.Array, error) {
	return fromFile.load(path, opts, decodeRaw)
}

// FromReader is [FromFile] for a stream. Without WithSep, it reads nothing past the count.
func FromReader(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return fromFile.read(r, opts, decodeRaw)
}

// FromString is [FromFile] for text in memory. It needs WithSep.
func FromString(text string, opts ...np.Option) (*np.Array, error) {
	return fromString.read(strings.NewReader(text), opts, func(c *core.Call, in source) *core.Array {
		if c.String("sep", "") == "" {
			c.Fail(fault.Value, "sep must be given; for binary data, use frombuffer")
		}
		return decodeRaw(c, in)
	})
}

func decodeRaw(c *core.Call, in source) *core.Array {
	dt, count, offset := cmp.Or(c.DType(), dtype.Float64), c.Int("count", -1), delimited.Count(c, "offset", 0)
	if c.String("sep", "") != "" {
		if offset != 0 {
			c.Fail(fault.Type, "offset is only for binary files")
		}
		return delimited.FromFile(c, in.Reader, dt, count)
	}
	if (npy.Header{DType: dt}).CheckPlain(); dt.ItemSize() == 0 {
		c.Fail(fault.Value, "the dtype's elements have no bytes")
	}
	if count < 0 {
		count = math.MaxInt
	}
	if in.file == nil || in.size == 0 { // the files of /proc claim to be empty
		return element.Expand(readAll(c.Env, in, dt, count, offset))
	}
	if offset > in.size {
		c.Fail(fault.Value, "the offset %d lies past the end of the file, which has %d bytes", offset, in.size)
	}
	h := npy.Header{DType: dt.Base(), Shape: append([]int{min(count, (in.size-offset)/dt.ItemSize())}, dt.Shape()...)}
	return h.ReadAt(c.Env, in.file, offset)
}

// readAll reads up to count elements from a stream of unknown length.
func readAll(env *core.Env, r io.Reader, dt dtype.DType, count, offset int) *core.Array {
	const step = 1 << 20
	_, err := io.CopyN(io.Discard, r, int64(offset))
	r = io.LimitReader(r, int64(min(count, math.MaxInt/dt.ItemSize())*dt.ItemSize()))
	var chunks [][]byte
	total := 0
	for n := 0; err == nil; total += n {
		env.Poll()
		chunk := core.Make[byte](env, min(total+512, step))
		n, err = io.ReadFull(r, chunk)
		chunks = append(chunks, chunk[:n])
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		fault.Check(err)
	}
	return core.Joined(env, dt, []int{total / dt.ItemSize()}, chunks)
}

// ToFile writes the bare elements of x in C order, as NumPy's tofile does, so the shape and
// the dtype are lost. Options: WithSep, WithFormat.
func ToFile(path string, x any, opts ...np.Option) error {
	return toFile.save(path, opts, encodeRaw(x))
}

// ToWriter is [ToFile] for a stream.
func ToWriter(w io.Writer, x any, opts ...np.Option) error {
	return toFile.write(w, opts, encodeRaw(x))
}

func encodeRaw(x any) encoder {
	return func(c *core.Call, w io.Writer) {
		if a := operand(c, x); c.String("sep", "") == "" {
			npy.WriteElements(c.Env, w, a, a.DType())
		} else {
			delimited.ToFile(c, w, a)
		}
	}
}
