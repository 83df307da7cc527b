// Package pycsv reads and writes rows for the module csv. Go's own has no dialects, and
// takes a stream where scripts give lines.
package pycsv

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// The ways of quoting.
const (
	minimal = iota
	all
	nonNumeric
	none
	onlyStrings
	notNull
)

var (
	errorType  = &value.Type{Name: "Error", Module: "_csv", Bases: []*value.Type{value.AnyException}}
	readerType = &value.Type{Name: "reader", Module: "_csv"}
	writerType = &value.Type{Name: "writer", Module: "_csv"}
)

// Members returns the members of the module that are written in Go.
func Members() value.Members {
	return bind.With(value.Members{
		"Error": errorType, "QUOTE_MINIMAL": minimal, "QUOTE_ALL": all, "QUOTE_NONNUMERIC": nonNumeric, "QUOTE_NONE": none,
		"QUOTE_STRINGS": onlyStrings, "QUOTE_NOTNULL": notNull,
	},
		value.Def("_reader(lines, dialect, field_limit)", func(r *value.Run, a []any) any {
			return &reader{dialect: dialectOf(r, a[1]), lines: value.Iter(r, a[0]), limit: value.Int(a[2])}
		}),
		value.Def("_writer(file, dialect)", func(r *value.Run, a []any) any { return &writer{dialectOf(r, a[1]), value.GetAttr(r, a[0], "write")} }),
	)
}

func init() {
	readerType.Extend(func() value.Members {
		return value.Members{
			"line_num": bind.Getter(func(in *reader) int { return in.line }),
			"dialect":  bind.Getter(func(in *reader) any { return in.source }),
		}
	})
	writerType.Extend(func() value.Members {
		return bind.With(value.Members{"dialect": bind.Getter(func(w *writer) any { return w.source })},
			bind.Method("writerow(row, /)", func(r *value.Run, w *writer, a []any) any { return w.row(r, a[0]) }),
			bind.Procedure("writerows(rows, /)", func(r *value.Run, w *writer, a []any) {
				for row := range value.Each(r, a[0]) {
					w.row(r, row)
				}
			}),
		)
	})
}

type dialect struct {
	source                     any
	delimiter, quote, escape   rune // or -1
	terminator                 string
	quoting                    int
	doubled, skipSpace, strict bool
}

func dialectOf(r *value.Run, x any) dialect {
	setting := func(name string) any { return value.GetAttr(r, x, name) }
	character := func(name string) rune {
		if setting(name) == nil && name != "delimiter" {
			return -1
		}
		s, _ := value.AsString(r, setting(name))
		if utf8.RuneCountInString(s) != 1 {
			value.Raise(value.TypeError, `"%s" must be a 1-character string`, name)
		}
		return []rune(s)[0]
	}
	return dialect{
		x, character("delimiter"), character("quotechar"), character("escapechar"), value.String(r, setting("lineterminator")), value.Int(setting("quoting")),
		value.Truth(r, setting("doublequote")), value.Truth(r, setting("skipinitialspace")), value.Truth(r, setting("strict")),
	}
}

type reader struct {
	dialect
	lines       value.Iterator
	line, limit int
}

// Type implements value.Object.
func (*reader) Type() *value.Type { return readerType }

func (in *reader) nextLine(r *value.Run) (string, bool) {
	x, ok := value.Next(r, in.lines)
	if !ok {
		return "", false
	}
	text, ok := value.AsString(r, x)
	if !ok {
		value.Raise(errorType, "iterator should return strings, not %s (the file should be opened in text mode)", value.TypeName(x))
	}
	in.line++
	return text, true
}

// Next implements value.Iterator.
func (in *reader) Next(r *value.Run) (any, bool) {
	rest, ok := in.nextLine(r)
	if !ok {
		return nil, false
	}
	row := value.NewList(nil)
	for more := strings.Trim(rest, "\r\n") != ""; more; {
		var field any
		field, rest = in.field(r, rest)
		row.Append(r, field)
		if c, size := utf8.DecodeRuneInString(rest); size > 0 && c == in.delimiter {
			rest = rest[size:]
		} else if more = false; strings.Trim(rest, "\r\n") != "" {
			value.Raise(errorType, "new-line character seen in unquoted field - do you need to open the file with newline=''?")
		}
	}
	return row, true
}

