// Package listing is the text form of JitCode: it parses, checks, prints and draws
// listings, and links them into code that the machine can run.
package listing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/numjit/numjit/internal/vm/jitcode"
)

// A Listing is one function.
type Listing struct {
	Name     string // of its file
	encoding Encoding
	lines    []line
}

// An Encoding decides how many bytes a -live- line takes.
type Encoding uint8

// The encodings.
const (
	Inline    Encoding = iota // 3 bytes; a run of -live- lines is merged into one
	SideTable                 // none
)

func (e Encoding) String() string { return [...]string{"inline", "side-table"}[e] }

const (
	liveName    = "-live-"
	barrierText = "---"
	noOffset    = -1
)

// A line is an instruction, a label's definition, or else a barrier.
type line struct {
	number int // in the file; a line that we add has that of its neighbour
	offset int
	label  string
	op     *jitcode.Opcode
	args   []arg
	result arg
	added  bool // a -live- whose set is ours to compute
}

func (l *line) isLive() bool    { return l.op != nil && l.op.Name == liveName }
func (l *line) isLabel() bool   { return l.label != "" }
func (l *line) isBarrier() bool { return l.op == nil && l.label == "" }

// A Form is a sort of operand.
type Form uint8

// The forms. Those from Object on are symbols, which the text names but does not define.
const (
	absent Form = iota
	register
	number
	list
	label
	table
	callDescr
	Object   // a prebuilt reference
	Class    // a class word
	Function // a host function
	Callee   // another listing
	Field
	Size
	Array
)

// An arg is an operand.
type arg struct {
	form  Form
	kind  jitcode.Kind  // of a register, a constant or a list
	index int           // of a register
	value jitcode.Value // of a number, or the key of a switch's case
	text  string        // as it was spelt; for a label, its name
	name  string        // of a symbol
	items []arg         // of a list; the labels of a switch table
	descr any           // *jitcode.CallDescr, or the *jitcode.Array that the text describes
}

func registerArg(r jitcode.Operand) arg {
	return arg{form: register, kind: r.Kind, index: int(r.Index)}
}

func (a arg) operand() jitcode.Operand { return jitcode.Reg(a.kind, a.index) }

func (a arg) String() string {
	switch a.form {
	case register:
		return fmt.Sprintf("%%%c%d", a.kind, a.index)
	case list:
		return strings.ToUpper(string(a.kind)) + "[" + joinArgs(a.items) + "]"
	case table:
		cases := make([]string, len(a.items))
		for i, c := range a.items {
			cases[i] = fmt.Sprintf("%d:%s", c.value.Int(), c.text)
		}
		return "<SwitchDictDescr " + strings.Join(cases, ", ") + ">"
	}
	return a.text
}

func joinArgs(args []arg) string {
	texts := make([]string, len(args))
	for i, a := range args {
		texts[i] = a.String()
	}
	return strings.Join(texts, ", ")
}

// eachArg visits the operands of l, and the items of its lists and tables.
func (l *line) eachArg(visit func(*arg)) {
	for i := range l.args {
		visit(&l.args[i])
		for j := range l.args[i].items {
			visit(&l.args[i].items[j])
		}
	}
}

func (l *line) String() string {
	switch {
	case l.isLabel():
		return l.label + ":"
	case l.isBarrier():
		return barrierText
	}
	text := l.op.Name
	if len(l.args) > 0 {
		text += " " + joinArgs(l.args)
	}
	if l.result.form != absent {
		text += " -> " + l.result.String()
	}
	return text
}

// size returns the number of bytes that l takes.
func (l *line) size(e Encoding) int {
	switch {
	case l.op == nil, l.isLive() && e == SideTable:
		return 0
	case l.isLive():
		return 3
	}
	n := 1
	if l.result.form != absent {
		n++
	}
	for _, a := range l.args {
		switch a.form {
		case register, number, Object, Class, Function:
			n++
		case list:
			n += 1 + len(a.items)
		default:
			n += 2
		}
	}
	return n
}

// String prints the listing.
func (l *Listing) String() string {
	var b strings.Builder
	for i := range l.lines {
		fmt.Fprintf(&b, "%4d  %s\n", l.lines[i].offset, &l.lines[i])
	}
	return b.String()
}

// Summary gives the size of the listing and its encoding.
func (l *Listing) Summary() string {
	instructions := 0
	for _, ln := range l.lines {
		if ln.op != nil && !ln.isLive() {
			instructions++
		}
	}
	last := l.lines[len(l.lines)-1]
	return fmt.Sprintf("%d instructions, %d bytes, %s encoding", instructions, last.offset+last.size(l.encoding), l.encoding)
}

// Encode changes the encoding, and with it the offsets.
func (l *Listing) Encode(e Encoding) {
	if e == Inline {
		l.mergeLiveRuns()
	}
	l.encoding = e
	l.setOffsets()
}

func (l *Listing) setOffsets() {
	offset := 0
	for i := range l.lines {
		l.lines[i].offset = offset
		offset += l.lines[i].size(l.encoding)
	}
}

// mergeLiveRuns replaces each run of -live- lines and labels by the labels and one union.
func (l *Listing) mergeLiveRuns() {
	var merged []line
	var pending *line
	for _, ln := range l.lines {
		switch {
		case ln.isLive() && pending == nil:
			pending = &ln
			continue
		case ln.isLive():
			pending.args = sortedSet(slices.Concat(pending.args, ln.args))
			continue
		case !ln.isLabel() && pending != nil:
			merged, pending = append(merged, *pending), nil
		}
		merged = append(merged, ln)
	}
	l.lines = merged
}

// sortedSet orders registers as a -live- line does, and drops repeats.
func sortedSet(registers []arg) []arg {
	slices.SortFunc(registers, func(a, b arg) int { return strings.Compare(a.String(), b.String()) })
	return slices.CompactFunc(registers, func(a, b arg) bool { return a.operand() == b.operand() })
}

// An Error is a mistake in a listing.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: line %d: %s", e.File, e.Line, e.Message) }

func fail(number int, format string, args ...any) {
	panic(&Error{Line: number, Message: fmt.Sprintf(format, args...)})
}

// catch, when deferred, stores what fail panicked with in *err.
func catch(file string, err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		r.File, *err = file, r
	default:
		panic(r)
	}
}
