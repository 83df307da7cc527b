package npio

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/arrayjson"
	"github.com/numjit/numjit/internal/format/delimited"
	"github.com/numjit/numjit/internal/format/note"
	"github.com/numjit/numjit/np"
)

var loadJSON = format{"json", []string{"encoding", "lines", note.Key}}

// WithLines says whether a JSON text is JSON Lines, so that even a single value is a row.
func WithLines(lines bool) np.Option { return npcall.Keyword("lines", lines) }

// LoadJSON reads nested lists, or the object that np.Array.MarshalJSON writes, as an array, and
// a list of objects as records. Several values one after another, as in JSON Lines, are its rows.
// Python's NaN and Infinity are numbers, and null or an absent key is NaN or empty text. A field
// whose values are of several kinds becomes text, with a note.
//
// Options: WithNotes, WithEncoding, and WithLines, which the extensions .jsonl and .ndjson imply.
func LoadJSON(path string, opts ...np.Option) (*np.Array, error) {
	return loadJSON.load(path, opts, decodeJSON(path))
}

// ReadJSON is [LoadJSON] for a stream, which it reads twice as [ReadCSV] does.
func ReadJSON(r io.Reader, opts ...np.Option) (*np.Array, error) {
	return loadJSON.read(r, opts, decodeJSON(""))
}

func decodeJSON(path string) decoder {
	extension := strings.ToLower(filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".bz2")))
	return rereading(path, func(c *core.Call, open func() io.Reader) *core.Array {
		decoded := func() io.Reader { return delimited.Decoded(c, open()) }
		return arrayjson.Read(c, decoded, c.Bool("lines", extension == ".jsonl" || extension == ".ndjson"))
	})
}
