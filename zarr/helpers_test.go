package zarr_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/numjit/numjit/np"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fails checks that err is of a kind, if that is not nil, and says each of words.
func fails(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Errorf("got the error %v, want %v with %q", err, kind, words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error %q does not say %q", err, word)
		}
	}
}

func content(a *np.Array) string {
	if a.DType().HasObject() {
		return fmt.Sprintf("%q", a.ToList())
	}
	return string(a.ToBytes())
}

func same(t testing.TB, what string, got, want *np.Array) {
	t.Helper()
	if got.DType() != want.DType() || !slices.Equal(got.Shape(), want.Shape()) || content(got) != content(want) {
		t.Fatalf("%s: got %s %v\n%v\nwant %s %v\n%v", what, got.DType(), got.Shape(), got, want.DType(), want.Shape(), want)
	}
}

// A memory is a store as a user would write one. It notes what is read.
type memory struct {
	mu     sync.Mutex
	values map[string][]byte
	gets   []string
	bytes  int
	refuse string // a key that cannot be put
}

func newMemory() *memory { return &memory{values: map[string][]byte{}} }

func (m *memory) String() string { return "memory" }
func (m *memory) keys() []string { return slices.Sorted(maps.Keys(m.values)) }

func (m *memory) Get(_ context.Context, key string, offset, length int64) (io.ReadCloser, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.gets = append(m.gets, key)
	value, ok := m.values[key]
	if !ok {
		return nil, fs.ErrNotExist
	}
	if offset < 0 {
		offset = max(int64(len(value))+offset, 0)
	}
	if value = value[min(offset, int64(len(value))):]; length >= 0 {
		value = value[:min(length, int64(len(value)))]
	}
	m.bytes += len(value)
	return io.NopCloser(bytes.NewReader(value)), nil
}

func (m *memory) Put(_ context.Context, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if key == m.refuse {
		return errors.New("the disk is full")
	}
	m.values[key] = bytes.Clone(value)
	return nil
}

func (m *memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
	return nil
}

func (m *memory) List(_ context.Context, dir string) (names []string, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range m.keys() {
		if rest, ok := strings.CutPrefix(key, dir+"/"); ok || dir == "" {
			names = append(names, strings.SplitAfter(rest, "/")[0])
		}
	}
	return slices.Compact(names), nil
}
