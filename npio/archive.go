package npio

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/mmap"
	"github.com/numjit/numjit/internal/engine/npcall"
	"github.com/numjit/numjit/internal/format/npz"
	"github.com/numjit/numjit/internal/format/safetensors"
	"github.com/numjit/numjit/np"
)

// ErrNoMember is the kind of error of a name that an [Archive] does not hold.
var ErrNoMember error = fault.Key

var (
	saveNPZ         = format{"savez", []string{"compressed", pickleKey}}
	loadSafetensors = format{"safetensors", []string{storedKey}}
	saveSafetensors = format{"safetensors", []string{"metadata"}}
)

// An Archive is an open .npz or safetensors file. It reads a member only when asked,
// so a bad one does not block the others. Several goroutines may load at once.
type Archive struct {
	members interface {
		Names() []string
		Has(name string) bool
		Load(env *core.Env, name string) *core.Array
	}
	metadata map[string]string
	path     string
	region   *mmap.Region // nil unless the file is mapped
	file     *os.File     // nil if the reader is the caller's
}

// OpenNPZ opens an .npz archive, stored or compressed. Options: WithMaxHeaderSize, WithAllowPickle.
func OpenNPZ(path string, opts ...np.Option) (*Archive, error) {
	return loadNPY.open(path, opts, decodeNPZ)
}

// ReadNPZ is [OpenNPZ] for the size bytes of r, which must stay readable while the archive is used.
func ReadNPZ(r io.ReaderAt, size int64, opts ...np.Option) (a *Archive, err error) {
	defer np.Catch(&err)
	return decodeNPZ(loadNPY.begin(opts), given(r), int(max(size, 0))), nil
}

func decodeNPZ(c *core.Call, r io.ReaderAt, size int) *Archive {
	members := npz.NewReader(r, size, headerLimit(c))
	members.Pickler = pickler(c)
	return &Archive{members: members}
}

const storedKey = "stored_dtypes"

// WithStoredDTypes makes a safetensors file's bfloat16, float8_e4m3fn and float8_e5m2 tensors load
// as those dtypes, and not as float32.
func WithStoredDTypes() np.Option { return npcall.Keyword(storedKey, true) }

// MapSafetensors is [OpenSafetensors] for a file that is mapped into memory. Load then reads
// nothing: it returns a read-only view of the file, in the stored dtype. Only the floats that have no
// dtype load as float32 copies. After Close the views fail, as those of a [Mapping] do.
func MapSafetensors(path string, opts ...np.Option) (*Archive, error) {
	return format{name: "safetensors"}.open(path, opts, func(c *core.Call, r io.ReaderAt, size int) *Archive {
		tensors := safetensors.NewReader(c.Env, r, size)
		region, memory := mmap.Map(r.(*os.File), 0, size, mmap.ReadOnly)
		tensors.Mapped = core.Foreign(memory, core.Mapped|core.ReadOnly|core.Locked)
		return &Archive{members: tensors, metadata: tensors.Metadata, region: region}
	})
}

// OpenSafetensors opens a safetensors file. Its bfloat16, 8-bit and 4-bit floats load as
// float32. A file whose tensors overlap, or leave bytes unclaimed, is refused.
// Option: WithStoredDTypes.
func OpenSafetensors(path string, opts ...np.Option) (*Archive, error) {
	return loadSafetensors.open(path, opts, decodeSafetensors)
}

// ReadSafetensors is [OpenSafetensors] for the size bytes of r, which must stay readable
// while the archive is used.
func ReadSafetensors(r io.ReaderAt, size int64, opts ...np.Option) (a *Archive, err error) {
	defer np.Catch(&err)
	return decodeSafetensors(loadSafetensors.begin(opts), given(r), int(max(size, 0))), nil
}

func decodeSafetensors(c *core.Call, r io.ReaderAt, size int) *Archive {
	tensors := safetensors.NewReader(c.Env, r, size)
	tensors.KeepStored = c.Bool(storedKey, false)
	return &Archive{members: tensors, metadata: tensors.Metadata}
}

func (f format) open(path string, opts []np.Option, decode func(*core.Call, io.ReaderAt, int) *Archive) (a *Archive, err error) {
	defer np.Catch(&err)
	c := f.begin(opts, files.RootKey)
	file, size := files.Of(c).Open(path, os.O_RDONLY)
	defer func() {
		if a == nil {
			files.Release(file)
		}
	}()
	defer files.Blame(path)
	if size < 0 {
		fault.Raise(fault.IO, "an archive must be a regular file")
	}
	a = decode(c, file, size)
	a.path, a.file = path+": ", file
	return a, nil
}

