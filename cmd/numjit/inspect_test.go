package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/cli/session"
)

// awkward are arrays that every command must cope with.
var awkward = map[string]string{
	"empty.npy": "np.zeros((0, 3))", "scalar.npy": "np.array(2.5)", "nan.npy": "np.full(4, np.nan)", "constant.npy": "np.full((3, 3), 7)",
	"huge.npy": "[-1.7976931348623157e308, 1.7976931348623157e308, np.inf]", "tiny.npy": "[5e-324, 1e-323]", "narrow.npy": "[1, 1 + 2e-16]",
	"large.npy": "~np.uint64([0, 1])", "flat.npy": "[1e300, 1e300]", "complex.npy": "np.array([3+4j, np.nan], '>c8')",
	"bool.npy": "np.eye(3, dtype=bool)", "half.npy": "np.float16([[65504, -65504], [1, 2]]).T", "dates.npy": "np.array(['1999-01-31', 'NaT', '2024-05-01'], '>M8[ns]')",
	"spans.npy": "np.array([1, 90], 'm8[m]')", "record.npy": "np.array([(1, 'a', 2.5, [1, 2]), (2, 'b', 0, [3, 4])], 'i4,U1,f4,(2,)u1')",
}

func expectOutput(t *testing.T, line string, status int, parts ...string) {
	t.Helper()
	stdout, stderr, got := numjit(t.Context(), "", words(line)...)
	for _, part := range parts {
		if got != status || !strings.Contains(stdout+stderr, part) {
			t.Errorf("%s: status %d, want %d and %q\n%s%s", line, got, status, part, stdout, stderr)
		}
	}
}

func TestInfo(t *testing.T) {
	inFolder(t, map[string]string{
		"a.npy": "np.float32([[1, 2, np.nan], [3, 6, np.inf]])", "m.npz": `{'b\x1b': [0, 0, 0, 2], 'text': ['x']}`,
	})
	runCases(t, []commandCase{{args: words("info a.npy absent.npy m.npz"), failure: "absent.npy", stdout: `a.npy
  shape (2, 3)  dtype float32  size 6 (24 B)
  min 1  max 6  mean 3  std 1.87083  NaN 1  inf 1
  1 █   █   █          █ 6
m.npz:"b\x1b"
  shape (4,)  dtype int64  size 4 (32 B)
  min 0  max 2  mean 0.5  std 0.866025
  0 █ ▃ 2
m.npz:text
  shape (1,)  dtype <U1  size 1 (4 B)
`}})
}

func TestInfoOfAwkwardArrays(t *testing.T) {
	inFolder(t, awkward)
	for name := range awkward {
		expectOutput(t, "info "+name, 0, "shape")
		var entries []struct {
			Size, NaN, Inf int
			Histogram      *struct{ Counts []int }
		}
		stdout, stderr, _ := numjit(t.Context(), "", "info", "--json", name)
		if err := json.Unmarshal([]byte(stdout), &entries); err != nil {
			t.Errorf("%s: %v %s", name, err, stderr)
		} else if e := entries[0]; e.Histogram != nil {
			for _, n := range e.Histogram.Counts {
				e.Size -= n
			}
			if e.Size != e.NaN+e.Inf {
				t.Errorf("the histogram misses elements: %s", stdout)
			}
		}
	}
	expectOutput(t, "info --json large.npy", 0, `"min": 18446744073709551614`)
	expectOutput(t, "info huge.npy", 0, "mean 0  std 1.79769e+308  NaN 0  inf 1")
	expectOutput(t, "info dates.npy complex.npy record.npy", 0, "min 1999-01-31T", "NaT 1", "magnitude:  min 5", "f2: float32\n    min 0  max 2.5")
}

