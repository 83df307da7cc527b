// Package pystruct is the module struct.
package pystruct

import (
	"strings"

	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/stdlib/pyio"
	"github.com/numjit/numjit/internal/lang/value"
)

var (
	structType = &value.Type{Name: "Struct", Module: "_struct"}
	errorType  = &value.Type{Name: "error", Module: "struct", Bases: []*value.Type{value.AnyException}}
)

// Type implements value.Object.
func (*format) Type() *value.Type { return structType }

// operations are both methods of a Struct and functions that take a format first.
var operations = map[string]func(r *value.Run, f *format, a []any) any{
	"pack(*values)": func(r *value.Run, f *format, a []any) any { return value.Bytes(f.pack(r, a[0].(value.Tuple))) },
	"pack_into(buffer, offset, /, *values)": func(r *value.Run, f *format, a []any) any {
		pyio.WriteInto(r, a[0], f.place(len(value.BytesLike(r, a[0])), value.Int(a[1])), f.pack(r, a[2].(value.Tuple)))
		return nil
	},
	"unpack(buffer, /)": func(r *value.Run, f *format, a []any) any {
		data := value.BytesLike(r, a[0])
		if len(data) != f.size {
			value.Raise(errorType, "unpack requires a buffer of %d bytes", f.size)
		}
		return f.unpack(r, string(data))
	},
	"unpack_from(buffer, offset=0)": func(r *value.Run, f *format, a []any) any {
		data := value.BytesLike(r, a[0])
		return f.unpack(r, string(data[f.place(len(data), bind.IntOr(a[1], 0)):][:f.size]))
	},
	"iter_unpack(buffer, /)": func(r *value.Run, f *format, a []any) any {
		data := string(value.BytesLike(r, a[0]))
		if f.size == 0 || len(data)%f.size != 0 {
			value.Raise(errorType, "iterative unpacking requires a buffer of a multiple of %d bytes", f.size)
		}
		return &records{f, data}
	},
}

type records struct {
	f    *format
	rest string
}

// Next implements value.Iterator.
func (it *records) Next(r *value.Run) (any, bool) {
	if it.rest == "" {
		return nil, false
	}
	record := it.f.unpack(r, it.rest)
	it.rest = it.rest[it.f.size:]
	return record, true
}

// Members returns those of the module.
func Members() value.Members {
	m := bind.With(value.Members{"Struct": structType, "error": errorType},
		value.Def("calcsize(format, /)", func(r *value.Run, a []any) any { return formatOf(r, a[0]).size }))
	for signature, run := range operations {
		bind.With(m, value.Def(strings.Replace(signature, "(", "(format, ", 1), func(r *value.Run, a []any) any { return run(r, formatOf(r, a[0]), a[1:]) }))
	}
	return m
}

func init() {
	structType.New = bind.New("Struct(format)", func(r *value.Run, a []any) any { return formatOf(r, a[0]) })
	structType.Repr = func(r *value.Run, x any) string { return "Struct(" + value.Repr(r, x.(*format).text) + ")" }
	structType.Extend(func() value.Members {
		m := value.Members{
			"size":   bind.Getter(func(f *format) int { return f.size }),
			"format": bind.Getter(func(f *format) string { return f.text }),
		}
		for signature, run := range operations {
			bind.With(m, bind.Method(signature, run))
		}
		return m
	})
}

// formatOf keeps the last format, as a loop mostly uses one.
func formatOf(r *value.Run, x any) *format {
	type recent struct{ *format }
	text, last := pyio.Text(r, x), value.Local(r, func() *recent { return new(recent) })
	if last.format == nil || last.text != text {
		last.format = parse(r, text)
	}
	return last.format
}

// place returns offset, counted from the start, once a record is known to fit there.
func (f *format) place(length, offset int) int {
	at := offset
	if at < 0 {
		at += length
	}
	if at < 0 || length-at < f.size {
		value.Raise(errorType, "a buffer of %d bytes has no room for %d bytes at offset %d", length, f.size, offset)
	}
	return at
}
