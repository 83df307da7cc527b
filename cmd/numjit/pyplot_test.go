package main

import (
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/numjit/numjit/internal/cli/session"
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

func TestPyplotAveragesElementsThatShareAPixel(t *testing.T) {
	runPyplot(t, "plt.figure(figsize=(1, 1)).add_axes([0, 0, 1, 1]).imshow([[0, 1] * 200], 'gray', aspect='auto'); plt.savefig('a')", 0)
	if got := color.GrayModel.Convert(readPicture(t, "a.png").At(50, 50)); got != (color.Gray{Y: 128}) {
		t.Errorf("fine stripes are %v", got)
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
	got := runPyplot(t, "for i in range(2): plt.plot([1, 2], sketch_params=1); plt.pause(100); plt.show()", 0)
	if want := "warning: numjit's matplotlib ignores the keyword 'sketch_params'\nfigure-1.png\nfigure-2.png\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if size := readPicture(t, "figure-2.png").Bounds().Size(); size != image.Pt(640, 480) {
		t.Errorf("the size is %v", size)
	}
}

func TestPyplotRefuses(t *testing.T) {
	for code, want := range map[string]string{
		"plt.plot([1, 2], [1, 2, 3])":                                            "same first dimension",
		"plt.imshow([1, 2])":                                                     "Invalid shape (2,)",
		"plt.plot([1], c='reed'); plt.savefig('a')":                              "not a valid color",
		"plt.pie_label([1], [1])":                                                "'pie_label'",
		"plt.gca().violin([1] * 4)":                                              "has no attribute 'violin'",
		"plt.yscale('mercator')":                                                 "no scale 'mercator'",
		"plt.savefig('a.pgf')":                                                   "must be svg, pdf",
		"plt.plot([np.nan] * 3); plt.title('loss'); plt.show()":                  "nothing can be drawn in the axes 'loss'",
		"plt.semilogy([-1, 0]); plt.show()":                                      "nothing can be drawn",
		"plt.scatter([1, np.inf], [np.nan, 1]); plt.show()":                      "nothing can be drawn",
		"plt.bar([1], [np.nan]); plt.show()":                                     "nothing can be drawn",
		"plt.imshow([[np.nan]]); plt.show()":                                     "nothing can be drawn",
		"plt.contourf(np.full((2, 2), np.nan)); plt.show()":                      "nothing can be drawn",
		"plt.quiver([np.nan], [1]); plt.show()":                                  "nothing can be drawn",
		"plt.fill_between([0, 1], np.nan); plt.show()":                           "nothing can be drawn",
		"plt.scatter([1, 2], [1, 2], c=[np.nan] * 2); plt.show()":                "nothing can be drawn",
		"plt.bar([1], [-1], log=True); plt.show()":                               "nothing can be drawn",
		"plt.pcolormesh([-3, -2], [1, 2], [[1]]); plt.xscale('log'); plt.show()": "nothing can be drawn",
		"plt.contourf([np.nan] * 2, [1, 2], np.eye(2)); plt.show()":              "nothing can be drawn",
		"plt.imsave('a.png', [[np.nan]])":                                        "nothing to draw",
		"plt.ecdf([1, np.nan])":                                                  "NaNs",
		"plt.hexbin([1], [1], xscale='log')":                                     "no keyword 'xscale'",
		"plt.stackplot([0], [1], baseline='weighted_wiggle')":                    "no baseline",
		"plt.matplotlib.animation.ArtistAnimation(plt.gcf(), [plt.plot([np.nan])]).save('a.gif', dpi=9)": "nothing can be drawn",
		"plt.hist([np.nan])":                         "nothing to draw",
		"plt.figure(figsize=(9000, 1)).savefig('a')": "8000 pixels",
	} {
		got := runPyplot(t, code, session.StatusFailed)
		if files, _ := filepath.Glob("*"); !strings.Contains(got, want) || len(files) > 0 {
			t.Errorf("%s: left %q, and said %s", code, files, got)
		}
	}
}

func TestPyplotAgreesWithMatplotlib(t *testing.T) {
	prelude, printed := readFile(t, "testdata/plots.py"), regexp.MustCompile(`(?m)^> (.*\n)`)
	for _, text := range strings.Split(readFile(t, "testdata/plots.txt"), "\n# ")[1:] {
		name, code, _ := strings.Cut(text+"\n", "\n")
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			want := printed.ReplaceAllString(strings.Join(printed.FindAllString(code, -1), ""), "$1")
			got, stderr, status := numjit(t.Context(), prelude+printed.ReplaceAllString(code, "")+"plt.savefig('a.png', dpi=30)", "run", "-")
			if got != want || status != 0 || stderr != "" && name != "widgets" {
				t.Errorf("got\n%s%swant\n%s", got, stderr, want)
			}
		})
	}
}