// Names returns the members' names: those of an .npz in its order and without ".npy",
// and those of a safetensors file sorted.
func (a *Archive) Names() []string {
	if a.members == nil {
		return nil
	}
	return slices.Clone(a.members.Names())
}

// Has reports whether there is a member of that name.
func (a *Archive) Has(name string) bool { return a.members != nil && a.members.Has(name) }

// Metadata returns the metadata of a safetensors file, or nil.
func (a *Archive) Metadata() map[string]string { return maps.Clone(a.metadata) }

// Load reads one member into a new array, which outlives the archive. But see [MapSafetensors].
func (a *Archive) Load(name string, opts ...np.Option) (array *np.Array, err error) {
	defer np.Catch(&err)
	c := core.Begin("load", opts)
	a.checkHas(name)
	defer files.Blame(fmt.Sprintf("%smember %q", a.path, name))
	return (*np.Array)(a.members.Load(c.Env, name)), nil
}

func (a *Archive) checkHas(name string) {
	if !a.Has(name) {
		const listed = 20
		names := a.Names()
		if len(names) > listed {
			names = append(names[:listed:listed], "...")
		}
		fault.Raise(fault.Key, "%s%q is not in the archive, which holds %q", a.path, name, names)
	}
}

// IsArray reports whether there is a member of that name, and it is not one of the other files
// that an .npz may hold.
func (a *Archive) IsArray(name string) bool {
	zipped, isNPZ := a.members.(*npz.Reader)
	return a.Has(name) && (!isNPZ || !zipped.IsOtherFile(name))
}

// ReadFile returns the bytes of a member of an .npz, as NumPy does for one that is no array.
func (a *Archive) ReadFile(name string, opts ...np.Option) (content []byte, err error) {
	defer np.Catch(&err)
	c := core.Begin("load", opts)
	a.checkHas(name)
	zipped, isNPZ := a.members.(*npz.Reader)
	if !isNPZ {
		fault.Raise(fault.Type, "%s%q is a tensor, not a file", a.path, name)
	}
	defer files.Blame(fmt.Sprintf("%smember %q", a.path, name))
	return zipped.Bytes(c.Env, name), nil
}

// Close closes the file, if the archive opened one. Further calls do nothing.
func (a *Archive) Close() error {
	if a == nil || a.file == nil {
		return nil
	}
	err := a.file.Close()
	if errors.Is(err, os.ErrClosed) {
		err = nil
	}
	if a.region != nil {
		err = errors.Join(err, a.region.Close())
	}
	return err
}

// WithCompressed makes [SaveNPZ] deflate the members, as NumPy's savez_compressed does.
func WithCompressed() np.Option { return npcall.Keyword("compressed", true) }

// SaveNPZ writes the arrays as an .npz archive, sorted by name. Options: WithCompressed, WithAllowPickle.
func SaveNPZ(path string, arrays map[string]*np.Array, opts ...np.Option) error {
	return saveNPZ.save(path, opts, encodeNPZ(arrays))
}

// WriteNPZ is [SaveNPZ] for a stream.
func WriteNPZ(w io.Writer, arrays map[string]*np.Array, opts ...np.Option) error {
	return saveNPZ.write(w, opts, encodeNPZ(arrays))
}

func encodeNPZ(arrays map[string]*np.Array) encoder {
	return func(c *core.Call, w io.Writer) {
		names := slices.Sorted(maps.Keys(arrays))
		members := make([]*core.Array, len(names))
		for i, name := range names {
			members[i] = operand(c, arrays[name])
		}
		npz.Write(c.Env, w, names, members, c.Bool("compressed", false), pickler(c))
	}
}

// WithMetadata sets the text that [SaveSafetensors] stores beside the tensors.
func WithMetadata(metadata map[string]string) np.Option { return npcall.Keyword("metadata", metadata) }

// SaveSafetensors writes the arrays as a safetensors file, which holds bools, real numbers
// and complex64. Option: WithMetadata.
func SaveSafetensors(path string, arrays map[string]*np.Array, opts ...np.Option) error {
	return saveSafetensors.save(path, opts, encodeSafetensors(arrays))
}

// WriteSafetensors is [SaveSafetensors] for a stream.
func WriteSafetensors(w io.Writer, arrays map[string]*np.Array, opts ...np.Option) error {
	return saveSafetensors.write(w, opts, encodeSafetensors(arrays))
}

func encodeSafetensors(arrays map[string]*np.Array) encoder {
	return func(c *core.Call, w io.Writer) {
		tensors := map[string]*core.Array{}
		for name, a := range arrays {
			tensors[name] = operand(c, a)
		}
		metadata, _ := c.Any("metadata").(map[string]string)
		safetensors.Write(c.Env, w, tensors, metadata)
	}
}
