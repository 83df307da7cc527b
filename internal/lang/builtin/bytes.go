package builtin

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	for t, k := range map[*value.Type]textKind{value.BytesType: bytesKind, value.ByteArrayType: byteArrayKind} {
		constructor(t, t.Name+"(source=b'', encoding='utf-8', errors='strict')", k.construct)
		t.Extend(func() value.Members {
			methods := k.methods()
			if t == value.BytesType {
				methods = append(methods, k.characterMethods()...)
			}
			return value.Functions(append(methods,
				k.method("decode(encoding='utf-8', errors='strict')", decode),
				k.method("hex(sep='', bytes_per_sep=1)", bytesHex),
				k.method("translate(table, /, delete=b'')", k.translate),
				static(value.Def("maketrans(frm, to, /)", makeByteTranslation)),
				static(value.Def("fromhex(text, /)", k.fromHex)),
			)...)
		})
	}
	value.ByteArrayType.Extend(byteArrayMethods)
}

func (k textKind) construct(r *value.Run, a []any) any {
	source := value.Converted(r, orElse(a[0], 0), "__bytes__", value.BytesType)
	text, isText := value.AsString(r, source)
	_, isCount := value.AsIndex(source)
	switch {
	case isText && !value.Given(a[1]):
		value.Raise(value.TypeError, "string argument without an encoding")
	case isText:
		return k.result(r, encode(r, text, a[1:]))
	case value.Given(a[1]) || value.Given(a[2]):
		value.Raise(value.TypeError, "encoding or errors without a string argument")
	case isCount && value.Int(source) < 0:
		value.Raise(value.ValueError, "negative count")
	case isCount:
		return k.adopt(value.RepeatText(r, "\x00", value.Int(source)))
	}
	if !k.mutable && value.TypeOf(source) != value.ListType {
		if own, ok := value.LookupAttr(r, source, "__bytes__"); ok {
			source = value.CallWith(r, own)
		}
	}
	return k.adopt(value.CopyText(r, value.View(value.BytesOf(r, source))))
}

// adopt is result for bytes that nothing else refers to.
func (k textKind) adopt(data string) any {
	if k.mutable {
		return &value.ByteArray{Data: value.ViewBytes(data)}
	}
	return value.Bytes(data)
}

func bytesHex(r *value.Run, data string, a []any) any {
	r.Reserve(len(data), 3)
	group := value.Int(orElse(a[1], 1))
	if value.IsAbsent(a[0]) || group == 0 {
		return hex.EncodeToString(value.ViewBytes(data))
	}
	sep, ok := numberText(r, a[0])
	if !ok {
		value.Raise(value.TypeError, "sep must be str or bytes.")
	} else if len(sep) != 1 || sep[0] >= utf8.RuneSelf {
		value.Raise(value.ValueError, "sep must be one ASCII character.")
	}
	var text []byte
	for i := range len(data) {
		if i > 0 && (group < 0 && i%group == 0 || group > 0 && (len(data)-i)%group == 0) {
			text = append(text, sep...)
		}
		text = hex.AppendEncode(text, value.ViewBytes(data[i:i+1]))
	}
	return value.View(text)
}

func (k textKind) fromHex(r *value.Run, a []any) any {
	var data []byte
	for field := range strings.FieldsFuncSeq(value.String(r, a[0]), k.IsSpace) {
		var err error
		if data, err = hex.AppendDecode(data, value.ViewBytes(field)); err != nil {
			value.Raise(value.ValueError, "non-hexadecimal number found in fromhex() arg")
		}
	}
	return k.adopt(value.View(data))
}

func identityTable() (table [256]byte) {
	for c := range table {
		table[c] = byte(c)
	}
	return table
}

func makeByteTranslation(r *value.Run, a []any) any {
	from, to, table := value.BytesLike(r, a[0]), value.BytesLike(r, a[1]), identityTable()
	if len(from) != len(to) {
		value.Raise(value.ValueError, "maketrans arguments must have same length")
	}
	for i, c := range from {
		table[c] = to[i]
	}
	return value.Bytes(table[:])
}

func (k textKind) translate(r *value.Run, data string, a []any) any {
	table := identityTable()
	if a[0] != nil {
		if given := value.BytesLike(r, a[0]); copy(table[:], given) != len(table) || len(given) != len(table) {
			value.Raise(value.ValueError, "translation table must be 256 characters long")
		}
	}
	var deleted [len(table)]bool
	for _, c := range value.BytesLike(r, orElse(a[1], value.Bytes(""))) {
		deleted[c] = true
	}
	translated := value.ViewBytes(value.CopyText(r, data))[:0]
	for _, c := range []byte(data) {
		if !deleted[c] {
			translated = append(translated, table[c])
		}
	}
	return k.adopt(value.View(translated))
}

func byteArrayMethods() value.Members {
	type buffer = *value.ByteArray
	return value.Functions(
		procedure("append(item, /)", func(r *value.Run, b buffer, a []any) { b.Append(r, value.Byte(a[0])) }),
		procedure("extend(iterable, /)", func(r *value.Run, b buffer, a []any) { b.Append(r, value.BytesOf(r, a[0])...) }),
		procedure("clear()", func(_ *value.Run, b buffer, _ []any) { b.Data = nil }),
		procedure("reverse()", func(r *value.Run, b buffer, _ []any) {
			r.Flush()
			slices.Reverse(b.Data)
		}),
		procedure("insert(index, item, /)", func(r *value.Run, b buffer, a []any) {
			value.SetItem(r, b, value.Slice{Start: value.Integer(a[0]), Stop: a[0]}, value.Tuple{a[1]})
		}),
		procedure("remove(value, /)", func(r *value.Run, b buffer, a []any) {
			i := bytes.IndexByte(b.Data, value.Byte(a[0]))
			if i < 0 {
				value.Raise(value.ValueError, "value not found in bytearray")
			}
			value.DelItem(r, b, i)
		}),
		method("pop(index=-1, /)", func(r *value.Run, b buffer, a []any) any {
			item := value.GetItem(r, b, value.Integer(orElse(a[0], -1)))
			value.DelItem(r, b, orElse(a[0], -1))
			return item
		}),
		method("copy()", func(r *value.Run, b buffer, _ []any) any { return value.NewByteArray(r, value.View(b.Data)) }),
	)
}
