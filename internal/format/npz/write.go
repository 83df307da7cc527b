package npz

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/npy"
)

// The zip records are written here, field for field as Python's zipfile does for NumPy.
// Go's zip writer always puts a member's size after its data, where readers that walk the
// members in order do not find it.
const (
	version     = 45 // zip64
	madeOnUnix  = 3 << 8
	sizesFollow = 1 << 3
	nameIsUTF8  = 1 << 11
	deflated    = 8
	firstDate   = 1<<5 | 1 // 1980-01-01, so that equal arrays give equal files
	permissions = 0o600 << 16
	inZip64     = math.MaxUint32 // stands for a number that is in the extra field
	zip64From   = math.MaxInt32
)

type entry struct {
	name                 string
	flags, method        uint16
	crc                  uint32
	size, packed, offset uint64
}

// A tally counts and sums what passes through it.
type tally struct {
	io.Writer
	size   uint64
	crc    uint32
	summed bool
}

func (t *tally) Write(p []byte) (int, error) {
	t.size += uint64(len(p))
	if t.summed {
		t.crc = crc32.Update(t.crc, crc32.IEEETable, p)
	}
	return t.Writer.Write(p)
}

func record(fields ...any) (encoded []byte) {
	for _, field := range fields {
		if text, ok := field.(string); ok {
			field = []byte(text)
		}
		encoded = fault.Must(binary.Append(encoded, binary.LittleEndian, field))
	}
	return encoded
}

func zip64Extra(numbers ...uint64) []byte {
	if len(numbers) == 0 {
		return nil
	}
	return record(uint16(1), uint16(8*len(numbers)), numbers)
}

// Write writes an archive of the arrays, under the given names. Without a pickler, it refuses objects.
func Write(env *core.Env, w io.Writer, names []string, arrays []*core.Array, compressed bool, p npy.Pickler) {
	for _, name := range names {
		// Other programs unpack members as files. They drop a leading slash, which a path as a key often has.
		if !fs.ValidPath(path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/")+suffix)) || strings.ContainsRune(name, 0) || len(name+suffix) > math.MaxUint16 {
			fault.Raise(fault.Value, "%.60q cannot name an array in an .npz archive: unpacked, it would not be a file within the folder", name)
		}
	}
	out := &tally{Writer: w}
	var directory []byte
	for i, name := range names {
		e := entry{name: name + suffix, offset: out.size}
		if utf8.RuneCountInString(name) < len(name) {
			e.flags = nameIsUTF8
		}
		if content := contentOf(env, arrays[i], p); compressed {
			e.deflate(out, content)
		} else {
			e.store(out, content)
		}
		directory = append(directory, e.directoryRecord()...)
	}
	fault.Must(w.Write(append(directory, endRecords(uint64(len(names)), out.size, uint64(len(directory)))...)))
}

// contentOf returns what writes a's .npy file, with the same bytes each time.
func contentOf(env *core.Env, a *core.Array, p npy.Pickler) func(w io.Writer) {
	if !a.DType().HasObject() {
		return func(w io.Writer) { npy.Write(env, w, a) }
	}
	pickled := &spool{env: env} // as pickling may run a script's code
	npy.WriteWith(env, pickled, a, p)
	return func(w io.Writer) { fault.Must(w.Write(pickled.data)) }
}

// A spool keeps what is written to it, within the memory limit.
type spool struct {
	env  *core.Env
	data []byte
}

func (s *spool) Write(p []byte) (int, error) {
	if len(p) > cap(s.data)-len(s.data) {
		s.data = core.Grow(s.env, s.data, 2*len(s.data)+len(p))
	}
	s.data = append(s.data, p...)
	return len(p), nil
}

func (e *entry) store(out *tally, content func(w io.Writer)) {
	trial := &tally{Writer: io.Discard, summed: true}
	content(trial)
	e.crc, e.size, e.packed = trial.crc, trial.size, trial.size
	fault.Must(out.Write(e.localRecord()))
	content(out)
}

func (e *entry) deflate(out *tally, content func(w io.Writer)) {
	e.flags, e.method = e.flags|sizesFollow, deflated
	fault.Must(out.Write(e.localRecord()))
	start, packer := out.size, fault.Must(flate.NewWriter(out, flate.DefaultCompression))
	plain := &tally{Writer: packer, summed: true}
	content(plain)
	fault.Check(packer.Close())
	e.crc, e.size, e.packed = plain.crc, plain.size, out.size-start
	fault.Must(out.Write(record("PK\x07\x08", e.crc, e.packed, e.size)))
}

// common returns the fields that the local and the central record share.
func (e *entry) common(packed, size uint32, extra []byte) []byte {
	return record(uint16(version), e.flags, e.method, uint16(0), uint16(firstDate), e.crc, packed, size, uint16(len(e.name)), uint16(len(extra)))
}

func (e *entry) localRecord() []byte {
	extra := zip64Extra(e.size, e.packed)
	return record("PK\x03\x04", e.common(inZip64, inZip64, extra), e.name, extra)
}

func (e *entry) directoryRecord() []byte {
	size, packed, offset := uint32(e.size), uint32(e.packed), uint32(e.offset)
	var large []uint64
	if max(e.size, e.packed) > zip64From {
		large, size, packed = append(large, e.size, e.packed), inZip64, inZip64
	}
	if e.offset > zip64From {
		large, offset = append(large, e.offset), inZip64
	}
	extra := zip64Extra(large...)
	return record("PK\x01\x02", uint16(madeOnUnix|version), e.common(packed, size, extra), [3]uint16{}, uint32(permissions), offset, e.name, extra)
}

func endRecords(count, offset, size uint64) []byte {
	var zip64 []byte
	if count > math.MaxUint16 || max(offset, size) > zip64From {
		const recordSize = 44
		zip64 = record("PK\x06\x06", uint64(recordSize), uint16(version), uint16(version), [2]uint32{}, count, count, size, offset,
			"PK\x06\x07", uint32(0), offset+size, uint32(1))
	}
	short := uint16(min(count, math.MaxUint16))
	return record(zip64, "PK\x05\x06", [2]uint16{}, short, short, uint32(min(size, inZip64)), uint32(min(offset, inZip64)), uint16(0))
}
