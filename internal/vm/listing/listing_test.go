package listing

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

const handWritten = "\r\n  switch\t%i0, <SwitchDictDescr 7:seven,-1:minus>\r\n" + `
	inline_call_ir_i <JitCode 'g'>, I[$',',$"'", $'\x00'], R[] -> %i1
	catch_exception minus
	unused:
	int_return %i1
seven:
	float_lt $1e+16, $nan -> %i0
	int_return %i0
minus:
	int_return $True
`

const completed = `   0  -live- %i0
   3  switch %i0, <SwitchDictDescr -1:L1, 7:L2>
   7  inline_call_ir_i <JitCode 'g'>, I[$',', $"'", $'\x00'], R[] -> %i1
  16  -live- %i1
  19  catch_exception L1
  22  int_return %i1
  24  ---
  24  L2:
  24  -live-
  27  float_lt $1e+16, $nan -> %i0
  31  int_return %i0
  33  ---
  33  L1:
  33  -live-
  36  int_return $True
`

func mustParse(t *testing.T, text string) *Listing {
	t.Helper()
	l, err := Parse("test", text)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestCompletion(t *testing.T) {
	l := mustParse(t, handWritten)
	if l.String() != completed {
		t.Errorf("got\n%s", l)
	}
	l.Encode(SideTable)
	if again := mustParse(t, l.String()); again.Summary() != "7 instructions, 26 bytes, side-table encoding" {
		t.Error(again.Summary())
	}
	for _, edge := range []string{`b0 -> b3 [label="7"]`, `b1 -> b4 [label="raises"`, "b1 -> b2;", `$\"'\", $'\\x00'`} {
		if !strings.Contains(l.Dot(), edge) {
			t.Errorf("no %s in\n%s", edge, l.Dot())
		}
	}
}

func TestLink(t *testing.T) {
	code, err := mustParse(t, completed).Link(func(s Symbol) (any, bool) {
		first := &jitcode.Func{Call: func(c *jitcode.Call) jitcode.Value { return jitcode.IntValue(c.I[0]) }}
		return &jitcode.Callee{Name: s.Name, Func: first}, true
	})
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[int64]int64{0: ',', 7: 0, -1: 1} {
		if got, err := new(jitcode.Machine).Run(t.Context(), code, jitcode.Args{I: []int64{key}}); err != nil || got.Int() != want {
			t.Errorf("case %d: got %d, %v", key, got.Int(), err)
		}
	}
}

func TestMistakes(t *testing.T) {
	edit := func(old, replacement string) string { return strings.Replace(completed, old, replacement, 1) }
	for _, c := range [][2]string{
		{"", "line 1: the listing is empty"},
		{"int_frob %i0", "line 1: unknown opcode"},
		{"\nint_return %r0", "line 2: wrong kind: %r0 is a reference"},
		{"int_return %i256", "not a register"},
		{"int_return $9223372036854775808", "not a constant"},
		{"int_add %i0, $1\nvoid_return", "needs a result"},
		{"int_add %i0 -> %i0", "takes 2 operands"},
		{"int_copy $1 -> %i0", "runs past the last line"},
		{"goto L1", "label L1 is not defined"},
		{"L1:\nL1:\ngoto L1", "line 2: label L1 is defined twice"},
		{"L1:\ncatch_exception L1\nvoid_return", "must follow a call"},
		{"raw_load_f %i0, $0, <ArrayS 4> -> %f0\nvoid_return", "an item of <ArrayS 4> is an integer"},
		{"residual_call_r_v $<* fn f>, R[%r0], <CallDescr(rr) EF=0>\nvoid_return", "takes (rr), but the lists hold (r)"},
		{"int_copy $1 -> %i1\nint_return %i2", "line 2: %i2 is used before it is defined"},
		{"int_copy $1 -> %i255\nvoid_return", "more than 256 registers and constants"},
		{edit("  27", "  28"), "line 10: wrong offset"},
		{edit("-live- %i1", "-live-"), "line 4: wrong -live- set"},
		{edit("  16  -live- %i1\n", ""), "line 3: a -live- line is needed after"},
		{edit("  22  int_return %i1\n", ""), "line 6: control reaches this barrier"},
	} {
		l, err := Parse("test", c[0])
		if err == nil {
			err = l.CheckDefinitions()
		}
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%q: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestReferenceListings(t *testing.T) {
	paths, _ := filepath.Glob("../../../../shared/jitcode/listings/*.jitcode")
	if len(paths) == 0 {
		t.Skip("the reference listings are not part of the project, and ../shared is absent")
	}
	offsets, lives := regexp.MustCompile(`(?m)^ *\d+`), regexp.MustCompile(`(?m)^.*-live-.*\n`)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		l := mustParse(t, text)
		if err := l.CheckDefinitions(); err != nil || l.String() != text {
			t.Errorf("%s does not print back: %v", path, err)
		}
		bare := mustParse(t, offsets.ReplaceAllString(lives.ReplaceAllString(text, ""), ""))
		bare.Encode(l.encoding)
		if lives.ReplaceAllString(bare.String(), "") != lives.ReplaceAllString(text, "") {
			t.Errorf("%s: the computed offsets differ:\n%s", path, bare)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(handWritten)
	f.Add(completed)
	examples, _ := filepath.Glob("../../../examples/jitcode/*.jitcode")
	for _, path := range examples {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		l, err := Parse("test", text)
		if err != nil {
			return
		}
		_, _ = l.Dot(), l.CheckDefinitions()
		if again := mustParse(t, l.String()); again.String() != l.String() {
			t.Errorf("printed\n%s\nand then\n%s", l, again)
		}
	})
}
