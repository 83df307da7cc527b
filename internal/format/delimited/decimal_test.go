package delimited

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/numjit/numjit/internal/format/pytext"
)

func checkParse(t *testing.T, text string) {
	t.Helper()
	want, _ := strconv.ParseFloat(text, 64)
	if got, ok := ParseFloat(text); !ok || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("ParseFloat(%q) = %v, %v, want %v", text, got, ok, want)
	}
}

func TestParseFloatRoundsAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		digits := strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
		point := random.IntN(len(digits) + 1)
		text := digits[:point] + "." + digits[point:]
		checkParse(t, text)
		checkParse(t, "-"+text+"e"+strconv.Itoa(random.IntN(70)-35))
	}
	for range 50_000 { // halfway between two floats, and just beside that
		tie := new(big.Float).SetMantExp(new(big.Float).SetUint64(random.Uint64()>>11<<1|1<<53|1), random.IntN(14)-4)
		checkParse(t, tie.Text('f', 3))
		checkParse(t, tie.Text('e', 18))
		checkParse(t, tie.Text('e', 17))
	}
	for _, text := range []string{"-0", "0e999", "1e400", "5e-324", "+1.5", "1.", ".5E+1", "-Infinity", "1e000000000002"} {
		checkParse(t, text)
	}
	for _, text := range []string{"", "-", ".", "1e", "1e+", "e5", "1.2.3", "0x10", "1_0", "1 2", "--1", "12345678:", "1234567é"} {
		if x, ok := ParseFloat(text); ok {
			t.Errorf("ParseFloat(%q) = %v", text, x)
		}
	}
}

func TestNineteenDigitsMatchStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []float64{0}
	for k := -12; k < 16; k++ {
		x := math.Pow10(k)
		values = append(values, x, math.Nextafter(x, 0), math.Nextafter(x, 2*x))
	}
	for range 50_000 {
		values = append(values, math.Ldexp(float64(random.Uint64()>>(11+random.IntN(53))), random.IntN(90)-85))
	}
	for _, x := range values {
		if got, want := string((&pytext.Spec{Verb: 'e', Precision: 18}).AppendFloat(nil, x)), strconv.FormatFloat(x, 'e', 18, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
