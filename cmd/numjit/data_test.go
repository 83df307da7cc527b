package main

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/cli/session"
)

// inFolder moves the test to a new folder, with the value of each expression saved under its name.
func inFolder(t *testing.T, expressions map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, expr := range expressions {
		if _, stderr, status := numjit(t.Context(), "", "eval", expr, "-o", name); status != 0 {
			t.Fatalf("%s: %s", name, stderr)
		}
	}
}

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// words splits a command line whose arguments hold no spaces.
func words(line string) []string { return strings.Fields(line) }

func TestMainJob(t *testing.T) {
	const fromNumPy = "1.2564982461054361\n"
	stdout, stderr, _ := numjit(t.Context(), "", "eval", "--explain", "np.sqrt(p[:, 0]**2 + p[:, 1]**2).mean()", "p=../../examples/points.npy")
	if stdout != fromNumPy || !strings.Contains(stderr, "sum(sqrt(add(square(") {
		t.Error(stdout, stderr)
	}
}

func TestEveryFormatRoundTrips(t *testing.T) {
	const grey, colour = "np.arange(6, dtype='u1').reshape(2, 3)", "np.arange(24, dtype='u1').reshape(2, 3, 4)"
	saved := map[string]string{
		"a.npy": "np.float32([[1.5, np.nan]]).T", "a.npz": "np.arange(3)", "a.safetensors": "np.float16([1, 2])", "a.json": "np.complex64([1j])",
		"grey.png": grey, "deep.png": grey + ".astype('u2') * 999", "rgba.png": colour, "rgb.PNG": colour + "[..., :3]",
		"opaque.png": "np.full((1, 1, 4), 255, 'u1')", "flat.jpg": "np.full((8, 8, 3), 128, 'u1')", "with:colon.npy": "np.array(1)",
	}
	inFolder(t, saved)
	for name, expr := range saved {
		want, _, _ := numjit(t.Context(), "", "eval", "repr("+expr+")")
		runCases(t, []commandCase{
			{args: []string{"eval", "repr(x)", "x=" + name}, stdout: want},
			{args: words("eval repr(x) x=-"), stdin: readFile(t, name), stdout: want},
		})
	}
}

func TestStringsAndObjectsAreSavedOrRefused(t *testing.T) {
	const (
		texts   = "np.array(['é b', '', '=1'], 'T')"
		missing = "np.array(['a', None], np.dtypes.StringDType(na_object=None))"
		objects = "np.array([np.float64(-1.5), None, -2**70, __import__('fractions').Fraction(1, 3), [1, 2]], object)"
	)
	inFolder(t, map[string]string{
		"t.json": texts, "t.jsonl": texts, "t.zarr": texts, "t.arrow": texts, "t.parquet": texts, "m.json": missing,
		"o.csv": objects, "rows.csv": "[" + objects + "[:2]]",
	})
	for name, x := range map[string]string{"t.json": "x", "t.jsonl": "x", "t.zarr": "np.asarray(x)", "t.arrow": "x['f0']", "t.parquet": "x['f0']"} {
		runCases(t, []commandCase{{args: []string{"eval", "str(" + x + ".tolist())", "x=" + name}, stdout: "['é b', '', '=1']\n"}})
	}
	runCases(t, []commandCase{{args: words("eval str(x.tolist()) x=m.json"), stdout: "['a', None]\n"}})
	if got := readFile(t, "o.csv"); got != "-1.5\n\"\"\n-1180591620717411303424\n1/3\n\"[1, 2]\"\n" {
		t.Errorf("objects were written as\n%s", got)
	}
	if got := readFile(t, "rows.csv"); got != "-1.5,\n" {
		t.Errorf("a list of objects was written as\n%s", got)
	}
	for expr, formats := range map[string]string{
		texts: "npy npz safetensors", missing: "zarr", objects: "npy npz safetensors zarr json jsonl arrow parquet",
	} {
		for _, format := range words(formats) {
			name, failure := "refused."+format, map[bool]string{true: "object", false: "StringDType"}[expr == objects]
			runCases(t, []commandCase{{args: []string{"eval", expr, "-o", name}, failure: failure}})
			if _, err := os.Stat(name); err == nil {
				t.Errorf("%s left %s behind", expr, name)
			}
		}
	}
}

