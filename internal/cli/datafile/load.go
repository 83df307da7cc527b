package datafile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/numjit/numjit/chunked"
	"github.com/numjit/numjit/internal/array/core"
	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/base/progress"
	"github.com/numjit/numjit/internal/base/spelling"
	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

// Standard is the path of standard input or output.
const Standard = "-"

// A Loader opens files.
type Loader struct {
	Env      *core.Env
	Stdin    io.Reader   // nil once it is spoken for
	Terminal io.Writer   // where a long load draws its progress, or nil
	Notes    io.Writer   // where it tells of choices that could surprise, or nil
	Text     []np.Option // for npio.ReadCSV
	Encoding string      // of CSV and JSON, or empty
	Indices  bool        // an image with a palette gives its indices

	OpenStore func(name string) (zarr.Store, error) // or nil for folders only
	Memory    int                                   // the most that a Zarr array may take if it must be loaded, or 0
	ChunkNPY  bool                                  // an .npy file is not loaded, but gives Chunked
}

func option(env *core.Env) np.Option { return np.Option(core.WithEnv(env)) }

// An input is a file from its start. It can be read at an offset unless size is negative.
type input struct {
	io.Reader
	io.ReaderAt
	size    int
	path    string
	key     string // the only member or field that is wanted, or empty
	guessed bool   // the extension names no format
}

// rereadable returns the input as a text reader can read it twice without a copy.
func (in input) rereadable() io.Reader {
	if in.size <= 0 { // the files of /proc claim to be empty
		return in.Reader
	}
	return io.NewSectionReader(in, 0, int64(in.size))
}

// A File is one array, or an archive whose members are read on demand.
type File struct {
	Name   string // fit to print
	Format string

	loader  *Loader
	array   *np.Array
	archive *npio.Archive
	stored  *zarr.Array           // in place of array
	group   map[string]*zarr.Node // in place of archive
	lazy    *chunked.Array        // in place of array
	keys    map[string]bool       // the set of Keys, once a member has been asked for
	whole   bool                  // the archive was asked for as such, with a colon and no key
	bar     *progress.Bar
	closer  io.Closer
	notes   []string // which wait until the bar is gone
}

func (f *File) note(text string) { f.notes = append(f.notes, text) }

// tell writes the notes.
func (f *File) tell() {
	for _, text := range f.notes {
		if f.loader.Notes != nil {
			fmt.Fprintf(f.loader.Notes, "numjit: note: %s: %s\n", f.Name, text)
		}
	}
	f.notes = nil
}

// Open opens PATH or PATH:KEY, where the key names a member of an archive or a field of
// records. The caller must Close the file.
func (l *Loader) Open(spec string) *File {
	path, key, keyed := splitKey(spec)
	f := &File{Name: Printable(path), loader: l}
	opened := false
	defer func() {
		if !opened {
			f.Close()
		}
	}()
	if strings.Contains(path, "://") && byExtension(path) == npyFormat {
		f.openRemoteNPY(path)
	} else if isZarr(path) {
		f.openZarr(path, key)
	} else {
		in := f.connect(path)
		in.key = key
		f.decode(in)
	}
	f.tell()
	if f.group[key] != nil {
		f.stored, f.group, f.Name = f.group[key].Array(), nil, Printable(spec)
	} else if key != "" {
		member := f.Member(key)
		f.array, f.archive, f.stored, f.keys, f.Name = member, nil, nil, nil, Printable(spec)
	}
	f.whole, opened = keyed, true
	return f
}

// splitKey cuts at the first colon that ends the name of a file, unless all of spec is one.
func splitKey(spec string) (path, key string, keyed bool) {
	exists := func(path string) bool {
		info, err := os.Stat(path)
		return path == Standard || err == nil && !info.IsDir()
	}
	for i := 0; i < len(spec) && !exists(spec); i++ {
		if spec[i] == ':' && (exists(spec[:i]) || byExtension(spec[:i]) != nil || isLocalOrNamedZarr(spec[:i])) {
			return spec[:i], spec[i+1:], true
		}
	}
	return spec, "", false
}

