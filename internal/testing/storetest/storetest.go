// Package storetest holds stores of Zarr to their contract, and finds the servers that some tests need.
package storetest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/numjit/numjit/internal/base/fault"
	"github.com/numjit/numjit/internal/format/zarr"
)

// Values are what Read expects in a store.
var Values = fstest.MapFS{
	"digits": {Data: []byte("0123456789")}, "empty": {}, "a/b/c": {Data: []byte("deep")},
	"a/odd name+%2F#é": {Data: []byte("odd")}, "long": {Data: bytes.Repeat([]byte("0123456789abcdefg"), 200_000)},
}

// Get returns part of a value.
func Get(t testing.TB, store zarr.Store, key string, offset, length int64) ([]byte, error) {
	r, err := store.Get(t.Context(), key, offset, length)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// Read checks the Get of a store that holds Values.
func Read(t *testing.T, store zarr.Store) {
	t.Helper()
	for key, file := range Values {
		size := int64(len(file.Data))
		for _, r := range [][2]int64{{0, -1}, {0, 1}, {0, 0}, {3, 4}, {3, -1}, {-4, 4}, {-4, 2}, {-4, -1}, {-size - 5, -1}, {size / 2, size}, {size, 1}, {size + 9, -1}} {
			want := file.Data[min(max(r[0], 0), size):]
			if r[0] < 0 {
				want = file.Data[max(size+r[0], 0):]
			}
			if r[1] >= 0 {
				want = want[:min(r[1], int64(len(want)))]
			}
			if got, err := Get(t, store, key, r[0], r[1]); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s%v: got %d bytes %.20q (%v), want %d bytes %.20q", key, r, len(got), got, err, len(want), want)
			}
		}
	}
	for key, want := range map[string]error{"absent": fs.ErrNotExist, "no/such": fs.ErrNotExist, "../digits": fs.ErrInvalid, "a/../digits": fs.ErrInvalid, `a\b`: fs.ErrInvalid} {
		if _, err := Get(t, store, key, 0, -1); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", key, err, want)
		}
	}
}

// List checks the List of a store that holds Values.
func List(t *testing.T, store zarr.Store) {
	t.Helper()
	for dir, want := range map[string][]string{"": {"a/", "digits", "empty", "long"}, "a": {"b/", "odd name+%2F#é"}, "dig": nil} {
		if got, err := store.List(t.Context(), dir); err != nil || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
			t.Errorf("%q lists %q (%v), want %q", dir, got, err, want)
		}
	}
}

// Write checks all of an empty store that can be written, and tell when it has changed.
func Write(t *testing.T, store zarr.Store) {
	t.Helper()
	ctx := t.Context()
	for key, file := range Values {
		zarr.Put(ctx, store, key, file.Data)
	}
	Read(t, store)
	List(t, store)
	stamps := func() [3]string {
		return [3]string{zarr.Stamp(ctx, store, ""), zarr.Stamp(ctx, store, "a/b/c"), zarr.Stamp(ctx, store, "digits")}
	}
	before := stamps()
	zarr.Put(ctx, store, "a/b/c", []byte("deeper"))
	if after := stamps(); after[0] == before[0] || after[1] == before[1] || after[2] != before[2] {
		t.Errorf("the stamps were %q, and are %q", before, after)
	}
	if store.Put(ctx, "../outside", nil) == nil || store.Delete(ctx, "../outside") == nil || store.Delete(ctx, "absent") != nil {
		t.Error("a key outside is taken, or one that is absent cannot be deleted")
	}
	zarr.RemoveAll(ctx, store)
	if left, err := store.List(ctx, ""); len(left) > 0 || err != nil {
		t.Errorf("%q is left (%v)", left, err)
	}
}

// Temporal returns the address of the server for tests, or skips the test.
func Temporal(t testing.TB) string { return server(t, "NUMJIT_TEST_TEMPORAL", "Temporal") }

// S3 returns the URL of the MinIO for tests, or skips the test. It has the Bucket, and takes the keys below.
func S3(t testing.TB) string { return server(t, "NUMJIT_TEST_S3", "MinIO") }

// What .ci/cluster starts MinIO with.
const (
	Bucket    = "numjit-test"
	AccessKey = "numjit-test"
	SecretKey = "numjit-test-secret"
)

func server(t testing.TB, variable, name string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Skipf("it needs %s, whose address is not in %s; .ci/cluster starts one", name, variable)
	}
	return os.Getenv(variable)
}

// ForgetCloud keeps this process, and those that it starts, from the user's keys and servers.
func ForgetCloud() {
	for _, setting := range os.Environ() {
		name, _, _ := strings.Cut(setting, "=")
		if strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TEMPORAL_") || name == "NUMJIT_S3_KEYS" {
			fault.Check(os.Unsetenv(name))
		}
	}
	fault.Check(errors.Join(os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull), os.Setenv("AWS_CONFIG_FILE", os.DevNull)))
}
