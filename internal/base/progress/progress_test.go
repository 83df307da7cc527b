package progress

import (
	"bytes"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestBarAppearsLateAndErasesItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		bar := New(&screen, "a.csv", 4*step)
		source := bar.Watch(bytes.NewReader(make([]byte, 4*step)))
		read := func(wait time.Duration) {
			if n, err := source.ReadAt(make([]byte, 2*step), step); n != 2*step || err != nil {
				t.Fatal(n, err)
			}
			defer bar.Show()()
			time.Sleep(wait)
		}
		read(delay / 2)
		if screen.Len() > 0 {
			t.Fatalf("too early: %q", screen.String())
		}
		if got := bar.line(0); !strings.Contains(got, "█░") || !strings.Contains(got, " 50% of 16.0 MiB") {
			t.Error(got)
		}
		read(3 * time.Second)
		if !strings.HasSuffix(screen.String(), "decoding 16.0 MiB, 3 s"+clearLine) {
			t.Errorf("%q", screen.String())
		}
	})
}