func TestBindings(t *testing.T) {
	inFolder(t, map[string]string{
		"a.npy": "np.arange(3)", "m.npz": "{'weight': [1, 2], 'a:b': 3}", "pair.safetensors": "(1.5, [2])",
		"t.npy": "np.array([(1, 2.5)], dtype=[('id', 'i4'), ('price', 'f8')])",
	})
	writeFile(t, "script.py", "a += 1\nprint(a)")
	writeFile(t, "cut.npy", readFile(t, "a.npy")[:130])
	writeFile(t, "cut.png", "\x89PNG\r\n\x1a\n")
	writeFile(t, "empty.npy", "")
	runCases(t, []commandCase{
		{args: words("run script.py a=a.npy"), stdout: "[1 2 3]\n"},
		{args: words("eval -a a=a.npy"), stdout: "[ 0 -1 -2]\n"},
		{args: words("eval w*b w=m.npz:weight b=m.npz:a:b"), stdout: "[3 6]\n"},
		{args: words("eval list(m) m=pair.safetensors:"), stdout: "['arr_0', 'arr_1']\n"},
		{args: words("eval p p=t.npy:price"), stdout: "[2.5]\n"},
		{args: words("eval w w=-:weight"), stdin: readFile(t, "m.npz"), stdout: "[1 2]\n"},
		{args: words("eval w w=m.npz:wieght"), failure: "Did you mean: 'weight'?"},
		{args: words("eval w w=m.npz"), failure: "holds a:b, weight: choose one"},
		{args: words("eval w w=a.npy:key"), failure: "no members"},
		{args: words("eval w w=pairs.safetensors:arr_0"), failure: "Did you mean: 'pair.safetensors'?"},
		{args: words("eval w w=cut.npy"), failure: "cut.npy: "},
		{args: words("eval w w=cut.png"), failure: "cut.png: not a PNG"},
		{args: words("eval w w=empty.npy"), failure: "empty.npy: the file is empty"},
		{args: words("eval w w=-"), stdin: "\ufeff\n [1, 2]", stdout: "[1 2]\n"},
		{args: words("eval w w=-"), stdin: "GIF89a\x00\x00", failure: "no other known format"},
		{args: words("eval w w=."), failure: "is a folder"},
		{args: words("eval pointz points=a.npy"), failure: "Did you mean: 'points'?"},
		{args: words("eval 1 + 2"), failure: "needs quotes"},
		{args: words("eval 1 2x=a.npy"), failure: "cannot be the name"},
		{args: words("eval 1 x=a.npy x=a.npy"), failure: "bound twice"},
		{args: words("run - x=-"), stdin: "pass", failure: "only once"},
	})
}

func TestFailedSaveLosesNothing(t *testing.T) {
	inFolder(t, map[string]string{"a.png": "np.eye(2, dtype=bool)", "a.safetensors": "1", "a.npy": "2", "a.jpg": "[[255]]"})
	runCases(t, []commandCase{
		{args: words("eval np.eye(2) -o a.png"), failure: "scale and cast"},
		{args: words("eval [[256]] -o a.png"), failure: "from 0 to 255"},
		{args: words("eval np.ones((1,1,4),'u1') -o a.jpg"), failure: "save as .png"},
		{args: words("eval ['text'] -o a.safetensors"), failure: "a.safetensors: "},
		{args: words("eval {'a':1} -o a.npy"), failure: "only as .npz"},
		{args: words("eval None -o a.npy"), failure: "nothing to save"},
		{args: words("eval 1/0 -o a.npy"), failure: "ZeroDivisionError"},
		{args: words("eval print(1) -o a.nyp"), failure: "Did you mean: '.npy'?"},
		{args: words("eval 1 -o a.npy --compress"), failure: "only an .npz"},
		{args: words("eval 1 -o absent/a.npy"), failure: "absent/a.npy"},
		{args: words("eval a+b+c[0] a=a.npy b=a.safetensors c=a.png"), stdout: "[258   3]\n"},
	})
	if names, _ := filepath.Glob("*"); len(names) != 4 {
		t.Errorf("left behind: %q", names)
	}
}

func TestPipeKeepsPrintsOutOfTheArray(t *testing.T) {
	array, printed, _ := numjit(t.Context(), "", "eval", "print('hello'); np.arange(2)", "-o", "-")
	if printed != "hello\n" {
		t.Errorf("standard error: %q", printed)
	}
	runCases(t, []commandCase{{args: words("eval x x=-"), stdin: array, stdout: "[0 1]\n"}})
}