func (f *File) connect(path string) input {
	in := input{size: -1}
	if path == Standard {
		if f.loader.Stdin == nil {
			fault.Raise(fault.Value, "standard input can be read only once")
		}
		f.Name, in.Reader, f.loader.Stdin = "standard input", f.loader.Stdin, nil
	} else {
		file := f.loader.openFile(path)
		f.closer, in.Reader, in.ReaderAt = file, file, file
		if info := fault.Must(file.Stat()); info.IsDir() {
			fault.Raise(fault.IO, "%s is a folder", f.Name)
		} else if info.Mode().IsRegular() {
			in.size = int(info.Size())
		} else {
			in.Reader = files.NewStream(f.loader.Env.Context, file)
		}
	}
	f.bar = progress.New(f.loader.Terminal, f.Name, int64(in.size))
	watched := f.bar.Watch(in)
	return input{Reader: watched, ReaderAt: watched, size: in.size, path: path}
}

func (l *Loader) openFile(path string) (file *os.File) {
	err := np.Try(func() { file, _ = files.Anywhere(l.Env.Context).Open(path, os.O_RDONLY) })
	if errors.Is(err, fs.ErrNotExist) {
		dir, name := filepath.Split(path)
		entries, _ := os.ReadDir(filepath.Clean(dir))
		var neighbours []string
		for _, e := range entries {
			neighbours = append(neighbours, e.Name())
		}
		fault.Raise(fault.IO, "%w%s", err, spelling.Suggest(name, neighbours))
	}
	return fault.Must(file, err)
}

func (f *File) decode(in input) {
	defer f.bar.Show()()
	defer files.Blame(f.Name)
	if inner, packed := strings.CutSuffix(in.path, ".gz"); packed {
		in = input{Reader: fault.Must(gzip.NewReader(in)), size: -1, path: inner, key: in.key}
	}
	buffered := bufio.NewReader(in.Reader)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		fault.Check(err)
	}
	if len(head) == 0 {
		fault.Raise(fault.EOF, "the file is empty")
	}
	format := identify(in.path, head)
	if format == textFormat || format == jsonFormat {
		f.bar.Expect(2) // text is surveyed first
	}
	f.Format, in.Reader, in.guessed = format.name, buffered, byExtension(in.path) == nil
	if format.open == nil {
		f.array = format.read(f, in)
		return
	}
	if in.size < 0 {
		whole := f.loader.readAll(in)
		in.ReaderAt, in.size = bytes.NewReader(whole), len(whole)
	}
	f.archive = fault.Must(format.open(in, int64(in.size), option(f.loader.Env)))
	if slices.Contains(f.Keys(), "xl/workbook.xml") {
		fault.Raise(fault.Format, "an Excel workbook cannot be read: save the sheet as CSV")
	}
}

// readAll reads to the end, under the memory limit.
func (l *Loader) readAll(in input) []byte {
	const step = 16 << 20
	var all bytes.Buffer
	for fault.Must(all.ReadFrom(io.LimitReader(in, step))) == step {
		l.Env.Poll()
		l.Env.Reserve(2 * all.Len())
	}
	return all.Bytes()
}

// Close releases the file. Its arrays stay valid.
func (f *File) Close() {
	if f.closer != nil {
		files.Release(f.closer)
	}
}

// IsArchive reports whether f has members, of which none was chosen.
func (f *File) IsArchive() bool { return f.archive != nil || f.group != nil }

// IsWholeArchive reports whether f was named as PATH: to mean all of its members.
func (f *File) IsWholeArchive() bool { return f.IsArchive() && f.whole }

