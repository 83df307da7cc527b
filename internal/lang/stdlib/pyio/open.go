package pyio

import (
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// Open is the built-in open. It reaches only the files that the run has been granted.
var Open = value.Def("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None)", openFile)

// A file is read whole when it is opened, or else written without a buffer, so nothing is
// lost if a script never closes it.
type file struct {
	name           string
	binary, closed bool
	unread         string
	output         *os.File
}

var openFlags = map[string]int{"w": os.O_TRUNC, "a": os.O_APPEND, "x": os.O_EXCL}

func openFile(r *value.Run, a []any) any {
	mode := "r"
	if value.Given(a[1]) {
		mode = value.String(r, a[1])
	}
	f := &file{name: Path(r, a[0]), binary: strings.Contains(mode, "b")}
	encoding := "utf-8"
	if value.Given(a[3]) {
		encoding = value.String(r, a[3])
	}
	space, access := files.Of(GrantedCall(r, "open")), strings.Trim(mode, "bt")
	if flag, writes := openFlags[access]; writes {
		if name := strings.ToLower(encoding); name != "utf-8" && name != "utf8" {
			value.Raise(value.NotImplementedError, "open() writes only UTF-8, not '%s'", encoding)
		}
		f.output, _ = space.Open(f.name, os.O_WRONLY|os.O_CREATE|flag)
		return f
	} else if access != "r" {
		value.Raise(value.ValueError, "open() takes the modes r, w, a and x, with or without b, not '%s'", mode)
	}
	var content strings.Builder
	space.Read(f.name, func(source *os.File, _ int) { fault.Must(io.Copy(limitedText{r, &content}, source)) })
	f.unread = content.String()
	if !f.binary {
		if strings.EqualFold(encoding, "utf-8-sig") {
			f.unread, encoding = strings.TrimPrefix(f.unread, "\ufeff"), "utf-8"
		}
		f.unread = value.CallWith(r, value.GetAttr(r, value.Bytes(f.unread), "decode"), encoding).(string)
		if !value.Given(a[5]) {
			f.unread = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(f.unread)
		}
	}
	return f
}

// limitedText collects text within the run's limits of memory and time.
type limitedText struct {
	r    *value.Run
	text *strings.Builder
}

func (t limitedText) Write(p []byte) (int, error) {
	t.r.Poll()
	value.WriteText(t.r, t.text, string(p))
	return len(p), nil
}

func init() {
	t := &value.Type{Name: "TextIOWrapper", Module: "_io"}
	value.Register[*file](t)
	bind.Properties(t, func() []bind.Row {
		return []bind.Row{{"name", func(f *file) string { return f.name }}, {"closed", func(f *file) bool { return f.closed }}}
	})
	bind.Methods(t, func() []bind.Row {
		return []bind.Row{
			{"__enter__(self)", func(f *file) bind.Raw { return f }},
			{"__exit__(self, *exception)", func(f *file, _ bind.Raw) { f.close() }},
			{"close(self)", (*file).close},
			{"flush(self)", func(f *file) { f.check(f.output != nil) }},
			{"read(self, size=-1)", (*file).read},
			{"readline(self)", func(f *file) bind.Raw { return f.line() }},
			{"readlines(self)", func(r *value.Run, f *file) bind.Raw { return value.NewList(value.Collect(r, f)) }},
			{"write(self, text)", writeFile},
			{"writelines(self, lines)", func(r *value.Run, f *file, lines bind.Raw) {
				for line := range value.Each(r, lines) {
					writeFile(r, f, line)
				}
			}},
		}
	})
}

func (f *file) check(writing bool) {
	switch {
	case f.closed:
		value.Raise(value.ValueError, "I/O operation on closed file.")
	case writing && f.output == nil:
		value.Raise(value.OSError, "not writable")
	case !writing && f.output != nil:
		value.Raise(value.OSError, "not readable")
	}
}

func (f *file) close() {
	open := !f.closed && f.output != nil
	f.closed, f.unread = true, ""
	if open {
		fault.Check(f.output.Close())
	}
}

func (f *file) take(bytes int) (taken any) {
	f.check(false)
	text := f.unread[:bytes]
	f.unread = f.unread[bytes:]
	if f.binary {
		return value.Bytes(text)
	}
	return text
}

func (f *file) read(size int) bind.Raw {
	if size < 0 || size >= len(f.unread) {
		return f.take(len(f.unread))
	} else if f.binary {
		return f.take(size)
	}
	end := 0
	for range size {
		_, n := utf8.DecodeRuneInString(f.unread[end:])
		end += n
	}
	return f.take(end)
}

func (f *file) line() any {
	if end := strings.IndexByte(f.unread, '\n'); end >= 0 {
		return f.take(end + 1)
	}
	return f.take(len(f.unread))
}

// Next implements value.Iterator.
func (f *file) Next(*value.Run) (any, bool) {
	more := f.unread != ""
	return f.line(), more
}

func (f *file) Write(p []byte) (int, error) {
	f.check(true)
	return f.output.Write(p)
}

func writeFile(r *value.Run, f *file, x bind.Raw) int {
	if _, isBytes := x.(value.Bytes); isBytes != f.binary {
		value.Raise(value.TypeError, "write() takes a str for a text file and bytes for a binary one, not '%s'", value.TypeName(x))
	}
	fault.Must(f.Write([]byte(Text(r, x))))
	return value.Len(r, x)
}
