package np

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/format/arrayprint"
)

// WithPrecision limits the digits that are written after the point.
func WithPrecision(digits int) Option { return keyword("precision", digits) }

// WithMaxLineWidth sets the column at which lines wrap. The default is 75.
func WithMaxLineWidth(columns int) Option { return keyword("max_line_width", columns) }

// WithSuppressSmall writes tiny values as 0, and not with an exponent.
func WithSuppressSmall() Option { return keyword("suppress_small", true) }

// WithThreshold sets the size above which an array is summarised. The default is 1000.
func WithThreshold(size int) Option { return keyword("threshold", size) }

// WithEdgeItems sets how many entries a summary shows at each end of an axis.
func WithEdgeItems(n int) Option { return keyword("edgeitems", n) }

// WithSign says what stands before a positive number: "-" for nothing, "+" or " ".
func WithSign(sign string) Option { return keyword("sign", sign) }

// WithFloatMode says how the precision applies: "maxprec", "maxprec_equal", "fixed" or "unique".
func WithFloatMode(mode string) Option { return keyword("floatmode", mode) }

// WithNaNStr sets the text of a NaN.
func WithNaNStr(text string) Option { return keyword("nanstr", text) }

// WithInfStr sets the text of an infinity.
func WithInfStr(text string) Option { return keyword("infstr", text) }

// WithLegacy prints as an earlier NumPy did: "1.13", "1.21", "1.25", "2.1" or "2.2".
func WithLegacy(release string) Option { return keyword("legacy", release) }

// WithSeparator sets the text between elements.
func WithSeparator(text string) Option { return keyword("separator", text) }

// WithPrefix makes Array2String indent its lines for text that the caller puts before it.
func WithPrefix(text string) Option { return keyword("prefix", text) }

// WithSuffix makes Array2String leave room for text that the caller puts after it.
func WithSuffix(text string) Option { return keyword("suffix", text) }

// WithFormatter writes elements with functions, which get them as 0-d arrays. The
// keys are NumPy's, such as "all", "int", "float_kind" and "datetime".
func WithFormatter(byKind map[string]func(*Array) string) Option {
	functions := map[string]any{}
	for kind, f := range byKind {
		if f != nil {
			functions[kind] = func(args ...any) any { return f(args[0].(*Array)) }
		}
	}
	return keyword("formatter", functions)
}

// printer begins a call that prints x, and takes the print options as keywords.
func printer(name string, x any, opts []Option, keys ...string) (*call, *arrayprint.Printer, *core.Array) {
	c := begin(name, opts, append(keys, "max_line_width", "precision", "suppress_small", "threshold",
		"edgeitems", "sign", "floatmode", "nanstr", "infstr", "formatter", "legacy")...)
	a := c.array(x).core()
	p := arrayprint.New(c.Env)
	p.Apply(&c.Call, func(a *core.Array) any { return public(a) })
	return &c, p, a
}

// Array2String returns the elements of a in brackets, laid out as NumPy does. It
// takes the options of [ArrayStr], and WithSeparator, WithPrefix and WithSuffix.
func Array2String(a any, opts ...Option) string {
	c, p, array := printer("array2string", a, opts, "separator", "prefix", "suffix")
	return p.Elements(array, c.String("separator", " "), c.String("prefix", ""), c.String("suffix", ""))
}

// ArrayStr returns NumPy's str(a) under the print options given: WithPrecision,
// WithMaxLineWidth, WithSuppressSmall, WithThreshold, WithEdgeItems, WithSign,
// WithFloatMode, WithNaNStr, WithInfStr, WithFormatter and WithLegacy.
func ArrayStr(a any, opts ...Option) string {
	_, p, array := printer("array_str", a, opts)
	return p.Str(array)
}

// ArrayRepr returns NumPy's repr(a), under the options of [ArrayStr].
func ArrayRepr(a any, opts ...Option) string {
	_, p, array := printer("array_repr", a, opts)
	return p.Repr(array)
}

// String returns NumPy's str(a), such as "[1.  2.5]". It evaluates a lazy array.
func (a *Array) String() string { return ArrayStr(a) }

// Repr returns NumPy's repr(a), such as "array([1, 2], dtype=int32)".
func (a *Array) Repr() string { return ArrayRepr(a) }

// Format implements [fmt.Formatter]. %v and %s give String, and %#v gives Repr. Any
// other verb, such as %.2f or %x, is applied to each element, in aligned columns.
func (a *Array) Format(f fmt.State, verb rune) {
	switch {
	case verb == 'v' && f.Flag('#'):
		_, _ = io.WriteString(f, a.Repr())
	case verb == 'v' || verb == 's':
		_, _ = fmt.Fprintf(f, fmt.FormatString(f, 's'), a.String())
	default:
		_, _ = io.WriteString(f, a.formatEach(fmt.FormatString(f, verb)))
	}
}

func (a *Array) formatEach(verb string) string {
	_, p, array := printer("format", a, nil)
	widest := 0
	p.Formatter = map[string]func(*core.Array) string{"all": func(x *core.Array) string {
		text := fmt.Sprintf(verb, formatted(x, verb))
		widest = max(widest, utf8.RuneCountInString(text))
		return fmt.Sprintf("%*s", widest, text)
	}}
	p.Elements(array, " ", "", "") // finds the widest
	return p.Elements(array, " ", "", "")
}

// formatted returns an element as the Go value that suits a verb: %g gives a float32 its
// own shortest digits, and %f takes an integer too, as in Python.
func formatted(x *core.Array, verb string) any {
	v := element.Loader(x)(x.DType(), x.Data())
	switch dt := x.DType().Native(); {
	case dt == dtype.Float32:
		return float32(v.(float64))
	case dt == dtype.Complex64:
		return complex64(v.(complex128))
	case dt.IsInteger() && strings.ContainsAny(verb, "eEfFgG"):
		v, _ = core.AsFloat(v)
	}
	return v
}