func TestPyplotWritesFilms(t *testing.T) {
	runPyplot(t, `from matplotlib import animation
fig = plt.figure(figsize=(1, 1)); image = fig.add_axes([0, 0, 1, 1]).imshow([[0]], 'gray', vmin=0, vmax=2)
animation.FuncAnimation(fig, lambda i: image.set_data([[i]]), 3, interval=50).save('a.gif')`, 0)
	film, err := gif.DecodeAll(strings.NewReader(readFile(t, "a.gif")))
	if err != nil || len(film.Image) != 3 || film.Delay[2] != 5 {
		t.Fatalf("%v, %v", film, err)
	}
	for i, want := range []uint8{0, 128, 255} {
		if got := color.GrayModel.Convert(film.Image[i].At(50, 50)); got != (color.Gray{Y: want}) {
			t.Errorf("frame %d is %v, want %d", i, got, want)
		}
	}
}

func TestPyplotHatchesOnlyWithinAnOutline(t *testing.T) {
	runPyplot(t, `ax = plt.figure(figsize=(2, 1)).add_axes([0, 0, 1, 1], xlim=(0, 2), ylim=(0, 1)); ax.axis('off')
ax.add_patch(plt.Rectangle((0, 0), 1, 1, fill=False, lw=0, hatch='--', ec='r'))
with plt.rc_context({'hatch.linewidth': 3}): plt.savefig('a.png', dpi=72)`, 0)
	img := readPicture(t, "a.png")
	red, white := color.NRGBA{255, 0, 0, 255}, color.NRGBA{255, 255, 255, 255}
	for at, want := range map[image.Point]color.NRGBA{{30, 36}: red, {30, 39}: white, {30, 42}: red, {100, 36}: white} {
		if got := color.NRGBAModel.Convert(img.At(at.X, at.Y)); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestPyplotLowersAResolutionThatIsTooHigh(t *testing.T) {
	said := runPyplot(t, "plt.figure(figsize=(10, 0.1)).savefig('a.png', dpi=1200)", 0)
	if size := readPicture(t, "a.png").Bounds().Size(); size != image.Pt(8000, 80) || !strings.Contains(said, "800 dpi") {
		t.Errorf("the size is %v, and it said %s", size, said)
	}
}

func TestPyplotShowsWhatWaitsForAKey(t *testing.T) {
	runPyplot(t, "plt.figure(dpi=10); plt.plot([1]); assert plt.waitforbuttonpress(1) is None and plt.waitforbuttonpress()", 0)
	readPicture(t, "figure-1.png")
}

func TestPyplotCropsToWhatIsDrawn(t *testing.T) {
	runPyplot(t, `plt.figure(figsize=(1, 1)).add_axes([-1, 0, 3, .5], facecolor='r', xticks=[], yticks=[]).plot(.5, .5, 'bo')
plt.savefig('a', bbox_inches='tight', pad_inches=.1)`, 0)
	img := readPicture(t, "a.png")
	if size := img.Bounds().Size(); size != image.Pt(320, 70) {
		t.Fatalf("the size is %v", size)
	}
	for at, want := range map[image.Point]color.NRGBA{{5, 5}: {255, 255, 255, 255}, {15, 15}: {255, 0, 0, 255}, {160, 35}: {0, 0, 255, 255}} {
		if got := color.NRGBAModel.Convert(img.At(at.X, at.Y)); got != want {
			t.Errorf("%v is %v, want %v", at, got, want)
		}
	}
}

func TestPyplotKeepsOneFileForAnOpenFigure(t *testing.T) {
	got := runPyplot(t, "plt.ion()\nfor c in 'rgb': plt.clf(); plt.axes(facecolor=c); plt.show()", 0)
	if last := color.NRGBAModel.Convert(readPicture(t, "figure-1.png").At(320, 240)); got != "figure-1.png\n" || last != (color.NRGBA{0, 0, 255, 255}) {
		t.Errorf("said %q, and drew %v", got, last)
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

func TestPyplotLeavesOutAMaskedBar(t *testing.T) {
	runPyplot(t, "assert plt.bar([0, 1], np.ma.array([3, 2], mask=[0, 1]))[0].get_height() == 3; plt.savefig('a.png', dpi=9)", 0)
	readPicture(t, "a.png")
}
