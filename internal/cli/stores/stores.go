// Package stores finds the store that a user means by a path or a URL.
package stores

import (
	"fmt"
	"strings"

	"github.com/numjit/numjit/internal/format/zarr"
	"github.com/numjit/numjit/zarr/s3"
	"github.com/numjit/numjit/zarr/web"
)

// Open returns a folder, a web server, or a bucket as the environment describes it.
func Open(name string) (zarr.Store, error) {
	switch scheme, _, isURL := strings.Cut(name, "://"); {
	case !isURL:
		return zarr.Dir(name), nil
	case scheme == "http" || scheme == "https":
		return web.New(name, nil)
	case scheme != "s3":
		return nil, fmt.Errorf("a store is a folder, or a URL with s3://, https:// or http://, and not with %s://", scheme)
	}
	config, err := s3.FromEnv()
	if err != nil {
		return nil, err
	}
	return s3.New(name, config)
}
