package pyio

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

func class(name string, bases ...*value.Type) *value.Type {
	return &value.Type{Name: name, Module: "_io", Bases: bases}
}

var (
	ioBase         = class("IOBase")
	bufferedBase   = class("BufferedIOBase", ioBase)
	textBase       = class("TextIOBase", ioBase)
	bufferedReader = class("BufferedReader", bufferedBase)
	bufferedWriter = class("BufferedWriter", bufferedBase)
	bufferedRandom = class("BufferedRandom", bufferedBase)
	bytesIO        = class("BytesIO", bufferedBase)
	textIOWrapper  = class("TextIOWrapper", textBase)
	stringIO       = class("StringIO", textBase)
	unsupported    = &value.Type{Name: "UnsupportedOperation", Module: "io", Bases: []*value.Type{value.OSError, value.ValueError}}
)

// IO returns the members of the module io.
func IO() value.Members {
	m := value.Members{"open": Open, "SEEK_SET": io.SeekStart, "SEEK_CUR": io.SeekCurrent, "SEEK_END": io.SeekEnd, "DEFAULT_BUFFER_SIZE": 8192}
	for _, t := range []*value.Type{
		ioBase, class("RawIOBase", ioBase), bufferedBase, textBase, bufferedReader, bufferedWriter, bufferedRandom, bytesIO, textIOWrapper, stringIO, unsupported,
	} {
		m[t.Name] = t
	}
	return m
}

func init() {
	for _, t := range []*value.Type{bufferedReader, bufferedWriter, bufferedRandom, bytesIO, gzipFile} {
		t.Extend(binaryMembers)
	}
	for _, t := range []*value.Type{bufferedReader, bufferedWriter, bufferedRandom} {
		t.New = bind.New(t.Name+"(raw, buffer_size=8192)", func(r *value.Run, a []any) any { return BinaryOf(r, a[0]) })
		t.Repr = func(r *value.Run, x any) string {
			return fmt.Sprintf("<%s name=%s>", t.FullName(), value.Repr(r, x.(*Binary).name))
		}
	}
	bytesIO.New = bind.New("BytesIO"+bytesIOParams, func(r *value.Run, a []any) any { return newBytesIO(r, a) })
	bytesIO.Extend(func() value.Members {
		content := func(r *value.Run, b *Binary, _ []any) any {
			b.checkOpen()
			data := b.device.(*memory).data
			r.Reserve(len(data), 1)
			return value.Bytes(data)
		}
		return value.Functions(bind.Method("getvalue()", content), bind.Method("getbuffer()", content),
			bind.Procedure("__init__"+bytesIOParams, func(r *value.Run, b *Binary, a []any) {
				requireClass(b, bytesIO)
				*b = *newBytesIO(r, a)
			}))
	})
	textIOWrapper.Extend(textMembers)
	textIOWrapper.New = bind.New("TextIOWrapper(buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)",
		func(r *value.Run, a []any) any { return newText(r, BinaryOf(r, a[0]), a[1], a[2], a[3]) })
	textIOWrapper.Repr = func(r *value.Run, x any) string {
		t := x.(*TextFile)
		return fmt.Sprintf("<_io.TextIOWrapper name=%s mode='%s' encoding='%s'>", value.Repr(r, t.name), t.mode, t.encoding)
	}
	stringIO.New = bind.New("StringIO"+stringIOParams, func(r *value.Run, a []any) any { return newStringIO(r, a) })
	stringIO.Extend(func() value.Members {
		return bind.With(textMembers(), bind.Method("getvalue()", func(r *value.Run, t *TextFile, _ []any) any {
			r.Reserve(len(t.content().data), 1)
			return string(t.content().data)
		}), bind.Procedure("__init__"+stringIOParams, func(r *value.Run, t *TextFile, a []any) {
			requireClass(t, stringIO)
			*t = *newStringIO(r, a)
		}))
	})
}

