package npstrings

import (
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/np"
)

// Encode turns Unicode strings into byte strings of UTF-8.
func Encode(a any, opts ...np.Option) *np.Array {
	c := begin("encode", a, opts)
	c.expect(dtype.KindStr)
	c.dt = dtype.Bytes(0)
	return c.fit(func(r *row, out []rune) []rune {
		for _, ch := range r.text[0] {
			if !utf8.ValidRune(ch) {
				c.Fail(fault.Encode, "'utf-8' codec can't encode %s", pytext.QuoteRunes([]rune{ch}))
			}
			for _, b := range []byte(string(ch)) {
				out = append(out, rune(b))
			}
		}
		return out
	})
}

// Decode turns byte strings of UTF-8 into Unicode strings. It panics on any other bytes.
func Decode(a any, opts ...np.Option) *np.Array {
	c := begin("decode", a, opts)
	c.expect(dtype.KindBytes)
	c.dt = dtype.Str(0)
	var encoded []byte
	return c.fit(func(r *row, out []rune) []rune {
		encoded = encoded[:0]
		for _, b := range r.text[0] {
			encoded = append(encoded, byte(b))
		}
		if !utf8.Valid(encoded) {
			c.Fail(fault.Decode, "'utf-8' codec can't decode %s", pytext.QuoteBytes(string(encoded)))
		}
		return append(out, []rune(string(encoded))...)
	})
}

func (c *call) expect(kind dtype.Kind) {
	if c.dt.Kind() != kind && (kind != dtype.KindStr || !c.dt.HasObject()) {
		c.Fail(fault.Type, "expected text of kind '%v', not %v", kind, c.dt)
	}
}
