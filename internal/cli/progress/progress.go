// Package progress draws a progress bar on a terminal while a file is read.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	delay    = 400 * time.Millisecond // a shorter load shows nothing
	interval = 100 * time.Millisecond
	cells    = 24
	maxLabel = 28      // with the rest, within 80 columns
	step     = 4 << 20 // the most that is read between two reports

	clearLine = "\r\x1b[K"
)

// A Bar counts the bytes that several goroutines read. Between Start and Finish it owns
// the terminal's last line.
type Bar struct {
	terminal io.Writer // nil to draw nothing
	label    string
	total    int64 // negative if unknown

	mu    sync.Mutex
	done  int64
	next  time.Time // zero unless started
	drawn bool
}

// New returns a bar for total bytes, which is negative for a stream of unknown length.
func New(terminal io.Writer, label string, total int64) *Bar {
	if runes := []rune(label); len(runes) > maxLabel {
		label = "…" + string(runes[len(runes)-maxLabel+1:])
	}
	return &Bar{terminal: terminal, label: label, total: total}
}

// Start lets the bar appear, if the reading goes on for long enough.
func (b *Bar) Start() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.next = time.Now().Add(delay)
}

// Finish erases the bar.
func (b *Bar) Finish() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.drawn {
		fmt.Fprint(b.terminal, clearLine)
	}
	b.next, b.drawn = time.Time{}, false
}

func (b *Bar) add(n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done += int64(n)
	now := time.Now()
	if b.terminal == nil || b.next.IsZero() || now.Before(b.next) {
		return
	}
	b.next, b.drawn = now.Add(interval), true
	if b.total <= 0 {
		fmt.Fprintf(b.terminal, "%s%s %s", clearLine, b.label, Bytes(b.done))
		return
	}
	share := min(float64(b.done)/float64(b.total), 1)
	filled := int(share * cells)
	fmt.Fprintf(b.terminal, "%s%s %s%s %3.0f%% of %s", clearLine, b.label,
		strings.Repeat("█", filled), strings.Repeat("░", cells-filled), 100*share, Bytes(b.total))
}

// A Source is read in order or, if it is a regular file, at any offset.
type Source interface {
	io.Reader
	io.ReaderAt
}

// Watch returns a source whose reads advance the bar.
func (b *Bar) Watch(s Source) Source { return watched{s, b} }

type watched struct {
	source Source
	bar    *Bar
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.source.Read(p[:min(len(p), step)])
	w.bar.add(n)
	return n, err
}

func (w watched) ReadAt(p []byte, offset int64) (done int, err error) {
	for done < len(p) && err == nil {
		var n int
		n, err = w.source.ReadAt(p[done:min(len(p), done+step)], offset+int64(done))
		w.bar.add(n)
		done += n
	}
	return done, err
}

// Bytes writes a size for people, such as "1.5 MiB".
func Bytes(n int64) string {
	if n < 1<<10 {
		return fmt.Sprintf("%d B", n)
	}
	size, prefixes := float64(n)/(1<<10), "KMGTPE"
	for size >= 1<<10 {
		size, prefixes = size/(1<<10), prefixes[1:]
	}
	return fmt.Sprintf("%.1f %ciB", size, prefixes[0])
}
