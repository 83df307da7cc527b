package arrayjson

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/layout"
	"github.com/numjit/numjit/internal/format/note"
)

// A column is the survey of the values at one place of a text: the items of its lists, or a key
// of its objects. The first pass builds a tree of them, from which follow the shape and the dtype.
type column struct {
	counts [numKinds]int
	lines  [numKinds]int // of the first of each kind
	chars  int           // enough for the longest value as text

	fraction, negative bool
	unsigned, huge     bool // integers that need uint64, or more
	inexact            bool // one that a float64 cannot hold
	nonFinite          int  // texts such as "NaN", as Encode writes them
	numerals           int  // texts that spell other numbers

	item       *column
	length     int
	raggedLine int // of the first list of another length

	keys    []string
	members map[string]*column
	lastIn  int // of a member, the number of the last object that had it
}

// bytesPerColumn bounds the memory of a column and of its field.
const bytesPerColumn = 512

func (c *column) survey(s *scanner) {
	k, token := s.next()
	if c.counts[k]++; c.counts[k] == 1 {
		c.lines[k] = s.line
	}
	line, start := s.line, s.chars
	switch k {
	case number:
		c.surveyNumber(token)
	case text:
		if _, ok := nonFinite(token); ok {
			c.nonFinite++
		} else if isNumber(token) {
			c.numerals++
		}
	case list:
		if c.item == nil {
			c.item = new(column)
		}
		if n := s.items(func(int) { c.item.survey(s) }); c.counts[list] == 1 {
			c.length = n
		} else if n != c.length && c.raggedLine == 0 {
			c.raggedLine = line
		}
	case object:
		s.members(func(key string) {
			member := c.member(s, fieldName(key))
			if member.lastIn == c.counts[object] {
				s.fail("an object has the key %.40q twice", key)
			}
			member.lastIn = c.counts[object]
			member.survey(s)
		})
	}
	if len(token) > c.chars && k != null {
		c.chars = max(c.chars, utf8.RuneCountInString(token))
	}
	c.chars = max(c.chars, s.chars-start)
}

// fieldName gives pandas' unnamed index the name that it has in a CSV file.
func fieldName(key string) string { return cmp.Or(key, "f0") }

func (c *column) member(s *scanner, key string) *column {
	if c.members[key] == nil {
		if c.members == nil {
			c.members = map[string]*column{}
		}
		s.env.Reserve(bytesPerColumn + len(key))
		key = strings.Clone(key)
		c.keys, c.members[key] = append(c.keys, key), new(column)
	}
	return c.members[key]
}

func (c *column) total() (n int) {
	for _, count := range c.counts {
		n += count
	}
	return n
}

func (c *column) surveyNumber(token string) {
	const exactDigits = 15
	digits, negative := strings.CutPrefix(token, "-")
	c.negative = c.negative || negative
	fraction := strings.ContainsAny(digits, ".eEI")
	if c.fraction = c.fraction || fraction; fraction || len(digits) <= exactDigits {
		return
	}
	magnitude, err := strconv.ParseUint(digits, 10, 64)
	c.inexact = c.inexact || magnitude > 1<<53
	c.huge = c.huge || err != nil || negative && magnitude > 1<<63
	c.unsigned = c.unsigned || !negative && magnitude > math.MaxInt64
}

// only reports whether the values that are not null are all of one kind.
func (c *column) only(k kind) bool { return c.counts[k] > 0 && c.counts[k]+c.counts[null] == c.total() }

// axes returns the lengths of the nested lists here, and the column of what they hold. It stops
// at lists of unequal length, and at lists beside other values or, unless allowed, null.
func (c *column) axes(allowNull bool) (shape []int, leaf *column) {
	for ; c.only(list) && c.raggedLine == 0 && (allowNull || c.counts[null] == 0); c = c.item {
		shape = append(shape, c.length)
	}
	return shape, c
}

// elementType returns the dtype of the elements of an array, which are all of one kind.
func (c *column) elementType(notes *note.List) dtype.DType {
	switch {
	case c.only(object):
		return c.recordType("", c.counts[null] > 0, notes)
	case c.only(text) && c.nonFinite < c.counts[text]:
		return c.fieldType("data", false, notes)
	}
	dt := c.numberType(c.counts[null] > 0)
	if dt.IsZero() {
		failAt(slices.Max(c.lines[boolean:]), "without a dtype, the elements must be all numbers, all bools, all strings or all objects")
	}
	c.noteRounding(dt, notes)
	return dt
}

func (c *column) noteRounding(dt dtype.DType, notes *note.List) {
	if dt == dtype.Float64 && c.inexact {
		notes.Add(note.Note{Line: c.lines[number]}, "read long integers as floats, which may round them")
	}
}

// numberType returns the dtype of a column of numbers or of bools, or else the zero DType.
func (c *column) numberType(gaps bool) dtype.DType {
	switch {
	case c.only(boolean) && !gaps:
		return dtype.Bool
	case c.only(boolean):
	case c.counts[number]+c.nonFinite+c.counts[null] < c.total():
		return dtype.DType{}
	case gaps || c.counts[number] == 0 || c.fraction || c.nonFinite > 0 || c.huge || c.unsigned && c.negative:
	case c.unsigned:
		return dtype.Uint64
	default:
		return dtype.Int64
	}
	return dtype.Float64
}

// recordType has a field for each key, in the order in which they first appear.
func (c *column) recordType(path string, gaps bool, notes *note.List) dtype.DType {
	fields := make([]dtype.Field, len(c.keys))
	for i, key := range c.keys {
		member := c.members[key]
		fields[i] = dtype.Field{Name: key, Type: member.fieldType(path+key, gaps || member.total() < c.total(), notes)}
	}
	return dtype.Record(fields...)
}

// fieldType returns the dtype of a field, which is text for whatever has no other. gaps says
// that some records lack it.
func (c *column) fieldType(name string, gaps bool, notes *note.List) dtype.DType {
	gaps = gaps || c.counts[null] > 0
	asText := func(line int, cause string) dtype.DType {
		if cause != "" {
			notes.Add(note.Note{Line: line}, "read %.60q as text, since "+cause, name)
		}
		return dtype.Str(max(c.chars, 1))
	}
	switch dt := c.numberType(gaps); {
	case dt == dtype.Float64 && c.inexact && !c.fraction:
		return asText(c.lines[number], "floats would round its long integers")
	case dt == dtype.Float64 && c.only(boolean):
		notes.Add(note.Note{Line: c.lines[boolean]}, "read true and false in %.60q as 1 and 0, since a value is missing", name)
		return dt
	case !dt.IsZero():
		c.noteRounding(dt, notes)
		return dt
	case c.only(text) && c.numerals+c.nonFinite == c.counts[text]:
		return asText(c.lines[text], "its numbers are in quotes")
	case c.only(text):
		return asText(0, "")
	case c.only(object):
		return c.recordType(name+".", gaps, notes)
	case c.only(list):
		shape, leaf := c.axes(true)
		if leaf.counts[list] > 0 || layout.Bytes(shape, 1) == 0 {
			return asText(max(leaf.raggedLine, c.lines[list]), "its lists are empty or differ in length")
		}
		for inner := c; inner != leaf; inner = inner.item {
			gaps = gaps || inner.counts[null] > 0
		}
		return dtype.Subarray(leaf.fieldType(name, gaps, notes), shape...)
	}
	return asText(slices.Max(c.lines[boolean:]), "its values are of several kinds")
}
