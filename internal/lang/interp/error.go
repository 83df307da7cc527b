package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/lang/host"
	"github.com/numjit/numjit/internal/lang/syntax"
	"github.com/numjit/numjit/internal/lang/value"
	"github.com/numjit/numjit/internal/vm/jitcode"
)

// An Error is a script's failure: a mistake in its text, or an exception that nothing caught.
type Error struct {
	Type    string  // Python's name for it, such as "ValueError"
	Message string  // may be empty
	Frames  []Frame // the calls that led to it, outermost first
	Cause   error   // the Go error behind it, if any

	module  string // of a script's class, with a dot, unless it is the main one
	notes   []string
	earlier *Error // the exception that led to it
	link    string // how
}

// A Frame is a place in a script.
type Frame struct {
	File         string
	Line, Column int    // from 1; the column counts bytes
	Function     string // empty for a mistake in the text
	Text         string // the line
}

// Error gives the type and the message.
func (e *Error) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// shownRepeats is how many times a traceback shows one frame in a row.
const shownRepeats = 3

// Traceback lays the error out as Python does, except that the last line is always
// "Type: message". Further lines of the message come before it.
func (e *Error) Traceback() string {
	var b strings.Builder
	if e.earlier != nil {
		b.WriteString(e.earlier.Traceback() + "\n" + e.link + "\n\n")
	}
	if bug, ok := errors.AsType[*bug](e.Cause); ok {
		fmt.Fprintf(&b, "This is a fault in numjit itself. Please report it, with the script and this text.\n%s\n", bug.stack)
	}
	if len(e.Frames) > 0 && e.Frames[0].Function != "" {
		b.WriteString("Traceback (most recent call last):\n")
	}
	for frames := e.Frames; len(frames) > 0; {
		n := 1
		for n < len(frames) && frames[n] == frames[0] {
			n++
		}
		b.WriteString(strings.Repeat(frames[0].describe(), min(n, shownRepeats)))
		if n > shownRepeats {
			fmt.Fprintf(&b, "  [Previous line repeated %d more times]\n", n-shownRepeats)
		}
		frames = frames[n:]
	}
	headline, details, _ := strings.Cut(strings.TrimSpace(e.Message), "\n")
	if details != "" {
		b.WriteString(details + "\n")
	}
	for _, note := range e.notes {
		b.WriteString(note + "\n")
	}
	return b.String() + e.module + e.Type + ": " + cmp.Or(headline, "(no message)") + "\n"
}

func (f Frame) describe() string {
	place := fmt.Sprintf("  File \"%s\", line %d", f.File, f.Line)
	if f.Function != "" {
		place += ", in " + f.Function
	}
	if strings.TrimSpace(f.Text) == "" {
		return place + "\n"
	}
	const context = 120 // characters shown on each side of the column
	split := min(max(f.Column-1, 0), len(f.Text))
	before, after := strings.TrimLeft(f.Text[:split], " \t\f"), f.Text[split:]
	if utf8.RuneCountInString(before) > context {
		runes := []rune(before)
		before = "…" + string(runes[len(runes)-context:])
	}
	if utf8.RuneCountInString(after) > context {
		after = fmt.Sprintf("%.*s…", context, after)
	}
	place += "\n    " + strings.ToValidUTF8(strings.ReplaceAll(before+after, "\t", " "), "?") + "\n"
	if before == "" && f.Function != "" {
		return place
	}
	return place + strings.Repeat(" ", 4+utf8.RuneCountInString(before)) + "^\n"
}

// A bug is a panic that no script should be able to cause.
type bug struct {
	panicked any
	stack    []byte
}

func (b *bug) Error() string { return fmt.Sprint("internal error: ", b.panicked) }

// containBugs, when deferred, turns a panic that is not a script's failure into a fault
// of the machine, so that it stops the script and not the host.
func containBugs() {
	p := recover()
	if p == nil {
		return
	}
	err, isError := p.(error)
	if _, isRuntime := errors.AsType[runtime.Error](err); !isError || isRuntime && value.Caught(p) == nil {
		panic(&jitcode.Fault{Err: &bug{p, debug.Stack()}})
	}
	panic(p)
}

func syntaxFailure(file, source string, e *syntax.Error) *Error {
	line := int(e.Line)
	return &Error{Type: e.Exception, Message: e.Message, Frames: []Frame{{File: file, Line: line, Column: int(e.Col), Text: syntax.Line(source, line)}}}
}

// failure turns the error of the machine into an *Error.
func (s *Session) failure(ctx context.Context, err error) *Error {
	if f, ok := err.(*jitcode.Fault); ok { //nolint:errorlint // the machine returns it bare
		e := &Error{Type: "SystemError", Message: f.Error(), Frames: frames(f.Stack), Cause: f.Err}
		if errors.Is(f, fault.Canceled) {
			e.Type = value.KeyboardInterrupt.Name
		}
		return e
	}
	raised, _ := errors.AsType[*value.Exception](err)
	first := s.describe(ctx, raised, raised.Trace)
	for e, n := first, 0; n < shownCauses; e, n = e.earlier, n+1 {
		switch {
		case raised.From != nil:
			raised, e.link = raised.From, "The above exception was the direct cause of the following exception:"
		case raised.Context != nil && !raised.HidesContext:
			raised, e.link = raised.Context, "During handling of the above exception, another exception occurred:"
		default:
			return first
		}
		e.earlier = s.describe(ctx, raised, raised.Sites())
		first.Cause = cmp.Or(first.Cause, raised.Cause)
	}
	return first
}

// shownCauses is how many of the exceptions that led to one a traceback shows.
const shownCauses = 10

func (s *Session) describe(ctx context.Context, raised *value.Exception, sites []jitcode.Site) *Error {
	r := &s.state.Run
	e := &Error{Type: raised.Class.Name, Frames: frames(sites), Cause: raised.Cause}
	if mistake, ok := raised.Cause.(*Error); ok { //nolint:errorlint // a mistake in text that the script compiled
		e.Message, e.Frames, e.Cause = mistake.Message, append(e.Frames, mistake.Frames...), nil
		return e
	}
	if raised.Class.Class != nil {
		e.module = strings.TrimPrefix(strings.TrimSuffix(raised.Class.QualifiedName(), e.Type), "__main__.")
	}
	// The script's own __str__ may run. What cannot be printed is left out.
	_, _ = s.machine.Protect(ctx, func() jitcode.Value {
		defer containBugs()
		if e.Message = value.Str(r, raised); raised.Hint != nil {
			e.Message += raised.Hint()
		}
		for _, member := range raised.Members()[:min(len(raised.Members()), shownCauses)] {
			e.notes = append(e.notes, "  + "+member.Class.Name+": "+value.Str(r, member))
		}
		if notes, ok := value.LookupAttr(r, raised, "__notes__"); ok {
			for note := range value.Each(r, notes) {
				e.notes = append(e.notes, value.Str(r, note))
			}
		}
		return jitcode.Value{}
	})
	return e
}

func frames(stack []jitcode.Site) []Frame {
	stack = value.WithoutDrivers(stack)
	frames, seen := make([]Frame, len(stack)), map[jitcode.Site]Frame{}
	for i, site := range stack {
		frame, ok := seen[site]
		if !ok {
			frame = Frame{site.Code.File, int(site.Pos.Line), int(site.Pos.Column), site.Code.Name, host.SourceLine(site)}
			seen[site] = frame
		}
		frames[i] = frame
	}
	return frames
}
