package builtin

import (
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/numjit/numjit/internal/lang/value"
)

func init() {
	constructor(value.BytesType, "bytes(source=b'', encoding='utf-8', errors='strict')", newBytes)
	value.BytesType.Extend(func() value.Members {
		m := value.Functions(
			method("decode(encoding='utf-8', errors='strict')", decode),
			method("hex(sep='')", bytesHex),
			static(value.Def("fromhex(text, /)", bytesFromHex)),
		)
		for _, shared := range textMethods() {
			m[shared.Name] = onBytes(shared)
		}
		return m
	})
}

func newBytes(r *value.Run, a []any) any {
	source := orElse(a[0], 0)
	if text, ok := value.AsString(r, source); ok {
		if !value.Given(a[1]) {
			value.Raise(value.TypeError, "string argument without an encoding")
		}
		return encode(r, text, a[1:])
	}
	if _, ok := value.AsIndex(source); !ok {
		return bytesOf(r, source)
	}
	if value.Int(source) < 0 {
		value.Raise(value.ValueError, "negative count")
	}
	return value.Bytes(value.RepeatText(r, "\x00", value.Int(source)))
}

// bytesOf converts bytes, an array or an iterable of integers.
func bytesOf(r *value.Run, x any) value.Bytes {
	if tobytes, ok := value.LookupAttr(r, x, "tobytes"); ok {
		return value.CallWith(r, tobytes).(value.Bytes)
	}
	var b strings.Builder
	for item := range value.Each(r, x) {
		n := value.Int(item)
		if n < 0 || n > 255 {
			value.Raise(value.ValueError, "bytes must be in range(0, 256)")
		}
		b.WriteByte(byte(n))
	}
	return value.Bytes(b.String())
}

func bytesHex(r *value.Run, b value.Bytes, a []any) any {
	var text strings.Builder
	for i := range len(b) {
		if i > 0 {
			text.WriteString(textOr(r, a[0], ""))
		}
		value.WriteText(r, &text, hex.EncodeToString([]byte{b[i]}))
	}
	return text.String()
}

func bytesFromHex(r *value.Run, a []any) any {
	data, err := hex.DecodeString(strings.Join(strings.Fields(value.String(r, a[0])), ""))
	if err != nil {
		value.Raise(value.ValueError, "non-hexadecimal number found in fromhex() arg")
	}
	return value.Bytes(data)
}

// privateUse starts a block of characters that have no case and are not letters
// or spaces, which is how bytes treats the values above ASCII.
const privateUse = 0xe000

// onBytes turns a method of str into that of bytes, by spelling each byte as a
// character on the way in and back on the way out.
func onBytes(text *value.Builtin) *value.Builtin {
	return &value.Builtin{Name: text.Name, Fn: func(r *value.Run, args []any, kw []value.Keyword) any {
		for i, x := range args {
			args[i] = respell(r, x)
		}
		keywords := make([]value.Keyword, len(kw))
		for i, k := range kw {
			keywords[i] = value.Keyword{Name: k.Name, Value: respell(r, k.Value)}
		}
		return value.Charged(r, unspell(text.Fn(r, args, keywords)))
	}}
}

func respell(r *value.Run, x any) any {
	if value.TypeOf(x).IsSubclass(value.BytesType) {
		x = value.Plain(r, x)
	}
	switch x := x.(type) {
	case string:
		value.Raise(value.TypeError, "a bytes-like object is required, not 'str'")
	case value.Bytes:
		r.Reserve(len(x), utf8.UTFMax)
		chars := make([]rune, len(x))
		for i := range chars {
			chars[i] = rune(x[i])
			if x[i] >= utf8.RuneSelf {
				chars[i] += privateUse
			}
		}
		return string(chars)
	case value.Tuple, *value.List, value.Iterator:
		r.Enter()
		defer r.Leave()
		items := value.Tuple(value.Collect(r, x))
		for i, item := range items {
			items[i] = respell(r, item)
		}
		return items
	}
	return x
}

// unspell converts a fresh result in place.
func unspell(x any) any {
	if text, ok := x.(string); ok {
		data := make([]byte, 0, len(text))
		for _, c := range text {
			data = append(data, byte(c))
		}
		return value.Bytes(data)
	}
	items, _ := value.Items(x)
	for i, item := range items {
		items[i] = unspell(item)
	}
	return x
}

// highestCode returns the last character that the named encoding holds.
func highestCode(encoding string) rune {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(encoding)) {
	case "utf8":
		return unicode.MaxRune
	case "latin1", "iso88591":
		return unicode.MaxLatin1
	case "ascii", "usascii":
		return unicode.MaxASCII
	}
	panic(value.NewException(value.LookupError, "unknown encoding: %s (utf-8, latin-1 and ascii are supported)", encoding))
}

// substitute returns what stands for something that cannot be converted.
func substitute(r *value.Run, errors any, replacement string, failure *value.Exception) string {
	switch textOr(r, errors, "strict") {
	case "ignore":
		return ""
	case "replace":
		return replacement
	}
	panic(failure)
}

func encode(r *value.Run, text string, a []any) any {
	encoding := textOr(r, a[0], "utf-8")
	highest := highestCode(encoding)
	if highest == unicode.MaxRune {
		return value.Bytes(text)
	}
	var data []byte
	for _, c := range text {
		if c <= highest {
			data = append(data, byte(c))
			continue
		}
		failure := value.NewException(value.UnicodeEncodeError, "'%s' codec can't encode character %+q", encoding, c)
		data = append(data, substitute(r, a[1], "?", failure)...)
	}
	return value.Bytes(data)
}

func decode(r *value.Run, data value.Bytes, a []any) any {
	encoding := textOr(r, a[0], "utf-8")
	highest := highestCode(encoding)
	var text strings.Builder
	for i := 0; i < len(data); {
		c, size := rune(data[i]), 1
		if highest == unicode.MaxRune {
			c, size = utf8.DecodeRuneInString(string(data[i:]))
		}
		if c > highest || c == utf8.RuneError && size == 1 {
			failure := value.NewException(value.UnicodeDecodeError, "'%s' codec can't decode byte %#x in position %d", encoding, data[i], i)
			text.WriteString(substitute(r, a[1], "\ufffd", failure))
		} else {
			text.WriteRune(c)
		}
		i += size
	}
	return text.String()
}
