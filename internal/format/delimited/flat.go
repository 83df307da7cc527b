package delimited

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
	"unsafe"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/array/element"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/arrayprint"
	"github.com/numjit/numjit/internal/format/pytext"
)

const (
	spaces      = " \t\n\r\v\f"
	longestItem = 32 << 10
)

// ToFile is NumPy's tofile with a separator.
func ToFile(c *core.Call, w io.Writer, a *core.Array) {
	dt, separator := a.DType(), text(c, "sep", "")
	f := parseFormat(text(c, "format", "%s"))
	if text(c, "format", "%s") == "" {
		f = parseFormat("%s")
	}
	if len(f.verbs) != 1 {
		c.Fail(fault.Type, "format must hold one format, such as %%s")
	}
	str, repr := Str(dt), scalarPrinter(dt, (*arrayprint.Printer).ScalarRepr)
	switch dt.Kind() { // NumPy prints the Python number that an element widens to
	case dtype.KindFloat:
		str = floatStr(dt, 64)
	case dtype.KindComplex:
		str = func(text []byte, p unsafe.Pointer) []byte {
			return append(text, pytext.ComplexRepr(element.Load(dt, p).(complex128))...)
		}
	}
	if dt.IsNumeric() {
		repr = str
	}
	var printer Printer
	if a = InPlace(c.Env, a); dt.HasObject() {
		printer = f.verbs[0].objectPrinter(c.Env, a, dt)
	} else {
		printer = f.verbs[0].printer(dt, str, repr)
	}
	before := f.verbs[0].before
	between := separator + before
	Write(c.Env, w, a, func(text []byte, p unsafe.Pointer) []byte {
		text = append(printer(append(text, before...), p), f.end...)
		before = between
		return text
	})
}

// FromFile is NumPy's fromfile with a separator, around which white space may stand.
// A negative count reads all.
func FromFile(c *core.Call, r io.Reader, dt dtype.DType, count int) *core.Array {
	if !dt.IsNumeric() && !dt.IsTime() {
		failKeyword(c, "cannot read elements of dtype %v from text with a separator", dt)
	}
	s := &itemScanner{env: c.Env, separator: []byte(strings.Trim(text(c, "sep", ""), spaces)), line: 1}
	if count < 0 {
		count = math.MaxInt
	} else if file, ok := r.(peeker); ok {
		r = &itemLimiter{file: file, separator: s.separator, left: count}
	}
	scanner := bufio.NewScanner(Decoded(c, r))
	scanner.Buffer(make([]byte, longestItem), longestItem)
	scanner.Split(s.split)
	table, parse := NewTable(c.Env, dt, 1), flatParser(dt)
	for table.rows < count && scanner.Scan() {
		item := unsafe.String(unsafe.SliceData(scanner.Bytes()), len(scanner.Bytes()))
		s.column++
		if !parse(item, table.Add()) {
			Fail(Error{Line: s.line, Column: s.column, Option: "sep"}, "could not convert string %.60q to %v; check the option sep", item, dt)
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		Fail(Error{Line: s.line, Column: s.column + 1, Option: "sep"}, "no separator follows within %d KiB; check the option sep", longestItem>>10)
	}
	fault.Check(scanner.Err())
	return core.Joined(c.Env, dt, []int{table.rows}, table.chunks)
}

// flatParser reads as C does: integers wrap around, and a bool is any number.
func flatParser(dt dtype.DType) Parser {
	via := dtype.Int64
	switch {
	case dt.Kind() == dtype.KindBool:
		via = dtype.Float64
	case !dt.IsInteger() || dt.ItemSize() == 8:
		return ParserFor(dt)
	case dt.Kind() == dtype.KindUint:
		via = dtype.Uint64
	}
	parse, wide := ParserFor(via), unsafe.Pointer(new(uint64))
	return func(item string, p unsafe.Pointer) bool {
		ok := parse(item, wide)
		element.Convert(dt, p, via, wide)
		return ok
	}
}

// An itemScanner finds the items between separators, and knows where the last one is.
type itemScanner struct {
	env          *core.Env
	separator    []byte // empty for white space
	line, column int
	within       int // newlines in the last item and after it
}

func (s *itemScanner) split(data []byte, atEOF bool) (advance int, item []byte, err error) {
	start := 0
	if s.within > 0 {
		s.line, s.column, s.within = s.line+s.within, 0, 0
	}
	for ; start < len(data) && isSpace(data[start]); start++ {
		if data[start] == '\n' {
			s.line, s.column = s.line+1, 0
		}
	}
	data = data[start:]
	end := 0
	if len(s.separator) > 0 {
		end = bytes.Index(data, s.separator)
	} else {
		for end < len(data) && !isSpace(data[end]) {
			end++
		}
	}
	if end >= 0 && end < len(data) {
		s.within = bytes.Count(data[:end], []byte("\n"))
		return start + end + len(s.separator), data[:end], nil
	}
	s.env.Poll()
	if atEOF && len(data) > 0 {
		return start + len(data), data, nil
	}
	return start, nil, nil
}

// A peeker is a script's open file.
type peeker interface {
	io.Reader
	Peek(n int) []byte
}

// An itemLimiter reads so many items and what separates them from the next, and leaves the rest in the file.
type itemLimiter struct {
	file      peeker
	separator []byte // empty for white space
	left      int
	inItem    bool
	passing   int // bytes of a separator that have yet to be read
}

func (l *itemLimiter) Read(p []byte) (n int, err error) {
	for ; n < len(p); n++ {
		if !l.goesOn() {
			return n, io.EOF
		}
		fault.Must(l.file.Read(p[n:][:1]))
	}
	return n, nil
}

// goesOn reports whether the next byte is to be read.
func (l *itemLimiter) goesOn() bool {
	switch next := l.file.Peek(max(len(l.separator), 1)); {
	case len(next) == 0:
		return false
	case l.passing > 0:
		l.passing--
	case bytes.Equal(next, l.separator):
		l.inItem, l.passing = false, len(next)-1
	case isSpace(next[0]):
		l.inItem = l.inItem && len(l.separator) > 0 && next[0] != '\n' // a datetime may hold a space
	case l.inItem:
	case l.left == 0:
		return false
	default:
		l.inItem, l.left = true, l.left-1
	}
	return true
}

func isSpace(b byte) bool { return b == ' ' || b-'\t' <= '\r'-'\t' }
