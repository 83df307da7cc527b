package zarr

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/numjit/numjit/internal/base/fault"
)

// A Versioned store can tell whether its values have changed, without reading them.
type Versioned interface {
	// Versions calls visit, in any order, for the key path or for each key below it, with text
	// that changes whenever the value does. It may fail with errors.ErrUnsupported.
	Versions(ctx context.Context, path string, visit func(key, version string)) error
}

// Stamp returns a digest that changes when the key path, or any key below it, does. An empty
// path is all of the store. The digest is "" if the store cannot tell.
func Stamp(ctx context.Context, store Store, path string) string {
	var all [sha256.Size]byte
	err := sub{store, ""}.Versions(ctx, path, func(key, version string) {
		for i, b := range sha256.Sum256([]byte(key + "\x00" + version)) {
			all[i] ^= b
		}
	})
	if errors.Is(err, errors.ErrUnsupported) {
		return ""
	}
	fault.Check(err)
	return hex.EncodeToString(all[:16])
}

func (s sub) Versions(ctx context.Context, path string, visit func(key, version string)) error {
	if v, ok := s.whole.(Versioned); ok {
		return v.Versions(ctx, Join(s.path, path), visit)
	}
	return errors.ErrUnsupported
}

// Versions gives the size and the time of each file. It follows links.
func (d *Folder) Versions(ctx context.Context, path string, visit func(key, version string)) error {
	if err := errors.Join(CheckDir(path), ctx.Err()); err != nil {
		return err
	}
	info, err := d.tree.Stat(d.file(path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		visit(path, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
		return nil
	}
	names, err := d.List(ctx, path)
	for i := 0; i < len(names) && err == nil; i++ {
		err = d.Versions(ctx, Join(path, filepath.Clean(names[i])), visit)
	}
	return err
}
