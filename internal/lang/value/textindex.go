package value

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
	"weak"

	"github.com/numjit/numjit/internal/format/pytext"
	"github.com/numjit/numjit/internal/vm/rawref"
)

// A str is a Go string of UTF-8, with no room for a count of its characters or for a
// capacity. The run keeps those on the side, by the address of the text, so that len(s),
// s[i] and s += t take constant time however many strings are in use.

const (
	shortText   = 64      // up to here a scan is quicker than a look-up
	longText    = 1 << 12 // below it, an index that was dropped costs little to make again
	maxHeldText = 1 << 20
	markStep    = 16 // characters between two marks
)

// A textIndex describes the strings that start at one address, which are prefixes of each other.
type textIndex struct {
	ascii          int   // so many bytes are ASCII, and all if that equals scanned
	scanned, count int   // bytes that have been read, and the characters in them
	marks          []int // where every markStep-th character after the ASCII starts
	used, capacity int   // of a buffer that concatenation made
}

// textIndexes holds long strings weakly, and of the others only the last few.
type textIndexes struct {
	recent [64]struct {
		start *byte
		textIndex
	}
	long    map[uintptr]*longIndex
	sweepAt int

	// The last of the long ones is held strongly, unless it is huge, as that look-up is slow.
	lastStart *byte
	last      *textIndex
	boxes     []string // unused, for the strings that start at growing
	growing   *byte
}

type longIndex struct {
	start weak.Pointer[byte]
	textIndex
}

// indexOf returns the index of s, or nil if there is none and create is not set.
func (r *Run) indexOf(s string, create bool) *textIndex {
	if r.texts == nil {
		r.texts = &textIndexes{long: map[uintptr]*longIndex{}}
	}
	t, start := r.texts, unsafe.StringData(s)
	address := uintptr(unsafe.Pointer(start))
	if len(s) < longText {
		slot := &t.recent[uint64(address)*xxPrime1>>58]
		if slot.start != start && !create {
			return nil
		} else if slot.start != start {
			slot.start, slot.textIndex = start, textIndex{marks: slot.marks[:0]}
		}
		return &slot.textIndex
	}
	if start == t.lastStart {
		return t.last
	} else if known := t.long[address]; known != nil && known.start.Value() != nil {
		if len(s) <= maxHeldText && !r.IsLimited() {
			t.lastStart, t.last = start, &known.textIndex
		}
		return &known.textIndex
	} else if !create {
		return nil
	}
	if len(t.long) >= t.sweepAt {
		maps.DeleteFunc(t.long, func(_ uintptr, x *longIndex) bool { return x.start.Value() == nil })
		t.sweepAt = 2*len(t.long) + 16
	}
	index := &longIndex{start: weak.Make(start)}
	t.long[address] = index
	return &index.textIndex
}

// scan reads the part of s that is new.
func (x *textIndex) scan(r *Run, s string) {
	r.textWork += len(s) - x.scanned
	if x.ascii == x.scanned {
		x.ascii += pytext.ASCIIPrefix(s[x.ascii:])
		x.scanned, x.count = x.ascii, x.ascii
	}
	for i := range s[x.scanned:] {
		if (x.count-x.ascii)%markStep == 0 {
			x.marks = append(x.marks, x.scanned+i)
		}
		x.count++
	}
	x.scanned = len(s)
}

// Chars converts between the bytes and the characters of a text. It is good until the run
// indexes another. Chars{Text: s} takes each byte for a character.
type Chars struct {
	Text  string
	index *textIndex // nil for ASCII
}

// Chars indexes a str.
func (r *Run) Chars(s string) Chars {
	if len(s) <= shortText && pytext.ASCIIPrefix(s) == len(s) {
		return Chars{Text: s}
	}
	x := r.indexOf(s, true)
	if x.scanned < len(s) {
		x.scan(r, s)
	}
	if x.ascii >= len(s) {
		return Chars{Text: s}
	}
	return Chars{s, x}
}

// TextWork is how many bytes the run has read to index strings, or copied to join them.
func (r *Run) TextWork() int { return r.textWork }

// IsNarrow reports whether each character is one byte.
func (c Chars) IsNarrow() bool { return c.index == nil }

// Len is the number of characters.
func (c Chars) Len() int { return c.Position(len(c.Text)) }

// Position returns the number of characters before an offset in bytes.
func (c Chars) Position(offset int) int {
	x := c.index
	if x == nil || offset <= x.ascii {
		return offset
	} else if offset == x.scanned {
		return x.count
	}
	after, _ := slices.BinarySearch(x.marks, offset)
	return x.ascii + (after-1)*markStep + utf8.RuneCountInString(c.Text[x.marks[after-1]:offset])
}

// Offset is the reverse of Position.
func (c Chars) Offset(position int) int {
	x := c.index
	if x == nil || position <= x.ascii {
		return position
	} else if position == x.count {
		return x.scanned
	}
	offset := x.marks[(position-x.ascii)/markStep]
	for range (position - x.ascii) % markStep {
		_, size := utf8.DecodeRuneInString(c.Text[offset:])
		offset += size
	}
	return offset
}

// concatText is a + b. A result that is added to in its turn gets room to grow, which the
// next one fills without changing the strings before it.
func concatText(r *Run, a, b string) string {
	n := len(a) + len(b)
	if n <= shortText || a == "" || b == "" {
		return a + b
	}
	capacity := n
	if x := r.indexOf(a, false); x != nil && x.used == len(a) && n <= x.capacity {
		copy(unsafe.Slice(unsafe.StringData(a), n)[len(a):], b)
		joined, capacity := unsafe.String(unsafe.StringData(a), n), x.capacity
		if len(a) < longText && n >= longText {
			x.used, x = 0, r.indexOf(joined, true)
		}
		x.used, x.capacity = n, capacity
		return joined
	} else if x != nil && x.used == len(a) {
		capacity += n / 2
	}
	var text strings.Builder
	GrowText(r, &text, capacity)
	text.WriteString(a)
	text.WriteString(b)
	r.textWork += n
	x := r.indexOf(text.String(), true)
	x.used, x.capacity = n, text.Cap()
	return text.String()
}

// Concat is concatText for a str. The results that grow within one buffer get their boxes in batches.
func Concat(r *Run, a, b string) any {
	const batch = 16
	if len(a)+len(b) <= shortText {
		data, text := r.NewText(len(a) + len(b))
		copy(data[copy(data, a):], b)
		return text
	}
	s := concatText(r, a, b)
	t := r.texts
	if start := unsafe.StringData(s); t == nil || start != unsafe.StringData(a) || len(s) > maxHeldText || r.IsLimited() {
		return s
	} else if start != t.growing {
		t.growing, t.boxes = start, nil
		return s
	} else if len(t.boxes) == 0 {
		t.boxes = make([]string, batch)
	}
	box := &t.boxes[len(t.boxes)-1]
	*box, t.boxes = s, t.boxes[:len(t.boxes)-1]
	return rawref.InPlace(box)
}
