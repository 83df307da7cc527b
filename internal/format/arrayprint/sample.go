package arrayprint

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/format/pytext"
)

// Each of these methods reads the element at an offset, for the kinds that it names.

func (s sample) boolean(offset int) string {
	if element.Load(s.dt, s.array.At(offset)) == true {
		return "True"
	}
	return "False"
}

func (s sample) integer(offset int) string {
	if s.dt.IsTime() {
		return fmt.Sprint(s.ticks(offset))
	}
	return fmt.Sprint(element.Load(s.dt, s.array.At(offset)))
}

func (s sample) ticks(offset int) (v int64) {
	element.Convert(dtype.Int64, unsafe.Pointer(&v), s.dt, s.array.At(offset))
	return v
}

func (s sample) float(offset int) float64 { return element.Load(s.dt, s.array.At(offset)).(float64) }

// general writes a float as C's %g does, which is how ml_dtypes shows its types.
func (s sample) general(offset int) string {
	if x := s.float(offset); x-x == 0 {
		return fmt.Sprintf("%.6g", x)
	}
	return pytext.Repr(s.float(offset))
}

func (s sample) object(offset int) any { return element.Loader(s.array)(s.dt, s.array.At(offset)) }

func (s sample) bits() int { return 8 * s.dt.ItemSize() }

func (s sample) runes(offset int) []rune { return element.AppendCodes(nil, s.dt, s.array.At(offset)) }

// quoted writes text, or raw bytes, as a Python literal.
func (s sample) quoted(offset int) string {
	switch s.dt.Kind() {
	case dtype.KindStr:
		return pytext.QuoteRunes(s.runes(offset))
	case dtype.KindBytes:
		return pytext.QuoteBytes(element.Text(s.dt, s.array.At(offset)))
	}
	var escaped strings.Builder
	for _, b := range unsafe.Slice((*byte)(s.array.At(offset)), s.dt.ItemSize()) {
		fmt.Fprintf(&escaped, `\x%02X`, b)
	}
	return "b'" + escaped.String() + "'"
}
