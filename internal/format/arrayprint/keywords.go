package arrayprint

import (
	"math"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// maxDigits bounds precisions and widths, far above the digits that a float64 has.
const maxDigits = 16000

// Digits returns a keyword that counts digits or columns, or fallback if it was not given.
func Digits(c *core.Call, key string, fallback int) int {
	n := c.Int(key, fallback)
	if c.Has(key) && (n < 0 || n > maxDigits) {
		c.Fail(fault.Value, "%s must be between 0 and %d", key, maxDigits)
	}
	return n
}

// Apply changes the options that c has keywords for. Functions among them get
// their arrays as public makes them.
func (p *Printer) Apply(c *core.Call, public func(*core.Array) any) {
	p.Precision = Digits(c, "precision", p.Precision)
	p.EdgeItems = c.Int("edgeitems", p.EdgeItems)
	p.LineWidth = limit(c, "linewidth", limit(c, "max_line_width", p.LineWidth))
	p.Threshold = limit(c, "threshold", p.Threshold)
	p.Suppress = c.Bool("suppress", c.Bool("suppress_small", p.Suppress))
	p.NaN, p.Inf = c.String("nanstr", p.NaN), c.String("infstr", p.Inf)
	if c.Has("sign") {
		p.Sign = c.Choice("sign", "-", "+", " ")
	}
	if c.Has("floatmode") {
		p.FloatMode = c.Choice("floatmode", "maxprec", "maxprec_equal", "fixed", "unique")
	}
	if c.Any("legacy") == false {
		p.Legacy = ""
	} else if c.Has("legacy") {
		p.Legacy = c.Choice("legacy", oldest, "1.21", "1.25", "2.1", "2.2")
		if p.imitates(oldest) && c.Name == "set_printoptions" {
			p.Sign = "-"
		}
	}
	if c.Has("override_repr") {
		p.OverrideRepr = writer(c, c.Any("override_repr"), public)
	}
	if c.Has("formatter") {
		p.setFormatter(c, public)
	}
}

// limit returns a keyword that may be infinite.
func limit(c *core.Call, key string, fallback int) int {
	v := c.Float(key, float64(fallback))
	switch {
	case math.IsNaN(v):
		c.Fail(fault.Value, "%s must not be NaN", key)
	case v >= math.MaxInt:
		return math.MaxInt
	}
	return int(max(v, -1))
}

func (p *Printer) setFormatter(c *core.Call, public func(*core.Array) any) {
	functions, ok := c.Any("formatter").(map[string]any)
	if !ok {
		c.Fail(fault.Type, "formatter must be a dict of functions")
	}
	p.Formatter = map[string]func(*core.Array) string{}
	for kind, f := range functions {
		if dt, _ := f.(dtype.DType); dt.Kind() == dtype.KindStr { // the class str
			p.Formatter[kind] = New(c.Env).ScalarStr
		} else if f != nil {
			p.Formatter[kind] = writer(c, f, public)
		}
	}
}

// writer adapts a function as scripts pass one.
func writer(c *core.Call, f any, public func(*core.Array) any) func(*core.Array) string {
	call, ok := f.(func(...any) any)
	if !ok {
		c.Fail(fault.Type, "a formatter must be a function")
	}
	return func(a *core.Array) string {
		result := call(public(a))
		if scalar, ok := result.(core.Lister); ok {
			result = scalar.ToList()
		}
		s, ok := result.(string)
		if !ok {
			fault.Raise(fault.Type, "a formatter must return a string")
		}
		return s
	}
}
