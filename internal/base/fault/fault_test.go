package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"
)

func caught(f func()) (err error) {
	defer Catch(&err)
	f()
	return nil
}

func TestCheckKeepsTheKindAndTheCause(t *testing.T) {
	err := caught(func() { Check(fs.ErrNotExist) })
	if !errors.Is(err, IO) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a foreign error became %#v", err)
	}
	err = caught(func() { Check(fmt.Errorf("a.npy: %w", New(Format, "no header"))) })
	if !errors.Is(err, Format) || errors.Is(err, IO) || err.Error() != "a.npy: no header" {
		t.Errorf("a wrapped failure became %#v", err)
	}
}

func TestCatchLetsBugsThrough(t *testing.T) {
	defer func() {
		if r := recover(); r != "bug" {
			t.Errorf("recovered %v", r)
		}
	}()
	t.Errorf("caught %v", caught(func() { panic("bug") }))
}
