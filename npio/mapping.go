package npio

import (
	"cmp"
	"io"
	"math"
	"os"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/mmap"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/np"
)

var (
	mapRaw = format{"memmap", []string{"mode", "dtype", "shape", "order", "offset", files.RootKey}}
	mapNPY = format{"open_memmap", []string{"mode", "dtype", "shape", "order", headerLimitKey, files.RootKey}}
)

// A Mapping owns an array whose memory is a file. The system reads pages as they are
// touched, so the file may be larger than memory.
//
// After Close, or once the file has been truncated under it, an operation that touches the
// array or a view of it fails with an error. Copies and results are ordinary arrays.
type Mapping mmap.Owner[core.Array]

// MapNPY maps an .npy file, as NumPy's open_memmap and load with mmap_mode do. np.WithMode
// is "r" to read only, which is the default, "r+" to write too, "c" for writes that stay
// in memory, or "w+" to replace the file with zeros of np.WithShape, np.WithDType (float64
// by default) and np.WithOrder. Another option: WithMaxHeaderSize.
func MapNPY(path string, opts ...np.Option) (m *Mapping, err error) {
	defer np.Catch(&err)
	c := mapNPY.begin(opts)
	if modeOf(c) == "w+" {
		h := described(c, dtype.Float64)
		header := h.Encode()
		create(c, path, header, end(c, len(header), h))
	}
	return openMapping(c, path, func(f *os.File, size int) (npy.Header, int) {
		h, start := npy.ReadHeader(io.NewSectionReader(f, 0, int64(size)), headerLimit(c))
		h.CheckFits(size - start)
		return h, start
	}), nil
}

// Map maps a file of raw elements, as NumPy's memmap does. Its modes are those of [MapNPY].
// Options: np.WithDType (uint8 by default), np.WithOffset in bytes, np.WithOrder, and
// np.WithShape, without which the array has one axis and spans the rest of the file. In
// mode "r+" a file that is too short grows.
func Map(path string, opts ...np.Option) (m *Mapping, err error) {
	defer np.Catch(&err)
	c := mapRaw.begin(opts)
	h, offset := described(c, dtype.Uint8), c.Int("offset", 0)
	if offset < 0 {
		c.Fail(fault.Value, "the offset is negative")
	}
	if modeOf(c) == "w+" {
		create(c, path, nil, end(c, offset, h))
	}
	return openMapping(c, path, func(f *os.File, size int) (npy.Header, int) {
		if !c.Has("shape") {
			h.Shape = append([]int{wholeElements(c, size-offset, h.Bytes())}, h.Shape...)
		}
		if need := end(c, offset, h); need > size && modeOf(c) == "r+" {
			fault.Check(f.Truncate(int64(need)))
		} else if need > size {
			c.Fail(fault.Value, "the shape and offset need %d bytes, but the file has only %d", need, size)
		}
		return h, offset
	}), nil
}

func wholeElements(c *core.Call, bytes, itemSize int) int {
	if bytes < 0 || itemSize == 0 || bytes%itemSize != 0 {
		c.Fail(fault.Value, "the %d bytes after the offset are not a whole number of elements of %d bytes", bytes, itemSize)
	}
	return bytes / itemSize
}

func modeOf(c *core.Call) string {
	mode := c.Choice("mode", "r", "r+", "w+", "c", "readonly", "readwrite", "write", "copyonwrite")
	return cmp.Or(map[string]string{"readonly": "r", "readwrite": "r+", "write": "w+", "copyonwrite": "c"}[mode], mode)
}

// described returns the array that the keywords describe.
func described(c *core.Call, fallback dtype.DType) npy.Header {
	if modeOf(c) == "w+" && !c.Has("shape") {
		c.Fail(fault.Value, "shape must be given if mode is 'w+'")
	}
	dt := cmp.Or(c.DType(), fallback)
	npy.Header{DType: dt}.CheckPlain()
	return npy.Header{DType: dt.Base(), Shape: append(c.Ints("shape"), dt.Shape()...), Fortran: c.OrderLetter('C') == 'F'}
}

func end(c *core.Call, offset int, h npy.Header) int {
	if h.Bytes() > math.MaxInt-offset {
		c.Fail(fault.Value, "the shape and offset are too large")
	}
	return offset + h.Bytes()
}

func create(c *core.Call, path string, header []byte, size int) {
	files.Of(c).Replace(path, func(f *os.File) {
		fault.Must(f.Write(header))
		fault.Check(f.Truncate(int64(size)))
	})
}

// openMapping maps the elements that locate finds in a file.
func openMapping(c *core.Call, path string, locate func(f *os.File, size int) (h npy.Header, offset int)) *Mapping {
	flag, access, flags := os.O_RDWR, mmap.Shared, core.Mapped
	switch modeOf(c) {
	case "r":
		flag, access, flags = os.O_RDONLY, mmap.ReadOnly, core.Mapped|core.ReadOnly|core.Locked
	case "c":
		flag, access = os.O_RDONLY, mmap.CopyOnWrite
	}
	f, size := files.Of(c).Open(path, flag)
	defer files.Release(f)
	defer files.Blame(path)
	if size < 0 {
		fault.Raise(fault.IO, "only a regular file can be mapped")
	}
	h, offset := locate(f, size)
	h.CheckPlain()
	strides := make([]int, len(h.Shape))
	h.Order().Fill(strides, h.Shape, h.DType.ItemSize())
	region, memory := mmap.Map(f, offset, h.Bytes(), access)
	a := core.Foreign(memory, flags).View(h.DType, 0, h.Shape, strides)
	return (*Mapping)(mmap.Own(region, a.In(c.Env)))
}

// Array returns the array, which is a view of the file.
func (m *Mapping) Array() *np.Array { return (*np.Array)((*mmap.Owner[core.Array])(m).Array()) }

// Flush waits until what was written to the array is stored. Other readers of the file
// see it even before.
func (m *Mapping) Flush() error { return (*mmap.Owner[core.Array])(m).Region().Flush() }

// Close lets go of the file. Writes are kept, though only Flush waits for them. Further
// calls do nothing.
func (m *Mapping) Close() error { return (*mmap.Owner[core.Array])(m).Region().Close() }
