package pyio

import (
	"crypto/rand"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/numjit/numjit/internal/base/files"
	"github.com/numjit/numjit/internal/lang/bind"
	"github.com/numjit/numjit/internal/lang/value"
)

// OS returns the members of the module os that are written in Go.
func OS() value.Members {
	rename := func(r *value.Run, a []any) any {
		check(r, systemOf(r).Rename(Path(r, a[0]), Path(r, a[1])), a[0], a[1])
		return nil
	}
	return bind.With(value.Functions(descriptorMembers()...),
		value.Def("fspath(path)", func(r *value.Run, a []any) any { return fspath(r, a[0]) }),
		value.Def("getcwd()", workingFolder), value.Def("chdir(path)", changeFolder),
		value.Def("listdir(path='.')", listFolder),
		value.Def("stat(path)", func(r *value.Run, a []any) any { return describe(stat(r, systemOf(r).Stat, a[0])) }),
		value.Def("lstat(path)", func(r *value.Run, a []any) any { return describe(stat(r, systemOf(r).Lstat, a[0])) }),
		value.Def("readlink(path)", func(r *value.Run, a []any) any {
			target, err := systemOf(r).Readlink(Path(r, a[0]))
			check(r, err, a[0])
			return target
		}),
		value.Def("mkdir(path, mode=0o777)", func(r *value.Run, a []any) any {
			check(r, systemOf(r).Mkdir(Path(r, a[0]), fs.FileMode(bind.IntOr(a[1], 0o777))&fs.ModePerm), a[0])
			return nil
		}),
		remover("remove", false), remover("unlink", false), remover("rmdir", true),
		value.Def("rename(src, dst)", rename), value.Def("replace(src, dst)", rename),
		value.Def("cpu_count()", func(*value.Run, []any) any { return runtime.NumCPU() }),
		value.Def("getpid()", func(r *value.Run, _ []any) any {
			if r.AnyFile {
				return os.Getpid()
			}
			return 1
		}),
		value.Def("urandom(size, /)", func(r *value.Run, a []any) any {
			size := int(value.Natural(value.Int(a[0])))
			r.Reserve(size, 2)
			data := make([]byte, size)
			_, _ = rand.Read(data) // it never fails
			return value.Bytes(data)
		}),
		value.Def("_environment()", func(r *value.Run, _ []any) any {
			d := value.NewDict()
			for _, entry := range r.Environ {
				name, text, _ := strings.Cut(entry, "=")
				d.Set(r, name, text)
			}
			return d
		}),
		value.Def("_temporary_folder()", func(r *value.Run, _ []any) any {
			if admit(r); r.AnyFile {
				return os.TempDir()
			}
			return "."
		}),
		value.Def("_folder(restored=None)", func(r *value.Run, a []any) any { // where the run is, to go back to
			switch s := stateOf(r); {
			case r.AnyFile && value.Given(a[0]):
				return changeFolder(r, a)
			case r.AnyFile:
				return workingFolder(r, a)
			default:
				s.folder = bind.TextOr(r, a[0], s.folder)
				return s.folder
			}
		}),
		value.Def("_create_private(path)", func(r *value.Run, a []any) any {
			f, err := systemOf(r).OpenFile(Path(r, a[0]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
			check(r, err, a[0])
			files.Release(f)
			return nil
		}),
	)
}

// workingFolder is "." within a root, where paths are relative and the host's own are hidden.
func workingFolder(r *value.Run, _ []any) any {
	if !r.AnyFile {
		return "."
	}
	folder, err := os.Getwd()
	check(r, err)
	return folder
}

func changeFolder(r *value.Run, a []any) any {
	if !stat(r, systemOf(r).Stat, a[0]).IsDir() {
		check(r, syscall.ENOTDIR, a[0])
	}
	if r.AnyFile {
		check(r, os.Chdir(Path(r, a[0])), a[0])
	} else {
		stateOf(r).folder = path.Clean(Path(r, a[0]))
	}
	return nil
}

func listFolder(r *value.Run, a []any) any {
	name := a[0]
	if !value.Given(name) {
		name = "."
	}
	f, err := systemOf(r).OpenFile(Path(r, name), os.O_RDONLY, 0)
	check(r, err, name)
	defer files.Release(f)
	names, err := f.Readdirnames(-1)
	check(r, err, name)
	slices.Sort(names)
	return value.NewList(value.TupleOf(names))
}

func stat(r *value.Run, call func(string) (fs.FileInfo, error), name any) fs.FileInfo {
	info, err := call(Path(r, name))
	check(r, err, name)
	return info
}

var statFields = []string{"st_mode", "st_size", "st_atime", "st_mtime", "st_ctime", "st_mtime_ns"}

// describe gives the time of the last change for all three, as only that is known on every system.
func describe(info fs.FileInfo) any {
	kind := map[fs.FileMode]int{0: 0o100000, fs.ModeDir: 0o040000, fs.ModeSymlink: 0o120000}[info.Mode().Type()]
	changed := info.ModTime().UnixNano()
	seconds := float64(changed) / 1e9
	return &value.NamedTuple{Name: "os.stat_result", Fields: statFields, Items: value.Tuple{
		kind | int(info.Mode().Perm()), int(info.Size()), seconds, seconds, seconds, int(changed),
	}}
}

func remover(name string, folders bool) *value.Builtin {
	return value.Def(name+"(path)", func(r *value.Run, a []any) any {
		switch isFolder := stat(r, systemOf(r).Lstat, a[0]).IsDir(); {
		case isFolder && !folders:
			check(r, syscall.EISDIR, a[0])
		case folders && !isFolder:
			check(r, syscall.ENOTDIR, a[0])
		}
		check(r, systemOf(r).Remove(Path(r, a[0])), a[0])
		return nil
	})
}
