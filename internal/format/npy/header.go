// Package npy reads and writes NumPy's .npy format, and the raw elements that it and
// other binary formats hold. It fails by panicking with a *fault.Error.
package npy

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/dtypespec"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/fault"
)

const (
	// Magic starts every .npy file.
	Magic     = "\x93NUMPY"
	alignment = 64
	// spareDigits is the room that NumPy leaves for the slowest axis to grow in place.
	spareDigits = 21

	// MaxHeaderSize is the default limit on a header's length.
	MaxHeaderSize = 1 << 20
)

// A Header describes the dense elements that follow it.
type Header struct {
	DType   dtype.DType
	Shape   []int
	Fortran bool
}

// Bytes returns the size of the elements.
func (h Header) Bytes() int { return layout.Bytes(h.Shape, h.DType.ItemSize()) }

// Order returns the order of the axes in memory.
func (h Header) Order() layout.Order {
	if h.Fortran {
		return layout.Fortran(len(h.Shape))
	}
	return nil
}

// Encode returns the bytes that NumPy writes for h, in the oldest version that holds it.
func (h Header) Encode() []byte {
	text := "{'descr': " + literalText(dtypespec.Format(h.DType)) + ", 'fortran_order': " + literalText(h.Fortran) +
		", 'shape': " + layout.Format(h.Shape) + ", }"
	if len(h.Shape) > 0 {
		slowest := h.Shape[0]
		if h.Fortran {
			slowest = h.Shape[len(h.Shape)-1]
		}
		text += strings.Repeat(" ", spareDigits-len(strconv.Itoa(slowest)))
	}
	latin1, err := charmap.ISO8859_1.NewEncoder().String(text)
	if err != nil {
		return frame(3, text)
	}
	if framed := frame(1, latin1); len(framed)-len(Magic)-4 <= math.MaxUint16 {
		return framed
	}
	return frame(2, latin1)
}

func lengthSize(version byte) int {
	if version == 1 {
		return 2
	}
	return 4
}

func frame(version byte, text string) []byte {
	prefix := len(Magic) + 2 + lengthSize(version)
	text += strings.Repeat(" ", alignment-(prefix+len(text)+1)%alignment) + "\n"
	framed := binary.LittleEndian.AppendUint32(append([]byte(Magic), version, 0), uint32(len(text)))
	return append(framed[:prefix], text...)
}

// ReadHeader reads a header of at most limit bytes, and nothing after it. It also
// returns how many bytes it read.
func ReadHeader(r io.Reader, limit int) (h Header, size int) {
	version := readVersion(r)
	length := make([]byte, 4)
	copy(length, readPart(r, lengthSize(version)))
	n := int(binary.LittleEndian.Uint32(length))
	if n > limit {
		fault.Raise(fault.Format, "the header is %d bytes long, above the limit of %d (max_header_size)", n, limit)
	}
	text := readPart(r, n)
	if version < 3 {
		text = fault.Must(charmap.ISO8859_1.NewDecoder().Bytes(text))
	} else if !utf8.Valid(text) {
		fault.Raise(fault.Format, "the header is not valid UTF-8")
	}
	return parseHeader(string(text)), len(Magic) + 2 + lengthSize(version) + n
}

// IsZip reports whether a file that starts with these bytes is a zip archive.
func IsZip(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("PK\x05\x06"))
}

func readVersion(r io.Reader) byte {
	start := fault.Must(io.ReadAll(io.LimitReader(r, int64(len(Magic)+2))))
	switch {
	case len(start) == 0:
		fault.Raise(fault.EOF, "no data left in file (%w)", io.EOF)
	case IsZip(start):
		fault.Raise(fault.Format, "this is an .npz archive, not a single .npy array")
	case start[0] == 0x80:
		fault.Raise(fault.Format, "this is a pickle, not an .npy file; only np.load with allow_pickle=True reads those")
	case !bytes.HasPrefix(start, []byte(Magic)):
		fault.Raise(fault.Format, "not an .npy file: it starts with %q, not %q", start, Magic)
	case len(start) < len(Magic)+2:
		fault.Raise(fault.Format, "the file is truncated within its header")
	}
	major, minor := start[len(Magic)], start[len(Magic)+1]
	if major < 1 || major > 3 || minor != 0 {
		fault.Raise(fault.Format, "the .npy format version is %d.%d; only 1.0, 2.0 and 3.0 are known", major, minor)
	}
	return major
}

func readPart(r io.Reader, n int) []byte {
	part := fault.Must(io.ReadAll(io.LimitReader(r, int64(n))))
	if len(part) < n {
		fault.Raise(fault.Format, "the file is truncated within its header")
	}
	return part
}

func parseHeader(text string) (h Header) {
	entries, _ := parseLiteral(text).(map[string]any)
	for _, key := range []string{"descr", "fortran_order", "shape"} {
		if _, ok := entries[key]; !ok {
			fault.Raise(fault.Format, "the header lacks the key '%s'", key)
		}
	}
	if len(entries) > 3 {
		fault.Raise(fault.Format, "the header has keys besides 'descr', 'fortran_order' and 'shape'")
	}
	var ok bool
	if h.Fortran, ok = entries["fortran_order"].(bool); !ok {
		fault.Raise(fault.Format, "the header's 'fortran_order' is neither True nor False")
	}
	if h.Shape, ok = lengths(entries["shape"]); !ok {
		fault.Raise(fault.Format, "the header's 'shape' is not a tuple of lengths")
	}
	dt, err := parseDescr(entries["descr"])
	if err != nil {
		fault.Raise(fault.Format, "the header's 'descr' is not a usable dtype: %v", err)
	}
	if dt.IsSubarray() {
		fault.Raise(fault.Format, "the header's 'descr' is a subarray, whose axes belong in 'shape'")
	}
	h.DType = dt
	return h
}

func parseDescr(descr any) (dt dtype.DType, err error) {
	defer fault.Catch(&err)
	return dtypespec.FromFormat(descr), nil
}
