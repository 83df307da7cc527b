package conformance

import (
	"math"
	"math/cmplx"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/arith"
)

const (
	realPattern = `(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|nan)`
	// smallestScale is what smaller magnitudes count as, where errors are relative.
	smallestScale = 1e-3
)

var (
	// A complex number is one token, because Python prints 2j but (1e-17+2j).
	numberPattern = regexp.MustCompile(strings.ReplaceAll(`^(?:\(-?R[-+]Rj\)|(-?R(?:[-+]Rj|j)?)(?:[^\pL\pN_.]|$))`, "R", realPattern))
	wordEnd       = regexp.MustCompile(`[\pL\pN_.]$`)
	integer       = regexp.MustCompile(`^-?\d+$`)
)

// sameOutput compares text exactly and, if rtol is set, inexact numbers within it. With
// scaled, the error is measured against the largest number of the line.
func sameOutput(got, want string, rtol float64, scaled bool) bool {
	if got == want || rtol == 0 {
		return got == want
	}
	return slices.EqualFunc(strings.Split(got, "\n"), strings.Split(want, "\n"), func(got, want string) bool {
		return got == want || sameLine(got, want, rtol, scaled)
	})
}

func sameLine(got, want string, rtol float64, scaled bool) bool {
	gotText, gotNumbers := splitNumbers(got)
	wantText, wantNumbers := splitNumbers(want)
	scale := smallestScale
	if scaled {
		scale = 0
		for _, n := range wantNumbers {
			scale = max(scale, magnitude(parseNumber(n)))
		}
	}
	return slices.Equal(gotText, wantText) && slices.EqualFunc(gotNumbers, wantNumbers, func(got, want string) bool {
		return sameNumber(got, want, rtol, scale)
	})
}

func splitNumbers(line string) (text, numbers []string) {
	start := 0
	for i := 0; i < len(line); i++ {
		m := numberPattern.FindStringSubmatch(line[i:])
		if m == nil || m[1] != "" && wordEnd.MatchString(line[max(0, i-4):i]) {
			continue
		}
		number := m[1]
		if number == "" {
			number = m[0]
		}
		text, numbers = append(text, line[start:i]), append(numbers, number)
		start = i + len(number)
		i = start - 1
	}
	return append(text, line[start:]), numbers
}

func sameNumber(got, want string, rtol, scale float64) bool {
	if integer.MatchString(got) || integer.MatchString(want) || strings.Contains(got, "j") != strings.Contains(want, "j") {
		return got == want
	}
	a, b := parseNumber(got), parseNumber(want)
	return sameIfSpecial(real(a), real(b)) && sameIfSpecial(imag(a), imag(b)) &&
		2*magnitude(finitePart(a)/2-finitePart(b)/2) <= rtol*max(magnitude(b), scale)
}

func parseNumber(text string) complex128 {
	text = strings.NewReplacer("j", "i", "-nan", "+nan").Replace(text)
	z, err := strconv.ParseComplex(text, 128)
	if err != nil {
		return cmplx.NaN()
	}
	return z
}

func sameIfSpecial(x, y float64) bool {
	return arith.IsFinite(x) && arith.IsFinite(y) || x == y || math.IsNaN(x) && math.IsNaN(y)
}

func finitePart(z complex128) complex128 {
	parts := [2]float64{real(z), imag(z)}
	for i, p := range parts {
		if !arith.IsFinite(p) {
			parts[i] = 0
		}
	}
	return complex(parts[0], parts[1])
}

func magnitude(z complex128) float64 { return min(cmplx.Abs(finitePart(z)), math.MaxFloat64) }

func TestComparison(t *testing.T) {
	for _, c := range []struct {
		got, want    string
		scaled, same bool
	}{
		{"[1.0000001, nan]", "[1.0, nan]", false, true},
		{"[1.1]", "[1.0]", false, false},
		{"1", "1.0", false, false},
		{"10000001", "10000000", false, false},
		{"float32(1.0)", "float64(1.0)", false, false},
		{"(1e-17+2j)", "2j", false, true},
		{"inf", "-inf", false, false},
		{"1e-4 1000.0", "0.0 1000.0", false, false},
		{"1e-4 1000.0", "0.0 1000.0", true, true},
	} {
		if same := sameOutput(c.got, c.want, 1e-6, c.scaled); same != c.same {
			t.Errorf("%q against %q: got %v", c.got, c.want, same)
		}
	}
}
