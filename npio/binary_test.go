package npio_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/numjit/numjit/dtype"
	"github.com/numjit/numjit/np"
	"github.com/numjit/numjit/npio"
)

func npyFile(header, data string) string {
	return "\x93NUMPY\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(header)))) + header + data
}

func samples() (arrays []*np.Array) {
	for name := range strings.FieldsSeq("? i1 u2 >i4 i8 u8 f2 f4 >f8 c8 c16 S3 U2 >U2 M8[D] m8[s] i2,>f4") {
		a := np.Arange(6).Reshape(2, 3).AsType(dtype.MustParse(name))
		arrays = append(arrays, a, a.T(), a.Index(np.Whole, np.Whole.Step(-2)), a.Index(np.To(0)), a.Index(1, 1, np.Ellipsis))
	}
	return arrays
}

func TestArraysFollowEachOtherInAStream(t *testing.T) {
	var stream bytes.Buffer
	for _, a := range samples() {
		check(t, npio.Write(&stream, a))
	}
	for _, want := range samples() {
		got := must(npio.Read(&stream))
		checkSame(t, got, want)
		if want.Flags().FContiguous && !got.Flags().FContiguous {
			t.Errorf("%v lost its Fortran order", want)
		}
	}
	if _, err := npio.Read(&stream); !errors.Is(err, io.EOF) {
		t.Errorf("after the last array: %v", err)
	}
}

func TestWriteGivesNumPysBytes(t *testing.T) {
	var got strings.Builder
	check(t, npio.Write(&got, np.NewArray([][]int8{{1, 2}, {3, 4}}).T()))
	header := "{'descr': '|i1', 'fortran_order': True, 'shape': (2, 2), }"
	if want := npyFile(header+strings.Repeat(" ", 117-len(header))+"\n", "\x01\x02\x03\x04"); got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		npyFile("{'descr': '<f8', 'fortran_order': False, 'shape': (1000000000000,)}", "x"): "truncated",
		npyFile("{'descr': '|O', 'fortran_order': False, 'shape': (1,)}", "\x80"):           "pickle",
		npyFile("{'descr': '<f8', 'shape': ()}", ""):                                        "fortran_order",
		npyFile(strings.Repeat("(", 5000), ""):                                              "nested",
		"\x93NUMPY\x04\x00":                                                                 "version",
		"1,2,3\n":                                                                           "not an .npy file",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, fromPath := npio.Load(tempFile(t, "a.npy", content))
		_, fromStream := npio.Read(strings.NewReader(content))
		runtime.ReadMemStats(&after)
		for _, err := range []error{fromPath, fromStream} {
			if !errors.Is(err, npio.ErrFormat) || !strings.Contains(err.Error(), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 4<<20 {
			t.Errorf("%s: allocated %d bytes", cause, used)
		}
	}
}

func TestArchivesRoundTrip(t *testing.T) {
	arrays := map[string]*np.Array{"a/é": np.Arange(6).Reshape(2, 3).T(), "b": np.Ones(dtype.Float16, 3), "empty": np.Zeros(dtype.Bool, 0, 2)}
	path, metadata := filepath.Join(t.TempDir(), "archive"), map[string]string{"by": "us"}
	for _, open := range []func() (*npio.Archive, error){
		func() (*npio.Archive, error) { check(t, npio.SaveNPZ(path, arrays)); return npio.OpenNPZ(path) },
		func() (*npio.Archive, error) {
			check(t, npio.SaveNPZ(path, arrays, npio.WithCompressed()))
			return npio.OpenNPZ(path)
		},
		func() (*npio.Archive, error) {
			check(t, npio.SaveSafetensors(path, arrays, npio.WithMetadata(metadata)))
			return npio.OpenSafetensors(path)
		},
	} {
		archive := must(open())
		for name, want := range arrays {
			checkSame(t, must(archive.Load(name)), want)
		}
		if _, err := archive.Load("c"); !errors.Is(err, npio.ErrNoMember) || len(archive.Names()) != len(arrays) {
			t.Errorf("got %v and the names %q", err, archive.Names())
		}
		if m := archive.Metadata(); m != nil && m["by"] != "us" {
			t.Errorf("the metadata is %v", m)
		}
		check(t, archive.Close())
	}
}

func TestOneDamagedMemberLeavesTheOthers(t *testing.T) {
	var file bytes.Buffer
	check(t, npio.WriteNPZ(&file, map[string]*np.Array{"bad": np.NewArray([]byte("marker")), "good": np.Arange(3)}))
	damaged := bytes.Replace(file.Bytes(), []byte("marker"), []byte("Marker"), 1)
	archive := must(npio.ReadNPZ(bytes.NewReader(damaged), int64(len(damaged))))
	if _, err := archive.Load("bad"); !errors.Is(err, npio.ErrFormat) {
		t.Errorf("got %v", err)
	}
	checkSame(t, must(archive.Load("good")), np.Arange(3))
}

func TestRootConfinesPaths(t *testing.T) {
	outside := tempFile(t, "a.txt", "1")
	inside := filepath.Join(filepath.Dir(outside), "inside")
	check(t, os.Mkdir(inside, 0o700))
	root := must(os.OpenRoot(inside))
	defer func() { check(t, root.Close()) }()
	paths := []string{"../a.txt", outside}
	if os.Symlink(outside, filepath.Join(inside, "link")) == nil {
		paths = append(paths, "link")
	}
	for _, path := range paths {
		_, loading := npio.LoadTxt(path, npio.WithRoot(root))
		_, mapping := npio.Map(path, npio.WithRoot(root), np.WithMode("w+"), np.WithShape(1))
		if loading == nil || mapping == nil || npio.Save(path, 1, npio.WithRoot(root)) == nil || string(must(os.ReadFile(outside))) != "1" {
			t.Errorf("%s was within reach", path)
		}
	}
	if _, err := npio.Load("absent", npio.WithRoot(root)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