func TestDiff(t *testing.T) {
	inFolder(t, map[string]string{
		"a.npy": "np.float32([[1, 2, np.nan], [4, 5.5, 0]])", "b.npy": "[[1, 2.000001, np.nan], [np.inf, 5, 0.25]]", "bt.npy": "np.zeros((3, 2))",
		"i.npy": "[2**62, -2**63]", "j.npy": "[2**62 + 1, 2**63 - 1]", "k.npy": "[2**62 + 1, -2**63]", "u.npy": "np.uint64([2**62, 0])", "s.npy": "['a', 'b']", "s2.npy": "['a', 'c\\n']",
		"f4.npy": "np.float32([0.1])", "f8.npy": "[0.1]", "long.npy": "np.arange(200_000.)", "long2.npy": "x = np.arange(200_000.); x[[5, 199_999]] += [1, 9]; x",
		"m.npz": "{'w': 1, 'old': 2, 't': np.array([(1, 2)], 'i4,f8')}", "n.npz": "{'w': 1, 'new': 2, 't': np.array([(1, 3)], 'i4,f8')}",
		"d.npy": "np.array(['2020-01-01', 'NaT'], 'M8[D]')", "h.npy": "np.array(['2020-01-01T03', 'NaT'], 'M8[h]')",
	})
	expectOutput(t, "diff a.npy b.npy", 1, `dtypes differ: float32 and float64
3 of 6 elements (50%) differ beyond rtol 1e-05, atol 1e-08
  1 with NaN, NaT or an infinite difference
  largest absolute difference 0.5 at [1, 1]
  largest relative difference 1 at [1, 2]
  index   A    B     absolute  relative
  [1, 0]  4.0  inf   -         -
  [1, 1]  5.5  5.0   0.5       0.1
  [1, 2]  0.0  0.25  0.25      1
`)
	expectOutput(t, "diff a.npy a.npy --equal-nan=false", 1, "1 of 6")
	expectOutput(t, "diff a.npy bt.npy", 1, "transposed")
	expectOutput(t, "diff i.npy j.npy", 1, "2 of 2", "1.845e+19 at [1]")
	expectOutput(t, "diff i.npy k.npy --atol 1", 0, "match within rtol 0, atol 1")
	expectOutput(t, "diff k.npy u.npy", 1, "2 of 2")
	expectOutput(t, "diff s.npy s2.npy", 1, `"b"  "c\n"`)
	expectOutput(t, "diff s.npy i.npy", 1, "cannot be compared")
	expectOutput(t, "diff f4.npy f8.npy", 0, "match within")
	expectOutput(t, "diff f4.npy f8.npy --strict", 1, "dtypes differ")
	expectOutput(t, "diff long.npy long2.npy --top 1", 1, "2 of 200000", "relative\n  [199999]")
	expectOutput(t, "diff m.npz n.npz", 1, "old: only in A", "new: only in B", "t.f1: 1 of 1", "w: all 1 elements are equal")
	expectOutput(t, "diff d.npy h.npy", 1, "1 of 2", "difference 3 at [0]")
	expectOutput(t, "diff a.npy absent.npy", session.StatusTrouble, "absent.npy")
	expectOutput(t, "diff a.npy b.npy --rtol -1", session.StatusTrouble, "at least 0")
	expectOutput(t, "diff a.npy", session.StatusTrouble, "two files")
	if stdout, _, status := numjit(t.Context(), "", words("diff -q a.npy b.npy")...); stdout != "" || status != 1 {
		t.Error(stdout, status)
	}
}

func TestEveryArrayEqualsItself(t *testing.T) {
	inFolder(t, awkward)
	for name := range awkward {
		expectOutput(t, "diff "+name+" "+name, 0, "are equal")
	}
}

// svgText returns the text in an SVG file, which must be well formed.
func svgText(t *testing.T, name string) (text string) {
	t.Helper()
	svg := readFile(t, name)
	if strings.Contains(svg, "NaN,") || strings.Contains(svg, "Inf,") {
		t.Errorf("a point is not finite:\n%s", svg)
	}
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}

func TestPlotOfAwkwardArrays(t *testing.T) {
	inFolder(t, awkward)
	for name := range awkward {
		for _, kind := range []string{"line", "hist", "heat"} {
			runCases(t, []commandCase{{args: []string{"plot", name, "--kind", kind, "-o", "p.svg", "--width=300", "--height=200"}}})
			text := svgText(t, "p.svg")
			if blank := strings.Contains(text, "no "); blank != (name == "nan.npy" || name == "empty.npy") || !strings.Contains(text, name) {
				t.Errorf("%s of %s: %q", kind, name, text)
			}
		}
	}
}

func TestPlot(t *testing.T) {
	inFolder(t, map[string]string{
		"spike.npy": "x = np.zeros(300_000); x[123_457] = 1; x", "cube.npy": "np.ones((2, 2, 2))", "text.npy": "['a']",
		"days.npy": "np.ones(2, 'm8[D]')", "hours.npy": "np.ones(2, 'm8[h]')",
		"t.npy": "np.array([(1, 2, 3), (2, 4, 1)], [('day', 'i4'), ('<a>', 'f4'), ('$b$', 'f4')])",
	})
	const title = `</text><b>& "x" $\frac{1$`
	runCases(t, []commandCase{
		{args: words("plot spike.npy -o p.png --width 400 --height 300 --title=")},
		{args: []string{"plot", "t.npy", "--x", "day", "-o", "p.svg", "--title", title + "\x01\xff"}},
		{args: words("plot t.npy --x dya -o p.svg"), failure: "Did you mean: 'day'?"},
		{args: words("plot cube.npy -o p.svg"), failure: "needs two axes"},
		{args: words("plot text.npy -o p.svg"), failure: "no numbers"},
		{args: words("plot days.npy hours.npy -o p.svg"), failure: "one unit"},
		{args: words("plot t.npy -o p.pdf"), failure: ".png or .svg"},
		{args: words("plot t.npy -o p.png --kind pie"), failure: "line, hist or heat"},
		{args: words("plot t.npy -o p.png --width 99999"), failure: "pixels"},
	})
	if text := svgText(t, "p.svg"); !strings.Contains(text, title) || !strings.Contains(text, "<a>") || !strings.Contains(text, "$b$") {
		t.Errorf("users' text is lost: %q", text)
	}
	img, err := png.Decode(strings.NewReader(readFile(t, "p.png")))
	if err != nil || img.Bounds().Dx() != 400 || img.Bounds().Dy() != 300 {
		t.Fatal(err, img.Bounds())
	}
	inked := 0
	for x := range 400 {
		if r, _, b, _ := img.At(x, 60).RGBA(); b > r+0x2000 {
			inked++
		}
	}
	if inked < 1 || inked > 4 {
		t.Errorf("the spike is %d pixels wide", inked)
	}
}
