package pytext

import (
	"errors"
	"math"
	"strconv"
	"testing"

	"github.com/x448/float16"

	"github.com/numjit/numjit/internal/base/fault"
)

func TestWriting(t *testing.T) {
	with := func(change func(*Options)) Options {
		o := Shortest(KeepZeros)
		change(&o)
		return o
	}
	for _, c := range [][2]string{
		{Repr(1), "1.0"},
		{Repr(1e16), "1e+16"},
		{Repr(9999999999999998), "9999999999999998.0"},
		{Repr(9.9e-5), "9.9e-05"},
		{Repr(math.Copysign(0, -1)), "-0.0"},
		{Repr(math.Inf(-1)), "-inf"},
		{Scalar(float64(float32(1e-4)), 32), "1e-04"},
		{Scalar(16777216, 32), "1.6777216e+07"},
		{Scalar(0x1p-12, 32), "0.00024414062"},
		{Scalar(65504, 16), "6.55e+04"},
		{ComplexRepr(2i), "2j"},
		{ComplexRepr(complex(1.5, math.NaN())), "(1.5+nanj)"},
		{ComplexScalar(1e6, 64), "(1e+06+0j)"},
		{with(func(o *Options) { o.Precision = 2 }).Positional(0.125, 64), "0.12"},
		{with(func(o *Options) { o.Precision = 2 }).Positional(0.0051, 64), "0.01"},
		{with(func(o *Options) { o.Precision = 3 }).Positional(0.1000001, 64), "0.100"},
		{with(func(o *Options) { o.Precision, o.Exact = 20, true }).Positional(0.3, 64), "0.29999999999999998890"},
		{with(func(o *Options) { o.Precision, o.Significant = 2, true }).Positional(1280, 64), "1300."},
		{with(func(o *Options) { o.PadLeft, o.PadRight, o.Sign = 3, 2, true }).Positional(1.5, 64), " +1.5 "},
		{with(func(o *Options) { o.MinDigits, o.ExpDigits = 7, 3 }).Scientific(float64(float32(55.7)), 32), "5.5700001e+001"},
		{Quote("it's\n\x7f\u200bé"), `"it's\n\x7f\u200bé"`},
		{Quote(`'"\`), `'\'"\\'`},
		{QuoteASCII("é😀"), `'\xe9\U0001f600'`},
		{QuoteBytes("a\x00\xff"), `b'a\x00\xff'`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestFloat16ReadsBack(t *testing.T) {
	for bits := uint16(0); bits < 0x7c00; bits += 7 {
		text := Scalar(float64(float16.Frombits(bits).Float32()), 16)
		if v, _ := strconv.ParseFloat(text, 32); float16.Fromfloat32(float32(v)).Bits() != bits {
			t.Fatalf("%#x is written as %s", bits, text)
		}
	}
}

func TestParseInt(t *testing.T) {
	for _, c := range []struct {
		text string
		base int
		want int64
		err  error
	}{
		{" -1_000\n", 10, -1000, nil}, {"0x_fF", 0, 255, nil}, {"0b1", 16, 0xb1, nil}, {"٤٢", 10, 42, nil},
		{"-9223372036854775808", 10, math.MinInt64, nil}, {"00", 0, 0, nil},
		{"01", 0, 0, fault.Value}, {"1__0", 10, 0, fault.Value}, {"", 10, 0, fault.Value}, {"--1", 10, 0, fault.Value},
		{"1.0", 10, 0, fault.Value}, {"18446744073709551616", 10, 0, fault.Overflow},
	} {
		magnitude, negative, err := ParseInt(c.text, c.base)
		if negative {
			magnitude = -magnitude
		}
		if int64(magnitude) != c.want || !errors.Is(err, c.err) {
			t.Errorf("ParseInt(%q, %d) = %d, %v", c.text, c.base, int64(magnitude), err)
		}
	}
}

func TestParseFloatAndComplex(t *testing.T) {
	for text, want := range map[string]float64{" 1_0.5e1 ": 105, "-Infinity": math.Inf(-1), "1e999": math.Inf(1), ".5": 0.5} {
		if v, err := ParseFloat(text); v != want || err != nil {
			t.Errorf("ParseFloat(%q) = %v, %v", text, v, err)
		}
	}
	for text, want := range map[string]complex128{"( 1+2j )": 1 + 2i, "-j": -1i, "1e-2-1E+2J": 0.01 - 100i, "3": 3} {
		if v, err := ParseComplex(text); v != want || err != nil {
			t.Errorf("ParseComplex(%q) = %v, %v", text, v, err)
		}
	}
	for _, text := range []string{"", "0x1p3", "1_", "1._5", "1 + 2j", "1e", "(1"} {
		if _, err := ParseComplex(text); !errors.Is(err, fault.Value) {
			t.Errorf("ParseComplex(%q) gives the error %v", text, err)
		}
	}
}
