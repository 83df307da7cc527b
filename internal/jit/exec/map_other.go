//go:build !unix && !windows

package exec

import "errors"

func mapCode([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}
