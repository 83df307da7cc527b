// Package columnar is what reading and writing Arrow and Parquet share: nulls, text, decimals and
// the choice of columns. It fails by panicking with a *fault.Error.
package columnar

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/interop/nptable"
	"github.com/numjit/numjit/np"
)

// SkippedKey is the keyword of a func(error). With it, a column that no array can hold is
// left out and reported there.
const SkippedKey = "(skipped)"

// ReadKeys are the keywords of a call that reads a table.
var ReadKeys = []string{"columns", "masks", SkippedKey}

// A Call reads or writes columns.
type Call struct{ npcall.Call }

// Begin starts a call that takes the keywords keys.
func Begin(name string, opts []np.Option, keys ...string) *Call {
	return &Call{npcall.Begin(name, opts, keys...)}
}

// Malformed, when deferred, turns any panic but ours into an error of the named format.
// Decoders check what they allocate, and leave offsets and indices to Go's bounds checks.
func Malformed(format string) {
	switch r := recover().(type) {
	case nil:
	case *fault.Error:
		panic(r)
	default:
		fault.Raise(fault.Format, "the %s data is malformed or truncated: %v", format, r)
	}
}

// Check panics, for Malformed, unless err is nil.
func Check(err error) {
	if err != nil {
		panic(err.Error())
	}
}

// ReadAt returns n bytes from an offset of a file, after checking that it has them.
func (c *Call) ReadAt(file *io.SectionReader, offset, n int) []byte {
	if offset < 0 || n < 0 || n > int(file.Size())-offset {
		panic(fmt.Sprintf("%d bytes at offset %d lie outside the file's %d", n, offset, file.Size()))
	}
	c.Env.Poll()
	data := core.Make[byte](c.Env, n)
	fault.Must(io.ReadFull(io.NewSectionReader(file, int64(offset), int64(n)), data))
	return data
}

// Chosen returns the positions among names of the columns that the call asks for.
func (c *Call) Chosen(names []string) (chosen []int) {
	asked, ok := c.Any("columns").([]string)
	for i := 0; !ok && i < len(names); i++ {
		chosen = append(chosen, i)
	}
	for _, name := range asked {
		i := slices.Index(names, name)
		if i < 0 {
			fault.Raise(fault.Key, "there is no column %q, only %q%s", name, names[:min(len(names), 20)], spelling.Suggest(name, names))
		}
		chosen = append(chosen, i)
	}
	return chosen
}

// A Masked array has any value where Null is true. Null has the shape of Values, or is nil.
type Masked struct{ Values, Null *np.Array }

// Append adds to columns the one that read gives, with its nulls filled as the call asks.
func (c *Call) Append(columns []nptable.Column, name string, read func() Masked) []nptable.Column {
	var m Masked
	err := np.Try(func() { m = c.Fill(read(), c.Bool("masks", false)) })
	if err == nil {
		return append(columns, nptable.Column{Name: name, Values: m.Values, Null: m.Null})
	}
	err = fmt.Errorf("column %q: %w", name, err)
	skipped, _ := c.Any(SkippedKey).(func(error))
	if skipped == nil || !errors.Is(err, fault.Unsupported) && !errors.Is(err, fault.Overflow) {
		fault.Check(err)
	}
	skipped(err)
	return columns
}

// Fill puts NaN, NaT or zero at the nulls. Unless it must keep the dtype, integers and bools become
// float64. A mask that marks nothing is dropped.
func (c *Call) Fill(m Masked, keepDType bool) Masked {
	if m.Null == nil || !c.any(m.Null) {
		return Masked{Values: m.Values}
	}
	dt := m.Values.DType()
	values := np.Copy(m.Values, c.Pass()...)
	values.Set(c.Zeros(dt), m.Null)
	if !keepDType && (dt.IsInteger() || dt == dtype.Bool) {
		exact := values
		if values = exact.AsType(dtype.Float64, c.Pass()...); c.any(values.Lazy().AsType(dt).NotEqual(exact)) {
			fault.Raise(fault.Overflow, "it has nulls, and integers that float64 cannot hold: read it with a mask")
		}
	}
	if values.DType().IsInexact() {
		values.Set(math.NaN(), m.Null)
	} else if dt.IsTime() {
		values.Set("NaT", m.Null)
	}
	return Masked{values, m.Null}
}

func (c *Call) any(mask *np.Array) bool { return np.Item[bool](c.Array(mask.Any(c.Pass()...))) }

// OrNull returns m with further nulls. The mask, which may be nil, covers its first axes.
func (c *Call) OrNull(m Masked, null *np.Array) Masked {
	if null == nil {
		return m
	}
	shape := m.Values.Shape()
	null = np.BroadcastTo(null.Reshape(append(null.Shape(), slices.Repeat([]int{1}, len(shape)-null.NDim())...)...), shape)
	if m.Null == nil {
		return Masked{m.Values, np.Copy(null, c.Pass()...)}
	}
	return Masked{m.Values, m.Null.Or(null, c.Pass()...)}
}

// Each returns f of both arrays.
func (m Masked) Each(f func(*np.Array) *np.Array) Masked {
	if m.Values = f(m.Values); m.Null != nil {
		m.Null = f(m.Null)
	}
	return m
}

// Reshape gives both arrays a shape.
func (m Masked) Reshape(shape ...int) Masked {
	return m.Each(func(a *np.Array) *np.Array { return a.Reshape(shape...) })
}

