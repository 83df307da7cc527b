package bigint

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

type counter struct{ polls int }

func (c *counter) Poll() { c.polls++ }

// random favours words of all zeros and all ones, where carries and estimates go wrong.
func random(rng *rand.Rand, most int) *big.Int {
	words := make([]big.Word, 1+rng.IntN(most))
	for i := range words {
		words[i] = [...]big.Word{0, ^big.Word(0), big.Word(rng.Uint64()), big.Word(rng.Uint64())}[rng.IntN(4)]
	}
	words[len(words)-1] |= 1
	z := new(big.Int).SetBits(words)
	if rng.IntN(2) == 0 {
		z.Neg(z)
	}
	return z
}

func TestPiecesAgreeWithMathBig(t *testing.T) {
	defer func(usual int) { pieceWork = usual }(pieceWork)
	pieceWork = 4
	rng, p, polled := rand.New(rand.NewPCG(1, 2)), new(counter), map[string]int{}
	for range 300 {
		a, b := random(rng, 40), random(rng, 20)
		before := a.String() + b.String()
		m, n, base := new(big.Int).Abs(b), big.NewInt(rng.Int64N(9)), 2+rng.IntN(35)
		check := func(name string, got, want *big.Int) {
			t.Helper()
			if (got == nil) != (want == nil) || got != nil && got.Cmp(want) != 0 {
				t.Fatalf("%s of %v and %v is %v, want %v", name, a, b, got, want)
			}
			polled[name], p.polls = polled[name]+p.polls, 0
		}
		check("Mul", Mul(p, a, b), new(big.Int).Mul(a, b))
		q, rest := DivMod(p, a, b)
		wantQ, wantRest := new(big.Int).QuoRem(a, b, new(big.Int))
		Floor(wantQ, wantRest, b)
		check("DivMod", q, wantQ)
		check("DivMod", rest, wantRest)
		check("Pow", Pow(p, b, uint(n.Int64())), new(big.Int).Exp(b, n, nil))
		check("PowMod", PowMod(p, a, n, m), new(big.Int).Exp(new(big.Int).Mod(a, m), n, m))
		check("Inverse", Inverse(p, a, m), new(big.Int).ModInverse(a, m))
		multiple := new(big.Int).Mul(a, wantRest)
		check("GCD", GCD(p, multiple, new(big.Int).Mul(b, wantRest)), new(big.Int).GCD(nil, nil, multiple, new(big.Int).Mul(b, wantRest)))
		check("Sqrt", Sqrt(p, magnitude(a)), new(big.Int).Sqrt(magnitude(a)))
		check("Sqrt", Sqrt(p, new(big.Int).Mul(a, a)), magnitude(a))
		check("Product", Product(p, big.NewInt(3), 40+base), new(big.Int).MulRange(3, int64(42+base)))
		digits, _ := new(big.Int).SetString(Digits(p, a, base), base)
		check("Digits", digits, magnitude(a))
		check("Parse", Parse(p, magnitude(a).Text(base), base), magnitude(a))
		if want, _ := new(big.Rat).SetFrac(a, b).Float64(); math.Abs(Ratio(a, b)) != math.Abs(want) {
			t.Fatalf("%v / %v is %v, want %v", a, b, Ratio(a, b), want)
		}
		if a.String()+b.String() != before {
			t.Fatal("an operand changed")
		}
	}
	for name, polls := range polled {
		if polls == 0 {
			t.Errorf("%s never polled", name)
		}
	}
}
