// Package diff compares the arrays in two files within a tolerance, and reports where they
// differ most. Like array maths, it fails by panicking with a *fault.Error.
package diff

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/datafile"
	"github.com/numjit/numjit/internal/cli/numbers"
	"github.com/numjit/numjit/np"
)

// MaxTop is the most elements of an array that a report lists.
const MaxTop = 1000

// A Tolerance lets a match b if |a - b| <= Atol + Rtol*|b|, as in np.isclose.
type Tolerance struct{ Rtol, Atol float64 }

// A Comparison holds an array A against a reference B. Times and text must be equal.
type Comparison struct {
	Env      *core.Env
	Out      io.Writer
	Floats   Tolerance // where either array is real or complex
	Integers Tolerance
	EqualNaN bool
	Strict   bool // the dtypes must be the same, but for byte order
	Top      int  // how many elements to list

	Unreadable []error // why members could not be compared
}

// Files writes a report, and returns whether the files match.
func (c *Comparison) Files(a, b *datafile.File) bool {
	if !a.IsArchive() || !b.IsArchive() {
		return c.arrays("", a.Values(""), b.Values(""))
	}
	return c.parts("", a.Keys(), b.Keys(), a.Values, b.Values)
}

// say writes a line about the member or field at path.
func (c *Comparison) say(path, format string, args ...any) {
	if path != "" {
		path += ": "
	}
	fault.Must(fmt.Fprintf(c.Out, "%s%s\n", path, fmt.Sprintf(format, args...)))
}

// parts compares members or fields by name.
func (c *Comparison) parts(path string, inA, inB []string, a, b func(string) numbers.Array) bool {
	if path != "" {
		path += "."
	}
	unpaired := map[string]bool{}
	for _, name := range inB {
		unpaired[name] = true
	}
	match := true
	for _, name := range inA {
		if inner := path + datafile.Printable(name); unpaired[name] {
			delete(unpaired, name)
			var first, second numbers.Array
			if err := np.Try(func() { first, second = a(name), b(name) }); err != nil {
				c.Env.Poll() // Ctrl-C is no fault of the member
				c.Unreadable, match = append(c.Unreadable, err), false
				continue
			}
			match = c.arrays(inner, first, second) && match
		} else {
			c.say(inner, "only in A")
			match = false
		}
	}
	for _, name := range inB {
		if unpaired[name] {
			c.say(path+datafile.Printable(name), "only in B")
		}
	}
	return match && len(unpaired) == 0
}

func (c *Comparison) arrays(path string, a, b numbers.Array) bool {
	typeA, typeB := a.DType().Native(), b.DType().Native()
	switch {
	case !slices.Equal(a.Shape(), b.Shape()):
		c.say(path, "shapes differ: %s and %s%s", layout.Format(a.Shape()), layout.Format(b.Shape()), shapeHint(a.Array, b.Array))
		return false
	case typeA.IsRecord() && typeB.IsRecord():
		return c.parts(path, typeA.Names(), typeB.Names(), fieldsOf(a), fieldsOf(b))
	case !canCompare(typeA, typeB):
		c.say(path, "dtypes cannot be compared: %v and %v", typeA, typeB)
		return false
	}
	if typeA != typeB {
		c.say(path, "dtypes differ: %v and %v", typeA, typeB)
	}
	m := c.measure(a, b)
	c.report(path, m, a, b)
	return m.outside == 0 && (typeA == typeB || !c.Strict)
}

func fieldsOf(a numbers.Array) func(string) numbers.Array {
	return func(name string) numbers.Array { return numbers.Array{Array: a.Field(name)} }
}

func shapeHint(a, b *np.Array) string {
	switch {
	case slices.Equal(a.Squeeze().Shape(), b.Squeeze().Shape()):
		return ", only by axes of length 1"
	case slices.Equal(a.T().Shape(), b.Shape()):
		return ", as if one were transposed"
	}
	return ""
}

func (c *Comparison) report(path string, m measurement, a, b numbers.Array) {
	tolerance := ""
	if m.Rtol+m.Atol > 0 {
		tolerance = fmt.Sprintf(" rtol %g, atol %g", m.Rtol, m.Atol)
	}
	switch {
	case m.outside > 0:
		if tolerance != "" {
			tolerance = " beyond" + tolerance
		}
		c.say(path, "%d of %d elements (%.3g%%) differ%s", m.outside, a.Size(), 100*float64(m.outside)/float64(a.Size()), tolerance)
	case m.absolute.absolute > 0:
		c.say(path, "all %d elements match within%s", a.Size(), tolerance)
	default:
		c.say(path, "all %d elements are equal", a.Size())
	}
	if m.unmeasured > 0 && numbers.Has(a.DType()) {
		c.say("", "  %d with NaN, NaT or an infinite difference", m.unmeasured)
	}
	if m.absolute.absolute > 0 {
		c.say("", "  largest absolute difference %.4g at %s", m.absolute.absolute, label(unravel(m.absolute.at, a)))
		if !a.DType().IsTime() {
			c.say("", "  largest relative difference %s at %s", amount(m.relative.relative, "inf"), label(unravel(m.relative.at, a)))
		}
	}
	if len(m.worst) > 0 {
		c.list(m.worst, a, b)
	}
}

func (c *Comparison) list(worst []deviation, a, b numbers.Array) {
	table := tabwriter.NewWriter(c.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  index\tA\tB\tabsolute\trelative")
	for _, d := range worst {
		index := unravel(d.at, a)
		if a.DType().IsTime() {
			d.relative = math.NaN()
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n", label(index), c.element(a, index), c.element(b, index), amount(d.absolute, "-"), amount(d.relative, "-"))
	}
	fault.Check(table.Flush())
}

func unravel(at int, a numbers.Array) []any {
	index := make([]any, a.NDim())
	for axis, n := range slices.Backward(a.Shape()) {
		index[axis], at = at%n, at/n
	}
	return index
}

func label(index []any) string { return strings.ReplaceAll(fmt.Sprint(index), " ", ", ") }

func (c *Comparison) element(a numbers.Array, index []any) string {
	text := a.Select(index...).Load(c.Env).String()
	if a.DType().IsText() {
		return strconv.Quote(text)
	}
	return text
}

func amount(v float64, unknown string) string {
	if !arith.IsFinite(v) {
		return unknown
	}
	return fmt.Sprintf("%.4g", v)
}
