package main

import (
	"image"
	"image/color"
	"image/png"
	"path/filepath"
	"strings"
	"testing"
)

// runPyplot runs code in a new folder, and returns what it wrote to standard error.
func runPyplot(t *testing.T, code string, wantStatus int) string {
	t.Helper()
	t.Chdir(t.TempDir())
	_, stderr, status := numjit(t.Context(), "import numpy as np, matplotlib.pyplot as plt\n"+code, "run", "-")
	if status != wantStatus {
		t.Fatalf("%s: status %d\n%s", code, status, stderr)
	}
	return stderr
}

func readPicture(t *testing.T, name string) image.Image {
	t.Helper()
	img, err := png.Decode(strings.NewReader(readFile(t, name)))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

func TestPyplotPutsDataWhereTheyBelong(t *testing.T) {
	inks := map[color.NRGBA]byte{{255, 0, 0, 255}: 'r', {0, 0, 255, 255}: 'b', {255, 255, 255, 255}: '.', {0, 0, 0, 255}: 'k'}
	// Each wants the colours at the middles of the quarters, in reading order, with both axes from 0 to 4.
	for code, want := range map[string]string{
		"plt.plot([0, 4], [0, 4], 'r', lw=5)":                                               ".rr.",
		"plt.plot([0, 2, np.nan, 4], [0, 2, 3, 4], 'r', lw=5)":                              "..r.",
		"plt.plot([0, 4], [0, 4], 'r', lw=5); plt.ylim(4, 0)":                               "r..r",
		"plt.scatter([1, 3], [3, 1], c=[0, 1], cmap='bwr')":                                 "b..r",
		"plt.yscale('log'); plt.ylim(1, 1e4); plt.plot(1, 1000, 'bo')":                      "b...",
		"plt.bar([1, 3], [2, 4], color=['r', 'b'])":                                         ".brb",
		"plt.hist([1, 1, 1, 1, 3, 3], [0, 2, 4], color='r')":                                "r.rr",
		"plt.fill_between([0, 4], 2, 4, color='b')":                                         "bb..",
		"plt.imshow([[0, 1], [1, 1]], 'gray', extent=(0, 4, 0, 4))":                         "k...",
		"plt.imshow([[0, 1], [1, 1]], 'gray', extent=(0, 4, 0, 4), origin='lower')":         "..k.",
		"plt.pcolormesh([1, 3], [1, 3], [[0, 1], [np.nan, 0]], cmap='bwr')":                 ".bbr",
		"plt.contourf([0, 4], [0, 4], [[0, 4], [4, 8]], [0, 3, 5], colors=['r', 'b'])":      "b.rb",
		"plt.contour([0, 4], [0, 4], [[0, 4], [4, 8]], [4], colors='r', linewidths=5)":      "r..r",
		"plt.quiver(0, 1, 4, 0, angles='xy', scale_units='xy', scale=1, width=.05)":         "..kk",
		"plt.gca().add_patch(plt.Circle((3, 3), .5, color='r'))":                            ".r..",
		"plt.plot(1, 1, 'ro'); plt.cla(); plt.axis([0, 4, 0, 4]); plt.plot(3, 1, 'bs')":     "...b",
		"y = np.ones(1); plt.plot([1], y, 'ro'); y += 2 # what was plotted does not change": "..r.",
	} {
		runPyplot(t, "plt.figure(figsize=(1, 1)).add_axes([0, 0, 1, 1]); plt.axis([0, 4, 0, 4])\n"+code+"\nplt.savefig('a')", 0)
		img, got := readPicture(t, "a.png"), ""
		for i := range 4 {
			got += string(max(inks[color.NRGBAModel.Convert(img.At(25+i%2*50, 25+i/2*50)).(color.NRGBA)], '!'))
		}
		if got != want {
			t.Errorf("%s: drew %q, want %q", code, got, want)
		}
	}
}

func TestPyplotWritesLabelsAsText(t *testing.T) {
	runPyplot(t, `plt.bar(['ant', 'bee'], [10, 30], label='<b>&'); plt.legend(); plt.title(r'$\alpha$ costs \$5'); plt.savefig('a.svg'); plt.savefig('a.pdf')`, 0)
	text := svgText(t, "a.svg")
	for _, want := range []string{"ant", "bee", "25", "<b>&", "α costs $5"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
	if !strings.HasPrefix(readFile(t, "a.pdf"), "%PDF") {
		t.Error("a.pdf is no PDF")
	}
}

func TestPyplotShowsAndWarnsOnce(t *testing.T) {
	got := runPyplot(t, "for i in range(2): plt.plot([1, 2], gid='a'); plt.pause(100); plt.show()", 0)
	if want := "warning: numjit's matplotlib ignores the keyword 'gid'\nfigure-1.png\nfigure-2.png\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if size := readPicture(t, "figure-2.png").Bounds().Size(); size != image.Pt(640, 480) {
		t.Errorf("the size is %v", size)
	}
}

func TestPyplotRefuses(t *testing.T) {
	for code, want := range map[string]string{
		"plt.plot([1, 2], [1, 2, 3])":               "same first dimension",
		"plt.imshow([1, 2])":                        "Invalid shape (2,)",
		"plt.plot([1], c='reed'); plt.savefig('a')": "not a valid color",
		"plt.violinplot([1])":                       "'violinplot'",
		"plt.gca().hexbin([1], [1])":                "has no 'hexbin'",
		"plt.yscale('symlog')":                      "no scale 'symlog'",
		"plt.savefig('a.eps')":                      "png, jpg, svg or pdf",
		"plt.savefig('a', dpi=1e5)":                 "8000 pixels",
	} {
		got := runPyplot(t, code, statusFailed)
		if files, _ := filepath.Glob("*"); !strings.Contains(got, want) || len(files) > 0 {
			t.Errorf("%s: left %q, and said %s", code, files, got)
		}
	}
}

func TestPyplotGallery(t *testing.T) {
	code := strings.Replace(readFile(t, "testdata/gallery.py"), "sys.argv[1]", "'a.svg'", 1)
	if said := runPyplot(t, code, 0); said != "" {
		t.Error(said)
	}
	text := svgText(t, "a.svg")
	for _, want := range []string{"sin ω t", "weight", "most", "315°", "−0.4"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
}

func TestPyplotSavesAnElementAsAPixel(t *testing.T) {
	runPyplot(t, "from pylab import *\nimsave('a.png', eye(2, 3), cmap='gray')", 0)
	img := readPicture(t, "a.png")
	if size := img.Bounds().Size(); size != image.Pt(3, 2) {
		t.Fatalf("the size is %v", size)
	}
	for i, want := range []uint8{255, 0, 0, 0, 255, 0} {
		if got := color.GrayModel.Convert(img.At(i%3, i/3)); got != (color.Gray{Y: want}) {
			t.Errorf("pixel %d is %v, want %d", i, got, want)
		}
	}
}
