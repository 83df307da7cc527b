// Package arrayprint writes arrays and scalars exactly as NumPy's repr and str do.
//
// It goes over the elements that will be shown twice: once to choose a common
// width and notation, and once to lay them out in lines.
package arrayprint

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/govalue"
	"github.com/numjit/numjit/internal/array/layout"
)

// A Printer writes arrays that are not lazy.
type Printer struct {
	core.PrintOptions
	env *core.Env
}

// New returns a printer with the options and limits of env, which may be nil.
func New(env *core.Env) *Printer { return &Printer{env.PrintOptions(), env} }

// imitates reports whether p prints as the given release of NumPy or an earlier one.
func (p *Printer) imitates(release string) bool { return p.Legacy != "" && p.Legacy <= release }

// Str returns NumPy's str(a).
func (p *Printer) Str(a *core.Array) string {
	if p.showsItem(a) && a.DType().IsInexact() {
		return p.item(a)
	}
	if a.NDim() == 0 && a.DType().Kind() == dtype.KindBytes {
		return p.ScalarRepr(a)
	}
	if a.NDim() == 0 {
		return p.ScalarStr(a)
	}
	return p.Elements(a, " ", "", "")
}

// Repr returns NumPy's repr(a).
func (p *Printer) Repr(a *core.Array) string { return p.NamedRepr(a, "array") }

// NamedRepr is Repr for an instance of the subclass with that name.
func (p *Printer) NamedRepr(a *core.Array, name string) string {
	if p.OverrideRepr != nil {
		return p.OverrideRepr(a)
	}
	prefix := name + "("
	text := prefix + p.Elements(a, ", ", prefix, ")")
	var notes []string
	if a.Size() == 0 && a.NDim() > 1 || a.Size() > p.Threshold && !p.imitates("2.2") {
		notes = append(notes, "shape="+layout.Format(a.Shape()))
	}
	implied := []dtype.DType{dtype.Bool, dtype.Int64, dtype.Float64, dtype.Complex128}
	if p.imitates(oldest) {
		implied = implied[1:]
	}
	if a.Size() == 0 || !slices.Contains(implied, a.DType()) || a.Is(core.LongLong) && a.DType() == dtype.Int64 {
		notes = append(notes, "dtype="+p.spell(a.DType()))
	}
	if notes == nil {
		return text + ")"
	}
	tail := " " + strings.Join(notes, ", ") + ")"
	text += ","
	wraps := width(text[strings.LastIndexByte(text, '\n')+1:])+width(tail) > p.LineWidth
	if p.imitates(oldest) {
		wraps = a.DType().IsText() || a.DType().Kind() == dtype.KindVoid
	}
	if wraps {
		text += "\n" + spaces(width(name))
	}
	return text + tail
}

// DType returns str(dt), in which the value of a missing string is written as an object.
func (p *Printer) DType(dt dtype.DType) string {
	na, ok := dt.NA()
	if !ok {
		return dt.String()
	}
	return strings.Replace(dt.WithNA(nil).String(), "None", govalue.Of(p.env).Repr(na), 1)
}

// spell writes dt as an argument of np.array.
func (p *Printer) spell(dt dtype.DType) string {
	s := p.DType(dt)
	if dt.IsRecord() || dt.Kind() == dtype.KindString || !strings.ContainsAny(s, "<>|[_") {
		return s
	}
	return "'" + s + "'"
}

// Elements returns the bracketed elements of a, like np.array2string. The lines
// leave room for prefix and suffix, which are not written.
func (p *Printer) Elements(a *core.Array, separator, prefix, suffix string) string {
	if a.Size() == 0 {
		return "[]"
	} else if p.showsItem(a) {
		return p.item(a)
	} else if p.imitates(oldest) {
		suffix = ""
	}
	if a.DType().HasObject() { // whose repr may resize the array
		a = a.Alias()
	}
	b := p.block(a.Strided())
	p.env.Reserve(b.shown())
	t := typesetter{block: b, env: p.env, separator: separator, column: width(prefix), oldest: p.imitates(oldest)}
	core.Guard(func() {
		t.format = p.formatFor(sample{a, a.DType(), b.offsets(p.env), a.NDim() == 0})
		t.axis(0, 0, width(prefix)+1, p.LineWidth-width(suffix))
	}, a)
	return string(t.out)
}

func width(s string) int { return utf8.RuneCountInString(s) }

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

func rightAlign(s string, n int) string { return spaces(n-width(s)) + s }