// Keys lists the members of an archive, or the fields of records.
func (f *File) Keys() []string {
	switch {
	case f.group != nil:
		return slices.Sorted(maps.Keys(f.group))
	case f.archive != nil:
		return f.archive.Names()
	case f.stored != nil:
		return f.stored.DType.Names()
	}
	return f.array.DType().Names()
}

// Metadata returns the text that a safetensors file holds beside its tensors.
func (f *File) Metadata() map[string]string {
	if f.archive == nil {
		return nil
	}
	return f.archive.Metadata()
}

// Member returns the array under one of the Keys.
func (f *File) Member(key string) *np.Array {
	if f.keys == nil {
		f.keys = map[string]bool{}
		for _, k := range f.Keys() {
			f.keys[k] = true
		}
	}
	switch {
	case len(f.keys) == 0:
		fault.Raise(fault.Key, "%s has no members or named columns, so :%s selects nothing", f.Name, Printable(key))
	case !f.keys[key]:
		fault.Raise(fault.Key, "%s has no %q, only %s%s", f.Name, key, list(f.Keys()), spelling.Suggest(key, f.Keys()))
	case !f.IsArchive():
		return f.Array().Field(key)
	case f.group != nil:
		return f.load(f.group[key].Array())
	}
	defer f.bar.Show()()
	defer files.Blame(f.Name)
	if !f.IsArray(key) {
		return np.Wrap(fault.Must(f.archive.ReadFile(key, option(f.loader.Env))))
	}
	return fault.Must(f.archive.Load(key, option(f.loader.Env)))
}

// IsArray reports whether a member is an array. An .npz may also hold other files, which
// Member gives as uint8.
func (f *File) IsArray(key string) bool { return f.archive == nil || f.archive.IsArray(key) }

// Readable returns the members that can be read, by their Keys, and has a note for each of the
// others. It leaves those that are Chunked unread, as nil.
func (f *File) Readable() map[string]*np.Array {
	members := map[string]*np.Array{}
	var failure error
	for _, key := range f.Keys() {
		if f.Chunked(key) != nil {
			members[key] = nil
		} else if failure = np.Try(func() { members[key] = f.Member(key) }); errors.Is(failure, fault.Canceled) || errors.Is(failure, fault.Memory) {
			fault.Check(failure)
		} else if failure != nil {
			f.note("skipped " + strings.TrimPrefix(failure.Error(), f.Name+": "))
		}
	}
	if len(members) == 0 {
		fault.Check(failure)
	}
	f.tell()
	return members
}

// Array returns the file's array, which for an archive is its only array.
func (f *File) Array() *np.Array {
	switch {
	case f.IsArchive():
		return f.Member(f.onlyKey())
	case f.stored != nil && f.array == nil:
		f.array = f.load(f.stored)
	case f.lazy != nil && f.array == nil:
		f.array = fault.Must(f.lazy.Eval(f.loader.Env.Context))
	}
	return f.array
}

func (f *File) onlyKey() string {
	keys := slices.DeleteFunc(f.Keys(), func(key string) bool { return !f.IsArray(key) })
	if len(keys) == 0 {
		fault.Raise(fault.Key, "%s holds no arrays", f.Name)
	}
	if len(keys) > 1 {
		fault.Raise(fault.Key, "%s holds %s: choose one, as in %[1]s:%[3]s", f.Name, list(keys), Printable(keys[0]))
	}
	return keys[0]
}

func list(keys []string) string {
	const most = 12
	var shown []string
	for _, key := range keys[:min(len(keys), most)] {
		shown = append(shown, Printable(key))
	}
	if len(keys) > most {
		return strings.Join(shown, ", ") + " and " + strconv.Itoa(len(keys)-most) + " more"
	}
	return strings.Join(shown, ", ")
}

// Printable quotes a name if it has characters that a terminal would act on or hide.
func Printable(name string) string {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) || r == '\ufffd' }) {
		return strconv.Quote(name)
	}
	return name
}
