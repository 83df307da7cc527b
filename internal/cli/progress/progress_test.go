package progress

import (
	"bytes"
	"strings"
	"testing"
	"time"
)

func TestBarAppearsLateAndErasesItself(t *testing.T) {
	var screen strings.Builder
	bar := New(&screen, "a.npy", 4*step)
	source := bar.Watch(bytes.NewReader(make([]byte, 4*step)))
	bar.Start()
	bar.next = time.Now().Add(time.Hour)
	if _, err := source.Read(make([]byte, step)); err != nil || screen.Len() > 0 {
		t.Fatalf("too early: %q, %v", screen.String(), err)
	}
	bar.next = time.Now()
	if n, err := source.ReadAt(make([]byte, 2*step), step); n != 2*step || err != nil {
		t.Fatal(n, err)
	}
	bar.Finish()
	if got := screen.String(); !strings.Contains(got, " 50% of 16.0 MiB") || !strings.HasSuffix(got, clearLine) {
		t.Errorf("%q", got)
	}
}
