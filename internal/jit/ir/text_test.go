package ir

import (
	"strings"
	"testing"
)

func TestTextRoundTrip(t *testing.T) {
	const text = `  data 0x1, 0xff
  v1 = load.f32 x0, 4
  v2 = const.f32 -0
  v3 = const.f32 0x7fc00001
  v4 = const.i32 -5
  v5 = lt.bool v1, v2
  v6 = phi.f32 v3
  if v5
    v8 = table.f32 0, v4
    fail 2, v5
    next v6, v8
  end
  store x1, 0, v6
`
	trace, err := Parse(text)
	if err != nil || trace.String() != text {
		t.Errorf("got %v, %v", trace, err)
	}
}

func TestParseRefuses(t *testing.T) {
	for src, want := range map[string]string{
		"a = frob.f64":     "unknown operation",
		"a = const.f65 1":  "unknown type",
		"a = const.u8 256": "out of range",
		"a = const.u8":     "needs a number",
		"a = neg.f64 b":    "b is not defined",
		"end":              "outside any region",
		"loop; end":        "needs one while",

		"a = const.f64 1; b = add.f64 a":                              "number of arguments",
		"a = const.f64 1; b = const.f32 1; c = add.f64 a, b":          "wrong types",
		"a = const.f64 1; b = convert.u8 a":                           "wrong types",
		"data 1, 2, 3; i = index.i64; b = table.u8 0, i":              "power of two",
		"c = const.bool 1; if c; a = not.bool c; end; b = not.bool a": "not in scope",
		"c = const.bool 1; p = phi.bool c; d = not.bool c":            "between a phi",
		"c = const.bool 1; if c; next c, c; end":                      "no phi",
		"c = const.bool 1; if c":                                      "ends inside",
	} {
		if _, err := Parse(strings.ReplaceAll(src, ";", "\n")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", src, err, want)
		}
	}
}

func TestKernelVerify(t *testing.T) {
	body, _ := Parse("a = load.f64 x0, 0\nc = ne.bool a, a\nif c\nstore x0, 0, a\nend")
	for _, c := range []struct {
		mode  Mode
		size  int
		valid bool
	}{{Serial, 8, true}, {Serial, 4, false}, {Map, 8, false}} {
		k := Kernel{Mode: c.mode, Operands: []Operand{{Size: c.size}}, Body: body}
		if err := k.Verify(); (err == nil) != c.valid {
			t.Errorf("%s: got %v", &k, err)
		}
	}
}

func TestBuilderSharesWithinScope(t *testing.T) {
	b := NewBuilder()
	x := b.Param(F64, 0)
	outer, inner := b.Op(Neg, x), Ref(0)
	b.If(b.Op(Ne, x, x), []Ref{x}, func() []Ref {
		if b.Op(Neg, x) != outer {
			t.Error("a region does not see the value before it")
		}
		inner = b.Op(Sqrt, x)
		return []Ref{inner}
	})
	if b.Op(Sqrt, x) == inner || b.Op(Neg, x) != outer {
		t.Errorf("wrong sharing after the region:\n%s", b.Trace())
	}
}
