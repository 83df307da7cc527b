package delimited

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
)

// encodingOf returns the encoding that the keyword names in Python's or IANA's way, or
// nil for plain UTF-8.
func encodingOf(c *core.Call) encoding.Encoding {
	name := strings.ToLower(c.String("encoding", "utf-8"))
	bare := strings.NewReplacer("-", "", "_", "").Replace(name)
	switch bare {
	case "utf8", "bytes", "ascii":
		return nil
	case "utf8sig":
		return unicode.UTF8BOM
	case "utf16":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case "utf32":
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	}
	for _, spelling := range []string{name, bare, "cs" + bare, strings.Replace(bare, "cp", "windows-", 1), strings.Replace(name, "iso", "iso-", 1)} {
		if e, err := ianaindex.IANA.Encoding(spelling); err == nil && e != nil {
			return e
		}
	}
	panic(fault.New(fault.Value, "unknown encoding %q", name))
}

// Decoded returns r as UTF-8. Unless an encoding is named, a byte-order mark decides.
func Decoded(c *core.Call, r io.Reader) io.Reader {
	if !c.Has("encoding") || encodingOf(c) == unicode.UTF8BOM { // whose decoder would hide invalid bytes
		return byMark(r)
	}
	if e := encodingOf(c); e != nil {
		return e.NewDecoder().Reader(r)
	}
	return r
}

// byMark decodes only a stream that has a byte-order mark, as that costs a copy in small steps.
func byMark(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if start, err := buffered.Peek(1); err == nil && start[0] >= 0xef {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	} else if !errors.Is(err, io.EOF) {
		fault.Check(err)
	}
	return buffered
}

// Encoded calls write with a writer that turns UTF-8 into the keyword's encoding.
func Encoded(c *core.Call, w io.Writer, write func(io.Writer)) {
	e := encodingOf(c)
	if e == nil {
		write(w)
		return
	}
	encoder := transform.NewWriter(w, strictEncoder{e.NewEncoder()})
	write(encoder)
	fault.Check(encoder.Close())
}

// A strictEncoder gives its failures the kind that Python does.
type strictEncoder struct{ transform.Transformer }

func (e strictEncoder) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	nDst, nSrc, err = e.Transformer.Transform(dst, src, atEOF)
	if _, lacking := err.(interface{ Replacement() byte }); lacking {
		err = fault.New(fault.Encode, "the encoding lacks the character %.1q", src[nSrc:])
	}
	return nDst, nSrc, err
}