const (
	bytesIOParams  = "(initial_bytes=b'')"
	stringIOParams = `(initial_value='', newline='\n')`
)

func newBytesIO(r *value.Run, a []any) *Binary {
	if !value.Given(a[0]) {
		return inMemory(r, nil)
	}
	initial := bytesOf(r, a[0])
	r.Reserve(len(initial), 1)
	return inMemory(r, []byte(initial))
}

func newStringIO(r *value.Run, a []any) *TextFile {
	t := newText(r, inMemory(r, nil), nil, nil, value.OrElse(a[1], "\n"))
	t.class = stringIO
	t.write(bind.TextOr(r, a[0], ""))
	t.seek(0, io.SeekStart)
	return t
}

// requireClass keeps a file on disk from being started anew as one in memory.
func requireClass(f value.Object, class *value.Type) {
	if f.Type() != class {
		value.Raise(value.TypeError, "%s.__init__ does not apply to a '%s' object", class.Name, value.TypeName(f))
	}
}

// A file is a Binary or a TextFile.
type file interface {
	value.Iterator
	base() *Binary
	close()
}

func (b *Binary) base() *Binary { return b }

func fileMembers() value.Members {
	query := func(name string, answer func(*Binary) bool) *value.Builtin {
		return bind.Method(name+"()", func(_ *value.Run, f file, _ []any) any {
			f.base().checkOpen()
			return answer(f.base())
		})
	}
	itself := func(_ *value.Run, a []any) any {
		bind.Self[file](a[0]).base().checkOpen()
		return a[0]
	}
	return bind.With(value.Members{
		"closed": bind.Getter(func(f file) bool { return f.base().closed }),
		"name": bind.Getter(func(f file) any {
			if f.base().name == nil {
				value.Raise(value.AttributeError, "'%s' object has no attribute 'name'", value.TypeName(f))
			}
			return f.base().name
		}),
	},
		query("readable", func(b *Binary) bool { return b.readable }),
		query("writable", func(b *Binary) bool { return b.writable }),
		query("seekable", (*Binary).seekable),
		query("isatty", (*Binary).isTerminal),
		bind.Procedure("close()", func(_ *value.Run, f file, _ []any) { f.close() }),
		bind.Procedure("flush()", func(_ *value.Run, f file, _ []any) { f.base().flush() }),
		bind.Procedure("__exit__(*exception)", func(_ *value.Run, f file, _ []any) { f.close() }),
		value.Def("__enter__(self)", itself), value.Def("__iter__(self)", itself),
		bind.Method("__next__()", func(r *value.Run, f file, _ []any) any {
			line, ok := f.Next(r)
			if !ok {
				panic(value.ToException(r, value.StopIteration))
			}
			return line
		}),
		bind.Method("fileno()", func(_ *value.Run, f file, _ []any) any {
			switch device := f.base().device.(type) {
			case standard:
				return device.number
			case descriptor:
				return device.number
			case *os.File:
				value.Raise(unsupported, "a file that was opened by name has no descriptor; pass the file itself")
			}
			panic(value.NewException(unsupported, "fileno"))
		}),
		bind.Method("readlines(hint=-1, /)", func(r *value.Run, f file, a []any) any {
			lines, left := value.NewList(nil), bind.IntOr(a[0], -1)
			limited := left > 0
			for line := range value.Each(r, f) {
				if lines.Append(r, line); limited {
					if left -= value.Len(r, line); left < 0 {
						break
					}
				}
			}
			return lines
		}),
		value.Def("writelines(self, lines, /)", func(r *value.Run, a []any) any {
			write := value.GetAttr(r, a[0], "write")
			for line := range value.Each(r, a[1]) {
				value.CallWith(r, write, line)
			}
			return nil
		}),
	)
}

func bytesOf(r *value.Run, x any) string { return string(value.BytesLike(r, x)) }