// field reads up to a delimiter or the end of the row, and further lines if it is quoted.
func (in *reader) field(r *value.Run, line string) (field any, rest string) {
	if in.skipSpace {
		line = strings.TrimLeft(line, " ")
	}
	var text strings.Builder
	first, size := utf8.DecodeRuneInString(line)
	quoted := size > 0 && first == in.quote && in.quoting != none
	if quoted {
		line = in.quotedPart(r, &text, line[size:])
	}
	for {
		end := strings.IndexFunc(line, func(c rune) bool { return c == in.delimiter || c == '\n' || c == '\r' || c == in.escape })
		if end < 0 {
			end = len(line)
		}
		if end > 0 && quoted && in.strict {
			value.Raise(errorType, "'%c' expected after '%c'", in.delimiter, in.quote)
		}
		in.add(r, &text, line[:end])
		c, size := utf8.DecodeRuneInString(line[end:])
		if c != in.escape {
			return in.convert(r, text.String(), quoted), line[end:]
		}
		if line = in.literal(r, &text, line[end+size:]); line == "" && strings.HasSuffix(text.String(), "\n") {
			line, _ = in.nextLine(r)
		}
	}
}

func (in *reader) quotedPart(r *value.Run, text *strings.Builder, line string) (rest string) {
	for more := true; more; {
		end := strings.IndexFunc(line, func(c rune) bool { return c == in.quote || c == in.escape })
		if end < 0 {
			in.add(r, text, line)
			line, more = in.nextLine(r)
			continue
		}
		in.add(r, text, line[:end])
		c, size := utf8.DecodeRuneInString(line[end:])
		if line = line[end+size:]; c == in.quote && (!in.doubled || !strings.HasPrefix(line, string(c))) {
			return line
		}
		line = in.literal(r, text, line)
	}
	if in.strict {
		value.Raise(errorType, "unexpected end of data")
	}
	return ""
}

// literal adds the first character of line, whatever it is.
func (in *reader) literal(r *value.Run, text *strings.Builder, line string) (rest string) {
	_, size := utf8.DecodeRuneInString(line)
	in.add(r, text, cmp.Or(line[:size], "\n"))
	return line[size:]
}

func (in *reader) add(r *value.Run, text *strings.Builder, s string) {
	if text.Len()+len(s) > in.limit && utf8.RuneCountInString(text.String())+utf8.RuneCountInString(s) > in.limit {
		value.Raise(errorType, "field larger than field limit (%d)", in.limit)
	}
	value.WriteText(r, text, s)
}

func (in *reader) convert(r *value.Run, text string, quoted bool) any {
	switch {
	case quoted:
	case text == "" && (in.quoting == notNull || in.quoting == onlyStrings):
		return nil
	case text != "" && (in.quoting == nonNumeric || in.quoting == onlyStrings):
		return value.CallWith(r, value.FloatType, text)
	}
	return text
}

type writer struct {
	dialect
	write any
}

// Type implements value.Object.
func (*writer) Type() *value.Type { return writerType }

func (w *writer) row(r *value.Run, row any) any {
	var line strings.Builder
	fields := value.Collect(r, row)
	for i, x := range fields {
		if i > 0 {
			line.WriteRune(w.delimiter)
		}
		text, quoted := w.field(r, x)
		if quoted || text == "" && len(fields) == 1 && w.quoting != none { // an empty line is no row
			text = string(w.quote) + text + string(w.quote)
		}
		value.WriteText(r, &line, text)
	}
	return value.CallWith(r, w.write, line.String()+w.terminator)
}

func (w *writer) field(r *value.Run, x any) (text string, quoted bool) {
	if x != nil {
		text = value.Str(r, x)
	}
	switch _, isText := value.AsString(r, x); w.quoting {
	case all:
		quoted = true
	case nonNumeric:
		quoted = isText || !value.IsNumber(value.Plain(r, x))
	case onlyStrings:
		quoted = isText
	case notNull:
		quoted = x != nil
	}
	special := func(c rune) bool {
		return c == w.delimiter || c == w.quote || c == w.escape || c == '\n' || c == '\r' || strings.ContainsRune(w.terminator, c)
	}
	if !strings.ContainsFunc(text, special) {
		return text, quoted
	}
	r.Reserve(len(text), 2)
	var b strings.Builder
	for _, c := range text {
		switch {
		case !special(c):
		case w.quoting == none || c == w.escape || c == w.quote && !w.doubled:
			if w.escape < 0 {
				value.Raise(errorType, "need to escape, but no escapechar set")
			}
			b.WriteRune(w.escape)
		default:
			if quoted = true; c == w.quote {
				b.WriteRune(c)
			}
		}
		b.WriteRune(c)
	}
	return b.String(), quoted
}
