// Package npz reads and writes NumPy's .npz archives: zip files of .npy members. It
// fails by panicking with a *fault.Error.
package npz

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/format/npy"
)

const suffix = ".npy"

// A Reader knows an archive's members, and has read none of them.
type Reader struct {
	names       []string
	members     map[string]*zip.File
	headerLimit int

	Pickler npy.Pickler // for members that hold objects, which are refused if it is nil
}

// NewReader reads the directory of an archive.
func NewReader(r io.ReaderAt, size, headerLimit int) *Reader {
	archive, err := zip.NewReader(r, int64(size))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name becomes a path
		fault.Raise(fault.Format, "not an .npz archive, or a truncated one: %w", err)
	}
	z := &Reader{members: map[string]*zip.File{}, headerLimit: headerLimit}
	for _, f := range archive.File {
		if strings.HasSuffix(f.Name, "/") {
			continue
		}
		name := strings.TrimSuffix(f.Name, suffix)
		if z.members[name] == nil {
			z.names = append(z.names, name)
		}
		z.members[name] = f
	}
	return z
}

// Names returns the members' names, without ".npy", in the archive's order.
func (z *Reader) Names() []string { return z.names }

func (z *Reader) find(name string) *zip.File {
	if f := z.members[name]; f != nil {
		return f
	}
	return z.members[strings.TrimSuffix(name, suffix)]
}

// Has reports whether there is a member of that name, with or without ".npy".
func (z *Reader) Has(name string) bool { return z.find(name) != nil }

func open(f *zip.File) member {
	if f.Flags&1 != 0 {
		fault.Raise(fault.Format, "it is encrypted")
	}
	opened, err := f.Open()
	fault.Check(damaged(err))
	return member{opened}
}

// IsOtherFile reports whether a member that exists can be read, and does not start as an .npy
// file does. A damaged array may not either, so the name counts too.
func (z *Reader) IsOtherFile(name string) bool {
	f := z.find(name)
	if strings.HasSuffix(f.Name, suffix) && !strings.HasPrefix(f.Name, "__MACOSX/") { // where macOS puts a file's attributes
		return false
	}
	var start []byte
	err := func() (err error) {
		defer fault.Catch(&err)
		r := open(f)
		defer files.Release(r)
		start, err = io.ReadAll(io.LimitReader(r, int64(len(npy.Magic))))
		return err
	}()
	return err == nil && string(start) != npy.Magic
}

// Bytes returns the content of a member that exists, and verifies its checksum.
func (z *Reader) Bytes(env *core.Env, name string) []byte {
	f := z.find(name)
	r := open(f)
	defer files.Release(r)
	content := npy.Header{DType: dtype.Uint8, Shape: []int{int(min(f.UncompressedSize64, math.MaxInt))}}.Read(env, r)
	fault.Must(io.Copy(io.Discard, r)) // the checksum is compared at the end
	return core.Elements[byte](content)
}

// Load reads a member that exists, and verifies its checksum.
func (z *Reader) Load(env *core.Env, name string) *core.Array {
	f := z.find(name)
	r := open(f)
	defer files.Release(r)
	a := npy.ReadWith(env, r, int(min(f.UncompressedSize64, math.MaxInt)), z.headerLimit, z.Pickler)
	// The checksum is compared at the member's end, which padding may put a little later.
	const mostPadding = 1 << 16
	if fault.Must(io.Copy(io.Discard, io.LimitReader(r, mostPadding))) == mostPadding {
		fault.Raise(fault.Format, "it holds more data than its header describes")
	}
	return a
}

// A member blames the archive, not the device, for data that does not unpack.
type member struct{ io.ReadCloser }

func (m member) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	return n, damaged(err)
}

func damaged(err error) error {
	if _, device := errors.AsType[*fs.PathError](err); device || err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fault.New(fault.Format, "cannot unpack it: %w", err)
}
