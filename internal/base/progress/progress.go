// Package progress draws a progress bar on a terminal while a file is read, or a script counts its steps.
package progress

import (
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	delay    = 400 * time.Millisecond // a shorter load shows nothing
	interval = 100 * time.Millisecond
	cells    = 24
	maxLabel = 24      // with the rest, within 80 columns
	step     = 4 << 20 // the most that is read between two reports

	clearLine = "\r\x1b[K"
)

// A Bar counts the bytes that several goroutines read.
type Bar struct {
	terminal io.Writer // nil to draw nothing
	label    string
	total    int64 // negative if unknown

	done        atomic.Int64
	extraPasses atomic.Int64
}

// New returns a bar for total bytes, which is negative for a stream of unknown length.
func New(terminal io.Writer, label string, total int64) *Bar {
	if runes := []rune(label); len(runes) > maxLabel {
		label = "…" + string(runes[len(runes)-maxLabel+1:])
	}
	return &Bar{terminal: terminal, label: label, total: total}
}

// Expect says that a file of known size will be read so many times.
func (b *Bar) Expect(passes int) {
	if b.total > 0 {
		b.extraPasses.Store(int64(passes - 1))
	}
}

// Show draws the bar, if the work goes on for long enough, until hide is called.
func (b *Bar) Show() (hide func()) {
	if b.terminal == nil {
		return func() {}
	}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		erase := ""
		for start, wait := time.Now(), delay; ; wait = interval {
			select {
			case <-stop:
				fmt.Fprint(b.terminal, erase)
				return
			case <-time.After(wait):
				if b.done.Load() > 0 { // until then, whoever feeds a pipe may be using the terminal
					erase = clearLine
					fmt.Fprint(b.terminal, clearLine, b.line(time.Since(start)))
				}
			}
		}
	})
	return func() {
		close(stop)
		drawing.Wait()
	}
}

func (b *Bar) line(elapsed time.Duration) string {
	done := b.done.Load() / (1 + b.extraPasses.Load())
	state := Bytes(done)
	if b.total > 0 {
		state = fmt.Sprintf("%3d%% of %s", done*100/b.total, Bytes(b.total))
		if done >= b.total {
			state = "decoding " + Bytes(b.total)
		}
		state = gauge(float64(done)/float64(b.total)) + " " + state
	}
	return fmt.Sprintf("%s %s, %.0f s", b.label, state, elapsed.Seconds())
}

func gauge(fraction float64) string {
	filled := min(max(int(min(fraction, 1)*cells), 0), cells)
	return strings.Repeat("█", filled) + strings.Repeat("░", cells-filled)
}

// Steps returns the line for so many steps of a total, which is 0 if it is unknown.
func Steps(label string, done, total float64, elapsed time.Duration) string {
	state, left := fmt.Sprintf("%.10g", done), ""
	if total > 0 {
		state = fmt.Sprintf("%s %3.0f%% of %.10g", gauge(done/total), math.Floor(100*done/total), total)
	}
	if 0 < done && done < total {
		left = fmt.Sprintf(", %.0f s left", elapsed.Seconds()*(total-done)/done)
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s, %.0f s%s", label, state, elapsed.Seconds(), left))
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
	w.bar.done.Add(int64(n))
	return n, err
}

func (w watched) ReadAt(p []byte, offset int64) (done int, err error) {
	for done < len(p) && err == nil {
		var n int
		n, err = w.source.ReadAt(p[done:min(len(p), done+step)], offset+int64(done))
		w.bar.done.Add(int64(n))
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
