// Package datafile loads and saves the arrays that a command line names, in every format
// that the command knows. Like array maths, it fails by panicking with a *fault.Error.
package datafile

import (
	"bytes"
	"encoding/binary"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// A format holds one array, and has read and write, or is an archive, and has the other two.
type format struct {
	name       string
	extensions []string
	starts     func(head []byte) bool // nil for text, which is whatever is left

	read     func(f *File, in input) *np.Array
	write    func(t *Target, w io.Writer, a *np.Array)
	open     func(r io.ReaderAt, size int64, opts ...np.Option) (*npio.Archive, error)
	writeAll func(t *Target, w io.Writer, arrays map[string]*np.Array) error
}

// headSize is how much of a file tells its format.
const headSize = 16

var (
	npyFormat  = &format{name: "npy", extensions: []string{".npy"}, starts: prefix("\x93NUMPY"), read: readNPY, write: writeNPY}
	textFormat = &format{name: "csv", extensions: []string{".csv", ".tsv", ".txt"}, read: readText, write: writeText}
	jsonFormat = &format{name: "json", extensions: []string{".json", ".jsonl", ".ndjson"}, starts: isJSON, read: readJSON, write: writeJSON}

	formats = []*format{
		npyFormat,
		{name: "npz", extensions: []string{".npz"}, starts: npy.IsZip, open: npio.ReadNPZ, writeAll: writeNPZ},
		{name: "safetensors", extensions: []string{".safetensors"}, starts: isSafetensors, open: npio.ReadSafetensors, writeAll: writeSafetensors},
		parquetFormat,
		arrowFormat,
		textFormat,
		jsonFormat,
		{name: "png", extensions: []string{".png"}, starts: prefix("\x89PNG"), read: readImage, write: writePNG},
		{name: "jpeg", extensions: []string{".jpg", ".jpeg"}, starts: prefix("\xff\xd8\xff"), read: readImage, write: writeJPEG},
	}
)

func prefix(magic string) func([]byte) bool {
	return func(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }
}

func isSafetensors(head []byte) bool {
	return len(head) > 8 && binary.LittleEndian.Uint64(head) < 1<<32 && head[8] == '{'
}

func isJSON(head []byte) bool {
	return bytes.IndexAny(bytes.TrimLeft(head, "\ufeff \t\r\n"), "[{") == 0
}

// byExtension returns nil for an extension that is not known.
func byExtension(path string) *format {
	extension := strings.ToLower(filepath.Ext(path))
	for _, f := range formats {
		if slices.Contains(f.extensions, extension) {
			return f
		}
	}
	return nil
}

// identify believes a binary signature first, since files get renamed, and then the extension.
func identify(path string, head []byte) *format {
	named := byExtension(path)
	for _, f := range formats {
		if f.starts != nil && f.starts(head) && (named == nil || f != jsonFormat) {
			return f
		}
	}
	if named != nil {
		return named
	}
	return textFormat
}

// allExtensions lists the extensions of every format, with their dots.
func allExtensions() (all []string) {
	for _, f := range formats {
		all = append(all, f.extensions...)
	}
	return append(all, zarrExtension)
}

// mapFrom is the size from which an .npy file is mapped, and so need not fit in memory.
const mapFrom = 1 << 30

func readNPY(f *File, in input) *np.Array {
	l := f.loader
	if in.size < 0 {
		return (*np.Array)(npy.Read(l.Env, in, -1, npy.MaxHeaderSize))
	}
	if l.ChunkNPY && in.key == "" {
		// One that chunked arrays cannot hold is loaded, and a damaged one reported, as ever.
		if f.lazy, _ = chunked.OpenNPY(l.Env.Context, in.path); f.lazy != nil {
			return nil
		}
	}
	if in.size >= mapFrom {
		// The mapping lasts as long as the process, and writes to it stay in memory.
		return fault.Must(npio.MapNPY(in.path, np.WithMode("c"))).Array()
	}
	return (*np.Array)(npy.ReadAt(l.Env, in, in.size, npy.MaxHeaderSize))
}

func writeNPY(t *Target, w io.Writer, a *np.Array) { fault.Check(npio.Write(w, a, option(t.Env))) }

func writeNPZ(t *Target, w io.Writer, arrays map[string]*np.Array) error {
	if t.Compress {
		return npio.WriteNPZ(w, arrays, option(t.Env), npio.WithCompressed())
	}
	return npio.WriteNPZ(w, arrays, option(t.Env))
}

func writeSafetensors(t *Target, w io.Writer, arrays map[string]*np.Array) error {
	return npio.WriteSafetensors(w, arrays, option(t.Env))
}
