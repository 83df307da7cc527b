// Package npstrings is NumPy's np.strings: Python's string methods, applied to
// each element of an array of Unicode strings, of fixed length or of dtype String, or of byte strings.
//
// Operands are anything that np accepts, and broadcast together. Positions and
// lengths count characters. Byte strings know the letters, digits and spaces of
// ASCII only. Every function returns a new array, and panics with an *np.Error if
// an operand is not text. To compare or join text, use np.Equal, np.Less, np.Add
// and their kin. A missing string that is like NaN stays missing and fails every test; any
// other use of one panics.
package npstrings

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// A call is one function's operands: its text first, then any integers.
type call struct {
	npcall.Call
	operands []*core.Array
	texts    int
	dt       dtype.DType // of the first operand
	room     int         // the characters of the longest result, if that has been measured
}

// A row holds one element of each operand.
type row struct {
	pytext.Alphabet
	text [][]rune
	ints []int
	env  *core.Env
}

// pace looks at the context before a step that compares n characters, if those are many.
func (r *row) pace(n int) {
	if n > 256 {
		r.env.Poll()
	}
}

func begin(name string, a any, opts []np.Option, keys ...string) *call {
	c := &call{Call: npcall.Begin(name, opts, keys...), texts: 1}
	first := c.array(a)
	c.Adopt(first)
	if c.dt = first.DType().Native(); !isText(c.dt) {
		c.Fail(fault.Type, "string operation on an array of %v", c.dt)
	}
	c.operands = append(c.operands, first)
	return c
}

func isText(dt dtype.DType) bool { return dt.IsText() || dt.Kind() == dtype.KindString }

func (c *call) array(x any, opts ...np.Option) *core.Array {
	return npcall.Header(np.AsArray(x, c.With(opts...)...))
}

// withText adds an operand of text, as the same kind of text as the first.
func (c *call) withText(x any) *call {
	a := c.array(x)
	switch {
	case !isText(a.DType()):
		c.Fail(fault.Type, "expected text, not %v", a.DType())
	case c.dt.HasObject() || a.DType().HasObject():
		c.dt = fault.Must(dtype.Promote(c.dt, a.DType()))
	default:
		a = c.array((*np.Array)(a), np.WithDType(c.dt.WithLength(0)))
	}
	c.operands = append(c.operands, a)
	c.texts++
	return c
}

// withInts adds an operand of integers, which is fallback if x is nil.
func (c *call) withInts(x, fallback any) *call {
	if x == nil {
		x = fallback
	}
	a := c.array(x)
	if !a.DType().IsInteger() {
		c.Fail(fault.Type, "expected integers, not %v", a.DType())
	}
	c.operands = append(c.operands, c.array((*np.Array)(a), np.WithDType(dtype.Int64)))
	return c
}

// each calls f with every row, and the address of its element of out, if any. It leaves out the rows
// with a missing string, for which text is missing and a test false.
func (c *call) each(out *core.Array, f func(r *row, dst unsafe.Pointer)) {
	r := row{c.dt.Kind() == dtype.KindBytes, make([][]rune, c.texts), make([]int, len(c.operands)-c.texts), c.Env}
	arrays := c.operands
	if out != nil {
		arrays = append(arrays, out)
	}
	element.Zip(c.Env, element.CommonShape(arrays...), arrays, func(at []unsafe.Pointer) {
		for i := range r.text {
			if a := arrays[i]; !a.DType().HasObject() {
				r.text[i] = element.AppendCodes(r.text[i][:0], a.DType(), at[i])
			} else if element.IsMissing(a.DType(), *a.Text(at[i])) {
				c.missing(a.DType(), out, at[len(at)-1])
				return
			} else {
				r.text[i] = c.decode(r.text[i], *a.Text(at[i]))
			}
		}
		for i := range r.ints {
			r.ints[i] = int(binary.LittleEndian.Uint64(element.Memory(at[c.texts+i], 8)))
		}
		f(&r, at[len(at)-1])
	})
}

// decode returns the characters of s, in the memory of space if that is enough.
func (c *call) decode(space []rune, s string) []rune {
	if len(s) > cap(space) {
		space = core.Make[rune](c.Env, len(s)+len(s)/2)
	}
	space = space[:0]
	for _, ch := range s {
		space = append(space, ch)
	}
	return space
}

// missing writes the result for a missing string of dtype dt to the element of out at dst, or fails.
func (c *call) missing(dt dtype.DType, out *core.Array, dst unsafe.Pointer) {
	switch {
	case !element.IsNaNLike(c.Env, dt) || out != nil && out.DType() != dtype.Bool && !out.DType().HasObject():
		c.Fail(fault.Value, "not supported for a missing string of %v", dt)
	case out != nil && out.DType().HasObject():
		*out.Text(dst) = core.Missing
	}
}

func (c *call) result(dt dtype.DType) *core.Array {
	return element.NewResult(c.Env, dt, c.operands...)
}

// measure returns the array of what f says of each row.
func measure[T bool | int](c *call, f func(*row) T) *np.Array {
	out := c.result(dtype.Of[T]())
	c.each(out, func(r *row, dst unsafe.Pointer) { *(*T)(dst) = f(r) })
	return (*np.Array)(out)
}

// An edit returns a row's new text. It may append that to out, which is empty.
type edit func(r *row, out []rune) []rune

// rewrite returns the array of edited text, cut to the length of dt.
func (c *call) rewrite(dt dtype.DType, f edit) *np.Array {
	out := c.result(dt)
	if dt.HasObject() {
		buffer, objects := core.Make[rune](c.Env, max(c.room, 64)), govalue.Of(c.Env)
		c.each(out, func(r *row, dst unsafe.Pointer) {
			edited := f(r, buffer[:0])
			objects.Reserve(len(edited))
			*out.Text(dst) = string(edited)
		})
		return (*np.Array)(out)
	}
	buffer := core.Make[rune](c.Env, dt.Chars())
	c.each(out, func(r *row, dst unsafe.Pointer) { element.StoreCodes(dt, dst, f(r, buffer[:0])) })
	return (*np.Array)(out)
}

// longest returns the dtype that holds the greatest length that f gives for a row.
func (c *call) longest(f func(*row) int) dtype.DType {
	n := 1
	c.each(nil, func(r *row, _ unsafe.Pointer) { n = max(n, f(r)) })
	if n > longestText {
		c.Fail(fault.Overflow, "the resulting strings are too long")
	}
	if c.room = n; c.dt.HasObject() {
		return c.dt
	}
	return c.dt.WithLength(n)
}

// longestText keeps an element's size within what a dtype can describe.
const longestText = math.MaxInt32 / 4

// bounded limits a count, so that multiplying it by a length cannot overflow.
func bounded(n int) int { return min(max(n, 0), longestText+1) }

// fit returns the array of edited text, as long as its longest element. The edit
// must not make text many times longer, as it runs before any memory is reserved.
func (c *call) fit(f edit) *np.Array {
	return c.rewrite(c.longest(func(r *row) int { return len(f(r, nil)) }), f)
}