func binaryMembers() value.Members {
	read := func(r *value.Run, b *Binary, a []any) any {
		data := b.take(bind.IntOr(a[0], -1))
		r.Reserve(len(data), 1)
		return value.Bytes(data)
	}
	m := bind.With(fileMembers(),
		bind.Method("read(size=-1, /)", read), bind.Method("read1(size=-1, /)", read),
		bind.Method("peek(size=0, /)", func(_ *value.Run, b *Binary, a []any) any {
			b.Peek(max(bind.IntOr(a[0], 0), 1))
			return value.Bytes(b.ahead)
		}),
		bind.Method("readline(size=-1, /)", func(_ *value.Run, b *Binary, a []any) any { return value.Bytes(b.line(bind.IntOr(a[0], -1))) }),
		bind.Method("readinto(buffer, /)", func(r *value.Run, b *Binary, a []any) any {
			data := b.take(len(value.BytesLike(r, a[0])))
			WriteInto(r, a[0], 0, data)
			return len(data)
		}),
		bind.Method("write(data, /)", func(r *value.Run, b *Binary, a []any) any {
			n, _ := io.WriteString(b, bytesOf(r, a[0])) // it raises
			return n
		}),
		bind.Method("tell()", func(_ *value.Run, b *Binary, _ []any) any { return b.tell() }),
		bind.Method("seek(offset, whence=0, /)", func(_ *value.Run, b *Binary, a []any) any { return b.seek(value.Int(a[0]), bind.IntOr(a[1], 0)) }),
		bind.Method("truncate(size=None, /)", func(_ *value.Run, b *Binary, a []any) any { return b.truncate(bind.IntOr(a[0], b.tell())) }),
	)
	m["mode"] = bind.Getter(func(b *Binary) string { return b.mode })
	return m
}

func textMembers() value.Members {
	m := bind.With(fileMembers(),
		bind.Method("read(size=-1, /)", func(_ *value.Run, t *TextFile, a []any) any { return t.read(bind.IntOr(a[0], -1)) }),
		bind.Method("readline(size=-1, /)", func(_ *value.Run, t *TextFile, a []any) any { return t.line(bind.IntOr(a[0], -1)) }),
		bind.Method("write(text, /)", func(r *value.Run, t *TextFile, a []any) any {
			text, ok := value.AsString(r, a[0])
			if !ok {
				value.Raise(value.TypeError, "write() argument must be str, not %s", value.TypeName(a[0]))
			}
			t.write(text)
			return utf8.RuneCountInString(text)
		}),
		bind.Method("tell()", func(_ *value.Run, t *TextFile, _ []any) any { return t.position() }),
		bind.Method("seek(cookie, whence=0, /)", func(_ *value.Run, t *TextFile, a []any) any { return t.seekText(value.Int(a[0]), bind.IntOr(a[1], 0)) }),
		bind.Method("truncate(size=None, /)", func(_ *value.Run, t *TextFile, a []any) any {
			size := bind.IntOr(a[0], t.position())
			t.truncate(t.offset(size))
			return size
		}),
		bind.Method("detach()", func(_ *value.Run, t *TextFile, _ []any) any { return t.buffer }),
		bind.Procedure("reconfigure(*, encoding=None, errors=None, newline=None, line_buffering=None, write_through=None)",
			func(r *value.Run, t *TextFile, a []any) {
				t.configure(r, bind.TextOr(r, a[0], t.encoding), bind.TextOr(r, a[1], t.errors), value.OrElse(a[2], t.newline))
				t.unbuffered = t.unbuffered || bind.Flag(r, a[3]) || bind.Flag(r, a[4])
			}),
	)
	m["mode"] = bind.Getter(func(t *TextFile) string { return t.mode })
	m["encoding"] = bind.Getter(func(t *TextFile) string { return t.encoding })
	m["errors"] = bind.Getter(func(t *TextFile) string { return t.errors })
	m["buffer"] = bind.Getter(func(t *TextFile) *Binary { return t.buffer })
	return m
}
