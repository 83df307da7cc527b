// Package note gathers what a reader tells of the choices that it made.
package note

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
)

// Key is the keyword whose value, a func(Note), receives a call's notes.
const Key = "notes"

// A Note tells of a choice that could surprise.
type Note struct {
	Line   int    // from 1
	Column int    // the cell in that line, from 1, or 0 for the whole line
	Option string // the keyword that would change the choice, if there is one
	Text   string // one line, which calls that keyword "the option ..."
}

func (n Note) String() string {
	if n.Column == 0 {
		return fmt.Sprintf("line %d: %s", n.Line, n.Text)
	}
	return fmt.Sprintf("line %d, column %d: %s", n.Line, n.Column, n.Text)
}

// perKind bounds the notes of one kind, as a wide table may give one for each column.
const perKind = 5

// A List holds the notes of one read.
type List struct {
	notes []Note
	kinds map[string][]int // by format, the positions in notes
	more  map[int]int      // by position, how many like it were left out
}

// Add adds a note for the place at. Notes with the same format are of one kind.
func (l *List) Add(at Note, format string, args ...any) {
	if l.kinds == nil {
		l.kinds, l.more = map[string][]int{}, map[int]int{}
	}
	if kind := l.kinds[format]; len(kind) == perKind {
		l.more[kind[perKind-1]]++
		return
	}
	at.Text = fmt.Sprintf(format, args...)
	l.kinds[format], l.notes = append(l.kinds[format], len(l.notes)), append(l.notes, at)
}

// Deliver hands the notes to the call's receiver, if it has one, in the order of the file.
func (l *List) Deliver(c *core.Call) {
	receive, _ := c.Any(Key).(func(Note))
	if receive == nil {
		return
	}
	for i, n := range l.more {
		l.notes[i].Text += fmt.Sprintf(" (and %d more like this)", n)
	}
	slices.SortStableFunc(l.notes, func(a, b Note) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	for _, n := range l.notes {
		receive(n)
	}
}
