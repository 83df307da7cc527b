// Package testkit holds what the tests of several packages share.
package testkit

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/numjit/numjit/internal/base/fault"
)

// CanceledAfter returns a context that is canceled once it has been polled so many times.
func CanceledAfter(parent context.Context, polls int) context.Context {
	c := &countdown{Context: parent}
	c.left.Store(int64(polls))
	return c
}

type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// Outcome returns f's result, or the name of the exception that its failure stands for.
func Outcome(f func() string) (result string) {
	defer func() {
		if r := recover(); r != nil {
			result = fault.Exception(fault.Recovered(r))
		}
	}()
	return f()
}

// A Script is a .script file, with what CPython printed for it in the .out file beside it.
type Script struct{ Path, Source, Output string }

// Scripts returns those in testdata, of which there must be some.
func Scripts(t testing.TB) (scripts []Script) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.script")
	if len(paths) == 0 {
		t.Fatal("no scripts")
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		output, err2 := os.ReadFile(strings.TrimSuffix(path, ".script") + ".out")
		if err := errors.Join(err, err2); err != nil {
			t.Fatal(err)
		}
		scripts = append(scripts, Script{path, string(source), string(output)})
	}
	return scripts
}
