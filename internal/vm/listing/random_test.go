package listing

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// randomListing returns a listing as a person would write it, which only jumps forwards, and what it gives for x.
func randomListing(r *rand.Rand, x int64) (text string, want int64) {
	var b strings.Builder
	regs := [4]int64{x, 1, 2, 3}
	b.WriteString("int_copy $1 -> %i1\nint_copy $2 -> %i2\nint_copy $3 -> %i3\n")
	for i := range 1 + r.IntN(12) {
		p, q, d, k := r.IntN(4), r.IntN(4), r.IntN(4), r.Int64N(7)-3
		switch r.IntN(4) {
		case 0:
			fmt.Fprintf(&b, "int_sub %%i%d, %%i%d -> %%i%d\n", p, q, d)
			regs[d] = regs[p] - regs[q]
		case 1:
			fmt.Fprintf(&b, "goto_if_not_int_lt %%i%d, $%d, past%d\nint_neg %%i%d -> %%i%d\npast%[3]d:\n", p, k, i, q, d)
			if regs[p] < k {
				regs[d] = -regs[q]
			}
		case 2:
			fmt.Fprintf(&b, "switch %%i%d, <SwitchDictDescr %d:case%d>\ngoto end%[3]d\ncase%[3]d:\nint_copy $9 -> %%i%d\nend%[3]d:\n", p, k, i, d)
			if regs[p] == k {
				regs[d] = 9
			}
		default:
			fmt.Fprintf(&b, "cast_int_to_float %%i%d -> %%f0\nfloat_mul %%f0, $1.5 -> %%f0\ncast_float_to_int %%f0 -> %%i%d\n", p, d)
			regs[d] = regs[p] * 3 / 2
		}
	}
	return b.String() + "int_xor %i0, %i1 -> %i0\nint_return %i0\n", regs[0] ^ regs[1]
}

func TestRandomListingsKeepTheirMeaning(t *testing.T) {
	offsetsAndLives := regexp.MustCompile(`(?m)^.*-live-.*\n|^ *\d+`)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		x := r.Int64N(9) - 4
		text, want := randomListing(r, x)
		l := mustParse(t, text)
		l.Encode(Encoding(seed % 2))
		printed := l.String()
		bare := mustParse(t, offsetsAndLives.ReplaceAllString(printed, ""))
		if bare.Encode(l.encoding); mustParse(t, printed).String() != printed || bare.String() != printed {
			t.Fatalf("seed %d does not print back:\n%s", seed, printed)
		}
		if err := l.CheckArguments("i"); err != nil || !strings.HasPrefix("i", l.Arguments()) || l.Result() != jitcode.Int {
			t.Errorf("seed %d takes (%s): %v", seed, l.Arguments(), err)
		}
		code := fault.Must(mustParse(t, printed).Link(func(Symbol) (any, bool) { return nil, false }))
		if got, err := new(jitcode.Machine).Run(t.Context(), code, jitcode.Args{I: []int64{x}}); err != nil || got.Int() != want {
			t.Errorf("seed %d gives %d, %v, and not %d:\n%s", seed, got.Int(), err, want, printed)
		}
	}
}

func TestCodePrintsAsItsListing(t *testing.T) {
	l := mustParse(t, `new <SizeDescr P> -> %r1
		setfield_gc_r %r1, $<* struct text>, FieldDescr<P.a>
		residual_call_irf_i $<* fn f>, I[$-4], R[%r0, %r1], F[$0.5], <CallDescr(irrf) EF=5> -> %i0
		goto_if_not %i0, no
		ref_return %r0
		no:
		ref_return %r1`)
	b := jitcode.NewBuilder("test", "test")
	no, given := b.NewLabel(), jitcode.Reg(jitcode.Ref, 0)
	object, flag := jitcode.Reg(jitcode.Ref, 1), jitcode.Reg(jitcode.Int, 0)
	b.EmitTo(object, "new", &jitcode.Size{Name: "P"})
	b.EmitTo(jitcode.Operand{}, "setfield_gc_r", object, b.Ref("text"), &jitcode.Field{Name: "P.a"})
	b.EmitTo(flag, "residual_call_irf_i", &jitcode.Func{Name: "f"}, jitcode.List{b.Int(-4)}, jitcode.List{given, object},
		jitcode.List{b.Const(jitcode.Float, jitcode.FloatValue(0.5))}, &jitcode.CallDescr{Args: "irrf", Effect: 5})
	b.EmitTo(jitcode.Operand{}, "goto_if_not", flag, no)
	b.EmitTo(jitcode.Operand{}, "ref_return", given)
	b.Place(no)
	b.EmitTo(jitcode.Operand{}, "ref_return", object)
	if got := FromCode(b.Finish(), 0, func(x any) string { return x.(string) }); got.String() != l.String() {
		t.Errorf("got\n%s\nwant\n%s", got, l)
	}
	if got := fmt.Sprint(l.Symbols()[1].Name, len(l.Symbols())); got != "text4" {
		t.Errorf("its symbols are %v", l.Symbols())
	}
}