// Take returns the rows at the given positions, and a null row for each that is -1.
func (c *Call) Take(m Masked, positions *np.Array) Masked {
	rows := m.Values.Len()
	if c.any(positions.Lazy().Less(-1).Or(positions.Lazy().GreaterEqual(rows))) {
		panic("an index is out of range")
	}
	if rows == 0 {
		m = Masked{Values: c.Zeros(m.Values.DType(), append([]int{1}, m.Values.Shape()[1:]...)...)}
	}
	m = m.Each(func(a *np.Array) *np.Array { return np.Take(a, positions, c.With(np.Axis(0))...) })
	return c.OrNull(m, positions.Less(0, c.Pass()...))
}

// Lists returns a row for each list of elements. The lists start at the given positions, or are
// null where that is -1, and each has the given length.
func (c *Call) Lists(elements Masked, starts []int, length int) Masked {
	shape, regular := slices.Concat([]int{len(starts), length}, elements.Values.Shape()[1:]), true
	for i, start := range starts {
		regular = regular && start >= 0 && start == starts[0]+i*length
	}
	if regular && len(starts) > 0 {
		span := np.Span(starts[0], starts[0]+len(starts)*length)
		return elements.Each(func(a *np.Array) *np.Array { return a.Index(span) }).Reshape(shape...)
	}
	positions := c.Alloc(dtype.Int64, len(starts), length)
	for i, all := 0, Elements[int](positions); i < len(all); i++ {
		if all[i] = starts[i/length]; all[i] >= 0 {
			all[i] += i % length
		}
	}
	return c.Take(elements, positions)
}

// SameLength returns the length of a list, and fails unless that of those before, if not -1, is the same.
func SameLength(before, length int) int {
	if before >= 0 && before != length {
		fault.Raise(fault.Unsupported, "its lists have %d and %d elements, and an array needs one length", before, length)
	}
	return length
}

// Join returns the rows of at least one part, in order.
func (c *Call) Join(parts []Masked) Masked {
	if len(parts) == 1 {
		return parts[0]
	}
	// Lists that are all null have no length of their own.
	widest := slices.MaxFunc(parts, func(a, b Masked) int { return slices.Compare(a.Values.Shape()[1:], b.Values.Shape()[1:]) }).Values
	var values, nulls []*np.Array
	for _, part := range parts {
		shape := append([]int{part.Values.Len()}, widest.Shape()[1:]...)
		if part.Values.Size() == 0 && (part.Null != nil || shape[0] == 0) {
			part = Masked{c.Zeros(widest.DType(), shape...), np.BroadcastTo(true, shape)}
		}
		for axis, n := range part.Values.Shape() {
			SameLength(shape[axis], n)
		}
		if part.Null == nil {
			part.Null = np.BroadcastTo(false, shape)
		}
		values, nulls = append(values, part.Values), append(nulls, part.Null)
	}
	m := Masked{Values: np.Concatenate(values, c.Pass()...)}
	if slices.ContainsFunc(parts, func(part Masked) bool { return part.Null != nil }) {
		m.Null = np.Concatenate(nulls, c.Pass()...)
	}
	return m
}

// Elements returns the memory of a dense array.
func Elements[T any](a *np.Array) []T { return core.Elements[T](npcall.Header(a)) }

// Text returns n strings, which are UTF-8 unless they are binary, in the narrowest dtype that holds them.
func (c *Call) Text(n int, binary bool, at func(i int) []byte) *np.Array {
	width := 1
	for i := range n {
		if i%(1<<16) == 0 {
			c.Env.Poll()
		}
		switch s := at(i); {
		case binary:
			width = max(width, len(s))
		case !utf8.Valid(s):
			fault.Raise(fault.Format, "the text of row %d is not UTF-8", i)
		case len(s) > width:
			width = max(width, utf8.RuneCount(s))
		}
	}
	if binary {
		a := c.Zeros(dtype.Bytes(width), n)
		for i, memory := 0, Elements[byte](a); i < n; i++ {
			copy(memory[i*width:], at(i))
		}
		return a
	}
	a := c.Zeros(dtype.Str(width), n)
	for i, codes := 0, Elements[rune](a); i < n; i++ {
		j := i * width
		for _, code := range string(at(i)) {
			codes[j] = code
			j++
		}
	}
	return a
}

// Decimals returns the float64s nearest to n integers divided by 10^scale. Each is given in
// two's complement, most significant byte first.
func (c *Call) Decimals(n, scale int, at func(i int) []byte) *np.Array {
	const mostDigits = 400
	if scale < -mostDigits || scale > mostDigits {
		panic(fmt.Sprintf("a decimal has the scale %d", scale))
	}
	unit := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(scale, -scale))), nil))
	if scale > 0 {
		unit.Inv(unit)
	}
	a := c.Alloc(dtype.Float64, n)
	var whole, wrap big.Int
	for i, values := 0, Elements[float64](a); i < n; i++ {
		c.Env.Poll()
		digits := at(i)
		if whole.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			whole.Sub(&whole, wrap.Lsh(wrap.SetInt64(1), uint(8*len(digits))))
		}
		if whole.BitLen() <= 53 && scale >= 0 && scale <= 22 { // both are exact floats
			values[i] = float64(whole.Int64()) / math.Pow10(scale)
		} else {
			exact := new(big.Rat).SetInt(&whole)
			values[i], _ = exact.Mul(exact, unit).Float64()
		}
	}
	return a
}
