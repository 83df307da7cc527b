package script_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/numjit/numjit/script"
)

func runWith(t *testing.T, source string, opts ...script.Option) error {
	t.Helper()
	p, err := script.Compile("files.py", "import numpy as np\n"+source)
	if err != nil {
		t.Fatal(err)
	}
	_, err = p.Run(t.Context(), nil, opts...)
	return err
}

func grantFolder(t *testing.T) script.Option {
	root, err := os.OpenRoot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return script.WithRoot(root)
}

func TestEveryFileFunctionKeepsToTheGrantedFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	folder := grantFolder(t)
	for _, call := range []string{
		"np.save(p, 1)", "np.savez(p, 1)", "np.savez_compressed(p, 1)", "np.savetxt(p, [1])", "np.ones(1).tofile(p)", "np.load(p)",
		"np.load(p, mmap_mode='r')", "np.loadtxt(p)", "np.genfromtxt(p)", "np.fromfile(p)", "np.fromregex(p, '(a)', [('a', 'U1')])",
		"np.memmap(p, mode='w+', shape=1)", "np.lib.format.open_memmap(p, mode='w+', shape=(1,))", "open(p)", "open(p, 'w')",
	} {
		if err := runWith(t, "p = 'a'\n"+call); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s with no folder: %v", call, err)
		}
		if err := runWith(t, "p = '../a'\n"+call, folder); err == nil || !strings.Contains(err.Error(), "escapes") {
			t.Errorf("%s outside the folder: %v", call, err)
		}
	}
}

func TestOpenReadsAndWritesText(t *testing.T) {
	err := runWith(t, `
with open("t", "w") as f:
    assert f.write("\ufeffé\r\n") == 4
    np.savetxt(f, [[1, 2]], fmt="%d")
print(3, 4, file=open("t", "a"))
with open("t", encoding="utf-8-sig") as f:
    assert (f.read(1), f.readline(), np.loadtxt(f).sum(), f.read()) == ("é", "\n", 10, "")
assert open("t", "rb").readlines()[1:] == [b"1 2\n", b"3 4\n"]
np.testing.assert_raises(ValueError, f.read)
np.testing.assert_raises(FileExistsError, open, "t", "x")
np.testing.assert_raises(FileNotFoundError, open, "u")
np.testing.assert_raises(OSError, open("t").write, "")`, grantFolder(t))
	if err != nil {
		t.Error(err)
	}
}

func TestHotLoopOverAClosedMapRaises(t *testing.T) {
	err := runWith(t, `
a = np.memmap('a', dtype='f8', mode='w+', shape=50000)
def running_sum(close_at):
    s = 0.0
    for i in range(len(a)):
        if i == close_at:
            a._mmap.close()
        s += a[i]
        a[i] = s + 1
running_sum(-1)
a.flush()
assert np.fromfile('a')[1] == 1
for close_at in (40000, -1):
    try:
        running_sum(close_at)
        assert False
    except OSError as e:
        assert 'closed or truncated' in str(e)
`, grantFolder(t))
	if err != nil {
		t.Error(err)
	}
}
