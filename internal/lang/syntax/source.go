package syntax

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/numjit/numjit/internal/format/pytext"
)

// Limits on a script, which keep the time, memory and stack of the compiler small.
const (
	MaxSource  = 4 << 20 // bytes
	MaxNesting = 200     // brackets, blocks and prefix operators inside each other
	MaxHeight  = 3000    // levels of the tree
)

// An Error is a mistake in the text of a script.
type Error struct {
	Pos
	Exception string // SyntaxError, IndentationError or TabError
	Message   string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d: %s: %s", e.Line, e.Exception, e.Message)
}

// Fail panics with a SyntaxError, for Catch to recover.
func Fail(pos Pos, format string, args ...any) {
	panic(&Error{pos, "SyntaxError", fmt.Sprintf(format, args...)})
}

func failIndentation(pos Pos, message string) {
	panic(&Error{pos, "IndentationError", message})
}

// Catch, when deferred, stores a panicking *Error in *err.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		*err = r
	default:
		panic(r)
	}
}

// Normalize returns the text of a script file as UTF-8, with no byte-order mark and with
// "\n" for every line ending. Positions refer to this text.
func Normalize(src string) string {
	if text, _, err := transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), src); err == nil {
		src = text
	}
	src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	if utf8.ValidString(src) {
		return src
	}
	return asDeclared(src)
}

// asDeclared decodes src by the encoding that a comment in its first two lines names, as in PEP 263.
// If it cannot, it leaves src for checkText to refuse.
func asDeclared(src string) string {
	declaration := regexp.MustCompile(`^(?:[ \t\f]*(?:#.*)?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`).FindStringSubmatch(src)
	if declaration == nil {
		return src
	}
	if codec := pytext.LookupCodec(declaration[1]); codec != nil {
		if text := codec.Decode(src, "replace"); !strings.ContainsRune(text, utf8.RuneError) {
			return text
		}
	}
	return src
}

// Line returns the nth line of src, or "" if there is none.
func Line(src string, n int) string {
	for line := range strings.Lines(src) {
		if n--; n == 0 {
			return strings.TrimSuffix(line, "\n")
		}
	}
	return ""
}

func checkText(src string) {
	if len(src) > MaxSource {
		Fail(Pos{1, 1}, "the script is longer than %d bytes", MaxSource)
	}
	line := int32(1)
	for text := range strings.Lines(src) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			Fail(Pos{line, 1}, "the script is not UTF-8 text")
		}
		line++
	}
}

// TrimIndent drops the blanks before a formula, which people leave when they type one.
func TrimIndent(src string) string { return strings.TrimLeft(src, " \t") }
