package progress

import (
	"fmt"
	"io"
	"time"
)

// A Line shows how many steps of some work are done, once that has taken more than a moment.
type Line struct {
	terminal    io.Writer // nil to draw nothing
	label       string
	began, next time.Time
	drawn       bool
}

// NewLine returns a line for work that starts now.
func NewLine(terminal io.Writer) *Line {
	return &Line{terminal: terminal, next: time.Now().Add(delay)}
}

// Draw shows the steps, unless it has just done so. A new label starts the clock again.
func (l *Line) Draw(label string, done, total int) {
	now := time.Now()
	if label != l.label {
		l.label, l.began = label, now
	}
	if l.terminal != nil && now.After(l.next) {
		l.next, l.drawn = now.Add(interval), true
		fmt.Fprint(l.terminal, clearLine, Steps(label, float64(done), float64(total), now.Sub(l.began)))
	}
}

// Erase removes what was drawn.
func (l *Line) Erase() {
	if l.drawn {
		fmt.Fprint(l.terminal, clearLine)
	}
}
