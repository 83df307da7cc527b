package arrayprint

import (
	"bytes"
	"iter"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/base/arith"
	"github.com/numjit/numjit/internal/format/pytext"
)

// A block is the layout of an array or a subarray, which may be summarised.
type block struct {
	layout.Strided
	edge int // the entries shown at each end of a long axis, or -1 to show all
}

func (p *Printer) block(s layout.Strided) block {
	if layout.Size(s.Shape) > p.Threshold {
		return block{s, max(p.EdgeItems, 0)}
	}
	return block{s, -1}
}

// gap stands among indices for those that a summary leaves out.
const gap = -1

func (b block) elided(axis int) bool { return b.edge >= 0 && b.edge < (b.Shape[axis]+1)/2 }

// indices yields the indices shown along an axis. The last one always is.
func (b block) indices(axis int) iter.Seq[int] {
	return func(yield func(int) bool) {
		n := b.Shape[axis]
		for i := 0; i < n; i++ {
			if i == b.edge && b.elided(axis) {
				i = n - max(b.edge, 1)
				if !yield(gap) {
					return
				}
			}
			if !yield(i) {
				return
			}
		}
	}
}

// shown returns the number of elements that are written.
func (b block) shown() int {
	count := 1
	for axis, n := range b.Shape {
		if b.elided(axis) {
			n = max(2*b.edge, 1)
		}
		count *= n
	}
	return count
}

// offsets yields where the elements lie that decide the format: those shown or,
// as in NumPy, all of them if a summary has no edges.
func (b block) offsets(env *core.Env) iter.Seq[int] {
	var walk layout.Strided
	for axis, n := range b.Shape {
		stride := b.Strides[axis]
		if b.edge > 0 && b.elided(axis) {
			walk.Shape, walk.Strides = append(walk.Shape, 2), append(walk.Strides, (n-b.edge)*stride)
			n = b.edge
		}
		if stride != 0 || n == 0 {
			walk.Shape, walk.Strides = append(walk.Shape, n), append(walk.Strides, stride)
		}
	}
	return func(yield func(int) bool) {
		for offset := range walk.Offsets {
			env.Poll()
			if !yield(offset) {
				return
			}
		}
	}
}

// list writes a subarray on one line.
func (b block) list(f format, axis, offset int) string {
	if axis == len(b.Shape) {
		return f(offset)
	}
	var items []string
	for i := range b.indices(axis) {
		if i == gap {
			items = append(items, "...")
		} else {
			items = append(items, b.list(f, axis+1, offset+i*b.Strides[axis]))
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// A typesetter lays out the elements of a block in lines.
type typesetter struct {
	block
	env       *core.Env
	format    format
	separator string
	out       []byte
	oldest    bool // whether to leave no room for brackets, as that release did
	column    int  // where the next character goes
}

func (t *typesetter) write(s string) {
	if len(t.out)+len(s) > cap(t.out) {
		t.env.Reserve(len(t.out) + len(s))
	}
	t.out = append(t.out, s...)
	t.column += width(s)
}

func (t *typesetter) newline(count, indent int) {
	t.write(strings.Repeat("\n", count) + spaces(indent))
	t.column = indent
}

func (t *typesetter) wrap(indent int) {
	line := bytes.LastIndexByte(t.out, '\n') + 1
	t.out = t.out[:line+len(bytes.TrimRightFunc(t.out[line:], pytext.IsSpace))]
	t.newline(1, indent)
}

// axis writes the part of the block that starts at offset, from an axis on. Its
// entries start at the column indent, and its lines end by the column limit.
func (t *typesetter) axis(axis, offset, indent, limit int) {
	if axis == len(t.Shape) {
		t.write(t.format(offset))
		return
	}
	inner := len(t.Shape) - axis - 1
	mark := strings.TrimRightFunc(t.separator, pytext.IsSpace)
	t.write("[")
	for i := range t.indices(axis) {
		t.env.Poll()
		room, within := limit-max(width(mark), 1), limit-1
		if t.oldest {
			room, within = limit-width(mark)*arith.OneIf(i < t.Shape[axis]-1), limit
		}
		switch at := offset + i*t.Strides[axis]; {
		case inner == 0 && i == gap:
			t.word("...", indent, room)
		case inner == 0:
			t.word(t.format(at), indent, room)
		case i == gap:
			t.write("...")
		default:
			t.axis(axis+1, at, indent+1, within)
		}
		switch {
		case i == t.Shape[axis]-1:
			t.write("]")
		case i == gap && t.oldest:
			if t.write(", "); inner > 0 {
				t.newline(1, indent)
			}
		case inner == 0:
			t.write(t.separator)
		default:
			t.write(mark)
			t.newline(inner, indent)
		}
	}
}

// word writes one element, on a new line if it would pass the column limit. An
// element of several lines keeps its left edge.
func (t *typesetter) word(s string, indent, limit int) {
	lines := strings.Split(s, "\n")
	widest := 0
	for _, line := range lines {
		widest = max(widest, width(line))
	}
	if t.column+widest > limit && (t.column > indent || t.oldest) {
		t.wrap(indent)
	}
	edge := t.column
	for i, line := range lines {
		if i > 0 {
			t.wrap(edge)
		}
		t.write(line)
	}
	t.write(spaces(edge + widest - t.column))
}