func TestSpreadsheets(t *testing.T) {
	inFolder(t, map[string]string{"a.csv": "np.eye(2) / 3", "a.tsv": "np.eye(2) / 3", "a.txt": "np.eye(2) / 3", "t.csv": "np.array([(1, 'a,b')], 'i4,U3')"})
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte("x\n1\n2\n")); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	writeFile(t, "p.csv.gz", packed.String())
	read := func(flags string) []string { return words("eval t.tolist() t=- " + flags) }
	const dates, totals = "day\n01/02/2024\n", "item,n\na,1\nb,2\nTotal,3\n"
	runCases(t, []commandCase{
		{args: words("eval (a==b).all(),(c==np.eye(2)/3).all(),t[0] a=a.csv b=a.tsv c=a.txt t=t.csv:f1"), stdout: "(np.True_, np.True_, np.str_('a,b'))\n"},
		{args: words("eval x x=p.csv.gz:x"), stdout: "[1 2]\n"},
		{args: read(""), stdin: "\ufeffPrices\r\nitem;price\r\na;1,5\r\nb;\r\n", stdout: "[('a', 1.5), ('b', nan)]\n", note: `skipped the title "Prices"`},
		{args: read(""), stdin: "a;b\n1.234;1\n", failure: "set --decimal to"},
		{args: read("--decimal ,"), stdin: "a;b\n1,234;1\n", stdout: "[(1.234, 1)]\n"},
		{args: read(""), stdin: dates, failure: "give --dayfirst or --dayfirst=false"},
		{args: read("--dayfirst=false"), stdin: dates, stdout: "[(datetime.date(2024, 1, 2),)]\n"},
		{args: read(""), stdin: totals, stdout: "[('a', 1), ('b', 2), ('Total', 3)]\n", note: "set --skip-footer to 1"},
		{args: read(""), stdin: "d\n24-01-15\n", failure: "give --yearfirst or --yearfirst=false"},
		{args: read("--yearfirst --century 1900"), stdin: "d\n24-01-15\n", stdout: "[(datetime.date(1924, 1, 15),)]\n"},
		{args: read(""), stdin: "1,2\n,\n3,4\n", stdout: "[[1, 2], [3, 4]]\n", note: "numjit: note: standard input: line 2: skipped an empty row"},
		{args: read("--empty-rows"), stdin: "1,2\n,\n", stdout: "[[1.0, 2.0], [nan, nan]]\n"},
		{args: read("--quotechar '"), stdin: "a,b\n'x,y',1\n", stdout: "[('x,y', 1)]\n"},
		{args: words("eval n n=-:n"), stdin: "d,w,n\n01/02/2024,1,5\n01/03/2024,x,6\n", stdout: "[5 6]\n"},
		{args: read("--skip-footer 1"), stdin: totals, stdout: "[('a', 1), ('b', 2)]\n"},
		{args: read("--skiprows 1 --names=false --delimiter tab --dtype f4"), stdin: "x\n1\t2\n", stdout: "[[1.0, 2.0]]\n"},
		{args: read("--encoding cp1251"), stdin: "a,b\n\xff,1\n", stdout: "[('я', 1)]\n"},
	})
}

func TestAnArchivesOtherMembersSurviveAnOddOne(t *testing.T) {
	inFolder(t, map[string]string{"a.npy": "np.arange(3)", "keys.npz": "{'./img/a.png': 1, 'b//c': 2}", "same.npz": "{'a': [0, 1, 2], 'pickled': 1, 'z': 5}"})
	array := readFile(t, "a.npy")
	zipUp := func(path string, members ...string) {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for pair := range slices.Chunk(members, 2) {
			fault.Must(io.WriteString(fault.Must(w.Create(pair[0])), pair[1]))
		}
		fault.Check(w.Close())
		writeFile(t, path, archive.String())
	}
	zipUp("odd.npz", "pickled.npy", strings.Replace(array, "'<i8'", "'|O' ", 1), "a.npy", array)
	zipUp("files.npz", "meta.json", "{}", "a.npy", array, "__MACOSX/._a.npy", "\x00\x05")
	runCases(t, []commandCase{
		{args: words("eval x x=odd.npz:"), stdout: "{'a': array([0, 1, 2])}\n", note: `odd.npz: skipped member "pickled": the array holds Python objects`},
		{args: words("eval x,y['meta.json'],np.load('files.npz')['meta.json'] x=files.npz y=files.npz:"), stdout: "(array([0, 1, 2]), b'{}', b'{}')\n"},
		{args: words("eval x,list(np.load('keys.npz')) x=keys.npz:./img/a.png"), stdout: "(array(1), ['./img/a.png', 'b//c'])\n"},
		{args: words("eval {'../a':1} -o keys.npz"), failure: "within the folder"},
	})
	if stdout, stderr, status := numjit(t.Context(), "", "info", "files.npz"); status != 0 || !strings.Contains(stdout, "a file of 2 B, not an array") {
		t.Error(status, stdout, stderr)
	}
	if stdout, stderr, status := numjit(t.Context(), "", "diff", "odd.npz", "same.npz"); status != session.StatusTrouble || !strings.Contains(stdout, "a: all 3") || !strings.Contains(stderr, "pickled") {
		t.Error(status, stdout, stderr)
	}
}

func TestAPaletteImageGivesItsIndicesOnRequest(t *testing.T) {
	mask := image.NewPaletted(image.Rect(0, 0, 3, 1), color.Palette{color.Black, color.White, color.RGBA{128, 0, 0, 255}})
	mask.Pix = []uint8{2, 0, 1}
	var file strings.Builder
	fault.Check(png.Encode(&file, mask))
	runCases(t, []commandCase{
		{args: words("eval repr(x) x=- --indices"), stdin: file.String(), stdout: "array([[2, 0, 1]], dtype=uint8)\n"},
		{args: words("eval x[0,0] x=-"), stdin: file.String(), stdout: "[128   0   0]\n", note: "--indices"},
	})
}

func TestJSONLines(t *testing.T) {
	inFolder(t, map[string]string{"t.jsonl": "np.array([(1, 'a')], [('id', 'i4'), ('s', 'U1')])", "m.ndjson": "np.eye(2)[::-1]"})
	if text := readFile(t, "m.ndjson"); text != "[0.0,1.0]\n[1.0,0.0]\n" {
		t.Error(text)
	}
	runCases(t, []commandCase{{args: words("eval x x=t.jsonl:id"), stdout: "[1]\n"}})
}
